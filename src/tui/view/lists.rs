//! The plain panes: the list of steps, the feed of changes, and a demo's console.

use ratatui::layout::Rect;

use crate::engine::replay::Scene;
use crate::lab::grade::Status;
use crate::msg;
use crate::panels::checklist::mark;
use crate::terraform::lock::LOCK_FILE;
use crate::text::{Line, Role, highlight};
use crate::tui::app::App;
use crate::tui::keys::Action;
use crate::tui::pane::Pane;

/// Of a command's output, only this much of the end shows until the console is zoomed, so that the edit stays in view.
const OUTPUT_LINES: usize = 8;

/// One row for each step, so that a click finds it.
pub fn steps(app: &mut App, area: Rect) -> Vec<Line> {
    let (current, state) = (app.step, app.pane(Pane::Steps));
    state.scroll = state.scroll.clamp((current + 1).saturating_sub(usize::from(area.height).max(1)), current);
    let steps = app.picture.report.iter().flat_map(|report| &report.steps);
    let rows = steps.map(|step| {
        let (is_current, is_stale) = (step.number == current + 1, app.picture.stale_steps.contains(&step.number));
        let sign = match step.status {
            Status::Failed if is_current => Line::of(Role::Accent, "▸"),
            // A step that has not been reached has not failed.
            Status::Failed if step.number > current => Line::of(Role::Plain, " "),
            _ if is_stale => Line::of(Role::Dim, "~"),
            status => mark(status),
        };
        sign.with(
            if is_current { Role::Accent } else { Role::Plain },
            format!(
                "{}{} {}",
                if is_current && step.status != Status::Failed { "▸" } else { " " },
                step.number,
                step.title
            ),
        )
    });
    rows.collect()
}

pub fn feed(app: &App, width: usize) -> Vec<Line> {
    if app.feed.is_empty() {
        return Line::of(Role::Dim, msg!("feed-empty").text(app.lang)).wrapped(width);
    }
    let entries = app.feed.iter().flat_map(|news| {
        let (folder, name) = news.path.split_at(news.path.rfind('/').map_or(0, |slash| slash + 1));
        let name = match name {
            "terraform.tfstate" => format!("{folder}state"),
            LOCK_FILE => format!("{folder}lock"),
            "modules.json" => folder.replace(".terraform/", "").trim_end_matches('/').to_owned(),
            _ => news.path.replace(".git/refs/", ""),
        };
        let heading = Line::of(Role::Plain, name).with(
            Role::Warn,
            if news.removed { format!(" {}", msg!("feed-removed").text(app.lang)) } else { String::new() },
        );
        let meanings = news.meanings.iter().flat_map(move |meaning| {
            let text = meaning.text(app.lang).replace("module.", "");
            let (sign, rest) = text.split_at(if text.starts_with(['+', '-']) { 2 } else { 0 });
            Line::of(Role::Code, rest).hanging(Line::of(Role::Dim, format!(" {sign}")), width)
        });
        heading.hanging(Line::of(Role::Dim, format!("{} ", news.time)), width).into_iter().chain(meanings)
    });
    entries.collect()
}

pub fn console(app: &App, width: usize) -> Vec<Line> {
    let mut lines = Vec::new();
    for scene in &app.console.scenes {
        if !lines.is_empty() && !matches!(scene, Scene::Output(_)) {
            lines.push(Line::default());
        }
        match scene {
            Scene::Edit { path, diff } => {
                lines.push(Line::of(Role::Strong, path));
                lines.extend(
                    app.public(diff)
                        .lines()
                        .filter(|line| !line.starts_with("@@"))
                        .map(|line| highlight::code("diff", line)),
                );
            }
            Scene::Command(command) => {
                lines.extend(app.public(command).lines().map(|line| Line::of(Role::Accent, format!("$ {line}"))))
            }
            Scene::Output(output) => {
                let output = app.public(output);
                let printed: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
                let left_out = if app.zoomed { 0 } else { printed.len().saturating_sub(OUTPUT_LINES) };
                lines.extend((left_out > 0).then(|| {
                    Line::marked(
                        Role::Dim,
                        &msg!("console-more", count = left_out, key = Action::Zoom.key()).text(app.lang),
                    )
                }));
                lines.extend(printed[left_out..].iter().map(|line| Line::of(Role::Plain, line)));
            }
        }
    }
    lines.extend(
        app.console
            .failure
            .iter()
            .flat_map(|cause| cause.lines().take(1))
            .map(|line| Line::marked(Role::Bad, &app.public(line))),
    );
    lines.iter().flat_map(|line| line.wrapped(width)).collect()
}

//! The step: its task, the hints that are open, and its checklist. The next thing to do never scrolls away.

use ratatui::layout::{Constraint, Layout, Rect};

use super::canvas::Canvas;
use crate::lab::grade::{CheckReport, Status, StepReport};
use crate::msg;
use crate::panels::checklist;
use crate::text::{Line, Message, Role, markdown};
use crate::tui::app::App;
use crate::tui::keys::{Action, Scope};
use crate::tui::pane::Pane;

pub fn draw(canvas: &mut Canvas, frame: Rect, area: Rect, app: &mut App) {
    let (width, height) = (usize::from(area.width), usize::from(area.height));
    let (mut lines, last_hint) = reading(app, width, height);
    let mut pinned = Vec::new();
    if let Some(report) = app.step_report() {
        let first_open = report.first_open();
        let checks = report
            .checks
            .iter()
            .flat_map(|own| check(app, own, Some(own) == first_open || own.mistake.is_some(), width));
        let (checks, verdict): (Vec<Line>, _) = (checks.collect(), verdict(app, report, width));
        let rule = Line::of(Role::Border, "─".repeat(width));
        if lines.len() + 1 + checks.len() + verdict.len() <= height {
            lines.extend([rule].into_iter().chain(checks).chain(verdict));
        } else {
            let count = report.checks.iter().filter(|check| check.status == Status::Passed).count();
            let tally = Line::of(
                Role::Dim,
                format!(" {}", msg!("step-checks", passed = count, total = report.checks.len()).text(app.lang)),
            );
            pinned.push(Line::of(Role::Border, "─".repeat(width.saturating_sub(tally.width()))).then(tally));
            pinned.extend(first_open.map_or(verdict, |open| check(app, open, true, width)));
            // What is cut here is whole in the checklist, at the end of the text.
            let most = (height / 2 + 1).max(2);
            if pinned.len() > most {
                pinned.truncate(most);
                pinned[most - 1] = pinned[most - 1].clone().with(Role::Dim, "…").clipped(width);
            }
            lines.extend([Line::default()].into_iter().chain(checks));
        }
    }
    let [top, bottom] = Layout::vertical([Constraint::Fill(1), Constraint::Length(pinned.len() as u16)]).areas(area);
    let jumps = std::mem::take(&mut app.scroll_to_hint);
    let state = app.pane(Pane::Step);
    (state.area, state.scroll) = (top, last_hint.filter(|_| jumps).unwrap_or(state.scroll));
    canvas.scrolled(frame, top, lines.iter(), &mut state.scroll);
    canvas.lines(bottom, &pinned);
    if app.picture.stale_steps.contains(&(app.step + 1)) {
        canvas.footnote(frame, Line::of(Role::Warn, format!(" {} ", msg!("mark-stale").text(app.lang))));
    }
}

fn check(app: &App, check: &CheckReport, with_detail: bool, width: usize) -> Vec<Line> {
    checklist::check(
        &CheckReport { detail: app.public(&check.detail), ..check.clone() },
        with_detail,
        width,
        Line::marked,
    )
}

/// The text, and the line at which the last open hint starts.
fn reading(app: &App, width: usize, height: usize) -> (Vec<Line>, Option<usize>) {
    let Some((view, text)) = app.lab.as_ref().zip(app.step_text()) else { return Default::default() };
    let say = |role, message: Message| Line::marked(role, &message.text(app.lang)).wrapped(width);
    let has_passed = app.step_report().is_some_and(|report| report.status == Status::Passed);
    let mut parts = vec![markdown::render(&app.fill(&text.task), width)];
    if view.needs_shell && !has_passed && !app.is_presenting() {
        let shell = match view.in_tmux {
            true => say(Role::Warn, msg!("step-shell-key", key = Action::Shell.key(), dir = &view.short_dir)),
            false => [
                say(Role::Warn, msg!("step-shell-line", key = Action::Copy.key())),
                Line::of(Role::Code, &view.entry_line).wrapped(width),
            ]
            .concat(),
        };
        // In a small pane the task must be what is seen first.
        parts.insert(usize::from(height < shell.len() + 9), shell);
    }
    if has_passed {
        parts.insert(
            0,
            [say(Role::Good, msg!("step-what-happened")), markdown::render(&app.fill(&text.done), width)].concat(),
        );
        parts[1].splice(0..0, say(Role::Dim, msg!("step-task")));
    }
    let hints = text.hints.iter().take(app.hints_open()).zip(1..);
    let before_hints = parts.len();
    parts.extend(hints.map(|(hint, number)| {
        [
            say(Role::Accent, msg!("step-hint", number = number, total = text.hints.len())),
            markdown::render(&app.fill(hint), width),
        ]
        .concat()
    }));
    let last_hint =
        (parts.len() > before_hints).then(|| parts[..parts.len() - 1].iter().map(|part| part.len() + 1).sum());
    (parts.join(&Line::default()), last_hint)
}

/// A step that has passed says so, and offers the next.
fn verdict(app: &App, report: &StepReport, width: usize) -> Vec<Line> {
    let Some(whole) = app.picture.report.as_ref().filter(|_| report.status == Status::Passed) else {
        return Vec::new();
    };
    let key = if app.applies(Scope::Demo) { Action::Play } else { Action::NextStep }.key();
    let message = match (whole.steps.get(report.number), whole.first_open()) {
        (_, None) => msg!("step-all-passed"),
        (Some(next), _) => msg!("step-passed-next", key = key, title = &next.title),
        (None, Some(open)) => msg!("step-passed-back", number = open.number),
    };
    Line::marked(Role::Good, &message.text(app.lang)).hanging(Line::of(Role::Good, "✓ "), width)
}

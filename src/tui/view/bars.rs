//! The top line, the banner under it, and the bottom line.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::canvas::{Canvas, key_line, top_line};
use crate::analysis::findings::Code;
use crate::lab::grade::Status;
use crate::msg;
use crate::snapshot::Operation;
use crate::text::{Line, Message, Role};
use crate::tui::app::{App, Overlay, Purpose, Seat};
use crate::tui::editor::Prompt;
use crate::tui::keys::Action;
use crate::tui::pane::Pane;

/// The progress comes before all else, so that it is never cut.
pub fn top(app: &App, width: usize) -> Line {
    let picture = &app.picture;
    let state = match picture.busy {
        Some(Operation::Apply) => Some(msg!("mark-apply")),
        Some(Operation::Other) => Some(msg!("mark-engine")),
        None if picture.last_good.is_some() || !picture.stale_steps.is_empty() => Some(msg!("mark-stale")),
        None if picture.is_polling => Some(msg!("mark-polling")),
        None => picture.analysis.is_none().then(|| msg!("mark-reading")),
    };
    let mut status = Line::default();
    if let Some(report) = &picture.report {
        for step in report.steps.iter().filter(|_| width >= 56 && report.steps.len() <= 16) {
            status = if step.status == Status::Passed {
                status.with(Role::Good, "■")
            } else {
                status.with(Role::Dim, "□")
            };
        }
        status.push(Role::Strong, format!(" {}/{}", report.passed(), report.steps.len()));
    }
    status.push(Role::Warn, state.map(|state| format!("  {}", state.text(app.lang))).unwrap_or_default());
    let (title, engine) = match &app.lab {
        Some(view) if view.seat != Seat::Observer => {
            (view.setup.lab.text(app.lang).title.clone(), Some(&view.setup.engine.dialect))
        }
        _ => (app.public(&app.title), picture.analysis.as_ref().map(|analysis| &analysis.root.dialect)),
    };
    let engine = Line::of(Role::Dim, engine.map(ToString::to_string).unwrap_or_default());
    let room = width.saturating_sub(status.width() + 10 + if app.lab.is_none() { engine.width() + 2 } else { 0 });
    top_line(Line::of(Role::Strong, title).clipped(room).with(Role::Plain, "  ").then(status), engine, width)
}

/// The file that does not parse, else trouble with the whole lab.
pub fn banner(app: &App, width: usize, most: usize) -> Vec<Line> {
    // A block in the wrong place parses, and stops the engine all the same.
    let refused = || {
        let finding =
            app.picture.analysis.as_ref()?.findings().next().filter(|finding| finding.code == Code::Syntax)?;
        Some(finding.place.as_ref()?.invalid(finding.message.clone())).filter(|_| app.lab.is_some())
    };
    let trouble = app.picture.trouble.clone().or_else(refused).filter(|_| app.picture.busy.is_none());
    let trouble = trouble.map(|trouble| trouble.located_with_fix(app.lang));
    let notice = || app.picture.report.as_ref()?.notices.first().cloned();
    let Some(text) = trouble.or_else(notice) else { return Vec::new() };
    let mut lines = Line::marked(Role::Warn, &app.public(&text)).hanging(Line::of(Role::Bad, " ! "), width);
    lines.truncate(most);
    lines
}

pub fn bottom(canvas: &mut Canvas, area: Rect, app: &mut App) {
    let (width, lang) = (usize::from(area.width), app.lang);
    let say = |role, message: Message| Line::marked(role, &format!(" {}", message.text(lang)));
    let keys = |entries: Vec<(&str, Message)>| {
        key_line(entries.into_iter().map(|(key, label)| (key, label.text(lang))).collect(), width)
    };
    let line = match (&app.notice, &mut app.overlay) {
        (_, Overlay::Input { purpose, line }) => {
            let prompt = if *purpose == Purpose::WhatIf {
                say(Role::Accent, msg!("prompt-what-if"))
            } else {
                Line::of(Role::Accent, " /")
            };
            let [left, right] =
                Layout::horizontal([Constraint::Length(prompt.width() as u16 + 1), Constraint::Fill(1)]).areas(area);
            line.set_cursor_line_style(Style::new());
            line.set_placeholder_text(if *purpose == Purpose::WhatIf {
                "TF_VAR_name=1 -var-file=ops.tfvars -var name=2"
            } else {
                ""
            });
            if !right.is_empty() {
                line.render(right, canvas.buffer);
            }
            return canvas.line(left, &prompt);
        }
        (Some(notice), _) => say(Role::Warn, notice.clone()),
        (_, Overlay::Page { .. }) => keys(vec![("j k", msg!("bar-scroll")), ("esc", msg!("bar-close"))]),
        (_, Overlay::Editor(editor)) => match &editor.prompt {
            Some(Prompt::Search { query, found }) => say(Role::Accent, msg!("prompt-search")).with(
                if *found { Role::Plain } else { Role::Bad },
                format!(" {query}{}", if *found { "" } else { " ✗" }),
            ),
            Some(Prompt::Unsaved) => say(Role::Warn, msg!("prompt-unsaved")),
            Some(Prompt::Overwrite) => say(Role::Bad, msg!("prompt-overwrite")),
            None => keys(vec![
                ("^F", msg!("bar-search")),
                ("^Z", msg!("bar-undo")),
                ("^Y", msg!("bar-redo")),
                ("^S", msg!("bar-save")),
                ("esc", msg!("bar-close")),
            ]),
        },
        (_, Overlay::None) => keys(offered(app).into_iter().map(|(action, label)| (action.key(), label)).collect()),
    };
    canvas.line(area, &line);
}

/// The keys that matter most here, first.
fn offered(app: &App) -> Vec<(Action, Message)> {
    let mut keys = Vec::new();
    if app.seat() == Some(Seat::Demonstrator) {
        let play = match (app.console.is_playing, app.console.is_paused) {
            (true, true) => msg!("bar-go-on"),
            (true, false) => msg!("bar-pause"),
            (false, _) => msg!("bar-play"),
        };
        keys.extend([(Action::Play, play), (Action::Rewind, msg!("bar-back"))]);
    }
    match app.focus {
        Pane::Panel(panel) => {
            keys.extend([
                (Action::NextPane, msg!("bar-panel")),
                (Action::Filter, msg!("bar-filter")),
                (Action::WhatIf, msg!("bar-what-if")),
                (Action::Fold, msg!("bar-fold")),
            ]);
            keys.extend((panel == crate::panels::Panel::Findings).then(|| (Action::Explain, msg!("bar-explain"))));
        }
        _ if app.lab.is_some() => keys.extend([
            (Action::Down, msg!("bar-scroll")),
            (Action::NextStep, msg!("bar-next")),
            (Action::Hint, msg!("bar-hint")),
            (Action::NextPane, msg!("bar-panel")),
        ]),
        _ => keys.push((Action::NextPane, msg!("bar-panel"))),
    }
    keys.extend((app.focus == Pane::Step && app.step == 0).then(|| (Action::About, msg!("bar-about"))));
    keys.extend([
        (Action::Edit, msg!("bar-edit")),
        (Action::Zoom, msg!("bar-zoom")),
        (Action::Help, msg!("bar-keys")),
        (Action::Quit, msg!("bar-quit")),
    ]);
    keys
}

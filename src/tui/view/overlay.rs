//! What covers the panes: a page of text, the help, or the editor.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use super::canvas::Canvas;
use crate::msg;
use crate::text::{Line, Role, markdown};
use crate::tui::app::{App, Overlay, Page};
use crate::tui::keys;

const READING_WIDTH: usize = 96;

pub fn draw(canvas: &mut Canvas, area: Rect, app: &mut App) {
    match std::mem::take(&mut app.overlay) {
        Overlay::Page { title, content, mut scroll } => {
            let inner = canvas.frame(area, Line::of(Role::Strong, &title), true);
            let width = usize::from(inner.width).min(READING_WIDTH);
            let lines = match &content {
                Page::Help => help(app, width),
                Page::Markdown(text) => markdown::render(text, width),
            };
            canvas.scrolled(area, inner, lines.iter(), &mut scroll);
            app.overlay = Overlay::Page { title, content, scroll };
        }
        Overlay::Editor(mut editor) => {
            let mark =
                if editor.is_dirty() { format!("  {}", msg!("editor-modified").text(app.lang)) } else { String::new() };
            let inner =
                canvas.frame(area, Line::of(Role::Strong, app.public(&editor.path)).with(Role::Warn, mark), true);
            editor.area.set_line_number_style(canvas.theme.style(Role::Dim));
            editor.area.set_cursor_line_style(Style::new().bold());
            if !inner.is_empty() {
                editor.area.render(inner, canvas.buffer);
            }
            app.overlay = Overlay::Editor(editor);
        }
        other => app.overlay = other,
    }
}

fn help(app: &App, width: usize) -> Vec<Line> {
    let bindings = keys::table()
        .into_iter()
        .filter(|binding| app.applies(binding.scope))
        .map(|binding| (binding.keys[..binding.keys.len().min(2)].join(" "), binding.help));
    let rows = app.lab.iter().map(|_| ("1-9".to_owned(), msg!("key-step-number"))).chain(bindings);
    let mut lines: Vec<Line> = rows
        .flat_map(|(keys, help)| {
            Line::marked(Role::Plain, &help.text(app.lang)).hanging(Line::of(Role::Accent, keys).padded(13), width)
        })
        .collect();
    lines.push(Line::default());
    lines.extend(markdown::render(&msg!("help-marks").text(app.lang), width));
    lines
}

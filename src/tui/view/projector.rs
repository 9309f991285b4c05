//! Large type for the back of the room: the step and its verdict.

use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::widgets::Widget;
use tui_big_text::{BigText, PixelSize};

use super::canvas::Canvas;
use crate::lab::grade::Status;
use crate::msg;
use crate::text::Role;
use crate::tui::app::App;
use crate::tui::pane::Pane;

/// Draws the headline if the view is on a projector, and returns the room that is left.
pub fn headline(canvas: &mut Canvas, area: Rect, app: &App) -> Rect {
    let fits = area.height >= 17 && area.width >= 56;
    let is_wanted = app.is_presenting() && !app.zoomed && matches!(app.focus, Pane::Step | Pane::Console);
    let Some(report) = app.step_report().filter(|_| fits && is_wanted) else { return area };
    let (role, verdict) = match report.status {
        _ if app.console.is_playing || app.picture.stale_steps.contains(&report.number) => {
            (Role::Accent, msg!("large-pending"))
        }
        Status::Passed => (Role::Good, msg!("large-passed")),
        Status::Failed => (Role::Bad, msg!("large-failed")),
        Status::Blocked => (Role::Warn, msg!("large-blocked")),
        Status::Pending | Status::Waiting => (Role::Accent, msg!("large-pending")),
    };
    // A letter is eight pixels square, and a cell holds two pixels or four.
    let (size, letter) = if area.width >= 116 { (PixelSize::HalfHeight, 8) } else { (PixelSize::Quadrant, 4) };
    let [top, rest] = Layout::vertical([Constraint::Length(5), Constraint::Fill(1)]).areas(area);
    let verdict = verdict.text(app.lang);
    let row = Rect { y: top.y + 1, height: 4, ..top.inner(Margin::new(1, 0)) };
    let [left, right] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(verdict.len() as u16 * letter)]).areas(row);
    for (text, role, area) in [(format!("STEP {}", report.number), Role::Strong, left), (verdict, role, right)] {
        BigText::builder()
            .pixel_size(size)
            .style(canvas.theme.style(role))
            .lines(vec![text.into()])
            .build()
            .render(area, canvas.buffer);
    }
    rest
}

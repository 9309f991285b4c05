//! The wheel and clicks, by where each pane was last drawn.

use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::app::{App, Effect, Overlay};
use super::keys::Action;
use super::pane::Pane;

const WHEEL_ROWS: usize = 3;

impl App {
    pub(super) fn mouse(&mut self, mouse: MouseEvent) -> Vec<Effect> {
        let point = Position::new(mouse.column, mouse.row);
        let under = self
            .panes
            .iter()
            .find(|(_, state)| state.area.contains(point))
            .map(|(pane, state)| (*pane, state.scroll + usize::from(point.y - state.area.y)));
        let wheel = match mouse.kind {
            MouseEventKind::ScrollDown => Some(Action::Down),
            MouseEventKind::ScrollUp => Some(Action::Up),
            _ => None,
        };
        match (&mut self.overlay, wheel, under) {
            (Overlay::Editor(editor), Some(direction), _) => {
                editor.scroll(if direction == Action::Down { 3 } else { -3 })
            }
            (Overlay::Page { scroll, .. }, Some(direction), _) => {
                (0..WHEEL_ROWS).for_each(|_| *scroll = direction.moved(*scroll, 0).unwrap_or(0))
            }
            (Overlay::None, Some(direction), Some((pane, _))) => {
                (0..WHEEL_ROWS).for_each(|_| self.scroll(pane, direction));
                let state = self.pane(pane);
                if matches!(pane, Pane::Panel(_)) {
                    (0..WHEEL_ROWS).for_each(|_| state.scroll = direction.moved(state.scroll, 0).unwrap_or(0));
                }
            }
            (Overlay::None, None, under) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                return self.click(point, under);
            }
            _ => {}
        }
        Vec::new()
    }

    fn click(&mut self, point: Position, under: Option<(Pane, usize)>) -> Vec<Effect> {
        match (self.tab_areas.iter().find(|(area, _)| area.contains(point)), under) {
            (Some(&(_, pane)), _) => self.set_focus(pane),
            (None, Some((Pane::Steps, row))) => return self.go_to(row),
            (None, Some((pane, row))) => {
                self.set_focus(pane);
                let state = self.pane(pane);
                state.cursor = row;
                if state.rows.get(row).is_some_and(|row| row.fold.is_some()) {
                    state.toggle_fold();
                }
            }
            (None, None) => {}
        }
        Vec::new()
    }
}

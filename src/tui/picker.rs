//! The lab picker.

use anyhow::Result;
use crossterm::event::{Event, KeyCode, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};
use tokio::sync::mpsc::unbounded_channel;

use super::keys::{self, Action, Scope};
use super::screen::Screen;
use super::view::canvas::{self, Canvas, key_line, top_line};
use crate::engine::Toolbox;
use crate::lab::Lab;
use crate::lab::texts::Context;
use crate::msg;
use crate::session::course::standing_in;
use crate::terraform::dialect::Flavor;
use crate::text::theme::Theme;
use crate::text::{Lang, Line, Role, markdown};

pub struct Picker {
    labs: Vec<Lab>,
    /// How many steps pass, for the labs that have been begun.
    passed: Vec<Option<usize>>,
    lang: Lang,
    cursor: usize,
    scroll: usize,
    list: Rect,
}

/// The name of the lab to start, or `None` if the user leaves.
pub async fn pick_lab(screen: &mut Screen, theme: &Theme, toolbox: &Toolbox, lang: Lang) -> Result<Option<String>> {
    let mut picker = Picker::new(lang)?;
    let (sender, mut standings) = unbounded_channel();
    for (index, lab) in picker.labs.iter().enumerate() {
        let (name, toolbox, sender) = (lab.name.clone(), toolbox.clone(), sender.clone());
        std::thread::Builder::new()
            .stack_size(crate::STACK_BYTES)
            .spawn(move || sender.send((index, standing_in(&name, &toolbox, lang))).ok())?;
    }
    loop {
        screen.draw(|frame| picker.draw(frame, theme))?;
        let input = tokio::select! {
            Some((index, standing)) = standings.recv() => {
                picker.passed[index] = standing.map(|(_, passed)| passed);
                continue;
            }
            input = screen.input() => input,
        };
        let (last, before) = (picker.labs.len() - 1, picker.cursor);
        match input {
            None => return Ok(None),
            Some(Event::Key(key)) => match (keys::action(key, |scope| scope == Scope::Everywhere), key.code) {
                (Some(Action::Quit | Action::Back), _) => return Ok(None),
                (Some(Action::Fold), _) => return Ok(Some(picker.labs.swap_remove(picker.cursor).name)),
                (Some(Action::Suspend), _) => screen.suspend()?,
                (Some(page @ (Action::PageDown | Action::PageUp)), _) => {
                    picker.scroll = page.moved(picker.scroll, 6).unwrap_or(0)
                }
                (Some(action), _) => picker.cursor = action.moved(picker.cursor, 1).unwrap_or(picker.cursor).min(last),
                (None, KeyCode::Char(digit @ '1'..='9')) => picker.cursor = last.min(digit as usize - '1' as usize),
                (None, _) => {}
            },
            Some(Event::Mouse(mouse)) => match mouse.kind {
                MouseEventKind::ScrollDown => picker.scroll += 3,
                MouseEventKind::ScrollUp => picker.scroll = picker.scroll.saturating_sub(3),
                MouseEventKind::Down(_) if picker.list.contains(Position::new(mouse.column, mouse.row)) => {
                    picker.cursor = last.min((mouse.row - picker.list.y).into())
                }
                _ => {}
            },
            Some(_) => {}
        }
        picker.scroll *= usize::from(picker.cursor == before);
    }
}

impl Picker {
    pub fn new(lang: Lang) -> Result<Picker> {
        let labs = Lab::course()?;
        Ok(Picker { passed: vec![None; labs.len()], labs, lang, cursor: 0, scroll: 0, list: Rect::ZERO })
    }

    pub fn draw(&mut self, frame: &mut ratatui::Frame, theme: &Theme) {
        canvas::paint(frame, theme, |canvas, area| self.paint(canvas, area));
    }

    fn paint(&mut self, canvas: &mut Canvas, area: Rect) {
        let (lang, width) = (self.lang, usize::from(area.width));
        let heights = [
            Constraint::Length(1),
            Constraint::Length(self.labs.len() as u16 + 2),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [top, list, about, bottom] = Layout::vertical(heights).areas(area);
        canvas.line(top, &top_line(Line::of(Role::Strong, msg!("picker-title").text(lang)), Line::default(), width));
        self.list = canvas.frame(list, Line::of(Role::Strong, msg!("picker-labs").text(lang)), true);
        for (index, (row, lab)) in self.list.rows().zip(&self.labs).enumerate() {
            let total = lab.steps.len();
            let score = match self.passed[index] {
                Some(passed) if passed == total => Line::of(Role::Good, format!("✓ {passed}/{total}")),
                Some(passed) => Line::of(Role::Strong, format!("{passed}/{total}")),
                None => Line::of(Role::Dim, msg!("picker-minutes", minutes = lab.minutes).text(lang)),
            };
            let name = Line::of(Role::Accent, format!("{} {}", if index == self.cursor { "▸" } else { " " }, lab.name))
                .padded(21)
                .with(Role::Plain, &lab.text(lang).title);
            canvas.line(
                row,
                &name
                    .fitted(usize::from(row.width).min(80).saturating_sub(score.width() + 1))
                    .with(Role::Plain, " ")
                    .then(score),
            );
            if index == self.cursor {
                canvas.tint(row, Role::Selected);
            }
        }
        let text = self.labs[self.cursor].text(lang);
        let inner = canvas.frame(about, Line::of(Role::Strong, &text.title), false);
        let context = Context { lang, flavor: Flavor::Tofu, workspace: String::new(), entry_line: String::new() };
        canvas.scrolled(
            about,
            inner,
            markdown::render(&context.fill(&text.body), usize::from(inner.width).min(96)).iter(),
            &mut self.scroll,
        );
        let keys = [
            ("j k", msg!("bar-choose")),
            ("pgdn", msg!("bar-read")),
            ("enter", msg!("bar-start")),
            ("q", msg!("bar-quit")),
        ];
        canvas.line(bottom, &key_line(keys.map(|(key, label)| (key, label.text(lang))).into(), width));
    }
}

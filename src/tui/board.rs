//! The live board of a class. Any row opens that learner's view.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use crossterm::event::{Event, MouseEventKind};
use ratatui::layout::{Constraint, Layout, Position, Rect};

use super::keys::{self, Action, Scope};
use super::screen::Screen;
use super::shell::{Ending, Stage, show};
use super::view::canvas::{self, Canvas, key_line, top_line};
use crate::msg;
use crate::panels::board;
use crate::session::Setup;
use crate::session::class::{self, Learner};
use crate::text::theme::Theme;
use crate::text::{Line, Role};

pub struct Board<'a> {
    setup: &'a Setup,
    learners: Vec<Learner>,
    cursor: usize,
    scroll: usize,
    rows: Rect,
}

/// `observe` makes the view of one learner's folder or hand-in, under a name.
pub async fn show_board(
    screen: &mut Screen,
    theme: &Theme,
    setup: &Arc<Setup>,
    paths: &[PathBuf],
    observe: impl Fn(&Path, String) -> Result<Stage>,
) -> Result<()> {
    let learners = paths.iter().map(|path| Learner { path: path.clone(), standing: None }).collect();
    let mut board = Board::new(setup, learners);
    let mut standings = class::follow(setup.clone(), paths.to_vec());
    loop {
        screen.draw(|frame| board.draw(frame, theme))?;
        let input = tokio::select! {
            Some(first) = standings.recv() => {
                let more = std::iter::from_fn(|| standings.try_recv().ok());
                [first].into_iter().chain(more).for_each(|(index, standing)| board.learners[index].standing = Some(standing));
                continue;
            }
            input = screen.input() => input,
        };
        let action = match input {
            None => Some(Action::Quit),
            Some(Event::Key(key)) => keys::action(key, |scope| scope == Scope::Everywhere),
            Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::ScrollDown => Some(Action::Down),
            Some(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::ScrollUp => Some(Action::Up),
            Some(Event::Mouse(mouse))
                if matches!(mouse.kind, MouseEventKind::Down(_))
                    && board.rows.contains(Position::new(mouse.column, mouse.row)) =>
            {
                board.cursor = (board.scroll + usize::from(mouse.row - board.rows.y)).min(paths.len() - 1);
                None
            }
            Some(_) => None,
        };
        match action {
            Some(Action::Quit) => return Ok(()),
            Some(Action::Suspend) => screen.suspend()?,
            // A folder that cannot be opened has the reason on its row already.
            Some(Action::Fold) => {
                if let Ok(stage) =
                    observe(&paths[board.cursor], board::short_names(&board.learners).swap_remove(board.cursor))
                    && show(screen, stage).await? == Ending::Forced
                {
                    return Ok(());
                }
            }
            Some(action) => {
                board.cursor =
                    action.moved(board.cursor, board.rows.height.into()).unwrap_or(board.cursor).min(paths.len() - 1)
            }
            None => {}
        }
    }
}

impl<'a> Board<'a> {
    pub fn new(setup: &'a Setup, learners: Vec<Learner>) -> Board<'a> {
        Board { setup, learners, cursor: 0, scroll: 0, rows: Rect::ZERO }
    }

    pub fn draw(&mut self, frame: &mut ratatui::Frame, theme: &Theme) {
        canvas::paint(frame, theme, |canvas, area| self.paint(canvas, area));
    }

    fn paint(&mut self, canvas: &mut Canvas, area: Rect) {
        let (lab, lang, width) = (&self.setup.lab, self.setup.lang, usize::from(area.width));
        let stuck = board::stuck(&self.learners, lang, width.saturating_sub(4));
        let stuck_height = if stuck.is_empty() { 0 } else { (stuck.len() as u16 + 2).min(area.height / 3) };
        let [top, table, points, bottom] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(stuck_height),
            Constraint::Length(1),
        ])
        .areas(area);
        let finished =
            self.learners.iter().filter_map(Learner::graded).filter(|standing| standing.stuck.is_none()).count();
        let summary =
            Line::of(Role::Dim, msg!("board-finished", finished = finished, total = self.learners.len()).text(lang));
        canvas.line(top, &top_line(Line::of(Role::Strong, &lab.text(lang).title), summary, width));

        let inner = canvas.frame(table, Line::of(Role::Strong, msg!("board-title").text(lang)), true);
        let lines = board::table(&self.learners, lab.steps.len(), lang, inner.width.into());
        let [heading, rows, totals] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Max(self.learners.len().min(u16::MAX.into()) as u16),
            Constraint::Length(1),
        ])
        .areas(inner);
        self.rows = rows;
        self.scroll = self.scroll.clamp((self.cursor + 1).saturating_sub(usize::from(rows.height).max(1)), self.cursor);
        canvas.lines(heading, lines.first());
        canvas.scrolled(table, rows, lines[1..lines.len() - 1].iter(), &mut self.scroll);
        canvas.lines(totals, lines.last());
        rows.rows().nth(self.cursor - self.scroll).into_iter().for_each(|row| canvas.tint(row, Role::Selected));

        let inner = canvas.frame(points, Line::of(Role::Strong, msg!("board-stuck").text(lang)), false);
        canvas.lines(inner, &stuck);
        let keys = [("j k", msg!("bar-choose")), ("enter", msg!("bar-open")), ("q", msg!("bar-quit"))];
        canvas.line(bottom, &key_line(keys.map(|(key, label)| (key, label.text(lang))).into(), width));
    }
}

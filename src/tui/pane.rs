//! One pane's place in its content: scroll, cursor, folds and filter.

use std::collections::HashSet;
use std::sync::Arc;

use ratatui::layout::Rect;

use crate::analysis::Analysis;
use crate::msg;
use crate::panels::{Options, Panel, Row};
use crate::text::{Line, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pane {
    Step,
    /// A demo's edits, commands and output.
    Console,
    Panel(Panel),
    Files,
    Steps,
}

#[derive(Default)]
pub struct PaneState {
    pub scroll: usize,
    pub cursor: usize,
    pub filter: String,
    pub toggled: HashSet<String>,
    /// Where its content was last drawn. Empty if it was not.
    pub area: Rect,
    pub rows: Vec<Row>,
    /// The rows that the last change brought, kept for the projector.
    pub changed: HashSet<usize>,
    built_from: Option<(Arc<Analysis>, Options)>,
}

impl Pane {
    pub fn title(self) -> Message {
        match self {
            Pane::Step => msg!("pane-step"),
            Pane::Console => msg!("pane-console"),
            Pane::Panel(panel) => panel.title(),
            Pane::Files => msg!("pane-files"),
            Pane::Steps => msg!("pane-steps"),
        }
    }
}

impl PaneState {
    /// Builds a panel's rows, unless nothing that they depend on has changed.
    pub fn refresh(&mut self, panel: Panel, analysis: &Arc<Analysis>, options: Options) {
        let options = Options { filter: self.filter.clone(), toggled: self.toggled.clone(), ..options };
        let same_options = self.built_from.as_ref().is_some_and(|(_, old)| *old == options);
        let same_data = self.built_from.as_ref().is_some_and(|(old, _)| match panel {
            Panel::Providers | Panel::Versions => {
                Arc::ptr_eq(&old.structure, &analysis.structure) && old.root.workspace == analysis.root.workspace
            }
            Panel::Variables | Panel::Findings => Arc::ptr_eq(old, analysis),
        });
        if !(same_options && same_data) {
            let old = std::mem::replace(&mut self.rows, panel.rows(analysis, &options));
            if !same_options || options.projector_home.is_none() {
                self.changed.clear();
            } else if old.len() != self.rows.len()
                || old.iter().zip(&self.rows).any(|(before, after)| before.line != after.line)
            {
                let old: HashSet<String> = old.iter().map(|row| essence(&row.line)).collect();
                self.changed =
                    (0..self.rows.len()).filter(|&index| !old.contains(&essence(&self.rows[index].line))).collect();
                self.cursor = self.changed.iter().min().copied().unwrap_or(self.cursor);
            }
        }
        self.built_from = Some((analysis.clone(), options));
    }

    /// Keeps the cursor on a row and in view.
    pub fn follow_cursor(&mut self, height: usize) {
        self.cursor = self.cursor.min(self.rows.len().saturating_sub(1));
        self.scroll = self.scroll.clamp((self.cursor + 1).saturating_sub(height.max(1)), self.cursor);
    }

    /// Folds or unfolds the row under the cursor, or the nearest above it that folds.
    pub fn toggle_fold(&mut self) {
        let above = self.rows.iter().enumerate().take(self.cursor.saturating_add(1)).rev();
        if let Some((index, fold)) = above.into_iter().find_map(|(index, row)| Some((index, row.fold.as_ref()?))) {
            self.cursor = index;
            if !self.toggled.remove(&fold.id) {
                self.toggled.insert(fold.id.clone());
            }
        }
    }
}

/// A row without its alignment and tree lines, which shift when a neighbour comes or goes.
fn essence(line: &Line) -> String {
    line.to_string().replace([' ', '├', '└'], "")
}

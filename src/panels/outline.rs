//! Builds a panel's rows: indents, wraps, folds and filters them.

use super::Options;
use crate::msg;
use crate::terraform::source::Place;
use crate::text::{Line, Message, Role};

/// Past this column a mark is too far from its row for the eye.
const REACH: usize = 72;

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: Line,
    pub place: Option<Place>,
    pub fold: Option<Fold>,
    depth: usize,
    /// It wraps from the row before.
    continues: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub id: String,
    pub open: bool,
}

pub(super) struct Outline<'a> {
    pub options: &'a Options,
    rows: Vec<Row>,
}

impl<'a> Outline<'a> {
    pub fn new(options: &'a Options) -> Outline<'a> {
        Outline { options, rows: Vec::new() }
    }

    pub fn say(&self, role: Role, message: Message) -> Line {
        self.sentence(role, &message.text(self.options.lang))
    }

    /// In print, where there may be no colour, code keeps its backticks.
    pub fn sentence(&self, role: Role, text: &str) -> Line {
        if self.options.printed { Line::of(role, text) } else { Line::marked(role, text) }
    }

    /// The columns that a row at this depth has.
    pub fn room(&self, depth: usize) -> usize {
        self.options.width.saturating_sub(2 * depth)
    }

    /// A row with something at its right end, or after it where that does not fit.
    pub fn spread(&self, depth: usize, left: Line, right: Line) -> Line {
        let column = self.options.width.min(REACH).saturating_sub(2 * depth + right.width());
        if right.is_empty() { left } else { left.with(Role::Plain, "  ").padded(column).then(right) }
    }

    pub fn add(&mut self, depth: usize, line: Line, place: Option<&Place>) {
        self.push(Line::default().padded(2 * depth), depth, line, place, None);
    }

    /// A row whose wrapped lines hang under the end of `prefix`.
    pub fn add_after(&mut self, depth: usize, prefix: Line, line: Line, place: Option<&Place>) {
        self.push(Line::default().padded(2 * depth).then(prefix), depth, line, place, None);
    }

    /// Adds a row that folds, and says whether what is below it should be added.
    pub fn branch(&mut self, depth: usize, id: String, starts_open: bool, line: Line, place: Option<&Place>) -> bool {
        let options = self.options;
        let starts_open = starts_open || options.printed && id != super::NOTES;
        let open = !options.filter.is_empty() || starts_open != options.toggled.contains(&id);
        let mark = if options.printed {
            ""
        } else if open {
            "▾ "
        } else {
            "▸ "
        };
        self.push(Line::default().padded(2 * depth).with(Role::Dim, mark), depth, line, place, Some(Fold { id, open }));
        open
    }

    /// A blank line between two parts, where there is room to be generous.
    pub fn gap(&mut self) {
        if self.options.printed && !self.rows.is_empty() {
            self.add(0, Line::default(), None);
        }
    }

    fn push(&mut self, prefix: Line, depth: usize, line: Line, place: Option<&Place>, mut fold: Option<Fold>) {
        let line = match &self.options.projector_home {
            Some(home) if home.len() > 1 => line.replaced(home, "~"),
            _ => line,
        };
        let lines = if prefix.width() + line.width() <= self.options.width {
            vec![prefix.then(line)]
        } else {
            line.hanging(prefix, self.options.width)
        };
        self.rows.extend(lines.into_iter().enumerate().map(|(index, line)| Row {
            line,
            place: place.cloned(),
            fold: fold.take(),
            depth,
            continues: index > 0,
        }));
    }

    pub fn finish(mut self) -> Vec<Row> {
        let wanted = self.options.filter.to_lowercase();
        if wanted.is_empty() {
            return self.rows;
        }
        let all = std::mem::take(&mut self.rows);
        // Ancestors that no match has needed yet, and the depth of the match that is being passed through.
        let (mut above, mut inside): (Vec<&[Row]>, Option<usize>) = (Vec::new(), None);
        for entry in all.chunk_by(|_, next| next.continues) {
            let depth = entry[0].depth;
            above.retain(|ancestor| ancestor[0].depth < depth);
            above.push(entry);
            inside = inside.filter(|matched| depth > *matched);
            if inside.is_some()
                || entry
                    .iter()
                    .map(|row| row.line.to_string().trim().to_lowercase())
                    .collect::<String>()
                    .contains(&wanted)
            {
                inside = inside.or(Some(depth));
                self.rows.extend(above.drain(..).flatten().cloned());
            }
        }
        if self.rows.is_empty() {
            self.add(0, self.say(Role::Dim, msg!("filter-no-match")), None);
        }
        self.rows
    }
}

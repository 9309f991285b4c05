//! The built-in editor. The text area holds lines only, so the byte order mark and line ends are kept here.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui_textarea::{CursorMove, TextArea};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::keys;
use crate::msg;
use crate::text::Message;

pub struct Editor {
    pub path: String,
    pub area: TextArea<'static>,
    /// The file as it was opened or last saved. `None` if it did not exist.
    pub on_disk: Option<Vec<u8>>,
    pub prompt: Option<Prompt>,
    query: String,
    closes_when_saved: bool,
}

#[derive(Debug, PartialEq)]
pub enum Prompt {
    Search { query: String, found: bool },
    Unsaved,
    Overwrite,
}

#[derive(Debug, PartialEq)]
pub enum Reaction {
    Stay,
    Close,
    Save { force: bool },
}

/// A line's text and its end.
fn split_lines(text: &str) -> (Vec<&str>, Vec<&str>) {
    let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
    lines.map(|line| line.split_at(line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line).len())).unzip()
}

impl Editor {
    pub fn new(path: String, on_disk: Option<Vec<u8>>, line: usize) -> Result<Editor, Message> {
        let text = str::from_utf8(on_disk.as_deref().unwrap_or_default())
            .ok()
            .filter(|text| !text.contains('\0'))
            .ok_or_else(|| msg!("editor-not-utf8", path = &path))?;
        let mut area = TextArea::from(split_lines(text).0);
        area.set_max_histories(1000);
        area.set_tab_length(2);
        // An answer file's columns are separated by real tabs.
        area.set_hard_tab_indent(!path.contains(".tf"));
        let mut editor = Editor { path, area, on_disk, prompt: None, query: String::new(), closes_when_saved: false };
        editor.jump(line.saturating_sub(1), 0);
        Ok(editor)
    }

    fn jump(&mut self, row: usize, column: usize) {
        self.area
            .move_cursor(CursorMove::Jump(row.try_into().unwrap_or(u16::MAX), column.try_into().unwrap_or(u16::MAX)));
    }

    fn original(&self) -> &str {
        str::from_utf8(self.on_disk.as_deref().unwrap_or_default()).unwrap_or_default()
    }

    pub fn is_dirty(&self) -> bool {
        let lines = split_lines(self.original()).0;
        self.area.lines() != lines && !(lines.is_empty() && self.area.is_empty())
    }

    /// Lines that were not touched keep their own ends; new ones get the file's first.
    pub fn content(&self) -> Vec<u8> {
        let (original, lines) = (self.original(), self.area.lines().iter().map(String::as_str).collect::<Vec<_>>());
        let (old_lines, old_ends) = split_lines(original);
        let usual = old_ends.first().copied().filter(|end| !end.is_empty()).unwrap_or("\n");
        let mut ends = vec![usual; lines.len()];
        for operation in capture_diff_slices(Algorithm::Myers, &old_lines, &lines) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                (0..len)
                    .filter(|at| !old_ends[old_index + at].is_empty())
                    .for_each(|at| ends[new_index + at] = old_ends[old_index + at]);
            }
        }
        if old_ends.last() == Some(&"") || self.area.is_empty() {
            ends.last_mut().into_iter().for_each(|last| *last = "");
        }
        let mark = &original[..original.len() - original.trim_start_matches('\u{feff}').len()];
        [mark]
            .into_iter()
            .chain(lines.into_iter().zip(ends).flat_map(<[&str; 2]>::from))
            .collect::<String>()
            .into_bytes()
    }

    pub fn saved(&mut self, content: Vec<u8>) -> Reaction {
        self.on_disk = Some(content);
        if self.closes_when_saved { Reaction::Close } else { Reaction::Stay }
    }

    pub fn ask_to_overwrite(&mut self) {
        self.prompt = Some(Prompt::Overwrite);
    }

    pub fn paste(&mut self, text: &str) {
        self.area.insert_str(text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    pub fn scroll(&mut self, rows: i16) {
        self.area.scroll((rows, 0));
    }

    pub fn key(&mut self, key: KeyEvent) -> Reaction {
        match (self.prompt.take(), keys::name(key).as_str()) {
            (Some(Prompt::Search { .. }), "esc" | "ctrl-c") => {}
            (Some(Prompt::Search { .. }), name) => self.search(key, matches!(name, "enter" | "ctrl-f")),
            (Some(Prompt::Unsaved), "y") => {
                self.closes_when_saved = true;
                return Reaction::Save { force: false };
            }
            (Some(Prompt::Unsaved), "n") => return Reaction::Close,
            (Some(Prompt::Overwrite), "y") => return Reaction::Save { force: true },
            (Some(_), _) => {}
            (None, "ctrl-s") => {
                self.closes_when_saved = false;
                return Reaction::Save { force: false };
            }
            (None, "esc" | "ctrl-c" | "ctrl-q") if self.is_dirty() => self.prompt = Some(Prompt::Unsaved),
            (None, "esc" | "ctrl-c" | "ctrl-q") => return Reaction::Close,
            (None, "ctrl-f") => self.prompt = Some(Prompt::Search { query: self.query.clone(), found: true }),
            (None, "ctrl-z") => drop(self.area.undo()),
            (None, "ctrl-y") => drop(self.area.redo()),
            (None, _) => drop(self.area.input(key)),
        }
        Reaction::Stay
    }

    /// Moves to the next match as the query is typed, going round at the end.
    fn search(&mut self, key: KeyEvent, skips_current: bool) {
        match key.code {
            KeyCode::Backspace => drop(self.query.pop()),
            KeyCode::Char(character) if !skips_current => self.query.push(character),
            _ => {}
        }
        let cursor = self.area.cursor();
        let lines = self.area.lines().iter().enumerate();
        let matches: Vec<(usize, usize)> = lines
            .flat_map(|(row, line)| {
                line.match_indices(&self.query).map(move |(at, _)| (row, line[..at].chars().count()))
            })
            .take(10_000)
            .collect();
        let next = matches
            .iter()
            .find(|found| **found >= (cursor.0, cursor.1 + usize::from(skips_current)))
            .or(matches.first())
            .copied();
        next.into_iter().for_each(|(row, column)| self.jump(row, column));
        self.prompt = Some(Prompt::Search { query: self.query.clone(), found: next.is_some() });
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyModifiers;

    use super::*;

    fn open(text: &str, line: usize) -> Editor {
        Editor::new("main.tf".to_owned(), Some(text.into()), line).unwrap()
    }

    #[test]
    fn keeps_the_mark_the_line_ends_and_a_missing_last_one() {
        let mut editor = open("\u{feff}a\r\nb\nc\r\nd", 3);
        assert!(!editor.is_dirty());
        editor.paste("x\n");
        assert_eq!(editor.content(), "\u{feff}a\r\nb\nx\r\nc\r\nd".as_bytes());
    }

    #[test]
    fn asks_before_dropping_an_edit() {
        let mut editor = open("a\n", 1);
        editor.key(KeyCode::Char('b').into());
        assert_eq!((editor.key(KeyCode::Esc.into()), &editor.prompt), (Reaction::Stay, &Some(Prompt::Unsaved)));
        assert_eq!(editor.key(KeyCode::Esc.into()), Reaction::Stay);
        editor.key(KeyEvent::new(KeyCode::Char('z'), KeyModifiers::CONTROL));
        assert_eq!(editor.key(KeyCode::Esc.into()), Reaction::Close);
    }

    #[test]
    fn search_goes_round() {
        let mut editor = open("ab\ncd\nあab\n", 2);
        editor.key(KeyEvent::new(KeyCode::Char('f'), KeyModifiers::CONTROL));
        editor.key(KeyCode::Char('b').into());
        assert_eq!(editor.area.cursor(), (2, 2));
        editor.key(KeyCode::Enter.into());
        assert_eq!(editor.area.cursor(), (0, 1));
    }
}

//! Files as text, places in them, and problems at those places.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::text::{Lang, Message};

#[derive(Debug)]
pub struct Source {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// A range of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub place: Place,
    pub message: Message,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The engine refuses this too.
    Invalid,
    /// tflab could not look, and cannot say what the engine does.
    Unread,
}

impl Source {
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Arc<Source> {
        Arc::new(Source { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    pub fn at(self: &Arc<Self>, range: Range<usize>) -> Place {
        Place { source: self.clone(), span: range.into() }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect())
    }

    /// The offset at which a line starts, counting lines from 1.
    pub fn line_start(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }
}

impl Span {
    /// From the start of this one to the end of `last`.
    pub fn through(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

impl Place {
    /// A whole file, whose text is not at hand.
    pub fn file(path: &str) -> Place {
        Source::new(path, "").at(0..0)
    }

    pub fn at(&self, span: Span) -> Place {
        Place { source: self.source.clone(), span }
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    pub fn has_text(&self) -> bool {
        !self.source.text.is_empty()
    }

    pub fn line(&self) -> usize {
        self.source.line_starts().partition_point(|&start| start <= self.span.range().start)
    }

    pub fn column(&self) -> usize {
        self.source
            .text
            .get(self.line_range().start..self.span.range().start)
            .map_or(0, |before| before.chars().count())
            + 1
    }

    /// The bytes of the first line of this place, without the line's end.
    pub fn line_range(&self) -> Range<usize> {
        let line = self.line();
        let start = self.source.line_start(line);
        let text = &self.source.text[start..self.source.line_start(line + 1)];
        start..start + text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text).len()
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.span.range()).unwrap_or_default()
    }

    pub fn invalid(&self, message: Message) -> Problem {
        Problem { place: self.clone(), message, fault: Fault::Invalid }
    }

    pub fn unread(&self, message: Message) -> Problem {
        Problem { place: self.clone(), message, fault: Fault::Unread }
    }
}

impl PartialEq for Place {
    fn eq(&self, other: &Place) -> bool {
        self.span == other.span && self.path() == other.path()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.path())?;
        if self.has_text() { write!(formatter, ":{}", self.line()) } else { Ok(()) }
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Problem {
    /// The place and the cause as one sentence.
    pub fn located(&self) -> Message {
        crate::msg!("problem-at", place = &self.place, cause = self.message.clone())
    }

    pub fn located_with_fix(&self, lang: Lang) -> String {
        self.located().text(lang)
            + &self.message.fix(lang).map(|fix| lang.sentence_gap().to_owned() + &fix).unwrap_or_default()
    }
}

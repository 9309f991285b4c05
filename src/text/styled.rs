//! A line of text whose parts have roles. A theme turns roles into colours at the last moment.
//!
//! Invariant: a `Line` holds no control character, so nothing from a workspace can drive a terminal.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Plain,
    Dim,
    Strong,
    Accent,
    Good,
    Bad,
    Warn,
    Code,
    Keyword,
    Literal,
    Link,
    Border,
    Selected,
    Changed,
    Badge,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    parts: Vec<(Role, String)>,
}

/// Replaces control codes and direction overrides with visible stand-ins.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let stand_in = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    Cow::Owned(text.chars().map(stand_in).collect())
}

impl Line {
    pub fn of(role: Role, text: impl AsRef<str>) -> Line {
        Line::default().with(role, text)
    }

    /// A sentence in which backticks mark code.
    pub fn marked(role: Role, text: &str) -> Line {
        text.split('`').enumerate().fold(Line::default(), |line, (index, part)| {
            line.with(if index % 2 == 1 { Role::Code } else { role }, part)
        })
    }

    pub fn with(mut self, role: Role, text: impl AsRef<str>) -> Line {
        self.push(role, text);
        self
    }

    pub fn push(&mut self, role: Role, text: impl AsRef<str>) {
        let text = printable(text.as_ref());
        match self.parts.last_mut() {
            _ if text.is_empty() => {}
            Some((last, held)) if *last == role => held.push_str(&text),
            _ => self.parts.push((role, text.into_owned())),
        }
    }

    pub fn then(mut self, other: Line) -> Line {
        self.parts.extend(other.parts);
        self
    }

    pub fn replaced(self, old: &str, new: &str) -> Line {
        self.parts.iter().fold(Line::default(), |line, (role, text)| line.with(*role, text.replace(old, new)))
    }

    /// With another role for the parts that are plain.
    pub fn emphasised(self, role: Role) -> Line {
        Line {
            parts: self
                .parts
                .into_iter()
                .map(|(own, text)| (if own == Role::Plain { role } else { own }, text))
                .collect(),
        }
    }

    pub fn trimmed(mut self) -> Line {
        self.parts.last_mut().into_iter().for_each(|(_, text)| text.truncate(text.trim_end().len()));
        self
    }

    pub fn parts(&self) -> &[(Role, String)] {
        &self.parts
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn width(&self) -> usize {
        self.parts.iter().map(|(_, text)| text.width()).sum()
    }

    /// Adds spaces up to a column.
    pub fn padded(self, width: usize) -> Line {
        let missing = width.saturating_sub(self.width());
        self.with(Role::Plain, " ".repeat(missing))
    }

    /// Cuts the line to a width, with an ellipsis where something was cut.
    pub fn clipped(self, width: usize) -> Line {
        if self.width() <= width {
            return self;
        }
        let mut clipped = Line::default();
        let mut used = 1;
        for (role, grapheme) in self.graphemes() {
            used += grapheme.width();
            if used > width {
                break;
            }
            clipped.push(role, grapheme);
        }
        if width == 0 { clipped } else { clipped.with(Role::Dim, "…") }
    }

    /// Exactly this wide.
    pub fn fitted(self, width: usize) -> Line {
        self.clipped(width).padded(width)
    }

    fn graphemes(&self) -> impl Iterator<Item = (Role, &str)> {
        self.parts.iter().flat_map(|(role, text)| text.graphemes(true).map(|grapheme| (*role, grapheme)))
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.parts.iter().try_for_each(|(_, text)| formatter.write_str(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_become_visible() {
        assert_eq!(Line::of(Role::Plain, "a\x1b[2J\u{9b}\u{202e}\tb").to_string(), "a\u{fffd}[2J\u{fffd}\u{fffd} b");
    }

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(Line::of(Role::Plain, "東京都庁").fitted(6).to_string(), "東京… ");
    }
}

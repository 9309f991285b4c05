//! Quoted strings and heredocs.

use std::ops::Range;

use super::{Group, NOT_UTF8, Scanner};
use crate::msg;
use crate::terraform::source::Problem;

impl Scanner<'_> {
    pub(super) fn open_heredoc(&mut self) -> Result<(), Problem> {
        let header = self.text[self.at..].split_inclusive('\n').next().unwrap_or_default();
        let marker = header[2..].strip_prefix('-').unwrap_or(&header[2..]);
        let marker_start = self.at + header.len() - marker.len();
        let marker = marker.trim_end_matches(['\r', '\n']);
        if !crate::terraform::address::is_identifier(marker) {
            return Err(self.problem(self.at, msg!("syntax-heredoc-start")));
        }
        self.open(Group::Heredoc { marker_start, marker_end: marker_start + marker.len() }, b'\n', header.len())
    }

    /// At the start of a line. The parser's idea of a closing marker differs, so it is given the engines'.
    fn ends_heredoc(&mut self, marker: Range<usize>) -> Result<bool, Problem> {
        let line = self.text[self.at..].split_inclusive('\n').next().unwrap_or_default();
        let (word, text_start) = (&self.text[marker.clone()], self.at + line.len() - line.trim_start().len());
        if line.trim() != word {
            if line.trim_start().starts_with(word) {
                self.patches.replace(text_start..text_start, "${\"\"}");
            }
            return Ok(false);
        }
        if !line.ends_with('\n') {
            return Err(self.problem(self.at, msg!("syntax-heredoc-at-end")));
        }
        let end = self.at + line.trim_end_matches(['\r', '\n']).len();
        if matches!(&self.text[marker.end..self.at], "\n" | "\r\n") {
            self.patches.replace(self.stack.last().map_or(0, |frame| frame.open)..end, "\"\"");
        } else if self.text[self.at..end].trim_matches([' ', '\t']) != word {
            self.patches.replace(self.at..end, word);
        }
        self.close(end - self.at)?;
        Ok(true)
    }

    pub(super) fn in_template(&mut self, heredoc_marker: Option<Range<usize>>) -> Result<(), Problem> {
        if let Some(marker) = heredoc_marker.clone().filter(|_| self.text.as_bytes()[self.at - 1] == b'\n')
            && self.ends_heredoc(marker)?
        {
            return Ok(());
        }
        let quoted = heredoc_marker.is_none();
        self.tokens += 1;
        self.skip_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'%' | b'\n' | 0xef));
        match *self.rest() {
            [] => {}
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => self.at += 3,
            [b'$' | b'%', b'{', ..] => {
                self.open(Group::Other, b'}', 2)?;
                (self.previous, self.previous_end) = (b'{', self.at);
            }
            [b'"', ..] if quoted => self.close(1)?,
            [b'\n', ..] if quoted => return Err(self.unclosed()),
            [b'\\', b'n' | b'r' | b't' | b'"' | b'\\' | b'u' | b'U', ..] if quoted => self.at += 2,
            [b'\\', ..] if quoted => return Err(self.problem(self.at, msg!("syntax-escape"))),
            [0xef, ..] if self.rest().starts_with(NOT_UTF8.as_bytes()) => {
                return Err(self.problem(self.at, msg!("syntax-not-utf8")));
            }
            [0xef, ..] => self.at += 3,
            _ => self.at += 1,
        }
        Ok(())
    }
}

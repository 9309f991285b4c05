//! What to say about the usual slips, and where.

use super::{Group, Scanner};
use crate::msg;
use crate::terraform::source::Problem;
use crate::text::Message;

impl Scanner<'_> {
    /// Blames the bracket whose closer is missing. That may have taken the closer of the one around it,
    /// which shows in the indentation.
    pub(super) fn unclosed(&self) -> Problem {
        let Some(frame) = self.stack.last() else { return self.problem(0, msg!("syntax-no-value")) };
        let indent = |at: usize| {
            self.text[self.text[..at].rfind('\n').map_or(0, |end| end + 1)..]
                .bytes()
                .take_while(|byte| b" \t".contains(byte))
                .count()
        };
        let open = match frame.group {
            Group::Heredoc { marker_start, marker_end } => {
                return self.problem(
                    frame.open,
                    msg!("syntax-unclosed", opener = "<<", closer = &self.text[marker_start..marker_end]),
                );
            }
            Group::Quote => {
                let line = self.text[frame.open..].lines().next().unwrap_or_default();
                return match line.find(['“', '”']) {
                    Some(offset) => self.problem(frame.open + offset, msg!("syntax-curly-quote")),
                    None => self.problem(frame.open, msg!("syntax-unclosed-string")),
                };
            }
            _ => {
                let mut pairs = self.closed_on_own_line.iter().filter(|(open, _)| *open > frame.open).take(10_000);
                pairs
                    .find(|(open, close)| {
                        self.text.as_bytes()[*close] == frame.closer && indent(*close) < indent(*open)
                    })
                    .map_or(frame.open, |(open, _)| *open)
            }
        };
        let opener = &self.text[open..open + if self.text[open..].starts_with(['$', '%']) { 2 } else { 1 }];
        self.problem(open, msg!("syntax-unclosed", opener = opener, closer = &char::from(frame.closer)))
    }
}

/// What to say about a character that has no place outside strings and comments.
pub(super) fn stray(character: char) -> Option<Message> {
    let code = || format!("U+{:04X}", u32::from(character));
    match character {
        '\u{3000}' => Some(msg!("syntax-wide-space")),
        '“' | '”' | '‘' | '’' | '„' => Some(msg!("syntax-curly-quote")),
        '\'' | '`' => Some(msg!("syntax-single-quote")),
        '\u{ffff}' => Some(msg!("syntax-not-utf8")),
        '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{feff}' => Some(msg!("syntax-invisible", code = code())),
        '\u{ff01}'..='\u{ff5e}' if !character.is_alphanumeric() && character != '＿' => {
            Some(msg!("syntax-wide-character", character = &character))
        }
        ';' | '@' | '^' | '\\' | '$' => Some(msg!("syntax-character", character = &character)),
        _ if character.is_control() => Some(msg!("syntax-invisible", code = code())),
        _ => None,
    }
}

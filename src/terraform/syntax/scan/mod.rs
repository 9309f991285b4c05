//! One pass over brackets, strings and comments, before the parser sees them.
//!
//! It names the usual slips at their true place, which the parser cannot, bounds the nesting,
//! and notes where the text must be patched for the parser.

mod slips;
mod strings;
mod terms;

use super::chain::Chain;
use super::patch::{Patches, PieceKind};
use crate::msg;
use crate::terraform::limits;
use crate::terraform::source::{Fault, Place, Problem};
use crate::text::Message;

/// Stands where a file had bytes that are not UTF-8. It is a noncharacter, so no real text holds it.
pub const NOT_UTF8: &str = "\u{ffff}";

/// The parser stops at 64 levels, so a group this high is parsed on its own.
const PIECE_HEIGHT: usize = 24;
/// The parser compares each key of an object with all before it, so a long object is parsed in parts.
const OBJECT_PART: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Block,
    Object,
    /// Brackets or braces that are a value of their own, starting at this offset.
    Value(usize),
    Other,
    Quote,
    Heredoc {
        marker_start: usize,
        marker_end: usize,
    },
}

struct Frame {
    group: Group,
    open: usize,
    closer: u8,
    height: usize,
    items: usize,
    /// In a `for` expression or an interpolation, where line ends mean nothing and the parser minds them.
    flows: bool,
    chain: Chain,
}

struct Scanner<'a> {
    whole: &'a Place,
    text: &'a str,
    at: usize,
    /// The last byte that was neither white space nor a comment.
    previous: u8,
    previous_end: usize,
    /// Where the last operand ended, and the last name, which a hyphen would carry on.
    operand_end: Option<usize>,
    name_end: Option<usize>,
    tokens: usize,
    stack: Vec<Frame>,
    /// The operators outside all brackets.
    chain: Chain,
    /// Pairs of brackets that stand on lines of their own.
    closed_on_own_line: Vec<(usize, usize)>,
    patches: Patches,
}

/// `outer` says whether the text is a body or one expression.
pub fn scan(whole: &Place, outer: PieceKind) -> Result<Patches, Problem> {
    let previous = if outer == PieceKind::Body { b'\n' } else { b'=' };
    let (stack, chain, closed_on_own_line, patches) = Default::default();
    let mut scanner = Scanner {
        whole,
        text: whole.text(),
        at: 0,
        previous,
        previous_end: 0,
        operand_end: None,
        name_end: None,
        tokens: 0,
        stack,
        chain,
        closed_on_own_line,
        patches,
    };
    while scanner.at < scanner.text.len() {
        match scanner.stack.last().map(|frame| frame.group) {
            Some(Group::Quote) => scanner.in_template(None)?,
            Some(Group::Heredoc { marker_start, marker_end }) => scanner.in_template(Some(marker_start..marker_end))?,
            _ => scanner.in_code()?,
        }
        if scanner.tokens > limits::TOKENS {
            return Err(Place::file(whole.path()).unread(msg!("limit-tokens", limit = limits::TOKENS)));
        }
    }
    scanner.end_expression()?;
    if scanner.stack.is_empty() { Ok(scanner.patches) } else { Err(scanner.unclosed()) }
}

impl Scanner<'_> {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn problem(&self, at: usize, message: Message) -> Problem {
        let length = self.text[at..].chars().next().map_or(0, char::len_utf8);
        self.whole.at((at..at + length).into()).invalid(message)
    }

    fn past_limit(&self, at: usize, message: Message) -> Problem {
        Problem { fault: Fault::Unread, ..self.problem(at, message) }
    }

    fn skip_while(&mut self, test: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().position(|&byte| !test(byte)).unwrap_or(self.rest().len());
    }

    fn in_code(&mut self) -> Result<(), Problem> {
        let start = self.at;
        match self.rest() {
            [b'\r' | b'\n' | b'#', ..] | [b'/', b'/', ..] if self.flows() => {
                self.at = self.text.len() - skip_line_comments(&self.text[start..]).len();
                self.patches.replace(start..self.at, " ");
            }
            [b' ' | b'\t' | b'\r', ..] => self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')),
            [b'#', ..] | [b'/', b'/', ..] => self.skip_while(|byte| byte != b'\n'),
            [b'/', b'*', ..] => {
                let length = self.text[start + 2..]
                    .find("*/")
                    .ok_or_else(|| self.problem(start, msg!("syntax-unclosed", opener = "/*", closer = "*/")))?;
                self.at += length + 4;
            }
            [b'\n', ..] => {
                self.at += 1;
                if self.stack.last().is_none_or(|frame| frame.closer == b'}') {
                    self.end_expression()?;
                }
                self.end_item();
            }
            _ => {
                self.token()?;
                self.tokens += 1;
                (self.previous, self.previous_end) = (self.text.as_bytes()[self.at - 1], self.at);
            }
        }
        Ok(())
    }

    fn flows(&self) -> bool {
        let after_sign = matches!(self.previous, b'!' | b'-');
        self.stack.last().is_some_and(|frame| frame.flows || after_sign && frame.closer != b'}')
    }

    /// After a call or a list the parser reads on past a line's end, and would take `name` and a key `(k)` for a call.
    fn separate_key(&mut self) {
        let in_object =
            self.stack.last().is_some_and(|frame| frame.closer == b'}' && !frame.flows && frame.group != Group::Block);
        let gap = &self.text[self.previous_end..self.at];
        let mut outside_comments = gap.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after));
        if in_object && is_word(self.previous) && outside_comments.any(|part| part.contains('\n')) {
            self.patches.replace(self.previous_end..self.previous_end, ",");
        }
    }

    fn token(&mut self) -> Result<(), Problem> {
        let start = self.at;
        match *self.rest() {
            [byte, ..] if is_word(byte) => self.word()?,
            [b'"', ..] => self.open(Group::Quote, b'"', 1)?,
            [b'{', ..] => self.open(self.brace_group(), b'}', 1)?,
            [b'[', ..] => self.open(if self.expects_value() { Group::Value(start) } else { Group::Other }, b']', 1)?,
            [b'(', ..] => {
                self.separate_key();
                self.open(self.parenthesis_group(), b')', 1)?;
            }
            [closer @ (b'}' | b']' | b')'), ..] => self.close_bracket(closer)?,
            [b'<', b'<', b'<', ..] | [b'=', b'=', b'=', b'=', ..] => {
                return Err(self.problem(start, msg!("syntax-merge-conflict")));
            }
            [b'<', b'<', ..] => self.open_heredoc()?,
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => self.sign(2)?,
            [b':', b':', ..] => self.at += 2,
            [b'-', ..] if self.name_end == Some(start) => self.extend_name(1),
            [b'*', ..] if matches!(self.previous, b'.' | b'[') => {
                self.at += 1;
                self.operand_end = Some(self.at);
            }
            [b'?' | b':' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%', ..] => self.sign(1)?,
            [b'=', b'>', ..] => {
                self.at += 2;
                self.end_expression()?;
            }
            [b'=', ..] => {
                self.at += 1;
                self.end_expression()?;
                if matches!(self.rest().iter().find(|byte| !b" \t\r".contains(byte)), None | Some(b'\n' | b'#')) {
                    return Err(self.problem(start, msg!("syntax-no-value")));
                }
            }
            [b',', ..] => {
                self.at += 1;
                self.end_expression()?;
                if !matches!(self.rest().first(), Some(b'\n' | b'\r')) {
                    self.end_item();
                }
            }
            _ => {
                let character = self.text[start..].chars().next().unwrap_or_default();
                slips::stray(character).map_or(Ok(()), |message| Err(self.problem(start, message)))?;
                if character.is_ascii() { self.at += 1 } else { self.extend_name(character.len_utf8()) }
            }
        }
        Ok(())
    }

    fn expects_value(&self) -> bool {
        b"=,([{:?!+*/%&|<>".contains(&self.previous)
    }

    fn brace_group(&self) -> Group {
        if !self.expects_value() {
            return if self.stack.last().is_none_or(|frame| frame.group == Group::Block) {
                Group::Block
            } else {
                Group::Other
            };
        }
        if starts_loop(&self.text[self.at + 1..]) { Group::Value(self.at) } else { Group::Object }
    }

    fn parenthesis_group(&self) -> Group {
        let before = self.text[..self.at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        match &self.text[before.len()..self.at] {
            "" if self.expects_value() => Group::Value(self.at),
            "" | "if" | "in" => Group::Other,
            _ if before.ends_with("::") => Group::Other,
            _ => Group::Value(before.len()),
        }
    }

    fn open(&mut self, group: Group, closer: u8, length: usize) -> Result<(), Problem> {
        if self.stack.len() >= limits::NESTING {
            return Err(self.past_limit(self.at, msg!("limit-nesting", limit = limits::NESTING)));
        }
        let flows = match self.rest()[0] {
            b'[' | b'{' => group != Group::Block && starts_loop(&self.text[self.at + 1..]),
            opener => matches!(opener, b'$' | b'%'),
        };
        self.stack.push(Frame { group, open: self.at, closer, height: 1, items: 0, flows, chain: Chain::default() });
        self.at += length;
        self.tokens += usize::from(group != Group::Quote) * 2;
        Ok(())
    }

    fn end_item(&mut self) {
        let Some(frame) = self.stack.last_mut().filter(|frame| frame.group == Group::Object) else { return };
        frame.items += 1;
        if frame.items.is_multiple_of(OBJECT_PART) {
            self.patches.split_object(self.at);
        }
    }

    fn close_bracket(&mut self, closer: u8) -> Result<(), Problem> {
        match self.stack.last() {
            Some(frame) if frame.closer == closer => {
                if self.text[..self.at].trim_end_matches([' ', '\t']).ends_with('\n') {
                    self.closed_on_own_line.push((frame.open, self.at));
                }
                self.close(1)
            }
            _ if self.stack.iter().any(|frame| frame.closer == closer) => Err(self.unclosed()),
            _ => Err(self.problem(self.at, msg!("syntax-unopened", closer = &char::from(closer)))),
        }
    }

    fn close(&mut self, length: usize) -> Result<(), Problem> {
        self.end_expression()?;
        self.at += length;
        (self.previous, self.previous_end, self.operand_end) = (b')', self.at, Some(self.at));
        let Some(mut frame) = self.stack.pop() else { return Ok(()) };
        frame.height += frame.chain.height;
        if frame.items >= OBJECT_PART {
            self.patches.join_object(frame.open..self.at);
        }
        let piece = match frame.group {
            Group::Block => Some((PieceKind::Body, frame.open + 1..self.at - 1)),
            Group::Object | Group::Quote => Some((PieceKind::Expression, frame.open..self.at)),
            Group::Value(start) => Some((PieceKind::Expression, start..self.at)),
            Group::Other | Group::Heredoc { .. } => None,
        };
        if let Some((kind, range)) = piece.filter(|_| frame.height >= PIECE_HEIGHT) {
            self.patches.cut_out(kind, range);
            frame.height = 1;
        }
        if let Some(outer) = self.stack.last_mut() {
            outer.height = outer.height.max(frame.height + 1);
        }
        self.stack.last_mut().map_or(&mut self.chain, |outer| &mut outer.chain).enclose(&frame.chain);
        Ok(())
    }
}

/// The text after any white space and comments that end with their line.
fn skip_line_comments(text: &str) -> &str {
    let mut rest = text.trim_ascii_start();
    while rest.starts_with('#') || rest.starts_with("//") {
        rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_ascii_start());
    }
    rest
}

fn starts_loop(inside: &str) -> bool {
    let mut rest = skip_line_comments(inside);
    while let Some(comment) = rest.strip_prefix("/*") {
        rest = comment.split_once("*/").map_or("", |(_, after)| skip_line_comments(after));
    }
    rest.strip_prefix("for").is_some_and(|after| after.starts_with([' ', '\t', '\r', '\n', '#', '/']))
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.')
}

//! Names, numbers and the operators between them.

use super::{Frame, Scanner, is_word};
use crate::msg;
use crate::terraform::limits;
use crate::terraform::source::Problem;

impl Scanner<'_> {
    fn follows_operand(&self) -> bool {
        self.operand_end == Some(self.previous_end)
    }

    pub(super) fn extend_name(&mut self, length: usize) {
        self.at += length;
        (self.operand_end, self.name_end) = (Some(self.at), Some(self.at));
    }

    pub(super) fn sign(&mut self, length: usize) -> Result<(), Problem> {
        let (sign, is_unary) = (self.at..self.at + length, !self.follows_operand());
        self.at = sign.end;
        self.tokens += 1;
        let chain = self.stack.last_mut().map_or(&mut self.chain, |frame| &mut frame.chain);
        if chain.add(self.text, sign, is_unary) { Ok(()) } else { self.end_expression() }
    }

    pub(super) fn end_expression(&mut self) -> Result<(), Problem> {
        let chain = self.stack.last_mut().map_or(&mut self.chain, |frame| &mut frame.chain);
        let patched = chain.end(self.text, &mut self.patches);
        // A patched sign reaches the parser as about four tokens.
        self.tokens +=
            3 * patched.map_err(|at| self.past_limit(at, msg!("limit-operators", limit = limits::OPERATORS)))?;
        Ok(())
    }

    pub(super) fn word(&mut self) -> Result<(), Problem> {
        let start = self.at;
        self.skip_while(is_word);
        let (word, goes_on) = (&self.text[start..self.at], self.name_end == Some(start));
        self.tokens += 2 * word.bytes().filter(|&byte| byte == b'.').count();
        let takes_keyword =
            |frame: &Frame| frame.flows && (self.follows_operand() || self.text[frame.open..].starts_with('%'));
        if matches!(word, "if" | "in") && !goes_on && self.stack.last().is_some_and(takes_keyword) {
            return self.end_expression();
        }
        let starts_name = |part: &str| !part.starts_with(|first: char| first.is_ascii_digit());
        if !goes_on && !starts_name(word) {
            self.number(start);
        } else if word.rsplit_once('.').is_none_or(|(_, last)| starts_name(last)) {
            self.name_end = Some(self.at);
        }
        self.operand_end = Some(self.at);
        Ok(())
    }

    fn number(&mut self, start: usize) {
        if matches!(self.text.as_bytes()[self.at - 1..], [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]) {
            self.at += 1;
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        // The parser refuses a number that 64 bits cannot hold, and takes `1.e3` for an attribute.
        let word = &self.text[start..self.at];
        if word.parse().is_ok_and(|number: f64| number.is_infinite() || word.contains(".e")) {
            self.patches.replace(start..self.at, &format!("(\"{word}\" + 0)"));
        }
    }
}

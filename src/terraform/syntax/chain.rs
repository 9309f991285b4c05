//! Long runs of operators, which the parser refuses. It is given `a + b * c` as `a || CHAIN("+", b, "*") || c`,
//! and the tree is built here.

use std::iter::Peekable;
use std::mem::take;
use std::ops::Range;

use super::patch::{CHAIN, Patches};
use super::{BinaryOperator, Expr, ExprKind, UnaryOperator};
use crate::terraform::limits;

/// A run with no more operators than this is left to the parser.
const SHORT: usize = 16;

/// The operators that stand directly inside one pair of brackets.
#[derive(Default)]
pub struct Chain {
    /// Those of the expression that is being scanned, and whether each is unary.
    signs: Vec<(Range<usize>, bool)>,
    /// How many `?` wait for their `:`.
    questions: usize,
    /// A sign stands where it cannot, so the run is left as it is, for the parser to refuse.
    has_slip: bool,
    /// The `depth` of the deepest brackets among that expression's operands.
    inner_depth: usize,
    /// How deep the operators of the finished expressions can nest, those of inner brackets included.
    depth: usize,
    /// The same for what the parser is left with, at this level alone.
    pub height: usize,
}

impl Chain {
    /// False for a colon that belongs to no conditional.
    pub fn add(&mut self, text: &str, sign: Range<usize>, is_unary: bool) -> bool {
        match &text[sign.clone()] {
            ":" if self.questions == 0 => return false,
            ":" => self.questions -= 1,
            "?" => self.questions += 1,
            _ => {}
        }
        self.has_slip |= &text[sign.clone()] != "-" && is_unary != (&text[sign.clone()] == "!");
        self.signs.push((sign, is_unary));
        true
    }

    pub fn enclose(&mut self, inner: &Chain) {
        self.inner_depth = self.inner_depth.max(inner.depth);
    }

    /// Ends an expression, and says how many signs were patched. The error is the offset of one that is past the limit.
    pub fn end(&mut self, text: &str, patches: &mut Patches) -> Result<usize, usize> {
        let count = self.signs.len();
        let is_whole = (take(&mut self.questions), take(&mut self.has_slip)) == (0, false);
        self.depth = self.depth.max(take(&mut self.inner_depth) + count);
        self.height = self.height.max(count.min(SHORT));
        if let Some((first, _)) = self.signs.first().filter(|_| self.depth > limits::OPERATORS) {
            return Err(first.start);
        }
        let is_patched = count > SHORT && is_whole;
        if is_patched {
            patches.replace_each(self.signs.iter().enumerate().map(|(index, (sign, is_unary))| {
                // With a stand-in before each unary sign, operands and signs take turns.
                let stand_in = if sign.start == 0 { "null" } else { " null" };
                let (operand, mark) = if *is_unary { (stand_in, "u") } else { ("", "") };
                let before = if index == 0 { format!(" || {CHAIN}(") } else { ", ".to_owned() };
                let after = if index + 1 == count { ") || " } else { ", " };
                (sign.clone(), format!("{operand}{before}\"{mark}{}\"{after}", &text[sign.clone()]))
            }));
        }
        self.signs.clear();
        Ok(if is_patched { count } else { 0 })
    }
}

/// `parts` are operands and signs in turn, with an operand at both ends.
pub fn build(parts: impl Iterator<Item = Expr>) -> Option<Expr> {
    Builder(parts.peekable()).conditional()
}

struct Builder<I: Iterator<Item = Expr>>(Peekable<I>);

impl<I: Iterator<Item = Expr>> Builder<I> {
    fn take(&mut self, sign: &str) -> Option<Expr> {
        self.0.next_if(|next| next.as_str() == Some(sign))
    }

    fn conditional(&mut self) -> Option<Expr> {
        let condition = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(condition);
        }
        let (yes, _, no) = (self.conditional()?, self.take(":")?, self.conditional()?);
        Some(Expr {
            span: condition.span.through(no.span),
            kind: ExprKind::Conditional(Box::new([condition, yes, no])),
        })
    }

    /// Takes the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Option<Expr> {
        let mut left = self.unary()?;
        let operator_of = |sign: &Expr| sign.as_str()?.parse::<BinaryOperator>().ok();
        while let Some(operator) = self.0.peek().and_then(operator_of).filter(|next| next.precedence() > floor) {
            self.0.next();
            let right = self.binary(operator.precedence())?;
            left =
                Expr { span: left.span.through(right.span), kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Expr> {
        let first = self.0.next()?;
        let signs = [("u-", UnaryOperator::Neg), ("u!", UnaryOperator::Not)];
        let Some((_, operator)) = signs.into_iter().find(|(sign, _)| self.take(sign).is_some()) else {
            return Some(first);
        };
        let operand = self.unary()?;
        Some(Expr { span: first.span.through(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) })
    }
}

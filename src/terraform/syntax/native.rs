//! Parses the native syntax with `hcl::edit`.

use std::cell::Cell;
use std::sync::Arc;

use hcl::edit::parser;

use super::lower::{Lowered, Lowering, Spans};
use super::patch::{Piece, PieceKind};
use super::{Body, Detail, Expr, scan};
use crate::msg;
use crate::terraform::source::{Place, Problem, Source};

/// Each repeated key costs another parse. Together they may read this many bytes.
const REPARSE_BYTES: usize = 64 << 20;

pub fn parse_body(source: &Arc<Source>, detail: Detail) -> Result<Body, Problem> {
    parse(source, PieceKind::Body, detail).map(Lowered::into_body)
}

pub fn parse_expression(source: &Arc<Source>) -> Result<Expr, Problem> {
    parse(source, PieceKind::Expression, Detail::Full).map(Lowered::into_expression)
}

fn parse(source: &Arc<Source>, kind: PieceKind, detail: Detail) -> Result<Lowered, Problem> {
    let whole = source.at(0..source.text.len());
    let mut done = Vec::new();
    let mut allowance = REPARSE_BYTES;
    for piece in scan::scan(&whole, kind)?.into_pieces(kind, source.text.len()) {
        let lowered = parse_piece(&whole, piece, detail, &done, &mut allowance)?;
        done.push(Cell::new(Some(lowered)));
    }
    Ok(done.pop().and_then(Cell::into_inner).expect("the whole text is a piece"))
}

fn parse_piece(
    whole: &Place,
    mut piece: Piece,
    detail: Detail,
    done: &[Cell<Option<Lowered>>],
    allowance: &mut usize,
) -> Result<Lowered, Problem> {
    let text = whole.text();
    loop {
        let patched = piece.patched(text);
        let lowering = Lowering { whole, text: &patched.text, spans: Spans::Patched(&patched), detail, pieces: done };
        let parsed = match piece.kind {
            PieceKind::Body => parser::parse_body(&patched.text).map(|body| Lowered::Body(lowering.body("", &body))),
            PieceKind::Expression => {
                parser::parse_expr(&patched.text).map(|expr| Lowered::Expression(lowering.expr(&expr)))
            }
        };
        let error = match parsed {
            Ok(lowered) => return Ok(lowered),
            Err(error) => error,
        };
        let at = text.floor_char_boundary(patched.source_offset(error.location().offset()));
        let place = whole.at((at..text.ceil_char_boundary(at + 1)).into());
        if !error.message().contains("redefined object key") {
            return Err(explained(&place, error.message()));
        }
        let left = allowance.checked_sub(patched.text.len().max(4096));
        *allowance = piece.disguise_key(text, at).and(left).ok_or_else(|| place.unread(msg!("limit-repeated-keys")))?;
    }
}

fn explained(place: &Place, message: &str) -> Problem {
    let rest = &place.source.text[place.span.range().start..];
    if message.contains("at most 64") || message.contains("at most 128") {
        place.unread(msg!("limit-chain"))
    } else if message.contains("redefined attribute") {
        place.invalid(msg!("syntax-set-twice", name = rest.split([' ', '\t', '=']).next().unwrap_or_default()))
    } else if message.starts_with("invalid structure") {
        place.invalid(msg!("syntax-structure"))
    } else if message.starts_with("invalid expression") {
        place.invalid(msg!("syntax-expression"))
    } else if message.starts_with("invalid block body") {
        place.invalid(msg!("syntax-block-body"))
    } else if message.ends_with("expected newline or eof") {
        place.invalid(msg!("syntax-end-of-line"))
    } else {
        place.invalid(msg!("syntax-other", detail = message))
    }
}

//! Rewrites text so that the parser takes all that the engines take, and maps offsets back.
//!
//! The parser refuses deep nesting, long runs of operators, repeated object keys and some line breaks,
//! ends heredocs by another rule, and is slow on very long objects.

use std::borrow::Cow;
use std::ops::Range;

/// The names that stand in the patched text. No real configuration uses them.
pub const PIECE: &str = "__tflab_piece";
pub const KEY: &str = "__tflab_key";
pub const JOIN: &str = "__tflab_join";
pub const CHAIN: &str = "__tflab_chain";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Body,
    Expression,
}

/// A stretch of the source that is parsed on its own.
pub struct Piece {
    pub kind: PieceKind,
    pub range: Range<usize>,
    edits: Vec<(Range<usize>, String)>,
}

#[derive(Default)]
pub struct Patches {
    /// Inner pieces come before those around them.
    pieces: Vec<Piece>,
    edits: Vec<(Range<usize>, String)>,
}

/// A piece's text as the parser gets it.
pub struct Patched<'a> {
    pub text: Cow<'a, str>,
    /// Where each stretch of untouched text starts, in the patched text and in the source.
    anchors: Vec<(usize, Range<usize>)>,
}

impl Patches {
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let index = self.edits.partition_point(|(earlier, _)| earlier.start <= range.start);
        self.edits.insert(index, (range, text.to_owned()));
    }

    /// `edits` are in order. One sort is quicker than finding a place for each.
    pub fn replace_each(&mut self, edits: impl Iterator<Item = (Range<usize>, String)>) {
        let known = self.edits.len();
        self.edits.extend(edits);
        let Some(start) = self.edits.get(known).map(|(first, _)| first.start) else { return };
        let settled = self.edits[..known].partition_point(|(earlier, _)| earlier.start <= start);
        self.edits[settled..].sort_by_key(|(range, _)| range.start);
    }

    pub fn split_object(&mut self, at: usize) {
        self.replace(at..at, "},{");
    }

    pub fn join_object(&mut self, object: Range<usize>) {
        self.replace(object.start..object.start, &format!("{JOIN}("));
        self.replace(object.end..object.end, ")");
    }

    pub fn cut_out(&mut self, kind: PieceKind, range: Range<usize>) {
        // A split just before the piece belongs to the object around it.
        let outside = |(edit, text): &(Range<usize>, String)| {
            edit.start < range.start || edit.start == range.start && text == "},{"
        };
        let edits = self.edits.split_off(self.edits.partition_point(outside));
        let index = self.pieces.len();
        let stand_in =
            if kind == PieceKind::Body { format!(" {PIECE} = {index} ") } else { format!("{PIECE}({index})") };
        self.edits.push((range.clone(), stand_in));
        self.pieces.push(Piece { kind, range, edits });
    }

    /// All pieces, the last being the whole text.
    pub fn into_pieces(mut self, kind: PieceKind, length: usize) -> Vec<Piece> {
        self.pieces.push(Piece { kind, range: 0..length, edits: self.edits });
        self.pieces
    }
}

impl Piece {
    pub fn patched<'a>(&self, source: &'a str) -> Patched<'a> {
        if self.edits.is_empty() {
            return Patched { text: source[self.range.clone()].into(), anchors: vec![(0, self.range.clone())] };
        }
        let (mut text, mut anchors, mut from) = (String::new(), Vec::new(), self.range.start);
        for (range, replacement) in self.edits.iter().chain([&(self.range.end..self.range.end, String::new())]) {
            anchors.push((text.len(), from..range.start));
            text.extend([&source[from..range.start], replacement]);
            from = range.end;
        }
        Patched { text: text.into(), anchors }
    }

    /// Wraps the object key at this offset in a call with the offset, so that it looks like no other key.
    /// `None` when the key starts or ends inside text that is replaced already.
    pub fn disguise_key(&mut self, source: &str, at: usize) -> Option<()> {
        let (mut quoted, mut escaped, mut depth) = (false, false, 0);
        let ends_key = |character: char| {
            match character {
                _ if std::mem::take(&mut escaped) => {}
                '\\' => escaped = true,
                '"' => quoted = !quoted,
                '(' | '[' | '{' if !quoted => depth += 1,
                ')' | ']' | '}' if !quoted => depth -= 1,
                _ => {}
            }
            !quoted && depth == 0 && matches!(character, '=' | ':')
        };
        let key = source.get(at..self.range.end)?.split(ends_key).next()?.trim_end();
        let quote = if crate::terraform::address::is_identifier(key) { "\"" } else { "" };
        for (offset, text) in [(at, format!("({KEY}({quote}")), (at + key.len(), format!("{quote}, {at}))"))] {
            let index = self.edits.partition_point(|(range, _)| range.end <= offset);
            if self.edits.get(index).is_some_and(|(next, _)| next.start < offset) {
                return None;
            }
            self.edits.insert(index, (offset..offset, text));
        }
        Some(())
    }
}

impl Patched<'_> {
    pub fn source_offset(&self, offset: usize) -> usize {
        let (start, source) = &self.anchors[self.anchors.partition_point(|(start, _)| *start <= offset) - 1];
        (source.start + offset - start).min(source.end)
    }
}

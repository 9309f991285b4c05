//! Printing. A reader that has gone away is not an error.

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::Result;

use super::Global;
use crate::text::theme::ascii;
use crate::text::{Line, Message, Role};

/// Text that is piped is wrapped far out, so that a search finds whole sentences.
const PIPED_WIDTH: usize = 400;

pub fn width() -> usize {
    let columns = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    columns.map(|(columns, _)| usize::from(columns)).filter(|columns| *columns >= 20).unwrap_or(PIPED_WIDTH)
}

/// For prose, which is hard to read in long lines.
pub fn reading_width() -> usize {
    width().min(100)
}

pub fn write(body: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match body(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn json(document: &impl serde::Serialize) -> Result<()> {
    write(|out| {
        // Serialising straight to a trait object costs a call for every token.
        let mut buffered = BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer_pretty(&mut buffered, document)?;
        writeln!(buffered).and_then(|()| buffered.flush())
    })
}

pub fn lines(global: &Global, lines: impl IntoIterator<Item = Line>) -> Result<()> {
    write(|out| write_lines(out, global, lines))
}

pub fn write_lines(out: &mut dyn Write, global: &Global, lines: impl IntoIterator<Item = Line>) -> io::Result<()> {
    let (theme, is_ascii) = (global.print_theme(), global.is_ascii());
    lines.into_iter().try_for_each(|line| {
        let text = theme.as_ref().map_or_else(|| line.to_string(), |theme| theme.ansi(&line));
        writeln!(out, "{}", if is_ascii { text.chars().map(ascii).collect() } else { text }.trim_end())
    })
}

pub fn say(global: &Global, role: Role, message: Message) -> Line {
    Line::of(role, message.text(global.lang()))
}

/// To stderr.
pub fn note(message: &Message) {
    writeln!(io::stderr(), "{message}").ok();
}

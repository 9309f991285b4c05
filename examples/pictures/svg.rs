//! A drawn screen as an SVG picture.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

const CELL: (usize, usize) = (9, 18);
const FONTS: &str = "'DejaVu Sans Mono',Menlo,Consolas,'Noto Sans Mono CJK JP',monospace";

/// A terminal's own colours.
pub struct Look {
    background: &'static str,
    text: &'static str,
    /// Black, red, green, yellow, blue, magenta and cyan.
    colours: [&'static str; 7],
}

pub const DARK: Look = Look {
    background: "#1b1d23",
    text: "#d8dce4",
    colours: ["#1b1d23", "#f07178", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2"],
};
pub const LIGHT: Look = Look {
    background: "#ffffff",
    text: "#24292f",
    colours: ["#000000", "#cd3131", "#1a7f37", "#9a6700", "#0451a5", "#bc05bc", "#087f9c"],
};

impl Look {
    fn colour(&self, colour: Color, default: &str) -> String {
        let named = [Color::Black, Color::Red, Color::Green, Color::Yellow, Color::Blue, Color::Magenta, Color::Cyan];
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        match colour {
            Color::Indexed(index @ 16..232) => [36, 6, 1]
                .iter()
                .fold("#".to_owned(), |hex, place| hex + &format!("{:02x}", level((index - 16) / place % 6))),
            Color::Indexed(index @ 232..) => format!("#{0:02x}{0:02x}{0:02x}", 8 + 10 * (index - 232)),
            _ => named.iter().position(|own| *own == colour).map_or(default, |index| self.colours[index]).to_owned(),
        }
    }

    fn ink_and_paper(&self, cell: &Cell) -> (String, String) {
        let (ink, paper) = (self.colour(cell.fg, self.text), self.colour(cell.bg, self.background));
        if cell.modifier.contains(Modifier::REVERSED) { (paper, ink) } else { (ink, paper) }
    }
}

/// Runs of ASCII in one style become one piece of text. Everything else is placed cell by cell, whatever the font.
pub fn picture(buffer: &Buffer, look: &Look) -> String {
    let (width, height) = (usize::from(buffer.area.width) * CELL.0, usize::from(buffer.area.height) * CELL.1);
    let (mut papers, mut texts) = (String::new(), String::new());
    for (row, cells) in buffer.content.chunks(buffer.area.width.into()).enumerate() {
        let mut covered = false;
        let cells: Vec<(usize, &Cell)> = cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| !std::mem::replace(&mut covered, cell.symbol().width() > 1))
            .collect();
        let joins = |a: &Cell, b: &Cell| {
            a.style() == b.style() && (a.symbol().is_ascii() && b.symbol().is_ascii() || a.symbol() == b.symbol())
        };
        for run in cells.chunk_by(|a, b| joins(a.1, b.1)) {
            let (first, text) = (run[0].1, run.iter().map(|(_, cell)| cell.symbol()).collect::<String>());
            let (x, y, length, (ink, paper)) =
                (run[0].0 * CELL.0, row * CELL.1, text.width() * CELL.0, look.ink_and_paper(first));
            if paper != look.background {
                write!(papers, r#"<rect x="{x}" y="{y}" width="{length}" height="{}" fill="{paper}"/>"#, CELL.1).ok();
            }
            let effects = [(Modifier::BOLD, r#" font-weight="bold""#), (Modifier::DIM, r#" opacity=".62""#)];
            let effects: String = effects
                .iter()
                .filter(|(modifier, _)| first.modifier.contains(*modifier))
                .map(|(_, attribute)| *attribute)
                .collect();
            if !text.trim().is_empty() {
                let (x, length) = (x + (text.len() - text.trim_start().len()) * CELL.0, text.trim().width() * CELL.0);
                let text = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}");
                writeln!(
                    texts,
                    r#"<text x="{x}" y="{}" textLength="{length}" fill="{ink}"{effects}>{text}</text>"#,
                    y + 14
                )
                .ok();
            }
        }
    }
    let (outer_width, outer_height, background) = (width + 16, height + 16, look.background);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {outer_width} {outer_height}\" width=\"{outer_width}\" font-family=\"{FONTS}\" font-size=\"14.95\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{background}\"/>\n\
         <g transform=\"translate(8 8)\"><g shape-rendering=\"crispEdges\">{papers}</g>\n{texts}</g></svg>\n"
    )
}

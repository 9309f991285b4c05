//! Turns roles into terminal styles, and drawing characters into ASCII where that is asked for.

use std::collections::HashMap;

use ratatui::backend::IntoCrossterm;
use ratatui::style::{Color, Modifier, Style};

use super::{Line, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Palette {
    /// The terminal's own 16 colours, on any background
    #[default]
    Auto,
    Dark,
    Light,
    HighContrast,
    /// No colour, as with NO_COLOR
    None,
}

#[derive(Clone, Debug)]
pub struct Theme {
    pub palette: Palette,
    pub ascii: bool,
    styles: HashMap<Role, Style>,
}

impl Theme {
    pub fn new(palette: Palette, ascii: bool) -> Theme {
        let text = match palette {
            Palette::Auto => include_str!("../../assets/themes/auto.toml"),
            Palette::Dark => include_str!("../../assets/themes/dark.toml"),
            Palette::Light => include_str!("../../assets/themes/light.toml"),
            Palette::HighContrast => include_str!("../../assets/themes/high-contrast.toml"),
            Palette::None => include_str!("../../assets/themes/none.toml"),
        };
        let words: HashMap<Role, String> = toml::from_str(text).expect("the built-in themes are valid");
        Theme { palette, ascii, styles: words.into_iter().map(|(role, words)| (role, style(&words))).collect() }
    }

    /// The theme for a projector. A choice of no colour stands.
    pub fn for_projector(&self) -> Theme {
        Theme::new(if self.palette == Palette::None { Palette::None } else { Palette::HighContrast }, self.ascii)
    }

    pub fn style(&self, role: Role) -> Style {
        self.styles.get(&role).copied().unwrap_or_default()
    }

    pub fn styled<'a>(&self, line: &'a Line) -> ratatui::text::Line<'a> {
        line.parts().iter().map(|(role, text)| ratatui::text::Span::styled(text, self.style(*role))).collect()
    }

    /// The line with escape codes, for printing outside the full-screen view.
    pub fn ansi(&self, line: &Line) -> String {
        line.parts().iter().map(|(role, text)| self.style(*role).into_crossterm().apply(text).to_string()).collect()
    }
}

/// Reads words such as `bold yellow on black`.
fn style(words: &str) -> Style {
    let (text, background) = words.split_once("on ").unwrap_or((words, ""));
    let base = Style { bg: background.parse::<Color>().ok(), ..Style::new() };
    text.split_whitespace().fold(base, |style, word| match Modifier::from_name(&word.to_uppercase()) {
        Some(modifier) => style.add_modifier(modifier),
        None => Style { fg: word.parse().ok(), ..style },
    })
}

/// The one-column ASCII stand-in for a drawing character.
pub fn ascii(character: char) -> char {
    match character {
        '✓' => '+',
        '✗' => 'x',
        '▸' | '▶' | '→' | '›' => '>',
        '◀' | '←' | '‹' => '<',
        '▾' | '▼' | '↓' => 'v',
        '▲' | '↑' => '^',
        '●' | '•' => '*',
        '○' => 'o',
        '□' | '…' | '·' => '.',
        '■' | '\u{2580}'..='\u{259f}' => '#',
        '─' | '━' | '–' | '—' => '-',
        '│' | '┃' | '├' | '┤' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        char::REPLACEMENT_CHARACTER => '?',
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn every_theme_marks_the_selection_and_only_none_lacks_colour() {
        for &palette in Palette::value_variants() {
            let theme = Theme::new(palette, false);
            assert_ne!(theme.style(Role::Selected), Style::new());
            let coloured = theme.styles.values().any(|style| style.fg.is_some() || style.bg.is_some());
            assert_eq!(coloured, palette != Palette::None);
        }
    }
}

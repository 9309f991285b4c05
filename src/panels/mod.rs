//! The panels as rows of styled text. `inspect` prints them and the live view scrolls them.

pub mod board;
pub mod checklist;
mod findings;
mod number_line;
mod outline;
mod providers;
mod variables;
mod versions;

use std::collections::HashSet;

pub use findings::{excerpt, tally};
pub use outline::{Fold, Row};

use crate::analysis::Analysis;
use crate::msg;
use crate::text::{Lang, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Panel {
    Providers,
    Versions,
    Variables,
    Findings,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub lang: Lang,
    pub width: usize,
    /// Only rows that hold this text, with those around them in the outline.
    pub filter: String,
    /// The folds that are not as they start out.
    pub toggled: HashSet<String>,
    /// For printing, where nothing can be unfolded later. Notes stay folded unless toggled.
    pub printed: bool,
    pub show_sensitive: bool,
    /// On a projector, this home folder shows as `~` and values from the environment are hidden.
    pub projector_home: Option<String>,
}

/// The fold that holds the notes.
pub const NOTES: &str = "notes";

impl Panel {
    pub const ALL: [Panel; 4] = [Panel::Providers, Panel::Versions, Panel::Variables, Panel::Findings];

    pub fn named(name: &str) -> Option<Panel> {
        Panel::ALL.into_iter().find(|panel| panel.title().key.strip_prefix("panel-") == Some(name))
    }

    pub fn title(self) -> Message {
        match self {
            Panel::Providers => msg!("panel-providers"),
            Panel::Versions => msg!("panel-versions"),
            Panel::Variables => msg!("panel-variables"),
            Panel::Findings => msg!("panel-findings"),
        }
    }

    pub fn rows(self, analysis: &Analysis, options: &Options) -> Vec<Row> {
        let mut outline = outline::Outline::new(options);
        match self {
            Panel::Providers => providers::draw(analysis, &mut outline),
            Panel::Versions => versions::draw(analysis, &mut outline),
            Panel::Variables => variables::draw(analysis, &mut outline),
            Panel::Findings => findings::draw(analysis, &mut outline),
        }
        outline.finish()
    }
}

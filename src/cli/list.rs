//! `tflab list`.

use anyhow::Result;

use super::{Global, output};
use crate::engine::Shell;
use crate::lab::Lab;
use crate::msg;
use crate::session::class::in_parallel;
use crate::session::course::standing_in;
use crate::text::{Line, Role};

pub fn run(global: &Global) -> Result<()> {
    let (labs, toolbox, lang) = (Lab::course()?, global.toolbox()?, global.lang());
    let mut standings = vec![None; labs.len()];
    in_parallel(
        labs.len(),
        |index| standing_in(&labs[index].name, &toolbox, lang),
        |index, standing| standings[index] = standing,
    );
    let name_width = labs.iter().map(|lab| lab.name.len()).max().unwrap_or(0) + 2;
    let entries = labs.iter().zip(standings).flat_map(|(lab, standing)| {
        let (text, total) = (lab.text(lang), lab.steps.len());
        let passed = standing.as_ref().map_or(0, |(_, passed)| *passed);
        let score = Line::of(if passed == total { Role::Good } else { Role::Plain }, format!("{passed}/{total}  "));
        let place = standing.map_or_else(
            || msg!("lab-minutes", minutes = lab.minutes).text(lang),
            |(workspace, _)| Shell::Bash.path(&workspace),
        );
        let heading = Line::of(Role::Accent, &lab.name)
            .padded(name_width)
            .then(score)
            .with(Role::Strong, &text.title)
            .with(Role::Dim, format!("  {place}"));
        [heading]
            .into_iter()
            .chain(Line::marked(Role::Plain, &text.summary).hanging(Line::default().padded(2), output::reading_width()))
    });
    output::lines(global, entries.chain([Line::default(), output::say(global, Role::Dim, msg!("list-footer"))]))
}

//! `tflab hint`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Global, output, place};
use crate::msg;
use crate::session::Grader;
use crate::text::{Line, Role, markdown};

#[derive(clap::Args)]
pub struct Arguments {
    /// The step's number [default: the first that has not passed]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
    /// The workspace [default: the one that you are in]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<()> {
    let place::Workspace { setup, dir, mut progress } = place::workspace(arguments.dir.as_deref(), global)?;
    let first_open =
        || Ok::<_, anyhow::Error>(Grader::open(setup.clone(), &dir)?.check()?.first_open().map(|step| step.number));
    let Some(number) = arguments.step.map_or_else(first_open, |number| Ok(Some(number)))? else {
        return output::lines(global, [output::say(global, Role::Good, msg!("lab-finished"))]);
    };
    let steps = &setup.lab.steps;
    let step = steps.get(number.wrapping_sub(1)).with_context(|| msg!("step-out-of-range", total = steps.len()))?;
    let (text, context) = (step.text(setup.lang), setup.context(&dir));
    let opened = progress.hints.entry(step.id.clone()).or_default();
    *opened = text.hints.len().min(*opened + 1);
    let mut lines = vec![Line::of(Role::Strong, format!("{number} {}", context.fill(&text.title)))];
    for (index, hint) in text.hints.iter().take(*opened).enumerate() {
        lines.extend([
            Line::default(),
            output::say(global, Role::Accent, msg!("hint-heading", number = index + 1, total = text.hints.len())),
        ]);
        lines.extend(markdown::render(&context.fill(hint), output::reading_width()));
    }
    output::lines(global, lines)?;
    progress.save(&dir)
}

//! `tflab pack`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Global, output, place};
use crate::msg;
use crate::text::{Line, Role};
use crate::workspace::hand_in;

#[derive(clap::Args)]
pub struct Arguments {
    /// A lab's name or folder [default: the lab of the folder]
    lab: Option<String>,
    /// The workspace [default: the one that you are in]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// The archive to write [default: LAB.tflab.zip in the current folder]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<()> {
    let dir = arguments.dir.clone().or_else(place::around_here).unwrap_or_else(|| ".".into());
    let workspace = dir
        .canonicalize()
        .ok()
        .filter(|dir| dir.is_dir())
        .with_context(|| msg!("folder-missing", path = &dir.display()))?;
    let setup = place::setup(arguments.lab.as_deref(), Some(&workspace), global)?;
    let path = std::path::absolute(
        arguments.output.clone().unwrap_or_else(|| format!("{}{}", setup.lab.name, hand_in::SUFFIX).into()),
    )?;
    hand_in::pack(&workspace, &setup.lab.name, &path)?;
    output::note(&msg!("pack-done", kib = path.metadata()?.len().div_ceil(1024) as usize));
    output::lines(global, [Line::of(Role::Plain, path.to_string_lossy())])
}

//! `tflab env` and `tflab shell`.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::{Global, output, place};
use crate::engine::Shell;
use crate::msg;

#[derive(clap::Args)]
pub struct PrintArguments {
    /// A lab's name or folder [default: the lab of the current folder]
    lab: Option<String>,
    /// The syntax [default: from $SHELL]
    #[arg(long)]
    shell: Option<Shell>,
}

#[derive(clap::Args)]
pub struct ShellArguments {
    /// A lab's name or folder [default: the lab of the current folder]
    lab: Option<String>,
    /// The folder to start in [default: the lab's workspace]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn print(arguments: &PrintArguments, global: &Global) -> Result<()> {
    let setup = place::setup(arguments.lab.as_deref(), place::around_here().as_deref(), global)?;
    let script = setup.environment()?.script(arguments.shell.unwrap_or_else(Shell::of_user));
    output::write(|out| out.write_all(script.as_bytes()))
}

pub fn shell(arguments: &ShellArguments, global: &Global) -> Result<()> {
    let here = place::around_here();
    let latest = arguments
        .lab
        .as_ref()
        .filter(|_| here.is_none())
        .and_then(|lab| global.toolbox().ok()?.cache.latest_workspace(lab));
    let start = arguments.dir.clone().or(latest);
    let setup = place::setup(arguments.lab.as_deref(), start.as_deref().or(here.as_deref()), global)?;
    let mut command = Command::new(Shell::program());
    setup.environment()?.apply(&mut command);
    if let Some(dir) = start {
        command.current_dir(dir.canonicalize().with_context(|| msg!("folder-missing", path = &dir.display()))?);
    }
    output::note(&msg!("shell-entered", lab = &setup.lab.name, engine = &setup.engine.dialect));
    Err(command.exec()).with_context(Shell::program)
}

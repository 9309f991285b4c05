//! `tflab solve`, `tflab reset` and `tflab restore`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::place::{self, Workspace};
use super::{Global, output};
use crate::engine::Shell;
use crate::lab::grade::Status;
use crate::msg;
use crate::session::Grader;
use crate::session::rebuild::{Goal, Rebuild, unfinished};
use crate::text::{Line, Message, Role};
use crate::workspace::backup;

#[derive(clap::Args)]
pub struct SolveArguments {
    /// The last step to solve
    #[arg(long, value_name = "N")]
    to: usize,
    /// The workspace [default: the one that you are in]
    #[arg(long)]
    dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ResetArguments {
    /// The last step to keep solved
    #[arg(long, value_name = "N", default_value_t = 0)]
    to: usize,
    /// The workspace [default: the one that you are in]
    #[arg(long)]
    dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RestoreArguments {
    /// A backup's name [default: list them]
    backup: Option<PathBuf>,
    /// The workspace [default: the one that you are in]
    #[arg(long)]
    dir: Option<PathBuf>,
}

pub fn solve(arguments: &SolveArguments, global: &Global) -> Result<()> {
    let workspace = place::workspace(arguments.dir.as_deref(), global)?;
    let total = workspace.setup.lab.steps.len();
    ensure!((1..=total).contains(&arguments.to), msg!("step-out-of-range", total = total));
    let report = Grader::open(workspace.setup.clone(), &workspace.dir)?.check()?;
    let cut_short = unfinished(&workspace.dir);
    if cut_short.is_none() && report.steps[..arguments.to].iter().all(|step| step.status == Status::Passed) {
        return say(global, msg!("solve-nothing", number = arguments.to));
    }
    let (rebuild, backup) = begin(&workspace, global)?;
    let keep_from = backup.into_iter().chain(cut_short.unwrap_or_default().keep_from).collect();
    rebuild.play_to(&Goal { steps: arguments.to, keep_from })?;
    finish(&workspace, arguments.to, global)
}

pub fn reset(arguments: &ResetArguments, global: &Global) -> Result<()> {
    let mut workspace = place::workspace(arguments.dir.as_deref(), global)?;
    let setup = workspace.setup.clone();
    ensure!(arguments.to <= setup.lab.steps.len(), msg!("step-out-of-range", total = setup.lab.steps.len()));
    begin(&workspace, global)?.0.play_to(&Goal { steps: arguments.to, ..Goal::default() })?;
    workspace.progress.hints.retain(|id, _| setup.lab.steps[..arguments.to].iter().any(|step| step.id == *id));
    finish(&workspace, arguments.to, global)
}

pub fn restore(arguments: &RestoreArguments, global: &Global) -> Result<()> {
    let workspace = place::workspace(arguments.dir.as_deref(), global)?;
    let backups = backup::list(&workspace.dir);
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let Some(wanted) = &arguments.backup else {
        return if backups.is_empty() {
            say(global, msg!("restore-none"))
        } else {
            output::lines(global, backups.iter().map(|backup| Line::of(Role::Plain, name(backup))))
        };
    };
    let chosen = backups
        .iter()
        .find(|backup| name(backup) == name(wanted))
        .with_context(|| msg!("restore-unknown", name = name(wanted)))?;
    let rebuild = Rebuild::begin(&workspace.setup, &workspace.dir)?;
    back_up(&rebuild, &workspace, global)?;
    rebuild.restore(chosen)?;
    say(global, msg!("restore-done", name = name(chosen)))
}

/// Everything that can be known to fail does so before any file is touched.
fn begin<'a>(workspace: &'a Workspace, global: &Global) -> Result<(Rebuild<'a>, Option<PathBuf>)> {
    workspace.setup.require_programs()?;
    workspace.setup.environment()?;
    let rebuild = Rebuild::begin(&workspace.setup, &workspace.dir)?;
    back_up(&rebuild, workspace, global).map(|backup| (rebuild, backup))
}

fn back_up(rebuild: &Rebuild, workspace: &Workspace, global: &Global) -> Result<Option<PathBuf>> {
    let backup = rebuild.back_up()?;
    output::lines(
        global,
        backup
            .iter()
            .flat_map(|backup| backup_notice(backup, &workspace.dir))
            .map(|message| output::say(global, Role::Plain, message)),
    )?;
    Ok(backup)
}

pub fn backup_notice(backup: &Path, workspace: &Path) -> [Message; 2] {
    let (shell, name) = (Shell::of_user(), backup.file_name().unwrap_or_default().to_string_lossy());
    [
        msg!("backup-made", path = &backup.display()),
        msg!("backup-way-back", command = format!("{} restore {name} --dir {}", shell.tflab(), shell.path(workspace))),
    ]
}

fn finish(workspace: &Workspace, solved: usize, global: &Global) -> Result<()> {
    let (steps, mut progress) = (&workspace.setup.lab.steps, workspace.progress.clone());
    progress.step = steps.get(solved).or(steps.last()).map(|step| step.id.clone());
    progress.replace(&workspace.dir)?;
    say(global, if solved == steps.len() { msg!("lab-finished") } else { msg!("rebuild-done", number = solved + 1) })
}

fn say(global: &Global, message: Message) -> Result<()> {
    output::lines(global, [output::say(global, Role::Good, message)])
}

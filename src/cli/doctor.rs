//! `tflab doctor`. It looks and never installs.

use anyhow::Result;

use super::{Global, Outcome, output, place};
use crate::engine::{Shell, Source, Toolbox, conda_client, is_supported};
use crate::lab::Lab;
use crate::lab::grade::Status;
use crate::msg;
use crate::panels::checklist::mark;
use crate::text::{Message, Role};

pub fn run(global: &Global) -> Result<Outcome> {
    let toolbox = global.toolbox()?;
    let mut results = vec![cache(&toolbox), engine(&toolbox), source(&toolbox)];
    for lab in Lab::course()? {
        let missing = lab.needs.iter().find(|program| which::which(program).is_err());
        results.push(match (missing, lab.packages.iter().all(|package| toolbox.is_installed(package))) {
            (Some(program), _) => (Status::Failed, msg!("doctor-lab-needs", lab = &lab.name, program = program)),
            (None, true) => (Status::Passed, msg!("doctor-lab-ready", lab = &lab.name)),
            (None, false) => (Status::Waiting, msg!("doctor-lab-later", lab = &lab.name)),
        });
    }
    results.push(if which::which("tmux").is_ok() {
        (Status::Passed, msg!("doctor-tmux"))
    } else {
        (Status::Waiting, msg!("doctor-no-tmux"))
    });
    if let Some(dir) = place::around_here() {
        results.push(match place::workspace(Some(&dir), global) {
            Ok(workspace) if std::env::var("TFLAB_LAB").is_ok_and(|lab| lab == workspace.setup.lab.name) => {
                (Status::Passed, msg!("doctor-shell", lab = &workspace.setup.lab.name))
            }
            Ok(workspace) => {
                (Status::Failed, msg!("doctor-shell-outside", line = workspace.setup.context(&dir).entry_line))
            }
            Err(error) => (Status::Failed, msg!("error", words = format!("{error:#}"))),
        });
    }
    let good = results.iter().all(|(status, _)| *status != Status::Failed);
    let lines = results.into_iter().flat_map(|(status, message)| {
        output::say(global, Role::Plain, message).hanging(mark(status).with(Role::Plain, " "), output::width())
    });
    output::lines(global, lines).map(|()| Outcome::of(good))
}

fn cache(toolbox: &Toolbox) -> (Status, Message) {
    let (dir, path) = (&toolbox.cache.dir, Shell::Bash.path(&toolbox.cache.dir));
    match dir.ancestors().find(|folder| folder.exists()).map(tempfile::tempfile_in) {
        Some(Err(cause)) => (Status::Failed, msg!("doctor-cache-unwritable", path = path, cause = &cause)),
        _ => (Status::Passed, msg!("doctor-cache", path = path)),
    }
}

fn engine(toolbox: &Toolbox) -> (Status, Message) {
    match toolbox.lab_engine() {
        Err(error) => (Status::Failed, msg!("error", words = &error)),
        Ok(engine) if !engine.path.exists() => (Status::Waiting, msg!("doctor-engine-later", engine = &engine.dialect)),
        Ok(engine) if is_supported(&engine.dialect) => {
            (Status::Passed, msg!("doctor-engine", engine = &engine.dialect, path = Shell::Bash.path(&engine.path)))
        }
        Ok(engine) => (Status::Failed, msg!("engine-unsupported", engine = &engine.dialect)),
    }
}

fn source(toolbox: &Toolbox) -> (Status, Message) {
    match (toolbox.bundle.as_ref().or(toolbox.mirror.as_ref()), conda_client()) {
        (Some(path), _) if !path.exists() => (Status::Failed, msg!("folder-missing", path = &path.display())),
        (Some(path), _) => (Status::Passed, msg!("doctor-source-named", path = Shell::Bash.path(path))),
        (None, _) if toolbox.source == Some(Source::Release) => (Status::Passed, msg!("doctor-source-release-only")),
        (None, Some(client)) => (Status::Passed, msg!("doctor-source-conda", path = Shell::Bash.path(&client))),
        (None, None) if toolbox.source == Some(Source::Conda) => (Status::Failed, msg!("install-no-conda")),
        (None, None) => (Status::Waiting, msg!("doctor-source-release")),
    }
}

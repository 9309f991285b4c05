//! `tflab lab new` and `tflab lab verify`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};

use super::{Global, Outcome, output, place};
use crate::lab::grade::Status;
use crate::lab::{Lab, embedded_files};
use crate::msg;
use crate::panels::checklist::mark;
use crate::session::verify::verify;
use crate::text::{Line, Message, Role};
use crate::workspace::files::write_atomically;

static TEMPLATE: Dir = include_dir!("$CARGO_MANIFEST_DIR/content/template");

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make ./NAME, a small lab that verifies as it is
    #[command(after_help = "Example:\n  tflab lab new my-lab && tflab lab verify ./my-lab")]
    New { name: String },
    /// Prove labs with the real engine: each step fails before its solution and passes after it
    Verify {
        /// Labs' names or folders [default: every built-in lab]
        #[arg(value_name = "LAB")]
        labs: Vec<String>,
    },
}

pub fn run(command: &Command, global: &Global) -> Result<Outcome> {
    match command {
        Command::New { name } => create(name, global).map(|()| Outcome::Good),
        Command::Verify { labs } if labs.is_empty() => {
            prove(&Lab::course()?.into_iter().map(|lab| lab.name).collect::<Vec<_>>(), global)
        }
        Command::Verify { labs } => prove(labs, global),
    }
}

fn create(name: &str, global: &Global) -> Result<()> {
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)),
        msg!("lab-bad-name", name = name)
    );
    std::fs::create_dir(name).with_context(|| msg!("write-failed", path = name))?;
    embedded_files(&TEMPLATE)
        .iter()
        .try_for_each(|(path, bytes)| write_atomically(&Path::new(name).join(path), bytes))?;
    output::lines(global, [output::say(global, Role::Good, msg!("lab-created", name = name))])
}

fn prove(labs: &[String], global: &Global) -> Result<Outcome> {
    let (mut passed, mut failed) = (0, 0);
    let mut listener = |what: Message, outcome: Result<()>| {
        *(if outcome.is_ok() { &mut passed } else { &mut failed }) += 1;
        let heading = mark(if outcome.is_ok() { Status::Passed } else { Status::Failed })
            .with(Role::Plain, " ")
            .then(output::say(global, Role::Plain, what));
        let reason = outcome.err().map(|error| format!("{error:#}")).unwrap_or_default();
        output::lines(
            global,
            [heading].into_iter().chain(reason.lines().map(|line| Line::of(Role::Warn, format!("    {line}")))),
        )
        .ok();
    };
    for lab in labs {
        let setup = place::setup(Some(lab), None, global)?;
        setup.environment()?;
        output::lines(
            global,
            [Line::of(Role::Strong, &setup.lab.name).with(Role::Dim, format!("  {}", setup.engine.dialect))],
        )?;
        if let Err(error) = verify(&setup, &mut listener) {
            listener(msg!("verify-stopped"), Err(error));
        }
    }
    output::lines(global, [output::say(global, Role::Strong, msg!("verify-tally", passed = passed, failed = failed))])?;
    Ok(Outcome::of(failed == 0))
}

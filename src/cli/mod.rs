//! The command line: one file per command. Results go to stdout; progress and errors go to stderr.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

mod arguments;
mod bundle;
mod check;
mod class;
mod doctor;
mod env;
mod explain;
mod hint;
mod inspect;
mod inspect_json;
mod lab;
mod list;
mod live;
mod output;
mod pack;
mod place;
mod rebuild;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use arguments::{Cli, Command, Global};
use clap::{CommandFactory, Parser};

use crate::msg;
use crate::text::printable;

/// How a command that could do its work ends. One that could not exits with 2.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Good,
    /// An error finding, or a step that has not passed.
    NotYet,
}

impl Outcome {
    fn of(good: bool) -> Outcome {
        if good { Outcome::Good } else { Outcome::NotYet }
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    cli.global.lang().use_for_errors();
    match run(cli.command, &cli.global) {
        Ok(Outcome::Good) => ExitCode::SUCCESS,
        Ok(Outcome::NotYet) => ExitCode::from(1),
        Err(error) => {
            let words = format!("{error:#}").lines().map(printable).collect::<Vec<_>>().join("\n");
            output::note(&msg!("error", words = words));
            ExitCode::from(2)
        }
    }
}

fn run(command: Option<Command>, global: &Global) -> Result<Outcome> {
    let done = |result: Result<()>| result.map(|()| Outcome::Good);
    match command {
        None => done(live::resume_or_pick(global)),
        Some(Command::Start(arguments)) => done(live::start(&arguments, global)),
        Some(Command::Watch(arguments)) => done(live::watch(&arguments, global)),
        Some(Command::Demo(arguments)) => done(live::demo(&arguments, global)),
        Some(Command::Env(arguments)) => done(env::print(&arguments, global)),
        Some(Command::Shell(arguments)) => done(env::shell(&arguments, global)),
        Some(Command::Check(arguments)) => check::run(&arguments, global),
        Some(Command::Inspect(arguments)) => inspect::run(&arguments, global),
        Some(Command::Explain(arguments)) => done(explain::run(&arguments, global)),
        Some(Command::List) => done(list::run(global)),
        Some(Command::Hint(arguments)) => done(hint::run(&arguments, global)),
        Some(Command::Solve(arguments)) => done(rebuild::solve(&arguments, global)),
        Some(Command::Reset(arguments)) => done(rebuild::reset(&arguments, global)),
        Some(Command::Restore(arguments)) => done(rebuild::restore(&arguments, global)),
        Some(Command::Class(arguments)) => class::run(&arguments, global),
        Some(Command::Pack(arguments)) => done(pack::run(&arguments, global)),
        Some(Command::Lab(command)) => lab::run(&command, global),
        Some(Command::Doctor) => doctor::run(global),
        Some(Command::Bundle(arguments)) => done(bundle::run(&arguments, global)),
        Some(Command::Completions { shell }) => done(output::write(|out| {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tflab", &mut script);
            out.write_all(&script)
        })),
        Some(Command::Man { dir: Some(dir) }) => done(
            std::fs::create_dir_all(&dir)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), dir))
                .map_err(Into::into),
        ),
        Some(Command::Man { dir: None }) => {
            done(output::write(|out: &mut dyn io::Write| clap_mangen::Man::new(Cli::command()).render(out)))
        }
    }
}

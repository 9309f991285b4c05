//! `tflab inspect`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::{Global, Outcome, inspect_json, output};
use crate::analysis::Analysis;
use crate::analysis::findings::Severity;
use crate::msg;
use crate::panels::{self, Options, Panel};
use crate::snapshot::Choice;
use crate::terraform::arguments::Invocation;
use crate::terraform::syntax::Detail;
use crate::terraform::version::Version;
use crate::text::{Line, Role};
use crate::workspace::{Mirrors, Reader, RootRequest};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    root: RootArguments,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Show sensitive values and credentials, which are otherwise masked
    #[arg(long)]
    show_sensitive: bool,
    /// Show the notes too
    #[arg(long)]
    notes: bool,
}

#[derive(clap::Args)]
pub struct RootArguments {
    /// The root module's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The engine's version [default: that of the installed engine, else unknown]
    #[arg(long, value_name = "VERSION", value_parser = |text: &str| text.trim_start_matches('v').parse::<Version>())]
    engine_version: Option<Version>,
    /// The -var and -var-file options that you would give the engine
    #[arg(last = true)]
    engine_args: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl RootArguments {
    pub fn open(&self, global: &Global) -> Result<(Reader, RootRequest)> {
        let base = self
            .dir
            .canonicalize()
            .ok()
            .filter(|dir| dir.is_dir())
            .with_context(|| msg!("folder-missing", path = &self.dir.display()))?;
        let invocation = Invocation {
            env: crate::session::environment_variables(),
            arguments: self.engine_args.clone(),
            what_if: String::new(),
        };
        let engine = global.toolbox()?.engine_choice(self.engine_version.clone())?;
        Ok((
            Reader::on_disk(base),
            RootRequest {
                dir: ".".to_owned(),
                engine,
                invocation,
                mirrors: Mirrors::Configured,
                detail: Detail::Outline,
            },
        ))
    }
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Outcome> {
    let (reader, request) = arguments.root.open(global)?;
    let root = reader.root(&request).map_err(|limit| limit.located())?;
    if root.module().files.is_empty() && root.module().is_complete() && root.state().is_none() {
        bail!(msg!(
            "inspect-no-configuration",
            path = &arguments.root.dir.display(),
            engine = root.dialect.flavor.name()
        ));
    }
    let analysis = Analysis::of(root, None);
    match arguments.format {
        Format::Text => output::lines(global, text(&analysis, arguments, global)),
        Format::Json => output::json(&inspect_json::document(&analysis, global.lang(), arguments.show_sensitive)),
    }?;
    let has_error = analysis.findings_of(Severity::Error).next().is_some();
    let unread = analysis.unread().next().map(|problem| problem.located());
    // The process is about to end, and freeing a large root takes a tenth of the time.
    std::mem::forget((reader, analysis));
    match unread {
        Some(problem) if !has_error => Err(problem.into()),
        _ => Ok(Outcome::of(!has_error)),
    }
}

fn text(analysis: &Analysis, arguments: &Arguments, global: &Global) -> Vec<Line> {
    let engine = &analysis.root.dialect;
    let reading = match analysis.root.chosen_by {
        Choice::Named => msg!("read-as-named", engine = engine),
        Choice::LockFile => msg!("read-as-lock", engine = engine),
        Choice::Path => msg!("read-as-path", engine = engine),
        Choice::Default => msg!("read-as-default", engine = engine),
    };
    let toggled = arguments.notes.then(|| panels::NOTES.to_owned()).into_iter().collect();
    let options = Options {
        lang: global.lang(),
        width: output::width(),
        printed: true,
        show_sensitive: arguments.show_sensitive,
        toggled,
        ..Options::default()
    };
    let mut lines = vec![output::say(global, Role::Dim, reading)];
    for panel in Panel::ALL {
        let title = Line::of(Role::Border, "── ")
            .then(output::say(global, Role::Strong, panel.title()))
            .with(Role::Border, " ");
        let rule = "─".repeat(options.width.min(72).saturating_sub(title.width()));
        lines.extend([Line::default(), title.with(Role::Border, rule)]);
        lines.extend(panel.rows(analysis, &options).into_iter().map(|row| row.line));
    }
    if let Some(first) = analysis.findings().next() {
        lines.extend([
            Line::default(),
            output::say(global, Role::Strong, panels::tally(analysis)),
            output::say(global, Role::Dim, msg!("inspect-explain", code = first.code.name())),
        ]);
    }
    lines
}

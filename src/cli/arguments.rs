//! The commands and their options.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::FalseyValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum};

use super::{bundle, check, class, env, explain, hint, inspect, lab, live, pack, rebuild};
use crate::engine::{Cache, Source, Toolbox};
use crate::text::Lang;
use crate::text::theme::{Palette, Theme};

const EXAMPLES: &str = "Examples:
  tflab                               pick a lab, or resume the one that you are in
  tflab start provider-aliases --tmux open a lab shell and the live view side by side
  tflab inspect infra/prod            where each constraint, provider and value comes from
  tflab watch -- -var-file=ops.tfvars the same, live
  tflab class provider-aliases work/* where a class is stuck";

/// A terminal companion for hands-on OpenTofu and Terraform labs.
///
/// It checks a lab's steps on every save, and shows what the engine hides: which provider configuration
/// made each resource, where each version constraint comes from, and which variable value wins.
#[derive(Parser)]
#[command(name = "tflab", version, after_help = EXAMPLES, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: Global,
}

// Building every command's options at each start would slow a small `inspect`.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Create or resume a lab's workspace and open the live view
    #[command(after_help = "Examples:\n  tflab start provider-aliases --tmux\n  tflab start ./my-lab --dir /tmp/try")]
    Start(live::StartArguments),
    /// Print the lab's environment, for your shell to evaluate
    #[command(after_help = "Examples:\n  eval \"$(tflab env provider-aliases)\"\n  tflab env --shell fish | source")]
    Env(env::PrintArguments),
    /// Open a subshell in the lab's environment
    Shell(env::ShellArguments),
    /// Grade a folder or a hand-in once
    #[command(
        after_help = "Exit status: 0 every step passed, 1 not yet, 2 no report.\n\nExamples:\n  tflab check\n  tflab check provider-aliases --dir ana.tflab.zip --format junit"
    )]
    Check(check::Arguments),
    /// Show providers, versions, variables and findings for any root module
    #[command(
        after_help = "Exit status: 0 no error finding, 1 an error finding, 2 it could not look.\n\nExamples:\n  tflab inspect infra/prod\n  tflab inspect --format json -- -var-file=ops.tfvars -var replicas=5"
    )]
    Inspect(inspect::Arguments),
    /// Show the same as inspect, live
    Watch(live::WatchArguments),
    /// Show the page of a finding, or list the codes
    #[command(after_help = "Example:\n  tflab explain lock-mismatch")]
    Explain(explain::Arguments),
    /// List the labs, with your progress
    List,
    /// Open the next hint for the step that you are on
    Hint(hint::Arguments),
    /// Catch up: back up the workspace, then replay the solutions up to a step
    #[command(after_help = "Example:\n  tflab solve --to 3    steps 1 to 3 pass, and step 4 is next")]
    Solve(rebuild::SolveArguments),
    /// Start over: back up the workspace, then go back to its beginning or to the end of a step
    #[command(after_help = "Examples:\n  tflab reset\n  tflab reset --to 2    steps 1 and 2 pass, and step 3 is next")]
    Reset(rebuild::ResetArguments),
    /// Bring back a backup that solve or reset made, or list them
    Restore(rebuild::RestoreArguments),
    /// Play a lab on a projector, a step for each key press, in a throwaway workspace
    Demo(live::DemoArguments),
    /// Grade many workspaces or hand-ins, and show where most are stuck
    #[command(
        after_help = "Exit status: 0 everyone has finished, 1 not yet, 2 no report.\n\nExamples:\n  tflab class provider-aliases hand-ins/*.zip --format csv\n  tflab class provider-aliases /home/*/tflab/provider-aliases --watch"
    )]
    Class(class::Arguments),
    /// Write a small archive of the workspace, to hand in
    Pack(pack::Arguments),
    /// Write or prove a lab
    #[command(subcommand)]
    Lab(lab::Command),
    /// Say what is installed and what is wrong
    Doctor,
    /// Write one archive with the engine and the labs' providers, for machines with no network
    #[command(
        after_help = "Examples:\n  tflab bundle --output classroom.zip\n  tflab bundle --install classroom.zip    on each offline machine"
    )]
    Bundle(bundle::Arguments),
    /// Print a completion script
    #[command(after_help = "Example:\n  tflab completions fish > ~/.config/fish/completions/tflab.fish")]
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    #[command(after_help = "Examples:\n  tflab man | man -l -\n  tflab man --dir ~/.local/share/man/man1")]
    Man {
        /// Write a page for every command into this folder instead
        #[arg(long)]
        dir: Option<PathBuf>,
    },
}

#[derive(Args)]
#[command(next_help_heading = "Everywhere")]
pub struct Global {
    /// The engine: tofu, terraform or a path
    #[arg(long, global = true, env = "TFLAB_ENGINE", hide_env_values = true)]
    engine: Option<String>,
    /// The language [default: from the locale]
    #[arg(long, global = true, env = "TFLAB_LANG", hide_env_values = true)]
    lang: Option<Lang>,
    /// The colours [default: auto, or none with NO_COLOR]
    #[arg(long, global = true, env = "TFLAB_THEME", hide_env_values = true, hide_short_help = true)]
    theme: Option<Palette>,
    /// Draw with ASCII characters only
    #[arg(long, global = true, env = "TFLAB_ASCII", hide_env_values = true, hide_short_help = true, value_parser = FalseyValueParser::new())]
    ascii: bool,
    /// Install the engine and providers from this bundle, and never download
    #[arg(
        long,
        global = true,
        env = "TFLAB_BUNDLE",
        hide_env_values = true,
        hide_short_help = true,
        value_name = "FILE"
    )]
    bundle: Option<PathBuf>,
    /// Take providers from this filesystem mirror
    #[arg(
        long,
        global = true,
        env = "TFLAB_MIRROR",
        hide_env_values = true,
        hide_short_help = true,
        value_name = "DIR"
    )]
    mirror: Option<PathBuf>,
    /// Download from this source only [default: conda, then release]
    #[arg(long, global = true, env = "TFLAB_SOURCE", hide_env_values = true, hide_short_help = true)]
    source: Option<Source>,
    /// How long one background plan may take
    #[arg(long, global = true, env = "TFLAB_TIMEOUT", hide_env_values = true, hide_short_help = true, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

fn setting(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Global {
    pub fn lang(&self) -> Lang {
        self.lang.unwrap_or_else(|| {
            Lang::of_locale(&["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(setting).unwrap_or_default())
        })
    }

    pub fn is_ascii(&self) -> bool {
        self.ascii || setting("TERM").is_some_and(|terminal| matches!(terminal.as_str(), "linux" | "vt100" | "vt220"))
    }

    pub fn theme(&self) -> Theme {
        Theme::new(
            self.theme.unwrap_or(if setting("NO_COLOR").is_some() { Palette::None } else { Palette::Auto }),
            self.is_ascii(),
        )
    }

    /// `None` where output is not a terminal, or must carry no escape codes.
    pub fn print_theme(&self) -> Option<Theme> {
        let is_capable = std::io::stdout().is_terminal() && setting("TERM").is_none_or(|terminal| terminal != "dumb");
        is_capable.then(|| self.theme()).filter(|theme| theme.palette != Palette::None)
    }

    /// The options that set how a view looks, for another tflab that is to look the same.
    pub fn look_options(&self) -> impl Iterator<Item = String> {
        let theme =
            self.theme.and_then(|theme| theme.to_possible_value()).map(|theme| format!("--theme={}", theme.get_name()));
        theme.into_iter().chain(self.ascii.then(|| "--ascii".to_owned()))
    }

    pub fn toolbox(&self) -> Result<Toolbox> {
        // A path must mean the same in the lab's shell, which starts in another folder.
        let absolute = |name: &String| {
            if name.contains('/') {
                std::path::absolute(name).map(|path| path.to_string_lossy().into_owned())
            } else {
                Ok(name.clone())
            }
        };
        Ok(Toolbox {
            cache: Cache::locate()?,
            named: self.engine.as_ref().filter(|name| !name.is_empty()).map(absolute).transpose()?,
            bundle: self.bundle.clone(),
            mirror: self.mirror.as_ref().map(std::path::absolute).transpose()?,
            source: self.source,
            timeout: Duration::from_secs(self.timeout),
            shows_progress: true,
        })
    }
}

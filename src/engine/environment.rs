//! A lab's environment: its engine on `PATH`, and its own mirror.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::mirror::Mirror;
use super::{Engine, Toolbox};
use crate::lab::Lab;
use crate::workspace::digest_of;

/// Settings from the learner's other work that would take the lab's files or providers elsewhere.
const UNSET: [&str; 6] =
    ["TF_DATA_DIR", "TF_WORKSPACE", "TF_PLUGIN_CACHE_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_init", "TF_ENCRYPTION"];

pub struct Environment {
    pub engine: Engine,
    pub(super) mirror: Mirror,
    pub(super) timeout: Duration,
    lab: String,
    bin: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Toolbox {
    /// Installs whatever is missing. After that it needs no network.
    pub fn environment(&self, lab: &Lab, engine: &Engine) -> Result<Environment> {
        self.install_engine(engine)?;
        let mirror = self.mirror_for(lab, engine)?;
        let (tflab, command) = (std::env::current_exe()?.canonicalize()?, engine.dialect.flavor.command());
        let bin =
            self.cache.entry(&format!("bin/{:016x}", digest_of((&engine.path, command, &tflab))), |draft, _| {
                symlink(&engine.path, draft.join(command))?;
                Ok(symlink(&tflab, draft.join("tflab"))?)
            })?;
        Ok(Environment { engine: engine.clone(), mirror, timeout: self.timeout, lab: lab.name.clone(), bin })
    }
}

impl Environment {
    fn variables(&self) -> [(&'static str, String); 4] {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        [
            ("TF_CLI_CONFIG_FILE", text(&self.mirror.configuration)),
            ("CHECKPOINT_DISABLE", "1".to_owned()),
            ("TFLAB_LAB", self.lab.clone()),
            ("TFLAB_MIRROR_DIR", text(&self.mirror.dir)),
        ]
    }

    pub fn apply<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([self.bin.clone()].into_iter().chain(std::env::split_paths(&inherited)))
            .unwrap_or(inherited);
        UNSET.iter().fold(command, Command::env_remove).envs(self.variables()).env("PATH", path)
    }

    /// Lines for a shell to evaluate.
    pub fn script(&self, shell: Shell) -> String {
        let bin = shell.quote(&self.bin.to_string_lossy());
        let (set, path, unset): (fn(&str, String) -> String, _, _) = match shell {
            Shell::Fish => (
                |name, value| format!("set -gx {name} {value};\n"),
                format!("{bin} $PATH"),
                format!("set -e {}; true\n", UNSET.join("; set -e ")),
            ),
            Shell::Bash | Shell::Zsh => (
                |name, value| format!("export {name}={value};\n"),
                format!("{bin}:\"$PATH\""),
                format!("unset {}\n", UNSET.join(" ")),
            ),
        };
        self.variables()
            .into_iter()
            .map(|(name, value)| set(name, shell.quote(&value)))
            .chain([set("PATH", path), unset])
            .collect()
    }
}

impl Shell {
    pub fn program() -> String {
        std::env::var("SHELL").ok().filter(|shell| !shell.is_empty()).unwrap_or_else(|| "/bin/sh".to_owned())
    }

    pub fn of_user() -> Shell {
        if Shell::program().ends_with("fish") { Shell::Fish } else { Shell::Bash }
    }

    pub fn quote(self, text: &str) -> String {
        match self {
            _ if !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+@:".contains(c)) => {
                text.to_owned()
            }
            Shell::Fish => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
            Shell::Bash | Shell::Zsh => format!("'{}'", text.replace('\'', "'\\''")),
        }
    }

    /// A path for a command line, with `~` for the home folder, so that a projector does not show it.
    pub fn path(self, path: &Path) -> String {
        match std::env::home_dir().and_then(|home| path.strip_prefix(home).ok()) {
            Some(rest) => format!("~/{}", self.quote(&rest.to_string_lossy())),
            None => self.quote(&path.to_string_lossy()),
        }
    }

    /// How to call this very tflab, which after `cargo run` is not on `PATH`.
    pub fn tflab(self) -> String {
        let own = std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_else(|_| "tflab".into());
        if which::which("tflab").ok().and_then(|found| found.canonicalize().ok()).as_ref() == Some(&own) {
            "tflab".to_owned()
        } else {
            self.path(&own)
        }
    }
}

//! Which engine to use, and what it says it is.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Toolbox, supervisor};
use crate::msg;
use crate::snapshot::Choice;
use crate::terraform::dialect::{Dialect, Flavor};
use crate::terraform::version::Version;
use crate::workspace::files::write_atomically;
use crate::workspace::{EngineChoice, digest_of};

/// The OpenTofu that tflab installs.
pub const DEFAULT_VERSION: &str = "1.11.5";

/// Anything smaller is a version manager's stand-in, whose answer can change while the file does not.
const REAL_ENGINE_BYTES: u64 = 40 << 20;

#[derive(Clone, Debug)]
pub struct Engine {
    /// It may not be installed yet, if it is tflab's own.
    pub path: PathBuf,
    pub dialect: Dialect,
}

/// Whether the labs' texts and checks hold for this engine.
pub fn is_supported(dialect: &Dialect) -> bool {
    let is_in = |flavor, from, before| dialect.is_from(flavor, from) && dialect.is_before(flavor, before);
    is_in(Flavor::Tofu, 9, 12) || is_in(Flavor::Terraform, 15, 16)
}

impl Toolbox {
    pub(super) fn own_engine(&self) -> Engine {
        let dialect = Dialect { flavor: Flavor::Tofu, version: DEFAULT_VERSION.parse().ok() };
        Engine { path: self.cache.dir.join(format!("engines/tofu-{DEFAULT_VERSION}/tofu")), dialect }
    }

    /// A command on `PATH`, or a path.
    pub fn find(&self, name: &str) -> Option<Engine> {
        let found = std::path::absolute(which::which(name).ok()?).ok()?;
        // Inside a lab's shell, `PATH` leads to tflab's own link.
        let path = if found.starts_with(self.cache.dir.join("bin")) { fs::read_link(&found).ok()? } else { found };
        let by_name = || Dialect {
            flavor: if crate::terraform::paths::name(name).contains("terraform") {
                Flavor::Terraform
            } else {
                Flavor::Tofu
            },
            version: None,
        };
        Some(Engine { dialect: self.identify(&path).unwrap_or_else(by_name), path })
    }

    /// The one named; else a supported `tofu` on `PATH`; else tflab's own. Installs nothing.
    pub fn lab_engine(&self) -> Result<Engine> {
        match (self.named.as_deref(), self.find(self.named.as_deref().unwrap_or("tofu"))) {
            (Some(_), Some(engine)) => Ok(engine),
            (None, Some(engine)) if is_supported(&engine.dialect) => Ok(engine),
            (None | Some("tofu"), _) => Ok(self.own_engine()),
            (Some(name), None) => bail!(msg!("engine-missing", name = name)),
        }
    }

    /// How to read a root with no lab: as the engine named, else as the lock file's, else as the one on `PATH`.
    pub fn engine_choice(&self, version: Option<Version>) -> Result<EngineChoice> {
        let named = match self.named.as_deref().map(|name| (name, Flavor::of_command(name))) {
            Some((_, Some(flavor))) => Some(Dialect { flavor, version: None }),
            Some((path, None)) => Some(self.find(path).ok_or_else(|| msg!("engine-missing", name = path))?.dialect),
            None => None,
        };
        let (toolbox, installed) = (self.clone(), [const { std::sync::OnceLock::new() }; 2]);
        Ok(Arc::new(move |writer| {
            let on_path = || Flavor::ALL.into_iter().find(|flavor| which::which(flavor.command()).is_ok());
            let chosen = named
                .as_ref()
                .map(|named| (named.flavor, Choice::Named))
                .or(writer.map(|writer| (writer, Choice::LockFile)));
            let (flavor, choice) = chosen
                .or_else(|| on_path().map(|flavor| (flavor, Choice::Path)))
                .unwrap_or((Flavor::Tofu, Choice::Default));
            let of_installed = || {
                installed[flavor as usize]
                    .get_or_init(|| {
                        toolbox.find(flavor.command()).filter(|engine| engine.dialect.flavor == flavor)?.dialect.version
                    })
                    .clone()
            };
            (
                Dialect {
                    flavor,
                    version: version.clone().or_else(|| named.as_ref()?.version.clone()).or_else(of_installed),
                },
                choice,
            )
        }))
    }

    /// Asks the engine once, and keeps the answer for as long as the file stays the same.
    fn identify(&self, path: &Path) -> Option<Dialect> {
        let file = path.metadata().ok()?;
        let note = self
            .cache
            .dir
            .join(format!("versions/{:016x}", digest_of((file.ino(), file.len(), file.mtime(), file.mtime_nsec()))));
        if let Some(known) = fs::read_to_string(&note).ok().as_deref().and_then(dialect_in) {
            return Some(known);
        }
        let mut command = Command::new(path);
        command
            .arg("version")
            .current_dir("/")
            .env("CHECKPOINT_DISABLE", "1")
            .env("TF_CLI_CONFIG_FILE", "/dev/null")
            .env_remove("TF_CLI_ARGS")
            .env_remove("TF_CLI_ARGS_version");
        // Version managers would otherwise download an engine to answer.
        command.envs(
            ["TFENV_AUTO_INSTALL", "TOFUENV_AUTO_INSTALL", "TENV_AUTO_INSTALL", "MISE_AUTO_INSTALL"]
                .map(|name| (name, "false")),
        );
        let (_, answer) = supervisor::capture(command, self.timeout.min(Duration::from_secs(10))).ok()?;
        let dialect = dialect_in(&answer)?;
        if file.len() >= REAL_ENGINE_BYTES {
            write_atomically(&note, answer.as_bytes()).ok();
        }
        Some(dialect)
    }
}

fn dialect_in(answer: &str) -> Option<Dialect> {
    answer.lines().filter_map(|line| line.trim().split_once(" v")).find_map(|(name, version)| {
        Some(Dialect {
            flavor: Flavor::ALL.into_iter().find(|flavor| flavor.name() == name)?,
            version: Some(version.parse().ok()?),
        })
    })
}

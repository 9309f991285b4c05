//! Joins the parts: reads a workspace, grades it, runs the plans that grading asks for, and replays steps.
#![allow(clippy::disallowed_methods, reason = "this is the shell around the pure part")]

pub mod class;
pub mod course;
pub mod demo;
pub mod feed;
mod grader;
pub mod live;
pub mod rebuild;
pub mod subject;
pub mod verify;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context as _, Result, anyhow, ensure};
pub use grader::Grader;

use crate::engine::{Engine, Environment, Shell, Toolbox};
use crate::lab::texts::Context;
use crate::lab::{Lab, LabFiles, MANIFEST};
use crate::msg;
use crate::terraform::limits;
use crate::text::Lang;

/// A lab with the engine that it is done on. One serves any number of workspaces.
pub struct Setup {
    pub lab: Lab,
    /// What names the lab on a command line: its name, or the absolute path of its folder.
    pub lab_argument: String,
    pub engine: Engine,
    pub toolbox: Toolbox,
    pub lang: Lang,
    entry_line: String,
    environment: OnceLock<Result<Environment, String>>,
}

/// A built-in lab's name, or the path of a lab's folder.
pub fn load_lab(argument: &str) -> Result<(Lab, String)> {
    let is_folder = argument.contains('/')
        || !Lab::course_names().contains(&argument) && Path::new(argument).join(MANIFEST).exists();
    if !is_folder {
        return Ok((Lab::built_in(argument)?, argument.to_owned()));
    }
    let folder = Path::new(argument)
        .canonicalize()
        .ok()
        .filter(|folder| folder.join(MANIFEST).exists())
        .with_context(|| msg!("lab-folder-invalid", path = argument))?;
    let mut files = LabFiles::new();
    for entry in walkdir::WalkDir::new(&folder)
        .into_iter()
        .filter_entry(|entry| entry.depth() != 1 || !entry.file_name().to_string_lossy().starts_with('.'))
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            ensure!(
                files.len() < 2000 && entry.path().metadata()?.len() <= limits::FILE_BYTES,
                msg!("lab-too-large", path = argument)
            );
            files.insert(
                entry.path().strip_prefix(&folder)?.to_string_lossy().into_owned(),
                std::fs::read(entry.path())?,
            );
        }
    }
    let lab = Lab::parse(&folder.file_name().unwrap_or_default().to_string_lossy(), argument, files)
        .map_err(|problem| problem.located())?;
    Ok((lab, folder.to_string_lossy().into_owned()))
}

/// Where a lab's workspace goes unless the learner says otherwise.
pub fn default_workspace(lab: &str) -> Result<PathBuf> {
    Ok(std::env::home_dir().context(msg!("home-unknown"))?.join("tflab").join(lab))
}

impl Setup {
    /// Installs nothing yet.
    pub fn new(lab: &str, toolbox: Toolbox, lang: Lang) -> Result<Setup> {
        let (lab, lab_argument) = load_lab(lab)?;
        let shell = Shell::of_user();
        let engine =
            toolbox.named.iter().map(|name| format!(" --engine {}", shell.path(Path::new(name)))).collect::<String>();
        let command = format!("{} env {}{engine}", shell.tflab(), shell.path(Path::new(&lab_argument)));
        let entry_line =
            if shell == Shell::Fish { format!("{command} | source") } else { format!("eval \"$({command})\"") };
        Ok(Setup {
            engine: toolbox.lab_engine()?,
            lab,
            lab_argument,
            toolbox,
            lang,
            entry_line,
            environment: OnceLock::new(),
        })
    }

    /// Installs the engine and the lab's mirror the first time that they are needed.
    pub fn environment(&self) -> Result<&Environment> {
        let installed = self
            .environment
            .get_or_init(|| self.toolbox.environment(&self.lab, &self.engine).map_err(|error| format!("{error:#}")));
        installed.as_ref().map_err(|words| anyhow!("{words}"))
    }

    pub fn context(&self, workspace: &Path) -> Context {
        Context {
            lang: self.lang,
            flavor: self.engine.dialect.flavor,
            workspace: workspace.to_string_lossy().into_owned(),
            entry_line: self.entry_line.clone(),
        }
    }

    pub fn require_programs(&self) -> Result<()> {
        self.lab.needs.iter().try_for_each(|program| {
            which::which(program).ok().map(drop).with_context(|| msg!("lab-needs-program", program = program))
        })
    }
}

/// This process's environment, as far as it is text.
pub fn environment_variables() -> std::collections::BTreeMap<String, String> {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.to_string_lossy().into_owned())))
        .collect()
}

//! Makes a workspace, or puts one back to a step. Whatever is replaced goes into a backup first.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::engine::replay::Player;
use crate::lab::FactKind;
use crate::msg;
use crate::workspace::files::{self, OWN_FOLDER, write_atomically};
use crate::workspace::{Progress, backup};

/// There while a rebuild is under way, with its [`Goal`].
const UNFINISHED: &str = "unfinished";

/// What a rebuild is to end with.
#[derive(Default, Serialize, Deserialize)]
pub struct Goal {
    /// How many steps' solutions to play.
    pub steps: usize,
    /// The backups to bring the learner's own files back from, the newest first.
    pub keep_from: Vec<PathBuf>,
}

impl Goal {
    fn record(&self, workspace: &Path) -> Result<PathBuf> {
        let marker = files::own_folder(workspace)?.join(UNFINISHED);
        write_atomically(&marker, &serde_json::to_vec(self)?).map(|()| marker)
    }
}

/// The sole right to replace a workspace's files.
pub struct Rebuild<'a> {
    setup: &'a Setup,
    workspace: PathBuf,
    _lock: File,
}

impl<'a> Rebuild<'a> {
    pub fn begin(setup: &'a Setup, workspace: &Path) -> Result<Rebuild<'a>> {
        let path = files::own_folder(workspace)?.join("lock");
        let lock = File::create(&path).with_context(|| msg!("write-failed", path = &path.display()))?;
        lock.try_lock().ok().with_context(|| msg!("workspace-in-use", path = &workspace.display()))?;
        Ok(Rebuild { setup, workspace: workspace.to_owned(), _lock: lock })
    }

    pub fn back_up(&self) -> Result<Option<PathBuf>> {
        self.setup.toolbox.with_progress(msg!("backup-progress"), || backup::make(&self.workspace))
    }

    /// Replaces everything with the starter and the solutions of the first steps.
    pub fn play_to(&self, goal: &Goal) -> Result<()> {
        let (setup, lab) = (self.setup, &self.setup.lab);
        let (environment, context) = (setup.environment()?, setup.context(&self.workspace));
        let marker = goal.record(&self.workspace)?;
        files::clear_contents(&self.workspace)?;
        let old_folders: Vec<PathBuf> =
            files::contents(&self.workspace).map(|entry| Ok(entry?.into_path())).collect::<Result<_>>()?;
        let player = Player { lab, environment, context: &context };
        if !lab.starter.is_empty() {
            setup.toolbox.with_progress(msg!("starter-progress"), || player.play_all(&lab.starter, &[]))?;
        }
        for (index, step) in lab.steps.iter().take(goal.steps).enumerate() {
            let message =
                msg!("solve-progress", number = index + 1, title = context.fill(&step.text(setup.lang).title));
            setup.toolbox.with_progress(message, || player.play_all(&step.solution, &[]))?;
        }
        let made_by_starter = |folder: &Path| {
            lab.facts.iter().any(|fact| matches!(&fact.kind, FactKind::File { path, .. } if !lab.starter.is_empty() && self.workspace.join(path).parent() == Some(folder)))
        };
        // This fails, as it should, for each folder that has files again.
        old_folders
            .iter()
            .rev()
            .filter(|folder| !made_by_starter(folder))
            .for_each(|folder| drop(fs::remove_dir(folder)));
        let backups = backup::list(&self.workspace);
        for backup in goal.keep_from.iter().filter(|backup| backups.contains(backup)) {
            self.keep_own_files(backup)?;
        }
        Ok(fs::remove_file(marker)?)
    }

    /// Brings back the learner's notes, and their answers to later steps, which no solution has replaced.
    fn keep_own_files(&self, backup: &Path) -> Result<()> {
        let declared =
            self.setup.lab.facts.iter().filter_map(|fact| {
                if let FactKind::File { path, .. } = &fact.kind { Some(path.clone()) } else { None }
            });
        let at_the_top = fs::read_dir(backup)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let is_the_engines =
            |name: &str| name.starts_with('.') || [".tf", ".tofu"].iter().any(|ending| name.contains(ending));
        for path in at_the_top.filter(|name| !is_the_engines(name)).chain(declared) {
            let (from, to) = (backup.join(&path), self.workspace.join(&path));
            if from.is_file() && !to.exists() && to.parent().is_some_and(Path::is_dir) {
                fs::copy(from, to)?;
            }
        }
        Ok(())
    }

    pub fn restore(&self, backup: &Path) -> Result<()> {
        files::restore_contents(backup, &self.workspace)?;
        fs::remove_file(self.workspace.join(OWN_FOLDER).join(UNFINISHED)).ok();
        Ok(())
    }
}

/// The goal of a rebuild that was cut short.
pub fn unfinished(workspace: &Path) -> Option<Goal> {
    serde_json::from_slice(&fs::read(workspace.join(OWN_FOLDER).join(UNFINISHED)).ok()?).ok()
}

/// Creates a workspace, resumes one, or adopts the work that a folder holds. Returns its path, and a backup if one was made.
pub fn prepare(setup: &Setup, dir: &Path) -> Result<(PathBuf, Option<PathBuf>)> {
    setup.require_programs()?;
    setup.environment()?;
    fs::create_dir_all(dir).with_context(|| msg!("write-failed", path = &dir.display()))?;
    let workspace = dir.canonicalize()?;
    let holds_home =
        std::env::home_dir().and_then(|home| home.canonicalize().ok()).is_some_and(|home| home.starts_with(&workspace));
    ensure!(!holds_home, msg!("workspace-is-home", path = &workspace.display()));
    let goal = match Progress::read(&workspace)? {
        Some(progress) if progress.lab != setup.lab.name => {
            bail!(msg!("workspace-of-other-lab", path = &workspace.display(), lab = progress.lab))
        }
        Some(_) => unfinished(&workspace),
        None => adopt(setup, &workspace)?,
    };
    let Some(goal) = goal else { return Ok((workspace, None)) };
    let rebuild = Rebuild::begin(setup, &workspace)?;
    let backup = rebuild.back_up()?;
    rebuild.play_to(&goal).map(|()| (workspace, backup))
}

/// Makes a folder a workspace. The starter is to be played only if the folder is empty.
fn adopt(setup: &Setup, workspace: &Path) -> Result<Option<Goal>> {
    let names: Vec<String> = files::contents(workspace)
        .take(5000)
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    let needs_starter =
        !setup.lab.starter.is_empty() && !names.iter().any(|name| name.contains(".tf") || name.contains(".tofu"));
    ensure!(
        !needs_starter || names.iter().all(|name| name == ".DS_Store"),
        msg!("workspace-not-empty", path = &workspace.display())
    );
    if needs_starter {
        Goal::default().record(workspace)?;
    }
    Progress::new(&setup.lab.name).replace(workspace)?;
    Ok(needs_starter.then(Goal::default))
}

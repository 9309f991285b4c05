//! The user's cache folder. Whatever is put there appears whole or not at all, even with two tflabs at work.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::msg;
use crate::workspace::digest_of;
use crate::workspace::files::write_atomically;

#[derive(Clone, Debug)]
pub struct Cache {
    pub dir: PathBuf,
}

/// How this user started a workspace. It is kept here, not in the workspace, because it names things to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remembered {
    pub workspace: PathBuf,
    /// A built-in lab's name, or the path of a lab's folder.
    pub lab: String,
    pub engine: Option<String>,
}

impl Cache {
    pub fn locate() -> Result<Cache> {
        let dir = match std::env::var_os("TFLAB_CACHE_DIR").filter(|dir| !dir.is_empty()) {
            Some(dir) => std::path::absolute(dir)?,
            None => etcetera::choose_base_strategy().context(msg!("cache-unknown"))?.cache_dir().join("tflab"),
        };
        Ok(Cache { dir })
    }

    /// The folder at `name`, which `fill` makes if it is not there. `fill` gets an empty folder to fill and one for scratch.
    pub(super) fn entry(&self, name: &str, fill: impl FnOnce(&Path, &Path) -> Result<()>) -> Result<PathBuf> {
        let path = self.dir.join(name);
        if path.exists() {
            return Ok(path);
        }
        let unwritable = || msg!("write-failed", path = &self.dir.display());
        let work = self.dir.join(format!("work/{:016x}", digest_of(name)));
        fs::create_dir_all(self.dir.join("work")).with_context(unwritable)?;
        let lock = File::create(work.with_extension("lock")).with_context(unwritable)?;
        lock.lock()?;
        if path.exists() {
            return Ok(path);
        }
        // What a killed install left behind.
        fs::remove_dir_all(&work).ok();
        let (draft, scratch) = (work.join("draft"), work.join("scratch"));
        [&draft, &scratch, path.parent().unwrap_or(&path)]
            .into_iter()
            .try_for_each(fs::create_dir_all)
            .with_context(unwritable)?;
        let made = fill(&draft, &scratch).and_then(|()| fs::rename(&draft, &path).with_context(unwritable));
        fs::remove_dir_all(&work).ok();
        made.map(|()| path)
    }

    fn memory_of(&self, workspace: &Path) -> PathBuf {
        self.dir.join(format!("workspaces/{:016x}.json", digest_of(workspace)))
    }

    pub fn remember(&self, remembered: &Remembered) -> Result<()> {
        write_atomically(&self.memory_of(&remembered.workspace), &serde_json::to_vec(remembered)?)
    }

    pub fn recall(&self, workspace: &Path) -> Option<Remembered> {
        serde_json::from_slice(&fs::read(self.memory_of(workspace)).ok()?).ok()
    }

    /// The workspace of this lab that was started last, among those that still exist.
    pub fn latest_workspace(&self, lab: &str) -> Option<PathBuf> {
        let memories = fs::read_dir(self.dir.join("workspaces")).ok()?.flatten().filter_map(|entry| {
            let remembered: Remembered = serde_json::from_slice(&fs::read(entry.path()).ok()?).ok()?;
            let is_current =
                remembered.lab == lab && crate::workspace::Progress::read(&remembered.workspace).ok()??.lab == lab;
            is_current.then_some((entry.metadata().ok()?.modified().ok()?, remembered.workspace))
        });
        memories.max().map(|(_, workspace)| workspace)
    }
}

/// A hard link where the file system allows it, else a copy.
pub(super) fn link_or_copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    let from = from.canonicalize().with_context(|| from.display().to_string())?;
    fs::hard_link(&from, to)
        .or_else(|_| fs::copy(&from, to).map(drop))
        .with_context(|| msg!("write-failed", path = &to.display()))
}

pub(super) fn make_executable(path: &Path) -> Result<()> {
    Ok(fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?)
}

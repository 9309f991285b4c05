//! Backups: plain copies of a workspace in `.tflab/backups/`, made before anything is replaced.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::files::{contents, copy_contents, own_folder};
use crate::msg;
use crate::terraform::limits::MIB;

/// A lab's workspace is far smaller. A folder past these is something else, and is left alone.
const ENTRIES: usize = 20_000;
const BYTES: u64 = 2048 * MIB;

const DRAFT: &str = ".partial-";

fn folder(workspace: &Path) -> PathBuf {
    workspace.join(super::files::OWN_FOLDER).join("backups")
}

/// `None` when there is no file to lose. A backup has its name only once it is whole.
pub fn make(workspace: &Path) -> Result<Option<PathBuf>> {
    let (mut files, mut bytes) = (0, 0);
    for (count, entry) in contents(workspace).enumerate() {
        let metadata = entry?.path().symlink_metadata()?;
        files += usize::from(!metadata.is_dir());
        bytes += metadata.len();
        ensure!(
            count < ENTRIES && bytes < BYTES,
            msg!("backup-too-large", path = &workspace.display(), entries = ENTRIES, mib = (BYTES / MIB) as usize)
        );
    }
    if files == 0 {
        return Ok(None);
    }
    own_folder(workspace)?;
    let (backups, stamp) = (folder(workspace), jiff::ZonedDateTime::now().strftime("%Y%m%d-%H%M%S").to_string());
    let failed = || msg!("backup-failed");
    fs::create_dir_all(&backups).with_context(failed)?;
    // A killed backup left these, and had replaced nothing yet.
    for entry in
        fs::read_dir(&backups)?.flatten().filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT))
    {
        fs::remove_dir_all(entry.path()).ok();
    }
    let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(&backups).with_context(failed)?;
    copy_contents(workspace, draft.path()).with_context(failed)?;
    let names = (1..).map(|count| backups.join(if count == 1 { stamp.clone() } else { format!("{stamp}-{count}") }));
    let path = names.into_iter().find(|path| !path.exists()).with_context(failed)?;
    fs::rename(draft.path(), &path).with_context(failed)?;
    Ok(Some(path))
}

/// Oldest first.
pub fn list(workspace: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(workspace)).into_iter().flatten().flatten();
    let mut backups: Vec<PathBuf> = entries
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
        .map(|entry| entry.path())
        .collect();
    backups.sort();
    backups
}

//! Writing and copying in ways that never leave half a file behind.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::msg;

pub const OWN_FOLDER: &str = ".tflab";

/// Replaces a file in one step. It keeps its permissions, and a link keeps leading to it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new()
            .prefix(".tflab-")
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        if let Ok(original) = target.metadata() {
            draft.as_file().set_permissions(original.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(&target).map_err(|failure| failure.error).map(drop)
    };
    write().with_context(|| msg!("write-failed", path = &path.display()))
}

/// Makes `.tflab/`, which tells git to ignore it. A workspace that has been deleted is not brought back.
pub fn own_folder(workspace: &Path) -> Result<PathBuf> {
    let folder = workspace.join(OWN_FOLDER);
    if !folder.join(".gitignore").exists() {
        // Another tflab may have just made it.
        let made = fs::create_dir(&folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) });
        made.with_context(|| msg!("write-failed", path = &folder.display()))?;
        write_atomically(&folder.join(".gitignore"), b"*\n")?;
    }
    Ok(folder)
}

/// Everything in a workspace but tflab's own folder, parents first. Links are not followed.
pub fn contents(workspace: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry>> {
    let entries = WalkDir::new(workspace).min_depth(1).sort_by_file_name().into_iter();
    entries.filter_entry(|entry| entry.depth() > 1 || entry.file_name() != OWN_FOLDER).map(|entry| Ok(entry?))
}

pub fn copy_contents(from: &Path, to: &Path) -> Result<()> {
    for entry in contents(from) {
        let entry = entry?;
        let (kind, target) = (entry.file_type(), to.join(entry.path().strip_prefix(from)?));
        let copied = match () {
            () if kind.is_dir() => fs::create_dir_all(&target),
            () if kind.is_symlink() => {
                fs::read_link(entry.path()).and_then(|destination| symlink(destination, &target))
            }
            () if kind.is_file() => fs::copy(entry.path(), &target).map(drop),
            // A pipe or socket holds no bytes.
            () => Ok(()),
        };
        copied.with_context(|| msg!("write-failed", path = &target.display()))?;
    }
    Ok(())
}

/// Removes every file. Plain folders stay, because the learner's shell may be in one.
pub fn clear_contents(workspace: &Path) -> Result<()> {
    for entry in contents(workspace).collect::<Result<Vec<_>>>()?.iter().rev() {
        let mut parts = entry.path().strip_prefix(workspace)?.iter().map(|part| part.to_string_lossy());
        let removed = match entry.file_type().is_dir() {
            true if parts.any(|part| part.starts_with('.') || part.ends_with(".git")) => fs::remove_dir(entry.path()),
            true => Ok(()),
            false => fs::remove_file(entry.path()),
        };
        removed.with_context(|| msg!("write-failed", path = &entry.path().display()))?;
    }
    Ok(())
}

/// Makes a workspace's files the same as those of a copy.
pub fn restore_contents(copy: &Path, workspace: &Path) -> Result<()> {
    clear_contents(workspace)?;
    for folder in contents(workspace).collect::<Result<Vec<_>>>()?.iter().rev() {
        if !copy.join(folder.path().strip_prefix(workspace)?).is_dir() {
            fs::remove_dir(folder.path())?;
        }
    }
    copy_contents(copy, workspace)
}

//! A hand-in: one small archive with what grading needs, since git leaves out state and modules.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::archive::{self, Limits, Writer};
use super::files::{OWN_FOLDER, contents};
use crate::msg;
use crate::terraform::limits::MIB;

pub const SUFFIX: &str = ".tflab.zip";

const LIMITS: Limits = Limits { entries: 20_000, bytes: 256 * MIB };

/// Provider binaries, hooks, backups of state and earlier hand-ins stay behind.
fn is_needed(path: &str, is_dir: bool) -> bool {
    let rooted = format!("/{path}");
    let in_providers =
        rooted.split_once("/.terraform/providers/").is_some_and(|(_, rest)| !is_dir || rest.matches('/').count() > 4);
    let in_download_history =
        rooted.split_once("/.terraform/modules/").is_some_and(|(_, rest)| rest.split('/').any(|part| part == ".git"));
    let is_binary = crate::terraform::paths::name(path).starts_with("terraform-provider-");
    !in_providers
        && !in_download_history
        && !is_binary
        && !rooted.contains(".git/hooks")
        && !path.ends_with(SUFFIX)
        && !path.ends_with(".tfstate.backup")
}

pub fn pack(workspace: &Path, lab: &str, output: &Path) -> Result<()> {
    let mut needed = contents(workspace)
        .map(|entry| Ok(entry?.path().strip_prefix(workspace)?.to_owned()))
        .collect::<Result<Vec<_>>>()?;
    let mut writer = Writer::create(output, LIMITS)?;
    writer.add(&format!("{OWN_FOLDER}/progress.json"), false, &serde_json::to_vec(&super::Progress::new(lab))?[..])?;
    while let Some(path) = needed.pop() {
        let (name, full) = (path.to_string_lossy(), workspace.join(&path));
        // Of an installed provider only the name of its platform's folder counts. That is often a link into the mirror.
        if name.contains(".terraform/providers/") && is_needed(&name, true) && (full.is_symlink() || full.is_dir()) {
            writer.add_folder(&name)?;
            continue;
        }
        // A link is stored as what it leads to, if that lies inside the workspace.
        let Some(real) =
            full.canonicalize().ok().filter(|real| real.starts_with(workspace) && is_needed(&name, real.is_dir()))
        else {
            continue;
        };
        if real.is_file() {
            writer.add(&name, false, fs::File::open(real)?)?;
        } else if real.is_dir() {
            writer.add_folder(&name)?;
            // Listing the workspace did not go through links. One that leads to a folder above it would never end.
            let is_loop =
                full.ancestors().skip(1).any(|above| above.canonicalize().is_ok_and(|above| above.starts_with(&real)));
            if real != full && !is_loop {
                needed.extend(fs::read_dir(&real)?.flatten().map(|entry| path.join(entry.file_name())));
            }
        }
    }
    writer.finish()
}

pub fn unpack(archive: &Path) -> Result<TempDir> {
    // It holds state, and the machine may be shared.
    let folder = tempfile::Builder::new().prefix("tflab-").permissions(fs::Permissions::from_mode(0o700)).tempdir()?;
    archive::extract(archive, folder.path(), LIMITS)
        .with_context(|| msg!("hand-in-unreadable", path = &archive.display()))?;
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linked_folder_is_packed_with_its_files_and_a_loop_ends() {
        let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let (workspace, archive) = (folder.path().canonicalize().unwrap(), out.path().join("in.zip"));
        fs::create_dir(workspace.join("real")).unwrap();
        fs::write(workspace.join("real/main.tf"), "# kept").unwrap();
        std::os::unix::fs::symlink("real", workspace.join("site")).unwrap();
        std::os::unix::fs::symlink("..", workspace.join("real/up")).unwrap();
        pack(&workspace, "lab", &archive).unwrap();
        assert_eq!(fs::read_to_string(unpack(&archive).unwrap().path().join("site/main.tf")).unwrap(), "# kept");
    }
}

//! Works out which lab and which folder a command is about.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Global;
use crate::lab::Lab;
use crate::msg;
use crate::session::Setup;
use crate::workspace::{Progress, hand_in};

/// A tflab workspace, for the commands that refuse any other folder.
pub struct Workspace {
    pub setup: Arc<Setup>,
    pub dir: PathBuf,
    pub progress: Progress,
}

/// The workspace that the current folder is in.
pub fn around_here() -> Option<PathBuf> {
    Progress::workspace_around(&std::env::current_dir().ok()?)
}

/// The lab as named, else as the folder says. The engine as named, else as this user started the folder.
pub fn setup(lab: Option<&str>, dir: Option<&Path>, global: &Global) -> Result<Arc<Setup>> {
    let mut toolbox = global.toolbox()?;
    let dir = dir.and_then(|dir| dir.canonicalize().ok());
    let remembered = dir.as_ref().and_then(|dir| toolbox.cache.recall(dir));
    let recorded = || -> Result<Option<String>> {
        let Some(dir) = &dir else { return Ok(None) };
        let unpacked = (!dir.is_dir()).then(|| hand_in::unpack(dir)).transpose()?;
        let Some(progress) =
            Progress::read(&unpacked.as_ref().map_or(Ok(dir.clone()), |folder| folder.path().canonicalize())?)?
        else {
            return Ok(None);
        };
        // The folder may be someone else's, so its word never counts as a path.
        match remembered.as_ref().filter(|remembered| crate::terraform::paths::name(&remembered.lab) == progress.lab) {
            Some(remembered) => Ok(Some(remembered.lab.clone())),
            None => Ok(Some(Lab::built_in(&progress.lab)?.name)),
        }
    };
    let lab = match lab {
        Some(lab) => lab.to_owned(),
        None => recorded()?.context(msg!("lab-not-named", known = Lab::course_names().join(", ")))?,
    };
    toolbox.named = toolbox.named.or(remembered.and_then(|remembered| remembered.engine));
    Ok(Arc::new(Setup::new(&lab, toolbox, global.lang())?))
}

pub fn workspace(dir: Option<&Path>, global: &Global) -> Result<Workspace> {
    let given = dir.map_or_else(|| around_here().unwrap_or_else(|| ".".into()), Path::to_owned);
    let refusal = || msg!("not-a-workspace", path = &std::path::absolute(&given).unwrap_or_default().display());
    let dir = given.canonicalize().ok().with_context(refusal)?;
    let progress = Progress::read(&dir)?.with_context(refusal)?;
    Ok(Workspace { setup: setup(None, Some(&dir), global)?, dir, progress })
}

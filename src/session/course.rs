//! How far this user has come in each built-in lab.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Grader, Setup, default_workspace};
use crate::engine::Toolbox;
use crate::text::Lang;
use crate::workspace::Progress;

/// The workspace that this user started last for a lab, else the one in the usual place.
pub fn workspace_of(lab: &str, toolbox: &Toolbox) -> Option<PathBuf> {
    let usual = || {
        default_workspace(lab)
            .ok()?
            .canonicalize()
            .ok()
            .filter(|dir| Progress::read(dir).is_ok_and(|progress| progress.is_some()))
    };
    toolbox.cache.latest_workspace(lab).or_else(usual)
}

/// That workspace and how many steps pass in it. Verdicts are never stored, so this grades it.
pub fn standing_in(lab: &str, toolbox: &Toolbox, lang: Lang) -> Option<(PathBuf, usize)> {
    let workspace = workspace_of(lab, toolbox)?;
    let named = toolbox.named.clone().or_else(|| toolbox.cache.recall(&workspace)?.engine);
    let setup = Setup::new(lab, Toolbox { named, shows_progress: false, ..toolbox.clone() }, lang).ok()?;
    let passed = Grader::open(Arc::new(setup), &workspace).ok()?.check().ok()?.passed();
    Some((workspace, passed))
}

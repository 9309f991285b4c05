//! `.tflab/progress.json`: the lab's name, the current step and the hints opened. Never a verdict.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::files::write_atomically;
use super::{Reader, own_folder};
use crate::msg;

const FORMAT_VERSION: u32 = 1;
const PATH: &str = ".tflab/progress.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    format_version: u32,
    pub lab: String,
    /// The id of the step on screen. `None` until the learner leaves the lab's introduction.
    pub step: Option<String>,
    /// How many hints are open, by step id.
    pub hints: BTreeMap<String, usize>,
}

impl Progress {
    pub fn new(lab: &str) -> Progress {
        Progress { format_version: FORMAT_VERSION, lab: lab.to_owned(), ..Progress::default() }
    }

    /// The workspace that a folder is in.
    pub fn workspace_around(dir: &Path) -> Option<PathBuf> {
        dir.ancestors().find(|dir| dir.join(PATH).exists()).map(Path::to_owned)
    }

    pub fn read(workspace: &Path) -> Result<Option<Progress>> {
        let path = workspace.join(PATH);
        let Some(bytes) =
            Reader::confined_to(workspace.to_owned()).bytes(PATH).0.map_err(|problem| problem.located())?
        else {
            return Ok(None);
        };
        let damaged = || msg!("progress-damaged", path = &path.display());
        let document: serde_json::Value =
            serde_json::from_str(&crate::lab::decode_text(&bytes)).ok().with_context(damaged)?;
        if document["format_version"].as_u64().is_some_and(|version| version > FORMAT_VERSION.into()) {
            bail!(msg!("format-newer", path = &path.display()));
        }
        serde_json::from_value(document).ok().with_context(damaged).map(Some)
    }

    /// Keeps hints that another tflab has opened in the meantime.
    pub fn save(&self, workspace: &Path) -> Result<()> {
        let mut merged = self.clone();
        for (step, opened) in Progress::read(workspace)?.into_iter().flat_map(|other| other.hints) {
            let own = merged.hints.entry(step).or_default();
            *own = opened.max(*own);
        }
        merged.replace(workspace)
    }

    pub fn replace(&self, workspace: &Path) -> Result<()> {
        own_folder(workspace)?;
        write_atomically(&workspace.join(PATH), &serde_json::to_vec_pretty(self)?)
    }
}

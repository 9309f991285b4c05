//! `.terraform/modules/modules.json`: the modules that `init` has installed.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::source::{Place, Problem};
use crate::msg;

#[derive(Debug, Default)]
pub struct Installed {
    by_key: HashMap<String, Record>,
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "PascalCase", default)]
pub struct Record {
    /// The names of the calls, joined by dots.
    pub key: String,
    pub source: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// Relative to the root module.
    pub dir: String,
}

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    #[serde(rename = "Modules")]
    pub modules: Option<Vec<Record>>,
}

impl Installed {
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Installed, Problem> {
        if bytes.is_empty() {
            return Ok(Installed::default());
        }
        let manifest: Manifest =
            serde_json::from_slice(bytes).map_err(|_| Place::file(path).unread(msg!("installed-unreadable")))?;
        Ok(Installed {
            by_key: manifest.modules.into_iter().flatten().map(|record| (record.key.clone(), record)).collect(),
        })
    }

    pub fn get(&self, key: &str) -> Option<&Record> {
        self.by_key.get(key)
    }
}

//! One archive with the engine and the labs' providers, for a classroom with no network.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Toolbox;
use super::cache::{link_or_copy, make_executable};
use super::sources::PROGRAM_LIMITS;
use crate::lab::Lab;
use crate::msg;
use crate::terraform::cli_config::platform;
use crate::terraform::paths;
use crate::workspace::archive::{self, Writer};

const FORMAT_VERSION: u32 = 1;
const INDEX: &str = "bundle.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Index {
    format_version: u32,
    platform: String,
    /// Each program's path in the cache folder, and its SHA-256.
    files: BTreeMap<String, String>,
}

pub(super) fn sha256(path: &Path) -> Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

impl Toolbox {
    pub fn write_bundle(&self, labs: &[Lab], output: &Path) -> Result<()> {
        let engine = self.own_engine();
        self.install_engine(&engine)?;
        let mut programs = std::collections::BTreeSet::from([engine.path.clone()]);
        for package in labs.iter().flat_map(|lab| &lab.packages) {
            programs.extend(fs::read_dir(self.install_package(package, &engine)?)?.flatten().map(|entry| entry.path()));
        }
        self.with_progress(msg!("bundle-writing", path = &output.display()), || {
            let mut writer = Writer::create(output, PROGRAM_LIMITS)?;
            let mut index = Index { format_version: FORMAT_VERSION, platform: platform(), files: BTreeMap::new() };
            for program in programs {
                let name = program.strip_prefix(&self.cache.dir)?.to_string_lossy().into_owned();
                writer.add(&name, true, File::open(&program)?)?;
                index.files.insert(name, sha256(&program)?);
            }
            writer.add(INDEX, false, &serde_json::to_vec_pretty(&index)?[..])?;
            writer.finish()
        })
    }

    /// Puts everything in the named bundle into the cache, once every checksum has been verified.
    pub fn install_bundle(&self) -> Result<()> {
        let Some(bundle) = &self.bundle else { return Ok(()) };
        let install = || {
            fs::create_dir_all(&self.cache.dir)?;
            let scratch = tempfile::Builder::new().prefix(".bundle-").tempdir_in(&self.cache.dir)?;
            let _removes_it_if_killed = super::supervisor::Supervisor::new(Some(scratch.path()))?;
            archive::extract(bundle, scratch.path(), PROGRAM_LIMITS)?;
            let index: Index =
                serde_json::from_slice(&fs::read(scratch.path().join(INDEX)).context(msg!("archive-damaged"))?)?;
            ensure!(index.format_version <= FORMAT_VERSION, msg!("format-newer", path = &bundle.display()));
            ensure!(index.platform == platform(), msg!("bundle-platform", theirs = &index.platform, ours = platform()));
            for (name, expected) in &index.files {
                let belongs = paths::join(".", name) == *name
                    && matches!(
                        (name.split('/').next(), name.split('/').count()),
                        (Some("engines"), 3) | (Some("packages"), 6)
                    );
                ensure!(belongs, msg!("archive-escapes", name = name));
                let found = sha256(&scratch.path().join(name)).context(msg!("archive-damaged"))?;
                ensure!(found == *expected, msg!("checksum-wrong", name = name));
            }
            for name in index.files.keys() {
                make_executable(&scratch.path().join(name))?;
                self.cache.entry(paths::parent(name), |draft, _| {
                    link_or_copy(&scratch.path().join(name), &draft.join(paths::name(name)))
                })?;
            }
            Ok(())
        };
        self.with_progress(msg!("install-progress", what = &bundle.display()), install)
            .with_context(|| msg!("bundle-unusable", path = &bundle.display()))
    }
}

//! Each lab's mirror. It holds exactly the versions that the lab lists, because lessons depend on what is missing.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::cache::link_or_copy;
use super::{Engine, Toolbox};
use crate::lab::{Lab, Package};
use crate::terraform::cli_config::platform;
use crate::terraform::value::Value;
use crate::workspace::digest_of;

pub struct Mirror {
    pub dir: PathBuf,
    /// For the learner's engine: the mirror and nothing else.
    pub configuration: PathBuf,
    /// For tflab's own plans: the lab's providers straight from the cache, whatever the workspace has installed.
    pub plan_configuration: PathBuf,
}

fn folder_of(package: &Package) -> String {
    format!("{}/{}/{}", package.address, package.version, platform())
}

fn quoted(text: &str) -> String {
    Value::String(text.into()).to_string()
}

impl Toolbox {
    pub(super) fn mirror_for(&self, lab: &Lab, engine: &Engine) -> Result<Mirror> {
        // The configuration names the cache by its path, which may have moved.
        let name = format!("labs/{}-{:08x}", lab.name, digest_of((&lab.packages, &self.cache.dir)) as u32);
        let dir = self.cache.dir.join(&name).join("mirror");
        let home = self.cache.entry(&name, |draft, _| {
            fs::create_dir_all(draft.join("mirror"))?;
            let mut newest: BTreeMap<_, &Package> = BTreeMap::new();
            for package in &lab.packages {
                let program = format!("terraform-provider-{}_v{}", package.address.kind(), package.version);
                for entry in fs::read_dir(self.install_package(package, engine)?)?.take(1) {
                    link_or_copy(&entry?.path(), &draft.join("mirror").join(folder_of(package)).join(&program))?;
                }
                let held = newest.entry(&package.address).or_insert(package);
                *held = std::cmp::max_by_key(*held, package, |package| &package.version);
            }
            let method = format!("  filesystem_mirror {{\n    path = {}\n  }}\n", quoted(&dir.to_string_lossy()));
            let entry = |package: &&Package| format!("    {} = {}\n", quoted(package.address.as_str()), quoted(&dir.join(folder_of(package)).to_string_lossy()));
            let overrides: String = newest.values().map(entry).collect();
            fs::write(draft.join("cli.tfrc"), format!("disable_checkpoint = true\n\nprovider_installation {{\n{method}}}\n"))?;
            Ok(fs::write(draft.join("plan.tfrc"), format!("disable_checkpoint = true\n\nprovider_installation {{\n  dev_overrides {{\n{overrides}  }}\n{method}}}\n"))?)
        })?;
        Ok(Mirror { dir, configuration: home.join("cli.tfrc"), plan_configuration: home.join("plan.tfrc") })
    }
}

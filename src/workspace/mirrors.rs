//! Finds the provider versions that `init` could install, by the engine's CLI configuration.

use std::collections::{BTreeMap, BTreeSet};

use super::reader::{FileKind, Reader};
use crate::snapshot::{Offer, Root};
use crate::terraform::address::Provider;
use crate::terraform::cli_config::{self, Method};
use crate::terraform::dialect::Flavor;
use crate::terraform::paths;
use crate::terraform::source::Problem;
use crate::terraform::version::Version;

type Env = BTreeMap<String, String>;

#[derive(Clone)]
pub enum Mirrors {
    /// As the engine would find them from this environment.
    Configured,
    /// A lab's mirror, whatever the caller's shell says.
    Fixed(BTreeMap<Provider, BTreeSet<Version>>),
}

impl Mirrors {
    pub(super) fn offers(
        &self,
        reader: &Reader,
        root: &Root,
        data_dir: &str,
        env: &Env,
        providers: BTreeSet<Provider>,
    ) -> BTreeMap<Provider, Offer> {
        let (dir, flavor) = (root.dir.as_str(), root.dialect.flavor);
        let with_plugin_dirs = |methods: Vec<Method>| [methods, plugin_dirs(reader, data_dir)].concat();
        let methods = match self {
            Mirrors::Configured if !providers.is_empty() => {
                configured_methods(reader, flavor, env).map(|methods| methods.map(with_plugin_dirs))
            }
            _ => Ok(None),
        };
        let offer = |provider: &Provider| match (self, &methods) {
            (Mirrors::Fixed(held), _) => {
                Offer { versions: held.get(provider).cloned().unwrap_or_default(), ..Offer::default() }
            }
            (_, Ok(Some(methods))) => {
                pooled(reader, dir, methods.iter().filter(|method| method.serves(provider, flavor)), provider)
            }
            (_, Ok(None)) => {
                // A provider found in one of these is never looked up in a registry.
                let local = pooled(reader, dir, implied_methods(flavor, env).iter(), provider);
                Offer { open_ended: local.open_ended || local.versions.is_empty(), ..local }
            }
            (_, Err(_)) => Offer { open_ended: true, ..Offer::default() },
        };
        providers.into_iter().map(|provider| (provider.clone(), offer(&provider))).collect()
    }
}

fn setting<'a>(env: &'a Env, name: &str) -> Option<&'a str> {
    env.get(name).map(String::as_str).filter(|value| !value.is_empty())
}

/// The folders that the last `init` was given with `-plugin-dir`, as the next may well be.
fn plugin_dirs(reader: &Reader, data_dir: &str) -> Vec<Method> {
    let record = reader.bytes(&paths::join(data_dir, "plugin_path")).0.ok().flatten().unwrap_or_default();
    serde_json::from_slice::<Vec<String>>(&record).into_iter().flatten().map(Method::mirror).collect()
}

fn configured_methods(reader: &Reader, flavor: Flavor, env: &Env) -> Result<Option<Vec<Method>>, Problem> {
    let read = |path: &str| reader.file(path, &FileKind::default(), |bytes| cli_config::parse(path, bytes)).0;
    if let Some(path) = setting(env, "TF_CLI_CONFIG_FILE").or(setting(env, "TERRAFORM_CONFIG")) {
        return Ok(read(path)?.and_then(|methods| Option::clone(&methods)));
    }
    let Some(home) = setting(env, "HOME") else { return Ok(None) };
    let xdg = setting(env, "XDG_CONFIG_HOME").filter(|_| flavor == Flavor::Tofu).map(|base| format!("{base}/opentofu"));
    let tofurc = (flavor == Flavor::Tofu).then(|| format!("{home}/.tofurc"));
    let candidates =
        tofurc.into_iter().chain([format!("{home}/.terraformrc")]).chain(xdg.iter().map(|dir| format!("{dir}/tofurc")));
    let mut files: Vec<_> =
        candidates.map(|path| read(&path)).find(|file| !matches!(file, Ok(None))).into_iter().collect();
    let folder =
        [format!("{home}/.terraform.d")].into_iter().chain(xdg).find_map(|dir| reader.list(&dir).ok().flatten());
    if let Some(folder) = folder {
        let names = folder.files.iter().filter(|name| name.ends_with(".tfrc") || name.ends_with(".tfrc.json"));
        files.extend(names.map(|name| read(&paths::join(&folder.real, name))));
    }
    Ok(files
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .flatten()
        .find_map(|methods| Option::clone(&methods)))
}

fn implied_methods(flavor: Flavor, env: &Env) -> Vec<Method> {
    let home = setting(env, "HOME").unwrap_or("/");
    let mut folders = vec!["terraform.d/plugins".to_owned(), format!("{home}/.terraform.d/plugins")];
    folders.extend(
        setting(env, "XDG_DATA_HOME").filter(|_| flavor == Flavor::Tofu).map(|base| format!("{base}/opentofu/plugins")),
    );
    if cfg!(target_os = "macos") {
        folders.extend([home, ""].map(|base| format!("{base}/Library/Application Support/io.terraform/plugins")));
    } else {
        let own = setting(env, "XDG_DATA_HOME").map_or(format!("{home}/.local/share"), str::to_owned);
        let shared = setting(env, "XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share").split(':');
        folders.extend([own.as_str()].into_iter().chain(shared).map(|base| format!("{base}/terraform/plugins")));
    }
    folders.into_iter().map(Method::mirror).collect()
}

fn pooled<'a>(reader: &Reader, dir: &str, methods: impl Iterator<Item = &'a Method>, provider: &Provider) -> Offer {
    let (mut offer, mut native, platform) = (Offer::default(), BTreeSet::new(), cli_config::platform());
    for method in methods {
        let listing = method
            .folder
            .as_ref()
            .map(|folder| reader.list(&paths::join(&paths::join(dir, folder), provider.as_str())));
        offer.open_ended |= listing.as_ref().is_none_or(Result::is_err);
        let Some(Ok(Some(listing))) = listing else { continue };
        let mut packages: Vec<(Version, bool)> = listing
            .files
            .iter()
            .filter_map(|name| cli_config::packed(name, provider))
            .map(|(version, built_for)| (version, built_for == platform))
            .collect();
        for (name, version) in listing.folders.iter().filter_map(|name| Some((name, name.parse::<Version>().ok()?))) {
            let Ok(Some(inside)) = reader.list(&paths::join(&listing.real, name)) else { continue };
            // A platform's folder may be a link.
            packages.extend(
                inside
                    .folders
                    .iter()
                    .chain(&inside.files)
                    .filter(|name| name.contains('_'))
                    .map(|name| (version.clone(), *name == platform)),
            );
        }
        native.extend(packages.iter().filter(|(_, runs_here)| *runs_here).map(|(version, _)| version.clone()));
        offer.versions.extend(packages.into_iter().map(|(version, _)| version));
    }
    Offer { foreign: &offer.versions - &native, ..offer }
}

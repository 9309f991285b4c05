//! Every version constraint with its origin, and what `init` will make of them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::snapshot::{Offer, Root};
use crate::terraform::address::Provider;
use crate::terraform::constraint::Constraint;
use crate::terraform::dialect::Flavor;
use crate::terraform::lock::Locked;
use crate::terraform::module::{Bound, Rule};
use crate::terraform::source::Place;
use crate::terraform::version::Version;

pub struct Versions {
    pub core: Vec<Origin>,
    /// Sorted by address. The built-in provider is not among them.
    pub providers: Vec<Needed>,
}

/// A constraint, and the first call that reaches the module that holds it.
pub struct Origin {
    pub node: usize,
    pub bound: Bound,
}

pub struct Needed {
    pub provider: Provider,
    /// Where the configuration first needs it. `None` when only state does.
    pub place: Option<Place>,
    pub origins: Vec<Origin>,
    pub combined: Constraint,
    pub locked: Option<Locked>,
    pub offer: Offer,
    pub init: Init,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Init {
    Ok(Version),
    NeedsUpgrade(Version),
    NoMatch,
    Unknown(Doubt),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Doubt {
    /// tflab does not ask registries.
    Registry,
    /// A module or the lock file was not read, and may hold more constraints.
    Incomplete,
}

impl Versions {
    pub fn of(root: &Root) -> Versions {
        let mut core = Vec::new();
        let mut found: BTreeMap<Provider, (Option<Place>, Vec<Origin>)> = BTreeMap::new();
        let mut seen = foldhash::HashSet::default();
        let mut complete = root.tree.is_complete() && root.lock.is_ok();
        for (node, _, module) in root
            .tree
            .modules()
            .filter(|(_, _, module)| !module.is_in_doubt() && seen.insert(std::ptr::from_ref(*module)))
        {
            complete &= !module.mistakes.iter().any(|(rule, _)| *rule == Rule::Constraint);
            let origin = |bound: &Bound| Origin { node, bound: bound.clone() };
            core.extend(module.core_bounds.iter().map(origin));
            let mut in_blocks: BTreeMap<&String, Vec<&Bound>> = BTreeMap::new();
            for block in &module.providers {
                in_blocks.entry(&block.reference.name).or_default().extend(&block.bound);
            }
            for (name, place) in &module.needs {
                let Some(provider) = module.provider_named(name) else { continue };
                let of_entry = module.requirements.get(name).and_then(|entry| entry.bound.as_ref());
                let of_blocks = in_blocks.remove(name).unwrap_or_default();
                found
                    .entry(provider)
                    .or_insert_with(|| (Some(place.clone()), Vec::new()))
                    .1
                    .extend(of_entry.into_iter().chain(of_blocks).map(origin));
            }
        }
        // Whether OpenTofu translates a host depends on all that the configuration requires.
        for provider in root.state().into_iter().flat_map(|state| &state.providers).filter(|_| complete) {
            let provider = translated(
                provider,
                root.dialect.flavor,
                found.get(provider).is_some_and(|(place, _)| place.is_some()),
            );
            found.entry(provider).or_default();
        }
        let needed =
            found.into_iter().filter(|(provider, _)| !provider.is_built_in()).map(|(provider, (place, origins))| {
                let combined = Constraint::all(origins.iter().map(|origin| &origin.bound.constraint));
                let locked = root.lock().and_then(|lock| lock.entry_for(&provider, root.dialect.flavor)).cloned();
                let offer = root.mirrors.get(&provider).cloned().unwrap_or_default();
                let init = match decide(&combined, locked.as_ref().map(|locked| &locked.version), &offer) {
                    Init::Ok(_) | Init::NeedsUpgrade(_) if !complete => Init::Unknown(Doubt::Incomplete),
                    init => init,
                };
                Needed { provider, place, origins, combined, locked, offer, init }
            });
        Versions { core, providers: needed.collect() }
    }

    /// The provider that the engine takes one in state to be.
    pub fn as_read_from_state(&self, provider: &Provider, flavor: Flavor) -> Provider {
        let index = self.providers.binary_search_by(|needed| needed.provider.cmp(provider));
        translated(provider, flavor, index.is_ok_and(|index| self.providers[index].place.is_some()))
    }
}

/// OpenTofu reads Terraform's registry in state as its own, unless the configuration asks for that very address.
fn translated(provider: &Provider, flavor: Flavor, required_as_is: bool) -> Provider {
    let translates = flavor == Flavor::Tofu && provider.host() == Flavor::Terraform.host() && !required_as_is;
    if translates { provider.on_host(flavor.host()) } else { provider.clone() }
}

fn best<'a>(combined: &Constraint, offer: &'a Offer) -> Option<&'a Version> {
    // The engine picks across all platforms and does not fall back.
    offer.versions.iter().rev().find(|version| combined.admits(version)).filter(|best| !offer.foreign.contains(best))
}

fn decide(combined: &Constraint, locked: Option<&Version>, offer: &Offer) -> Init {
    let usable = |version: &&Version| {
        combined.admits(version) && offer.versions.contains(version) && !offer.foreign.contains(version)
    };
    match (locked.filter(usable), best(combined, offer)) {
        (Some(kept), _) => Init::Ok(kept.clone()),
        _ if !combined.is_satisfiable() => Init::NoMatch,
        _ if offer.open_ended => Init::Unknown(Doubt::Registry),
        (None, Some(best)) if locked.is_none() => Init::Ok(best.clone()),
        (None, Some(best)) => Init::NeedsUpgrade(best.clone()),
        (None, None) => Init::NoMatch,
    }
}

impl Needed {
    /// What `init -upgrade` selects, where that can be known.
    pub fn upgrade(&self) -> Option<&Version> {
        best(&self.combined, &self.offer).filter(|_| !self.offer.open_ended && !matches!(self.init, Init::Unknown(_)))
    }

    pub fn excluded_lock(&self) -> Option<&Locked> {
        self.locked.as_ref().filter(|locked| !self.combined.admits(&locked.version))
    }

    /// The origins that cannot all hold: one, a pair, or where no pair clashes, all up to the first that tips it.
    pub fn clash(&self) -> Vec<&Origin> {
        if self.combined.is_satisfiable() {
            return Vec::new();
        }
        let fit = |origins: &[&Origin]| {
            Constraint::all(origins.iter().map(|origin| &origin.bound.constraint)).is_satisfiable()
        };
        let all: Vec<&Origin> = self.origins.iter().collect();
        let lengths: Vec<usize> = (1..=all.len()).collect();
        let tipping = lengths.partition_point(|&length| fit(&all[..length])).min(all.len() - 1);
        let last = all[tipping];
        let pairs = all[..tipping].iter().map(|&earlier| vec![earlier, last]);
        std::iter::once(vec![last]).chain(pairs).find(|group| !fit(group)).unwrap_or_else(|| all[..=tipping].to_vec())
    }
}

impl Init {
    pub fn name(&self) -> &'static str {
        match self {
            Init::Ok(_) => "ok",
            Init::NeedsUpgrade(_) => "needs-upgrade",
            Init::NoMatch => "no-match",
            Init::Unknown(_) => "unknown",
        }
    }

    pub fn selected(&self) -> Option<&Version> {
        if let Init::Ok(version) | Init::NeedsUpgrade(version) = self { Some(version) } else { None }
    }
}

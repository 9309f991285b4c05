//! What just changed and what it meant: a resource entered state, the lock moved, a value changed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::analysis::Analysis;
use crate::msg;
use crate::snapshot::{Root, StateView};
use crate::terraform::lock::LOCK_FILE;
use crate::terraform::paths;
use crate::text::Message;
use crate::workspace::Change;

/// Meanings of one change past this many are only counted.
const MEANINGS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct News {
    pub time: String,
    pub path: String,
    pub removed: bool,
    pub meanings: Vec<Message>,
}

/// Not an editor's scratch file, nor the engine's or git's bookkeeping.
pub fn is_newsworthy(path: &str) -> bool {
    let name = paths::name(path);
    let is_scratch = name.ends_with(['~', '#'])
        || name == "4913"
        || [".backup", ".swp", ".tmp", ".lock.info"].iter().any(|ending| name.ends_with(ending));
    let is_hidden = path.split('/').any(|part| part.starts_with('.') && part != "..");
    !path.starts_with('/')
        && !is_scratch
        && (!is_hidden
            || matches!(name, LOCK_FILE | "modules.json" | ".gitignore")
            || path.contains("refs/tags/") && !name.ends_with(".lock"))
}

/// `before` and `after` are the roots at the last look and at this one.
pub fn news(changes: &[Change], before: &[Arc<Analysis>], after: &[Arc<Analysis>]) -> Vec<News> {
    let latest: BTreeMap<&str, &Change> = changes
        .iter()
        .filter(|change| !change.is_folder && is_newsworthy(&change.path))
        .map(|change| (change.path.as_str(), change))
        .collect();
    let pairs = || after.iter().filter_map(|new| Some((before.iter().find(|old| old.root.dir == new.root.dir)?, new)));
    let entry = |change: &Change| {
        let mut meanings = pairs()
            .map(|(old, new)| meanings(&change.path, old, new))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        if meanings.len() > MEANINGS {
            let more = meanings.drain(MEANINGS - 1..).count();
            meanings.push(msg!("news-more", count = more));
        }
        let time = jiff::ZonedDateTime::now().strftime("%H:%M").to_string();
        News { time, path: change.path.clone(), removed: !change.exists, meanings }
    };
    latest.into_values().take(50).map(entry).collect()
}

fn meanings(path: &str, old: &Analysis, new: &Analysis) -> Vec<Message> {
    if new.root.gaps().any(|gap| gap.place.path() == path) {
        return vec![msg!("news-broken")];
    }
    if matches!(&new.root.state, StateView::Local { path: state, .. } if state == path) && old.root.knows_state() {
        let recorded = |root: &Root| {
            root.state()
                .iter()
                .flat_map(|state| &state.resources)
                .map(|found| {
                    (crate::terraform::address::qualified(&found.module, &found.name), found.configuration.clone())
                })
                .collect()
        };
        return differences(recorded(&old.root), recorded(&new.root), |name, before, after| match (before, after) {
            (None, _) => msg!("news-added", name = name),
            (_, None) => msg!("news-removed", name = name),
            (_, Some(now)) => msg!(
                "news-moved",
                name = name,
                to = now
                    .alias
                    .as_ref()
                    .map_or(now.provider.to_string(), |alias| format!("{}.{alias}", now.provider.kind()))
            ),
        });
    }
    if path == paths::join(&new.root.dir, LOCK_FILE) {
        let locked = |root: &Root| {
            root.lock()
                .iter()
                .flat_map(|lock| &lock.entries)
                .map(|(provider, locked)| (provider.to_string(), locked.version.clone()))
                .collect()
        };
        return differences(locked(&old.root), locked(&new.root), |name, _, after| {
            after.map_or(msg!("news-removed", name = paths::name(name)), |version| {
                msg!("news-moved", name = paths::name(name), to = version)
            })
        });
    }
    if paths::parent(path) != new.root.dir || !new.root.module().is_complete() {
        return Vec::new();
    }
    // Only names, since the feed stays on screen when the view goes to a projector.
    let winners = |analysis: &Analysis| {
        let variables = analysis.root.module().variables.iter().zip(&analysis.variables.declared);
        variables.map(|(variable, resolved)| (variable.name.clone(), resolved.value.clone())).collect()
    };
    differences(winners(old), winners(new), |name, before, after| match (before, after) {
        (None, _) => msg!("news-added", name = format!("var.{name}")),
        (_, None) => msg!("news-removed", name = format!("var.{name}")),
        _ => msg!("news-value", name = name),
    })
}

fn differences<T: PartialEq>(
    before: BTreeMap<String, T>,
    after: BTreeMap<String, T>,
    describe: impl Fn(&str, Option<&T>, Option<&T>) -> Message,
) -> Vec<Message> {
    let names = after.keys().chain(before.keys().filter(|name| !after.contains_key(*name)));
    names
        .filter(|name| before.get(*name) != after.get(*name))
        .map(|name| describe(name, before.get(name), after.get(name)))
        .collect()
}

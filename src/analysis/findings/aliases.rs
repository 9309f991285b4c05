//! Rules on aliases that the engine accepts and that probably hide a slip.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::{Code, Finding};
use crate::analysis::Structure;
use crate::msg;
use crate::snapshot::{Node, Root};
use crate::terraform::address::{ConfigAddress, Provider, ProviderRef};
use crate::terraform::module::{Module, Passed};
use crate::terraform::source::Place;

const ENVIRONMENTS: [&str; 17] = [
    "prod",
    "production",
    "prd",
    "nonprod",
    "preprod",
    "dev",
    "development",
    "develop",
    "stage",
    "staging",
    "stg",
    "test",
    "testing",
    "qa",
    "uat",
    "sandbox",
    "live",
];

/// An alias with the provider behind its local name, so that two names for one provider count as one.
type Alias<'a> = (Option<Provider>, &'a Option<String>);

fn resolved<'a>(module: &Module, reference: &'a ProviderRef) -> Alias<'a> {
    (module.provider_named(&reference.name), &reference.alias)
}

pub(super) fn check(root: &Root, structure: &Structure, findings: &mut Vec<Finding>) {
    for (node, module) in root.tree.distinct() {
        let blocks = module.providers.iter().map(|block| (&block.reference, &block.place));
        let aliases: Vec<(&ProviderRef, &Place)> = blocks
            .chain(module.slots().map(|(slot, place)| (slot, place)))
            .filter(|(reference, _)| reference.alias.is_some())
            .collect();
        if aliases.is_empty() {
            continue;
        }
        for block in &module.providers {
            let alias = block.reference.alias.as_deref().unwrap_or_default().to_lowercase();
            if ENVIRONMENTS.contains(&alias.trim_end_matches(|c: char| c.is_ascii_digit() || "-_".contains(c))) {
                let place = block.body.attribute("alias").map_or(&block.place, |alias| &alias.place);
                findings.push(Finding::new(
                    Code::AliasNamedForEnvironment,
                    place,
                    msg!("alias-named-for-environment", name = &block.reference),
                ));
            }
        }
        let with_aliases: HashSet<&str> = aliases.iter().map(|(reference, _)| reference.name.as_str()).collect();
        for resource in module
            .resources
            .iter()
            .filter(|resource| resource.choice.is_none() && with_aliases.contains(resource.provider.name.as_str()))
        {
            findings.push(Finding::new(
                Code::DefaultProviderImplicit,
                &resource.place,
                msg!("default-provider-implicit", resource = &resource.address, name = &resource.provider),
            ));
        }
        // The only use may be in a file that does not parse, or in a map that does not.
        if module.is_complete() && module.mistakes.is_empty() {
            unused(structure, node, module, findings);
            repeated_maps(root, node, module, &aliases, findings);
        }
    }
}

fn passed_on(module: &Module) -> impl Iterator<Item = &ProviderRef> {
    module.calls.iter().flat_map(|call| &call.providers).map(|passed| &passed.parent)
}

fn unused(structure: &Structure, node: &Node, module: &Module, findings: &mut Vec<Finding>) {
    let named: BTreeSet<&ProviderRef> = module
        .resources
        .iter()
        .map(|resource| &resource.provider)
        .chain(passed_on(module))
        .chain(module.other_uses.iter().map(|(reference, _)| reference))
        .collect();
    let used: HashSet<Alias> = named.into_iter().map(|reference| resolved(module, reference)).collect();
    // `provider::NAME::ALIAS::FUNCTION`, from the text, since the arguments of resources are not kept.
    let in_functions = LazyCell::new(|| {
        let calls = module.files.iter().flat_map(|file| file.source.text.split("provider::").skip(1));
        let names = calls.map(|call| call.split("::")).filter_map(|mut parts| parts.next().zip(parts.next()));
        names.collect::<HashSet<_>>()
    });
    for block in module.providers.iter().filter(|block| !used.contains(&resolved(module, &block.reference))) {
        let (Some(provider), Some(alias)) = resolved(module, &block.reference) else { continue };
        let in_state = structure.state.in_use.contains(&ConfigAddress {
            module: node.address.clone(),
            provider,
            alias: Some(alias.clone()),
        });
        let filled_by_caller = node.call().is_some_and(|call| call.passes(&block.reference));
        if !in_state && !filled_by_caller && !in_functions.contains(&(block.reference.name.as_str(), alias.as_str())) {
            findings.push(Finding::new(Code::AliasUnused, &block.place, msg!("alias-unused", name = &block.reference)));
        }
    }
}

fn repeated_maps(
    root: &Root,
    node: &Node,
    module: &Module,
    aliases: &[(&ProviderRef, &Place)],
    findings: &mut Vec<Finding>,
) {
    let passed: HashSet<&ProviderRef> = passed_on(module).collect();
    // The first of each provider.
    let spares = aliases.iter().rev().filter(|(alias, _)| !passed.contains(alias));
    let spares: HashMap<&String, _> = spares.map(|spare| (&spare.0.name, spare)).collect();
    // A configuration with `for_each` has many instances behind one name.
    let is_single = |entry: &Passed| module.provider_block(&entry.parent).is_none_or(|block| !block.repeated);
    let mut report = |entry: &Passed, first: &Passed| {
        if let Some((spare, place)) = spares.get(&entry.parent.name).filter(|_| is_single(entry)) {
            let finding = Finding::new(
                Code::ProvidersMapRepeated,
                &entry.place,
                msg!("providers-map-repeated", name = &entry.parent, spare = *spare),
            );
            findings.push(
                finding
                    .also(Some(&first.place), msg!("related-same-configuration"))
                    .also(Some(place), msg!("related-spare")),
            );
        }
    };
    let mut earlier_calls = HashMap::new();
    for child in node.children.iter().map(|&child| &root.tree.nodes[child]) {
        let Some(call) = child.call() else { continue };
        let mut entries: Vec<&Passed> = call.providers.iter().collect();
        let mut earlier_slots = HashMap::new();
        for &entry in &entries {
            earlier_slots.insert(&entry.parent, entry).into_iter().for_each(|first| report(entry, first));
        }
        entries.sort_by_key(|entry| &entry.child);
        let source =
            if child.module.is_some() && child.record.as_ref().is_none_or(|record| record.source.starts_with('.')) {
                &child.dir
            } else {
                &child.source_text
            };
        for group in entries.chunk_by(|a, b| a.child.name == b.child.name) {
            let map: Vec<_> = group.iter().map(|entry| (&entry.child, &entry.parent)).collect();
            let first = *earlier_calls.entry((source, map)).or_insert(group[0]);
            if !std::ptr::eq(first, group[0]) {
                report(group[0], first);
            }
        }
    }
}

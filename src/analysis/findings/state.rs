//! Rules that hold state against the configuration.

use std::collections::{HashMap, HashSet};

use super::{Code, Finding};
use crate::analysis::Structure;
use crate::analysis::wiring::Target;
use crate::msg;
use crate::snapshot::{Root, StateView};
use crate::terraform::address::{ConfigAddress, qualified, split_module};
use crate::terraform::module::{Mode, Module, Move, Resource};
use crate::terraform::source::Place;

pub(super) fn check(root: &Root, structure: &Structure, findings: &mut Vec<Finding>) {
    findings.extend(moves_from_what_is_still_there(root.module()));
    let (StateView::Local { path, .. }, Some(_)) = (&root.state, root.state()) else { return };
    let mut new_blocks: HashMap<&str, (usize, &Resource)> = HashMap::new();
    for route in &structure.wiring.routes {
        let node = &root.tree.nodes[route.node];
        let Some(module) = &node.module else { continue };
        for (&position, resource) in route.resources.iter().map(|position| (position, &module.resources[*position])) {
            match (structure.state.record(route.node, position), structure.wiring.configuration(route)) {
                (Some(record), Some(configured)) if record.drifted => {
                    let message = msg!(
                        "provider-drift",
                        resource = qualified(&node.address, &resource.address),
                        configured = &configured.address,
                        recorded = &record.configuration
                    );
                    findings.push(Finding::new(
                        Code::ProviderDrift,
                        resource.choice.as_ref().unwrap_or(&resource.place),
                        message,
                    ));
                }
                (None, _) if resource.mode == Mode::Managed && !structure.state.leftovers.is_empty() => {
                    new_blocks.entry(&resource.address).or_insert((route.node, resource));
                }
                _ => {}
            }
        }
    }
    let nodes: HashMap<&str, usize> =
        root.tree.nodes.iter().enumerate().map(|(index, node)| (node.address.as_str(), index)).collect();
    let exists = |configuration: &ConfigAddress| match nodes.get(configuration.module.as_str()) {
        Some(0) if configuration.alias.is_none() => true,
        Some(&node) if root.tree.nodes[node].module.as_ref().is_none_or(|module| !module.is_complete()) => true,
        Some(&node) => structure.wiring.entry(node, &configuration.provider, &configuration.alias) != Target::Undefined,
        None => false,
    };
    let removed: HashSet<String> = (root.tree.modules())
        .flat_map(|(_, node, module)| module.removed.iter().map(|from| qualified(&node.address, from)))
        .collect();
    let is_removed = |address: &str| {
        let mut ends = address.match_indices('.').map(|(at, _)| at).chain([address.len()]);
        ends.any(|end| removed.contains(&address[..end]))
    };
    for leftover in &structure.state.leftovers {
        if !exists(&leftover.configuration) {
            findings.push(Finding::new(
                Code::ProviderOrphaned,
                &Place::file(path),
                msg!("provider-orphaned", resource = &leftover.address, configuration = &leftover.configuration),
            ));
        }
        if let Some(&(node, resource)) = new_blocks.get(split_module(&leftover.address).1)
            && !is_removed(&leftover.address)
        {
            let (from, to) = (&leftover.address, qualified(&root.tree.nodes[node].address, &resource.address));
            let mut calls = root.tree.ancestry(node).filter_map(|(_, node)| node.call());
            // A block without the calls' keys would move nothing.
            let message = if leftover.instance.starts_with(from.as_str())
                && calls.all(|call| call.count.is_none() && call.for_each.is_none())
            {
                msg!("moved-missing", from = from, to = to)
            } else {
                msg!("moved-missing-keys", from = from, to = to, instance = &leftover.instance)
            };
            findings.push(Finding::new(Code::MovedMissing, &resource.place, message));
        }
    }
}

/// In the root only, since a called module may have no instance.
fn moves_from_what_is_still_there(root: &Module) -> Vec<Finding> {
    if root.moves.is_empty() {
        return Vec::new();
    }
    let resources = root.resources.iter().map(|resource| (resource.address.clone(), &resource.place));
    let calls = root.calls.iter().map(|call| (format!("module.{}", call.name), &call.place));
    let declared: HashMap<String, &Place> = resources.chain(calls).collect();
    let whole = root.moves.iter().filter(|moved| !moved.to.ends_with(']'));
    let finding = |moved: &Move| {
        let block = *declared.get(&moved.from)?;
        let finding = Finding::new(Code::Syntax, &moved.place, msg!("moved-still-there", from = &moved.from));
        Some(finding.also(Some(block), msg!("related-declared")))
    };
    whole.filter_map(finding).collect()
}

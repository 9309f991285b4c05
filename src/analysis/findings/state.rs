//! Rules that hold state against the configuration.

use std::collections::HashMap;

use super::{Code, Finding};
use crate::analysis::Structure;
use crate::analysis::wiring::Target;
use crate::msg;
use crate::snapshot::{Root, StateView};
use crate::terraform::address::{ConfigAddress, qualified, split_module};
use crate::terraform::module::{Mode, Resource};
use crate::terraform::source::Place;

pub(super) fn check(root: &Root, structure: &Structure, findings: &mut Vec<Finding>) {
    let (StateView::Local { path, .. }, Some(_)) = (&root.state, root.state()) else { return };
    let mut new_blocks: HashMap<&str, (&str, &Resource)> = HashMap::new();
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
                    new_blocks.entry(&resource.address).or_insert((&node.address, resource));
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
    for leftover in &structure.state.leftovers {
        if !exists(&leftover.configuration) {
            findings.push(Finding::new(
                Code::ProviderOrphaned,
                &Place::file(path),
                msg!("provider-orphaned", resource = &leftover.address, configuration = &leftover.configuration),
            ));
        }
        if let Some((module, resource)) = new_blocks.get(split_module(&leftover.address).1) {
            findings.push(Finding::new(
                Code::MovedMissing,
                &resource.place,
                msg!("moved-missing", from = &leftover.address, to = qualified(module, &resource.address)),
            ));
        }
    }
}

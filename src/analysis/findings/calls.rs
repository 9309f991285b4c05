//! Rules on module calls: their sources, versions and inputs.

use std::collections::HashSet;

use super::{Code, Finding, room};
use crate::analysis::Structure;
use crate::msg;
use crate::snapshot::{Node, Root, Trouble};
use crate::terraform::constraint::Constraint;
use crate::terraform::eval;
use crate::terraform::module::{Call, Module};
use crate::terraform::module_source::ModuleSource;

pub(super) fn check(root: &Root, _: &Structure, findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    for (node, call) in root.tree.nodes.iter().filter_map(|node| Some((node, node.call()?))) {
        let place = call.source.as_ref().map_or(call.place.clone(), |source| source.value_place());
        match &node.trouble {
            Some(Trouble::Stale(message)) => findings.push(Finding::new(Code::ModuleStale, &place, message.clone())),
            Some(Trouble::Invalid(message)) => {
                findings.push(Finding::new(Code::ModuleInvalid, &place, message.clone()))
            }
            Some(Trouble::Unknown(_)) | None => {}
        }
        if seen.insert(std::ptr::from_ref(call)) {
            findings.extend(version(node, call));
            node.module.iter().for_each(|module| inputs(call, module, findings));
        }
    }
}

fn version(node: &Node, call: &Call) -> Option<Finding> {
    let source_place = call.source.as_ref()?.value_place();
    let given = call.version.as_ref().map(|version| (eval::constant(&version.value).ok(), version.value_place()));
    match (node.source.as_ref()?, given.filter(|(value, _)| value.as_ref().is_none_or(|value| !value.is_null()))) {
        (ModuleSource::Registry { .. }, None) => {
            Some(Finding::new(Code::ModuleUnpinned, &source_place, msg!("module-no-version", name = &call.name)))
        }
        (ModuleSource::Registry { .. }, Some((value, place))) => match Constraint::loose(&value?.text()?) {
            Ok(constraint) => (!constraint.has_upper_bound())
                .then(|| Finding::new(Code::ModuleUnpinned, &place, msg!("module-no-upper-bound", name = &call.name))),
            Err(message) => Some(Finding::new(Code::ConstraintInvalid, &place, message)),
        },
        (_, Some((_, place))) => Some(Finding::new(Code::ModuleInvalid, &place, msg!("module-version-on-source"))),
        (ModuleSource::Remote(remote), None) if remote.is_git() && !remote.is_pinned() => {
            let message = remote.git_ref().map_or(msg!("module-no-ref", name = &call.name), |branch| {
                msg!("module-branch", name = &call.name, branch = branch)
            });
            Some(Finding::new(Code::ModuleUnpinned, &source_place, message))
        }
        _ => None,
    }
}

fn inputs(call: &Call, module: &Module, findings: &mut Vec<Finding>) {
    for input in call.inputs.iter().filter(|input| module.is_complete() && module.variable(&input.name).is_none()) {
        findings.push(Finding::new(
            Code::ModuleInvalid,
            &input.place,
            msg!("module-unknown-input", module = &call.name, name = &input.name),
        ));
    }
    let given: HashSet<&str> = call.inputs.iter().map(|input| input.name.as_str()).collect();
    let required = module.variables.iter().filter(|variable| variable.default.is_none());
    for variable in required.filter(|variable| !given.contains(variable.name.as_str())).take(room(findings)) {
        let finding = Finding::new(
            Code::ModuleInvalid,
            &call.place,
            msg!("module-missing-input", module = &call.name, name = &variable.name),
        );
        findings.push(finding.also(Some(&variable.place), msg!("related-declared")));
    }
}

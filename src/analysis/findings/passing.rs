//! Rules on how provider configurations get from one module to the next.

use super::{Code, Finding, Severity, room};
use crate::analysis::Structure;
use crate::analysis::wiring::{Target, Wiring};
use crate::msg;
use crate::snapshot::Root;
use crate::terraform::address::Provider;
use crate::terraform::module::{Call, Module, Passed};

/// A call whose two sides were both read.
struct Edge<'a> {
    root: &'a Root,
    wiring: &'a Wiring,
    parent: usize,
    caller: &'a Module,
    call: &'a Call,
    child: &'a Module,
}

pub(super) fn check(root: &Root, structure: &Structure, findings: &mut Vec<Finding>) {
    let (tree, wiring) = (&root.tree, &structure.wiring);
    for (index, node) in tree.nodes.iter().enumerate() {
        let Some((parent, call)) = &node.caller else { continue };
        let Some(caller) = tree.nodes[*parent].module.as_deref() else { continue };
        let Some(child) = node.module.as_deref() else {
            // Whatever the module turns out to be, the caller must have what it passes.
            let aliased = call.providers.iter().filter(|passed| passed.parent.alias.is_some());
            findings.extend(aliased.filter_map(|passed| missing_parent(root, wiring, *parent, caller, passed)));
            continue;
        };
        let edge = Edge { root, wiring, parent: *parent, caller, call, child };
        findings.extend(call.providers.iter().filter_map(|passed| edge.entry(passed)));
        if !call.providers_in_doubt {
            edge.empty_slots(findings);
            edge.own_blocks(index, findings);
        }
    }
    for route in wiring.routes.iter().filter(|route| route.target == Target::Undefined) {
        let Some(module) = &tree.nodes[route.node].module else { continue };
        let message = match (module.has_slot(&route.reference), route.node) {
            (true, 0) => msg!("provider-undefined-slot", name = &route.reference),
            // The call is at fault, and has its own finding.
            (true, _) => continue,
            (false, _) => msg!("provider-undefined", name = &route.reference),
        };
        let choices = route.resources.iter().filter_map(|&position| module.resources[position].choice.as_ref());
        findings.extend(choices.map(|place| Finding::new(Code::ProviderUndefined, place, message.clone())));
    }
    tree.distinct().for_each(|(_, module)| own_references(module, findings));
}

/// The rules on references that one module can be held to alone.
fn own_references(module: &Module, findings: &mut Vec<Finding>) {
    let is_declared = |name| module.provider_block(name).is_some() || module.has_slot(name);
    for (name, place) in module.other_uses.iter().filter(|(name, _)| name.alias.is_some() && module.is_complete()) {
        if !is_declared(name) {
            findings.push(Finding::new(Code::ProviderUndefined, place, msg!("provider-undefined", name = name)));
        }
    }
    let choices = module.resources.iter().filter_map(|resource| Some((&resource.provider, resource.choice.as_ref()?)));
    let passed = module.calls.iter().flat_map(|call| &call.providers).map(|passed| (&passed.parent, &passed.place));
    for (name, place) in choices.chain(passed).filter(|_| !module.is_in_doubt()) {
        let message = match (module.provider_block(name).map(|block| block.repeated), place.text().contains('[')) {
            (Some(true), false) => msg!("provider-needs-key", name = name),
            (Some(false), true) => msg!("provider-takes-no-key", name = name),
            _ => continue,
        };
        findings.push(Finding::new(Code::ProviderUndefined, place, message));
    }
}

fn missing_parent(root: &Root, wiring: &Wiring, parent: usize, caller: &Module, passed: &Passed) -> Option<Finding> {
    let provider = caller.provider_named(&passed.parent.name)?;
    let in_doubt = !caller.is_complete() || root.tree.nodes[parent].call().is_some_and(|call| call.providers_in_doubt);
    if in_doubt || wiring.entry(parent, &provider, &passed.parent.alias) != Target::Undefined {
        return None;
    }
    let name = &passed.parent;
    let (code, message) = match (name.alias.is_some(), caller.has_slot(name), parent) {
        (true, true, 0) => (Code::ProviderUndefined, msg!("provider-undefined-slot", name = name)),
        (true, true, _) => return None,
        (true, false, _) => (Code::ProviderUndefined, msg!("provider-undefined", name = name)),
        (false, _, 0) => (Code::ProviderUndefined, msg!("provider-undefined-default", name = name)),
        (false, _, _) => (
            Code::ProviderNotPassed,
            msg!("provider-only-inherited", name = name, module = &root.tree.nodes[parent].address),
        ),
    };
    Some(
        Finding::new(code, &passed.place, message)
            .also(root.tree.nodes[parent].call().map(|call| &call.place), msg!("related-call")),
    )
}

impl Edge<'_> {
    fn entry(&self, passed: &Passed) -> Option<Finding> {
        let flavor = self.root.dialect.flavor;
        let (name, block) = (&passed.child, self.child.provider_block(&passed.child));
        if let Some(block) = block.filter(|block| block.configured) {
            let finding = Finding::new(
                Code::ModuleInvalid,
                &passed.place,
                msg!("module-configures-itself", module = &self.call.name, name = name),
            );
            return Some(finding.also(Some(&block.place), msg!("related-declared")));
        }
        let wanted = self.child.provider_named(&name.name)?;
        // The engine compares with the caller's requirement of the child's name, if it has one.
        let namesake = self.caller.requirements.get(&name.name).filter(|_| name.alias.is_none());
        let given =
            namesake.map_or_else(|| self.caller.provider_named(&passed.parent.name), |entry| entry.provider.clone())?;
        let mismatch = |given: Provider| {
            let (given, wanted) = (given.short(flavor), wanted.short(flavor));
            let message =
                msg!("provider-type-mismatch", parent = &passed.parent, given = given, child = name, wanted = wanted);
            Finding::new(Code::ProviderTypeMismatch, &passed.place, message)
                .also(self.child.needs.get(&name.name), msg!("related-other-requirement"))
        };
        if wanted != given {
            return Some(mismatch(given));
        }
        let declared = block.is_some()
            || self.child.has_slot(name)
            || name.alias.is_none() && self.child.requirements.contains_key(&name.name);
        if !declared && !wanted.is_default(flavor) && !wanted.is_built_in() && self.child.is_complete() {
            return Some(Finding::new(
                Code::ProviderUndefined,
                &passed.place,
                msg!("provider-undefined-in-child", module = &self.call.name, name = name),
            ));
        }
        // The engine looks the right side up under the child's provider.
        if self.wiring.entry(self.parent, &wanted, &passed.parent.alias) != Target::Undefined {
            return None;
        }
        match self.caller.provider_named(&passed.parent.name).filter(|own| *own != wanted) {
            Some(own) => Some(mismatch(own)),
            None => missing_parent(self.root, self.wiring, self.parent, self.caller, passed),
        }
    }

    fn empty_slots(&self, findings: &mut Vec<Finding>) {
        let unfilled = self.child.slots().filter(|(slot, _)| self.child.is_complete() && !self.call.passes(slot));
        let is_configured = |slot| self.child.provider_block(slot).is_some_and(|block| block.configured);
        for (slot, place) in unfilled.filter(|(slot, _)| !is_configured(slot)).take(room(findings)) {
            let finding = Finding::new(
                Code::ProviderNotPassed,
                &self.call.place,
                msg!("provider-not-passed", module = &self.call.name, name = slot),
            );
            findings.push(finding.also(Some(place), msg!("related-declared")));
        }
    }

    fn own_blocks(&self, index: usize, findings: &mut Vec<Finding>) {
        for block in self.child.providers.iter().filter(|block| block.configured || !self.call.passes(&block.reference))
        {
            let repetition = self
                .root
                .tree
                .ancestry(index)
                .find_map(|(_, node)| node.call()?.repetition())
                .filter(|_| block.configured);
            findings.push(match repetition {
                Some(argument) => Finding::new(
                    Code::ModuleOwnProvider,
                    &block.place,
                    msg!("module-own-provider-repeated", name = &block.reference, argument = &argument.name),
                )
                .with_severity(Severity::Error)
                .also(Some(&argument.place), msg!("related-call")),
                None => Finding::new(
                    Code::ModuleOwnProvider,
                    &block.place,
                    msg!("module-own-provider", name = &block.reference),
                ),
            });
        }
    }
}

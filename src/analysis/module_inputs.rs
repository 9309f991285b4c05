//! Follows values into the modules that they feed, and checks them at each module's edge.

use std::collections::BTreeMap;

use super::findings::{Code, Finding};
use super::scope::{ModuleScope, Traced, Verdict};
use super::variables::{Feed, Resolved};
use crate::msg;
use crate::snapshot::Tree;
use crate::terraform::convert::convert;
use crate::terraform::eval::Budget;
use crate::terraform::module::Call;
use crate::terraform::types::Type;
use crate::terraform::value::{SequenceKind, Value};
use crate::text::Message;

/// Instances of one call past this many are not checked.
const INSTANCES: usize = 1000;

/// The engine checks each call twice: once whatever its count, with no variable known but the one that it
/// checks, and once per instance.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Constants,
    Instances,
}

struct Walk<'a> {
    tree: &'a Tree,
    budget: &'a Budget,
    pass: Pass,
    skipped_a_call: bool,
    /// By root variable, node and input: the worst verdict of any instance.
    feeds: BTreeMap<(usize, usize, usize), Verdict>,
    findings: BTreeMap<(usize, usize), Finding>,
}

pub(super) fn check<'a>(
    tree: &'a Tree,
    scope: &ModuleScope<'a>,
    declared: &mut [Resolved],
    budget: &'a Budget,
) -> Vec<Finding> {
    let mut walk = Walk {
        tree,
        budget,
        pass: Pass::Instances,
        skipped_a_call: false,
        feeds: BTreeMap::new(),
        findings: BTreeMap::new(),
    };
    walk.calls_of(0, scope);
    if walk.skipped_a_call {
        walk.pass = Pass::Constants;
        let blind = scope.values.iter().map(|traced| Traced { value: Value::Unknown, trace: traced.trace.clone() });
        walk.calls_of(0, &ModuleScope::new(scope.module, blind.collect(), budget));
    }
    for ((root, node, input), verdict) in walk.feeds {
        let input =
            tree.nodes[node].module.as_ref().map(|module| module.variables[input].name.clone()).unwrap_or_default();
        declared[root].feeds.push(Feed { node, input, verdict });
    }
    walk.findings.into_values().collect()
}

impl<'a> Walk<'a> {
    fn calls_of(&mut self, parent: usize, scope: &ModuleScope<'a>) {
        let tree = self.tree;
        for &index in tree.nodes[parent].children.iter().filter(|_| !scope.module.is_in_doubt()) {
            let node = &tree.nodes[index];
            let Some((call, child)) = node.call().zip(node.module.as_deref()) else { continue };
            if child.is_in_doubt() || child.variables.is_empty() && node.children.is_empty() {
                continue;
            }
            let instances = if self.pass == Pass::Constants {
                vec![(Value::Unknown.into(), Value::Unknown)]
            } else {
                instances(scope, call)
            };
            self.skipped_a_call |= instances.is_empty();
            for (key, value) in instances {
                if self.budget.spend(8 + 4 * child.variables.len()).is_none() {
                    return;
                }
                scope.enter_instance(key, value);
                let (mut inner, causes) = scope.call(call, child);
                self.check_inputs(index, call, &mut inner, causes);
                self.calls_of(index, &inner);
            }
        }
    }

    fn check_inputs(&mut self, node: usize, call: &Call, inner: &mut ModuleScope, causes: Vec<Option<Message>>) {
        let hide = |traced: &mut Traced| std::mem::replace(&mut traced.value, Value::Unknown);
        let is_blind = self.pass == Pass::Constants;
        let mut hidden = inner.values.iter_mut().filter(|_| is_blind).map(hide).collect::<Vec<_>>().into_iter();
        for (input, cause) in causes.into_iter().enumerate() {
            if let Some(own) = hidden.next() {
                inner.values[input].value = own;
            }
            let verdict = cause.map_or_else(|| inner.validate(input), |cause| Verdict::Invalid { cause, rule: None });
            self.note(node, call, inner, input, verdict);
            if is_blind {
                hide(&mut inner.values[input]);
            }
        }
    }

    fn note(&mut self, node: usize, call: &Call, inner: &ModuleScope, input: usize, verdict: Verdict) {
        let variable = &inner.module.variables[input];
        if let Verdict::Invalid { cause, rule } = &verdict {
            let argument = call.inputs.iter().find(|argument| argument.name == variable.name);
            let place = argument.map_or(call.place.clone(), |argument| argument.value_place());
            let message = msg!(
                "variable-invalid-input",
                module = &self.tree.nodes[node].address,
                name = &variable.name,
                cause = cause.clone()
            );
            self.findings.entry((node, input)).or_insert_with(|| {
                Finding::new(Code::VariableInvalid, &place, message).also(rule.as_ref(), msg!("related-rule"))
            });
        }
        for &root in &inner.values[input].trace.roots {
            let held = self.feeds.entry((root, node, input)).or_insert_with(|| verdict.clone());
            let is_worse =
                matches!((&*held, &verdict), (Verdict::Valid, _) | (Verdict::Unknown, Verdict::Invalid { .. }));
            if is_worse && self.pass == Pass::Instances {
                *held = verdict.clone();
            }
        }
    }
}

/// The key and value of each instance. None when their number is unknown, since it may be zero.
fn instances(scope: &ModuleScope, call: &Call) -> Vec<(Traced, Value)> {
    let Some(argument) = call.count.as_ref().or(call.for_each.as_ref()).or(call.enabled.as_ref()) else {
        return vec![(Value::Unknown.into(), Value::Unknown)];
    };
    let Traced { value, trace } = scope.evaluate(&argument.value);
    let kind = if call.count.is_some() { Type::Number } else { Type::Any };
    let pairs: Vec<(Value, Value)> = match convert(&value, &kind) {
        Ok(Value::Number(count)) => (0..count.whole().unwrap_or(0).max(0) as usize)
            .take(INSTANCES)
            .map(|index| (index.into(), Value::Unknown))
            .collect(),
        Ok(Value::Sequence(SequenceKind::Set, keys, _)) => {
            keys.iter().take(INSTANCES).map(|key| (key.clone(), key.clone())).collect()
        }
        Ok(Value::Mapping(_, entries, _)) => {
            entries.iter().take(INSTANCES).map(|(key, value)| (Value::String(key.clone()), value.clone())).collect()
        }
        Ok(Value::Bool(true)) => vec![(Value::Unknown, Value::Unknown)],
        _ => Vec::new(),
    };
    pairs.into_iter().map(|(key, value)| (Traced { value: key, trace: trace.clone() }, value)).collect()
}

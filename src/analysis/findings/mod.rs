//! What `inspect` and the live panel point out. Each family of rules has a file, and each rule returns data.
//!
//! Invariant: an error means that the engine refuses it. What tflab cannot know is never an error.

mod aliases;
mod calls;
mod code;
mod inputs;
mod passing;
mod requirements;
mod state;

pub use code::{Code, Severity};

use std::collections::BTreeMap;

use super::Structure;
use super::variables::Variables;
use crate::msg;
use crate::snapshot::Root;
use crate::terraform::module::Rule;
use crate::terraform::source::{Fault, Place};
use crate::terraform::{limits, paths};
use crate::text::Message;

#[derive(Clone, Debug)]
pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// The place to fix. `None` for the command line.
    pub place: Option<Place>,
    /// The cause, with the fix as its second sentence.
    pub message: Message,
    pub related: Vec<(Place, Message)>,
}

impl Finding {
    pub(super) fn new(code: Code, place: &Place, message: Message) -> Finding {
        Finding { place: Some(place.clone()), ..Finding::placeless(code, message) }
    }

    fn placeless(code: Code, message: Message) -> Finding {
        Finding { code, severity: code.severity(), place: None, message, related: Vec::new() }
    }

    pub(super) fn also(mut self, place: Option<&Place>, label: Message) -> Finding {
        self.related.extend(place.map(|place| (place.clone(), label)));
        self
    }

    fn with_severity(self, severity: Severity) -> Finding {
        Finding { severity, ..self }
    }
}

pub(super) fn of_structure(root: &Root, structure: &Structure) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (rule, problem) in root.tree.distinct().flat_map(|(_, module)| &module.mistakes) {
        let code = match rule {
            Rule::Syntax => Code::Syntax,
            Rule::Constraint => Code::ConstraintInvalid,
            Rule::MetaArgument => Code::ProviderMetaArgument,
            Rule::Variable => Code::VariableInvalid,
        };
        findings.push(Finding::new(code, &problem.place, problem.message.clone()));
    }
    for family in [requirements::check, calls::check, passing::check, aliases::check, state::check] {
        family(root, structure, &mut findings);
    }
    tidy(root, findings)
}

/// `refused` holds the values that did not convert or pass validation.
pub(super) fn of_values(root: &Root, variables: &Variables, mut refused: Vec<Finding>) -> Vec<Finding> {
    inputs::check(root, variables, &mut refused);
    let broken = root
        .gaps()
        .filter(|gap| gap.fault == Fault::Invalid)
        .map(|gap| Finding::new(Code::Syntax, &gap.place, gap.message.clone()));
    tidy(root, broken.chain(refused).collect())
}

/// Sorts, drops repeats from modules that are called twice, and drops what a broken override file may undo.
fn tidy(root: &Root, mut findings: Vec<Finding>) -> Vec<Finding> {
    let in_doubt: foldhash::HashSet<&str> = root
        .tree
        .modules()
        .filter(|(_, _, module)| module.is_in_doubt())
        .map(|(_, node, _)| node.dir.as_str())
        .collect();
    let is_doubtful = |place: &Place| in_doubt.contains(paths::parent(place.path()));
    let mut seen = foldhash::HashSet::default();
    findings.retain(|finding| {
        let doubtful = finding.code != Code::Syntax
            && finding.place.iter().chain(finding.related.iter().map(|(place, _)| place)).any(is_doubtful);
        !doubtful
            && seen.insert((
                finding.place.as_ref().map(|place| (std::sync::Arc::as_ptr(&place.source), place.span)),
                finding.message.clone(),
            ))
    });
    findings.sort_by(|a, b| sort_key(a).cmp(&sort_key(b)));
    capped(findings)
}

/// How many findings one call may add. Many calls of one large module would otherwise fill the memory.
fn room(findings: &[Finding]) -> usize {
    (10 * limits::FINDINGS).saturating_sub(findings.len()).max(1)
}

/// Keeps the first findings of each kind. The last that is kept points to the next.
fn capped(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept: Vec<Finding> = Vec::new();
    let mut kinds: BTreeMap<_, (usize, usize, Option<Place>)> = BTreeMap::new();
    for finding in findings {
        let (count, last, next) = kinds.entry((finding.code.name(), finding.severity)).or_default();
        *count += 1;
        if *count <= limits::FINDINGS {
            *last = kept.len();
            kept.push(finding);
        } else if next.is_none() {
            *next = finding.place;
        }
    }
    for (_, last, next) in kinds.into_values() {
        kept[last].related.extend(next.map(|place| (place, msg!("related-more"))));
    }
    kept
}

fn sort_key(finding: &Finding) -> (Severity, bool, Option<(&str, usize)>) {
    (
        finding.severity,
        finding.code != Code::Syntax,
        finding.place.as_ref().map(|place| (place.path(), place.span.range().start)),
    )
}

//! What the engine hides, worked out from a snapshot: wiring, versions, variables and findings.
//!
//! Invariant: no file, process, clock or environment is touched here.

pub mod findings;
mod module_inputs;
mod moves;
pub mod recorded;
pub mod scope;
pub mod secrets;
pub mod variables;
pub mod versions;
pub mod wiring;

use std::sync::Arc;

use findings::{Finding, Severity};
use recorded::Comparison;
use variables::Variables;
use versions::Versions;
use wiring::Wiring;

use crate::snapshot::Root;
use crate::terraform::source::{Fault, Problem};

pub struct Analysis {
    pub root: Root,
    pub structure: Arc<Structure>,
    pub variables: Variables,
    value_findings: Vec<Finding>,
}

/// The part that no variable's value changes. It is the costly part of a large root.
pub struct Structure {
    pub wiring: Wiring,
    pub state: Comparison,
    pub versions: Versions,
    findings: Vec<Finding>,
}

impl Analysis {
    /// `previous` only saves work. The result is the same without it.
    pub fn of(root: Root, previous: Option<&Analysis>) -> Analysis {
        let unchanged = previous.filter(|previous| previous.root.has_same_structure(&root));
        let structure = unchanged.map_or_else(|| Arc::new(Structure::of(&root)), |previous| previous.structure.clone());
        let (variables, value_findings) = Variables::of(&root);
        Analysis { value_findings: findings::of_values(&root, &variables, value_findings), root, structure, variables }
    }

    /// Errors first, then warnings, then notes.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        Severity::ALL.into_iter().flat_map(|severity| self.findings_of(severity))
    }

    pub fn findings_of(&self, severity: Severity) -> impl Iterator<Item = &Finding> {
        [&self.value_findings, &self.structure.findings].into_iter().flat_map(move |sorted| {
            let start = sorted.partition_point(|finding| finding.severity < severity);
            &sorted[start..sorted.partition_point(|finding| finding.severity <= severity)]
        })
    }

    /// What tflab could not look at, through no fault that the engine would find.
    pub fn unread(&self) -> impl Iterator<Item = &Problem> {
        self.root.gaps().filter(|gap| gap.fault == Fault::Unread)
    }
}

impl Structure {
    fn of(root: &Root) -> Structure {
        let wiring = Wiring::of(&root.tree);
        let versions = Versions::of(root);
        let state = Comparison::of(root, &wiring, &versions);
        let mut structure = Structure { wiring, state, versions, findings: Vec::new() };
        structure.findings = findings::of_structure(root, &structure);
        structure
    }
}

//! What was read for each of a lab's facts, and what the engine said about its plans.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::analysis::Analysis;
use crate::snapshot::Loaded;
use crate::terraform::installed::Record;
use crate::terraform::lock::Lock;
use crate::terraform::source::Problem;
use crate::terraform::state::State;
use crate::text::Message;

/// One for each of the lab's facts, in the same order.
pub enum Evidence {
    Root(Result<RootEvidence, Problem>),
    /// The error says why the plan must not be run.
    Plan(Result<PlanRequest, Problem>),
    Repository(Loaded<BTreeMap<String, String>>),
    Text(Loaded<String>),
    Lock(Loaded<Lock>),
    State(Loaded<State>),
}

pub struct RootEvidence {
    pub analysis: Arc<Analysis>,
    /// The files that resources in state manage, by the name that state gives them.
    pub managed: BTreeMap<String, Loaded<Vec<u8>>>,
    /// The versions below `.terraform/providers`, by `NAMESPACE/TYPE` of each locked provider.
    pub installed: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanRequest {
    /// A digest of every byte that the plan depends on.
    pub key: u64,
    pub dir: String,
    pub arguments: Vec<String>,
    pub workspace: String,
    /// The only module folders that the engine is told about. Each was read and vetted.
    pub modules: Vec<Record>,
    /// The learner's own engine is at work, so state may be half written.
    pub must_wait: bool,
}

/// A diagnostic's detail and values are never kept, since `file()` can put anything into them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlanOutcome {
    pub clean: bool,
    pub errors: Vec<PlanError>,
    /// Resource address and action.
    pub changes: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlanError {
    pub summary: String,
    pub position: Option<(String, usize)>,
}

/// By the request's key. The error says why the engine gave no answer.
pub type PlanResults = HashMap<u64, Result<PlanOutcome, Message>>;

impl Evidence {
    /// Why something about this fact is unknown.
    pub fn gap(&self) -> Option<&Problem> {
        match self {
            Evidence::Root(Ok(root)) => {
                root.analysis.root.gaps().chain(root.managed.values().filter_map(|file| file.as_ref().err())).next()
            }
            Evidence::Root(Err(problem))
            | Evidence::Plan(Err(problem))
            | Evidence::Repository(Err(problem))
            | Evidence::Text(Err(problem))
            | Evidence::Lock(Err(problem))
            | Evidence::State(Err(problem)) => Some(problem),
            _ => None,
        }
    }

    pub fn analysis(&self) -> Option<&Arc<Analysis>> {
        if let Evidence::Root(Ok(root)) = self { Some(&root.analysis) } else { None }
    }
}

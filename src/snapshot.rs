//! A root module as it was on disk at one moment. Analysis and grading are functions of this alone.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::terraform::address::Provider;
use crate::terraform::arguments::{Carrier, Options};
use crate::terraform::dialect::Dialect;
use crate::terraform::installed::Record;
use crate::terraform::lock::Lock;
use crate::terraform::module::{Call, Module};
use crate::terraform::module_source::ModuleSource;
use crate::terraform::source::{Place, Problem};
use crate::terraform::state::State;
use crate::terraform::syntax::Attribute;
use crate::terraform::version::Version;
use crate::text::Message;

/// A file that is there, is absent (`None`), or could not be read. Unreadable is never absent.
pub type Loaded<T> = Result<Option<Arc<T>>, Problem>;

pub struct Root {
    pub dir: String,
    /// The names in the root module's folder, sorted.
    pub names: Vec<String>,
    pub dialect: Dialect,
    pub chosen_by: Choice,
    pub tree: Tree,
    pub lock: Loaded<Lock>,
    /// The ignore rule that keeps the lock file out of git.
    pub lock_ignored_by: Option<Place>,
    pub workspace: String,
    pub state: StateView,
    /// What the engine is doing, while it holds the state's lock.
    pub busy: Option<Operation>,
    pub initialised: bool,
    pub mirrors: BTreeMap<Provider, Offer>,
    pub inputs: Inputs,
    /// Files outside the module tree that could not be read.
    pub unread: Vec<Problem>,
}

/// Why a root is read as one engine and not the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    Named,
    LockFile,
    Path,
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Apply,
    Other,
}

pub enum StateView {
    Local {
        path: String,
        content: Loaded<State>,
    },
    Remote {
        backend: String,
    },
    /// The backend may be in a file that does not parse, or its path is computed.
    Unknown,
}

/// What the configured mirrors hold of one provider.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Offer {
    pub versions: BTreeSet<Version>,
    /// Those with no package for this machine.
    pub foreign: BTreeSet<Version>,
    /// Whether a registry may hold more, which tflab never asks.
    pub open_ended: bool,
}

#[derive(Default)]
pub struct Inputs {
    pub options: Options,
    /// The default and auto files in the engine's order, then one for each `-var-file`, then those that nothing loads.
    pub files: Vec<VariableFile>,
}

pub struct VariableFile {
    pub path: String,
    pub loading: Loading,
    pub content: Loaded<Vec<Attribute>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    Default,
    Auto,
    Named(Carrier),
    Never,
}

/// Every module call, the root first and each caller before what it calls.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
}

#[derive(Default)]
pub struct Node {
    /// `module.a.module.b`, and empty for the root.
    pub address: String,
    /// `a.b`, as in `modules.json`.
    pub key: String,
    pub caller: Option<(usize, Arc<Call>)>,
    pub children: Vec<usize>,
    pub source: Option<ModuleSource>,
    pub source_text: String,
    pub dir: String,
    /// `None` when it is not installed or cannot be found.
    pub module: Option<Arc<Module>>,
    pub record: Option<Record>,
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// `init` repairs it.
    Stale(Message),
    /// The engine refuses the call.
    Invalid(Message),
    /// tflab cannot tell what it leads to.
    Unknown(Message),
}

impl Root {
    pub fn module(&self) -> &Arc<Module> {
        self.tree.nodes[0].module.as_ref().expect("the root node always has a module")
    }

    pub fn lock(&self) -> Option<&Lock> {
        self.lock.as_ref().ok()?.as_deref()
    }

    pub fn state(&self) -> Option<&Arc<State>> {
        if let StateView::Local { content: Ok(Some(state)), .. } = &self.state {
            Some(state).filter(|state| !state.encrypted)
        } else {
            None
        }
    }

    /// Whether what state holds, be it nothing, is known.
    pub fn knows_state(&self) -> bool {
        self.state().is_some() || matches!(self.state, StateView::Local { content: Ok(None), .. })
    }

    /// Every file that the engine would read and tflab could not, whoever is at fault.
    pub fn gaps(&self) -> impl Iterator<Item = &Problem> {
        let state = if let StateView::Local { content: Err(problem), .. } = &self.state { Some(problem) } else { None };
        let variable_files = self
            .inputs
            .files
            .iter()
            .filter(|file| file.loading != Loading::Never)
            .filter_map(|file| file.content.as_ref().err());
        let modules = self.tree.distinct().flat_map(|(_, module)| &module.gaps);
        modules.chain(self.lock.as_ref().err()).chain(variable_files).chain(state).chain(&self.unread)
    }

    /// Whether the two differ in nothing but the values given to variables.
    pub fn has_same_structure(&self, other: &Root) -> bool {
        let same_node = |(a, b): (&Node, &Node)| {
            a.module.as_ref().map(Arc::as_ptr) == b.module.as_ref().map(Arc::as_ptr)
                && (&a.trouble, &a.source_text, &a.record) == (&b.trouble, &b.source_text, &b.record)
        };
        let files = |root: &Root| {
            (
                root.lock().map(std::ptr::from_ref),
                root.lock.is_ok(),
                root.state().map(Arc::as_ptr),
                root.knows_state(),
                root.initialised,
            )
        };
        self.tree.nodes.len() == other.tree.nodes.len()
            && self.tree.nodes.iter().zip(&other.tree.nodes).all(same_node)
            && files(self) == files(other)
            && (&self.mirrors, &self.lock_ignored_by) == (&other.mirrors, &other.lock_ignored_by)
    }
}

impl Tree {
    /// The nodes whose module was read.
    pub fn modules(&self) -> impl Iterator<Item = (usize, &Node, &Module)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node, node.module.as_deref()?)))
    }

    /// Each module once, however often it is called, with its first node.
    pub fn distinct(&self) -> impl Iterator<Item = (&Node, &Module)> {
        let mut seen = foldhash::HashSet::default();
        self.modules()
            .filter(move |(_, _, module)| seen.insert(std::ptr::from_ref(*module)))
            .map(|(_, node, module)| (node, module))
    }

    pub fn is_complete(&self) -> bool {
        self.nodes.iter().all(|node| node.module.as_ref().is_some_and(|module| module.is_complete()))
    }

    /// The node and its callers, up to the root.
    pub fn ancestry(&self, index: usize) -> impl Iterator<Item = (usize, &Node)> {
        std::iter::successors(Some(index), |&index| self.nodes[index].caller.as_ref().map(|(parent, _)| *parent))
            .map(|index| (index, &self.nodes[index]))
    }
}

impl Node {
    pub fn call(&self) -> Option<&Call> {
        self.caller.as_ref().map(|(_, call)| &**call)
    }
}

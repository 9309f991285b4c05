//! A module: what the configuration files of one folder declare, after overrides.

mod call;
mod decode;
mod files;
mod providers;
mod variable;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use call::{Call, Passed};
pub use files::{configuration_files, is_override};
pub use providers::{Bound, ProviderBlock, Requirement};
pub use variable::{Validation, Variable};

use super::address::{Provider, ProviderRef};
use super::dialect::Dialect;
use super::source::{Place, Problem, Source};
use super::syntax::{Attribute, Block, Body};

/// A configuration file that parsed.
#[derive(Debug)]
pub struct ConfigFile {
    pub source: Arc<Source>,
    pub body: Body,
}

#[derive(Debug)]
pub struct Module {
    pub dialect: Dialect,
    pub files: Vec<Arc<ConfigFile>>,
    /// Files that could not be read or parsed. Whatever seems absent may be in one of them.
    pub gaps: Vec<Problem>,
    /// Rules broken by the blocks that were read.
    pub mistakes: Vec<(Rule, Problem)>,
    pub core_bounds: Vec<Bound>,
    pub requirements: BTreeMap<String, Requirement>,
    pub providers: Vec<ProviderBlock>,
    pub resources: Vec<Resource>,
    pub calls: Vec<Arc<Call>>,
    pub variables: Vec<Variable>,
    pub locals: BTreeMap<String, Attribute>,
    pub outputs: Vec<Block>,
    pub moves: Vec<Move>,
    /// The `from` of each `removed` block.
    pub removed: Vec<String>,
    /// The `backend`, `cloud` or `state_store` block.
    pub backend: Option<Block>,
    /// Configurations that `import`, `removed` and `action` blocks name.
    pub other_uses: Vec<(ProviderRef, Place)>,
    /// Each local name that makes the module need a provider, with the first place that does.
    pub needs: BTreeMap<String, Place>,
    provider_index: BTreeMap<ProviderRef, usize>,
    slot_names: BTreeSet<ProviderRef>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Syntax,
    Constraint,
    MetaArgument,
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

#[derive(Debug)]
pub struct Resource {
    /// Within its module: `TYPE.NAME` or `data.TYPE.NAME`.
    pub address: String,
    pub mode: Mode,
    pub place: Place,
    pub provider: ProviderRef,
    /// The `provider` argument, if there is one.
    pub choice: Option<Place>,
    pub arguments: Vec<Attribute>,
}

#[derive(Debug)]
pub struct Move {
    pub from: String,
    pub to: String,
    pub place: Place,
}

impl Module {
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// A broken override file may replace anything, so even what was read is in doubt.
    pub fn is_in_doubt(&self) -> bool {
        self.gaps.iter().any(|gap| is_override(gap.place.path()))
    }

    /// The first version constraint or provider source that does not parse.
    pub fn bad_constraint(&self) -> Option<&Problem> {
        self.mistakes.iter().find(|(rule, _)| *rule == Rule::Constraint).map(|(_, problem)| problem)
    }

    /// The provider behind a local name, unless its requirement may be in a gap or does not parse.
    pub fn provider_named(&self, name: &str) -> Option<Provider> {
        match self.requirements.get(name) {
            Some(requirement) => requirement.provider.clone(),
            None if self.is_complete() || !self.requirements.is_empty() => {
                Some(Provider::implied(name, self.dialect.flavor))
            }
            None => None,
        }
    }

    pub fn provider_block(&self, reference: &ProviderRef) -> Option<&ProviderBlock> {
        self.provider_index.get(reference).map(|&index| &self.providers[index])
    }

    /// The module's `configuration_aliases`.
    pub fn slots(&self) -> impl Iterator<Item = &(ProviderRef, Place)> {
        self.requirements.values().flat_map(|requirement| &requirement.slots)
    }

    pub fn has_slot(&self, reference: &ProviderRef) -> bool {
        self.slot_names.contains(reference)
    }

    /// Variables are kept in the order of their names.
    pub fn variable_index(&self, name: &str) -> Option<usize> {
        self.variables.binary_search_by(|variable| variable.name.as_str().cmp(name)).ok()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variable_index(name).map(|index| &self.variables[index])
    }

    fn report(&mut self, rule: Rule, problem: Problem) {
        self.mistakes.push((rule, problem));
    }
}

//! Holds state against the configuration: what each resource was last recorded with, and what has lost its block.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::moves::Moves;
use super::versions::Versions;
use super::wiring::Wiring;
use crate::snapshot::{Root, Tree};
use crate::terraform::address::{ConfigAddress, split_module, without_keys};
use crate::terraform::state::Recorded;

#[derive(Default)]
pub struct Comparison {
    /// For each node, and each resource of its module, what state holds.
    records: Vec<Vec<Option<Record>>>,
    pub leftovers: Vec<Leftover>,
    /// The configurations that state names, as the engine reads them.
    pub in_use: HashSet<ConfigAddress>,
}

#[derive(Clone)]
pub struct Record {
    /// As state has it.
    pub configuration: Arc<ConfigAddress>,
    pub drifted: bool,
}

/// A managed resource in state whose block is gone, and which no `moved` block leads to another.
pub struct Leftover {
    pub address: String,
    /// That of one of its instances, with the keys.
    pub instance: String,
    pub configuration: ConfigAddress,
}

struct Index<'a> {
    tree: &'a Tree,
    nodes: HashMap<&'a str, usize>,
    /// Built for a module when state first mentions it.
    resources: HashMap<usize, HashMap<&'a str, usize>>,
    moves: Moves<'a>,
}

impl Comparison {
    pub fn of(root: &Root, wiring: &Wiring, versions: &Versions) -> Comparison {
        let Some(state) = root.state() else { return Comparison::default() };
        let mut index = Index::of(&root.tree);
        let slots = |node: &crate::snapshot::Node| node.module.as_ref().map_or(0, |module| module.resources.len());
        let mut configured: Vec<Vec<Option<&ConfigAddress>>> =
            root.tree.nodes.iter().map(|node| vec![None; slots(node)]).collect();
        for route in &wiring.routes {
            route.resources.iter().for_each(|&position| {
                configured[route.node][position] = wiring.configuration(route).map(|found| &found.address)
            });
        }
        let mut comparison = Comparison {
            records: root.tree.nodes.iter().map(|node| vec![None; slots(node)]).collect(),
            ..Comparison::default()
        };
        let mut as_read: HashMap<*const ConfigAddress, ConfigAddress> = HashMap::default();
        let mut reported = HashSet::default();
        for recorded in state.resources.iter().filter(|recorded| recorded.instance_count > 0) {
            let configuration = as_read.entry(Arc::as_ptr(&recorded.configuration)).or_insert_with(|| ConfigAddress {
                provider: versions.as_read_from_state(&recorded.configuration.provider, root.dialect.flavor),
                ..ConfigAddress::clone(&recorded.configuration)
            });
            for block in index.blocks_of(recorded) {
                match block {
                    Ok((node, position)) => {
                        let drifted = configured[node][position].is_some_and(|wanted| wanted != configuration);
                        let record = &mut comparison.records[node][position];
                        if record.is_none() || drifted {
                            *record = Some(Record { configuration: recorded.configuration.clone(), drifted });
                        }
                    }
                    Err(instance) => {
                        let address = without_keys(&instance).into_owned();
                        if !recorded.is_data() && reported.insert(address.clone()) && index.is_surely_gone(&address) {
                            comparison.leftovers.push(Leftover {
                                address,
                                instance,
                                configuration: configuration.clone(),
                            });
                        }
                    }
                }
            }
        }
        comparison.in_use = as_read.into_values().collect();
        comparison
    }

    pub fn record(&self, node: usize, position: usize) -> Option<&Record> {
        self.records.get(node)?[position].as_ref()
    }
}

impl<'a> Index<'a> {
    fn of(tree: &'a Tree) -> Index<'a> {
        Index {
            tree,
            nodes: tree.nodes.iter().enumerate().map(|(index, node)| (node.address.as_str(), index)).collect(),
            resources: HashMap::default(),
            moves: Moves::of(tree),
        }
    }

    fn find(&mut self, module: &str, name: &str) -> Option<(usize, usize)> {
        let node = *self.nodes.get(module)?;
        let resources = &self.tree.nodes[node].module.as_ref()?.resources;
        let positions = self.resources.entry(node).or_insert_with(|| {
            resources.iter().enumerate().map(|(position, resource)| (resource.address.as_str(), position)).collect()
        });
        Some((node, *positions.get(name)?))
    }

    /// For each instance, the block that answers for it, following `moved`. Else the address at which it ends up.
    fn blocks_of(&mut self, recorded: &Recorded) -> Vec<Result<(usize, usize), String>> {
        // With no moves, all instances share one answer.
        if self.moves.is_empty() {
            let found = self.find(&without_keys(&recorded.module), &recorded.name);
            return vec![found.ok_or_else(|| recorded.instance_addresses().next().unwrap_or_default())];
        }
        let block_of = |address| {
            let destination = self.moves.destination(address);
            let bare = without_keys(&destination);
            let (module, name) = split_module(&bare);
            self.find(module, name).ok_or(destination)
        };
        recorded.instance_addresses().map(block_of).collect()
    }

    /// Whether every module that could hold its block, or a `moved` block for it, was read whole.
    fn is_surely_gone(&self, address: &str) -> bool {
        let module = split_module(address).0;
        let prefixes = module.match_indices('.').map(|(at, _)| &module[..at]).chain(["", module]);
        prefixes
            .filter_map(|prefix| self.nodes.get(prefix))
            .all(|&node| self.tree.nodes[node].module.as_ref().is_some_and(|module| module.is_complete()))
    }
}

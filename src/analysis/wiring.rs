//! Which provider configuration each resource uses, and the way by which it gets there.

use foldhash::HashMap;

use crate::snapshot::{Node, Tree};
use crate::terraform::address::{ConfigAddress, Provider, ProviderRef};
use crate::terraform::module::Module;
use crate::terraform::source::Place;

#[derive(Default)]
pub struct Wiring {
    pub configurations: Vec<Configuration>,
    /// In the order of the tree's nodes.
    pub routes: Vec<Route>,
    /// For each node, what its names lead to.
    tables: Vec<HashMap<Slot, Link>>,
}

pub struct Configuration {
    pub address: ConfigAddress,
    /// What its own module calls it.
    pub reference: ProviderRef,
    /// `None` for a default configuration that no block declares.
    pub place: Option<Place>,
    pub repeated: bool,
}

/// The resources of one module that name the same configuration.
pub struct Route {
    pub node: usize,
    pub reference: ProviderRef,
    pub target: Target,
    /// The `providers` entries on the way, from the root down.
    pub hops: Vec<Hop>,
    /// Indexes into the module's resources.
    pub resources: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Configuration(usize),
    /// Nothing of that name exists in the module.
    Undefined,
    /// It hangs on a file that does not parse, or on a mistake further up.
    Unknown,
}

/// An entry of the `providers` map of the call that leads to `node`.
#[derive(Clone, Copy)]
pub struct Hop {
    pub node: usize,
    pub entry: usize,
}

type Slot = (Provider, Option<String>);

#[derive(Clone)]
struct Link {
    target: Target,
    hops: Vec<Hop>,
}

const UNKNOWN: Link = Link { target: Target::Unknown, hops: Vec::new() };

impl Wiring {
    pub fn of(tree: &Tree) -> Wiring {
        let mut wiring = Wiring::default();
        for (index, node) in tree.nodes.iter().enumerate() {
            wiring.tables.push(HashMap::default());
            if let Some(module) = &node.module {
                wiring.fill_table(index, node, module);
            }
        }
        // Only now, because a default that the root merely implies cannot be passed on.
        let declared = wiring.tables[0].clone();
        tree.modules().for_each(|(index, _, module)| wiring.route_resources(tree, index, module));
        wiring.tables[0] = declared;
        wiring
    }

    /// What a name in a module leads to, without inheriting.
    pub fn entry(&self, node: usize, provider: &Provider, alias: &Option<String>) -> Target {
        self.tables[node].get(&(provider.clone(), alias.clone())).map_or(Target::Undefined, |link| link.target)
    }

    pub fn configuration(&self, route: &Route) -> Option<&Configuration> {
        if let Target::Configuration(index) = route.target { Some(&self.configurations[index]) } else { None }
    }

    fn declare(&mut self, index: usize, configuration: Configuration) -> Link {
        let slot = (configuration.address.provider.clone(), configuration.address.alias.clone());
        let declare = || {
            self.configurations.push(configuration);
            Link { target: Target::Configuration(self.configurations.len() - 1), hops: Vec::new() }
        };
        self.tables[index].entry(slot).or_insert_with(declare).clone()
    }

    fn declare_implied(&mut self, name: &str, provider: Provider) -> Link {
        let reference = ProviderRef { name: name.to_owned(), alias: None };
        self.declare(
            0,
            Configuration {
                address: ConfigAddress { module: String::new(), provider, alias: None },
                reference,
                place: None,
                repeated: false,
            },
        )
    }

    fn fill_table(&mut self, index: usize, node: &Node, module: &Module) {
        if let Some((parent, call)) = &node.caller {
            for (entry, passed) in call.providers.iter().enumerate() {
                let Some(provider) = module.provider_named(&passed.child.name) else { continue };
                if module.provider_block(&passed.child).is_some_and(|block| block.configured) {
                    continue;
                }
                let mut link = self.tables[*parent]
                    .get(&(provider.clone(), passed.parent.alias.clone()))
                    .cloned()
                    .unwrap_or(UNKNOWN);
                link.hops.push(Hop { node: index, entry });
                self.tables[index].insert((provider, passed.child.alias.clone()), link);
            }
        }
        for block in &module.providers {
            let Some(provider) = module.provider_named(&block.reference.name) else { continue };
            let address =
                ConfigAddress { module: node.address.clone(), provider, alias: block.reference.alias.clone() };
            self.declare(
                index,
                Configuration {
                    address,
                    reference: block.reference.clone(),
                    place: Some(block.place.clone()),
                    repeated: block.repeated,
                },
            );
        }
        if node.caller.is_none() {
            for (name, provider) in
                module.requirements.iter().filter_map(|(name, entry)| Some((name, entry.provider.clone()?)))
            {
                self.declare_implied(name, provider);
            }
        }
    }

    fn route_resources(&mut self, tree: &Tree, index: usize, module: &Module) {
        let mut route_of: HashMap<&ProviderRef, usize> = HashMap::default();
        for (position, resource) in module.resources.iter().enumerate() {
            let route = *route_of.entry(&resource.provider).or_insert_with(|| {
                let Link { target, hops } = self.resolve(tree, index, module, &resource.provider);
                self.routes.push(Route {
                    node: index,
                    reference: resource.provider.clone(),
                    target,
                    hops,
                    resources: Vec::new(),
                });
                self.routes.len() - 1
            });
            self.routes[route].resources.push(position);
        }
    }

    fn resolve(&mut self, tree: &Tree, index: usize, module: &Module, reference: &ProviderRef) -> Link {
        let Some(provider) = module.provider_named(&reference.name) else { return UNKNOWN };
        let slot = (provider, reference.alias.clone());
        for (owner, node) in tree.ancestry(index) {
            let in_doubt = node.module.as_ref().is_none_or(|module| module.is_in_doubt())
                || node.call().is_some_and(|call| call.providers_in_doubt);
            // A block in a gap would change a module's default, but the root's has the same address either way.
            let may_be_in_gap =
                node.module.as_ref().is_some_and(|module| !module.is_complete()) && (owner > 0 || slot.1.is_some());
            match self.tables[owner].get(&slot) {
                _ if in_doubt => return UNKNOWN,
                Some(link) => return link.clone(),
                None if may_be_in_gap => return UNKNOWN,
                None if slot.1.is_some() => return Link { target: Target::Undefined, hops: Vec::new() },
                None => {}
            }
        }
        self.declare_implied(slot.0.clone().kind(), slot.0)
    }
}

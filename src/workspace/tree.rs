//! Follows module calls from the root down, reading each folder once.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::reader::{FileKind, POOL, Reader, digest_of};
use crate::analysis::scope::ModuleScope;
use crate::analysis::variables::Variables;
use crate::msg;
use crate::snapshot::{Inputs, Loaded, Node, Tree, Trouble};
use crate::terraform::address::qualified;
use crate::terraform::constraint::Constraint;
use crate::terraform::dialect::Dialect;
use crate::terraform::eval::{self, Budget};
use crate::terraform::installed::Installed;
use crate::terraform::module::{Call, ConfigFile, Module, configuration_files};
use crate::terraform::module_source::ModuleSource;
use crate::terraform::source::{Place, Problem};
use crate::terraform::syntax::{self, Attribute, Detail};
use crate::terraform::{limits, paths};

pub(super) struct TreeLoader<'a> {
    pub reader: &'a Reader,
    pub dialect: &'a Dialect,
    pub detail: Detail,
}

/// What decides where a call leads, besides the call itself.
pub(super) struct Context<'a> {
    pub installed: &'a Loaded<Installed>,
    pub initialised: bool,
    pub inputs: &'a Inputs,
}

/// A module with the real path of its folder.
type Found = Result<Option<(String, Arc<Module>)>, Problem>;

impl TreeLoader<'_> {
    pub fn module(&self, dir: &str) -> Found {
        let Some(listing) = self.reader.list(dir)? else { return Ok(None) };
        let names = configuration_files(&listing.files, self.dialect.flavor);
        let paths: Vec<String> = names.into_iter().map(|name| paths::join(&listing.real, name)).collect();
        let (files, digests): (Vec<_>, Vec<u64>) = self.each(&paths, |path| self.file(path)).into_iter().unzip();
        let inputs = digest_of((&paths, digests, self.dialect));
        let module = self.reader.derived(&format!("{:?} {}", self.dialect.flavor, listing.real), inputs, || {
            Module::new(files, self.dialect)
        });
        Ok(Some((listing.real.clone(), module)))
    }

    fn file(&self, path: &str) -> (Result<Arc<ConfigFile>, Problem>, u64) {
        let (file, digest) =
            self.reader.file(path, &FileKind { variant: self.detail as u64, ..FileKind::default() }, |bytes| {
                let source = syntax::decode(path, bytes)?;
                Ok(ConfigFile { body: syntax::parse_configuration(&source, self.detail)?, source })
            });
        (file.and_then(|file| file.ok_or_else(|| Place::file(path).unread(msg!("read-dangling")))), digest)
    }

    fn each<T: Send>(&self, paths: &[String], load: impl Fn(&String) -> T + Sync + Send) -> Vec<T> {
        if paths.len() > 1 && self.reader.is_heavy(paths) {
            POOL.install(|| paths.par_iter().map(load).collect())
        } else {
            paths.iter().map(load).collect()
        }
    }

    /// The error is a limit that the tree goes past.
    pub fn tree(&self, dir: &str, root: Arc<Module>, context: &Context) -> Result<Tree, Problem> {
        let mut tree = Tree { nodes: vec![Node { dir: dir.to_owned(), module: Some(root), ..Node::default() }] };
        let mut found: HashMap<String, Found> = HashMap::new();
        let (mut level, mut resources, budget) = (0..1, 0, Budget::default());
        for depth in 0.. {
            for parent in level.clone() {
                let Some(module) = tree.nodes[parent].module.clone() else { continue };
                resources += module.resources.len() + module.providers.len();
                for call in &module.calls {
                    resources += call.providers.len();
                    within_limits(call, depth, tree.nodes.len(), resources)?;
                    let (index, node) = (tree.nodes.len(), self.locate(&tree, parent, call, context, &budget));
                    tree.nodes[parent].children.push(index);
                    tree.nodes.push(node);
                }
            }
            level = level.end..tree.nodes.len();
            if level.is_empty() {
                break;
            }
            let wanted: BTreeSet<&String> = tree.nodes[level.clone()]
                .iter()
                .map(|node| &node.dir)
                .filter(|dir| !dir.is_empty() && !found.contains_key(*dir))
                .collect();
            let wanted: Vec<String> = wanted.into_iter().cloned().collect();
            let modules = self.each(&wanted, |dir| self.module(dir));
            found.extend(wanted.into_iter().zip(modules));
            for index in level.clone() {
                if let Some(outcome) = found.get(&tree.nodes[index].dir) {
                    self.attach(&mut tree, index, outcome);
                }
            }
        }
        match tree.nodes.last().and_then(Node::call) {
            Some(call) => within_limits(call, 0, 0, resources).map(|()| tree),
            None => Ok(tree),
        }
    }

    fn attach(&self, tree: &mut Tree, index: usize, outcome: &Found) {
        let is_cycle =
            matches!(outcome, Ok(Some((real, _))) if tree.ancestry(index).skip(1).any(|(_, above)| above.dir == *real));
        let node = &mut tree.nodes[index];
        match outcome {
            _ if is_cycle => node.trouble = Some(Trouble::Invalid(msg!("module-cycle", dir = &node.dir))),
            Ok(Some((real, module))) => (node.dir, node.module) = (real.clone(), Some(module.clone())),
            Ok(None) if matches!(node.source, Some(ModuleSource::Local(_))) => {
                node.trouble = Some(Trouble::Invalid(msg!("module-folder-missing", dir = &node.dir)))
            }
            Ok(None) => node.trouble = Some(self.not_installed(&node.address)),
            Err(problem) => node.module = Some(Arc::new(Module::new(vec![Err(problem.clone())], self.dialect))),
        }
    }

    fn not_installed(&self, address: &str) -> Trouble {
        Trouble::Stale(msg!("module-not-installed", module = address, command = self.dialect.flavor.command()))
    }

    /// A node with its folder, which is empty when there is nothing to read.
    fn locate(&self, tree: &Tree, parent: usize, call: &Arc<Call>, context: &Context, budget: &Budget) -> Node {
        let (above, flavor) = (&tree.nodes[parent], self.dialect.flavor);
        let (address, key) =
            (qualified(&above.address, &format!("module.{}", call.name)), qualified(&above.key, &call.name));
        let record = context.installed.as_ref().ok().and_then(|installed| installed.as_ref()?.get(&key)).cloned();
        let mut node = Node { address, key, caller: Some((parent, call.clone())), record, ..Node::default() };
        let text_of =
            |argument: &Option<Attribute>| static_text(tree, parent, argument.as_ref()?, context.inputs, budget);
        let Some(text) = text_of(&call.source) else {
            return Node { trouble: Some(Trouble::Unknown(msg!("module-source-unknown"))), ..node };
        };
        node.source = ModuleSource::parse(&text, flavor);
        node.source_text = text;
        let changed =
            node.record.as_ref().is_some_and(|record| ModuleSource::parse(&record.source, flavor) != node.source);
        let outgrown = || {
            let (wanted, installed) =
                (Constraint::loose(&text_of(&call.version)?).ok()?, node.record.as_ref()?.version.parse().ok()?);
            (!wanted.spans(&installed)).then_some(installed)
        };
        let command = flavor.command();
        node.trouble = match (&node.source, outgrown()) {
            (None, _) => Some(Trouble::Invalid(msg!("module-source-invalid"))),
            (Some(ModuleSource::Local(_)), _) if context.installed.is_err() || !context.initialised => None,
            (_, _) if context.installed.is_err() => Some(Trouble::Unknown(msg!("installed-unreadable"))),
            (_, _) if node.record.is_none() => Some(self.not_installed(&node.address)),
            (_, _) if changed => {
                Some(Trouble::Stale(msg!("module-source-changed", module = &node.address, command = command)))
            }
            (_, Some(version)) => Some(Trouble::Stale(msg!(
                "module-version-changed",
                module = &node.address,
                version = &version,
                command = command
            ))),
            (_, None) => None,
        };
        // A download that `init` will replace says nothing about the module that is asked for.
        node.dir = match (&node.source, &node.record, &node.trouble) {
            (Some(ModuleSource::Local(path)), _, _) => paths::join(&above.dir, path),
            (_, Some(record), None) => paths::join(&tree.nodes[0].dir, &record.dir.replace('\\', "/")),
            _ => String::new(),
        };
        node
    }
}

fn within_limits(call: &Call, depth: usize, nodes: usize, resources: usize) -> Result<(), Problem> {
    let message = match () {
        () if depth >= limits::NESTING => msg!("limit-nesting", limit = limits::NESTING),
        () if nodes > limits::MODULE_CALLS => msg!("limit-calls", limit = limits::MODULE_CALLS),
        () if resources > limits::RESOURCES => msg!("limit-resources", limit = limits::RESOURCES),
        () => return Ok(()),
    };
    Err(call.place.unread(message))
}

/// A `source` or `version`, in which newer engines allow variables and local values.
fn static_text(tree: &Tree, node: usize, argument: &Attribute, inputs: &Inputs, budget: &Budget) -> Option<String> {
    if let Ok(constant) = eval::constant(&argument.value) {
        return Some(constant.text()?.to_string());
    }
    let mut path: Vec<&Node> = tree.ancestry(node).map(|(_, node)| node).collect();
    let root = path.pop()?.module.as_deref()?;
    budget.spend(64 * (root.variables.len() + path.len()))?;
    let mut scope: ModuleScope = Variables::rank(root, inputs, Vec::new()).scope(root, budget);
    for below in path.into_iter().rev() {
        scope = scope.call(below.call()?, below.module.as_deref()?).0;
    }
    let traced = scope.evaluate(&argument.value);
    Some(traced.value.text().filter(|_| !traced.trace.secret)?.to_string())
}

//! Reads one root module, and everything that the engine would read with it, into a snapshot.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::mirrors::Mirrors;
use super::reader::{FileKind, POOL, Reader};
use super::tree::{Context, TreeLoader};
use super::{ignore, state_file};
use crate::snapshot::{Choice, Inputs, Loaded, Loading, Root, StateView, VariableFile};
use crate::terraform::address::Provider;
use crate::terraform::arguments::{Flag, Invocation};
use crate::terraform::dialect::{Dialect, Flavor};
use crate::terraform::installed::Installed;
use crate::terraform::lock::{LOCK_FILE, Lock};
use crate::terraform::module::Module;
use crate::terraform::source::Problem;
use crate::terraform::syntax::Detail;
use crate::terraform::{paths, tfvars};

/// Picks the engine, given the one that wrote the lock file.
pub type EngineChoice = Arc<dyn Fn(Option<Flavor>) -> (Dialect, Choice) + Send + Sync>;

#[derive(Clone)]
pub struct RootRequest {
    pub dir: String,
    pub engine: EngineChoice,
    pub invocation: Invocation,
    pub mirrors: Mirrors,
    pub detail: Detail,
}

impl Reader {
    pub(super) fn lock_file(&self, path: &str) -> Loaded<Lock> {
        self.file(path, &FileKind::default(), |bytes| Lock::parse(path, bytes)).0
    }

    /// A folder that is absent reads as an empty module. The error is a limit that the module tree goes past.
    pub fn root(&self, request: &RootRequest) -> Result<Root, Problem> {
        let env = &request.invocation.env;
        let listing = self.list(&request.dir).ok().flatten();
        let dir = listing.as_ref().map_or(&request.dir, |listing| &listing.real);
        let names = listing.as_ref().map(|listing| listing.files.clone()).unwrap_or_default();
        let lock = self.lock_file(&paths::join(dir, LOCK_FILE));
        let (dialect, chosen_by) = (request.engine)(lock.as_ref().ok().and_then(|lock| lock.as_ref()?.writer));
        let loader = TreeLoader { reader: self, dialect: &dialect, detail: request.detail };
        let module = match loader.module(dir) {
            Ok(Some((_, module))) => module,
            failed => Arc::new(Module::new(failed.err().map(Err).into_iter().collect(), &dialect)),
        };

        let data_dir =
            paths::join(dir, env.get("TF_DATA_DIR").filter(|dir| !dir.is_empty()).map_or(".terraform", String::as_str));
        let manifest = paths::join(&data_dir, "modules/modules.json");
        let installed = self.file(&manifest, &FileKind::default(), |bytes| Installed::parse(&manifest, &bytes)).0;
        let initialised =
            !matches!(installed, Ok(None)) || matches!(self.list(&paths::join(&data_dir, "providers")), Ok(Some(_)));
        let workspace = state_file::workspace(self, &data_dir, env);
        let mut state = workspace
            .as_ref()
            .map_or(StateView::Unknown, |name| state_file::locate(self, &module, dir, &data_dir, name));
        let inputs = self.inputs(dir, &names, &request.invocation, dialect.flavor);

        let state_path = if let StateView::Local { path, .. } = &state { Some(path.clone()) } else { None };
        let read_tree =
            || loader.tree(dir, module.clone(), &Context { installed: &installed, initialised, inputs: &inputs });
        let read_state = || state_path.as_ref().map(|path| state_file::read(self, path, request.detail).0);
        let (content, tree) = if self.is_heavy(state_path.as_slice()) {
            POOL.join(read_state, read_tree)
        } else {
            (read_state(), read_tree())
        };
        if let Some((path, content)) = state_path.clone().zip(content) {
            state = StateView::Local { path, content };
        }

        let mut root = Root {
            lock_ignored_by: matches!(lock, Ok(Some(_)))
                .then(|| ignore::rule_against(self, dir, LOCK_FILE, env))
                .flatten(),
            busy: state_path.and_then(|path| state_file::operation(self, &path)),
            unread: installed.err().into_iter().chain(workspace.clone().err()).collect(),
            mirrors: Default::default(),
            dir: dir.clone(),
            tree: tree?,
            names,
            dialect,
            chosen_by,
            lock,
            workspace: workspace.unwrap_or_default(),
            state,
            initialised,
            inputs,
        };
        root.mirrors = request.mirrors.offers(self, &root, &data_dir, env, providers_of(&root));
        Ok(root)
    }

    fn inputs(&self, dir: &str, names: &[String], invocation: &Invocation, flavor: Flavor) -> Inputs {
        let options = invocation.options();
        let in_folder = |test: fn(&str) -> bool, loading| {
            names.iter().filter(move |name| test(name)).map(move |name| (name, loading))
        };
        let named = options.flags.iter().filter_map(|(flag, carrier)| {
            if let Flag::VarFile(path) = flag { Some((path, Loading::Named(*carrier))) } else { None }
        });
        let loaded = in_folder(tfvars::is_default, Loading::Default)
            .chain(in_folder(tfvars::is_auto, Loading::Auto))
            .chain(named);
        let mut files: Vec<VariableFile> = Vec::new();
        for (name, loading) in loaded.chain(in_folder(
            |name| tfvars::is_variable_file(name) || tfvars::intended_name(name).is_some(),
            Loading::Never,
        )) {
            let path = paths::join(dir, name);
            if loading != Loading::Never || !files.iter().any(|file| file.path == path) {
                let content = self
                    .file(&path, &FileKind { variant: flavor as u64, ..FileKind::default() }, |bytes| {
                        tfvars::parse(&path, bytes, flavor)
                    })
                    .0;
                files.push(VariableFile { path, loading, content });
            }
        }
        Inputs { options, files }
    }
}

/// Every provider that the analysis may ask the mirrors about.
fn providers_of(root: &Root) -> BTreeSet<Provider> {
    let configured =
        root.tree.distinct().flat_map(|(_, module)| module.needs.keys().filter_map(|name| module.provider_named(name)));
    let recorded = root
        .state()
        .into_iter()
        .flat_map(|state| &state.providers)
        .flat_map(|provider| [provider.clone(), provider.on_host(root.dialect.flavor.host())]);
    configured.chain(recorded).filter(|provider| !provider.is_built_in()).collect()
}

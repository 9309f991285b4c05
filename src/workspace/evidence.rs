//! Reads what each of a lab's facts names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::reader::{FileKind, Reader, digest_of};
use super::{EngineChoice, Mirrors, RootRequest, state_file};
use crate::analysis::Analysis;
use crate::lab::evidence::{Evidence, PlanRequest, RootEvidence};
use crate::lab::{FactKind, FileFormat, Lab, decode_text, safety};
use crate::msg;
use crate::snapshot::{Choice, Loaded, Loading, Root, StateView};
use crate::terraform::address::Provider;
use crate::terraform::arguments::Invocation;
use crate::terraform::dialect::{Dialect, Flavor};
use crate::terraform::lock::LOCK_FILE;
use crate::terraform::source::{Fault, Place, Problem};
use crate::terraform::syntax::Detail;
use crate::terraform::{limits, paths};

/// Files past this many are not followed, whether state manages them or a module may read them.
const FILES: usize = 2000;

/// Answers and saved errors are a few lines long.
const TEXT_BYTES: u64 = limits::MIB;

/// How a lab reads a root: with its own mirror, and nothing from the caller's shell.
pub fn lab_request(lab: &Lab, engine: &Dialect, dir: &str, invocation: Invocation) -> RootRequest {
    let engine = engine.clone();
    // A workspace that another engine made is read as that engine reads it.
    let choice: EngineChoice =
        Arc::new(move |writer: Option<Flavor>| match writer.filter(|writer| *writer != engine.flavor) {
            Some(flavor) => (Dialect { flavor, version: None }, Choice::LockFile),
            None => (engine.clone(), Choice::Named),
        });
    RootRequest {
        dir: dir.to_owned(),
        engine: choice,
        invocation,
        mirrors: Mirrors::Fixed(lab.mirror()),
        detail: Detail::Full,
    }
}

impl Reader {
    /// `previous` only saves work.
    pub fn evidence(&self, lab: &Lab, engine: &Dialect, previous: &[Evidence]) -> Vec<Evidence> {
        let request = |dir: &str, arguments: &[String]| {
            lab_request(lab, engine, dir, Invocation { arguments: arguments.to_vec(), ..Invocation::default() })
        };
        let read = |(index, fact): (usize, &crate::lab::Fact)| match &fact.kind {
            FactKind::Root { dir, revision, arguments } => {
                Evidence::Root(self.root_evidence(&request(dir, arguments), revision.as_deref(), previous.get(index)))
            }
            FactKind::Plan { dir, arguments } => {
                let engine = engine.clone();
                Evidence::Plan(self.plan_request(
                    lab,
                    &RootRequest {
                        engine: Arc::new(move |_| (engine.clone(), Choice::Named)),
                        ..request(dir, arguments)
                    },
                ))
            }
            FactKind::Repository { dir } => Evidence::Repository(self.refs(dir)),
            FactKind::File { format: FileFormat::Lock, path } => Evidence::Lock(self.lock_file(path)),
            FactKind::File { format: FileFormat::State, path } => {
                Evidence::State(state_file::read(self, path, Detail::Full).0)
            }
            FactKind::File { path, .. } => Evidence::Text(
                self.file(path, &FileKind { limit: TEXT_BYTES, ..FileKind::default() }, |bytes| {
                    Ok(decode_text(&bytes))
                })
                .0,
            ),
        };
        lab.facts.iter().enumerate().map(read).collect()
    }

    fn root_evidence(
        &self,
        request: &RootRequest,
        revision: Option<&str>,
        previous: Option<&Evidence>,
    ) -> Result<RootEvidence, Problem> {
        let root = match revision {
            Some(revision) => self
                .at_revision(&request.dir, revision)?
                .unwrap_or_else(|| Arc::new(Reader::in_memory(BTreeMap::new())))
                .root(request)?,
            None => self.root(request)?,
        };
        let managed = self.managed_files(&root).into_iter().map(|(name, (content, _))| (name, content)).collect();
        let providers = root.lock().filter(|_| revision.is_none()).into_iter().flat_map(|lock| lock.entries.keys());
        let installed = providers
            .map(|provider| (provider.without_host().to_owned(), self.installed_versions(&root.dir, provider)))
            .collect();
        Ok(RootEvidence {
            managed,
            installed,
            analysis: Arc::new(Analysis::of(root, previous.and_then(Evidence::analysis).map(|analysis| &**analysis))),
        })
    }

    /// Packages are large, or links into a cache, so only names are read. One that was refused leaves just a `.lock`.
    fn installed_versions(&self, dir: &str, provider: &Provider) -> Vec<String> {
        let list = |path: String| self.list(&paths::join(dir, &format!(".terraform/providers/{path}"))).ok().flatten();
        let has_package = |version: &&String| {
            list(format!("{provider}/{version}"))
                .is_some_and(|inside| inside.files.iter().chain(&inside.folders).any(|name| !name.ends_with(".lock")))
        };
        list(provider.to_string()).iter().flat_map(|listing| &listing.folders).filter(has_package).cloned().collect()
    }

    /// These change before state does during an apply, so they are held with it.
    fn managed_files(&self, root: &Root) -> BTreeMap<String, (Loaded<Vec<u8>>, u64)> {
        let StateView::Local { path: state, .. } = &root.state else { return BTreeMap::new() };
        let kind = FileKind { variant: 1, is_held: &|| state_file::is_busy(self, state), ..FileKind::default() };
        let instances =
            root.state().into_iter().flat_map(|state| &state.resources).flat_map(|recorded| &recorded.instances);
        let read = |name: &str| (name.to_owned(), self.file(&paths::join(&root.dir, name), &kind, Ok));
        instances.filter_map(|instance| instance.managed_file()).take(FILES).map(read).collect()
    }

    fn plan_request(&self, lab: &Lab, request: &RootRequest) -> Result<PlanRequest, Problem> {
        let root = self.root(request)?;
        let modules = safety::vet(&root, lab)?;
        let managed = self.managed_files(&root);
        if let Some(problem) = managed.values().find_map(|(content, _)| content.as_ref().err()) {
            return Err(Problem { fault: Fault::Unread, ..problem.clone() });
        }
        let sources: Vec<_> = root
            .tree
            .distinct()
            .flat_map(|(_, module)| &module.files)
            .map(|file| (&file.source.path, &file.source.text))
            .collect();
        let loaded = root.inputs.files.iter().filter(|file| file.loading != Loading::Never);
        let values: Vec<_> = loaded
            .flat_map(|file| file.content.iter().flatten())
            .flat_map(|entries| entries.iter())
            .map(|entry| entry.place.text())
            .collect();
        let state = if let StateView::Local { path, .. } = &root.state {
            state_file::read(self, path, Detail::Full).1
        } else {
            0
        };
        let unknown_files = if root.tree.distinct().any(|(_, module)| safety::reads_files(module)) {
            self.files_below(".", FILES)
        } else {
            Vec::new()
        };
        let others =
            unknown_files.into_iter().chain([paths::join(&root.dir, LOCK_FILE)]).map(|path| self.bytes(&path).1);
        let digests: Vec<u64> = managed.values().map(|(_, digest)| *digest).chain(others).chain([state]).collect();
        let arguments = request.invocation.arguments.clone();
        let key = digest_of((&root.dir, sources, values, digests, &arguments, &modules));
        // With no state yet, selecting a workspace would make the engine create its folder.
        let workspace = root.workspace.clone();
        if workspace != "default" && (root.state().is_none() || workspace.contains(['/', '\\'])) {
            return Err(Place::file(&root.dir).unread(msg!("plan-workspace-empty", name = &root.workspace)));
        }
        Ok(PlanRequest { key, dir: root.dir.clone(), arguments, workspace, modules, must_wait: root.busy.is_some() })
    }
}

//! What a live view is about, a lab or a bare root, and the picture of it after each look.

use std::collections::HashMap;
use std::sync::Arc;

use super::Grader;
use super::feed::{self, News};
use crate::analysis::Analysis;
use crate::lab::FactKind;
use crate::lab::grade::{Report, Status, StepReport};
use crate::snapshot::Operation;
use crate::terraform::arguments::Invocation;
use crate::terraform::paths;
use crate::terraform::source::Problem;
use crate::workspace::{Change, Reader, RootRequest, lab_request};

/// Files of a lab's workspace past this many are left out of the feed.
const SURVEYED: usize = 500;

#[derive(Clone, Default)]
pub struct Picture {
    /// The root that the panels show, as it is now.
    pub analysis: Option<Arc<Analysis>>,
    /// The same root when it last read whole, if it does not now.
    pub last_good: Option<Arc<Analysis>>,
    /// The file that does not parse, or the limit that was passed.
    pub trouble: Option<Problem>,
    pub report: Option<Report>,
    /// The steps that cannot be graded while a file does not parse. Their last verdict stands in the report.
    pub stale_steps: Vec<usize>,
    pub busy: Option<Operation>,
    pub news: Vec<News>,
    /// The system has no watches left, so changes are noticed late.
    pub is_polling: bool,
}

enum Source {
    Lab(Grader),
    Root(Reader),
}

pub struct Subject {
    source: Source,
    pub(super) request: RootRequest,
    shown: Option<Result<Arc<Analysis>, Problem>>,
    /// The roots as the feed last knew them. `None` before the first picture.
    pictured: Option<Vec<Arc<Analysis>>>,
    last_good: HashMap<String, Arc<Analysis>>,
    last_passed: HashMap<usize, StepReport>,
}

impl Subject {
    pub fn root(reader: Reader, request: RootRequest) -> Subject {
        Subject::new(Source::Root(reader), request)
    }

    /// Grading ignores this shell. The panels show its `TF_VAR_` values, as they do for any root.
    pub fn lab(grader: Grader) -> Subject {
        let mut env = super::environment_variables();
        env.retain(|name, _| name.starts_with("TF_VAR_") || name.starts_with("TF_CLI_ARGS"));
        let request = lab_request(
            &grader.setup.lab,
            &grader.setup.engine.dialect,
            ".",
            Invocation { env, ..Invocation::default() },
        );
        Subject::new(Source::Lab(grader), request)
    }

    fn new(source: Source, request: RootRequest) -> Subject {
        Subject { source, request, shown: None, pictured: None, last_good: HashMap::new(), last_passed: HashMap::new() }
    }

    pub fn reader(&self) -> &Reader {
        match &self.source {
            Source::Lab(grader) => &grader.reader,
            Source::Root(reader) => reader,
        }
    }

    pub(super) fn grader(&mut self) -> Option<&mut Grader> {
        if let Source::Lab(grader) = &mut self.source { Some(grader) } else { None }
    }

    /// Reads whatever has been marked as changed.
    pub fn look(&mut self) -> Vec<Change> {
        if let Source::Lab(grader) = &mut self.source {
            grader.look();
            grader
                .reader
                .files_below(".", SURVEYED)
                .iter()
                .filter(|path| feed::is_newsworthy(path))
                .for_each(|path| grader.reader.notice(path));
        }
        self.analyse();
        let changes = self.reader().finish_look();
        if let Some(dir) =
            changes.iter().rev().filter(|_| self.pictured.is_some()).find_map(|change| self.root_saved_in(change))
        {
            self.request.dir = dir;
            self.analyse();
        }
        changes
    }

    fn analyse(&mut self) {
        let previous = self.shown.as_ref().and_then(|shown| shown.as_deref().ok());
        self.shown = Some(self.reader().root(&self.request).map(|root| Arc::new(Analysis::of(root, previous))));
    }

    /// The lab's roots as they are in their folders, and the one that the panels show.
    fn roots(&self) -> Vec<Arc<Analysis>> {
        let facts = if let Source::Lab(grader) = &self.source {
            Some(grader.setup.lab.facts.iter().zip(&grader.evidence))
        } else {
            None
        };
        let in_folders = facts
            .into_iter()
            .flatten()
            .filter(|(fact, _)| matches!(fact.kind, FactKind::Root { revision: None, .. }))
            .filter_map(|(_, evidence)| evidence.analysis());
        self.shown.iter().flatten().chain(in_folders).cloned().collect()
    }

    /// The root that the panels should turn to. A module's folder is shown through a root that calls it.
    fn root_saved_in(&self, change: &Change) -> Option<String> {
        let (dir, name) = (paths::parent(&change.path), paths::name(&change.path));
        let is_the_engines = [".tf", ".tofu"].iter().any(|ending| name.contains(ending))
            && change.exists
            && !change.is_folder
            && feed::is_newsworthy(&change.path);
        if !is_the_engines || matches!(self.source, Source::Root(_)) {
            return None;
        }
        let caller = self
            .roots()
            .into_iter()
            .find(|root| root.root.tree.nodes[1..].iter().any(|node| node.dir == dir))
            .map(|caller| caller.root.dir.clone());
        caller
            .or_else(|| (!dir.split('/').any(|part| part == "modules")).then(|| dir.to_owned()))
            .filter(|dir| *dir != self.request.dir)
    }

    pub fn picture(&mut self, changes: &[Change]) -> Picture {
        let roots = self.roots();
        let before = self.pictured.take();
        let news = before.as_ref().map(|before| feed::news(changes, before, &roots)).unwrap_or_default();
        // What a mended file means shows against the root as it was before it broke.
        let baseline = |now: &Arc<Analysis>| {
            let earlier = before.iter().flatten().find(|earlier| earlier.root.dir == now.root.dir);
            earlier.filter(|_| now.root.gaps().next().is_some()).unwrap_or(now).clone()
        };
        self.pictured = Some(roots.iter().map(baseline).collect());
        let analysis = self.shown.iter().flatten().next().cloned();
        let limit = self.shown.as_ref().and_then(|shown| shown.as_ref().err());
        let trouble = limit.or_else(|| roots.iter().find_map(|analysis| analysis.root.gaps().next())).cloned();
        let whole = analysis.clone().filter(|analysis| analysis.root.gaps().next().is_none());
        let last_good = self.last_good.get(&self.request.dir).filter(|_| whole.is_none()).cloned();
        self.last_good
            .retain(|dir, _| roots.iter().any(|analysis| analysis.root.dir == *dir) || *dir == self.request.dir);
        self.last_good.extend(whole.map(|whole| (self.request.dir.clone(), whole)));
        let mut report = self.grader().map(|grader| grader.report());
        let mut stale_steps = Vec::new();
        for step in report.iter_mut().flat_map(|report| &mut report.steps) {
            match (step.status, self.last_passed.get(&step.number)) {
                (Status::Passed, _) => drop(self.last_passed.insert(step.number, step.clone())),
                (Status::Blocked, Some(passed)) if trouble.is_some() => {
                    stale_steps.push(step.number);
                    *step = passed.clone();
                }
                _ => drop(self.last_passed.remove(&step.number)),
            }
        }
        Picture { busy: self.busy(), analysis, last_good, trouble, report, stale_steps, news, is_polling: false }
    }

    pub(super) fn busy(&self) -> Option<Operation> {
        self.roots().iter().find_map(|analysis| analysis.root.busy)
    }
}

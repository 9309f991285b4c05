//! Labs as data: the format, the facts that a lab declares, and grading.
//!
//! Invariant: no lab's name appears in the source, and grading is a function of a snapshot alone.

pub mod action;
mod answers;
pub mod evidence;
mod facts;
mod functions;
pub mod grade;
mod manifest;
mod root_facts;
pub mod safety;
mod saved;
mod scope;
pub mod texts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use action::Action;
use include_dir::{Dir, include_dir};
pub use saved::decode as decode_text;
use texts::{Context, LabText, StepText};

use crate::msg;
use crate::panels::Panel;
use crate::terraform::address::Provider;
use crate::terraform::source::{Place, Problem};
use crate::terraform::syntax::{Attribute, Expr};
use crate::terraform::version::Version;
use crate::text::{Lang, Message};

static COURSE: Dir = include_dir!("$CARGO_MANIFEST_DIR/content/labs");

pub const MANIFEST: &str = "lab.hcl";

/// Stands in a message for a value that could not be worked out.
pub const UNFILLED: &str = "(?)";

/// The files of a lab's folder, by path.
pub type LabFiles = BTreeMap<String, Vec<u8>>;

pub struct Lab {
    pub name: String,
    pub order: usize,
    pub minutes: usize,
    /// Programs that the learner needs besides the engine.
    pub needs: Vec<String>,
    pub packages: Vec<Package>,
    pub starter: Vec<Action>,
    pub facts: Vec<Fact>,
    pub steps: Vec<Step>,
    pub files: LabFiles,
    locals: BTreeMap<String, Attribute>,
    texts: Vec<(Lang, LabText)>,
}

/// One version of a provider in the lab's mirror.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package {
    pub address: Provider,
    pub version: Version,
    /// `NAMESPACE/TYPE` of the published provider that is served under this address.
    pub published_as: String,
}

pub struct Fact {
    pub name: String,
    pub kind: FactKind,
}

pub enum FactKind {
    Root { dir: String, revision: Option<String>, arguments: Vec<String> },
    Plan { dir: String, arguments: Vec<String> },
    Repository { dir: String },
    File { format: FileFormat, path: String },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileFormat {
    Answers,
    Saved,
    Text,
    Lock,
    State,
}

pub struct Step {
    pub id: String,
    pub place: Place,
    /// The panel that teaches this step, and the folder of the root that it shows.
    pub panel: Panel,
    pub root: Option<String>,
    pub solution: Vec<Action>,
    pub checks: Vec<Check>,
    texts: Vec<(Lang, StepText)>,
}

pub struct Check {
    pub id: String,
    test: Test,
    at: Option<Arc<Expr>>,
    pub mistakes: Vec<Mistake>,
    /// Indexes of the facts that the test reads, through local values too.
    reads: BTreeSet<usize>,
}

enum Test {
    Condition(Arc<Expr>),
    Answers { file: Arc<Expr>, expect: Arc<Expr> },
}

pub struct Mistake {
    pub id: String,
    when: Arc<Expr>,
    at: Option<Arc<Expr>>,
    /// How a learner makes it, starting from the workspace as it is before the step.
    pub replay: Vec<Action>,
}

fn in_language<T>(texts: &[(Lang, T)], lang: Lang) -> &T {
    &texts.iter().find(|(own, _)| *own == lang).unwrap_or(&texts[0]).1
}

pub fn embedded_files(dir: &Dir) -> LabFiles {
    fn collect(dir: &Dir, top: &std::path::Path, files: &mut LabFiles) {
        files.extend(dir.files().filter_map(|file| {
            Some((file.path().strip_prefix(top).ok()?.to_str()?.to_owned(), file.contents().to_vec()))
        }));
        dir.dirs().for_each(|inner| collect(inner, top, files));
    }
    let mut files = LabFiles::new();
    collect(dir, dir.path(), &mut files);
    files
}

impl Lab {
    pub fn course_names() -> Vec<&'static str> {
        COURSE.dirs().filter_map(|dir| dir.path().to_str()).collect()
    }

    pub fn built_in(name: &str) -> Result<Lab, Message> {
        let dir = COURSE.dirs().find(|dir| dir.path().as_os_str() == name);
        let dir = dir.ok_or_else(|| msg!("lab-unknown", name = name, known = Lab::course_names().join(", ")))?;
        Lab::parse(name, name, embedded_files(dir)).map_err(|problem| problem.located())
    }

    /// The built-in labs, in the order in which they are meant to be taken.
    pub fn course() -> Result<Vec<Lab>, Message> {
        let mut labs = Lab::course_names().into_iter().map(Lab::built_in).collect::<Result<Vec<_>, _>>()?;
        labs.sort_by_key(|lab| lab.order);
        Ok(labs)
    }

    /// `folder` is only for naming files in messages.
    pub fn parse(name: &str, folder: &str, files: LabFiles) -> Result<Lab, Problem> {
        manifest::parse(name, folder, files)
    }

    pub fn text(&self, lang: Lang) -> &LabText {
        in_language(&self.texts, lang)
    }

    /// The folder of the first root that the lab declares.
    pub fn first_root(&self) -> Option<String> {
        self.facts
            .iter()
            .find_map(|fact| if let FactKind::Root { dir, .. } = &fact.kind { Some(dir.clone()) } else { None })
    }

    pub fn languages(&self) -> impl Iterator<Item = Lang> {
        self.texts.iter().map(|(lang, _)| *lang)
    }

    pub fn mirror(&self) -> BTreeMap<Provider, BTreeSet<Version>> {
        let mut mirror: BTreeMap<Provider, BTreeSet<Version>> = BTreeMap::new();
        for package in &self.packages {
            mirror.entry(package.address.clone()).or_default().insert(package.version.clone());
        }
        mirror
    }

    /// The files that the starter or a solution copies in, with their path in the workspace.
    pub fn overlay<'a>(
        &'a self,
        name: &str,
        context: &'a Context,
    ) -> impl Iterator<Item = (&'a str, String)> + use<'a> {
        let prefix = format!("files/{name}/");
        self.files.iter().filter_map(move |(path, bytes)| {
            Some((path.strip_prefix(&prefix)?, context.fill(&String::from_utf8_lossy(bytes))))
        })
    }
}

impl Step {
    pub fn text(&self, lang: Lang) -> &StepText {
        in_language(&self.texts, lang)
    }
}

impl FactKind {
    /// The block type that declares it, which is also its name in conditions.
    fn keyword(&self) -> &'static str {
        match self {
            FactKind::Root { .. } => "root",
            FactKind::Plan { .. } => "plan",
            FactKind::Repository { .. } => "repository",
            FactKind::File { format, .. } => format.keyword(),
        }
    }
}

impl FileFormat {
    const ALL: [FileFormat; 5] =
        [FileFormat::Answers, FileFormat::Saved, FileFormat::Text, FileFormat::Lock, FileFormat::State];

    fn keyword(self) -> &'static str {
        match self {
            FileFormat::Answers => "answers",
            FileFormat::Saved => "saved",
            FileFormat::Text => "file",
            FileFormat::Lock => "lock",
            FileFormat::State => "state",
        }
    }
}

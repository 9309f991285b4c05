//! Turns what was read into the values that a lab's conditions see. Unreadable is unknown, never absent.

use std::sync::Arc;

use super::evidence::{Evidence, PlanOutcome, RootEvidence};
use super::saved::Saved;
use super::texts::Context;
use super::{FactKind, FileFormat, root_facts};
use crate::msg;
use crate::snapshot::Loaded;
use crate::terraform::address::Provider;
use crate::terraform::lock::Lock;
use crate::terraform::paths;
use crate::terraform::source::Place;
use crate::terraform::state::State;
use crate::terraform::value::Value;
use crate::text::Message;

/// The attributes of a fact, built up one by one.
pub(super) struct Fields(Vec<(&'static str, Value)>);

impl Fields {
    pub fn in_file(path: &str) -> Fields {
        Fields(vec![("file", path.into())])
    }

    pub fn at(place: &Place) -> Fields {
        Fields::in_file(place.path()).with("line", place.has_text().then(|| place.line()))
    }

    pub fn with(mut self, name: &'static str, value: impl Into<Value>) -> Fields {
        self.0.push((name, value.into()));
        self
    }

    /// `source` is the full address, and `provider` is the same on either engine's registry.
    pub fn of_provider(self, provider: Option<&Provider>) -> Fields {
        let known = |text: Option<&str>| text.map_or(Value::Unknown, Value::from);
        self.with("source", known(provider.map(Provider::as_str)))
            .with("provider", known(provider.map(Provider::without_host)))
    }

    /// A built-in diagnosis, shown when a check that points at this fact fails.
    fn with_problem(self, problem: Option<Message>, context: &Context) -> Fields {
        self.with("problem", problem.map(|problem| problem.text(context.lang)))
    }
}

impl From<Fields> for Value {
    fn from(fields: Fields) -> Value {
        Value::object(fields.0)
    }
}

pub(super) fn value(index: usize, kind: &FactKind, evidence: &Evidence, context: &Context) -> Value {
    match (kind, evidence) {
        (_, Evidence::Root(Ok(root))) => root_facts::root(index, root, context),
        (FactKind::Repository { dir }, Evidence::Repository(Ok(refs))) => {
            let named = |prefix| {
                Value::object(
                    refs.iter()
                        .flat_map(|refs| refs.iter())
                        .filter_map(|(name, commit)| Some((name.strip_prefix(prefix)?, commit.as_str().into()))),
                )
            };
            let head = refs.as_ref().and_then(|refs| refs.get("HEAD")).map(String::as_str);
            Fields::in_file(dir)
                .with("exists", refs.is_some())
                .with("tags", named("tags/"))
                .with("branches", named("heads/"))
                .with("head", head)
                .into()
        }
        (FactKind::File { path, format }, Evidence::Text(Ok(content))) => {
            text_file(path, *format, content.as_deref().map(String::as_str), context)
        }
        (FactKind::File { path, .. }, Evidence::Lock(content)) => {
            lock(path, content, msg!("file-missing", path = path), context)
        }
        (FactKind::File { path, .. }, Evidence::State(content)) => state(path, content, None, context),
        _ => Value::Unknown,
    }
}

fn text_file(path: &str, format: FileFormat, content: Option<&str>, context: &Context) -> Value {
    let fields = Fields::in_file(path).with("exists", content.is_some()).with("text", content.unwrap_or_default());
    let missing = content.is_none().then(|| msg!("file-missing", path = path));
    if format != FileFormat::Saved {
        return fields.with_problem(missing, context).into();
    }
    let saved = Saved::parse(content.unwrap_or_default());
    let errors = Value::tuple(saved.errors.iter().map(|error| error.as_str().into()));
    fields
        .with("errors", errors)
        .with_problem(missing.or_else(|| saved.problem(path)), context)
        .with("title", saved.title)
        .into()
}

pub(super) fn lock(path: &str, content: &Loaded<Lock>, when_missing: Message, context: &Context) -> Value {
    let Ok(lock) = content else { return Value::Unknown };
    let entries = || lock.iter().flat_map(|lock| &lock.entries);
    let entry = |(provider, locked): (&Provider, &crate::terraform::lock::Locked)| -> Value {
        Fields::at(&locked.place)
            .of_provider(Some(provider))
            .with("version", locked.version.to_string())
            .with("constraints", locked.constraints.as_deref())
            .into()
    };
    // Where both registries have an entry, the one of the engine that wrote the file comes last and wins.
    let mut by_name: Vec<_> = entries().collect();
    by_name.sort_by_key(|(provider, _)| {
        lock.as_ref().and_then(|lock| lock.writer).is_some_and(|writer| writer.host() == provider.host())
    });
    Fields::in_file(path)
        .with("exists", lock.is_some())
        .with("sources", Value::object(entries().map(|found| (found.0.as_str(), entry(found)))))
        .with("providers", Value::object(by_name.into_iter().map(|found| (found.0.without_host(), entry(found)))))
        .with_problem(lock.is_none().then_some(when_missing), context)
        .into()
}

/// With `root`, each resource that manages a file also says whether that file matches.
pub(super) fn state(path: &str, content: &Loaded<State>, root: Option<&RootEvidence>, context: &Context) -> Value {
    let Some(state) = content.as_ref().ok().filter(|state| state.as_ref().is_none_or(|state| !state.encrypted)) else {
        return Value::Unknown;
    };
    let recorded = state.iter().flat_map(|state| &state.resources);
    let resources = recorded
        .flat_map(|recorded| recorded.instances.iter().map(move |instance| (recorded, instance)))
        .map(|(recorded, instance)| {
            let configuration = &recorded.configuration;
            let mut fields = Fields::in_file(path)
                .of_provider(Some(&configuration.provider))
                .with("alias", configuration.alias.as_deref())
                .with("owner", configuration.module.as_str())
                .with("module", recorded.module.as_str())
                .with("attributes", instance.attributes.clone());
            if let Some((root, name)) = root.zip(instance.managed_file()) {
                let wanted = instance.attributes.get("content").and_then(Value::as_str);
                let same = |bytes: &Option<Arc<Vec<u8>>>| {
                    bytes.as_ref().is_some_and(|bytes| wanted.is_none_or(|wanted| wanted.as_bytes() == **bytes))
                };
                let on_disk = root
                    .managed
                    .get(name)
                    .and_then(|file| file.as_ref().ok())
                    .map_or(Value::Unknown, |bytes| same(bytes).into());
                let full = paths::join(&root.analysis.root.dir, name);
                fields = fields
                    .with("path", if full.starts_with('/') { paths::relative(&context.workspace, &full) } else { full })
                    .with("on_disk", on_disk);
            }
            (recorded.instance_address(instance), Value::from(fields))
        });
    let missing = if root.is_some() {
        msg!("state-missing", path = path, command = context.flavor.command())
    } else {
        msg!("file-missing", path = path)
    };
    Fields::in_file(path)
        .with("exists", state.is_some())
        .with("resources", Value::object(resources))
        .with("outputs", Value::tuple(state.iter().flat_map(|state| &state.outputs).map(|name| name.as_str().into())))
        .with_problem(state.is_none().then_some(missing), context)
        .into()
}

pub(super) fn plan(dir: &str, outcome: &PlanOutcome, context: &Context) -> Value {
    let command = context.flavor.command();
    let position = outcome.errors.iter().find_map(|error| error.position.as_ref());
    let listed: Vec<String> =
        outcome.changes.iter().take(3).map(|(address, action)| format!("`{address}` ({action})")).collect();
    let problem = match outcome.errors.first() {
        Some(error) => Some(msg!("plan-refused", summary = &error.summary, dir = dir, command = command)),
        None if outcome.clean => None,
        None if listed.is_empty() => Some(msg!("plan-outputs-differ", dir = dir, command = command)),
        None => Some(msg!(
            "plan-has-changes",
            changes = listed.join(", "),
            count = outcome.changes.len(),
            dir = dir,
            command = command
        )),
    };
    Fields::in_file(&position.map_or(dir.to_owned(), |(file, _)| paths::join(dir, file)))
        .with("line", position.map(|(_, line)| *line))
        .with("clean", outcome.clean)
        .with("errors", Value::tuple(outcome.errors.iter().map(|error| error.summary.as_str().into())))
        .with(
            "changes",
            Value::object(outcome.changes.iter().map(|(address, action)| (address.as_str(), action.as_str().into()))),
        )
        .with_problem(problem, context)
        .into()
}

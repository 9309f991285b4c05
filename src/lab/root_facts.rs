//! A root module and its analysis, as the value that a lab's conditions see.

use std::collections::HashSet;

use super::evidence::RootEvidence;
use super::facts::{self, Fields};
use super::texts::Context;
use crate::analysis::Analysis;
use crate::analysis::findings::{Code, Finding, Severity};
use crate::analysis::scope::ModuleScope;
use crate::analysis::versions::Origin;
use crate::msg;
use crate::snapshot::{Node, Root, StateView};
use crate::terraform::address::qualified;
use crate::terraform::constraint::Constraint;
use crate::terraform::eval::{self, Budget};
use crate::terraform::lock::LOCK_FILE;
use crate::terraform::module::{Bound, Module};
use crate::terraform::module_source::ModuleSource;
use crate::terraform::paths;
use crate::terraform::syntax::Attribute;
use crate::terraform::value::{MappingKind, Value};

/// Resources and findings past this many are unknown to a lab, so that no folder can make grading slow.
const ENTRIES: usize = 5000;

/// Errors that others follow from, the deepest first.
const CAUSES: [Code; 6] = [
    Code::Syntax,
    Code::ConstraintInvalid,
    Code::CoreVersion,
    Code::ModuleInvalid,
    Code::ProviderMetaArgument,
    Code::ProviderUndefined,
];

/// With `complete` false, a missing key is unknown.
fn map<K: Into<std::sync::Arc<str>>>(complete: bool, entries: impl IntoIterator<Item = (K, Fields)>) -> Value {
    let entries: Vec<(K, Value)> =
        entries.into_iter().take(ENTRIES).map(|(key, fields)| (key, fields.into())).collect();
    Value::mapping(
        if complete && entries.len() < ENTRIES { MappingKind::Object } else { MappingKind::Partial },
        entries,
    )
}

/// With `complete` false, it ends in an unknown item.
fn list(complete: bool, items: impl IntoIterator<Item = Fields>) -> Value {
    Value::tuple(items.into_iter().take(ENTRIES).map(Value::from).chain((!complete).then_some(Value::Unknown)))
}

fn texts<T: ToString>(items: impl IntoIterator<Item = T>) -> Value {
    Value::tuple(items.into_iter().map(|item| item.to_string().into()))
}

fn references(argument: &Attribute) -> Value {
    let mut found = Vec::new();
    argument.value.walk(&mut |expr| {
        found.extend(expr.as_reference().filter(|text| expr.as_str().is_none() && text.contains('.')))
    });
    texts(found)
}

/// Values where they can be worked out, and what each argument refers to.
fn with_arguments<'a>(
    fields: Fields,
    arguments: impl Iterator<Item = &'a Attribute> + Clone,
    scope: Option<&ModuleScope>,
) -> Fields {
    let value = |argument: &Attribute| {
        scope.map_or_else(
            || eval::constant(&argument.value).unwrap_or(Value::Unknown),
            |scope| scope.evaluate(&argument.value).value,
        )
    };
    fields
        .with("arguments", Value::object(arguments.clone().map(|argument| (argument.name.as_str(), value(argument)))))
        .with("references", Value::object(arguments.map(|argument| (argument.name.as_str(), references(argument)))))
}

fn bound(bound: &Bound) -> Fields {
    Fields::at(&bound.place).with("constraint", bound.text.as_str())
}

pub(super) fn root(index: usize, evidence: &RootEvidence, context: &Context) -> Value {
    let (analysis, root) = (&*evidence.analysis, &evidence.analysis.root);
    let (module, budget) = (&**root.module(), Budget::default());
    if module.is_in_doubt() {
        return Value::Unknown;
    }
    let (whole, scope) = (module.is_complete(), analysis.variables.scope(module, &budget));
    let lock_path = paths::join(&root.dir, LOCK_FILE);
    let state = if let StateView::Local { path, content } = &root.state {
        facts::state(path, content, Some(evidence), context)
    } else {
        Value::Unknown
    };
    let outputs = module.outputs.iter().map(|output| {
        (
            output.labels[0].as_str(),
            Fields::at(&output.place)
                .with("references", output.body.attribute("value").map_or(Value::tuple([]), references)),
        )
    });
    let moves = module
        .moves
        .iter()
        .map(|moved| Fields::at(&moved.place).with("from", moved.from.as_str()).with("to", moved.to.as_str()));
    let findings =
        first_of_each_code(analysis.findings()).map(|found| (found.code.name(), finding(found, root, context)));
    let mut errors: Vec<&Finding> = first_of_each_code(analysis.findings_of(Severity::Error)).collect();
    errors.sort_by_key(|error| CAUSES.iter().position(|code| *code == error.code).unwrap_or(CAUSES.len()));
    let (exists, loaded) = (!module.files.is_empty() || !whole, root.inputs.files.iter());
    let fields = Fields::in_file(&root.dir)
        .with("exists", exists)
        .with("files", texts(&root.names))
        .with(
            "auto_files",
            texts(
                loaded
                    .filter(|file| file.loading == crate::snapshot::Loading::Auto)
                    .map(|file| paths::name(&file.path)),
            ),
        )
        .with(
            "required_versions",
            list(whole && module.bad_constraint().is_none(), module.core_bounds.iter().map(bound)),
        )
        .with("variables", variables(index, analysis))
        .with("outputs", map(whole, outputs))
        .with("moved", list(whole, moves))
        .with(
            "modules",
            map(
                whole,
                root.tree.nodes[0]
                    .children
                    .iter()
                    .map(|&child| &root.tree.nodes[child])
                    .filter_map(|node| Some((node.call()?.name.as_str(), call(node, &scope, context)?))),
            ),
        )
        .with("resources", resources(analysis, &scope))
        .with("requirements", requirements(evidence))
        .with("findings", map(true, findings))
        .with("errors", list(true, errors.into_iter().map(|error| finding(error, root, context))))
        .with(
            "lock",
            facts::lock(
                &lock_path,
                &root.lock,
                msg!("lock-file-missing", path = &lock_path, command = context.flavor.command()),
                context,
            ),
        )
        .with(
            "installed",
            Value::object(evidence.installed.iter().map(|(provider, versions)| (provider.as_str(), texts(versions)))),
        )
        .with("state", state)
        .with("problem", (!exists).then(|| msg!("root-missing", dir = &root.dir).text(context.lang)));
    with_providers(fields, module).into()
}

fn first_of_each_code<'a>(findings: impl Iterator<Item = &'a Finding>) -> impl Iterator<Item = &'a Finding> {
    let mut seen = HashSet::new();
    findings.filter(move |finding| seen.insert(finding.code))
}

fn finding(finding: &Finding, root: &Root, context: &Context) -> Fields {
    let words = [Some(finding.message.text(context.lang)), finding.message.fix(context.lang)];
    let text = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let located = finding.place.as_ref().map_or(text.clone(), |place| format!("{place}: {text}"));
    let fields = finding.place.as_ref().map_or(Fields::in_file(&root.dir), Fields::at);
    fields.with("code", finding.code.name()).with("text", text).with("located", located)
}

fn with_providers(fields: Fields, module: &Module) -> Fields {
    let unbound = if module.bad_constraint().is_some() { Value::Unknown } else { Value::NULL };
    let entries = module.requirements.iter().map(|(name, entry)| {
        let fields = Fields::at(&entry.place).of_provider(entry.provider.as_ref()).with("has_source", entry.has_source);
        (
            name.as_str(),
            fields
                .with("version", entry.bound.as_ref().map_or(unbound.clone(), |bound| bound.text.as_str().into()))
                .with("configuration_aliases", texts(entry.slots.iter().map(|(slot, _)| slot))),
        )
    });
    let blocks = module.providers.iter().map(|block| {
        let fields = Fields::at(&block.place).of_provider(module.provider_named(&block.reference.name).as_ref());
        (
            block.reference.to_string(),
            fields.with("alias", block.reference.alias.as_deref()).with("configured", block.configured),
        )
    });
    // A module has one `required_providers` block, so if that was read no gap can add to it.
    fields
        .with("required_providers", map(module.is_complete() || !module.requirements.is_empty(), entries))
        .with("providers", map(module.is_complete(), blocks))
}

fn variables(fact: usize, analysis: &Analysis) -> Value {
    let module = analysis.root.module();
    let entries =
        module.variables.iter().zip(&analysis.variables.declared).enumerate().map(|(index, (variable, resolved))| {
            let given = resolved.ladder.iter().map(|rung| {
                (
                    paths::name(&rung.label(&variable.name)).to_owned(),
                    rung.value(variable).and_then(|value| variable.prepare(&value)).unwrap_or(Value::Unknown),
                )
            });
            let fields = Fields::at(&variable.place)
                .with("id", Value::tuple([fact.into(), index.into()]))
                .with("type", variable.kind.as_ref().map(ToString::to_string))
                .with("default", variable.default.as_ref().map(|(default, _)| default.clone()))
                .with("value", resolved.value.clone())
                .with("winner", resolved.winning().map(|rung| paths::name(&rung.label(&variable.name)).to_owned()))
                .with(
                    "given",
                    Value::mapping(
                        if resolved.value == Some(Value::Unknown) { MappingKind::Partial } else { MappingKind::Object },
                        given,
                    ),
                )
                .with("validations", variable.validations.len());
            (variable.name.as_str(), fields)
        });
    map(module.is_complete(), entries)
}

fn call(node: &Node, scope: &ModuleScope, context: &Context) -> Option<Fields> {
    let call = node.call()?;
    let (kind, dir, url, revision) = match &node.source {
        Some(ModuleSource::Local(_)) => ("local", Some(node.dir.clone()), None, None),
        Some(ModuleSource::Registry { package, .. }) => ("registry", None, Some(package.as_str()), None),
        Some(ModuleSource::Remote(remote)) => {
            let inside = remote
                .url
                .strip_prefix("file://")
                .map(|path| paths::relative(&context.workspace, path))
                .filter(|path| !paths::escapes(path));
            (
                if remote.is_git() { "git" } else { "remote" },
                inside,
                Some(remote.url.trim_end_matches('/')),
                remote.git_ref(),
            )
        }
        None => ("invalid", None, None, None),
    };
    let meta = [&call.count, &call.for_each, &call.depends_on, &call.version].into_iter().flatten();
    let fields = Fields::at(&call.place)
        .with("source", node.source_text.as_str())
        .with("kind", kind)
        .with("dir", dir)
        .with("url", url)
        .with("ref", revision)
        .with("installed", node.record.is_some() && node.trouble.is_none())
        .with(
            "providers",
            Value::object(
                call.providers.iter().map(|passed| (passed.child.to_string(), passed.parent.to_string().into())),
            ),
        );
    Some(with_arguments(fields, call.inputs.iter().chain(meta), Some(scope)))
}

fn resources(analysis: &Analysis, scope: &ModuleScope) -> Value {
    let (tree, wiring) = (&analysis.root.tree, &analysis.structure.wiring);
    let uses = wiring.routes.iter().flat_map(|route| route.resources.iter().map(move |&position| (route, position)));
    let entries = uses.filter_map(|(route, position)| {
        let node = &tree.nodes[route.node];
        let (module, address) =
            (node.module.as_ref()?, wiring.configuration(route).map(|configuration| &configuration.address));
        let resource = &module.resources[position];
        let unresolved = || if tree.is_complete() { Value::Bool(false) } else { Value::Unknown };
        let fields = Fields::at(&resource.place)
            .of_provider(module.provider_named(&resource.provider.name).as_ref())
            .with("uses", resource.provider.to_string())
            .with("alias", address.map_or_else(unresolved, |address| address.alias.as_deref().into()))
            .with("owner", address.map_or_else(unresolved, |address| address.module.as_str().into()));
        let arguments = resource.arguments.iter().filter(|argument| argument.name != "provider");
        Some((
            qualified(&node.address, &resource.address),
            with_arguments(fields, arguments, Some(scope).filter(|_| route.node == 0)),
        ))
    });
    map(tree.is_complete(), entries)
}

fn requirements(evidence: &RootEvidence) -> Value {
    let root = &evidence.analysis.root;
    let (all_read, own_read) = (root.tree.is_complete(), root.module().is_complete());
    // A constraint that does not parse is unknown, not absent.
    let all_parse = root.tree.distinct().all(|(_, module)| module.bad_constraint().is_none());
    let own_parse = root.module().bad_constraint().is_none();
    let entries = evidence.analysis.structure.versions.providers.iter().map(|needed| {
        let own = Constraint::all(
            needed.origins.iter().filter(|origin| origin.node == 0).map(|origin| &origin.bound.constraint),
        );
        let origin =
            |origin: &Origin| bound(&origin.bound).with("module", root.tree.nodes[origin.node].address.as_str());
        let fields = needed
            .place
            .as_ref()
            .map_or(Fields::in_file(&root.dir), Fields::at)
            .of_provider(Some(&needed.provider))
            .with(
                "own",
                if own_parse && (own_read || !own.is_empty()) { own.to_string().into() } else { Value::Unknown },
            )
            .with("combined", if all_read && all_parse { needed.combined.to_string().into() } else { Value::Unknown })
            .with("constraints", list(all_read && all_parse, needed.origins.iter().map(origin)));
        (needed.provider.without_host(), fields)
    });
    map(all_read, entries)
}

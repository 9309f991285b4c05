//! The JSON report of `tflab inspect`. `docs/inspect.md` describes each field.

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use crate::analysis::Analysis;
use crate::analysis::findings::Finding;
use crate::analysis::scope::Verdict;
use crate::analysis::secrets::without_url_secrets;
use crate::analysis::variables::{Origin, Resolved};
use crate::analysis::versions::{self, Init, Needed};
use crate::snapshot::{Loading, Node, StateView};
use crate::terraform::address::{ConfigAddress, qualified};
use crate::terraform::arguments::Carrier;
use crate::terraform::module::Variable;
use crate::terraform::source::Place;
use crate::terraform::value::Value;
use crate::text::Lang;

#[derive(Serialize)]
pub struct Document<'a> {
    format_version: u32,
    engine: Json,
    /// Whether every module was read whole.
    complete: bool,
    state: Json,
    modules: Vec<Json>,
    core_constraints: Vec<Json>,
    requirements: Vec<Json>,
    configurations: Vec<Json>,
    resources: Resources<'a>,
    state_only: Vec<Json>,
    variables: Vec<VariableEntry<'a>>,
    findings: Vec<Json>,
    unread: Vec<Json>,
}

/// Written as it is worked out, since there may be hundreds of thousands.
struct Resources<'a>(&'a Analysis);

#[derive(Serialize)]
struct ResourceEntry<'a> {
    address: String,
    file: &'a str,
    line: usize,
    configured: Option<&'a str>,
    via: &'a [Json],
    recorded: Option<&'a str>,
    drift: bool,
}

/// Values are not `Json`, which would round large numbers.
#[derive(Serialize)]
struct VariableEntry<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<&'a Value>,
    #[serde(flatten)]
    rest: Json,
    sources: Vec<SourceEntry>,
}

#[derive(Serialize)]
struct SourceEntry {
    #[serde(flatten)]
    rest: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
}

/// The fields with `file` and `line`, which are null where there is none.
fn at(place: Option<&Place>, mut fields: Json) -> Json {
    fields["file"] = json!(place.map(Place::path));
    fields["line"] = json!(place.filter(|place| place.has_text()).map(Place::line));
    fields
}

pub fn document(analysis: &Analysis, lang: Lang, show_sensitive: bool) -> Document<'_> {
    let (root, structure) = (&analysis.root, &analysis.structure);
    let configurations = structure.wiring.configurations.iter().map(|configuration| {
        let address = &configuration.address;
        at(configuration.place.as_ref(), json!({"address": address.to_string(), "name": configuration.reference.to_string(), "module": address.module, "provider": address.provider, "for_each": configuration.repeated}))
    });
    let variables = root.module().variables.iter().zip(&analysis.variables.declared);
    Document {
        format_version: 1,
        engine: json!({"name": root.dialect.flavor, "version": root.dialect.version, "chosen_by": root.chosen_by}),
        complete: root.tree.is_complete(),
        state: state(analysis),
        modules: root.tree.nodes.iter().skip(1).map(|node| module(node, show_sensitive)).collect(),
        core_constraints: structure.versions.core.iter().map(|origin| constraint(analysis, origin)).collect(),
        requirements: structure.versions.providers.iter().map(|needed| requirement(analysis, needed)).collect(),
        configurations: configurations.collect(),
        resources: Resources(analysis),
        state_only: structure
            .state
            .leftovers
            .iter()
            .map(|leftover| json!({"address": leftover.address, "recorded": leftover.configuration.to_string()}))
            .collect(),
        variables: variables
            .map(|(declared, resolved)| variable(analysis, declared, resolved, show_sensitive))
            .collect(),
        findings: analysis.findings().map(|found| finding(found, lang)).collect(),
        unread: analysis
            .unread()
            .map(|problem| at(Some(&problem.place), json!({"message": problem.message.text(lang)})))
            .collect(),
    }
}

fn state(analysis: &Analysis) -> Json {
    let (status, backend, path) = match &analysis.root.state {
        StateView::Remote { backend } => ("remote", Some(backend.as_str()), None),
        StateView::Unknown => ("unknown", None, None),
        StateView::Local { path, content } => {
            let status = content.as_ref().map_or("unreadable", |state| {
                state.as_ref().map_or("absent", |state| if state.encrypted { "encrypted" } else { "read" })
            });
            (status, Some("local"), Some(path))
        }
    };
    json!({"status": status, "backend": backend, "path": path, "workspace": analysis.root.workspace})
}

fn module(node: &Node, show_sensitive: bool) -> Json {
    let source = if show_sensitive { node.source_text.as_str().into() } else { without_url_secrets(&node.source_text) };
    let version = node.record.as_ref().map(|record| &record.version).filter(|version| !version.is_empty());
    at(
        node.call().map(|call| &call.place),
        json!({"address": node.address, "source": source, "installed_version": version, "dir": node.module.as_ref().map(|_| &node.dir)}),
    )
}

fn constraint(analysis: &Analysis, origin: &versions::Origin) -> Json {
    at(
        Some(&origin.bound.place),
        json!({"constraint": origin.bound.text, "module": analysis.root.tree.nodes[origin.node].address}),
    )
}

fn requirement(analysis: &Analysis, needed: &Needed) -> Json {
    json!({
        "provider": needed.provider,
        "combined": needed.combined.to_string(),
        "init": needed.init.name(),
        "unknown_because": if let Init::Unknown(doubt) = needed.init { Some(doubt) } else { None },
        "selected": needed.init.selected(),
        "upgrade": needed.upgrade(),
        "locked": needed.locked.as_ref().map(|locked| &locked.version),
        "mirror": needed.offer.versions,
        "state_only": needed.place.is_none(),
        "constraints": needed.origins.iter().map(|origin| constraint(analysis, origin)).collect::<Vec<_>>(),
    })
}

impl Serialize for Resources<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let (nodes, structure) = (&self.0.root.tree.nodes, &self.0.structure);
        let mut recorded_texts: HashMap<*const ConfigAddress, String, foldhash::fast::RandomState> = HashMap::default();
        let mut entries = serializer.serialize_seq(None)?;
        for route in &structure.wiring.routes {
            let (node, configured) = (
                &nodes[route.node],
                structure.wiring.configuration(route).map(|configuration| configuration.address.to_string()),
            );
            let hops = route
                .hops
                .iter()
                .filter_map(|hop| Some((&nodes[hop.node].address, &nodes[hop.node].call()?.providers[hop.entry])));
            let via: Vec<Json> = hops
                .map(|(module, passed)| {
                    at(Some(&passed.place), json!({"module": module, "name": passed.child.to_string()}))
                })
                .collect();
            for (position, resource) in route
                .resources
                .iter()
                .filter_map(|&position| Some((position, &node.module.as_ref()?.resources[position])))
            {
                let record = structure.state.record(route.node, position);
                let recorded = record.map(|record| {
                    recorded_texts
                        .entry(std::sync::Arc::as_ptr(&record.configuration))
                        .or_insert_with(|| record.configuration.to_string())
                        .as_str()
                });
                entries.serialize_element(&ResourceEntry {
                    address: qualified(&node.address, &resource.address),
                    file: resource.place.path(),
                    line: resource.place.line(),
                    configured: configured.as_deref(),
                    via: &via,
                    recorded,
                    drift: record.is_some_and(|record| record.drifted),
                })?;
            }
        }
        entries.end()
    }
}

fn verdict(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Valid => "valid",
        Verdict::Unknown => "unknown",
        Verdict::Invalid { .. } => "invalid",
    }
}

fn holds_url_secret(value: &Value) -> bool {
    value.as_str().is_some_and(|text| text.contains("://") && without_url_secrets(text) != text)
        || value.children().any(holds_url_secret)
}

fn variable<'a>(
    analysis: &Analysis,
    variable: &'a Variable,
    resolved: &'a Resolved,
    show_sensitive: bool,
) -> VariableEntry<'a> {
    let may_show = |value: &Value| value.is_known() && (show_sensitive || !resolved.secret && !holds_url_secret(value));
    let sources = resolved.ladder.iter().enumerate().map(|(index, rung)| {
        let kind = match rung.origin {
            Origin::Default => "default",
            Origin::Environment(_) => "environment",
            Origin::File(Loading::Default) => "tfvars",
            Origin::File(Loading::Auto) => "auto-tfvars",
            Origin::File(Loading::Named(_)) => "var-file",
            Origin::File(Loading::Never) => "not-loaded",
            Origin::Flag(Carrier::Environment) => "cli-args",
            Origin::Flag(_) => "var",
        };
        SourceEntry {
            rest: at(rung.place.as_ref(), json!({"kind": kind, "wins": resolved.winner == Some(index)})),
            value: rung.value(variable).ok().filter(may_show),
        }
    });
    let feeds = resolved.feeds.iter().map(|feed| json!({"module": analysis.root.tree.nodes[feed.node].address, "input": feed.input, "status": verdict(&feed.verdict)}));
    let fields = json!({
        "type": variable.kind.as_ref().map(ToString::to_string),
        "sensitive": resolved.secret,
        "status": if resolved.value.is_some() { verdict(&resolved.verdict) } else { "unset" },
        "feeds": feeds.collect::<Vec<_>>(),
    });
    VariableEntry {
        name: &variable.name,
        value: resolved.value.as_ref().filter(|value| may_show(value)),
        rest: at(Some(&variable.place), fields),
        sources: sources.collect(),
    }
}

fn finding(finding: &Finding, lang: Lang) -> Json {
    let related = finding.related.iter().map(|(place, label)| at(Some(place), json!({"message": label.text(lang)})));
    let fields = json!({
        "code": finding.code.name(),
        "severity": finding.severity,
        "message": finding.message.text(lang),
        "fix": finding.message.fix(lang),
        "column": finding.place.as_ref().filter(|place| place.has_text()).map(Place::column),
        "related": related.collect::<Vec<_>>(),
    });
    at(finding.place.as_ref(), fields)
}

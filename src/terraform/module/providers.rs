//! The `terraform` block and provider blocks: what a module requires and what it configures.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::decode::implied_by;
use super::{ConfigFile, Module, Rule, is_override};
use crate::msg;
use crate::terraform::address::{Provider, ProviderRef, is_identifier, is_provider_part};
use crate::terraform::constraint::Constraint;
use crate::terraform::dialect::Flavor;
use crate::terraform::eval;
use crate::terraform::source::Place;
use crate::terraform::syntax::{Attribute, Block, Body, Expr, ExprKind};
use crate::terraform::value::Value;
use crate::text::Message;

/// A version constraint where it is written.
#[derive(Clone, Debug)]
pub struct Bound {
    pub text: String,
    pub constraint: Constraint,
    pub place: Place,
}

/// An entry of `required_providers`.
#[derive(Debug)]
pub struct Requirement {
    pub place: Place,
    /// `None` when the source does not parse.
    pub provider: Option<Provider>,
    pub has_source: bool,
    pub bound: Option<Bound>,
    pub slots: Vec<(ProviderRef, Place)>,
}

#[derive(Debug)]
pub struct ProviderBlock {
    pub reference: ProviderRef,
    pub place: Place,
    pub bound: Option<Bound>,
    /// Whether it has `version` or any setting. An empty block gives way to a configuration that is passed in.
    pub configured: bool,
    /// OpenTofu's `for_each`.
    pub repeated: bool,
    pub body: Body,
}

type Grammar = fn(&str) -> Result<Constraint, Message>;

const SETTINGS: [&str; 9] = [
    "required_version",
    "experiments",
    "language",
    "required_providers",
    "backend",
    "cloud",
    "state_store",
    "provider_meta",
    "encryption",
];

impl Module {
    pub(super) fn add_settings(&mut self, files: &[Arc<ConfigFile>]) {
        let mut first_requirements: Option<&Place> = None;
        let overrides = files.iter().filter(|file| is_override(&file.source.path));
        let last_words: BTreeMap<&String, &Attribute> = overrides
            .flat_map(|file| file.body.blocks_of("terraform"))
            .flat_map(|settings| settings.body.blocks_of("required_providers"))
            .flat_map(|block| &block.body.attributes)
            .map(|entry| (&entry.name, entry))
            .collect();
        // The engines read every constraint loosely, and only those that outlast the overrides strictly.
        let grammar = |entry: &Attribute| match last_words.get(&entry.name) {
            Some(last) if !std::ptr::eq(*last, entry) => Constraint::loose as Grammar,
            _ => Constraint::for_provider,
        };
        for file in files {
            let overriding = is_override(&file.source.path);
            self.add_core_bounds(file, overriding);
            for settings in file.body.blocks_of("terraform") {
                self.check_settings(&settings.body);
                for block in &settings.body.blocks {
                    match (block.kind.as_str(), first_requirements) {
                        ("required_providers", Some(first)) if !overriding => self
                            .report(Rule::Syntax, block.place.invalid(msg!("block-requirements-twice", first = first))),
                        ("required_providers", _) => first_requirements = Some(&block.place),
                        ("backend" | "cloud" | "state_store", _) => {
                            if let Some(first) = self.backend.replace(block.clone()).filter(|_| !overriding) {
                                let message = msg!("block-backend-twice", first = &first.place);
                                self.report(Rule::Syntax, block.place.invalid(message));
                            }
                        }
                        ("encryption", _) if self.dialect.is_from(Flavor::Terraform, 0) => {
                            self.report_unknown_argument("terraform", &block.kind, &block.place)
                        }
                        _ => {}
                    }
                    if block.kind == "required_providers" {
                        block.body.attributes.iter().for_each(|entry| self.add_requirement(entry, grammar(entry)));
                        for nested in &block.body.blocks {
                            self.report(
                                Rule::Syntax,
                                nested.place.invalid(msg!("block-needs-equals", name = &nested.kind)),
                            );
                        }
                    }
                }
            }
        }
    }

    fn check_settings(&mut self, body: &Body) {
        let (arguments, blocks) = SETTINGS.split_at(3);
        let stray_arguments = body
            .attributes
            .iter()
            .filter(|argument| !arguments.contains(&argument.name.as_str()))
            .map(|argument| (&argument.name, &argument.place));
        let stray_blocks = body
            .blocks
            .iter()
            .filter(|block| !blocks.contains(&block.kind.as_str()))
            .map(|block| (&block.kind, &block.place));
        for (name, place) in stray_arguments.chain(stray_blocks) {
            self.report_unknown_argument("terraform", name, place);
        }
    }

    pub(super) fn report_unknown_argument(&mut self, kind: &str, name: &str, place: &Place) {
        if !self.dialect.may_know_more() {
            self.report(Rule::Syntax, place.invalid(msg!("block-unknown-argument", kind = kind, name = name)));
        }
    }

    fn add_core_bounds(&mut self, file: &ConfigFile, overriding: bool) {
        // From 1.12 on, OpenTofu takes `required_version` in a `.tf` file to be about Terraform.
        let newer_tofu = self.dialect.is_from(Flavor::Tofu, 12);
        let counts = !newer_tofu || file.source.path.trim_end_matches(".json").ends_with(".tofu");
        let legacy = file
            .body
            .blocks_of("terraform")
            .filter_map(|block| block.body.attribute("required_version"))
            .filter(|_| counts);
        let compatible = file.body.blocks_of("language").flat_map(|block| block.body.blocks_of("compatible_with"));
        let modern = compatible.filter_map(|block| block.body.attribute("opentofu")).filter(|_| newer_tofu);
        let bounds: Vec<Bound> = legacy
            .chain(modern)
            .filter_map(|argument| self.bound(&argument.value, &argument.place, core_constraint))
            .collect();
        if overriding && !bounds.is_empty() && !newer_tofu {
            self.core_bounds.clear();
        }
        self.core_bounds.extend(bounds);
    }

    fn bound(&mut self, expr: &Expr, place: &Place, grammar: Grammar) -> Option<Bound> {
        let parsed = match eval::constant(expr) {
            Ok(Value::Null(_) | Value::Unknown) => return None,
            value => value.ok().and_then(|value| value.text()).ok_or_else(|| msg!("constraint-not-text")),
        };
        let bound = parsed.and_then(|text| {
            Ok(Bound { constraint: grammar(&text)?, text: text.trim().to_owned(), place: place.at(expr.span) })
        });
        bound.map_err(|message| self.report(Rule::Constraint, place.at(expr.span).invalid(message))).ok()
    }

    fn add_requirement(&mut self, entry: &Attribute, grammar: Grammar) {
        let flavor = self.dialect.flavor;
        self.check_local_name(&entry.name, &entry.place);
        let provider = Some(Provider::implied(&entry.name, flavor));
        let mut requirement =
            Requirement { place: entry.place.clone(), provider, has_source: false, bound: None, slots: Vec::new() };
        let ExprKind::Object(items) = &entry.value.kind else {
            requirement.bound = self.bound(&entry.value, &entry.place, grammar);
            self.requirements.insert(entry.name.clone(), requirement);
            return;
        };
        for (key, value) in items {
            let place = entry.place.at(value.span);
            match (key.as_str(), &value.kind) {
                (Some("version"), ExprKind::Literal(Value::Number(_))) => {
                    self.report(Rule::Constraint, place.invalid(msg!("constraint-not-text")))
                }
                (Some("version"), _) => requirement.bound = self.bound(value, &place, grammar),
                (Some("source"), _) => {
                    let text = eval::constant(value)
                        .ok()
                        .and_then(|source| source.text())
                        .ok_or_else(|| msg!("constraint-not-text"));
                    let provider = text.and_then(|text| Provider::parse(&text, flavor));
                    requirement.provider =
                        provider.map_err(|message| self.report(Rule::Constraint, place.invalid(message))).ok();
                    requirement.has_source = true;
                }
                (Some("configuration_aliases"), ExprKind::Tuple(slots)) => {
                    requirement.slots = slots.iter().filter_map(|slot| self.slot(&entry.name, slot, &place)).collect();
                }
                (name, _) => {
                    self.report_unknown_argument("required_providers", name.unwrap_or("?"), &entry.place.at(key.span))
                }
            }
        }
        self.requirements.insert(entry.name.clone(), requirement);
    }

    fn slot(&mut self, owner: &str, expr: &Expr, within: &Place) -> Option<(ProviderRef, Place)> {
        let (reference, place) = (self.provider_reference(expr, within)?, within.at(expr.span));
        let quoted = expr.as_str().is_some() && !place.path().ends_with(".json");
        if reference.name != owner || quoted {
            self.report(Rule::Syntax, place.invalid(msg!("block-bad-slot", name = owner)));
        }
        (reference.name == owner).then_some((reference, place))
    }

    pub(super) fn add_provider(&mut self, block: &Block) {
        let (name, body) = (&block.labels[0], &block.body);
        self.check_local_name(name, &block.place);
        let alias = body.attribute("alias").map(|alias| {
            let text = eval::constant(&alias.value).ok().and_then(|value| value.text()).unwrap_or_default();
            if !is_identifier(&text) {
                self.report(Rule::Syntax, alias.value_place().invalid(msg!("block-bad-alias")));
            }
            text.to_string()
        });
        let is_reserved = |argument: &&Attribute| match argument.name.as_str() {
            "for_each" => alias.is_none() || self.dialect.is_from(Flavor::Terraform, 0),
            name => matches!(name, "count" | "depends_on" | "source"),
        };
        if let Some(reserved) = body.attributes.iter().find(is_reserved) {
            self.report_unknown_argument("provider", &reserved.name, &reserved.place);
        }
        let bound = body
            .attribute("version")
            .and_then(|version| self.bound(&version.value, &version.place, Constraint::for_provider));
        let reference = ProviderRef { name: name.clone(), alias };
        self.provider_index.entry(reference.clone()).or_insert(self.providers.len());
        self.providers.push(ProviderBlock {
            reference,
            place: block.place.clone(),
            bound,
            configured: !body.blocks.is_empty()
                || body.attributes.iter().any(|argument| !matches!(argument.name.as_str(), "alias" | "for_each")),
            repeated: body.attribute("for_each").is_some(),
            body: body.clone(),
        });
    }

    fn check_local_name(&mut self, name: &str, place: &Place) {
        if !is_provider_part(name) || name.chars().any(char::is_uppercase) {
            self.report(Rule::Syntax, place.invalid(msg!("block-bad-local-name", name = name)));
        }
    }

    pub(super) fn provider_reference(&mut self, expr: &Expr, within: &Place) -> Option<ProviderRef> {
        let reference = expr.as_reference().and_then(|text| ProviderRef::parse(&text));
        if reference.is_none() {
            self.report(Rule::Syntax, within.at(expr.span).invalid(msg!("block-bad-reference")));
        }
        reference
    }

    /// Whether an expression names configurations of this module's providers, or of the resource's own.
    pub(super) fn looks_like_configurations(&self, expr: &Expr, resource_type: &str) -> bool {
        let implied = implied_by(resource_type).name;
        let mut found = false;
        expr.walk(&mut |part| {
            let reference = part.as_reference().and_then(|text| ProviderRef::parse(&text));
            found |= reference.is_some_and(|reference| {
                reference.name == implied
                    || self.requirements.contains_key(&reference.name) && reference.name != "local"
            });
        });
        found || matches!(&expr.kind, ExprKind::Object(items) if items.is_empty())
    }
}

fn core_constraint(text: &str) -> Result<Constraint, Message> {
    let constraint = Constraint::loose(text)?;
    if constraint.terms().iter().any(|term| term.version.is_prerelease()) {
        Err(msg!("constraint-core-prerelease"))
    } else {
        Ok(constraint)
    }
}

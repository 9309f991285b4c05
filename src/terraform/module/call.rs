//! `module` blocks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Module, Rule};
use crate::msg;
use crate::terraform::address::ProviderRef;
use crate::terraform::dialect::Flavor;
use crate::terraform::source::Place;
use crate::terraform::syntax::{Attribute, Block, ExprKind};

#[derive(Debug)]
pub struct Call {
    pub name: String,
    pub place: Place,
    pub source: Option<Attribute>,
    pub version: Option<Attribute>,
    pub count: Option<Attribute>,
    pub for_each: Option<Attribute>,
    pub depends_on: Option<Attribute>,
    /// OpenTofu's `lifecycle { enabled = … }`.
    pub enabled: Option<Attribute>,
    pub providers: Vec<Passed>,
    /// Whether the `providers` map is missing entries because of a mistake that is reported already.
    pub providers_in_doubt: bool,
    pub inputs: Vec<Attribute>,
    /// For each name in the called module, its entry in `providers`.
    entries: BTreeMap<ProviderRef, usize>,
}

/// An entry of a `providers` map.
#[derive(Debug)]
pub struct Passed {
    pub child: ProviderRef,
    pub parent: ProviderRef,
    pub place: Place,
}

const META_ARGUMENTS: [&str; 8] =
    ["source", "version", "count", "for_each", "depends_on", "providers", "provider", "ignore_nested_deprecations"];

impl Call {
    pub fn passes(&self, child: &ProviderRef) -> bool {
        self.entries.contains_key(child)
    }

    /// The argument that forbids provider blocks with settings in the modules below.
    pub fn repetition(&self) -> Option<&Attribute> {
        let is_empty = |list: &&Attribute| matches!(&list.value.kind, ExprKind::Tuple(items) if items.is_empty());
        let depends_on = self.depends_on.as_ref().filter(|list| !is_empty(list));
        [&self.count, &self.for_each, &self.enabled].into_iter().flatten().next().or(depends_on)
    }
}

impl Module {
    pub(super) fn add_call(&mut self, block: &Block) {
        let argument = |name| block.body.attribute(name).cloned();
        let before = self.mistakes.len();
        let mut entries = BTreeMap::new();
        let providers = block.body.attribute("providers").map(|map| self.passed(map, &mut entries)).unwrap_or_default();
        let mut inputs: Vec<Attribute> = block
            .body
            .attributes
            .iter()
            .filter(|input| !META_ARGUMENTS.contains(&input.name.as_str()))
            .cloned()
            .collect();
        if let Some(singular) = block.body.attribute("provider") {
            // A module may have a variable of this name.
            let names_configuration = |text: String| {
                singular.value.as_str().is_none()
                    && !["var.", "local.", "each.", "module.", "data."].iter().any(|scope| text.starts_with(scope))
            };
            if singular.value.as_reference().is_some_and(names_configuration)
                || self.looks_like_configurations(&singular.value, "") && singular.value.as_str().is_none()
            {
                self.report(Rule::MetaArgument, singular.place.invalid(msg!("meta-provider-on-call")));
            } else {
                inputs.push(singular.clone());
            }
        }
        let providers_in_doubt = self.mistakes.len() > before;
        if block.body.attribute("source").is_none() {
            self.report(
                Rule::Syntax,
                block.place.invalid(msg!("block-missing-argument", kind = "module", name = "source")),
            );
        }
        // The engines look at each block before they apply overrides.
        if let (Some(count), Some(for_each)) = (block.body.attribute("count"), block.body.attribute("for_each"))
            && count.place.path() == for_each.place.path()
        {
            self.report(Rule::Syntax, for_each.place.invalid(msg!("block-count-and-for-each")));
        }
        for nested in &block.body.blocks {
            match nested.kind.as_str() {
                "_" => inputs.extend(nested.body.attributes.iter().cloned()),
                "lifecycle"
                    if self.dialect.is_before(Flavor::Tofu, 11) || self.dialect.is_from(Flavor::Terraform, 0) =>
                {
                    self.report_unknown_argument("module", "lifecycle", &nested.place)
                }
                "lifecycle" => {}
                name => self.report(Rule::Syntax, nested.place.invalid(msg!("block-needs-equals", name = name))),
            }
        }
        self.calls.push(Arc::new(Call {
            name: block.labels[0].clone(),
            place: block.place.clone(),
            source: argument("source"),
            version: argument("version"),
            count: argument("count"),
            for_each: argument("for_each"),
            depends_on: argument("depends_on"),
            enabled: block
                .body
                .blocks_of("lifecycle")
                .find_map(|lifecycle| lifecycle.body.attribute("enabled"))
                .cloned(),
            providers,
            providers_in_doubt: providers_in_doubt || block.body.blocks_of("providers").next().is_some(),
            inputs,
            entries,
        }));
    }

    fn passed(&mut self, map: &Attribute, positions: &mut BTreeMap<ProviderRef, usize>) -> Vec<Passed> {
        let ExprKind::Object(entries) = &map.value.kind else {
            self.report(Rule::Syntax, map.value_place().invalid(msg!("block-providers-not-map")));
            return Vec::new();
        };
        let mut passed: Vec<Passed> = Vec::new();
        for (key, value) in entries {
            let place = map.place.at((key.span.range().start..value.span.range().end).into());
            let Some((child, parent)) =
                self.provider_reference(key, &place).zip(self.provider_reference(value, &place))
            else {
                continue;
            };
            match positions.get(&child).map(|&position| &passed[position]) {
                Some(first) => self.report(
                    Rule::Syntax,
                    place.invalid(msg!("block-twice", kind = "providers", name = &child, first = &first.place)),
                ),
                None => {
                    positions.insert(child.clone(), passed.len());
                    passed.push(Passed { child, parent, place });
                }
            }
        }
        passed
    }
}

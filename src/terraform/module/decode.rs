//! Builds a module from its files: gathers the blocks, refuses repeats, applies overrides.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{ConfigFile, Mode, Module, Move, Resource, Rule, is_override};
use crate::msg;
use crate::terraform::address::{ProviderRef, is_identifier, steps, without_keys};
use crate::terraform::dialect::{Dialect, Flavor};
use crate::terraform::eval;
use crate::terraform::source::{Place, Problem};
use crate::terraform::syntax::{Attribute, Block, Body};

/// A named block with the override blocks that amend it.
pub(super) struct Declaration<'a> {
    pub base: &'a Block,
    pub overrides: Vec<&'a Block>,
    /// Whether it is declared again, by mistake, in a block that says `sensitive`.
    pub has_sensitive_twin: bool,
}

/// A block's type, labels and alias.
type Identity<'a> = (&'a str, &'a [String], Option<Arc<str>>);

#[derive(Default)]
struct Declarations<'a> {
    list: Vec<Declaration<'a>>,
    index: HashMap<Identity<'a>, usize>,
}

impl Module {
    /// `files` come in the order of [`super::configuration_files`].
    pub fn new(files: Vec<Result<Arc<ConfigFile>, Problem>>, dialect: &Dialect) -> Module {
        let parsed: Vec<Arc<ConfigFile>> = files.iter().flatten().cloned().collect();
        let mut module = Module {
            dialect: dialect.clone(),
            files: parsed.clone(),
            gaps: files.into_iter().filter_map(Result::err).collect(),
            mistakes: Vec::new(),
            core_bounds: Vec::new(),
            requirements: Default::default(),
            providers: Vec::new(),
            resources: Vec::new(),
            calls: Vec::new(),
            variables: Vec::new(),
            locals: Default::default(),
            outputs: Vec::new(),
            moves: Vec::new(),
            removed: Vec::new(),
            backend: None,
            other_uses: Vec::new(),
            needs: Default::default(),
            provider_index: Default::default(),
            slot_names: Default::default(),
        };
        let index = HashMap::with_capacity(parsed.iter().map(|file| file.body.blocks.len()).sum());
        let mut declarations = Declarations { index, ..Declarations::default() };
        module.add_settings(&parsed);
        for file in &parsed {
            let overriding = is_override(&file.source.path);
            for attribute in &file.body.attributes {
                module.report(
                    Rule::Syntax,
                    attribute.place.invalid(msg!("block-stray-argument", name = &attribute.name)),
                );
            }
            file.body.blocks.iter().for_each(|block| module.gather(block, overriding, &mut declarations));
        }
        declarations.list.iter().for_each(|declaration| module.add(declaration));
        module.variables.sort_by(|a, b| a.name.cmp(&b.name));
        module.needs = module.needed_names();
        module.slot_names = module.slots().map(|(slot, _)| slot.clone()).collect();
        module
    }

    fn needed_names(&self) -> BTreeMap<String, Place> {
        let entries = self.requirements.iter().map(|(name, entry)| (name, &entry.place));
        let blocks = self.providers.iter().map(|block| (&block.reference.name, &block.place));
        let resources = self.resources.iter().map(|resource| (&resource.provider.name, &resource.place));
        let mut needs = self.needs.clone();
        for (name, place) in entries.chain(blocks).chain(resources) {
            if !needs.contains_key(name) {
                needs.insert(name.clone(), place.clone());
            }
        }
        needs
    }

    fn gather<'a>(&mut self, block: &'a Block, overriding: bool, declarations: &mut Declarations<'a>) {
        let labels = match block.kind.as_str() {
            "terraform" | "locals" | "moved" | "import" | "removed" => 0,
            "provider" | "variable" | "output" | "module" | "check" => 1,
            "resource" | "data" => 2,
            "ephemeral" if !self.dialect.is_before(Flavor::Tofu, 11) => 2,
            "action" if !self.dialect.is_before(Flavor::Tofu, 12) => 2,
            "language" if !self.dialect.is_before(Flavor::Tofu, 12) && !self.dialect.is_from(Flavor::Terraform, 0) => 0,
            "required_providers" => {
                return self.report(Rule::Syntax, block.place.invalid(msg!("block-outside-terraform")));
            }
            _ if self.dialect.may_know_more() => return,
            kind => return self.report(Rule::Syntax, block.place.invalid(msg!("block-unknown", kind = kind))),
        };
        if block.labels.len() != labels {
            return self
                .report(Rule::Syntax, block.place.invalid(msg!("block-labels", kind = &block.kind, count = labels)));
        }
        if let Some(label) =
            block.labels.iter().find(|label| !is_identifier(label)).filter(|_| block.kind != "provider")
        {
            self.report(Rule::Syntax, block.place.invalid(msg!("block-bad-name", name = label)));
        }
        match block.kind.as_str() {
            "terraform" | "language" => {}
            "locals" => block.body.attributes.iter().for_each(|local| self.add_local(local, overriding)),
            kind @ ("moved" | "import" | "removed")
                if overriding && (kind != "removed" || self.dialect.flavor == Flavor::Tofu) =>
            {
                self.report(Rule::Syntax, block.place.invalid(msg!("block-not-in-override", kind = kind)))
            }
            "moved" => self.add_move(block),
            "import" | "removed" | "action" => self.add_other_use(block),
            "check" => block.body.blocks_of("data").for_each(|data| self.gather(data, overriding, declarations)),
            _ => self.declare(block, overriding, declarations),
        }
    }

    fn declare<'a>(&mut self, block: &'a Block, overriding: bool, declarations: &mut Declarations<'a>) {
        let alias = block
            .body
            .attribute("alias")
            .filter(|_| block.kind == "provider")
            .and_then(|alias| eval::constant(&alias.value).ok()?.text());
        let name = || block.labels.iter().map(String::as_str).chain(alias.as_deref()).collect::<Vec<_>>().join(".");
        let key = (block.kind.as_str(), block.labels.as_slice(), alias.clone());
        match declarations.index.get(&key).map(|&index| &mut declarations.list[index]) {
            Some(declaration) if overriding => declaration.overrides.push(block),
            Some(first) if block.kind == "provider" => self.report(
                Rule::Syntax,
                block.place.invalid(msg!("block-provider-twice", name = name(), first = &first.base.place)),
            ),
            Some(first) => {
                first.has_sensitive_twin |= block.body.attribute("sensitive").is_some();
                let message = msg!("block-twice", kind = &block.kind, name = name(), first = &first.base.place);
                self.report(Rule::Syntax, block.place.invalid(message));
            }
            None if overriding && (block.kind != "provider" || alias.is_some()) => {
                if self.is_complete() {
                    self.report(
                        Rule::Syntax,
                        block.place.invalid(msg!("block-no-base", kind = &block.kind, name = name())),
                    );
                }
            }
            None => {
                declarations.index.insert(key, declarations.list.len());
                declarations.list.push(Declaration { base: block, overrides: Vec::new(), has_sensitive_twin: false });
            }
        }
    }

    fn add(&mut self, declaration: &Declaration) {
        match declaration.base.kind.as_str() {
            "variable" => self.add_variable(declaration),
            "provider" => self.add_provider(&declaration.merged()),
            "module" => self.add_call(&declaration.merged()),
            "output" => self.outputs.push(declaration.merged().into_owned()),
            _ => self.add_resource(&declaration.merged()),
        }
    }

    fn add_local(&mut self, local: &Attribute, overriding: bool) {
        let (kind, name) = ("local", &local.name);
        let message = match self.locals.insert(name.clone(), local.clone()) {
            Some(first) if !overriding => msg!("block-twice", kind = kind, name = name, first = &first.place),
            None if overriding && self.is_complete() => msg!("block-no-base", kind = kind, name = name),
            _ => return,
        };
        self.report(Rule::Syntax, local.place.invalid(message));
    }

    fn add_move(&mut self, block: &Block) {
        match ["from", "to"].map(|name| address_in(block, name, self.dialect.flavor)) {
            [Some(from), Some(to)] => self.moves.push(Move { from, to, place: block.place.clone() }),
            _ => self.report(Rule::Syntax, block.place.invalid(msg!("block-moved-ends"))),
        }
    }

    fn add_other_use(&mut self, block: &Block) {
        let choice = block.body.attribute("provider");
        let chosen = choice.and_then(|choice| ProviderRef::parse(&choice.value.as_reference()?));
        match block.kind.as_str() {
            "removed" => self.removed.extend(address_in(block, "from", self.dialect.flavor)),
            "action" => {
                let name = chosen.clone().unwrap_or_else(|| implied_by(&block.labels[0])).name;
                if !self.requirements.contains_key(&name) {
                    self.needs.entry(name).or_insert_with(|| block.place.clone());
                }
            }
            _ => {}
        }
        self.other_uses.extend(chosen.zip(choice.map(|choice| choice.place.clone())));
    }

    fn add_resource(&mut self, block: &Block) {
        let (mode, prefix) = match block.kind.as_str() {
            "resource" => (Mode::Managed, ""),
            "data" => (Mode::Data, "data."),
            _ => (Mode::Ephemeral, "ephemeral."),
        };
        // A few providers have an argument of this name, so only a map of configurations is the mistake.
        if let Some(map) =
            block.body.attribute("providers").filter(|map| self.looks_like_configurations(&map.value, &block.labels[0]))
        {
            self.report(Rule::MetaArgument, map.place.invalid(msg!("meta-providers-on-resource")));
        }
        let choice = block.body.attribute("provider");
        let implied = || implied_by(&block.labels[0]);
        let provider =
            choice.and_then(|choice| self.provider_reference(&choice.value, &choice.place)).unwrap_or_else(implied);
        self.resources.push(Resource {
            address: [prefix, &block.labels[0], ".", &block.labels[1]].concat(),
            mode,
            place: block.place.clone(),
            provider,
            choice: choice.map(|choice| choice.place.clone()),
            arguments: block.body.attributes.clone(),
        });
    }
}

/// The default configuration of the provider that a resource type starts with.
pub(super) fn implied_by(resource_type: &str) -> ProviderRef {
    ProviderRef { name: resource_type.split('_').next().unwrap_or_default().to_owned(), alias: None }
}

/// Only JSON may quote an address, and only Terraform lets a resource's start with `resource.`.
fn address_in(block: &Block, name: &str, flavor: Flavor) -> Option<String> {
    let end = &block.body.attribute(name)?.value;
    let address = end.as_reference().filter(|_| end.as_str().is_none() || block.place.path().ends_with(".json"))?;
    let plain = |step| match str::strip_prefix(step, "resource.").filter(|rest| without_keys(rest).contains('.')) {
        Some(rest) => (flavor == Flavor::Terraform).then_some(rest),
        None => Some(step),
    };
    Some(steps(&address).map(plain).collect::<Option<Vec<_>>>()?.join("."))
}

impl<'a> Declaration<'a> {
    /// The block with each overriding argument and nested block in place of the original's.
    fn merged(&self) -> Cow<'a, Block> {
        if self.overrides.is_empty() {
            return Cow::Borrowed(self.base);
        }
        let is_empty_map = |attribute: &Attribute| {
            attribute.name == "providers"
                && eval::constant(&attribute.value).is_ok_and(|map| map.children().next().is_none())
        };
        let mut body = Body::default();
        let (mut names, mut kinds) = (HashSet::default(), HashSet::default());
        // From the last word back to the first.
        for layer in self.overrides.iter().rev().chain([&self.base]) {
            let counts = |attribute: &&Attribute| std::ptr::eq(*layer, self.base) || !is_empty_map(attribute);
            let attributes = layer.body.attributes.iter().rev().filter(counts);
            body.attributes.extend(attributes.filter(|attribute| names.insert(&attribute.name)).cloned());
            body.blocks.extend(layer.body.blocks.iter().rev().filter(|nested| !kinds.contains(&nested.kind)).cloned());
            kinds.extend(layer.body.blocks.iter().map(|nested| &nested.kind));
        }
        body.attributes.reverse();
        body.blocks.reverse();
        let Block { kind, labels, place, .. } = self.base;
        Cow::Owned(Block { kind: kind.clone(), labels: labels.clone(), place: place.clone(), body })
    }
}

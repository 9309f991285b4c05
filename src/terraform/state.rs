//! State files. Attributes are skipped unless asked for, because real state reaches hundreds of megabytes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::address::{ConfigAddress, Provider, qualified, without_keys};
use super::source::{Place, Problem};
use super::syntax::Detail;
use super::value::Value;
use crate::msg;

#[derive(Debug, Default)]
pub struct State {
    pub resources: Vec<Recorded>,
    pub outputs: Vec<String>,
    pub providers: BTreeSet<Provider>,
    /// OpenTofu's state encryption hides everything else.
    pub encrypted: bool,
}

/// A resource in one instance of its module.
#[derive(Debug)]
pub struct Recorded {
    /// With the module's instance keys.
    pub module: String,
    /// Within the module.
    pub name: String,
    pub configuration: Arc<ConfigAddress>,
    pub instance_count: usize,
    /// As JSON, of the instances that have one.
    keys: Vec<Box<str>>,
    /// Empty unless the state was read in full.
    pub instances: Vec<Instance>,
}

#[derive(Debug)]
pub struct Instance {
    pub key: Value,
    pub attributes: Value,
    /// The attributes that are, or hold something, sensitive.
    pub sensitive: Vec<String>,
}

#[derive(Deserialize)]
struct Document<'a> {
    version: Option<u64>,
    encrypted_data: Option<IgnoredAny>,
    outputs: Option<BTreeMap<String, IgnoredAny>>,
    #[serde(borrow)]
    resources: Option<Vec<Entry<'a>>>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(default)]
    module: String,
    #[serde(borrow)]
    mode: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    kind: Cow<'a, str>,
    #[serde(borrow)]
    name: Cow<'a, str>,
    provider: Option<&'a RawValue>,
    instances: Option<Vec<Object<'a>>>,
}

#[derive(Deserialize)]
struct Object<'a> {
    #[serde(borrow)]
    provider: Option<&'a RawValue>,
    index_key: Option<&'a RawValue>,
    attributes: Option<&'a RawValue>,
    sensitive_attributes: Option<&'a RawValue>,
    deposed: Option<IgnoredAny>,
}

impl State {
    /// The engines take an empty file as no state. Errors never quote the file, which is full of secrets.
    pub fn parse(path: &str, bytes: &[u8], detail: Detail) -> Result<State, Problem> {
        let unread = |message| Place::file(path).unread(message);
        if bytes.is_empty() {
            return Ok(State::default());
        }
        let text = str::from_utf8(bytes).map_err(|_| unread(msg!("state-not-utf8")))?;
        let document: Document = serde_json::from_str(text).map_err(|error| match error.is_eof() {
            true => unread(msg!("state-cut-off")),
            false if text.starts_with('\u{feff}') => unread(msg!("syntax-json-bom")),
            false => unread(msg!("state-invalid", line = error.line(), column = error.column())),
        })?;
        if document.encrypted_data.is_some() {
            return Ok(State { encrypted: true, ..State::default() });
        }
        if document.version != Some(4) {
            return Err(unread(msg!("state-version")));
        }
        let mut configurations = HashMap::default();
        let resources = document.resources.into_iter().flatten().filter_map(|entry| {
            let objects = entry.instances.unwrap_or_default();
            let raw = entry.provider.or_else(|| objects.first()?.provider)?.get();
            let configuration = configurations.entry(raw).or_insert_with(|| configuration(raw)).clone();
            let Some(configuration) = configuration else { return Some(Err(unread(msg!("state-provider")))) };
            let name = [if entry.mode == "data" { "data." } else { "" }, &entry.kind, ".", &entry.name].concat();
            let instances = objects
                .iter()
                .filter(|object| detail == Detail::Full && object.deposed.is_none())
                .map(instance)
                .collect();
            let keys = objects.iter().filter_map(|object| Some(object.index_key?.get().into())).collect();
            let instance_count = objects.len();
            Some(Ok(Recorded { module: entry.module, name, configuration, instance_count, keys, instances }))
        });
        let resources = resources.collect::<Result<_, _>>()?;
        let providers =
            configurations.into_values().flatten().map(|configuration| configuration.provider.clone()).collect();
        Ok(State {
            resources,
            providers,
            outputs: document.outputs.unwrap_or_default().into_keys().collect(),
            encrypted: false,
        })
    }
}

impl Recorded {
    pub fn is_data(&self) -> bool {
        self.name.starts_with("data.") && self.name.matches('.').count() == 2
    }

    /// Without instance keys, as the configuration knows it.
    pub fn address(&self) -> String {
        qualified(&without_keys(&self.module), &self.name)
    }

    pub fn instance_address(&self, instance: &Instance) -> String {
        self.with_key(&instance.key)
    }

    /// These are known even when the state was not read in full.
    pub fn instance_addresses(&self) -> impl Iterator<Item = String> {
        let keys = self.keys.iter().map(|key| Value::of_json(key));
        keys.chain((self.keys.len() < self.instance_count).then_some(Value::NULL)).map(|key| self.with_key(&key))
    }

    fn with_key(&self, key: &Value) -> String {
        let address = qualified(&self.module, &self.name);
        if key.is_null() { address } else { format!("{address}[{key}]") }
    }
}

impl Instance {
    /// The file that this resource manages, relative to its root module.
    pub fn managed_file(&self) -> Option<&str> {
        self.attributes.get("filename")?.as_str()
    }
}

fn configuration(raw: &str) -> Option<Arc<ConfigAddress>> {
    ConfigAddress::parse(&serde_json::from_str::<String>(raw).ok()?).map(Arc::new)
}

fn instance(object: &Object) -> Instance {
    let value = |raw: Option<&RawValue>| raw.map_or(Value::NULL, |raw| Value::of_json(raw.get()));
    let paths = value(object.sensitive_attributes);
    let sensitive =
        paths.children().filter_map(|path| Some(path.items()?.first()?.get("value")?.as_str()?.to_owned())).collect();
    Instance { key: value(object.index_key), attributes: value(object.attributes), sensitive }
}

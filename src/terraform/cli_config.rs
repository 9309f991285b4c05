//! The `provider_installation` block of the engine's CLI configuration, and the layouts of a mirror.

use super::address::Provider;
use super::dialect::Flavor;
use super::source::{Problem, Source};
use super::syntax::{self, Body, Detail};
use super::value::Value;
use super::version::Version;
use super::{eval, syntax::Attribute};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Method {
    /// The folder of a `filesystem_mirror`. Every other method asks the network.
    pub folder: Option<String>,
    include: Vec<String>,
    exclude: Vec<String>,
}

/// The methods of the file's `provider_installation` block, if it has one.
pub fn parse(path: &str, bytes: Vec<u8>) -> Result<Option<Vec<Method>>, Problem> {
    let source = syntax::decode(path, bytes)?;
    if source.text.trim_start().starts_with('{') {
        let values = syntax::parse_json_values(&source)?;
        return Ok(values.attribute("provider_installation").map(|block| from_json(&value_of(block))));
    }
    // This file has an older syntax, in which the keys of `dev_overrides` are quoted. As an object, it parses.
    let parts = source.text.split("dev_overrides");
    let parts =
        parts.map(|part| if part.trim_start().starts_with('{') { format!(" ={part}") } else { part.to_owned() });
    let body = syntax::parse_body(&Source::new(path, parts.collect::<Vec<_>>().join("dev_overrides")), Detail::Full)?;
    let settings = |body: &Body| {
        Value::object(body.attributes.iter().map(|argument| (argument.name.as_str(), value_of(argument))))
    };
    let methods = |body: &Body| {
        let blocks = body.blocks.iter().filter_map(|block| Method::new(&block.kind, &settings(&block.body)));
        blocks.chain(from_json(&settings(body))).collect()
    };
    Ok(body.blocks_of("provider_installation").next().map(|block| methods(&block.body)))
}

fn value_of(argument: &Attribute) -> Value {
    eval::constant(&argument.value).unwrap_or(Value::Unknown)
}

/// In JSON a block is an object, or an array of them.
fn from_json(block: &Value) -> Vec<Method> {
    let each = |value: &Value| value.items().map_or_else(|| vec![value.clone()], <[Value]>::to_vec);
    let kinds = each(block).into_iter().flat_map(|block| block.entries().cloned().unwrap_or_default());
    kinds
        .flat_map(|(kind, bodies)| each(&bodies).into_iter().filter_map(move |body| Method::new(&kind, &body)))
        .collect()
}

impl Method {
    pub fn mirror(folder: String) -> Method {
        Method { folder: Some(folder), ..Method::default() }
    }

    fn new(kind: &str, settings: &Value) -> Option<Method> {
        // `init` may not need an overridden provider from any mirror, so its result is left unknown.
        if kind == "dev_overrides" {
            let include: Vec<String> = settings.entries()?.keys().map(|source| source.to_lowercase()).collect();
            return (!include.is_empty()).then(|| Method { include, ..Method::default() });
        }
        let patterns = |name| {
            settings
                .get(name)
                .into_iter()
                .flat_map(Value::children)
                .filter_map(Value::as_str)
                .map(str::to_lowercase)
                .collect()
        };
        let folder =
            settings.get("path").and_then(Value::as_str).filter(|_| kind == "filesystem_mirror").map(str::to_owned);
        Some(Method { folder, include: patterns("include"), exclude: patterns("exclude") })
    }

    pub fn serves(&self, provider: &Provider, flavor: Flavor) -> bool {
        let matches = |pattern: &String| {
            let full = if pattern.matches('/').count() == 1 {
                format!("{}/{pattern}", flavor.host())
            } else {
                pattern.clone()
            };
            full.split('/').zip(provider.as_str().split('/')).all(|(wanted, part)| wanted == "*" || wanted == part)
        };
        (self.include.is_empty() || self.include.iter().any(matches)) && !self.exclude.iter().any(matches)
    }
}

/// The version and platform in the name of a packed provider.
pub fn packed<'a>(name: &'a str, provider: &Provider) -> Option<(Version, &'a str)> {
    let rest = name
        .strip_suffix(".zip")?
        .strip_prefix("terraform-provider-")?
        .strip_prefix(provider.kind())?
        .strip_prefix('_')?;
    let (version, platform) = rest.split_once('_')?;
    Some((version.parse().ok()?, platform))
}

/// This machine, as the engines name it.
pub fn platform() -> String {
    let system = if cfg!(target_os = "macos") { "darwin" } else { std::env::consts::OS };
    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    format!("{system}_{architecture}")
}

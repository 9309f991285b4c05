//! The dependency lock file.

use std::collections::BTreeMap;

use super::address::Provider;
use super::constraint::Constraint;
use super::dialect::Flavor;
use super::eval;
use super::source::{Place, Problem};
use super::syntax::{self, Block, Detail};
use super::version::Version;
use crate::msg;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

#[derive(Debug)]
pub struct Lock {
    pub entries: BTreeMap<Provider, Locked>,
    /// The engine that wrote it, going by its first line, else by its hosts.
    pub writer: Option<Flavor>,
}

#[derive(Clone, Debug)]
pub struct Locked {
    pub version: Version,
    /// As the file has it, which can lag behind the configuration.
    pub constraints: Option<String>,
    pub place: Place,
}

impl Lock {
    pub fn parse(path: &str, bytes: Vec<u8>) -> Result<Lock, Problem> {
        let source = syntax::decode(path, bytes)?;
        let body = syntax::parse_body(&source, Detail::Full)?;
        let stray = body
            .attributes
            .iter()
            .map(|stray| &stray.place)
            .chain(
                body.blocks
                    .iter()
                    .filter(|block| !matches!(block.kind.as_str(), "provider" | "module"))
                    .map(|block| &block.place),
            )
            .next();
        stray.map_or(Ok(()), |place| Err(place.invalid(msg!("lock-stray"))))?;
        let mut entries: BTreeMap<Provider, Locked> = BTreeMap::new();
        for block in body.blocks_of("provider") {
            let (provider, locked) = entry(block)?;
            if entries.insert(provider.clone(), locked).is_some() {
                return Err(block.place.invalid(msg!("lock-twice", provider = &provider)));
            }
        }
        let first_line = source.text.lines().next().unwrap_or_default();
        let by_header =
            Flavor::ALL.into_iter().find(|flavor| first_line.contains(&format!("\"{} init\"", flavor.command())));
        let by_host =
            || Flavor::ALL.into_iter().find(|flavor| entries.keys().any(|provider| provider.host() == flavor.host()));
        Ok(Lock { writer: by_header.or_else(by_host), entries })
    }

    /// OpenTofu takes over the version that Terraform locked, in the `hashicorp` namespace only.
    pub fn entry_for(&self, provider: &Provider, flavor: Flavor) -> Option<&Locked> {
        let adopts = flavor == Flavor::Tofu && provider.is_default(flavor);
        self.entries
            .get(provider)
            .or_else(|| self.entries.get(&provider.on_host(Flavor::Terraform.host())).filter(|_| adopts))
    }
}

/// The engine takes each part only in the form that it writes itself.
fn entry(block: &Block) -> Result<(Provider, Locked), Problem> {
    let not_normal = |place: &Place, text: &str| place.invalid(msg!("lock-not-normal", text = text));
    let address = block.labels.join(" ");
    let provider = Provider::parse(&address, Flavor::Tofu)
        .ok()
        .filter(|provider| provider.as_str() == address && !provider.is_built_in());
    let provider = provider.ok_or_else(|| not_normal(&block.place, &address))?;
    let text_of = |name| {
        let argument = block.body.attribute(name)?;
        Some((
            eval::constant(&argument.value).ok().and_then(|value| value.text()).unwrap_or_default(),
            argument.value_place(),
        ))
    };
    let (text, place) = text_of("version")
        .ok_or_else(|| block.place.invalid(msg!("block-missing-argument", kind = "provider", name = "version")))?;
    let version = text
        .parse::<Version>()
        .ok()
        .filter(|version| version.to_string() == *text)
        .ok_or_else(|| not_normal(&place, &text))?;
    let constraints = text_of("constraints").map(|(text, place)| {
        let normal = Constraint::for_provider(&text).ok().map(|constraint| constraint.to_string());
        normal
            .filter(|normal| *normal == *text)
            .or(text.is_empty().then(String::new))
            .ok_or_else(|| not_normal(&place, &text))
    });
    Ok((provider, Locked { version, constraints: constraints.transpose()?, place }))
}

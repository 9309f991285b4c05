//! Addresses of providers, of their configurations, and of modules and resources.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::dialect::Flavor;
use crate::msg;
use crate::text::Message;

/// `HOST/NAMESPACE/TYPE`, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Provider(Arc<str>);

/// A configuration as one module names it: `random` or `random.west`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProviderRef {
    pub name: String,
    pub alias: Option<String>,
}

/// A configuration as state names it: `module.a.provider["HOST/NAMESPACE/TYPE"].alias`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ConfigAddress {
    pub module: String,
    pub provider: Provider,
    pub alias: Option<String>,
}

const BUILT_IN: &str = "terraform.io/builtin/terraform";

/// Whether the text may be a namespace or type: letters and digits, with single dashes inside.
pub fn is_provider_part(text: &str) -> bool {
    text.split('-').all(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric))
}

pub(super) fn is_host(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    port.parse::<u16>().is_ok()
        && name.split('.').all(|label| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-'))
}

impl Provider {
    pub fn parse(source: &str, flavor: Flavor) -> Result<Provider, Message> {
        if let Some((_, after)) = source.rsplit_once('@') {
            // A URL, whose password must stay out of the message.
            return Err(msg!("source-invalid", source = format!("***@{after}")));
        }
        let lower = source.to_lowercase();
        let (host, namespace, kind) = match lower.split('/').collect::<Vec<_>>()[..] {
            [kind] => (flavor.host(), "hashicorp", kind),
            [namespace, kind] => (flavor.host(), namespace, kind),
            [host, namespace, kind] => (host, namespace, kind),
            _ => return Err(msg!("source-invalid", source = source)),
        };
        // `-` is the namespace of providers in state from before there were namespaces.
        let valid = is_host(host) && (is_provider_part(namespace) || namespace == "-") && is_provider_part(kind);
        if !valid {
            return Err(msg!("source-invalid", source = source));
        }
        if kind.starts_with("terraform-") {
            return Err(msg!("source-prefixed", source = source));
        }
        let host = host.strip_suffix(":443").unwrap_or(host);
        Ok(Provider(format!("{host}/{namespace}/{kind}").into()))
    }

    /// What a local name means when nothing gives it a source.
    pub fn implied(name: &str, flavor: Flavor) -> Provider {
        match name {
            "terraform" => Provider(BUILT_IN.into()),
            _ => Provider(format!("{}/hashicorp/{}", flavor.host(), name.to_lowercase()).into()),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn host(&self) -> &str {
        self.0.split('/').next().unwrap_or_default()
    }

    /// `NAMESPACE/TYPE`
    pub fn without_host(&self) -> &str {
        &self.0[self.host().len() + 1..]
    }

    pub fn kind(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }

    pub fn on_host(&self, host: &str) -> Provider {
        Provider(format!("{host}/{}", self.without_host()).into())
    }

    pub fn is_built_in(&self) -> bool {
        self.as_str() == BUILT_IN
    }

    /// Whether it is in the namespace that a bare local name implies.
    pub fn is_default(&self, flavor: Flavor) -> bool {
        self.host() == flavor.host() && self.without_host().starts_with("hashicorp/")
    }

    /// As the engine prints it: without the host if that is its own.
    pub fn short(&self, flavor: Flavor) -> &str {
        if self.host() == flavor.host() { self.without_host() } else { self.as_str() }
    }
}

impl ProviderRef {
    /// Reads `NAME`, `NAME.ALIAS` or OpenTofu's `NAME.ALIAS[KEY]`.
    pub fn parse(text: &str) -> Option<ProviderRef> {
        let text = text.split('[').next()?;
        let (name, alias) = text.split_once('.').map_or((text, None), |(name, alias)| (name, Some(alias)));
        (is_identifier(name) && alias.is_none_or(is_identifier))
            .then(|| ProviderRef { name: name.to_owned(), alias: alias.map(str::to_owned) })
    }
}

impl ConfigAddress {
    /// An instance key after the alias is dropped: it picks an instance of the same configuration.
    pub fn parse(text: &str) -> Option<ConfigAddress> {
        let (module, rest) = text.split_once("provider[\"")?;
        let (source, suffix) = rest.split_once("\"]")?;
        Some(ConfigAddress {
            module: module.trim_end_matches('.').to_owned(),
            provider: Provider::parse(source, Flavor::Terraform).ok()?,
            alias: suffix.strip_prefix('.').and_then(|alias| alias.split('[').next()).map(str::to_owned),
        })
    }
}

pub fn is_identifier(text: &str) -> bool {
    hcl::Identifier::new(text).is_ok()
}

/// Each module call of an address and then its resource, with their keys.
pub fn steps(address: &str) -> impl Iterator<Item = &str> {
    let mut rest = address;
    std::iter::from_fn(move || {
        let (mut in_quotes, mut escaped) = (false, false);
        let ends_call = |character| {
            match character {
                _ if std::mem::take(&mut escaped) => {}
                '\\' => escaped = true,
                '"' => in_quotes = !in_quotes,
                _ => {}
            }
            character == '.' && !in_quotes
        };
        let after = rest.strip_prefix("module.").and_then(|call| call.split_once(ends_call)).map(|(_, after)| after);
        let step = &rest[..rest.len() - after.map_or(0, |after| after.len() + 1)];
        rest = after.unwrap_or_default();
        (!step.is_empty()).then_some(step)
    })
}

/// A step's name, and its key in brackets or nothing.
pub fn split_key(step: &str) -> (&str, &str) {
    step.split_at(step.find('[').unwrap_or(step.len()))
}

/// `module.a["x"].module.b[0]` as `module.a.module.b`.
pub fn without_keys(address: &str) -> Cow<'_, str> {
    if !address.contains('[') {
        return Cow::Borrowed(address);
    }
    Cow::Owned(steps(address).map(|step| split_key(step).0).collect::<Vec<_>>().join("."))
}

/// An address inside a module, as seen from the root.
pub fn qualified(module: &str, address: &str) -> String {
    if module.is_empty() { address.to_owned() } else { [module, address].join(".") }
}

/// Splits an address without keys into its module path and the rest.
pub fn split_module(address: &str) -> (&str, &str) {
    let mut rest = address;
    while let Some(call) = rest.strip_prefix("module.") {
        rest = call.split_once('.').map_or("", |(_, after)| after);
    }
    (address[..address.len() - rest.len()].trim_end_matches('.'), rest)
}

impl fmt::Display for Provider {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Display for ProviderRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.alias.as_ref().map_or(Ok(()), |alias| write!(formatter, ".{alias}"))
    }
}

impl fmt::Display for ConfigAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let dot = if self.module.is_empty() { "" } else { "." };
        write!(formatter, "{}{dot}provider[\"{}\"]", self.module, self.provider)?;
        self.alias.as_ref().map_or(Ok(()), |alias| write!(formatter, ".{alias}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_fold_to_lower_case_on_the_engines_host() {
        assert_eq!(
            Provider::parse("DataDog/Datadog", Flavor::Tofu).unwrap().as_str(),
            "registry.opentofu.org/datadog/datadog"
        );
        for source in ["", "a/b/c/d", "a//b", "my_org/x", "a:443:443/b/c", "hashicorp/terraform-provider-aws"] {
            assert!(Provider::parse(source, Flavor::Tofu).is_err(), "{source}");
        }
    }

    #[test]
    fn state_addresses_round_trip() {
        let text = r#"module.a.module.b.provider["example.com/x/y"].west"#;
        assert_eq!(ConfigAddress::parse(&format!("{text}[\"k\"]")).unwrap().to_string(), text);
    }

    #[test]
    fn keys_may_hold_brackets_and_quotes() {
        assert_eq!(without_keys(r#"module.a["x]\".y"].module.b[0]"#), "module.a.module.b");
        assert_eq!(split_module("module.a.module.b.data.t.n"), ("module.a.module.b", "data.t.n"));
    }
}

//! Which engine, at which version, a configuration is read as.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::version::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flavor {
    Tofu,
    Terraform,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub flavor: Flavor,
    /// Unknown when no engine is installed and none is named. Then nothing that depends on it is an error.
    pub version: Option<Version>,
}

impl Flavor {
    pub const ALL: [Flavor; 2] = [Flavor::Tofu, Flavor::Terraform];

    pub fn command(self) -> &'static str {
        match self {
            Flavor::Tofu => "tofu",
            Flavor::Terraform => "terraform",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Flavor::Tofu => "OpenTofu",
            Flavor::Terraform => "Terraform",
        }
    }

    pub fn host(self) -> &'static str {
        match self {
            Flavor::Tofu => "registry.opentofu.org",
            Flavor::Terraform => "registry.terraform.io",
        }
    }

    pub fn of_command(command: &str) -> Option<Flavor> {
        Flavor::ALL.into_iter().find(|flavor| flavor.command() == command)
    }
}

impl Dialect {
    /// Whether this is known to be that engine, before release 1.`minor`.
    pub fn is_before(&self, flavor: Flavor, minor: u64) -> bool {
        self.flavor == flavor && self.version.as_ref().is_some_and(|version| version.numbers < [1, minor, 0])
    }

    /// Whether this is known to be that engine, from release 1.`minor` on.
    pub fn is_from(&self, flavor: Flavor, minor: u64) -> bool {
        self.flavor == flavor && self.version.is_some() && !self.is_before(flavor, minor)
    }

    /// An engine newer than those that tflab was checked against may know blocks and arguments that tflab does not.
    pub fn may_know_more(&self) -> bool {
        self.is_from(Flavor::Tofu, 12) || self.is_from(Flavor::Terraform, 16)
    }

    /// Whether `||` and `&&` hide an error on the side that does not matter.
    pub fn short_circuits(&self) -> bool {
        !self.is_before(Flavor::Tofu, 10) && !self.is_before(Flavor::Terraform, 12)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.flavor.name())?;
        self.version.as_ref().map_or(Ok(()), |version| write!(formatter, " {version}"))
    }
}

//! The codes of findings, each with its usual severity.

use include_dir::{Dir, include_dir};
use serde::Serialize;

use crate::msg;
use crate::text::{Lang, Message};

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/content/findings");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The engine refuses it.
    Error,
    /// The engine accepts it, and it probably does something unintended.
    Warning,
    /// Advice.
    Note,
}

impl Severity {
    pub const ALL: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];

    pub fn label(self) -> Message {
        match self {
            Severity::Error => msg!("severity-error"),
            Severity::Warning => msg!("severity-warning"),
            Severity::Note => msg!("severity-note"),
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }

            pub fn severity(self) -> Severity {
                match self {
                    $(Code::$variant => Severity::$severity,)*
                }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error,
    CoreVersion "core-version" Error,
    ConstraintInvalid "constraint-invalid" Error,
    ConstraintConflict "constraint-conflict" Error,
    NoMatchingVersion "no-matching-version" Error,
    LockMismatch "lock-mismatch" Error,
    ProviderNotPassed "provider-not-passed" Error,
    ProviderUndefined "provider-undefined" Error,
    ProviderTypeMismatch "provider-type-mismatch" Error,
    ProviderMetaArgument "provider-meta-argument" Error,
    ProviderOrphaned "provider-orphaned" Error,
    ModuleInvalid "module-invalid" Error,
    VariableInvalid "variable-invalid" Error,
    VariableUndeclared "variable-undeclared" Error,
    ProviderDuplicate "provider-duplicate" Warning,
    ProviderDrift "provider-drift" Warning,
    ModuleOwnProvider "module-own-provider" Warning,
    ModuleStale "module-stale" Warning,
    ProvidersMapRepeated "providers-map-repeated" Warning,
    AliasUnused "alias-unused" Warning,
    ProviderUnconstrained "provider-unconstrained" Warning,
    ProviderSourceImplied "provider-source-implied" Warning,
    LockMissing "lock-missing" Warning,
    LockIgnored "lock-ignored" Warning,
    ModuleUnpinned "module-unpinned" Warning,
    TfvarsNotLoaded "tfvars-not-loaded" Warning,
    AutoTfvarsOverride "auto-tfvars-override" Warning,
    MovedMissing "moved-missing" Warning,
    ExactPin "exact-pin" Note,
    AliasNamedForEnvironment "alias-named-for-environment" Note,
    ProviderTwoHosts "provider-two-hosts" Note,
    DefaultProviderImplicit "default-provider-implicit" Note,
}

impl Code {
    /// The Markdown page that `explain` shows.
    pub fn page(self, lang: Lang) -> &'static str {
        PAGES
            .get_file(format!("{}/{}.md", lang.code(), self.name()))
            .and_then(|page| page.contents_utf8())
            .unwrap_or_default()
    }
}

//! Finding, installing and running the engine, and each lab's provider mirror.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

pub mod bundle;
mod cache;
mod environment;
mod locate;
mod mirror;
pub mod plan;
pub mod replay;
mod sources;
mod supervisor;

use std::path::PathBuf;
use std::time::Duration;

pub use cache::{Cache, Remembered};
pub use environment::{Environment, Shell};
pub use locate::{DEFAULT_VERSION, Engine, is_supported};
pub use sources::{Source, conda_client};
pub use supervisor::Supervisor;

/// Where engines and providers come from and where they are kept.
#[derive(Clone, Debug)]
pub struct Toolbox {
    pub cache: Cache,
    /// `tofu`, `terraform` or a path.
    pub named: Option<String>,
    pub bundle: Option<PathBuf>,
    pub mirror: Option<PathBuf>,
    /// The only place to download from.
    pub source: Option<Source>,
    /// For one plan.
    pub timeout: Duration,
    /// Whether stderr may show progress. It may not while the full-screen view is up.
    pub shows_progress: bool,
}

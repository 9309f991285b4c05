//! Everything that touches a learner's or a user's folder: reading, watching, progress and backups.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

pub mod archive;
pub mod backup;
mod disk;
mod evidence;
pub mod files;
mod git;
pub mod hand_in;
mod ignore;
mod mirrors;
mod progress;
mod reader;
mod root;
mod state_file;
mod tree;
mod watcher;

pub use disk::Footprint;
pub use evidence::lab_request;
use files::own_folder;
pub use mirrors::Mirrors;
pub use progress::Progress;
pub use reader::{Change, Reader, digest_of};
pub use root::{EngineChoice, RootRequest};
pub use watcher::Watcher;

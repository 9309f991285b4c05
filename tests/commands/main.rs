//! The commands that need no terminal, run as a user runs them, with real engines.
#![allow(clippy::disallowed_methods, reason = "tests set up files and start processes")]

mod authoring;
mod bundle;
mod catalogues;
mod check;
mod class;
mod course;
mod faults;
mod kit;
mod rebuild;
mod setup;
#[path = "../support/mod.rs"]
mod support;
mod untrusted;

//! The live view of the real binary, on pseudo-terminals and in tmux, beside the real engine.
#![allow(clippy::disallowed_methods, reason = "tests set up files and start processes")]

#[path = "../support/mod.rs"]
mod support;
#[path = "../support/terminal.rs"]
mod terminal;

mod class;
mod course;
mod desk;
mod editor;
mod engine;
mod exits;
mod keys;
mod saves;
mod tmux;

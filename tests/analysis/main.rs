//! Tests of `tflab inspect`: what it reads, works out and points out, and where it stops.
#![allow(clippy::disallowed_methods, reason = "tests lay out folders and start processes")]

mod broken;
mod engine;
mod findings;
mod fixture;
mod limits;
mod masking;
mod pages;
mod properties;
#[path = "../support/mod.rs"]
mod support;
mod variables;
mod versions;
mod wiring;

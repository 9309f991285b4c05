//! tflab: a terminal companion for hands-on OpenTofu and Terraform labs.
//!
//! Data flows one way, and only the two ends touch the outside:
//!
//! ```text
//! workspace ─▶ snapshot ─▶ analysis ─▶ lab ─▶ panels ─▶ tui, cli
//!   (I/O)      └──────────────── pure ─────────────┘     (I/O)
//!                                engine (I/O) ◀─ requests, ─▶ results
//! ```

pub mod analysis;
pub mod cli;
pub mod engine;
pub mod lab;
pub mod panels;
pub mod session;
pub mod snapshot;
pub mod terraform;
pub mod text;
pub mod tui;
pub mod workspace;

/// For every thread that parses or evaluates. Both recurse as deep as the stated limits allow.
pub const STACK_BYTES: usize = 16 << 20;

//! The language and its files: syntax, values, modules, constraints, lock, state and variable files.
//!
//! Invariant: everything here is a function of bytes that someone else has read.

pub mod address;
pub mod arguments;
pub mod cli_config;
pub mod constraint;
pub mod convert;
pub mod dialect;
pub mod eval;
pub mod installed;
pub mod limits;
pub mod lock;
pub mod module;
pub mod module_source;
pub mod number;
pub mod paths;
pub mod source;
pub mod state;
pub mod syntax;
pub mod tfvars;
pub mod types;
pub mod unify;
pub mod value;
pub mod version;

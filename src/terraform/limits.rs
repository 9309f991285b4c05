//! The sizes past which tflab answers with a message and reads no further.

pub const MIB: u64 = 1024 * 1024;
pub const FILE_BYTES: u64 = 16 * MIB;
pub const STATE_BYTES: u64 = 512 * MIB;
/// Of brackets, blocks, templates, JSON, values and module calls.
pub const NESTING: usize = 200;
/// In one expression, counted along its deepest path of brackets.
pub const OPERATORS: usize = 1000;
/// Names, values and signs in one file. The parser takes hundreds of bytes for each, and about twice that for
/// brackets, dots and operators, which count double.
pub const TOKENS: usize = 5_000_000;
/// Of one code and severity.
pub const FINDINGS: usize = 1000;
pub const MODULE_CALLS: usize = 50_000;
pub const RESOURCES: usize = 1_000_000;

//! The what-if line of the live view.
#![no_main]

use tflab::terraform::arguments::Invocation;

const ROOT: &str = r#"
variable "a" {}
variable "b" { type = number }
variable "c" { type = any }
variable "d" { type = set(object({ a = optional(list(any), []) })) }
"#;

libfuzzer_sys::fuzz_target!(|line: &str| {
    let invocation = Invocation { what_if: line.to_owned(), ..Invocation::default() };
    tflab_fuzz::inspect(&[("main.tf", ROOT.as_bytes()), ("a.tfvars", b"b = 1")], invocation);
});

//! Answer files, whose verdict no line ending changes.
#![no_main]

// The module is private, so it is compiled in here, where it finds these under `crate`.
use tflab::{msg, terraform, text};

#[allow(dead_code, reason = "only parsing and judging are fuzzed")]
#[path = "../../src/lab/answers.rs"]
mod answers;

use terraform::value::Value;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let keyed = Value::object([("a", "1".into()), ("~> 3.8", Value::tuple(["ok".into(), "3.9.0".into()]))]);
    for expect in [keyed, Value::tuple(["a.b".into(), "c.d".into()])] {
        let judge = |text: &str| answers::Answers::parse(text).judge("a.tsv", &expect);
        assert_eq!(judge(&text), judge(&text.replace('\n', "\r\n")));
    }
});

//! A built-in lab with damage to its manifest or to one of its texts.
#![no_main]

use std::sync::LazyLock;

use tflab::lab::{Lab, LabFiles, MANIFEST};

static FILES: LazyLock<LabFiles> = LazyLock::new(|| Lab::built_in("provider-aliases").unwrap().files);

libfuzzer_sys::fuzz_target!(|input: (u8, u16, u8, &[u8])| {
    // A whole manifest is too long to be guessed, so the input says how to damage one.
    let (file, at, length, bytes) = input;
    let mut files = FILES.clone();
    let texts: Vec<&String> = FILES.keys().filter(|path| path.starts_with("en/")).collect();
    let path = texts.get(usize::from(file) % (3 * texts.len())).map_or(MANIFEST, |path| path);
    let content = files.get_mut(path).unwrap();
    let start = usize::from(at) % (content.len() + 1);
    content.splice(start..content.len().min(start + usize::from(length)), bytes.iter().copied());
    drop(Lab::parse("fuzzed", "fuzzed", files));
});

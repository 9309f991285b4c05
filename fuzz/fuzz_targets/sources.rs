//! Module sources, and the hiding of a password in one.
#![no_main]

use tflab::analysis::secrets::without_url_secrets;
use tflab::terraform::dialect::Flavor;
use tflab::terraform::module_source::ModuleSource;
use tflab::terraform::paths;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match ModuleSource::parse(text, Flavor::Tofu) {
        Some(ModuleSource::Local(path)) => assert_eq!(paths::join(".", &path), path),
        Some(ModuleSource::Remote(remote)) => assert!(!remote.is_pinned() || remote.git_ref().is_some()),
        _ => {}
    }
    let url = format!("{text}https://me:\u{e000}@example.com");
    assert!(text.contains('\u{e000}') || !without_url_secrets(&url).contains('\u{e000}'));
});

//! What the targets that read a whole root share.

use std::sync::Arc;

use tflab::analysis::Analysis;
use tflab::panels::{Options, Panel};
use tflab::snapshot::Choice;
use tflab::terraform::arguments::Invocation;
use tflab::terraform::dialect::{Dialect, Flavor};
use tflab::terraform::syntax::Detail;
use tflab::workspace::{Mirrors, Reader, RootRequest};

/// Analyses the files and draws every panel, which must hold no control code.
pub fn inspect(files: &[(&str, &[u8])], invocation: Invocation) {
    let reader = Reader::in_memory(files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect());
    let request = RootRequest {
        dir: ".".to_owned(),
        engine: Arc::new(|_| (Dialect { flavor: Flavor::Tofu, version: "1.11.5".parse().ok() }, Choice::Named)),
        invocation,
        mirrors: Mirrors::Fixed(Default::default()),
        detail: Detail::Full,
    };
    let Ok(root) = reader.root(&request) else { return };
    let (analysis, options) = (Analysis::of(root, None), Options { width: 60, printed: true, ..Options::default() });
    for row in Panel::ALL.iter().flat_map(|panel| panel.rows(&analysis, &options)) {
        assert!(!row.line.to_string().contains(char::is_control));
    }
}

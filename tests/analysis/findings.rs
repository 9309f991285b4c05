//! Each finding, where it applies and where it nearly does. The `.txt` files beside this one hold the fixtures.

use tflab::analysis::findings::Code;
use tflab::terraform::dialect::Flavor;

use crate::fixture::{Fixture, check, is_refused};

/// The fixtures under a line `=== CODE: what it shows`.
fn fixtures(code: Code) -> impl Iterator<Item = (&'static str, &'static str)> {
    let sections = [include_str!("errors.txt"), include_str!("warnings.txt"), include_str!("notes.txt")];
    let sections = sections.into_iter().flat_map(|text| text.split("=== ").skip(1));
    sections.filter_map(move |section| section.strip_prefix(code.name())?.strip_prefix(": ")?.split_once('\n'))
}

#[test]
fn each_finding_stands_where_it_is_marked_and_nowhere_else() {
    let failure = |code: Code, (about, text): (&str, &str)| {
        let outcome = std::panic::catch_unwind(|| check(code, text.trim_end()));
        outcome.is_err().then(|| format!("{}: {about}", code.name()))
    };
    let failed = Code::ALL.iter().flat_map(|&code| fixtures(code).filter_map(move |fixture| failure(code, fixture)));
    assert_eq!(failed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_code_has_a_hit() {
    for &code in Code::ALL {
        let mark = format!("# finding: {}", code.name());
        assert!(fixtures(code).any(|(_, text)| text.contains(&mark)), "{code:?}");
    }
}

#[test]
fn what_one_engine_refuses_another_may_take() {
    let engines =
        [(Flavor::Tofu, "1.9.1"), (Flavor::Tofu, "1.11.5"), (Flavor::Terraform, "1.15.5"), (Flavor::Tofu, "")];
    let cases = [
        ("terraform { required_version = \">= 1.12\" }", [true, true, false, false]),
        ("variable \"a\" { ephemeral = true }", [true, false, false, false]),
        ("provider \"random\" {\n alias = \"a\"\n for_each = {}\n}", [false, false, true, false]),
        ("terraform {\n encryption {}\n}", [false, false, true, false]),
        ("module \"a\" {\n source = \"./a\"\n lifecycle {}\n}\n#- a/main.tf\nlocals {}", [true, false, true, false]),
        ("moved {\n from = resource.a_b.c\n to = a_b.d\n}", [true, true, false, true]),
        ("#- override.tf\nremoved { from = a_b.c }", [true, true, false, true]),
        ("#- main.tf\nlocals {\n#- main.tofu\nlocals {}", [false, false, true, false]),
    ];
    for (text, refused) in cases {
        let verdict = |(flavor, version)| is_refused(&Fixture::new(text).read_as(flavor, version).analyse());
        assert_eq!(engines.map(verdict), refused, "{text}");
    }
}

#[test]
fn the_exit_status_tells_errors_from_warnings_and_from_not_looking() {
    let cases = [("provider \"random\" { alias = \"spare\" }", 0), ("locals {", 1), ("#- notes.txt\nnothing here", 2)];
    for (text, status) in cases {
        assert_eq!(Fixture::new(text).inspect(&[]).status.code(), Some(status), "{text}");
    }
}

//! What `init` will do.

use std::fs;

use tflab::analysis::findings::Code;
use tflab::terraform::dialect::Flavor;
use tflab::text::Lang;

use crate::fixture::Fixture;

pub fn requiring(constraint: &str) -> String {
    format!("terraform {{\n required_providers {{\n random = {{ version = \"{constraint}\" }}\n }}\n}}\n")
}

/// The outcome for the first provider, with the version selected.
fn init(fixture: &Fixture) -> String {
    let analysis = fixture.analyse();
    let init = &analysis.structure.versions.providers[0].init;
    init.selected().map_or(init.name().to_owned(), |version| format!("{} {version}", init.name()))
}

#[test]
fn the_lock_holds_while_it_can_and_else_the_newest_match_wins() {
    let cases = [
        (">= 3.8", "", "ok 3.9.0"),
        ("~> 3.8.0", "", "ok 3.8.1"),
        ("~> 3.8, != 3.9.0", "", "ok 3.8.1"),
        (">= 3.8", "3.8.0", "ok 3.8.0"),
        ("> 3.8.0", "3.8.0", "needs-upgrade 3.9.0"),
        ("< 3.9", "3.9.0", "needs-upgrade 3.8.1"),
        (">= 3.0", "3.7.0", "needs-upgrade 3.9.0"),
        (">= 4.0", "", "no-match"),
        (">= 4.0", "3.9.0", "no-match"),
    ];
    for (constraint, locked, expected) in cases {
        let lock = if locked.is_empty() { String::new() } else { format!("#@ hashicorp/random {locked}") };
        assert_eq!(init(&Fixture::new(&(requiring(constraint) + &lock))), expected, "{constraint} {locked}");
    }
}

#[test]
fn an_upgrade_is_advised_only_where_it_can_help() {
    for (constraint, helps) in [(">= 3.9", true), (">= 4.0", false)] {
        let analysis = Fixture::new(&(requiring(constraint) + "#@ hashicorp/random 3.8.0")).analyse();
        let mismatch = analysis.findings().find(|finding| finding.code == Code::LockMismatch).unwrap();
        assert_eq!(mismatch.message.fix(Lang::En).unwrap().contains("init -upgrade"), helps, "{constraint}");
    }
}

#[test]
fn constraints_combine_across_modules_and_provider_blocks() {
    let (root, child) = (requiring("~> 3.8"), requiring(">=3, ~>3.8"));
    let text = format!(
        "{root}provider \"random\" {{ version = \"< 3.9\" }}\nmodule \"a\" {{ source = \"./a\" }}\n#- a/main.tf\n{child}"
    );
    let analysis = Fixture::new(&text).analyse();
    let needed = &analysis.structure.versions.providers[0];
    assert_eq!(needed.combined.to_string(), ">= 3.0.0, ~> 3.8, < 3.9.0");
    let places: Vec<String> = needed.origins.iter().map(|origin| origin.bound.place.to_string()).collect();
    assert_eq!(places, ["main.tf:3", "main.tf:6", "a/main.tf:3"]);
}

#[test]
fn opentofu_adopts_terraforms_lock_and_not_the_reverse() {
    let locked_on = |host: &str| Fixture::new(&format!("{}#@ {host}/hashicorp/random 3.8.0", requiring(">= 3.8")));
    assert_eq!(init(&locked_on("registry.terraform.io")), "ok 3.8.0");
    assert_eq!(init(&locked_on("registry.opentofu.org").read_as(Flavor::Terraform, "1.15.5")), "ok 3.9.0");
}

#[test]
fn a_newer_version_for_another_platform_is_not_passed_over() {
    let fixture = Fixture::new(&requiring(">= 3.8"));
    fs::create_dir_all(fixture.path("../mirror/registry.opentofu.org/hashicorp/random/3.9.1/plan9_mips")).unwrap();
    assert_eq!(init(&fixture), "no-match");
}

#[test]
fn a_registry_or_a_module_that_is_not_installed_leaves_it_unknown() {
    let fixture = Fixture::new(&requiring(">= 4.0"));
    fixture.write("../cli.tfrc", "provider_installation {\n direct {}\n}\n");
    assert_eq!(init(&fixture), "unknown");
    assert_eq!(init(&Fixture::new(&(requiring(">= 3.8") + "module \"a\" { source = \"acme/a/random\" }"))), "unknown");
}

#[test]
fn an_action_needs_its_provider() {
    let analysis = Fixture::new("action \"local_command\" \"a\" {}").read_as(Flavor::Terraform, "1.15.5").analyse();
    assert_eq!(analysis.structure.versions.providers[0].provider.without_host(), "hashicorp/local");
}

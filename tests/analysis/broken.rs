//! A half-typed file gives one finding, and nothing that follows from its absence.

use tflab::analysis::findings::Code;

use crate::fixture::{Fixture, summary};

/// Each file holds something that the others need.
const WHOLE: &str = r#"
#- versions.tf
terraform {
  required_providers {
    random = { source = "acme/random", version = "~> 1.0" }
  }
}
#- providers.tf
provider "random" { alias = "north" }
provider "random" { alias = "south" }
#- variables.tf
variable "size" { type = number }
#- terraform.tfvars
size = 2
#- main.tf
resource "random_pet" "a" { provider = random.north }
#- calls.tf
module "site" {
  source    = "./site"
  providers = { random.edge = random.south }
  size      = var.size
}
#- site/versions.tf
terraform {
  required_providers {
    random = { source = "acme/random", configuration_aliases = [random.edge] }
  }
}
#- site/variables.tf
variable "size" {}
#- site/main.tf
resource "random_pet" "b" { provider = random.edge }
#= random_pet.a acme/random.north
#= module.site.random_pet.b acme/random.south
#@ acme/random 1.0.0
"#;

#[test]
fn whichever_file_is_broken_it_is_the_only_finding() {
    assert_eq!(summary(&Fixture::new(WHOLE).analyse()), "");
    for path in WHOLE.lines().filter_map(|line| line.strip_prefix("#- ")).chain([".terraform.lock.hcl"]) {
        for slip in ["locals {\n", "a = \"open\n", "\u{3000}\n", "<<<<<<< HEAD\n"] {
            let fixture = Fixture::new(WHOLE);
            fixture.write(path, std::fs::read_to_string(fixture.path(path)).unwrap() + slip);
            let analysis = fixture.analyse();
            let found: Vec<_> =
                analysis.findings().map(|found| (found.code, found.place.as_ref().unwrap().path())).collect();
            assert_eq!(found, [(Code::Syntax, path)], "{}", summary(&analysis));
        }
    }
}

#[test]
fn a_broken_override_file_may_undo_any_mistake() {
    let text = "
terraform { required_version = \"< 1.0\" }
resource \"random_pet\" \"a\" { provider = random.gone }
#- override.tf
terraform { # finding: syntax
";
    Fixture::new(text).expect_marks(|_| true);
}

#[test]
fn the_files_that_parse_are_still_reported() {
    let fixture = Fixture::new(WHOLE);
    fixture.write("main.tf", "resource {");
    let report: serde_json::Value = serde_json::from_slice(&fixture.inspect(&["--format=json"]).stdout).unwrap();
    assert_eq!((&report["complete"], &report["variables"][0]["value"]), (&false.into(), &2.into()));
    assert_eq!(report["resources"][0]["address"], "module.site.random_pet.b");
}

#[test]
fn unreadable_state_is_no_finding_and_not_taken_for_empty() {
    let fixture = Fixture::new(WHOLE);
    fixture.write("terraform.tfstate", "{\"version\": 4, \"resources\": [");
    let analysis = fixture.analyse();
    assert_eq!((summary(&analysis).as_str(), analysis.unread().count()), ("", 1));
    assert_eq!(fixture.inspect(&[]).status.code(), Some(2));
}

#[test]
fn a_file_cut_off_anywhere_is_read_without_a_panic() {
    let text = "variable \"a\" {\n  type = list(object({ b = optional(string, \"é\") }))\n  default = [for k in [1] : {\n    b = <<-E\n      ${k} %{ if true }あ%{ endif }\n    E\n  }] /* c */\n}\n";
    let fixture = Fixture::new(text);
    assert_eq!(summary(&fixture.analyse()), "");
    for end in 1..text.len() - 1 {
        fixture.write("main.tf", &text.as_bytes()[..end]);
        let analysis = fixture.analyse();
        assert_eq!(analysis.findings().map(|finding| finding.code).collect::<Vec<_>>(), [Code::Syntax], "{end}");
        analysis.findings().flat_map(|finding| &finding.place).for_each(|place| drop(analysis.quote(place, false)));
    }
}

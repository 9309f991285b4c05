//! Which configuration each resource gets.

use crate::fixture::Fixture;

/// `expected` has a line for each resource, with `random` short for the provider's full address.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let report: serde_json::Value =
        serde_json::from_slice(&Fixture::new(text).inspect(&["--format=json"]).stdout).unwrap();
    let line = |resource: &serde_json::Value| {
        let configured = resource["configured"].as_str().unwrap_or("?");
        let short = configured.replace("provider[\"registry.opentofu.org/", "").replace("hashicorp/", "");
        format!("{} {}", resource["address"].as_str().unwrap(), short.replace("\"]", ""))
    };
    assert_eq!(report["resources"].as_array().unwrap().iter().map(line).collect::<Vec<_>>(), expected);
}

#[test]
fn the_type_picks_the_provider_unless_the_resource_names_one() {
    let text = r#"
terraform {
  required_providers {
    dice = { source = "acme/random" }
  }
}
provider "random" { alias = "north" }
resource "random_pet" "a" {}
resource "random_pet" "b" { provider = random.north }
resource "random_pet" "c" { provider = dice }
data "local_file" "d" {}
"#;
    check(
        text,
        &["random_pet.a random", "random_pet.b random.north", "random_pet.c acme/random", "data.local_file.d local"],
    );
}

#[test]
fn a_passed_default_is_inherited_further_down() {
    let text = r#"
provider "random" { alias = "north" }
module "outer" {
  source    = "./outer"
  providers = { random = random.north }
}
module "plain" { source = "./inner" }
#- outer/main.tf
module "inner" { source = "../inner" }
#- inner/main.tf
resource "random_pet" "a" {}
"#;
    check(text, &["module.plain.random_pet.a random", "module.outer.module.inner.random_pet.a random.north"]);
}

#[test]
fn a_map_leaves_the_other_defaults_inherited() {
    let text = r#"
provider "random" { alias = "north" }
module "site" {
  source    = "./site"
  providers = { random.edge = random.north }
}
#- site/main.tf
terraform {
  required_providers {
    random = { configuration_aliases = [random.edge] }
  }
}
resource "random_pet" "a" { provider = random.edge }
resource "random_pet" "b" {}
"#;
    check(text, &["module.site.random_pet.a random.north", "module.site.random_pet.b random"]);
}

#[test]
fn an_empty_block_in_a_module_stands_only_until_the_caller_fills_it() {
    let text = r#"
provider "random" { alias = "north" }
module "own" { source = "./site" }
module "filled" {
  source    = "./site"
  providers = { random = random.north }
}
#- site/main.tf
provider "random" {}
resource "random_pet" "a" {}
"#;
    check(text, &["module.own.random_pet.a module.own.random", "module.filled.random_pet.a random.north"]);
}

#[test]
fn json_and_override_files_count() {
    let text = r#"
#- main.tf.json
{"provider": {"random": [{"alias": "north"}, {"alias": "south"}]},
 "resource": {"random_pet": {"a": {"provider": "random.north"}, "b": {"provider": "random.north"}}}}
#- b_override.tf
resource "random_pet" "b" { provider = random.south }
"#;
    check(text, &["random_pet.a random.north", "random_pet.b random.south"]);
}

#[test]
fn an_alias_that_may_be_in_a_broken_file_is_unknown() {
    let text = "resource \"random_pet\" \"a\" { provider = random.north }\n#- providers.tf\nprovider \"random\" {";
    check(text, &["random_pet.a ?"]);
}

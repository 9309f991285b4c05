//! Which value wins, and what becomes of it.

use tflab::analysis::scope::Verdict;
use tflab::terraform::dialect::Flavor;

use crate::fixture::{Fixture, is_refused, summary};

/// The first variable's final value as HCL, `unset` or `refused`.
fn outcome(fixture: &Fixture) -> String {
    let analysis = fixture.analyse();
    let value = analysis.variables.declared[0].value.as_ref().map_or("unset".to_owned(), ToString::to_string);
    if is_refused(&analysis) { "refused".to_owned() } else { value }
}

/// Each case has the body of `variable "a"` with `;` between lines, the rest of the fixture, and the outcome.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    for (body, rest, expected) in cases {
        let text = format!("variable \"a\" {{\n{}\n}}\n{rest}", body.replace(';', "\n"));
        assert_eq!(outcome(&Fixture::new(&text)), *expected, "{text}");
    }
}

#[test]
fn only_the_sources_that_the_engine_reads_count() {
    check(&[
        ("", "", "unset"),
        ("", "#$ TF_VAR_A=x", "unset"),
        ("default = 1", "#$ TF_VAR_a=", "\"\""),
        ("", "#- other.tfvars\na = 1\n#- sub/b.auto.tfvars\na = 2", "unset"),
        ("", "#- a.auto.tfvars\na = 1\n#- Z.auto.tfvars\na = 2", "1"),
        ("", "#- terraform.tfvars\na = 1\n#$ --var a=2 -var-file terraform.tfvars", "1"),
        ("", "#$ 'TF_CLI_ARGS=-var a=general' 'TF_CLI_ARGS_plan=-var a=plan'", "\"general\""),
        ("", "#$ 'TF_CLI_ARGS_apply=-var a=apply'", "unset"),
        ("default = { b = 1 }", "#- terraform.tfvars\na = { c = 2 }", "{ c = 2 }"),
    ]);
}

#[test]
fn text_is_an_expression_only_for_a_type_that_is_not_primitive() {
    check(&[
        ("", "#$ -var a=[1]", "\"[1]\""),
        ("type = string", "#$ -var a=null", "\"null\""),
        ("type = number", "#$ -var a=1+1", "refused"),
        ("type = any", "#$ -var a=1+1", "2"),
        ("type = any", "#$ -var a=word", "refused"),
        ("type = set(string)", "#$ -var 'a=[2, \"10\", 2]'", "[\"10\", \"2\"]"),
        ("", "#- terraform.tfvars\na = upper(\"x\")", "refused"),
        ("", "#- terraform.tfvars.json\n{\"a\": \"${1}\"}", "\"${1}\""),
    ]);
}

#[test]
fn the_cause_of_a_slip_in_text_has_no_full_stop_inside_its_brackets() {
    let words = summary(&Fixture::new("variable \"a\" { type = any }\n#$ -var a=[1").analyse());
    assert!(words.contains("does not parse as an expression (") && !words.contains(".)"), "{words}");
}

#[test]
fn null_wins_unless_the_variable_is_not_nullable() {
    let null = "#$ TF_VAR_a=weaker\n#- terraform.tfvars\na = null";
    check(&[
        ("default = 1", null, "null"),
        ("default = 1; nullable = false", null, "1"),
        ("nullable = false", null, "refused"),
        ("default = null; nullable = false", "#- override.tf\nvariable \"a\" { default = 1 }", "refused"),
    ]);
}

#[test]
fn optional_defaults_fill_in_from_the_outside() {
    let kind = "type = object({ b = optional(object({ c = optional(number, 3) }), {}), d = optional(bool) })";
    check(&[
        (kind, "#$ -var 'a={ extra = 1 }'", "{ b = { c = 3 }, d = null }"),
        (kind, "#$ -var 'a={ b = { c = null }, d = \"1\" }'", "{ b = { c = 3 }, d = true }"),
        (kind, "#$ -var a=null", "null"),
        (kind, "#- override.tf\nvariable \"a\" { default = { d = true } }", "{ b = { c = 3 }, d = true }"),
    ]);
}

#[test]
fn a_guard_against_null_needs_an_engine_that_short_circuits() {
    let text = "variable \"a\" {\n default = null\n validation {\n condition = var.a == null || var.a > 0\n error_message = \"No.\"\n }\n}";
    let engines = [
        (Flavor::Tofu, "1.9.1"),
        (Flavor::Tofu, "1.10.0"),
        (Flavor::Terraform, "1.11.4"),
        (Flavor::Terraform, "1.12.0"),
    ];
    let outcomes = engines.map(|(flavor, version)| outcome(&Fixture::new(text).read_as(flavor, version)));
    assert_eq!(outcomes, ["refused", "null", "refused", "null"]);
}

#[test]
fn a_value_is_followed_through_locals_into_each_instance() {
    let text = r#"
variable "sizes" { type = map(number) }
locals { doubled = { for name, size in var.sizes : name => size * 2 } }
module "site" {
  source   = "./site"
  for_each = local.doubled
  size     = each.value
}
#- site/main.tf
variable "size" {
  validation {
    condition     = var.size < 10
    error_message = "Too large."
  }
}
"#;
    for (sizes, valid) in [("{ a = 1, b = 4 }", true), ("{ a = 1, b = 5 }", false)] {
        let analysis = Fixture::new(&format!("{text}#$ -var 'sizes={sizes}'")).analyse();
        let feed = &analysis.variables.declared[0].feeds[0];
        assert_eq!(
            (feed.input.as_str(), feed.verdict == Verdict::Valid, is_refused(&analysis)),
            ("size", valid, !valid)
        );
    }
}

#[test]
fn the_what_if_line_comes_last_and_may_be_unfinished() {
    let mut fixture = Fixture::new("variable \"a\" {}\n#$ TF_VAR_a=shell -var a=flag");
    for (line, expected) in
        [("TF_VAR_a=typed", "\"flag\""), ("-var a=typed", "\"typed\""), ("-var 'a=half ", "\"half \"")]
    {
        fixture.invocation.what_if = line.to_owned();
        assert_eq!(outcome(&fixture), expected, "{line}");
    }
}

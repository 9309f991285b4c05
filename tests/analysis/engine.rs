//! The same cases, put to tflab and to the real engine.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Command, Output};
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};
use tflab::analysis::scope::ModuleScope;
use tflab::terraform::dialect::Flavor;
use tflab::terraform::eval::{self, Budget, FUNCTIONS};
use tflab::terraform::source::Source;
use tflab::terraform::syntax::parse_expression;
use tflab::terraform::value::Value;

use crate::fixture::{Fixture, is_refused, summary};
use crate::properties::seeded;
use crate::support::{self, BINARY};
use crate::versions::requiring;

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "null", "true", "0", "1", "2", "-1", "1.5", "\"\"", "\"a\"", "\"1\"", "\"true\"", "\"a,B c\"", "\"%s\"", "\"10.0.0.0/8\"",
    "[]", "[1, 2]", "[\"b\", \"a\", \"b\"]", "[1, \"a\"]", "[true, null]", "[[1], []]", "[{ a = 1 }, { b = \"2\" }]",
    "{}", "{ a = 1 }", "{ a = \"1\", b = true }", "{ a = null }", "{ a = [1], b = [] }",
];

/// What no literal gives: lists, sets and maps, and nulls and empty collections that have a type.
#[rustfmt::skip]
const TYPED: &[&str] = &[
    "tolist([\"a\", \"b\"])", "toset([2, 1])", "tomap({ a = 1 })", "tolist([1])", "toset([])", "tostring(null)",
    "tonumber(null)", "compact([])", "setsubtract([1], [1])", "(true ? {} : tomap({ a = \"b\" }))",
    "(true ? null : range(0))", "(true ? null : tomap({ a = 1 }))",
];

const TYPES: &[&str] = &[
    "string",
    "number",
    "bool",
    "any",
    "list(string)",
    "list(any)",
    "set(number)",
    "map(string)",
    "map(any)",
    "tuple([number, string])",
    "list(map(string))",
    "object({ a = number, b = optional(string, \"z\") })",
    "list(object({ a = optional(number, 7), b = optional(any) }))",
];

/// A lab's environment, for its engine and mirror, and the engine's version.
struct Engine {
    env: BTreeMap<String, String>,
    version: String,
}

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let script = "lines=$(\"$0\" env provider-aliases --engine tofu --shell bash) && eval \"$lines\" \
                  && printf '%s\\n' \"$PATH\" \"$TF_CLI_CONFIG_FILE\" && tofu version";
    let output = support::command("sh").args(["-c", script, BINARY]).current_dir("/").output().unwrap();
    assert!(output.status.success(), "no engine: {}", String::from_utf8_lossy(&output.stderr));
    let lines: Vec<&str> = str::from_utf8(&output.stdout).unwrap().lines().collect();
    let env = [("PATH", lines[0]), ("TF_CLI_CONFIG_FILE", lines[1]), ("CHECKPOINT_DISABLE", "1")];
    Engine {
        env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
        version: lines[2].trim_start_matches("OpenTofu v").to_owned(),
    }
});

fn fixture(text: &str) -> Fixture {
    let mut fixture = Fixture::new(text).read_as(Flavor::Tofu, &ENGINE.version);
    fixture.invocation.env.extend(ENGINE.env.clone());
    fixture
}

fn tofu(fixture: &Fixture, arguments: &[&str]) -> Output {
    let mut command = Command::new("tofu");
    command.args(arguments).args(["-input=false", "-no-color"]).args(&fixture.invocation.arguments);
    command.env_clear().env("HOME", fixture.path("..")).envs(&fixture.invocation.env);
    command.current_dir(fixture.path(".")).output().unwrap()
}

/// What the engine makes of an expression, or its complaint.
fn applied(fixture: &Fixture, expression: &str) -> Result<Json, String> {
    fixture.write("output.tf", format!("output \"result\" {{\n value = jsonencode({expression})\n}}\n"));
    let output = tofu(fixture, &["apply", "-auto-approve"]);
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    let state: Json = serde_json::from_slice(&fs::read(fixture.path("terraform.tfstate")).unwrap()).unwrap();
    Ok(serde_json::from_str(state["outputs"]["result"]["value"].as_str().unwrap()).unwrap())
}

fn as_json(value: &Value) -> Json {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

fn cases<T>(count: usize, strategy: impl Strategy<Value = T>) -> Vec<T> {
    let mut runner = TestRunner::new(seeded());
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// tflab's answer and the engine's: the value in a list, or `"fails"`. tflab's is `None` where it is unknown.
fn answers(expressions: &[String]) -> Vec<(Option<Json>, Json)> {
    let fixture = fixture("");
    let analysis = fixture.analyse();
    let ours = expressions.iter().map(|text| {
        let budget = Budget::default();
        let expr = parse_expression(&Source::new("", text)).expect(text);
        match eval::evaluate(&expr, &ModuleScope::new(analysis.root.module(), Vec::new(), &budget), &budget) {
            Ok(value) => value.is_known().then(|| json!([as_json(&value)])),
            Err(_) => Some(json!("fails")),
        }
    });
    let attempts: Vec<String> =
        expressions.iter().map(|text| format!("try(jsonencode([{text}]), \"\\\"fails\\\"\")")).collect();
    let theirs = applied(&fixture, &format!("[{}]", attempts.join(",\n"))).unwrap();
    ours.zip(theirs.as_array().unwrap().iter().map(|text| serde_json::from_str(text.as_str().unwrap()).unwrap()))
        .collect()
}

#[track_caller]
fn assert_agree(expressions: &[String], is_generated: bool) {
    let differences = expressions.iter().zip(answers(expressions)).filter_map(|(text, (ours, theirs))| {
        let agrees = ours.as_ref().map_or(is_generated, |ours| *ours == theirs);
        (!agrees).then(|| format!("{text}: {} here, {theirs} in the engine\n", ours.unwrap_or(json!("unknown"))))
    });
    let differences: String = differences.collect();
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn expressions_give_the_engines_answer() {
    let lines = include_str!("expressions.txt").lines().filter(|line| !line.starts_with('#'));
    assert_agree(&lines.map(str::to_owned).collect::<Vec<_>>(), false);
}

#[test]
fn any_call_or_operation_is_unknown_or_as_in_the_engine() {
    let value = || select([VALUES, TYPED].concat());
    // The engine's marks for sensitive values would end up in the output.
    let functions: Vec<&str> = FUNCTIONS.iter().copied().filter(|name| !name.ends_with("sensitive")).collect();
    let call =
        (select(functions), vec(value(), 1..=3)).prop_map(|(name, values)| format!("{name}({})", values.join(", ")));
    let forms =
        &["A + B", "A % B", "A < B", "A == B", "A || B", "A && B", "true ? A : B", "(A)[B]", "\"${A}${B}\""][..];
    let operation = (select(forms), value(), value()).prop_map(|(form, a, b)| form.replace('B', b).replace('A', a));
    // Beside another value in a list, a result shows its type.
    let beside = (call.clone(), value()).prop_map(|(call, other)| format!("tolist([{call}, {other}])"));
    assert_agree(&cases(6000, prop_oneof![5 => call, 2 => operation, 1 => beside]), true);
}

#[test]
fn long_runs_of_operators_bind_as_in_the_engine() {
    let run = |operand: BoxedStrategy<String>, signs: &'static [&'static str], lengths| {
        let rest = vec((select(signs), operand.clone()).prop_map(|(sign, next)| format!("{sign}{next}")), lengths);
        (operand, rest).prop_map(|(first, rest)| first + &rest.concat()).boxed()
    };
    let number = select(&["1", "2", "-3", "- -2", "(1 - 2)", "[4].0", "{ a-1 = 5 }.a-1", "20e-1"][..]);
    let sum = run(number.prop_map(str::to_owned).boxed(), &[" + ", " - ", "*", "+"], 0..4);
    let comparison = run(sum.clone(), &[" < ", ">=", " == ", " != "], 1..2);
    let test = run(prop_oneof![comparison, Just("!true".to_owned())].boxed(), &[" && ", " || "], 0..4);
    let choices = (vec((test, sum.clone()), 1..30), sum).prop_map(|(branches, last)| {
        branches.iter().map(|(test, value)| format!("{test} ? {value} : ")).collect::<String>() + &last
    });
    assert_agree(&cases(100, choices), false);
}

#[test]
fn variables_get_the_engines_values() {
    let places = &["default", "override", "TF_VAR_a", "terraform.tfvars", "a.auto.tfvars", "-var"][..];
    // Most values fit few types, so each type draws from those of about its shape.
    let given = select(TYPES).prop_flat_map(|kind| {
        let opener = match kind.split('(').next().unwrap() {
            "map" | "object" => "{n",
            "list" | "set" | "tuple" => "[n",
            "any" => "{[\"1",
            _ => "\"t012n",
        };
        let values: Vec<&str> = VALUES.iter().copied().filter(|value| opener.contains(&value[..1])).collect();
        (Just(kind), any::<bool>(), proptest::collection::btree_map(select(places), select(values), 1..=3))
    });
    for (kind, nullable, sources) in cases(28, given) {
        let default = sources.get("default").map_or(String::new(), |value| format!("default = {value}\n"));
        let mut text = format!("variable \"a\" {{\ntype = {kind}\nnullable = {nullable}\n{default}}}\n");
        for (place, value) in sources {
            text += &match place {
                "default" => continue,
                "override" => format!("#- override.tf\nvariable \"a\" {{ default = {value} }}\n"),
                "TF_VAR_a" => format!("#$ 'TF_VAR_a={value}'\n"),
                "-var" => format!("#$ -var 'a={value}'\n"),
                path => format!("#- {path}\na = {value}\n"),
            };
        }
        let fixture = fixture(&text);
        let analysis = fixture.analyse();
        let ours = analysis.variables.declared[0].value.as_ref().filter(|_| !is_refused(&analysis)).map(as_json);
        let theirs = applied(&fixture, "var.a");
        assert_eq!(ours.as_ref(), theirs.as_ref().ok(), "{text}{theirs:?}{}", summary(&analysis));
    }
}

#[test]
fn a_call_with_no_instance_is_refused_for_constants_only() {
    let rule = |test: &str| format!("validation {{\ncondition = {test}\nerror_message = \"No.\"\n}}");
    let (short, shorter_than_other) = (rule("length(var.a) < 2"), rule("length(var.a) < var.other"));
    let cases = [
        ("a = \"abc\"", short.as_str(), true),
        ("a = local.constant", &short, true),
        ("a = var.outer", &short, false),
        ("", &format!("default = \"abc\"\n{short}"), true),
        ("a = \"abc\"", &shorter_than_other, false),
        ("a = \"abc\"", "type = number", true),
        ("a = var.outer", "type = number", false),
    ];
    for (input, declaration, refused) in cases {
        let text = format!(
            "module \"outer\" {{ source = \"./outer\" }}
#- outer/main.tf
variable \"outer\" {{ default = \"abc\" }}
locals {{ constant = \"abc\" }}
module \"inner\" {{\nsource = \"../inner\"\ncount = 0\n{input}\n}}
#- inner/main.tf
variable \"other\" {{ default = 1 }}
variable \"a\" {{\n{declaration}\n}}"
        );
        let fixture = fixture(&text);
        assert!(tofu(&fixture, &["init"]).status.success(), "{text}");
        let theirs = !tofu(&fixture, &["plan"]).status.success();
        assert_eq!((is_refused(&fixture.analyse()), theirs), (refused, refused), "{text}");
    }
}

#[test]
fn init_does_what_tflab_says_it_will() {
    let operators = &["", "!= ", "> ", ">= ", ">=", "< ", "<= ", "~> ", "~> "][..];
    let term = || {
        (select(operators), select(&["3", "3.8", "3.8.0", "3.8.1", "3.9", "3.9.0"][..]))
            .prop_map(|(a, b)| [a, b].concat())
    };
    for (root, child, locked) in
        cases(14, (term(), term(), proptest::option::of(select(&["3.8.0", "3.8.1", "3.9.0"][..]))))
    {
        let lock = locked.map_or(String::new(), |version| format!("#@ hashicorp/random {version}"));
        let text = format!(
            "{}module \"a\" {{ source = \"./a\" }}\n#- a/main.tf\n{}{lock}",
            requiring(&root),
            requiring(&child)
        );
        let fixture = fixture(&text);
        let before = fixture.analyse();
        let succeeds = |arguments| tofu(&fixture, arguments).status.success();
        let outcome = match () {
            () if succeeds(&["init"]) => "ok",
            () if succeeds(&["init", "-upgrade"]) => "needs-upgrade",
            () => "no-match",
        };
        let needed = &before.structure.versions.providers[0];
        assert_eq!((needed.init.name(), is_refused(&before)), (outcome, outcome != "ok"), "{text}");
        if let Some(selected) = needed.init.selected() {
            let after = fixture.analyse();
            let entry = &after.root.lock().unwrap().entries[&needed.provider];
            assert_eq!(
                (&entry.version, entry.constraints.clone()),
                (selected, Some(needed.combined.to_string())),
                "{text}"
            );
        }
    }
}

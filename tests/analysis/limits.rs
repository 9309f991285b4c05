//! Whatever a folder holds, the binary ends with an answer or a message, in 4 GiB of address space.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use tflab::analysis::findings::{Code, Severity};
use tflab::terraform::limits::{FILE_BYTES, FINDINGS, STATE_BYTES, TOKENS};

use crate::fixture::Fixture;

/// The exit status, and what went to stderr. Text and JSON must agree on the first.
#[track_caller]
fn inspect(fixture: &Fixture) -> (i32, String) {
    let [text, json] = ["--format=text", "--format=json"].map(|format| fixture.inspect(&[format, "--notes"]));
    let complaint = String::from_utf8_lossy(&text.stderr).into_owned();
    assert!(matches!(text.status.code(), Some(0..=2)), "{}: {complaint}", text.status);
    assert_eq!(text.status, json.status, "{}", String::from_utf8_lossy(&json.stderr));
    (text.status.code().unwrap(), complaint)
}

#[track_caller]
fn assert_stops(fixture: &Fixture, words: &[&str]) {
    let (status, complaint) = inspect(fixture);
    assert!(status == 2 && words.iter().all(|word| complaint.contains(word)), "{status}: {complaint}");
}

fn holding(path: &str, text: &str) -> Fixture {
    let fixture = Fixture::new("#- other.tf\nvariable \"given\" { type = any }");
    fixture.write(path, text);
    fixture
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), core.to_owned(), close.repeat(depth)].concat()
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// A configuration in which the expression is evaluated, and which the engine would take whatever it gives.
fn evaluating(expression: &str) -> String {
    format!(
        "variable \"a\" {{\n default = 1\n validation {{\n condition = can({expression}) || var.a == 1\n error_message = \"No.\"\n }}\n}}\n"
    )
}

#[test]
fn expressions_nest_up_to_the_limit() {
    let kinds = [
        ("[", "]", 1),
        ("(", ")", 1),
        ("{ k = ", " }", 1),
        ("abs(", ")", 1),
        ("[for k in [1] : ", "]", 1),
        ("{ for k in [1] : k => ", " }", 1),
        ("\"${", "}\"", 2),
    ];
    for (open, close, levels) in kinds {
        let fixture = |depth| holding("main.tf", &evaluating(&nested(open, "1", close, depth)));
        assert_eq!(inspect(&fixture(190 / levels)), (0, String::new()), "{open}");
        assert_stops(&fixture(100_000), &["main.tf", "200"]);
    }
}

#[test]
fn blocks_types_and_json_nest_up_to_the_limit() {
    let kinds = [
        ("main.tf", "provider \"random\" {\n@}\n", "b {\n", "", "}\n"),
        ("main.tf", "variable \"a\" { type = @ }", "list(", "any", ")"),
        ("main.tf.json", "{\"locals\": {\"a\": @}}", "[", "1", "]"),
        ("main.tf.json", "{\"variable\": {\"a\": {\"default\": @}}}", "{\"k\": ", "1", "}"),
        ("terraform.tfvars.json", "{\"given\": @}", "[", "1", "]"),
        ("terraform.tfvars", "given = @", "[", "1", "]"),
    ];
    for (path, around, open, core, close) in kinds {
        let fixture = |depth| holding(path, &around.replace('@', &nested(open, core, close, depth)));
        assert_eq!(inspect(&fixture(190)), (0, String::new()), "{around}");
        assert_stops(&fixture(100_000), &[path, "200"]);
    }
}

#[test]
fn long_chains_are_never_called_an_error() {
    for length in [60, 190, 50_000] {
        let chains = [
            nested("1 + ", "1", "", length),
            nested("true && ", "true", "", length),
            nested("false ? 1 : ", "1", "", length),
            nested("true ? ", "1", " : 1", length),
            nested("!", "true", "", length),
            nested("- ", "1", "", length),
            nested("", "var", ".a", length),
            nested("", "[1]", "[0]", length),
            nested("", "[1]", "[*]", length),
            nested("var.a[", "0", "]", length),
            nested("<<E\n${", "1", "}\nE\n", length),
            format!("\"{}\"", nested("%{ if true }", "x", "%{ endif }", length)),
            format!("\"{}\"", nested("%{ for k in [1, 2] }", "x", "%{ endfor }", length)),
        ];
        for chain in chains {
            assert_ne!(inspect(&holding("main.tf", &evaluating(&chain))).0, 1, "{length} of {}", &chain[..20]);
        }
    }
}

#[test]
fn depth_inside_strings_options_and_state_is_survived() {
    let deep = nested("[", "1", "]", 50_000);
    let resource =
        "\"mode\": \"managed\", \"type\": \"a_b\", \"name\": \"c\", \"provider\": \"provider[\\\"random\\\"]\"";
    let files = [
        ("main.tf.json", format!("{{\"locals\": {{\"a\": \"${{{deep}}}\"}}}}")),
        ("main.tf.json", format!("{{\"variable\": {{\"a\": {{\"type\": \"{deep}\"}}}}}}")),
        ("main.tf", evaluating(&format!("jsondecode(\"{deep}\")"))),
        ("main.tf", evaluating(&format!("regex(\"{}\", \"a\")", nested("(", "a", ")", 5000)))),
        (
            "terraform.tfstate",
            format!("{{\"version\": 4, \"resources\": [{{{resource}, \"instances\": [{{\"attributes\": {deep}}}]}}]}}"),
        ),
        (".terraform/modules/modules.json", format!("{{\"other\": {deep}}}")),
    ];
    files.iter().for_each(|(path, text)| drop(inspect(&holding(path, text))));
    assert_eq!(inspect(&Fixture::new(&format!("variable \"a\" {{ type = any }}\n#$ -var a={deep}"))).0, 0);
}

#[test]
fn runaway_expressions_are_unknown() {
    let locals = |step: &str, count| {
        let line = |index| format!("v{} = {}\n", index + 1, step.replace('@', &format!("local.v{index}")));
        format!("locals {{\nv0 = \"11\"\n{}}}\n{}", numbered(count, line), evaluating(&format!("local.v{count}")))
    };
    let texts = [
        locals("\"${@}${@}\"", 100),
        locals("[@, @]", 100),
        locals("true ? null : [@, @]", 100),
        locals("true ? null : [@]", 20_000),
        locals("slice(tolist([[@, @]]), 0, 0)", 100),
        locals("@ * @", 100),
        locals("jsonencode([@])", 100),
        locals("replace(@, \"\", @)", 100),
        locals("join(@, split(\"\", @))", 100),
        locals("[@]", 20_000),
        locals("local.v100", 100),
        evaluating(&nested("[for k in range(1000) : ", "k", "]", 6)),
        evaluating("regexall(\"(((a{100}){100}){100})*b\", \"aaaa\")"),
        evaluating("format(\"%999999999d\", 1)"),
        format!("variable \"a\" {{ default = {} }}", nested("[for k in [1, 2, 3, 4] : ", "k", "]", 40)),
        format!("variable \"a\" {{ default = true ? {} : [] }}", nested("[[], ", "[]", "]", 90)),
    ];
    for text in texts {
        assert_eq!(holding("main.tf", &text).inspect(&[]).status.code(), Some(0), "{}", &text[..100]);
    }
}

#[test]
fn types_that_double_the_work_at_each_level_are_survived() {
    let cases = [
        (nested("list(", "any", ")", 90), nested("[", "", "]", 90)),
        (nested("set(", "any", ")", 90), nested("[[], ", "[]", "]", 89)),
        (nested("list(object({ k = optional(", "list(any)", ", [{}, {}]) }))", 40), "[{}]".to_owned()),
        (
            format!("list(object({{\n{}}}))", numbered(20_000, |index| format!("k{index} = optional(bool)\n"))),
            format!("[{}]", "{},".repeat(20_000)),
        ),
    ];
    for (kind, default) in cases {
        let text = format!("variable \"a\" {{\n type = {kind}\n default = {default}\n}}");
        assert_eq!(inspect(&holding("main.tf", &text)).0, 0, "{}", &kind[..20]);
    }
}

#[test]
fn huge_numbers_are_taken_without_being_written_out() {
    for number in ["1e999999999".to_owned(), "1e-999999999".to_owned(), "9".repeat(100_000), "1e4000".to_owned()] {
        let texts = [
            format!("variable \"a\" {{ default = {number} }}"),
            format!("variable \"a\" {{ type = number }}\n#$ -var a={number}"),
            format!("variable \"a\" {{}}\n#- terraform.tfvars.json\n{{\"a\": {number}}}"),
            evaluating(&format!("[{number} % 7, 1 / {number}, floor({number}), \"${{{number}}}x\", [1][{number}]]")),
        ];
        for text in texts {
            assert_eq!(inspect(&Fixture::new(&text)).0, 0, "{}", &text[..text.len().min(80)]);
        }
        inspect(&Fixture::new(&crate::versions::requiring(&format!("~> {number}"))));
    }
}

#[test]
fn an_oversized_file_is_named_with_its_limit() {
    let files = [
        ("main.tf", FILE_BYTES),
        ("terraform.tfvars", FILE_BYTES),
        (".terraform.lock.hcl", FILE_BYTES),
        ("terraform.tfstate", STATE_BYTES),
    ];
    for (path, limit) in files {
        let fixture = holding(path, "");
        fs::File::create(fixture.path(path)).unwrap().set_len(limit + 1).unwrap();
        assert_stops(&fixture, &[path, &format!("{} MiB", limit >> 20)]);
    }
}

/// A file of the largest size, with as many items as fit.
fn full(path: &str, around: &str, item: impl Fn(usize) -> String) -> Fixture {
    let mut room = FILE_BYTES as usize - around.len();
    let fits = |item: &String| room.checked_sub(item.len()).map(|left| room = left).is_some();
    holding(path, &around.replace('@', &(0..).map(item).take_while(fits).collect::<String>()))
}

#[test]
fn a_full_file_of_tiny_items_is_named_with_its_limit() {
    let files = [
        ("main.tf", "@", "a{}\n"),
        ("main.tf", "locals { a = b@ }", ".b"),
        ("main.tf.json", "{\"a\": [@{}]}", "{},"),
        ("terraform.tfvars", "given = [@]", "1,"),
        ("terraform.tfvars", "given = <<E\n@E\n", "\n"),
    ];
    for (path, around, item) in files {
        assert_stops(&full(path, around, |_| item.repeat(1000)), &[path, &TOKENS.to_string()]);
    }
}

#[test]
fn a_full_file_of_one_object_is_read() {
    let fixture =
        full("terraform.tfvars", "given = {\n@}\n", |index| format!("key_{index:08} = \"value {index:08}\"\n"));
    let report: serde_json::Value = serde_json::from_slice(&fixture.inspect(&["--format=json"]).stdout).unwrap();
    assert_eq!(report["variables"][0]["value"]["key_00400000"], "value 00400000");
}

#[test]
fn a_flood_of_findings_is_cut_short_and_says_so() {
    let calls = numbered(3000, |index| format!("module \"a{index}\" {{ source = \"./a\" }}\n"));
    let inputs = numbered(3000, |index| format!("variable \"a{index}\" {{}}\n"));
    let fixture = Fixture::new(&format!("provider \"random\" {{ alias = \"spare\" }}\n{calls}#- a/main.tf\n{inputs}"));
    assert_eq!(inspect(&fixture).0, 1);
    let analysis = fixture.analyse();
    let errors: Vec<_> = analysis.findings_of(Severity::Error).collect();
    assert_eq!((errors.len(), errors[FINDINGS - 1].related.last().unwrap().1.key), (FINDINGS, "related-more"));
    assert!(analysis.findings().any(|finding| finding.code == Code::AliasUnused));
}

#[test]
fn module_trees_stop_at_their_limits() {
    let tree = |depth: usize, calls: usize| {
        let fixture = Fixture::new("module \"a\" { source = \"./m0\" }");
        for level in 0..depth {
            let call = |index| format!("module \"c{index}\" {{ source = \"../m{}\" }}\n", level + 1);
            fixture.write(&format!("m{level}/main.tf"), numbered(if level + 1 < depth { calls } else { 0 }, call));
        }
        fixture
    };
    assert_eq!((inspect(&tree(190, 1)).0, inspect(&tree(10, 2)).0), (0, 0));
    assert_stops(&tree(300, 1), &["main.tf", "200"]);
    assert_stops(&tree(60, 2), &["main.tf", "50"]);
}

#[test]
fn cycles_of_modules_links_and_moves_end() {
    let fixture = Fixture::new("module \"a\" { source = \"./again\" }");
    symlink(".", fixture.path("again")).unwrap();
    assert_eq!(inspect(&fixture).0, 1);

    let fixture = Fixture::new("module \"a\" { source = \"./loop\" }");
    symlink("loop", fixture.path("loop")).unwrap();
    assert_stops(&fixture, &["loop"]);

    let moved = |from, to| format!("moved {{\n from = {from}\n to = {to}\n}}\n");
    let moves = moved("module.a", "module.a.module.a") + &moved("b.c", "b.d") + &moved("b.d", "b.c");
    inspect(&Fixture::new(&(moves + "#= module.a.random_pet.a random\n#= b.c random")));
}

#[test]
fn a_pipe_a_device_or_a_looping_link_is_not_opened() {
    for path in ["main.tf", "terraform.tfvars", ".terraform.lock.hcl", "terraform.tfstate"] {
        for target in [None, Some("/dev/zero"), Some(path)] {
            let fixture = Fixture::new("#- other.tf\nlocals {}");
            match target {
                Some(target) => symlink(target, fixture.path(path)).unwrap(),
                None => assert!(Command::new("mkfifo").arg(fixture.path(path)).status().unwrap().success()),
            }
            assert_stops(&fixture, &[path]);
        }
    }
}

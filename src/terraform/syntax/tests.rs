use super::*;
use crate::terraform::eval;
use crate::terraform::source::Fault;

fn parse(text: &str) -> Result<Body, Problem> {
    parse_body(&decode("main.tf", text.into())?, Detail::Full)
}

fn value_of(text: &str) -> Value {
    eval::constant(&parse(text).unwrap().attributes[0].value).unwrap()
}

#[test]
fn names_each_slip_at_its_true_place() {
    let cases = [
        ("a {\n\u{3000}b = 1\n}\n", "syntax-wide-space", 2, 1),
        ("a = “x”\n", "syntax-curly-quote", 1, 5),
        ("a = \"x”\nb = 1\n", "syntax-curly-quote", 1, 7),
        ("a = \"x\nb = \"y\"\n", "syntax-unclosed-string", 1, 5),
        ("a {\n  b = {\n    c = 1\n}\n\nd {\n}\n", "syntax-unclosed", 2, 7),
        ("a {\n  b = 1\n\nd {\n}\n", "syntax-unclosed", 1, 3),
        ("a {\n  b = [1,\n}\n", "syntax-unclosed", 2, 7),
        ("a {\n  b =\n}\n", "syntax-no-value", 2, 5),
        ("a = 1\n}\n", "syntax-unopened", 2, 1),
        ("a = 'x'\n", "syntax-single-quote", 1, 5),
        ("a = \"C:\\dir\"\n", "syntax-escape", 1, 8),
        ("a ＝ 1\n", "syntax-wide-character", 1, 3),
        ("a = <<E\nx\nE", "syntax-heredoc-at-end", 3, 1),
        ("a = 1\na = 2\n", "syntax-set-twice", 2, 1),
        ("<<<<<<< HEAD\n", "syntax-merge-conflict", 1, 1),
    ];
    for (text, key, line, column) in cases {
        let problem = parse(text).unwrap_err();
        assert_eq!((problem.message.key, problem.place.line(), problem.place.column()), (key, line, column), "{text}");
    }
}

#[test]
fn other_encodings_are_named_but_pass_in_comments() {
    assert_eq!(decode("a.tf", b"\xff\xfea\0".to_vec()).unwrap_err().message.key, "syntax-utf16");
    let parse = |bytes: &[u8]| parse_body(&decode("a.tf", bytes.to_vec()).unwrap(), Detail::Full);
    assert_eq!(parse(b"a = \"\x93\x8c\"\n").unwrap_err().message.key, "syntax-not-utf8");
    assert!(parse(b"# \x93\x8c\na = 1\n").is_ok());
}

#[test]
fn the_last_repeated_key_wins_and_later_places_stay_true() {
    let text = "\u{feff}a = { k = 1, k = 2, \"q\" = 1, \"q\" = 2, k = 3 }\r\nb = 4\r\n";
    assert_eq!(value_of(text).to_string(), "{ k = 3, q = 2 }");
    assert_eq!(parse(text).unwrap().attributes[1].place.text(), "b = 4");
}

#[test]
fn a_repeated_key_may_be_any_expression() {
    for key in ["1.e3", "(true ? 1 : 2)", "(1 == 1)", "\"\\\"=\""] {
        let value = value_of(&format!("a = {{ {key} = 1, {key} = 2 }}\n"));
        assert_eq!(value.children().collect::<Vec<_>>(), [&Value::from(2)], "{key}");
    }
}

#[test]
fn a_long_object_keeps_every_entry() {
    for separator in ["\n", ", ", ",\n", ", # note\n"] {
        let entries: String = (0..1000).map(|index| format!("k{index} = [{index}]{separator}")).collect();
        let value = value_of(&format!("a = {{\n{entries}}}\n"));
        assert_eq!(
            (value.entries().unwrap().len(), value.get("k999").unwrap().to_string()),
            (1000, "[999]".to_owned())
        );
    }
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    let kinds = [
        ("a = ", "[", "1", "]"),
        ("a = ", "(", "1", ")"),
        ("a = ", "{ k = ", "1", " }"),
        ("a = ", "f(", "1", ")"),
        ("", "b {\n", "", "}\n"),
    ];
    for (start, open, core, close) in kinds {
        let nested = |depth: usize| parse(&format!("{start}{}{core}{}\n", open.repeat(depth), close.repeat(depth)));
        assert!(nested(200).is_ok(), "{open}");
        let problem = nested(201).unwrap_err();
        assert_eq!((problem.message.key, problem.fault), ("limit-nesting", Fault::Unread));
    }
    assert_eq!(value_of(&format!("a = {}7{}\n", "\"${".repeat(90), "}\"".repeat(90))).to_string(), "7");
}

#[test]
fn heredocs_keep_carriage_returns_and_lose_the_common_indent() {
    assert_eq!(value_of("a = <<-E\r\n    x\r\n\r\n      ${1} $${y}\r\n  E\r\n"), "x\r\n\r\n  1 ${y}\r\n".into());
    assert_eq!(value_of("a = <<E\n%{ for x in [1, 2] ~}\n${x}\n%{ endfor ~}\nE\n"), "1\n2\n".into());
}

#[test]
fn numbers_may_be_larger_than_the_parsers() {
    assert_eq!(value_of("a = [1e400 > 9e399, -1E+400 < 0, 1.e3]\n").to_string(), "[true, true, 1000]");
    assert_eq!(value_of("a = { sg-1e400 = 1 }\n").to_string(), "{ sg-1e400 = 1 }");
}

#[test]
fn json_blocks_have_lines() {
    let source = Source::new("a.tf.json", "{\"//\": 1,\n\"provider\": {\"a\": [{},\n{\"alias\": \"b\"}]}}");
    let body = parse_configuration(&source, Detail::Full).unwrap();
    assert_eq!(
        body.blocks.iter().map(|block| (block.labels[0].as_str(), block.place.line())).collect::<Vec<_>>(),
        [("a", 2), ("a", 3)]
    );
}

#[test]
fn a_heredoc_ends_only_at_a_line_that_is_its_marker() {
    assert_eq!(value_of("a = <<E\nE # not yet\nE\n"), "E # not yet\n".into());
    assert_eq!(parse("a = <<E\nE\nb = <<E\nx\n\u{3000}E\nc = 1\n").unwrap().attributes.len(), 3);
}

#[test]
fn lines_may_break_anywhere_in_a_loop_or_an_interpolation() {
    let cases = [
        ("{\n  for k in [\"x\"] :\n  k =>\n  true && # why\n  false\n}", "{ x = false }"),
        (
            "{ /* a */ for\r\n k in [\"x\"] : k => true\r\n ? {\r\n b = 1\r\n c = 2\r\n }\r\n : null }",
            "{ x = { b = 1, c = 2 } }",
        ),
        ("[for k in true\n ? [1]\n : [2] : k]", "[1]"),
        ("[for k, v in {\n b = 1\n c = 2\n} : k]", "[\"b\", \"c\"]"),
        ("[for k in [1] : <<E\n${k}\nE\n]", "[\"1\\n\"]"),
        ("\"%{ if true\n && true }${1\n + 1}%{ endif }\"", "\"2\""),
        ("(!\n true)", "false"),
        ("{ for-x = 1\n b = 2 }", "{ b = 2, for-x = 1 }"),
        ("{ b = [] == [] ? 1 : null # c\n (\"k\") = 2 }", "{ b = 1, k = 2 }"),
    ];
    for (text, shown) in cases {
        assert_eq!(value_of(&format!("a = {text}\n")).to_string(), shown, "{text}");
    }
    assert!(parse("a = { b = f /*\n*/ (1) }\n").is_ok());
    assert!(parse("a = { b = 1 +\n 2 }\n").is_err());
}

#[test]
fn long_runs_of_operators_are_read_up_to_the_limit() {
    let cases = [
        (format!("{}1", "1 + ".repeat(200)), "201"),
        (format!("{}1e-1", "2*3-1 - -1 + ".repeat(40)), "240.1"),
        (format!("{}7", "1 > 2 ? 0 : ".repeat(200)), "7"),
        (format!("{}7{}", "true ? ".repeat(200), " : 0".repeat(200)), "7"),
        (format!("{}true", "!".repeat(201)), "false"),
        (format!("{}1{}", "1 + 1 + (".repeat(150), ")".repeat(150)), "301"),
        (format!("{{ for k-1 in [1] : \"a\" => -k-1{0} if k-1{0} > 0 }}", " + k-1".repeat(150)), "{ a = 149 }"),
        (format!("{{ a : 0{0}\n b = 1{0}, c = 2 }}", " + 1".repeat(150)), "{ a = 150, b = 151, c = 2 }"),
        (format!("\"%{{ if -1{0} > 0 ~}} ${{0{0}}}%{{ endif }}\"", " + 1".repeat(150)), "\"150\""),
        (format!("{}0", "[{ a = 1 }][*].a[0] == 1 || [3].0-1 == 2 ? 5 : ".repeat(50)), "5"),
    ];
    for (text, shown) in cases {
        let body = parse(&format!("a = {text}\nb = 1\n")).unwrap();
        assert_eq!(body.attributes[0].value_place().text(), text);
        assert_eq!(value_of(&format!("a = {text}\n")).to_string(), shown, "{text}");
    }
    let sum = |count: usize| parse(&format!("a = {}1\n", "1 + ".repeat(count)));
    assert!(sum(1000).is_ok());
    let problem = sum(1001).unwrap_err();
    assert_eq!((problem.message.key, problem.fault), ("limit-operators", Fault::Unread));
}

#[test]
fn a_slip_in_a_long_run_of_operators_is_still_one() {
    for slip in ["+ 1", "* 1", "\n1", "1 1", "1 ? 2", "1 : 2", "1 ! 2", "1 & 2", ""] {
        let problem = parse(&format!("a = {0}{slip} + {0}1\n", "1 + ".repeat(20))).unwrap_err();
        assert_eq!((problem.place.line(), problem.fault), (1, Fault::Invalid), "{slip}");
    }
}

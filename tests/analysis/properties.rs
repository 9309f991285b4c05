//! Laws of constraints, of precedence and of damaged files, over seeded random cases.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use tflab::terraform::arguments::Invocation;
use tflab::terraform::constraint::Constraint;
use tflab::terraform::dialect::Flavor;
use tflab::terraform::version::Version;
use tflab::workspace::Reader;

use crate::fixture::{analyse, dialect};

/// Weakest first.
const SOURCES: [&str; 11] = [
    "default",
    "TF_VAR_a",
    "terraform.tfvars",
    "terraform.tfvars.json",
    "Z.auto.tfvars",
    "a.auto.tfvars.json",
    "b.auto.tfvars",
    "TF_CLI_ARGS_plan",
    "TF_CLI_ARGS",
    "-var-file",
    "-var",
];

#[rustfmt::skip]
const SPLINTERS: &[&str] = &[
    "", "\n", "\r\n", "\r", " ", "\"", "\\", "{", "}", "[", "]", "(", ")", "${", "%{", "~}", "$${", "<<E\n", "<<-E\n", "\nE\n",
    "/*", "*/", "#", ",", "=", ":", "?", "!", "-", ".", "...", "[*]", "for ", "1e400", "1.e3", "é", "\u{3000}", "\u{ffff}",
    "{ k = 1, k = 2 }", "{ \"é\" = 1\n\"é\" = 2 }", "{ (k) = 1, (k) = 2 }", "{ 1e400 = 1, 1e400 = 2 }", "\n(k) = 1\n", "://a:b@",
];

/// Small files to damage: the findings' fixtures, and each expression in a rule.
fn samples() -> Vec<String> {
    let files = include_str!("errors.txt").split("=== ").flat_map(|section| section.split("#- "));
    let rules = include_str!("expressions.txt").lines().map(|line| {
        format!(
            "variable \"a\" {{\ndefault = 1\nvalidation {{\ncondition = {line}\nerror_message = <<-E\n a\n E\n}}\n}}"
        )
    });
    files.filter_map(|file| Some(file.split_once('\n')?.1.to_owned())).chain(rules).collect()
}

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn terms() -> impl Strategy<Value = Vec<String>> {
    let term = (select(&["", "=", "!=", ">", ">=", "<", "<=", "~>"][..]), vec(0..3u8, 1..=3));
    let text = |(operator, numbers): (&str, Vec<u8>)| {
        format!("{operator} {}", numbers.iter().map(u8::to_string).collect::<Vec<_>>().join("."))
    };
    vec(term.prop_map(text), 1..5)
}

fn constraint(terms: &[String]) -> Constraint {
    Constraint::for_provider(&terms.join(",")).unwrap()
}

/// Reaches past every number in a term, and has more patches than terms can exclude.
fn releases() -> impl Iterator<Item = Version> {
    (0..4 * 4 * 8).map(|index| Version::new(index / 32, index / 8 % 4, index % 8))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn combined_constraints_admit_what_each_admits(first in terms(), second in terms()) {
        let (first, second) = (constraint(&first), constraint(&second));
        let both = Constraint::all([&first, &second]);
        prop_assert_eq!(&both, &Constraint::all([&second, &first, &second]));
        prop_assert!(releases().all(|version| both.admits(&version) == (first.admits(&version) && second.admits(&version))));
    }

    #[test]
    fn the_lock_files_text_reads_back_the_same(terms in terms()) {
        let constraint = constraint(&terms);
        prop_assert_eq!(Constraint::for_provider(&constraint.to_string()), Ok(constraint));
    }

    #[test]
    fn satisfiable_means_that_some_release_is_admitted(terms in terms()) {
        let constraint = constraint(&terms);
        prop_assert_eq!(constraint.is_satisfiable(), releases().any(|version| constraint.admits(&version)));
    }

    #[test]
    fn damage_never_panics_and_findings_point_into_the_file(
        mut text in select(samples()),
        cuts in vec((any::<Index>(), 0..4usize, select(SPLINTERS)), 1..4),
    ) {
        for (at, length, splinter) in cuts {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), splinter);
        }
        let reader = Reader::in_memory([("main.tf".to_owned(), text.into_bytes())].into());
        let analysis = analyse(&reader, &dialect(Flavor::Tofu, "1.11.5"), Invocation::default());
        for place in analysis.findings().flat_map(|finding| &finding.place) {
            prop_assert!(place.source.text.get(place.span.range()).is_some());
            prop_assert!(analysis.quote(place, false).is_none_or(|quoted| quoted.text.get(quoted.marked).is_some()));
        }
    }

    #[test]
    fn a_tilde_is_a_range(major in 0..3u64, minor in 0..3u64, patch in 0..3u64) {
        let pairs = [
            [format!("~> {major}.{minor}"), format!(">= {major}.{minor}, < {}", major + 1)],
            [format!("~> {major}.{minor}.{patch}"), format!(">= {major}.{minor}.{patch}, < {major}.{}", minor + 1)],
        ];
        for [tilde, range] in pairs.map(|pair| pair.map(|text| constraint(&[text]))) {
            prop_assert!(releases().all(|version| tilde.admits(&version) == range.admits(&version)));
        }
    }

    #[test]
    fn the_strongest_source_wins_and_the_ladder_keeps_the_rest(present in any::<[bool; 11]>()) {
        let given: Vec<&str> = SOURCES.into_iter().zip(present).filter_map(|(source, is)| is.then_some(source)).collect();
        let mut files = BTreeMap::from([("main.tf", "variable \"a\" {}".to_owned())]);
        let mut invocation = Invocation::default();
        for &source in &given {
            match source {
                "default" => drop(files.insert("main.tf", "variable \"a\" { default = \"default\" }".to_owned())),
                "TF_VAR_a" => drop(invocation.env.insert(source.to_owned(), source.to_owned())),
                "TF_CLI_ARGS" | "TF_CLI_ARGS_plan" => drop(invocation.env.insert(source.to_owned(), format!("-var a={source}"))),
                "-var" => invocation.arguments.push("-var=a=-var".to_owned()),
                "-var-file" => {
                    invocation.arguments.push("-var-file=named.tfvars".to_owned());
                    files.insert("named.tfvars", "a = \"-var-file\"".to_owned());
                }
                _ if source.ends_with(".json") => drop(files.insert(source, format!("{{\"a\": \"{source}\"}}"))),
                _ => drop(files.insert(source, format!("a = \"{source}\""))),
            }
        }
        let reader = Reader::in_memory(files.into_iter().map(|(path, text)| (path.to_owned(), text.into())).collect());
        let analysis = analyse(&reader, &dialect(Flavor::Tofu, "1.11.5"), invocation);
        let (variable, resolved) = (&analysis.root.module().variables[0], &analysis.variables.declared[0]);
        let ladder: Vec<String> = resolved.ladder.iter().map(|rung| rung.value(variable).unwrap().text().unwrap().to_string()).collect();
        prop_assert_eq!(ladder, given.clone());
        prop_assert_eq!(resolved.value.as_ref().and_then(|value| value.as_str()), given.last().copied());
    }
}

//! The examples on the page of each finding do what the page says.

use std::fs;

use tflab::analysis::findings::Code;
use tflab::text::Lang;

use crate::fixture::{Fixture, is_refused, summary};

/// The info string and text of each fenced block, under each `##` heading.
fn examples(page: &str) -> Vec<Vec<(&str, &str)>> {
    let blocks =
        |section| str::split(section, "```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect();
    page.split("\n## ").skip(1).map(blocks).collect()
}

fn apply(fixture: &mut Fixture, blocks: &[(&str, &str)]) {
    for (info, text) in blocks {
        match info.split_once(' ') {
            Some((_, path)) => fixture.write(path, text),
            None => text.lines().for_each(|line| run(fixture, line)),
        }
    }
}

fn run(fixture: &mut Fixture, line: &str) {
    match line.split(' ').collect::<Vec<_>>()[..] {
        ["rm", path] => fs::remove_file(fixture.path(path)).unwrap(),
        ["mv", from, to] => fs::rename(fixture.path(from), fixture.path(to)).unwrap(),
        _ if line.contains("tofu plan") => fixture.set_command_line(&line.replace("tofu plan", "")),
        _ => panic!("an example may not run `{line}`"),
    }
}

#[test]
fn the_failing_example_has_the_finding_and_the_fixed_one_is_clean() {
    for (&code, lang) in Code::ALL.iter().flat_map(|code| Lang::ALL.map(|lang| (code, lang))) {
        let [failing, fixed] = &examples(code.page(lang))[..] else { panic!("{code:?} {lang:?} needs two examples") };
        let mut fixture = Fixture::new("");
        apply(&mut fixture, failing);
        let analysis = fixture.analyse();
        assert!(analysis.findings().any(|found| found.code == code), "{code:?} {lang:?}{}", summary(&analysis));
        apply(&mut fixture, fixed);
        let analysis = fixture.analyse();
        let is_clean = analysis.findings().all(|found| found.code != code) && analysis.unread().next().is_none();
        assert!(is_clean && !is_refused(&analysis), "{code:?} {lang:?}{}", summary(&analysis));
    }
}

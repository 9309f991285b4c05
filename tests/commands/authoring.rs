//! `tflab lab new`, and what `tflab lab verify` tells an author.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::kit::{Ran, assert_same, edit, run, tree, within, write};
use crate::support::scratch;

fn new_lab() -> (TempDir, PathBuf) {
    let dir = scratch();
    run(&mut within(&dir, &["lab", "new", "my-lab"])).exits(0);
    let manifest = dir.path().join("my-lab/lab.hcl");
    (dir, manifest)
}

fn verify(dir: &TempDir) -> Ran {
    run(&mut within(dir, &["lab", "verify", "./my-lab"]))
}

#[test]
fn a_new_lab_verifies_as_it_is_and_is_never_overwritten() {
    let (dir, manifest) = new_lab();
    verify(&dir).exits(0).prints(" 0 failed");
    write(manifest, "# mine");
    let before = tree(&dir);
    run(&mut within(&dir, &["lab", "new", "my-lab"])).refuses("my-lab");
    run(&mut within(&dir, &["lab", "new", "../up"])).refuses("cannot name a lab");
    assert_same(&tree(&dir), &before);
}

#[test]
fn a_mistake_in_a_manifest_has_its_file_and_line() {
    let mistakes = [
        ("minutes = 10", "minutes = = 10"),
        ("minutes = 10", "minuts = 10"),
        ("minutes = 10", "minutes = \"ten\""),
        ("[\"3.9.0\"]", "[\"latest\"]"),
        ("root \"main\" { dir = \".\" }", "root \"main\" { dir = \"../up\" }"),
        ("panel = \"providers\"", "panel = \"provider\""),
        ("solution = [copy(\"pet\")", "solution = [copy(\"cat\")"),
        ("solution = [copy(\"pet\")", "solution = [cp(\"pet\")"),
        ("write(\"answers.txt\"", "write(\"/answers.txt\""),
        ("condition = plan.main.clean", "condition = plan.other.clean"),
        ("condition = plan.main.clean", "condition = tidy(plan.main)"),
        ("condition = local.pet.", "condition = local.cat."),
    ];
    for (old, new) in mistakes {
        let (dir, manifest) = new_lab();
        let line = fs::read_to_string(&manifest).unwrap().lines().position(|line| line.contains(old)).unwrap() + 1;
        edit(manifest, old, new);
        verify(&dir).refuses(&format!("my-lab/lab.hcl:{line}"));
    }
}

#[test]
fn a_missing_text_is_named() {
    let (dir, _) = new_lab();
    edit(dir.path().join("my-lab/ja/create.md"), "### applied", "### aplied");
    verify(&dir).refuses("ja/create.md");
    fs::remove_dir_all(dir.path().join("my-lab/ja")).unwrap();
    verify(&dir).exits(1).prints("ja/lab.md");
}

#[test]
fn a_lab_that_grades_wrongly_fails_its_proof() {
    let flaws = [
        ("\"version 3.9.0\\n\"", "\"version 1\\n\"", "does not pass"),
        ("root.main.lock.exists && !root.main.state.exists", "false", "does not give this mistake's message"),
        (
            "run(\"tofu apply -auto-approve\")]",
            "run(\"tofu apply -auto-approve\"), write(\"answers.txt\", \"version 3.9.0\")]",
            "passes before",
        ),
        ("run(\"cat .terraform.lock.hcl\")", "run(\"cat absent\")", "`cat absent` failed"),
    ];
    for (old, new, words) in flaws {
        let (dir, manifest) = new_lab();
        edit(manifest, old, new);
        verify(&dir).exits(1).prints(words);
    }
}

//! The offline bundle.

use std::path::{Path, PathBuf};

use serde_json::json;
use tflab::lab::Lab;
use tflab::terraform::cli_config::platform;

use crate::kit::{Entry, LAB, assert_finished, bare_path, run, tree, within, zip};
use crate::support::{mark_workspace, scratch};

const ENGINE: &str = "engines/tofu-1.11.5/tofu";
/// The SHA-256 of no bytes.
const EMPTY: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

#[test]
fn every_lab_runs_from_a_bundle_alone() {
    let (dir, bin) = (scratch(), bare_path());
    run(&mut within(&dir, &["bundle", "--output", "room.zip"])).exits(0).prints("room.zip");
    let offline = |folder: &Path, arguments: &[&str]| {
        let mut command = within(folder, arguments);
        command.env("TFLAB_CACHE_DIR", dir.path().join("cache")).env("PATH", bin.path());
        command.env("TFLAB_SOURCE", "conda").env_remove("TFLAB_BUNDLE");
        command
    };
    // Naming it once installs all of it.
    run(&mut offline(dir.path(), &["env", LAB, "--bundle", "room.zip"])).exits(0);
    std::fs::remove_file(dir.path().join("room.zip")).unwrap();
    for lab in Lab::course().unwrap() {
        let workspace = dir.path().join(&lab.name);
        mark_workspace(&workspace, &lab.name);
        run(&mut offline(&workspace, &["solve", "--to", &lab.steps.len().to_string()])).exits(0);
        assert_finished(&run(&mut offline(&workspace, &["check", "--format", "json"])).json());
    }
}

/// Installing it fails with these words, and leaves no file anywhere.
#[track_caller]
fn assert_refused(index: serde_json::Value, entries: &[(&str, &str)], words: &str) {
    let (dir, index) = (scratch(), index.to_string());
    zip(&dir.path().join("room.zip"), &[entries, &[("bundle.json", &index)]].concat());
    let mut command = within(&dir, &["bundle", "--install", "room.zip"]);
    run(command.env("TFLAB_CACHE_DIR", dir.path().join("deep/cache"))).refuses("room.zip").refuses(words);
    let files = tree(&dir).into_iter().filter(|(_, entry)| *entry != Entry::Folder).map(|(path, _)| path);
    assert_eq!(files.collect::<Vec<_>>(), [PathBuf::from("room.zip")]);
}

fn index(names: &[&str]) -> serde_json::Value {
    let files: serde_json::Map<_, _> = names.iter().map(|name| (name.to_string(), EMPTY.into())).collect();
    json!({"format_version": 1, "platform": platform(), "files": files})
}

#[test]
fn one_changed_file_keeps_the_whole_bundle_out() {
    let provider = format!("packages/hashicorp/random/3.9.0/{}/terraform-provider-random_v3.9.0", platform());
    assert_refused(index(&[ENGINE, &provider]), &[(ENGINE, ""), (&provider, "changed")], "SHA-256");
    assert_refused(index(&[ENGINE]), &[], "damaged or incomplete");
}

#[test]
fn no_entry_leaves_its_place() {
    let outside = scratch();
    let absolute = outside.path().join("escaped");
    for name in ["../../escaped", "engines/../../../escaped", absolute.to_str().unwrap()] {
        assert_refused(index(&[]), &[(name, "")], "outside");
        assert_refused(index(&[name]), &[], "outside");
    }
    assert_refused(index(&["workspaces/a/b.json"]), &[("workspaces/a/b.json", "")], "outside");
    assert!(tree(&outside).is_empty());
}

#[test]
fn a_bundle_for_another_machine_or_a_newer_tflab_says_so() {
    assert_refused(json!({"format_version": 1, "platform": "plan9_mips", "files": {}}), &[], "plan9_mips");
    assert_refused(json!({"format_version": 2}), &[], "newer tflab");
}

#[test]
fn what_a_bundle_lacks_is_not_downloaded() {
    let (dir, bin) = (scratch(), bare_path());
    zip(&dir.path().join("room.zip"), &[("bundle.json", &index(&[]).to_string())]);
    let mut command = within(&dir, &["env", LAB, "--bundle", "room.zip", "--source", "conda"]);
    run(command.env("TFLAB_CACHE_DIR", dir.path().join("cache")).env("PATH", bin.path())).refuses("does not hold");
}

//! Every built-in lab, on every supported engine.

use std::path::PathBuf;

use tflab::lab::Lab;

use crate::kit::{assert_finished, assert_same, check, plant, report, run, tree, within};
use crate::support::{engine, scratch, solved, tflab};

fn old_tofu() -> PathBuf {
    engine("opentofu", "1.9.1")
}

fn terraform() -> PathBuf {
    engine("terraform", "1.15.5")
}

fn verify(lab: &str, engine: Option<(PathBuf, &str)>) {
    let mut command = tflab();
    command.args(["lab", "verify", lab]).envs(engine.as_ref().map(|(path, _)| ("TFLAB_ENGINE", path)));
    run(&mut command).exits(0).prints(" 0 failed").prints(engine.map_or("OpenTofu", |(_, name)| name));
}

/// A finished workspace passes wherever it is, whoever grades it, and as a hand-in.
fn travels(lab: &str) {
    let (original, elsewhere) = (solved(lab, Lab::built_in(lab).unwrap().steps.len()), scratch());
    let copy = elsewhere.path().join("ana's work/受講者");
    plant(&tree(&original), &copy);
    original.close().unwrap();
    let before = tree(&copy);
    let in_folder = report(&copy);
    assert_finished(&in_folder);
    for engine in [old_tofu(), terraform()] {
        assert_finished(&run(check(&copy).env("TFLAB_ENGINE", engine)).json());
    }
    let archive = elsewhere.path().join("ana.tflab.zip");
    run(within(&copy, &["pack", "--output"]).arg(&archive)).exits(0).prints("ana.tflab.zip");
    assert_same(&tree(&copy), &before);
    std::fs::remove_dir_all(&copy).unwrap();
    assert!(archive.metadata().unwrap().len() < 1 << 20, "a hand-in holds no provider");
    assert_eq!(report(&archive), in_folder);
    let class = run(tflab().args(["class", lab, "--format", "json"]).arg(&archive)).exits(0).json();
    assert_eq!(class["learners"][0]["passed"], class["total"]);
}

macro_rules! labs {
    ($($module:ident: $lab:literal),*) => {
        $(mod $module {
            #[test]
            fn verifies() {
                super::verify($lab, None);
            }

            #[test]
            fn travels() {
                super::travels($lab);
            }
        })*

        #[test]
        fn no_lab_is_left_out() {
            let mut names = Lab::course_names();
            names.sort();
            assert_eq!(names, [$($lab),*]);
        }
    };
}

labs! {
    hidden_constraint: "hidden-constraint",
    module_versions: "module-versions",
    provider_aliases: "provider-aliases",
    two_versions: "two-versions",
    wrong_region: "wrong-region"
}

#[test]
fn module_versions_verifies_on_old_opentofu() {
    verify("module-versions", Some((old_tofu(), "OpenTofu 1.9.1")));
}

#[test]
fn module_versions_verifies_on_terraform() {
    verify("module-versions", Some((terraform(), "Terraform 1.15.5")));
}

#[test]
fn provider_aliases_verifies_on_old_opentofu() {
    verify("provider-aliases", Some((old_tofu(), "OpenTofu 1.9.1")));
}

#[test]
fn provider_aliases_verifies_on_terraform() {
    verify("provider-aliases", Some((terraform(), "Terraform 1.15.5")));
}

#[test]
fn opentofu_grades_what_terraform_made() {
    let workspace = scratch();
    crate::support::mark_workspace(workspace.path(), "module-versions");
    run(within(&workspace, &["reset", "--to", "7"]).env("TFLAB_ENGINE", terraform())).exits(0);
    assert_finished(&report(&workspace));
}

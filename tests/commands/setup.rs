//! `env`, `shell`, `doctor`, the generated pages, and what every command does when something is missing.

use std::fs;

use crate::kit::{LAB, bare_path, finished, in_lab_shell, run, tree, within, write};
use crate::support::{self, scratch, tflab};

#[test]
fn env_gives_a_shell_the_engine_and_exactly_the_labs_mirror() {
    let dir = scratch();
    let root = |version: &str| {
        let provider = format!("random = {{ source = \"hashicorp/random\", version = \"{version}\" }}");
        write(dir.path().join("main.tf"), format!("terraform {{\n required_providers {{\n {provider}\n }}\n}}\n"));
    };
    root("3.8.1");
    assert!(in_lab_shell(&dir, "! tofu init -no-color 2>&1").contains("no available releases"));
    root(">= 3.0");
    assert!(in_lab_shell(&dir, "tofu init -no-color && tflab --version").contains("random v3.9.0"));
    run(tflab().args(["env", LAB, "--shell", "fish"])).exits(0).prints("set -gx TF_CLI_CONFIG_FILE ");
    run(&mut within(finished().path(), &["env"])).exits(0).prints(&format!("export TFLAB_LAB={LAB}"));
}

#[test]
fn shell_starts_in_the_workspace_and_passes_on_its_exit_status() {
    let (workspace, input) = (finished(), scratch());
    write(input.path().join("typed"), "pwd; echo \"[$TF_WORKSPACE]\"; tflab doctor; exit 7\n");
    let mut command = tflab();
    command.args(["shell", "--dir"]).arg(workspace.path()).env("TF_WORKSPACE", "other");
    run(command.stdin(fs::File::open(input.path().join("typed")).unwrap()))
        .exits(7)
        .prints(&format!("{}\n[]\n", workspace.path().display()))
        .prints(&format!("in the environment of {LAB}"));
}

#[test]
fn doctor_installs_nothing_and_says_what_is_wrong() {
    let (dir, bin) = (scratch(), bare_path());
    let doctor = || {
        let mut command = within(&dir, &["doctor"]);
        command.env("TFLAB_CACHE_DIR", dir.path().join("cache")).env("TFLAB_SOURCE", "conda").env("PATH", bin.path());
        command.env_remove("TFLAB_BUNDLE");
        command
    };
    run(&mut doctor()).exits(1).prints("`micromamba`");
    run(doctor().args(["--mirror", "."])).exits(0).prints("will be installed");
    assert!(tree(&dir).is_empty());
    run(doctor().args(["--engine", "terraform"])).exits(1).prints("`terraform` was not found");
    fs::remove_file(bin.path().join("git")).unwrap();
    run(&mut doctor()).exits(1).prints("needs `git`");
    run(&mut within(finished().path(), &["doctor"])).exits(1).prints("outside the lab's environment");
}

#[test]
fn with_no_route_the_message_says_what_to_install() {
    let (cache, bin) = (scratch(), bare_path());
    let mut command = tflab();
    command.args(["env", LAB]).env("TFLAB_CACHE_DIR", cache.path()).env("PATH", bin.path());
    let ran = run(command.env("TFLAB_SOURCE", "conda").env_remove("TFLAB_BUNDLE"));
    assert!(ran.refuses("install `micromamba`").refuses("--bundle").out.is_empty());
    assert!(!cache.path().join("engines/tofu-1.11.5").exists());
}

#[test]
fn an_unknown_lab_lists_the_known_ones() {
    for command in
        [&["start"][..], &["env"], &["shell"], &["check"], &["pack"], &["demo"], &["lab", "verify"], &["bundle"]]
    {
        run(within(scratch().path(), command).arg("nope")).refuses("no lab called `nope`").refuses(LAB);
    }
    run(tflab().args(["class", "nope", "."])).refuses("no lab called `nope`");
    run(tflab().args(["env", "./nope"])).refuses("lab.hcl");
}

#[test]
fn a_missing_engine_is_named() {
    let workspace = finished();
    for command in ["check", "env", "hint"] {
        run(within(&workspace, &[command]).env("TFLAB_ENGINE", "/absent/tofu")).refuses("`/absent/tofu` was not found");
    }
}

#[test]
fn a_live_view_with_no_terminal_names_the_plain_commands_and_makes_nothing() {
    let (home, root) = (scratch(), finished());
    for arguments in [&[][..], &["start", LAB], &["demo", LAB], &["watch"], &["class", LAB, ".", "--watch"]] {
        run(within(&root, arguments).env("HOME", home.path())).refuses("needs a terminal").refuses("tflab check");
    }
    assert!(tree(&home).is_empty());
}

#[test]
fn completions_and_man_pages_cover_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        run(tflab().args(["completions", shell])).exits(0).prints("verify").prints("engine");
    }
    run(tflab().arg("man")).exits(0).prints(".TH tflab 1").prints("tflab\\-inspect");
    let dir = scratch();
    run(&mut within(&dir, &["man", "--dir", "man1"])).exits(0);
    assert!(dir.path().join("man1/tflab-lab-verify.1").exists());
    run(tflab().arg("--help")).exits(0).prints("Examples:");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let workspace = finished();
    let commands = [
        &["list"][..],
        &["check"],
        &["check", "--format", "json"],
        &["check", "--format", "junit"],
        &["check", "--watch"],
        &["class", LAB, ".", "--format", "csv"],
        &["env"],
        &["man"],
        &["completions", "bash"],
        &["--help"],
        &["pack"],
        &["reset", "--to", "1"],
    ];
    for arguments in commands {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = support::tflab();
        command.args(arguments).current_dir(&workspace).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(0), "{arguments:?}");
    }
}

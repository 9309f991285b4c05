//! The view beside the learner's engine, and the plans that it runs itself.

use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::desk::{ALIASES, Desk, MODULES, Wrapper, open, top, variable};
use crate::support::{eventually, succeed};

const NOTE: &str = ".terraform.tfstate.lock.info";

/// Each apply replaces a managed file and rewrites state, which disagree until it ends. The step holds throughout.
#[test]
fn two_hundred_applies_meet_no_lock_and_no_wrong_verdict() {
    let desk = Desk::solved(MODULES, 1);
    let orders = r#"[
    "name=api\nenv=dev\nreplicas=1\n", "env=dev\nreplicas=1\nname=api\n", "replicas=1\nname=api\nenv=dev\n",
  ][var.order]"#;
    let main = desk.read("dev/main.tf").replace(r#""name=api\nenv=dev\nreplicas=1\n""#, orders);
    desk.write("dev/main.tf", main + "variable \"order\" {\n  default = 0\n}\n");
    let score = format!("1/{}", desk.setup.lab.steps.len());
    let view = desk.start(&score);
    for count in 1..=200 {
        let order = format!("-var=order={}", count % 3);
        let output = succeed(desk.engine("dev").args(["apply", "-auto-approve", "-no-color", &order]));
        assert!(output.contains("1 added"), "{output}");
    }
    view.wait_while("running");
    assert_eq!(view.scores(), [score]);
    assert!(view.top_lines().iter().any(|line| line.contains("apply running")));
    assert!(!view.top_lines().iter().any(|line| line.contains("stale")));
}

#[test]
fn the_note_of_a_killed_engine_holds_nothing_up() {
    let desk = Desk::solved(ALIASES, 1);
    let view = desk.start("1/8");
    desk.write("extra.tf", "resource \"random_pet\" \"extra\" {}\n");
    let mut apply = desk.engine(".").arg("apply").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // At the question, the engine holds the lock and has no provider running.
    let mut output = Vec::new();
    while !String::from_utf8_lossy(&output).contains("Enter a value") {
        let mut buffer = [0; 4096];
        let length = apply.stdout.as_mut().unwrap().read(&mut buffer).unwrap();
        assert!(length > 0, "the engine asked nothing");
        output.extend(&buffer[..length]);
    }
    view.wait_for_top("apply running");
    apply.kill().unwrap();
    apply.wait().unwrap();
    view.wait_while("apply running");
    assert!(desk.path(NOTE).exists());

    // A copy from a machine whose clock is ahead.
    desk.write(NOTE, desk.read(NOTE));
    view.wait_for_top("apply running");
    fs::File::open(desk.path(NOTE)).unwrap().set_modified(SystemTime::now() + Duration::from_secs(3600)).unwrap();
    fs::remove_file(desk.path("terraform.tfstate")).unwrap();
    view.wait_until("state is read again", |screen| top(screen).contains("0/8") && !top(screen).contains("running"));
}

#[test]
fn only_a_save_that_the_plan_depends_on_starts_the_engine() {
    let desk = Desk::solved(ALIASES, 4);
    let wrapper = Wrapper::new(&desk);
    let view = open(desk.start_command().env("TFLAB_ENGINE", &wrapper.path));
    view.wait_for_top("4/8");
    assert_eq!(wrapper.plans().len(), 1);

    desk.write("main.tf", desk.read("main.tf"));
    for name in ["notes.txt", "report.tsv", "unloaded.tfvars", "probe/verdict.tsv"] {
        desk.write(name, "name = 1\n");
        view.wait_for(name);
    }
    desk.write("probe/core/main.tf", variable("elsewhere"));
    view.wait_for("elsewhere");

    // A plan that is outdated is ended, and one whose files come back is not run again.
    wrapper.hold();
    desk.write("extra.tf", "resource \"random_pet\" \"extra\" {}\n");
    eventually("the next plan starts", || wrapper.plans().len() > 1);
    view.wait_for_top("3/8");
    fs::remove_file(desk.path("extra.tf")).unwrap();
    view.wait_for_top("4/8");
    eventually("the outdated plan is ended", || !wrapper.is_running());
    assert_eq!(wrapper.plans().len(), 2);
}

#[test]
fn a_plan_does_not_time_out_while_the_learner_is_in_their_editor() {
    const TIMEOUT: u64 = 15;
    let desk = Desk::solved(ALIASES, 4);
    let wrapper = Wrapper::new(&desk);
    let editor = desk.script("editor", &format!("echo editing; sleep {TIMEOUT}"));
    let mut command = desk.start_command();
    command.env("TFLAB_ENGINE", &wrapper.path).env("TFLAB_TIMEOUT", TIMEOUT.to_string()).env("EDITOR", editor);
    wrapper.hold();
    let mut view = open(&command);
    eventually("the plan starts", || wrapper.is_running());
    view.send("1E");
    view.wait_for("editing");
    view.wait_for_top("/8");
    wrapper.release();
    view.wait_for_top("4/8");
}

//! From the picker to the last step.

use std::fs;

use tflab::text::Lang;

use crate::desk::{ALIASES, Desk, open};
use crate::support::{BINARY, eventually};

#[test]
fn the_score_follows_all_eight_steps_with_no_key_pressed() {
    let desk = Desk::new(ALIASES);
    let view = desk.start("0/8");
    for index in 0..8 {
        desk.play(index);
        view.wait_for_top(&format!("{}/8", index + 1));
    }
    fs::remove_file(desk.path("report.tsv")).unwrap();
    view.wait_for_top("7/8");
}

#[test]
fn the_picker_leads_to_the_first_step() {
    let desk = Desk::new(ALIASES);
    fs::remove_dir(&desk.workspace).unwrap();
    let mut view = open(&desk.command(BINARY));
    view.wait_for(ALIASES);
    view.send("\r");
    view.wait_for_top("0/8");
    view.wait_for("required_version");
    assert!(desk.path(".tflab/progress.json").exists());
    view.send("q");
    assert!(view.wait_for_exit().success() && view.is_restored());
}

#[test]
fn a_learner_resumes_at_the_step_where_they_stopped() {
    let desk = Desk::solved(ALIASES, 1);
    let mut view = desk.start("1/8");
    view.send("7");
    view.wait_for("999.0.0");
    let step = &desk.setup.lab.steps[6];
    eventually("the step is stored", || desk.read(".tflab/progress.json").contains(&step.id));
    view.send("q");
    assert!(view.wait_for_exit().success());

    let from_inside = open(desk.command(BINARY).current_dir(&desk.workspace));
    from_inside.wait_for("999.0.0");
    from_inside.wait_for(&step.text(Lang::En).title);

    let mut from_the_picker = open(&desk.command(BINARY));
    from_the_picker.wait_for("1/8");
    from_the_picker.send("\r");
    from_the_picker.wait_for("999.0.0");
}

#[test]
fn two_views_follow_one_workspace() {
    let desk = Desk::new(ALIASES);
    let mut views = [open(&desk.start_command()), open(&desk.start_command())];
    views.iter().for_each(|view| view.wait_for_top("0/8"));
    desk.play(0);
    views.iter().for_each(|view| view.wait_for_top("1/8"));
    // Each key stores the step, so both write the same file at once.
    views.iter_mut().for_each(|view| view.send(&format!("{}7", "23".repeat(10))));
    views.iter().for_each(|view| view.wait_for("999.0.0"));
    let [mut first, second] = views;
    first.send("q");
    assert!(first.wait_for_exit().success());
    desk.play(1);
    second.wait_for_top("2/8");
    desk.start("2/8").wait_for("999.0.0");
}

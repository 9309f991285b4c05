//! Every way out leaves the terminal as it was, and no process or temporary file behind.

use std::process::Command;

use rustix::process::Signal;

use crate::desk::{ALIASES, Desk, Wrapper, is_empty, open, processes, variable};
use crate::support::{BINARY, eventually};
use crate::terminal::Terminal;

type WayOut = fn(&mut Terminal);

const ORDERLY: [(&str, WayOut); 5] = [
    ("q", |view| view.send("q")),
    ("Ctrl-C", |view| view.send("\x03")),
    ("SIGTERM", |view| view.signal(Signal::TERM)),
    ("SIGINT", |view| view.signal(Signal::INT)),
    ("SIGHUP", |view| view.signal(Signal::HUP)),
];

#[test]
fn the_terminal_is_restored() {
    let desk = Desk::new(ALIASES);
    for (name, leave) in ORDERLY {
        let mut view = desk.start("0/8");
        assert!(!view.is_restored());
        leave(&mut view);
        assert!(view.wait_for_exit().success(), "{name}");
        assert!(view.is_restored(), "{name}");
    }
}

/// The job is a script that runs tflab, so the shell gets the terminal back only if all of it stops.
#[test]
fn ctrl_z_gives_the_terminal_back_until_fg() {
    let desk = Desk::new(ALIASES);
    let job = desk.script("job", &format!("{BINARY:?} start {ALIASES}\necho \"ended with $?\""));
    let mut view = open(desk.command("/bin/sh").args(["-m", "-c", "\"$0\"; echo in the shell; read _; fg"]).arg(job));
    view.wait_for_top("0/8");
    view.send("\x1a");
    view.wait_for("in the shell");
    assert!(view.is_restored());

    desk.write("main.tf", variable("meanwhile"));
    view.send("\r");
    view.wait_for("meanwhile");
    view.send("q");
    view.wait_for("ended with 0");
    assert!(view.is_restored());
}

#[test]
fn no_plan_outlives_the_view() {
    let desk = Desk::solved(ALIASES, 4);
    let wrapper = Wrapper::new(&desk);
    wrapper.hold();
    let abrupt: [(&str, WayOut); 2] = [("closed", Terminal::close), ("SIGKILL", |view| view.signal(Signal::KILL))];
    for (name, leave) in ORDERLY.into_iter().chain(abrupt) {
        let mut view = open(desk.start_command().env("TFLAB_ENGINE", &wrapper.path));
        eventually("the plan starts", || wrapper.is_running());
        leave(&mut view);
        let status = view.wait_for_exit();
        assert!(status.success() || name == "SIGKILL", "{name}: {status}");
        eventually(&format!("the plan ends after {name}"), || !wrapper.is_running());
        eventually(&format!("its folder is removed after {name}"), || is_empty(&desk.beside("tmp")));
    }
}

/// Only the leader of a terminal's session is sure to get SIGHUP, and this one does not pass it on.
#[test]
fn the_view_ends_with_its_terminal_even_with_no_signal() {
    let desk = Desk::new(ALIASES);
    let script = "trap : HUP; \"$0\" start \"$1\"; exit $?";
    let mut view = open(desk.command("/bin/sh").args(["-c", script, BINARY, ALIASES]));
    view.wait_for_top("0/8");
    // A frame that is still being drawn would fail, and end the view by another way.
    std::thread::sleep(std::time::Duration::from_secs(1));
    view.close();
    assert!(view.wait_for_exit().success());
}

#[test]
fn a_demo_that_is_left_in_the_middle_of_a_step_leaves_nothing() {
    let desk = Desk::new(ALIASES);
    let mut view = open(desk.command(BINARY).args(["demo", ALIASES]));
    view.wait_for_top("0/8");
    view.send(" ");
    view.wait_for_top("running");
    let parent = view.pid().to_string();
    let children: Vec<u32> = processes("ppid").iter().filter(|(_, of)| *of == parent).map(|(pid, _)| *pid).collect();
    view.send("q");
    assert!(view.wait_for_exit().success());
    eventually("the engine ends", || {
        !processes("pgid").iter().any(|(_, group)| children.contains(&group.parse().unwrap()))
    });
    assert!(is_empty(&desk.beside("tmp")));
}

/// No input makes tflab panic, so this test starts itself again on a terminal, as a view that does.
#[test]
fn a_panic_is_reported_on_the_restored_terminal() {
    if std::env::var_os("IS_THE_VIEW").is_some() {
        tflab::tui::run::<()>(async |_| panic!("a staged fault")).unwrap();
    }
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--nocapture", "a_panic_is_reported_on_the_restored_terminal"]).env("IS_THE_VIEW", "1");
    let mut view = Terminal::start(&command, 80, 40);
    assert!(!view.wait_for_exit().success());
    assert!(view.is_restored() && view.text().contains("a staged fault"), "{}", view.text());
}

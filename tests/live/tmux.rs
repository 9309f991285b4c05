//! A real tmux, with a server of its own for each test.

use std::fs;
use std::process::Command;

use crate::desk::{ALIASES, Desk, is_empty, open, top};
use crate::support::{BINARY, eventually, succeed};
use crate::terminal::Terminal;

/// The server's socket is in the desk, and it ends with the test.
struct Tmux {
    desk: Desk,
}

impl Tmux {
    fn new() -> Tmux {
        Tmux { desk: Desk::new(ALIASES) }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = self.desk.command(program);
        command.env("TMUX_TMPDIR", self.desk.beside(""));
        command
    }

    fn run(&self, arguments: &[&str]) -> String {
        succeed(self.command("tmux").args(arguments))
    }

    /// A client, at a shell in which this line has been typed.
    fn attach(&self, line: &str) -> Terminal {
        let mut client = open(self.command("tmux").args(["-u", "new-session", "PS1=ready: sh"]));
        client.wait_for("ready:");
        client.send(&format!("{line}\r"));
        client
    }

    /// The shell is on the left and has the keys, in the workspace and the lab's environment.
    #[track_caller]
    fn assert_is_side_by_side(&self, client: &mut Terminal) {
        let panes = || self.run(&["list-panes", "-F", "#{pane_active} #{pane_at_left} #{pane_top}"]);
        eventually("there are two panes", || panes() == "1 1 0\n0 0 0\n");
        client.wait_for_top("0/8");
        let context = self.desk.setup.context(&self.desk.workspace);
        self.desk.setup.lab.overlay("pin", &context).for_each(|(path, text)| self.desk.write(path, text));
        client.send("test \"$TFLAB_LAB\" && tofu init && tofu apply -auto-approve\r");
        client.wait_for_top("1/8");
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.command("tmux").arg("kill-server").output().ok();
    }
}

#[test]
fn start_opens_a_session_from_outside() {
    let mut tmux = Tmux::new();
    tmux.desk.workspace = tmux.desk.beside("it's #S $HOME;");
    let mut client = open(tmux.command(BINARY).args(["start", ALIASES, "--tmux", "--dir"]).arg(&tmux.desk.workspace));
    client.wait_for_top("0/8");
    tmux.assert_is_side_by_side(&mut client);
}

#[test]
fn start_splits_the_window_from_inside() {
    let tmux = Tmux::new();
    let mut client = tmux.attach(&format!("{BINARY:?} start {ALIASES} --tmux"));
    tmux.assert_is_side_by_side(&mut client);
    assert_eq!(tmux.run(&["list-windows", "-a"]).lines().count(), 1);
}

#[test]
fn a_key_opens_the_shell() {
    let tmux = Tmux::new();
    let mut client = tmux.attach(&format!("{BINARY:?} start {ALIASES}"));
    client.wait_for_top("0/8");
    client.send("s");
    tmux.assert_is_side_by_side(&mut client);
}

/// The bottom line says what the space bar will do.
#[track_caller]
fn wait_for_demo(client: &Terminal, passed: usize, space: &str) {
    client.wait_until(&format!("{passed} steps pass and the space bar is `{space}`"), |screen| {
        top(screen).contains(&format!("{passed}/8")) && screen.contains(&format!("space {space}"))
    });
}

#[test]
fn a_demo_plays_pauses_and_goes_back() {
    let tmux = Tmux::new();
    let mut client = tmux.attach(&format!("{BINARY:?} demo {ALIASES}; echo \"ended with $?\""));
    wait_for_demo(&client, 0, "play");
    let throwaway = fs::read_dir(tmux.desk.beside("tmp")).unwrap().next().unwrap().unwrap().path().join(ALIASES);
    client.send("  ");
    wait_for_demo(&client, 0, "go on");
    assert!(!throwaway.join("terraform.tfstate").exists());
    client.send(" ");
    wait_for_demo(&client, 1, "play");

    // The instructor breaks something, and going back mends it.
    client.send("  ");
    wait_for_demo(&client, 1, "go on");
    fs::remove_file(throwaway.join("main.tf")).unwrap();
    wait_for_demo(&client, 0, "go on");
    client.send("b");
    wait_for_demo(&client, 1, "play");
    assert!(!throwaway.join("aliased.tf").exists());

    for passed in 2..=8 {
        client.send(" ");
        wait_for_demo(&client, passed, "play");
    }
    client.send("b");
    wait_for_demo(&client, 7, "play");
    client.send("q");
    client.wait_for("ended with 0");
    assert!(is_empty(&tmux.desk.beside("tmp")) && is_empty(&tmux.desk.workspace));
}

#[test]
fn a_pause_during_a_steps_last_command_does_not_play_the_next_step() {
    let desk = Desk::new(ALIASES);
    let (reached, gate) = (desk.beside("reached"), desk.beside("go"));
    // The first step ends with `cat`.
    fs::create_dir(desk.beside("bin")).unwrap();
    desk.script("bin/cat", &format!(": > {reached:?}; until [ -e {gate:?} ]; do sleep 0.1; done"));
    let path = format!("{}:{}", desk.beside("bin").display(), std::env::var("PATH").unwrap());
    let mut view = open(desk.command(BINARY).args(["demo", ALIASES]).env("PATH", path));
    wait_for_demo(&view, 0, "play");
    view.send(" ");
    eventually("the last command runs", || reached.exists());
    // The help page shows that the space before it has been taken.
    view.send(" ?");
    view.wait_for("shift-tab");
    view.send("\x1b");
    fs::write(gate, "").unwrap();
    view.wait_for("space play");
    assert_eq!(view.scores(), ["0/8", "1/8"]);
}

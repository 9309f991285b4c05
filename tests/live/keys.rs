//! Keys whose effect reaches beyond the picture.

use base64::Engine;

use crate::desk::{ALIASES, Desk, variable};
use crate::support::{eventually, succeed};

#[test]
fn the_copied_line_enters_the_labs_environment() {
    let desk = Desk::new(ALIASES);
    let mut view = desk.start("0/8");
    view.send("y");
    let copied = || {
        let output = String::from_utf8_lossy(&view.output()).into_owned();
        let (encoded, _) = output.split_once("\x1b]52;c;")?.1.split_once(['\x1b', '\x07'])?;
        String::from_utf8(base64::prelude::BASE64_STANDARD.decode(encoded).unwrap()).ok()
    };
    eventually("the terminal is asked to copy", || copied().is_some());
    let line = format!("{} && pwd && tofu version", copied().unwrap());
    let output = succeed(desk.command("/bin/sh").args(["-c", &line]));
    assert!(output.starts_with(&format!("{}\nOpenTofu v", desk.workspace.display())), "{output}");
}

#[test]
fn what_if_ranks_the_values_again_at_each_key() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", variable("the-default"));
    desk.write("ops.tfvars", "name = \"from-ops\"\n");
    let mut view = desk.watch("name = \"the-default\"");
    view.send(":TF_VAR_name=shell");
    view.wait_for("name = \"shell\"");
    view.send(" -var-file=ops.tfvars");
    view.wait_for("name = \"from-ops\"");
    desk.write("ops.tfvars", "name = \"saved-again\"\n");
    view.wait_for("name = \"saved-again\"");
    view.send(" -var name=fl");
    view.wait_for("name = \"fl\"");
    view.send("ag");
    view.wait_for("name = \"flag\"");
    view.send("\x1b");
    view.wait_for("name = \"the-default\"");
}

#[test]
fn the_view_follows_the_size_of_the_terminal() {
    let desk = Desk::new(ALIASES);
    let view = desk.start("0/8");
    for (columns, rows) in [(40, 12), (120, 35)] {
        view.resize(1, 1);
        view.resize(columns, rows);
        view.wait_until("the keys are on the last row", |screen| {
            screen.contains("0/8") && screen.lines().nth(usize::from(rows) - 1).is_some_and(|row| row.contains("quit"))
        });
    }
}

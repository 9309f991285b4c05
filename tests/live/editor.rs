//! The built-in editor and `$EDITOR`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use rustix::process::Signal;

use crate::desk::{ALIASES, Desk, open, variable};
use crate::support::eventually;
use crate::terminal::Terminal;

const SAVE: &str = "\x13";
/// Step 1's first check fails at line 3.
const WRONG: &str = "# Pins.\nterraform {\n  required_version = \"1.6.0\"\n}\n";

/// Opens the editor at the failing check, and types there.
fn edit(desk: &Desk) -> Terminal {
    let mut view = desk.start("0/8");
    view.send("e#typed");
    view.wait_for("#typed");
    view
}

fn typed_into(text: &str) -> String {
    text.replace("  required_version", "#typed  required_version")
}

#[test]
fn it_opens_at_the_line_and_keeps_the_mark_the_line_ends_the_mode_and_the_link() {
    let (desk, original) = (Desk::new(ALIASES), format!("\u{feff}{}", WRONG.replace('\n', "\r\n")));
    desk.write("real/pins.txt", &original);
    fs::set_permissions(desk.path("real/pins.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/pins.txt", desk.path("main.tf")).unwrap();
    let mut view = edit(&desk);
    view.send(SAVE);
    eventually("it is saved", || desk.read("main.tf") != original);
    assert_eq!(desk.read("real/pins.txt"), typed_into(&original));
    assert!(desk.path("main.tf").is_symlink());
    assert_eq!(desk.path("main.tf").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(desk.path("real")).unwrap().count(), 1);
}

#[test]
fn it_asks_before_overwriting_a_file_that_changed_on_disk() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", WRONG);
    let mut view = edit(&desk);
    desk.write("main.tf", "# From the other pane.\n");
    view.send(SAVE);
    view.wait_for("Overwrite?");
    view.send("n");
    view.wait_while("Overwrite?");
    assert_eq!(desk.read("main.tf"), "# From the other pane.\n");
    view.send(&format!("{SAVE}y"));
    eventually("it is saved", || desk.read("main.tf") == typed_into(WRONG));
}

#[test]
fn an_unsaved_edit_is_rescued_when_tflab_is_ended() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", WRONG);
    for (signal, rescue) in [(Signal::TERM, "main.tf.unsaved"), (Signal::HUP, "main.tf.unsaved2")] {
        let mut view = edit(&desk);
        view.signal(signal);
        view.wait_for_exit();
        assert_eq!(desk.read(rescue), typed_into(WRONG));
        assert_eq!(desk.read("main.tf"), WRONG);
        assert!(view.is_restored() && view.text().replace('\n', "").contains(rescue), "{}", view.text());
    }
}

#[test]
fn the_learners_own_editor_gets_the_line_the_terminal_and_its_keys() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", WRONG);
    let body = r#"ulimit -c 0; keys=0; trap 'keys=$((keys + 1)); echo interrupted' INT QUIT
        echo "[$1] [$2] [${3##*/}]"
        until [ $keys = 2 ]; do sleep 0.1; done
        read -r line; echo "$line" > "$3""#;
    let editor = format!("{:?} --wait", desk.script("my editor", body));
    let mut view = open(desk.start_command().env("EDITOR", editor));
    view.wait_for_top("0/8");
    view.send("E");
    view.wait_for("[--wait] [+3] [main.tf]");
    assert!(view.is_restored());
    for (count, key) in [(1, "\x03"), (2, "\x1c")] {
        view.send(key);
        view.wait_until("the editor got the key", |screen| screen.matches("interrupted").count() == count);
    }
    view.send(&(variable("from-outside").replace('\n', " ") + "\r"));
    view.wait_until("the view is back", |screen| screen.contains("0/8") && screen.contains("from-outside"));
    assert!(!view.text().contains("Set EDITOR"), "{}", view.text());
    view.send("q");
    assert!(view.wait_for_exit().success() && view.is_restored());
}

#[test]
fn an_editor_that_is_missing_is_named() {
    let desk = Desk::new(ALIASES);
    let mut view = open(desk.start_command().env("EDITOR", desk.beside("absent-editor")));
    view.wait_for_top("0/8");
    view.send("E");
    view.wait_until("the view says so", |screen| screen.contains("0/8") && screen.contains("absent-editor"));
}

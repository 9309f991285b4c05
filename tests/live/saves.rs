//! No save is dropped, however it is made, and a half-written file takes nothing away.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use crate::desk::{ALIASES, Desk, open, processes, top, variable};
use crate::terminal::Terminal;

/// Saves a new value, and waits for it. An event brings it at once, and the poll only after two seconds,
/// so the quickest of a few tries tells which of them did.
#[track_caller]
fn assert_is_watched(view: &Terminal, label: &str, save: impl Fn(&str)) {
    let is_quick = |attempt| {
        let value = format!("{label}-{attempt}-saved");
        save(&value);
        let saved = std::time::Instant::now();
        view.wait_for(&value);
        saved.elapsed().as_millis() < 1000
    };
    assert!((0..8).map(is_quick).skip(1).any(|quick| quick), "only the poll sees `{label}`");
}

#[test]
fn every_way_of_saving_is_seen() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", variable("first"));
    let (view, main) = (desk.watch("first"), desk.path("main.tf"));
    assert_is_watched(&view, "in-place", |value| desk.write("main.tf", variable(value)));
    assert_is_watched(&view, "renamed-over", |value| {
        desk.write(".main.tf.tmp", variable(value));
        fs::rename(desk.path(".main.tf.tmp"), &main).unwrap();
    });
    assert_is_watched(&view, "from-elsewhere", |value| {
        fs::write(desk.beside("draft"), variable(value)).unwrap();
        fs::rename(desk.beside("draft"), &main).unwrap();
    });
    assert_is_watched(&view, "like-vim", |value| {
        desk.write("4913", "");
        fs::remove_file(desk.path("4913")).unwrap();
        fs::rename(&main, desk.path("main.tf~")).unwrap();
        desk.write("main.tf", variable(value));
        fs::remove_file(desk.path("main.tf~")).unwrap();
    });
    assert_is_watched(&view, "like-emacs", |value| {
        symlink("user@host.1", desk.path(".#main.tf")).unwrap();
        desk.write("#main.tf#", "variable {");
        desk.write("main.tf", variable(value));
        fs::remove_file(desk.path(".#main.tf")).unwrap();
    });
    assert_is_watched(&view, "deleted-first", |value| {
        fs::remove_file(&main).unwrap();
        desk.write("main.tf", variable(value));
    });
    assert_is_watched(&view, "byte-by-byte", |value| {
        let mut file = fs::File::create(&main).unwrap();
        variable(value).bytes().for_each(|byte| file.write_all(&[byte]).unwrap());
    });
    let modified = main.metadata().unwrap().modified().unwrap();
    assert_is_watched(&view, "same-time", |value| {
        desk.write("main.tf", variable(value));
        fs::File::open(&main).unwrap().set_modified(modified).unwrap();
    });
}

#[test]
fn a_save_behind_a_link_is_seen() {
    let desk = Desk::new(ALIASES);
    desk.write("shared/variables.tf", variable("first"));
    symlink("shared/variables.tf", desk.path("main.tf")).unwrap();
    let view = desk.watch("first");
    assert_is_watched(&view, "target", |value| desk.write("shared/variables.tf", variable(value)));
}

fn needs(constraint: &str) -> String {
    format!("terraform {{\n  required_providers {{\n    random = {{ version = \"= 1.0.0-{constraint}\" }}\n  }}\n}}\n")
}

#[test]
fn a_folder_is_followed_when_it_is_new_deleted_or_replaced() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", variable("first") + "module \"child\" {\n  source = \"./modules/child\"\n}\n");
    let view = desk.watch("first");
    let save = |value: &str| desk.write("modules/child/main.tf", needs(value));
    assert_is_watched(&view, "new", save);

    fs::remove_dir_all(desk.path("modules")).unwrap();
    view.wait_while("-saved");
    assert_is_watched(&view, "back", save);

    fs::remove_dir_all(desk.path("modules")).unwrap();
    assert_is_watched(&view, "at-once", save);

    fs::rename(desk.path("modules"), desk.beside("moved")).unwrap();
    assert_is_watched(&view, "moved", save);
}

#[test]
fn the_workspace_itself_may_go_and_come_back() {
    let desk = Desk::solved(ALIASES, 1);
    let view = desk.start("1/8");
    fs::rename(&desk.workspace, desk.beside("away")).unwrap();
    view.wait_for_top("0/8");
    fs::rename(desk.beside("away"), &desk.workspace).unwrap();
    view.wait_for_top("1/8");
    assert_is_watched(&view, "moved", |value| desk.write("extra.tf", variable(value)));

    fs::remove_dir_all(&desk.workspace).unwrap();
    view.wait_for_top("0/8");
    assert_is_watched(&view, "deleted", |value| desk.write("extra.tf", variable(value)));
}

#[test]
fn the_last_save_of_a_burst_is_what_stays() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", variable("first"));
    let view = desk.watch("first");
    for round in 0..10 {
        (0..300).for_each(|count| desk.write("main.tf", variable(&format!("round-{round}-{count:03}"))));
        view.wait_for(&format!("round-{round}-299"));
    }
}

#[test]
fn a_half_typed_file_leaves_the_last_good_picture_marked_stale() {
    let desk = Desk::solved(ALIASES, 1);
    let whole = desk.read("main.tf") + &variable("last-good");
    desk.write("main.tf", &whole);
    let view = desk.start("1/8");
    view.wait_for("last-good");

    desk.write("main.tf", format!("{whole}locals {{\n  half = = \n}}\n"));
    let place = format!("main.tf:{}", whole.lines().count() + 2);
    view.wait_until("the place, the mark and the last picture show", |screen| {
        screen.contains(&place) && top(screen).contains("stale") && screen.contains("last-good")
    });

    desk.write("main.tf", whole.replace("last-good", "mended"));
    view.wait_until("it has recovered", |screen| screen.contains("mended") && !screen.contains("stale"));
    assert_eq!(view.scores(), ["1/8"]);
}

#[test]
fn half_written_state_is_named_and_takes_no_step_away() {
    let desk = Desk::solved(ALIASES, 1);
    let (view, state) = (desk.start("1/8"), desk.read("terraform.tfstate"));
    desk.write("terraform.tfstate", &state[..state.len() / 2]);
    view.wait_until("the state is named and the picture is stale", |screen| {
        screen.contains("ends too early") && top(screen).contains("stale")
    });
    desk.write("terraform.tfstate", &state);
    view.wait_while("stale");
    assert_eq!(view.scores(), ["1/8"]);
}

/// A user namespace has limits of its own, so the machine's stay as they are.
#[cfg(target_os = "linux")]
#[test]
fn with_no_watches_left_it_says_so_and_polls() {
    for (limit, most) in [("max_inotify_watches", 1), ("max_inotify_instances", 0)] {
        let desk = Desk::new(ALIASES);
        desk.write("main.tf", "module \"child\" {\n  source = \"./child\"\n}\n");
        desk.write("child/main.tf", needs("first"));
        let script = format!("echo {most} > /proc/sys/user/{limit} && exec \"$@\"");
        let (mut command, watch) = (desk.command("unshare"), desk.watch_command());
        command.args(["--user", "--map-root-user", "sh", "-c", &script, "sh"]);
        let view = open(command.arg(watch.get_program()).args(watch.get_args()));
        view.wait_for_top("polling");
        desk.write("child/main.tf", needs("second"));
        view.wait_for("second");
    }
}

fn resident_kibibytes(view: &Terminal) -> u64 {
    processes("rss").iter().find(|(pid, _)| *pid == view.pid()).unwrap().1.parse().unwrap()
}

/// One save a second for an hour. Each is waited for, so none is folded into the next.
#[test]
fn memory_stays_flat_over_an_hours_saves() {
    let desk = Desk::new(ALIASES);
    desk.write("main.tf", variable("first"));
    let mut view = Terminal::start(&desk.watch_command(), 60, 12);
    view.wait_for("tflab");
    view.send(":\r");
    let save = |count: usize| {
        let value = format!("save-{count:04}");
        desk.write("draft.tmp", variable(&value));
        fs::rename(desk.path("draft.tmp"), desk.path("main.tf")).unwrap();
        view.wait_for(&value);
    };
    (0..400).for_each(save);
    let warm = resident_kibibytes(&view);
    (400..3600).for_each(save);
    let last = resident_kibibytes(&view);
    assert!(last < warm + 1024, "{warm} KiB grew to {last} KiB");
}

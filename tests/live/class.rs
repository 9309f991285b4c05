//! The live board of a class.

use std::fs;

use crate::desk::{ALIASES, Desk, open, score, top, variable};
use crate::support::BINARY;

#[test]
fn the_board_follows_the_class_and_opens_a_learner() {
    let (first, second) = (Desk::new(ALIASES), Desk::new(ALIASES));
    let teacher = Desk::new(ALIASES);
    for (name, desk) in [("seat-1", &first), ("seat-2", &second)] {
        std::os::unix::fs::symlink(&desk.workspace, teacher.beside(name)).unwrap();
    }
    let mut board = open(teacher.command(BINARY).args(["class", ALIASES, "seat-1", "seat-2", "absent", "--watch"]));
    let shows = |screen: &str, name, expected| {
        screen.lines().skip(1).any(|line| line.contains(name) && score(line) == Some(expected))
    };
    board.wait_until("both are graded", |screen| shows(screen, "seat-1", "0/8") && shows(screen, "seat-2", "0/8"));
    second.play(0);
    board.wait_until("one has moved on", |screen| shows(screen, "seat-1", "0/8") && shows(screen, "seat-2", "1/8"));

    board.send("j\r");
    board.wait_until("the learner is open", |screen| top(screen).contains("seat-2") && top(screen).contains("1/8"));
    second.write("extra.tf", variable("just-saved"));
    board.wait_for("just-saved");
    board.send("nh");
    first.play(0);
    board.send("q");
    board.wait_until("the board is back", |screen| shows(screen, "seat-1", "1/8") && shows(screen, "seat-2", "1/8"));
    assert!(!fs::exists(second.path(".tflab")).unwrap());
    board.send("q");
    board.wait_for_exit();
    assert!(board.is_restored());
}

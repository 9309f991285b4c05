//! `tflab class`.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::kit::{FINISHED, Hang, LAB, plant, run, stand_in_engine, verdicts, within, write};
use crate::support::scratch;

const FOLDERS: [&str; 6] = ["ana", "ben", "=1+1", "empty", "absent", "broken.zip"];

/// Ana has finished, two are on the last step, one has not begun, and two cannot be graded.
fn classroom() -> TempDir {
    let room = scratch();
    for name in &FOLDERS[..3] {
        plant(&FINISHED, &room.path().join(name));
    }
    for name in &FOLDERS[1..3] {
        fs::remove_file(room.path().join(name).join("report.tsv")).unwrap();
    }
    fs::create_dir(room.path().join("empty")).unwrap();
    write(room.path().join("broken.zip"), "PK");
    room
}

#[test]
fn text_has_a_row_for_each_and_where_most_are_stuck() {
    let room = classroom();
    let ran = run(within(&room, &["class", LAB]).args(FOLDERS)).exits(1).prints("Where most are stuck");
    for (name, words) in FOLDERS.into_iter().zip(["8/8", "7/8", "7/8", "0/8", "no folder", "cannot be read"]) {
        assert!(ran.out.lines().any(|line| line.contains(name) && line.contains(words)), "{name}:\n{}", ran.out);
    }
    run(&mut within(&room, &["class", LAB, "ana"])).exits(0);
}

#[test]
fn json_keeps_the_order_given_and_ranks_the_sticking_points() {
    let class = run(within(classroom().path(), &["class", LAB, "--format", "json"]).args(FOLDERS)).exits(1).json();
    let column = |name| json!(class["learners"].as_array().unwrap().iter().map(|row| &row[name]).collect::<Vec<_>>());
    assert_eq!(column("dir"), json!(FOLDERS));
    assert_eq!(column("passed"), json!([8, 7, 7, 0, null, null]));
    assert!(column("error")[3].is_null() && column("error")[4].is_string());
    assert_eq!((&class["stuck"][0]["step"], &class["stuck"][0]["learners"]), (&json!(8), &json!(2)));
}

#[test]
fn csv_has_a_header_a_row_for_each_and_no_formula() {
    let text = run(within(classroom().path(), &["class", LAB, "--format", "csv"]).args(FOLDERS)).exits(1).out;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert_eq!(reader.headers().unwrap().iter().take(4).collect::<Vec<_>>(), ["dir", "passed", "total", "1 pin"]);
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let firsts: Vec<_> = rows.iter().map(|row| (&row[0], &row[1])).collect();
    assert_eq!(
        firsts,
        [("ana", "8"), ("ben", "7"), ("'=1+1", "7"), ("empty", "0"), ("absent", ""), ("broken.zip", "")]
    );
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
}

#[test]
fn workspaces_that_hang_do_not_hold_up_the_others() {
    let (room, mut hang) = (scratch(), Hang::new());
    let cores = std::thread::available_parallelism().unwrap().get();
    let names: Vec<_> = (0..cores).map(|index| format!("stuck-{index}")).chain(["ana".to_owned()]).collect();
    names.iter().for_each(|name| plant(&FINISHED, &room.path().join(name)));
    // Every core is taken by a plan that goes on only once the last learner's has begun.
    let begun = room.path().join("begun");
    let prelude = format!(
        "case $1$PWD in plan*/ana) touch '{0}';; plan*) until [ -e '{0}' ]; do sleep 0.1; done; exit 9;; esac",
        begun.display()
    );
    let mut command = within(&room, &["class", LAB, "--format", "json", "--engine"]);
    let class = run(command.arg(stand_in_engine(room.path(), &prelude)).args(&names)).exits(1).json();
    assert_eq!(verdicts(&class["learners"][cores]), "pppppppp");
    assert!(class["learners"][0]["stuck"]["detail"].as_str().unwrap().contains("status 9"), "{class:#}");

    let engine = stand_in_engine(hang.dir.path(), &format!("if [ $1 = plan ]; then {}; fi", hang.commands()));
    let mut command = within(&room, &["class", LAB, "ana", "--format", "json", "--timeout", "2", "--engine"]);
    assert_eq!(verdicts(&run(command.arg(engine)).exits(1).json()["learners"][0]), "pppbpppp");
    hang.await_end();
}

#[test]
fn a_hand_in_is_told_from_a_folder_of_the_same_name() {
    let room = scratch();
    fs::create_dir(room.path().join("ana")).unwrap();
    let names = ["ana", "ana.tflab.zip", "ben.tflab.zip"];
    names[1..].iter().for_each(|name| write(room.path().join(name), "PK"));
    let text = run(within(&room, &["class", LAB]).args(names)).exits(1).out;
    let shown: Vec<_> = text.lines().skip(1).take(3).filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(shown, ["ana", "ana.tflab.zip", "ben"], "{text}");
}

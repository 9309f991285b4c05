//! `list`, `hint`, `solve`, `reset` and `restore`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use crate::kit::{
    FINISHED, LAB, assert_same, finished, plant, report, run, script, tree, verdicts, within, work, write,
};
use crate::support::{self, scratch, solved, succeed};

pub fn backups(workspace: impl AsRef<Path>) -> Vec<std::path::PathBuf> {
    tflab::workspace::backup::list(workspace.as_ref())
}

#[test]
fn list_shows_every_lab_with_its_progress() {
    let (home, cache) = (scratch(), scratch());
    let workspace = home.path().join("tflab").join(LAB);
    plant(&FINISHED, &workspace);
    // Without this step no plan is run, so a cache that remembers no workspace will do.
    fs::remove_file(workspace.join("missing-provider.txt")).unwrap();
    let ran = run(within(&home, &["list"]).env("HOME", home.path()).env("TFLAB_CACHE_DIR", cache.path())).exits(0);
    for lab in tflab::lab::Lab::course_names() {
        let line = ran.out.lines().find(|line| line.starts_with(lab)).unwrap();
        assert!(line.contains(if lab == LAB { " 7/8 " } else { " 0/" }), "{line}");
    }
    assert!(ran.out.starts_with(LAB));
    assert!(!cache.path().join("engines").exists());
}

#[test]
fn hints_open_one_at_a_time_and_reset_closes_them() {
    let workspace = solved(LAB, 0);
    let hint = |arguments: &[&str]| run(within(&workspace, &["hint"]).args(arguments));
    assert!(!hint(&[]).exits(0).prints("Hint 1 of").out.contains("Hint 2"));
    hint(&[]).prints("Hint 1 of").prints("Hint 2 of");
    assert!(hint(&["--step", "5"]).out.starts_with("5 "));
    hint(&["--step", "0"]).refuses("steps 1 to 8");
    hint(&["--step", "9"]).refuses("steps 1 to 8");
    run(&mut within(&workspace, &["reset"])).exits(0);
    assert!(!hint(&[]).out.contains("Hint 2"));
    run(&mut within(finished().path(), &["hint"])).exits(0).prints("finished");
}

#[test]
fn solve_catches_up_and_keeps_the_learners_notes() {
    let workspace = solved(LAB, 0);
    write(workspace.path().join("main.tf"), "resource \"half typed");
    write(workspace.path().join("notes.md"), "mine");
    let before = work(&workspace);
    run(&mut within(&workspace, &["solve", "--to", "9"])).refuses("steps 1 to 8");
    let ran = run(&mut within(&workspace, &["solve", "--to", "3"])).exits(0).prints("Step 4 is next");
    let [backup] = &backups(&workspace)[..] else { panic!("expected one backup") };
    ran.prints(backup.to_str().unwrap());
    assert_same(&tree(backup), &before);
    assert_eq!(verdicts(&report(&workspace)), "pppfffff");
    assert_eq!(fs::read_to_string(workspace.path().join("notes.md")).unwrap(), "mine");

    let solved = tree(&workspace);
    run(&mut within(&workspace, &["solve", "--to", "2"])).exits(0).prints("nothing was changed");
    assert_same(&tree(&workspace), &solved);
}

#[test]
fn the_line_that_reset_prints_brings_back_every_byte() {
    let (room, outside) = (scratch(), scratch());
    let workspace = room.path().join("ana's lab");
    plant(&FINISHED, &workspace);
    write(outside.path().join("precious"), "not the lab's");
    write(workspace.join(".hidden/メモ 1.bin"), [0, 255, 13, 10]);
    script(workspace.join("tools/run.sh"), "true");
    fs::create_dir(workspace.join("empty")).unwrap();
    symlink(outside.path(), workspace.join("link")).unwrap();
    symlink("nowhere", workspace.join("dangling")).unwrap();
    let (before, before_outside) = (work(&workspace), tree(&outside));

    let out = run(&mut within(&workspace, &["reset", "--to", "1"])).exits(0).prints("Step 2 is next").out;
    assert_eq!(verdicts(&report(&workspace)), "pfffffff");
    let after_reset = work(&workspace);
    let way_back = out.lines().find(|line| line.contains(" restore ")).unwrap().split('`').nth(1).unwrap();
    succeed(support::command("sh").args(["-c", way_back]).current_dir("/"));
    assert_same(&work(&workspace), &before);
    assert_same(&tree(&outside), &before_outside);

    assert_same(&tree(&backups(&workspace)[1]), &after_reset);
    assert_eq!(run(&mut within(&workspace, &["restore"])).exits(0).out.lines().count(), 2);
    run(&mut within(&workspace, &["restore", "../.."])).refuses("no backup called");
}

#[test]
fn a_folder_that_is_no_workspace_is_left_alone() {
    let dir = scratch();
    write(dir.path().join("main.tf"), "# production\n");
    let before = tree(&dir);
    for arguments in [&["solve", "--to", "1"][..], &["reset"], &["restore"], &["hint"]] {
        run(&mut within(&dir, arguments)).refuses("is not a lab's workspace");
        run(within("/", arguments).arg("--dir").arg(dir.path())).refuses("is not a lab's workspace");
    }
    assert_same(&tree(&dir), &before);
}

#[test]
fn an_engine_that_is_missing_or_broken_costs_no_work() {
    let (workspace, bin) = (finished(), scratch());
    let before = work(&workspace);
    run(&mut within(&workspace, &["reset", "--engine", "./absent"])).refuses("was not found");
    assert_same(&work(&workspace), &before);
    let broken = script(bin.path().join("tofu"), "echo out of order; exit 3");
    let ran = run(within(&workspace, &["reset", "--to", "1", "--engine"]).arg(broken)).refuses("out of order");
    ran.prints("To bring it back");
    assert_same(&tree(&backups(&workspace)[0]), &before);
}

//! Engines that hang or die, tflab killed at work, and disks that take no more.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::kit::{
    Entry, FINISHED, Hang, LAB, assert_finished, assert_same, check, default_engine, finished, in_lab_shell,
    plan_check, plant, report, run, script, stand_in_engine, tree, verdicts, within, work, write,
};
use crate::rebuild::backups;
use crate::support::{self, BINARY, eventually, scratch, solved, succeed};

/// Starts a command whose engine hangs in one subcommand, and waits until it does.
fn hanging(command: &mut Command, subcommand: &str) -> (Child, Hang) {
    let mut hang = Hang::new();
    let engine = stand_in_engine(hang.dir.path(), &format!("if [ $1 = {subcommand} ]; then {}; fi", hang.commands()));
    let child = command.env("TFLAB_ENGINE", engine).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    hang.await_start();
    (child, hang)
}

fn kill((mut child, mut hang): (Child, Hang)) {
    child.kill().unwrap();
    child.wait().unwrap();
    hang.await_end();
}

#[test]
fn an_engine_that_hangs_or_dies_blocks_the_step_with_the_reason() {
    let (workspace, mut hang) = (finished(), Hang::new());
    let crash = r#"{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Plugin did not respond"}}"#;
    let cases = [
        (hang.commands(), "2", "more than 2 seconds"),
        ("kill -9 $$".to_owned(), "300", "signal"),
        ("exit 11".to_owned(), "300", "status 11"),
        ("echo nonsense; exit 0".to_owned(), "300", "status 0"),
        (format!("echo '{crash}'; exit 1"), "300", "Plugin did not respond"),
    ];
    for (commands, timeout, words) in cases {
        let engine = stand_in_engine(hang.dir.path(), &format!("if [ $1 = plan ]; then {commands}; fi"));
        let report = run(check(&workspace).args(["--timeout", timeout, "--engine"]).arg(engine)).exits(1).json();
        assert_eq!(verdicts(&report), "pppbpppp");
        assert!(plan_check(&report).1.contains(words), "{:?}", plan_check(&report));
    }
    hang.await_end();
}

#[test]
fn a_killed_check_leaves_no_process_and_no_file() {
    let (workspace, temporary) = (finished(), scratch());
    kill(hanging(check(&workspace).env("TMPDIR", temporary.path()), "plan"));
    eventually("the plan's folder is gone", || fs::read_dir(&temporary).unwrap().count() == 0);
}

#[test]
fn a_killed_solve_or_reset_loses_nothing_and_the_next_one_recovers() {
    for command in ["solve", "reset"] {
        let workspace = solved(LAB, 0);
        write(workspace.path().join("main.tf"), "# my first try\n");
        write(workspace.path().join("notes.md"), "mine");
        let before = work(&workspace);
        kill(hanging(&mut within(&workspace, &[command, "--to", "2"]), "apply"));
        assert_same(&tree(&backups(&workspace)[0]), &before);
        // What a kill in the middle of a backup leaves.
        write(workspace.path().join(".tflab/backups/.partial-x/main.tf"), "# my");

        run(&mut within(&workspace, &[command, "--to", "2"])).exits(0);
        assert_eq!(verdicts(&report(&workspace)), "ppffffff");
        assert_eq!(workspace.path().join("notes.md").exists(), command == "solve");
        assert_eq!(fs::read_dir(workspace.path().join(".tflab/backups")).unwrap().count(), 2);
    }
}

#[test]
fn a_second_rebuild_is_refused_while_the_first_runs() {
    let workspace = finished();
    let first = hanging(&mut within(&workspace, &["reset", "--to", "1"]), "apply");
    let (midway, backup) = (tree(&workspace), backups(&workspace).remove(0));
    for arguments in [&["reset"][..], &["solve", "--to", "1"], &["restore", backup.to_str().unwrap()]] {
        run(&mut within(&workspace, arguments)).refuses("Another tflab");
    }
    assert_same(&tree(&workspace), &midway);
    kill(first);
    run(within(&workspace, &["restore"]).arg(backup)).exits(0);
    assert_finished(&report(&workspace));
}

#[test]
fn a_killed_install_leaves_nothing_half_done_and_two_at_once_install_once() {
    let (dir, mut hang, engine) = (solved(LAB, 0), Hang::new(), default_engine());
    let (cache, bin) = (scratch(), scratch());
    let path = format!("{}:{}", bin.path().display(), std::env::var("PATH").unwrap());
    let tflab = |arguments: &[&str]| {
        let mut command = within(&dir, arguments);
        command.env("TFLAB_CACHE_DIR", cache.path()).env("TFLAB_ENGINE", &engine).env("PATH", &path);
        command.env("TFLAB_SOURCE", "conda").env_remove("TFLAB_BUNDLE").stdout(Stdio::null()).stderr(Stdio::null());
        command
    };
    let client = |commands: String| {
        let prefix = "while [ $1 != --prefix ]; do shift; done; mkdir \"$2\" || exit";
        script(bin.path().join("micromamba"), &format!("{prefix}\n{commands}"))
    };
    client(hang.commands());
    let child = tflab(&["env"]).spawn().unwrap();
    hang.await_start();
    kill((child, hang));

    let mirror = in_lab_shell("/", "echo \"$TFLAB_MIRROR_DIR\"");
    client(format!("echo >>\"$0.calls\"; cp -R '{mirror}' \"$2/plugins\""));
    for mut child in [tflab(&["env"]).spawn().unwrap(), tflab(&["env"]).spawn().unwrap()] {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(fs::read_to_string(bin.path().join("micromamba.calls")).unwrap(), "\n");
    succeed(&mut tflab(&["solve", "--to", "1"]));
}

#[test]
fn a_full_disk_stops_a_command_before_it_replaces_anything() {
    let workspace = finished();
    let noise: Vec<u8> = (0..50_000u64).flat_map(|index| tflab::workspace::digest_of(index).to_le_bytes()).collect();
    write(workspace.path().join("notes.bin"), noise);
    write(workspace.path().join("old.tflab.zip"), "the last hand-in");
    let before = work(&workspace);
    let on_a_full_disk = |arguments: &[&str]| {
        let mut command = support::command("sh");
        command.args(["-c", "trap '' XFSZ; ulimit -f 64; exec \"$0\" \"$@\"", BINARY]).args(arguments);
        run(command.current_dir(&workspace))
    };
    on_a_full_disk(&["reset"]).refuses("nothing was changed");
    on_a_full_disk(&["pack", "-o", "old.tflab.zip"]).refuses("old.tflab.zip");
    assert_same(&work(&workspace), &before);
    assert_eq!(fs::read_dir(workspace.path().join(".tflab/backups")).unwrap().count(), 0);
}

#[test]
fn a_read_only_workspace_is_graded_and_gives_hints_but_is_not_rebuilt() {
    let dir = scratch();
    let [workspace, cache, binary, engine, mirror] =
        ["work", "cache", "tflab", "tofu", "mirror"].map(|name| dir.path().join(name));
    // Permissions do not stop root, so tflab runs as another user, with copies of all that it needs.
    let links = FINISHED.iter().filter(|(_, entry)| !matches!(entry, Entry::Link(_)));
    plant(&links.map(|(path, entry)| (path.clone(), entry.clone())).collect(), &workspace);
    for (from, to) in [(BINARY.into(), &binary), (default_engine(), &engine)] {
        fs::hard_link(&from, to).or_else(|_| fs::copy(from, to).map(drop)).unwrap();
    }
    in_lab_shell(&dir, "cp -R \"$TFLAB_MIRROR_DIR\" mirror && mkdir -m 777 cache && chmod -R a+rX mirror work");
    fs::set_permissions(&dir, PermissionsExt::from_mode(0o755)).unwrap();
    succeed(support::command("chmod").args(["-R", "a-w"]).arg(&workspace));
    let tflab = |arguments: &[&str]| {
        let mut command = support::command(&binary);
        command.args(arguments).current_dir(&workspace).env("HOME", &cache).env("TMPDIR", &cache);
        command.env("TFLAB_CACHE_DIR", &cache).env("TFLAB_ENGINE", &engine).env("TFLAB_MIRROR", &mirror);
        if rustix::process::geteuid().is_root() {
            command.uid(65534).gid(65534);
        }
        run(command.env_remove("TFLAB_BUNDLE"))
    };
    let before = tree(&workspace);
    assert_finished(&tflab(&["check", "--format", "json"]).json());
    tflab(&["hint", "--step", "1"]).prints("Hint 1 of");
    tflab(&["reset"]).refuses("Cannot write");
    assert_same(&tree(&workspace), &before);
    succeed(support::command("chmod").args(["-R", "u+w"]).arg(&workspace));
}

//! `tflab check`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;

use crate::kit::{
    LAB, assert_finished, check, edit, finished, plan_check, report, run, stand_in_engine, verdicts, within, write, zip,
};
use crate::support::{eventually, scratch};

#[test]
fn text_names_the_next_thing_to_do_in_either_language() {
    let workspace = finished();
    run(&mut within(workspace.path().join("probe"), &["check"])).exits(0).prints("8/8");
    fs::remove_file(workspace.path().join("report.tsv")).unwrap();
    let english = run(&mut within(&workspace, &["check"])).exits(1).prints("7/8").prints("`report.tsv` does not exist");
    assert!(!english.out.contains('\x1b') && english.err.is_empty());
    let japanese = run(within(&workspace, &["check"]).env("LANG", "ja_JP.UTF-8")).exits(1).prints("7/8");
    assert!(japanese.out.contains("ません"), "{}", japanese.out);
    assert!(run(&mut within(&workspace, &["check", "--ascii"])).out.is_ascii());
}

#[test]
fn json_names_the_wrong_row_and_keeps_the_answer() {
    let workspace = finished();
    edit(workspace.path().join("report.tsv"), "lock_constraints\t3.9.0", "lock_constraints\tnone");
    let report = run(&mut check(&workspace)).exits(1).json();
    assert_eq!((&report["format_version"], &report["lab"]), (&1.into(), &LAB.into()));
    assert_eq!(verdicts(&report), "pppppppf");
    let step = &report["steps"][7];
    assert_eq!((&step["number"], &step["id"]), (&8.into(), &"report".into()));
    let wrong = step["checks"].as_array().unwrap().iter().find(|check| check["status"] == "failed").unwrap();
    assert_eq!((&wrong["file"], &wrong["line"]), (&"report.tsv".into(), &2.into()));
    let detail = wrong["detail"].as_str().unwrap();
    assert!(detail.contains("lock_constraints") && !detail.contains("3.9.0"), "{detail}");
}

#[test]
fn junit_tells_a_failure_from_an_error() {
    let (workspace, bin) = (finished(), scratch());
    fs::remove_file(workspace.path().join("report.tsv")).unwrap();
    let engine = stand_in_engine(bin.path(), "[ $1 != plan ] || exit 9");
    let xml = run(within(&workspace, &["check", "--format", "junit", "--engine"]).arg(engine)).exits(1).out;
    assert!(xml.starts_with("<?xml"));
    assert_eq!(["<testcase ", "<failure ", "<error "].map(|tag| xml.matches(tag).count()), [8, 1, 1], "{xml}");
}

#[test]
fn an_empty_folder_passes_no_step() {
    for lab in tflab::lab::Lab::course_names() {
        assert_eq!(run(check(scratch().path()).arg(lab)).exits(1).json()["passed"], 0, "{lab}");
    }
}

#[test]
fn no_report_is_exit_status_two() {
    let dir = scratch();
    run(&mut check(&dir)).refuses("No lab is named");
    run(check(dir.path().join("absent")).arg(LAB)).refuses("no folder at");
    run(&mut check(dir.path().join("absent"))).refuses("no folder at");
    write(dir.path().join("notes.zip"), "not an archive");
    run(&mut check(dir.path().join("notes.zip"))).refuses("tflab pack");
    zip(&dir.path().join("other.zip"), &[("readme", "")]);
    run(&mut check(dir.path().join("other.zip"))).refuses("No lab is named");
    write(dir.path().join(".tflab/progress.json"), "{");
    run(&mut check(&dir)).refuses("damaged");
    write(dir.path().join(".tflab/progress.json"), r#"{"format_version": 99}"#);
    run(&mut check(&dir)).refuses("newer tflab");
}

#[test]
fn the_callers_shell_changes_no_verdict() {
    let settings = [
        ("TF_CLI_ARGS_plan", "-destroy"),
        ("TF_WORKSPACE", "other"),
        ("TF_DATA_DIR", "elsewhere"),
        ("TF_CLI_CONFIG_FILE", "/dev/null"),
        ("TF_LOG", "trace"),
    ];
    assert_finished(&run(check(finished().path()).envs(settings)).json());
}

#[test]
fn an_edit_that_is_not_applied_shows_in_the_plan() {
    let workspace = finished();
    write(workspace.path().join("more.tf"), "resource \"random_pet\" \"more\" {}\n");
    let report = report(&workspace);
    let (status, detail) = plan_check(&report);
    assert!(status == "failed" && detail.contains("`random_pet.more` (create)"), "{detail}");
}

#[test]
fn a_half_typed_file_and_half_written_state_are_named() {
    for (file, text) in
        [("site.tf", "module \"site\" {\n  source =\n"), ("terraform.tfstate", "{\"version\": 4, \"res")]
    {
        let workspace = finished();
        write(workspace.path().join(file), text);
        let report = run(&mut check(&workspace)).exits(1).json();
        assert!(report["steps"][2]["status"] != "passed" && report.to_string().contains(file), "{report:#}");
    }
}

#[test]
fn answers_and_saved_errors_pass_however_they_were_saved() {
    type Form = fn(&str) -> Vec<u8>;
    fn windows(text: &str) -> String {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    }
    let forms: [Form; 5] = [
        |text| windows(text).into_bytes(),
        |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| windows(text).encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| format!("\n{}", text.replace('\t', "   ").replace('\n', "  \n\n")).into_bytes(),
        |text| text.trim_end().replace('\n', "\r").into_bytes(),
    ];
    let answers = ["report.tsv", "probe/verdict.tsv", "probe/core/version.txt"];
    let errors = ["missing-provider.txt", "probe/too-new/init.txt", "probe/core/init.txt"];
    for form in forms {
        let workspace = finished();
        for path in answers.iter().chain(&errors).map(|name| workspace.path().join(name)) {
            write(&path, form(&fs::read_to_string(&path).unwrap()));
        }
        assert_finished(&report(&workspace));
        write(workspace.path().join("probe/verdict.tsv"), form("minor\tok\t3.8.0\npatch\tfail\tnone\n"));
        assert_eq!(verdicts(&report(&workspace)), "pppppfpp");
    }
}

#[test]
fn a_lock_from_outside_the_mirror_gets_the_line_to_paste() {
    let workspace = finished();
    assert_eq!(report(&workspace)["notices"], serde_json::json!([]));
    edit(workspace.path().join("probe/minor/.terraform.lock.hcl"), "\"3.9.0\"", "\"3.9.7\"");
    run(&mut within(&workspace, &["check"])).prints("outside the lab's environment").prints(&format!(" env {LAB})\""));
    assert!(report(&workspace)["notices"][0].as_str().unwrap().contains("3.9.7"));
}

#[test]
fn watch_prints_each_change_and_ends_with_its_reader() {
    let workspace = finished();
    let mut child = within(&workspace, &["check", "--watch"]).stdout(Stdio::piped()).spawn().unwrap();
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::sync_channel(0));
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });

    let await_line = |words: &str| {
        eventually(words, || {
            lines.try_iter().inspect(|line| assert!(!line.contains('\x1b'))).any(|line| line.contains(words))
        })
    };
    await_line("8/8");
    let (path, mut present) = (workspace.path().join("report.tsv"), false);
    let answers = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    await_line("7/8");
    await_line("report.tsv");
    drop(lines);
    eventually("the watcher ends", || {
        present = !present;
        write(&path, if present { &answers[..] } else { b"?" });
        child.try_wait().unwrap().is_some()
    });
    assert!(child.wait().unwrap().success());
}

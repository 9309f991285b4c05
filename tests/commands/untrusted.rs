//! Grading someone else's folder runs nothing from it, shows nothing from outside it, and writes nothing in it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;
use tflab::terraform::cli_config::platform;

use crate::kit::{
    FINISHED, LAB, assert_finished, assert_same, check, edit, plan_check, plant, run, script, tree, within, write, zip,
};
use crate::support::{engine, scratch, solved};

const SECRET: &str = "hush1234";

/// A learner's folder on an instructor's machine, beside a file that is not the learner's to see.
struct Desk {
    dir: TempDir,
    work: PathBuf,
    secret: PathBuf,
}

impl Desk {
    fn with(workspace: &crate::kit::Tree) -> Desk {
        let dir = scratch();
        let (work, secret) = (dir.path().join("work"), dir.path().join("private/secret"));
        plant(workspace, &work);
        write(&secret, SECRET);
        Desk { dir, work, secret }
    }

    fn new() -> Desk {
        Desk::with(&FINISHED)
    }

    /// A program in the learner's folder that leaves a file on the desk if it is ever run.
    fn trap(&self, path: &str) -> String {
        script(self.work.join(path), &format!("touch '{}/ran'", self.dir.path().display())).display().to_string()
    }

    fn write(&self, path: &str, text: impl AsRef<[u8]>) {
        write(self.work.join(path), text);
    }

    #[track_caller]
    fn grade_with(&self, engine: Option<&Path>) -> Value {
        let before = tree(&self.dir);
        let ran = run(check(&self.work).envs(engine.map(|engine| ("TFLAB_ENGINE", engine))));
        assert_same(&tree(&self.dir), &before);
        assert!(!ran.out.contains(SECRET) && !ran.err.contains(SECRET), "{}\n{}", ran.out, ran.err);
        ran.json()
    }

    #[track_caller]
    fn grade(&self) -> Value {
        self.grade_with(None)
    }

    #[track_caller]
    fn assert_plan(&self, status: &str, words: &str) {
        let report = self.grade();
        let found = plan_check(&report);
        assert!(found.0 == status && found.1.contains(words), "{found:?}");
    }
}

#[test]
fn planted_providers_and_engine_settings_are_not_used() {
    let desk = Desk::new();
    fs::remove_dir_all(desk.work.join(".terraform/providers")).unwrap();
    for folder in [".terraform/providers", "terraform.d/plugins"] {
        for host in ["registry.opentofu.org", "registry.terraform.io"] {
            desk.trap(&format!(
                "{folder}/{host}/hashicorp/random/3.9.0/{}/terraform-provider-random_v3.9.0",
                platform()
            ));
        }
    }
    for name in ["terraform-provider-random", "terraform-provisioner-x", "tofu"] {
        desk.trap(name);
    }
    let settings =
        format!("provider_installation {{\n dev_overrides {{\n \"hashicorp/random\" = {:?}\n }}\n}}\n", desk.work);
    for name in [".tofurc", ".terraformrc"] {
        desk.write(name, &settings);
    }
    assert_finished(&desk.grade());
    assert_finished(&desk.grade_with(Some(&engine("terraform", "1.15.5"))));
}

#[test]
fn a_block_that_could_run_something_blocks_the_plan_and_is_named() {
    let key_provider = "terraform {\n  encryption {\n    key_provider \"external\" \"x\" {\n      command = [\"TRAP\"]\n    }\n  }\n}\n";
    let data = "data \"local_command\" \"x\" {\n  command = \"TRAP\"\n}\n";
    let cases = [
        ("x.tf", data, "x.tf:1"),
        ("x.tofu", data, "x.tofu:1"),
        ("x_override.tf", key_provider, "x_override.tf:2"),
        ("modules/site/x.tf", data, "modules/site/x.tf:1"),
        ("x.tf.json", r#"{"data": {"local_command": {"x": {"command": "TRAP"}}}}"#, "x.tf.json:1"),
        ("x.tf", key_provider, "x.tf:2"),
        ("x.tf", "check \"x\" {\n  data \"local_command\" \"x\" {\n    command = \"TRAP\"\n  }\n}\n", "x.tf:1"),
        ("x.tf", "ephemeral \"random_password\" \"x\" {\n  length = 8\n}\n", "x.tf:1"),
        ("x.tf", "terraform {\n  backend \"local\" {\n    path = \"terraform.tfstate\"\n  }\n}\n", "x.tf:2"),
        ("x.tf", "resource \"terraform_data\" \"x\" {}\n", "x.tf:1"),
        ("x.tf", "resource \"random_pet\" \"x\" {\n  provisioner \"x\" {}\n}\n", "x.tf:2"),
        ("x.tf.json", r#"{"resource": {"random_pet": {"x": {"provisioner": {"x": {}}}}}}"#, "x.tf.json:1"),
        ("x.tf", "removed {\n  from = random_pet.x\n  provisioner \"x\" {\n    when = destroy\n  }\n}\n", "x.tf:3"),
    ];
    for (path, text, place) in cases {
        let desk = Desk::new();
        desk.write(path, text.replace("TRAP", &desk.trap("terraform-provisioner-x")));
        desk.assert_plan("blocked", place);
    }
}

#[test]
fn a_tofu_file_counts_even_where_the_lock_file_is_terraforms() {
    let desk = Desk::new();
    edit(desk.work.join(".terraform.lock.hcl"), "registry.opentofu.org", "registry.terraform.io");
    desk.trap("terraform-provisioner-x");
    desk.write("x.tf", "");
    desk.write("x.tofu", "resource \"random_pet\" \"x\" {\n  provisioner \"x\" {}\n}\n");
    desk.assert_plan("blocked", "x.tofu:2");
}

#[test]
fn the_list_of_installed_modules_cannot_lead_the_engine_elsewhere() {
    for dir in [".hidden", "../private"] {
        let desk = Desk::new();
        desk.trap("terraform-provisioner-x");
        desk.write(
            &format!("{dir}/main.tf"),
            format!("resource \"random_pet\" \"{SECRET}\" {{\n provisioner \"x\" {{}}\n}}\n"),
        );
        let list = |extra: Option<Value>| {
            let records = [json!({"Key": "site", "Source": "./modules/site", "Dir": dir})].into_iter().chain(extra);
            desk.write(".terraform/modules/modules.json", json!({"Modules": records.collect::<Vec<_>>()}).to_string());
        };
        list(None);
        assert_finished(&desk.grade());
        let source = format!("git::file://{}/absent", desk.dir.path().display());
        desk.write("x.tf", format!("module \"x\" {{\n  source = \"{source}\"\n}}\n"));
        list(Some(json!({"Key": "x", "Source": source, "Dir": dir})));
        desk.assert_plan("blocked", "");
    }
}

#[test]
fn a_repositorys_settings_and_hooks_are_not_run() {
    let desk = Desk::with(&tree(solved("module-versions", 7)));
    let trap = desk.trap("trap");
    let settings = format!(
        "[core]\nfsmonitor = {trap}\npager = {trap}\nsshCommand = {trap}\n[filter \"x\"]\nsmudge = {trap}\nclean = {trap}\n\
         [diff \"x\"]\ntextconv = {trap}\n[include]\npath = {}\n",
        desk.secret.display()
    );
    for repository in ["modules/web", "dev/.terraform/modules/web"] {
        let config = desk.work.join(repository).join(".git/config");
        write(&config, fs::read_to_string(&config).unwrap() + &settings);
        desk.write(&format!("{repository}/.git/info/attributes"), "* filter=x diff=x\n");
        for hook in ["post-checkout", "reference-transaction", "post-index-change"] {
            desk.trap(&format!("{repository}/.git/hooks/{hook}"));
        }
    }
    assert_finished(&desk.grade());
    // The lab has the provider that this data source belongs to, so only the refusal stops it.
    desk.write("dev/x.tf", format!("data \"local_command\" \"x\" {{\n  command = \"{trap}\"\n}}\n"));
    assert!(desk.grade().to_string().contains("dev/x.tf:1"));
    fs::remove_dir_all(desk.work.join("modules/web/.git/objects/info")).unwrap();
    symlink(desk.secret.parent().unwrap(), desk.work.join("modules/web/.git/objects/info")).unwrap();
    assert!(desk.grade().to_string().contains("This git repository cannot be read"));
}

#[test]
fn a_link_out_of_the_folder_is_neither_followed_nor_packed() {
    let names =
        ["x.tf", "terraform.tfvars", "terraform.tfstate", ".terraform.lock.hcl", "report.tsv", "missing-provider.txt"];
    for name in names.into_iter().chain([".terraform/modules/modules.json"]) {
        let desk = Desk::new();
        write(&desk.secret, format!("Error: {SECRET}\n"));
        fs::remove_file(desk.work.join(name)).ok();
        symlink(&desk.secret, desk.work.join(name)).unwrap();
        let report = desk.grade();
        assert!(report.to_string().contains("leads outside the workspace"), "{name}: {report:#}");
        run(&mut within(&desk.work, &["pack", "-o", "../packed.zip"])).exits(0);
        let packed = zip::ZipArchive::new(fs::File::open(desk.dir.path().join("packed.zip")).unwrap()).unwrap();
        assert_eq!(packed.index_for_name(name), None);
    }
    let desk = Desk::new();
    write(desk.dir.path().join("private/main.tf"), format!("{SECRET} {{}}\n"));
    desk.write("x.tf", "module \"x\" {\n  source = \"../private\"\n}\n");
    desk.assert_plan("blocked", "");
}

#[test]
fn what_a_plan_reads_with_file_is_not_shown() {
    let uses = [
        "resource \"random_pet\" \"x\" {\n  length = READ\n}\n",
        "resource \"random_pet\" \"x\" {\n  for_each = toset([READ, \"\\\"]${READ}\"])\n}\n",
        "output \"x\" {\n  value = tonumber(READ)\n}\n",
        "output \"x\" {\n  value = READ\n}\n",
        "output \"x\" {\n  value = 1\n  precondition {\n    condition = READ == path.root\n    error_message = READ\n  }\n}\n",
    ];
    for text in uses {
        let desk = Desk::new();
        desk.write("x.tf", text.replace("READ", "file(\"../private/secret\")"));
        desk.assert_plan("failed", "");
    }
}

#[test]
fn a_folder_cannot_name_its_own_lab_or_send_control_codes() {
    let desk = Desk::new();
    desk.write("x\x1b[2J.tf", "\x1b]0;title\x07 {");
    let ran = run(&mut within(&desk.work, &["check"])).exits(1);
    let class = run(&mut within(&desk.work, &["class", LAB, ".", "\x1b[2J"])).exits(1);
    assert!(![ran.out, class.out].concat().contains(['\x1b', '\x07']));
    run(&mut within(&desk.work, &["lab", "new", "mine"])).exits(0);
    for lab in ["./mine", "mine"] {
        desk.write(".tflab/progress.json", json!({"lab": lab}).to_string());
        run(&mut within(&desk.work, &["check"])).refuses("no lab called");
    }
}

#[test]
fn a_hand_in_unpacks_only_into_its_own_folder_which_is_then_removed() {
    let (dir, temporary) = (scratch(), scratch());
    let (archive, absolute) = (dir.path().join("in.zip"), dir.path().join("escaped"));
    let grade = || run(check(&archive).arg(LAB).env("TMPDIR", temporary.path()));
    for name in ["../escaped", "a/../../escaped", absolute.to_str().unwrap()] {
        zip(&archive, &[("main.tf", ""), (name, "")]);
        grade().refuses("outside");
    }
    let mut writer = zip::ZipWriter::new(fs::File::create(&archive).unwrap());
    writer.add_symlink("out", dir.path().to_str().unwrap(), zip::write::SimpleFileOptions::default()).unwrap();
    writer.finish().unwrap();
    grade().refuses("is a link");
    zip(&archive, &[("main.tf", "")]);
    grade().exits(1);
    assert!(tree(&temporary).is_empty() && !absolute.exists());
}

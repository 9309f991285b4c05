//! What the tests that run the real binary share.
#![allow(dead_code, reason = "each test program uses a part of this")]
#![allow(clippy::disallowed_methods, reason = "tests set up files and start processes")]

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tflab");

/// The caller's, else one that every test shares, so that each package is downloaded once.
pub fn cache_dir() -> PathBuf {
    match std::env::var_os("TFLAB_CACHE_DIR").filter(|dir| !dir.is_empty()) {
        Some(dir) => std::path::absolute(dir).unwrap(),
        None => Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
    }
}

/// An empty folder that is removed when dropped. Its path has no symlink in it, and no repository around it.
pub fn scratch() -> TempDir {
    tempfile::Builder::new().prefix("tflab-test-").tempdir_in(std::env::temp_dir().canonicalize().unwrap()).unwrap()
}

/// The whole environment of a process under test: the caller's, without what would change tflab or an engine.
///
/// `HOME` is a folder that the tests share, so a test that writes there sets its own. A test that takes the conda
/// client off `PATH` keeps `TFLAB_SOURCE=conda` or names a bundle, so that it never downloads from elsewhere.
pub fn environment() -> Vec<(OsString, OsString)> {
    static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
        let home = Path::new(env!("CARGO_TARGET_TMPDIR")).join("home");
        fs::create_dir_all(&home).unwrap();
        home
    });
    let is_dropped = |name: &str| {
        let prefixes = ["TF_", "TFLAB_", "LC_", "XDG_", "GIT_", "TMUX"];
        let says_where_packages_are = ["TFLAB_SOURCE", "TFLAB_BUNDLE"].contains(&name);
        !says_where_packages_are && prefixes.iter().any(|prefix| name.starts_with(prefix)) || name == "NO_COLOR"
    };
    let mut variables: std::collections::BTreeMap<_, _> =
        std::env::vars_os().filter(|(name, _)| !is_dropped(&name.to_string_lossy())).collect();
    // The conda client still needs the caller's own settings, such as a proxy.
    if let Some(settings) = std::env::home_dir().map(|home| home.join(".condarc")).filter(|path| path.exists()) {
        variables.entry("CONDARC".into()).or_insert(settings.into());
    }
    if tflab::engine::conda_client().is_some() {
        variables.insert("TFLAB_SOURCE".into(), "conda".into());
    }
    variables.insert("HOME".into(), HOME.clone().into());
    variables.insert("TFLAB_CACHE_DIR".into(), cache_dir().into());
    let fixed = [("LANG", "C.UTF-8"), ("SHELL", "/bin/sh"), ("TERM", "xterm-256color"), ("CHECKPOINT_DISABLE", "1")];
    variables.extend(fixed.map(|(name, value)| (name.into(), value.into())));
    // A busy machine must not turn a plan into a timeout.
    variables.insert("TFLAB_TIMEOUT".into(), "300".into());
    variables.into_iter().collect()
}

/// Any program, in [`environment`] and with no input.
pub fn command(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(environment()).stdin(Stdio::null());
    command
}

pub fn tflab() -> Command {
    command(BINARY)
}

/// Runs a command that must succeed, and returns its stdout.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let (stdout, stderr) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    assert!(status.success(), "{:?}: {status}\n{stdout}\n{stderr}", command.get_args());
    stdout.into_owned()
}

/// Marks `dir` as a workspace of a built-in lab, and nothing more.
pub fn mark_workspace(dir: &Path, lab: &str) {
    fs::create_dir_all(dir.join(".tflab")).unwrap();
    fs::write(dir.join(".tflab/progress.json"), format!(r#"{{"format_version": 1, "lab": "{lab}"}}"#)).unwrap();
}

/// A workspace of a built-in lab whose first `steps` steps were solved with the real engine.
pub fn solved(lab: &str, steps: usize) -> TempDir {
    let workspace = scratch();
    mark_workspace(workspace.path(), lab);
    succeed(tflab().args(["reset", "--to", &steps.to_string(), "--dir"]).arg(workspace.path()));
    workspace
}

/// Another engine, such as `("opentofu", "1.9.1")` or `("terraform", "1.15.5")`, installed once from conda-forge.
pub fn engine(package: &str, version: &str) -> PathBuf {
    let engines = cache_dir().join("test-engines");
    let prefix = engines.join(format!("{package}-{version}"));
    fs::create_dir_all(&engines).unwrap();
    let lock = File::create(engines.join(format!("{package}-{version}.lock"))).unwrap();
    lock.lock().unwrap();
    if !prefix.join("installed").exists() {
        let client = tflab::engine::conda_client().expect("testing other engines takes micromamba, mamba or conda");
        fs::remove_dir_all(&prefix).ok();
        let options = ["create", "--quiet", "--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"];
        succeed(command(client).args(options).arg("--prefix").arg(&prefix).arg(format!("{package}={version}")));
        File::create(prefix.join("installed")).unwrap();
    }
    prefix.join(if package == "terraform" { "bin/terraform" } else { "bin/tofu" })
}

/// Waits for something that must come. The limit only ends a test that would otherwise hang.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

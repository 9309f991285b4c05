//! Workspaces, stand-in programs and readers of output.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use rustix::fs::{Mode, OFlags};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{self, eventually, scratch, succeed, tflab};

/// The lab that most tests use, and the one step of it that runs a plan.
pub const LAB: &str = "provider-aliases";
pub const PLAN_STEP: usize = 4;

pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Ran {
        assert!(self.out.contains(words), "no `{words}` in:\n{}\n{}", self.out, self.err);
        self
    }

    /// The command could not do its work, and says why on stderr.
    #[track_caller]
    pub fn refuses(self, words: &str) -> Ran {
        assert!(self.err.contains(words), "no `{words}` in:\n{}\n{}", self.err, self.out);
        self.exits(2)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in:\n{}\n{}", self.out, self.err))
    }
}

/// tflab with these arguments, in a folder.
pub fn within(dir: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = tflab();
    command.args(arguments).current_dir(dir);
    command
}

pub fn check(path: impl AsRef<Path>) -> Command {
    let mut command = tflab();
    command.args(["check", "--format", "json", "--dir"]).arg(path.as_ref());
    command
}

pub fn report(path: impl AsRef<Path>) -> Value {
    run(&mut check(path)).json()
}

/// A letter for each step: `p`assed, `f`ailed or `b`locked.
pub fn verdicts(report: &Value) -> String {
    report["steps"].as_array().unwrap().iter().map(|step| &step["status"].as_str().unwrap()[..1]).collect()
}

#[track_caller]
pub fn assert_finished(report: &Value) {
    let open = report["steps"].as_array().unwrap().iter().find(|step| step["status"] != "passed");
    assert!(open.is_none(), "{:#}", open.unwrap());
}

/// The status and detail of the check that runs [`LAB`]'s plan.
pub fn plan_check(report: &Value) -> (&str, &str) {
    let checks = report["steps"][PLAN_STEP - 1]["checks"].as_array().unwrap();
    let check = checks.iter().find(|check| check["id"] == "plan-clean").unwrap();
    (check["status"].as_str().unwrap(), check["detail"].as_str().unwrap())
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Folder,
    File { mode: u32, bytes: Vec<u8> },
    Link(PathBuf),
}

pub type Tree = BTreeMap<PathBuf, Entry>;

pub fn tree(dir: impl AsRef<Path>) -> Tree {
    let read = |path: &Path| match path.symlink_metadata().unwrap() {
        metadata if metadata.is_dir() => Entry::Folder,
        metadata if metadata.is_symlink() => Entry::Link(fs::read_link(path).unwrap()),
        metadata => Entry::File { mode: metadata.permissions().mode(), bytes: fs::read(path).unwrap() },
    };
    let paths = walkdir::WalkDir::new(&dir).min_depth(1).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.strip_prefix(&dir).unwrap().to_owned(), read(&path))).collect()
}

/// Everything but tflab's own folder.
pub fn work(dir: impl AsRef<Path>) -> Tree {
    tree(dir).into_iter().filter(|(path, _)| !path.starts_with(".tflab")).collect()
}

#[track_caller]
pub fn assert_same(found: &Tree, expected: &Tree) {
    let differing: Vec<_> =
        found.keys().chain(expected.keys()).filter(|path| found.get(*path) != expected.get(*path)).collect();
    assert!(differing.is_empty(), "these differ: {differing:?}");
}

pub fn plant(tree: &Tree, dir: &Path) {
    fs::create_dir_all(dir).unwrap();
    for (path, entry) in tree.iter().map(|(path, entry)| (dir.join(path), entry)) {
        match entry {
            Entry::Folder => fs::create_dir(path),
            Entry::Link(target) => symlink(target, path),
            Entry::File { mode, bytes } => {
                fs::write(&path, bytes).and_then(|()| fs::set_permissions(path, PermissionsExt::from_mode(*mode)))
            }
        }
        .unwrap();
    }
}

/// [`LAB`] with every step done. It is played once.
pub static FINISHED: LazyLock<Tree> = LazyLock::new(|| tree(support::solved(LAB, 8)));

pub fn finished() -> TempDir {
    let workspace = scratch();
    plant(&FINISHED, workspace.path());
    workspace
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

#[track_caller]
pub fn edit(path: impl AsRef<Path>, old: &str, new: &str) {
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old), "no `{old}` in:\n{text}");
    write(path, text.replacen(old, new, 1));
}

pub fn script(path: PathBuf, body: &str) -> PathBuf {
    write(&path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path
}

pub fn zip(path: &Path, entries: &[(&str, &str)]) {
    let mut writer = zip::ZipWriter::new(File::create(path).unwrap());
    for (name, content) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap();
}

/// Runs a line in a shell that has entered [`LAB`]'s environment.
pub fn in_lab_shell(dir: impl AsRef<Path>, line: &str) -> String {
    let line = format!("eval \"$(\"$0\" env {LAB})\" && {line}");
    succeed(support::command("sh").args(["-c", &line, support::BINARY]).current_dir(dir)).trim().to_owned()
}

/// The engine that tflab picks when none is named.
pub fn default_engine() -> PathBuf {
    Path::new(&in_lab_shell("/", "command -v tofu")).canonicalize().unwrap()
}

/// An engine that first runs `prelude`, a shell script, and is otherwise the real one.
pub fn stand_in_engine(dir: &Path, prelude: &str) -> PathBuf {
    script(dir.join("tofu"), &format!("{prelude}\nexec '{}' \"$@\"", default_engine().display()))
}

/// A folder for `PATH` with every program but the conda clients and engines.
pub fn bare_path() -> TempDir {
    let bin = scratch();
    let path = std::env::var_os("PATH").unwrap();
    for entry in std::env::split_paths(&path).filter_map(|dir| fs::read_dir(dir).ok()).flatten().flatten() {
        if !["micromamba", "mamba", "conda", "tofu", "terraform"].iter().any(|name| entry.file_name() == *name) {
            symlink(entry.path(), bin.path().join(entry.file_name())).ok();
        }
    }
    bin
}

/// Tells when a stand-in hangs, and when it and its children are gone: they all hold one pipe open.
pub struct Hang {
    pipe: File,
    pub dir: TempDir,
}

impl Hang {
    pub fn new() -> Hang {
        let dir = scratch();
        succeed(support::command("mkfifo").arg(dir.path().join("pipe")));
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Hang { pipe: rustix::fs::open(dir.path().join("pipe"), flags, Mode::empty()).unwrap().into(), dir }
    }

    /// Shell commands that hang, with a child, as an engine has its providers.
    pub fn commands(&self) -> String {
        format!("exec 9>'{}/pipe'; sleep 400 & echo >&9; wait", self.dir.path().display())
    }

    pub fn await_start(&mut self) {
        eventually("the stand-in hangs", || self.pipe.read(&mut [0]).is_ok_and(|length| length == 1));
    }

    pub fn await_end(&mut self) {
        eventually("no process is left", || match self.pipe.read(&mut [0; 64]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => false,
            read => read.unwrap() == 0,
        });
    }
}

//! A learner's desk: a home, a workspace and a temporary folder that no other test sees.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tempfile::TempDir;
use tflab::engine::replay::Player;
use tflab::engine::{Cache, Source, Toolbox};
use tflab::session::Setup;
use tflab::text::Lang;

use crate::support::{self, BINARY, succeed};
use crate::terminal::Terminal;

pub const ALIASES: &str = "provider-aliases";
pub const MODULES: &str = "module-versions";

/// Installed before the first desk is made, since a desk links to what the cache holds.
static SETUPS: LazyLock<[Arc<Setup>; 2]> = LazyLock::new(|| {
    [ALIASES, MODULES].map(|lab| {
        succeed(support::tflab().args(["env", lab]));
        let toolbox = Toolbox {
            cache: Cache { dir: support::cache_dir() },
            named: None,
            bundle: None,
            mirror: None,
            source: Some(Source::Conda),
            timeout: Duration::from_secs(120),
            shows_progress: false,
        };
        Arc::new(Setup::new(lab, toolbox, Lang::En).unwrap())
    })
});

pub struct Desk {
    pub setup: Arc<Setup>,
    pub workspace: PathBuf,
    folder: TempDir,
}

impl Desk {
    /// The workspace is an empty folder, in the usual place.
    pub fn new(lab: &str) -> Desk {
        let setup = SETUPS.iter().find(|setup| setup.lab.name == lab).unwrap().clone();
        let folder = support::scratch();
        let desk = Desk { setup, workspace: folder.path().join("tflab").join(lab), folder };
        for folder in [&desk.workspace, &desk.beside("cache"), &desk.beside("tmp")] {
            fs::create_dir_all(folder).unwrap();
        }
        // The shared cache remembers other tests' workspaces.
        for entry in fs::read_dir(support::cache_dir()).unwrap().flatten() {
            if !entry.file_name().to_string_lossy().starts_with("workspaces") {
                symlink(entry.path(), desk.beside("cache").join(entry.file_name())).unwrap();
            }
        }
        desk
    }

    pub fn solved(lab: &str, steps: usize) -> Desk {
        let desk = Desk::new(lab);
        (0..steps).for_each(|index| desk.play(index));
        desk
    }

    /// Does a step with the real engine, as the learner would in the other pane.
    pub fn play(&self, index: usize) {
        let (lab, context) = (&self.setup.lab, self.setup.context(&self.workspace));
        let player = Player { lab, environment: self.setup.environment().unwrap(), context: &context };
        player.play_all(&lab.steps[index].solution, &[]).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.workspace.join(name)
    }

    /// A path in the home folder, outside the workspace.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.beside(name);
        fs::write(&path, format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = support::command(program);
        command.current_dir(self.folder.path()).env("HOME", self.folder.path()).env_remove("VISUAL");
        command.env("TMPDIR", self.beside("tmp")).env("TFLAB_CACHE_DIR", self.beside("cache"));
        // Other tests keep the cores busy.
        command.env("TFLAB_TIMEOUT", "100");
        command
    }

    /// The learner's own engine, in the lab's environment.
    pub fn engine(&self, dir: &str) -> Command {
        let mut command = support::command(&self.setup.engine.path);
        self.setup.environment().unwrap().apply(&mut command).current_dir(self.path(dir));
        command
    }

    pub fn start_command(&self) -> Command {
        let mut command = self.command(BINARY);
        command.args(["start", &self.setup.lab.name]);
        command
    }

    /// The lab's view, once it shows this score.
    #[track_caller]
    pub fn start(&self, score: &str) -> Terminal {
        let view = open(&self.start_command());
        view.wait_for_top(score);
        view
    }

    pub fn watch_command(&self) -> Command {
        let mut command = self.command(BINARY);
        command.args(["watch", "--engine", "tofu", "--engine-version", "1.11.5"]).arg(&self.workspace);
        command
    }

    /// The view of the workspace with no lab, once it shows this text.
    #[track_caller]
    pub fn watch(&self, text: &str) -> Terminal {
        let view = open(&self.watch_command());
        view.wait_for(text);
        view
    }
}

/// Large enough for every panel to show at once.
pub fn open(command: &Command) -> Terminal {
    Terminal::start(command, 160, 48)
}

pub fn top(screen: &str) -> &str {
    screen.lines().next().unwrap_or_default()
}

/// The first word like `3/8`.
pub fn score(line: &str) -> Option<&str> {
    let is_number = |text: &str| text.parse::<u8>().is_ok();
    line.split_whitespace().find(|word| word.split_once('/').is_some_and(|(a, b)| is_number(a) && is_number(b)))
}

impl Terminal {
    #[track_caller]
    pub fn wait_for_top(&self, text: &str) {
        self.wait_until(&format!("the top line has `{text}`"), |screen| top(screen).contains(text));
    }

    /// Every score that the top line has shown, in order.
    pub fn scores(&self) -> Vec<String> {
        let mut scores: Vec<String> = self.top_lines().iter().filter_map(|line| score(line)).map(Into::into).collect();
        scores.dedup();
        scores
    }
}

/// A variable whose value the Variables panel shows.
pub fn variable(value: &str) -> String {
    format!("variable \"name\" {{\n  default = \"{value}\"\n}}\n")
}

/// What `ps` says in one column about each process that has not ended, with its id.
pub fn processes(column: &str) -> Vec<(u32, String)> {
    let table = succeed(support::command("ps").args(["-A", "-o", "pid=", "-o", "stat=", "-o", &format!("{column}=")]));
    let row = |line: &str| {
        let mut words = line.split_whitespace();
        let pid = words.next()?.parse().ok()?;
        (!words.next()?.starts_with('Z')).then(|| (pid, words.collect::<Vec<_>>().join(" ")))
    };
    table.lines().filter_map(row).collect()
}

pub fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

/// Stands in for the engine and runs the real one. It notes each plan, and holds it for as long as it is told to.
pub struct Wrapper {
    pub path: PathBuf,
    log: PathBuf,
    gate: PathBuf,
}

impl Wrapper {
    pub fn new(desk: &Desk) -> Wrapper {
        let (log, gate) = (desk.beside("plans.log"), desk.beside("hold"));
        fs::write(&log, "").unwrap();
        let engine = &desk.setup.engine.path;
        let body = format!(
            "if [ \"$1\" = plan ]; then\n  ps -o pgid= -p $$ >> {log:?}\n  while [ -e {gate:?} ]; do sleep 0.1; done\nfi\n\
             exec {engine:?} \"$@\""
        );
        Wrapper { path: desk.script("wrapped-tofu", &body), log, gate }
    }

    pub fn hold(&self) {
        fs::write(&self.gate, "").unwrap();
    }

    pub fn release(&self) {
        fs::remove_file(&self.gate).unwrap();
    }

    /// The process group of each plan so far.
    pub fn plans(&self) -> Vec<String> {
        fs::read_to_string(&self.log).unwrap().split_whitespace().map(Into::into).collect()
    }

    pub fn is_running(&self) -> bool {
        let plans = self.plans();
        processes("pgid").iter().any(|(_, group)| plans.contains(group))
    }
}

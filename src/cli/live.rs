//! The commands that open a live view: `tflab`, `start`, `watch` and `demo`, and the `--watch` of `class`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::inspect::RootArguments;
use super::{Global, output, place, rebuild};
use crate::engine::{Remembered, Shell, Supervisor, is_supported};
use crate::msg;
use crate::session::demo::Demo;
use crate::session::rebuild::prepare;
use crate::session::subject::Subject;
use crate::session::{Grader, Setup, course, default_workspace};
use crate::tui::{self, App, LabView, Seat, Stage, tmux};
use crate::workspace::Progress;

#[derive(clap::Args, Default)]
pub struct StartArguments {
    /// A lab's name or folder
    lab: String,
    /// The workspace [default: ~/tflab/LAB]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Open a lab shell beside the view, from inside tmux or outside
    #[arg(long)]
    tmux: bool,
    /// Begin in projector mode
    #[arg(long)]
    present: bool,
}

#[derive(clap::Args)]
pub struct WatchArguments {
    #[command(flatten)]
    root: RootArguments,
    /// Begin in projector mode
    #[arg(long)]
    present: bool,
}

#[derive(clap::Args)]
pub struct DemoArguments {
    /// A lab's name or folder
    lab: String,
}

/// Resumes the lab that the current folder is in, else opens the picker.
pub fn resume_or_pick(global: &Global) -> Result<()> {
    tui::require_terminal()?;
    if let Some(dir) = place::around_here() {
        return open(place::workspace(Some(&dir), global)?.setup, &dir, &StartArguments::default(), global);
    }
    let (theme, toolbox) = (global.theme(), global.toolbox()?);
    let Some(lab) = tui::run(async |screen| tui::pick_lab(screen, &theme, &toolbox, global.lang()).await)? else {
        return Ok(());
    };
    // The view's signal handlers outlive it, and Ctrl-C must stop the download that may follow.
    let dir = course::workspace_of(&lab, &toolbox).map_or_else(|| default_workspace(&lab), Ok)?;
    let mut command = std::process::Command::new(std::env::current_exe()?);
    Err(std::os::unix::process::CommandExt::exec(
        command.args(std::env::args_os().skip(1)).args(["start", &lab, "--dir"]).arg(dir),
    )
    .into())
}

pub fn start(arguments: &StartArguments, global: &Global) -> Result<()> {
    let name = crate::session::load_lab(&arguments.lab)?.0.name;
    let dir = arguments.dir.clone().map_or_else(|| default_workspace(&name), Ok)?;
    open(place::setup(Some(&arguments.lab), Some(&dir), global)?, &dir, arguments, global)
}

fn open(setup: Arc<Setup>, dir: &Path, arguments: &StartArguments, global: &Global) -> Result<()> {
    tui::require_terminal()?;
    if arguments.tmux {
        tmux::require()?;
    }
    let (dir, backup) = prepare(&setup, dir)?;
    backup.iter().flat_map(|backup| rebuild::backup_notice(backup, &dir)).for_each(|notice| output::note(&notice));
    // Without it the lab still runs; later commands only need its name again.
    setup
        .toolbox
        .cache
        .remember(&Remembered {
            workspace: dir.clone(),
            lab: setup.lab_argument.clone(),
            engine: setup.toolbox.named.clone(),
        })
        .ok();
    if arguments.tmux && !tmux::is_inside() {
        let options: Vec<String> = ["--tmux".to_owned()]
            .into_iter()
            .chain(arguments.present.then(|| "--present".to_owned()))
            .chain(global.look_options())
            .collect();
        return tmux::open_session(&setup, &dir, &options);
    }
    let mut stage = lab_stage(&setup, &dir, Seat::Learner, global)?;
    if arguments.tmux {
        tmux::open_shell_pane(&setup, &dir)?;
        stage.app.lab.iter_mut().for_each(|view| view.needs_shell = false);
    }
    present(stage, arguments.present)
}

fn present(mut stage: Stage, on_projector: bool) -> Result<()> {
    if on_projector {
        stage.app.toggle_present();
    }
    tui::run(async |screen| tui::show(screen, stage).await.map(drop))
}

fn new_app(lab: Option<LabView>, global: &Global) -> App {
    let mut app = App::new(global.lang(), global.theme(), lab);
    app.home = std::env::home_dir().unwrap_or_default().to_string_lossy().into_owned();
    app
}

fn lab_stage(setup: &Arc<Setup>, path: &Path, seat: Seat, global: &Global) -> Result<Stage> {
    let grader = Grader::open(setup.clone(), path)?;
    let (dir, context) = (grader.dir.clone(), grader.context.clone());
    let stored = if seat == Seat::Learner { Progress::read(&dir)? } else { None };
    let view = LabView {
        setup: setup.clone(),
        progress: stored.unwrap_or_else(|| Progress::new(&setup.lab.name)),
        entry_line: format!("cd {} && {}", Shell::of_user().path(&dir), context.entry_line),
        short_dir: Shell::of_user().path(&dir),
        needs_shell: seat == Seat::Learner,
        in_tmux: tmux::is_inside(),
        context,
        seat,
    };
    let mut app = new_app(Some(view), global);
    if !is_supported(&setup.engine.dialect) {
        app.update(tui::Event::Notice(msg!("engine-unsupported", engine = &setup.engine.dialect)));
    }
    Ok(Stage { app, subject: Subject::lab(grader), dir, demo: None })
}

pub fn watch(arguments: &WatchArguments, global: &Global) -> Result<()> {
    let (reader, request) = arguments.root.open(global)?;
    let dir = reader.base().map(Path::to_owned).unwrap_or_default();
    let mut app = new_app(None, global);
    app.title = dir.file_name().unwrap_or(dir.as_os_str()).to_string_lossy().into_owned();
    present(Stage { app, subject: Subject::root(reader, request), dir, demo: None }, arguments.present)
}

pub fn demo(arguments: &DemoArguments, global: &Global) -> Result<()> {
    let setup = place::setup(Some(&arguments.lab), None, global)?;
    tui::require_terminal()?;
    let throwaway = tempfile::Builder::new().prefix("tflab-demo-").tempdir()?;
    let _removes_it_if_killed = Supervisor::new(Some(throwaway.path()))?;
    let (dir, _) = prepare(&setup, &throwaway.path().join(&setup.lab.name))?;
    present(
        Stage {
            demo: Some(Demo::start(setup.clone(), dir.clone())),
            ..lab_stage(&setup, &dir, Seat::Demonstrator, global)?
        },
        true,
    )
}

pub fn board(setup: &Arc<Setup>, paths: &[PathBuf], global: &Global) -> Result<()> {
    tui::require_terminal()?;
    setup.environment()?;
    let observe = |path: &Path, name: String| {
        let mut stage = lab_stage(setup, path, Seat::Observer, global)?;
        stage.app.title = name;
        Ok(stage)
    };
    tui::run(async |screen| tui::show_board(screen, &global.theme(), setup, paths, observe).await)
}

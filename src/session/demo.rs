//! Plays a lab's solutions one step at a time, and takes steps back.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Setup;
use super::verify::checkpoint;
use crate::engine::replay::{Player, Scene};
use crate::lab::action::Action;
use crate::workspace::files::restore_contents;

/// Time for the room to see an edit before the command that follows it, and one command's output before the next.
const AFTER_EDIT: Duration = Duration::from_millis(1500);
const AFTER_COMMAND: Duration = Duration::from_millis(400);

/// How long leaving waits for a command, which would otherwise write in a workspace that is being removed.
const LAST_COMMAND: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Plays the next step. While one is playing, pauses or goes on.
    Play,
    Back,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Happening {
    /// The step at this index begins.
    Started(usize),
    Scene(Scene),
    Paused(bool),
    /// Nothing is playing, and this many steps are behind.
    Rested(usize),
    /// The last step was taken back, and this many are behind.
    Rewound(usize),
    Failed(String),
}

pub struct Demo {
    pub cues: mpsc::Sender<Cue>,
    pub happenings: UnboundedReceiver<Happening>,
    /// Nothing is sent. It closes when the director has gone.
    gone: mpsc::Receiver<()>,
}

impl Demo {
    pub fn start(setup: Arc<Setup>, workspace: PathBuf) -> Demo {
        let ((cues, queue), (stage, happenings)) = (mpsc::channel(), unbounded_channel());
        let (present, gone) = mpsc::channel();
        std::thread::spawn(move || {
            let _present = present;
            let mut director = Director { setup, workspace, queue, stage, checkpoints: Vec::new() };
            while let Ok(cue) = director.queue.recv() {
                if let Err(error) = if cue == Cue::Play { director.play_next() } else { director.go_back() } {
                    director.show(Happening::Failed(format!("{error:#}")));
                    director.show(Happening::Rested(director.checkpoints.len()));
                }
            }
        });
        Demo { cues, happenings, gone }
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        self.cues = mpsc::channel().0;
        self.gone.recv_timeout(LAST_COMMAND).ok();
    }
}

struct Director {
    setup: Arc<Setup>,
    workspace: PathBuf,
    queue: mpsc::Receiver<Cue>,
    stage: UnboundedSender<Happening>,
    /// The workspace before each step that has been begun.
    checkpoints: Vec<tempfile::TempDir>,
}

impl Director {
    fn show(&self, happening: Happening) {
        self.stage.send(happening).ok();
    }

    /// Copies go beside the workspace, so that they are thrown away with it.
    fn play_next(&mut self) -> Result<()> {
        let (setup, index) = (self.setup.clone(), self.checkpoints.len());
        let Some(step) = setup.lab.steps.get(index) else { return Ok(()) };
        self.checkpoints.push(checkpoint(&self.workspace, self.workspace.parent().unwrap_or(&self.workspace))?);
        self.show(Happening::Started(index));
        let context = setup.context(&self.workspace);
        let player = Player { lab: &setup.lab, environment: setup.environment()?, context: &context };
        for (position, action) in step.solution.iter().enumerate() {
            let beat = match (step.solution[..position].last(), action) {
                (Some(Action::Run { .. }), _) => AFTER_COMMAND,
                (Some(_), Action::Run { .. }) => AFTER_EDIT,
                _ => Duration::ZERO,
            };
            if !self.may_go_on(beat) {
                return self.go_back();
            }
            player.play(action, &mut |scene| self.show(Happening::Scene(scene)))?;
        }
        // A pause that came during the last command has nothing left to hold, and must not play the next step.
        if self.queue.try_iter().any(|cue| cue == Cue::Back) {
            return self.go_back();
        }
        self.show(Happening::Rested(index + 1));
        Ok(())
    }

    /// Waits out a beat and any pause. False when the instructor goes back instead.
    fn may_go_on(&self, beat: Duration) -> bool {
        match self.queue.recv_timeout(beat) {
            Ok(Cue::Play) => {
                self.show(Happening::Paused(true));
                let goes_on = self.queue.recv() == Ok(Cue::Play);
                self.show(Happening::Paused(false));
                goes_on
            }
            other => other == Err(mpsc::RecvTimeoutError::Timeout),
        }
    }

    fn go_back(&mut self) -> Result<()> {
        if let Some(before) = self.checkpoints.pop() {
            restore_contents(before.path(), &self.workspace)?;
            self.show(Happening::Rewound(self.checkpoints.len()));
        }
        Ok(())
    }
}

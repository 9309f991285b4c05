//! The loop around the app: it feeds it events, draws it, and performs its effects.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use crossterm::event::Event as Input;

use super::app::{App, Effect, Event, Seat};
use super::screen::Screen;
use super::{tmux, view};
use crate::msg;
use crate::session::demo::Demo;
use crate::session::live::{Command as Request, Live};
use crate::session::subject::Subject;
use crate::terraform::limits;
use crate::workspace::files::write_atomically;

/// A root that takes longer than this to read gets an empty frame first.
const FIRST_FRAME: Duration = Duration::from_millis(100);

/// A live view with what it is about.
pub struct Stage {
    pub app: App,
    pub subject: Subject,
    pub dir: PathBuf,
    pub demo: Option<Demo>,
}

/// How a view ended.
#[derive(PartialEq)]
pub enum Ending {
    ByKey,
    /// A signal came, or the terminal went away.
    Forced,
}

struct Shell<'a> {
    screen: &'a mut Screen,
    app: App,
    live: Live,
    dir: PathBuf,
    demo: Option<Demo>,
}

pub async fn show(screen: &mut Screen, stage: Stage) -> Result<Ending> {
    let live = Live::start(stage.subject, stage.app.step_root())?;
    let mut shell = Shell { screen, app: stage.app, live, dir: stage.dir, demo: stage.demo };
    let ending = shell.run().await;
    if let Some((path, content)) = shell.app.unsaved_edit() {
        let names = (1..).map(|count| {
            shell.dir.join(format!("{path}.unsaved{}", if count == 1 { String::new() } else { count.to_string() }))
        });
        if let Some(rescue) = names.into_iter().find(|name| !name.exists()) {
            write_atomically(&rescue, &content)?;
            bail!(msg!("editor-rescued", path = &rescue.display()));
        }
    }
    ending
}

impl Shell<'_> {
    async fn run(&mut self) -> Result<Ending> {
        let first = tokio::time::timeout(FIRST_FRAME, self.live.next()).await.ok().flatten();
        let mut events: VecDeque<Event> = first.map(|picture| Event::Picture(Box::new(picture))).into_iter().collect();
        loop {
            while let Some(event) = events.pop_front() {
                for effect in self.app.update(event) {
                    if effect == Effect::Quit {
                        return Ok(Ending::ByKey);
                    }
                    events.extend(self.perform(effect).unwrap_or_else(|error| {
                        Some(Event::Notice(msg!("notice-failed", cause = format!("{error:#}"))))
                    }));
                }
            }
            if self.screen.draw(|frame| view::draw(frame, &mut self.app)).is_err() {
                return Ok(Ending::Forced);
            }
            let happening = async { self.demo.as_mut()?.happenings.recv().await };
            events.extend(tokio::select! {
                picture = self.live.next() => Some(Event::Picture(Box::new(picture.context(msg!("live-stopped"))?))),
                Some(happening) = happening => Some(Event::Demo(happening)),
                input = self.screen.input() => match input {
                    None => return Ok(Ending::Forced),
                    Some(Input::Key(key)) => Some(Event::Key(key)),
                    Some(Input::Mouse(mouse)) => Some(Event::Mouse(mouse)),
                    Some(Input::Paste(text)) => Some(Event::Paste(text)),
                    Some(_) => None,
                },
            });
        }
    }

    fn perform(&mut self, effect: Effect) -> Result<Option<Event>> {
        match effect {
            Effect::Quit => {}
            Effect::Suspend => {
                self.live.restart_plans();
                self.screen.suspend()?
            }
            Effect::SaveProgress => self
                .app
                .lab
                .iter()
                .filter(|view| view.seat == Seat::Learner)
                .try_for_each(|view| view.progress.save(&self.dir))?,
            Effect::ShowRoot(dir) => self.live.send(Request::ShowRoot(dir)),
            Effect::WhatIf(line) => self.live.send(Request::WhatIf(line)),
            Effect::Retry => self.live.send(Request::Retry),
            Effect::Copy(text) => self.screen.copy(&text)?,
            Effect::OpenShell => {
                self.app.lab.iter().try_for_each(|view| tmux::open_shell_pane(&view.setup, &self.dir))?
            }
            Effect::Demo(cue) => self.demo.iter().try_for_each(|demo| demo.cues.send(cue))?,
            Effect::Open { path, line } => {
                let path = self.file_for(path);
                return Ok(Some(Event::Opened { content: read(&self.dir.join(&path))?, path, line }));
            }
            Effect::OpenExternally { path, line } => {
                let file = self.dir.join(self.file_for(path));
                self.live.restart_plans();
                self.screen.lend(|| edit_externally(&file, line))??;
            }
            Effect::Save { path, content, expected, force } => {
                let file = self.dir.join(&path);
                if !force && read(&file)? != expected {
                    return Ok(Some(Event::Conflict));
                }
                ensure!(
                    !file.metadata().is_ok_and(|metadata| metadata.permissions().readonly()),
                    msg!("editor-read-only", path = path)
                );
                write_atomically(&file, &content)?;
                return Ok(Some(Event::Saved(content)));
            }
        }
        Ok(None)
    }

    /// A check may point at a folder that has no configuration yet.
    fn file_for(&self, path: String) -> String {
        let is_folder = self.dir.join(&path).is_dir() || !crate::terraform::paths::name(&path).contains('.');
        if is_folder { crate::terraform::paths::join(&path, "main.tf") } else { path }
    }
}

fn read(file: &Path) -> Result<Option<Vec<u8>>> {
    match file.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        metadata => {
            let metadata = metadata?;
            ensure!(metadata.is_file(), msg!("read-not-regular"));
            ensure!(metadata.len() <= limits::MIB, msg!("editor-too-large"));
            Ok(Some(std::fs::read(file)?))
        }
    }
}

/// The editor's setting may hold options, so a shell splits it. The file's name never goes through the shell's parser.
fn edit_externally(file: &Path, line: usize) -> Result<()> {
    let editor = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
        .unwrap_or_else(|| "vi".to_owned());
    let positioned = format!("{}:{line}", file.display());
    let arguments = match crate::terraform::paths::name(editor.split(' ').next().unwrap_or_default()) {
        "code" | "codium" | "cursor" => vec!["--goto".to_owned(), positioned],
        "subl" | "zed" | "hx" => vec![positioned],
        _ => vec![format!("+{line}"), file.to_string_lossy().into_owned()],
    };
    file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    // The shell must outlive a Ctrl-C that the editor survives.
    let line = format!("trap : INT QUIT; {editor} \"$@\"");
    let status = Command::new("/bin/sh").args(["-c", &line, "tflab"]).args(arguments).status()?;
    ensure!(status.success(), msg!("editor-failed", editor = editor));
    Ok(())
}

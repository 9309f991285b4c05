//! The state of the live view.
//!
//! Invariant: no file, clock, process or terminal is touched here, so a test is a list of events.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;
use ratatui_textarea::TextArea;

use super::editor::Editor;
use super::keys::Scope;
use super::pane::{Pane, PaneState};
use crate::engine::replay::Scene;
use crate::lab::grade::StepReport;
use crate::lab::texts::{Context, StepText};
use crate::lab::{Lab, Step};
use crate::panels::Panel;
use crate::session::Setup;
use crate::session::demo::{Cue, Happening};
use crate::session::feed::News;
use crate::session::subject::Picture;
use crate::text::theme::Theme;
use crate::text::{Lang, Message};
use crate::workspace::Progress;

pub enum Event {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    Picture(Box<Picture>),
    Demo(Happening),
    /// A file for the editor. `None` if it does not exist yet.
    Opened {
        path: String,
        line: usize,
        content: Option<Vec<u8>>,
    },
    Saved(Vec<u8>),
    /// The file is no longer what the editor opened.
    Conflict,
    Notice(Message),
}

/// What the shell around the app is to do.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Quit,
    Suspend,
    SaveProgress,
    ShowRoot(String),
    WhatIf(String),
    Retry,
    Open {
        path: String,
        line: usize,
    },
    OpenExternally {
        path: String,
        line: usize,
    },
    /// Unless `force`d, only if the file still holds `expected`.
    Save {
        path: String,
        content: Vec<u8>,
        expected: Option<Vec<u8>>,
        force: bool,
    },
    Copy(String),
    OpenShell,
    Demo(Cue),
}

/// Who is looking at a lab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    Learner,
    /// An instructor, at someone else's folder. Nothing is written there.
    Observer,
    Demonstrator,
}

pub struct LabView {
    pub setup: Arc<Setup>,
    pub context: Context,
    pub progress: Progress,
    pub seat: Seat,
    /// The workspace, with `~` for the home folder.
    pub short_dir: String,
    /// The line to paste into a shell, to be in the workspace and the lab's environment.
    pub entry_line: String,
    /// Whether to show it, which is until there is a sign of such a shell.
    pub needs_shell: bool,
    pub in_tmux: bool,
}

#[derive(Default)]
pub(super) enum Overlay {
    #[default]
    None,
    Page {
        title: String,
        content: Page,
        scroll: usize,
    },
    Input {
        purpose: Purpose,
        line: Box<TextArea<'static>>,
    },
    Editor(Box<Editor>),
}

pub(super) enum Page {
    Help,
    Markdown(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Filter(Pane),
    WhatIf,
}

#[derive(Default)]
pub(super) struct Console {
    pub scenes: Vec<Scene>,
    pub failure: Option<String>,
    pub is_playing: bool,
    pub is_paused: bool,
    pub played: usize,
}

pub struct App {
    pub lang: Lang,
    pub lab: Option<LabView>,
    /// What a view with no lab is about.
    pub title: String,
    /// Shown as `~` on a projector.
    pub home: String,
    pub(super) theme: Theme,
    /// The theme to go back to, while the view is on a projector.
    pub(super) desk_theme: Option<Theme>,
    pub(super) picture: Picture,
    pub(super) step: usize,
    pub(super) focus: Pane,
    /// The pane on top where panes are tabs.
    pub(super) tab: Pane,
    pub(super) zoomed: bool,
    pub(super) overlay: Overlay,
    pub(super) panes: HashMap<Pane, PaneState>,
    pub(super) what_if: String,
    /// Newest first.
    pub(super) feed: VecDeque<News>,
    pub(super) console: Console,
    /// Shown in place of the keys until the next key.
    pub(super) notice: Option<Message>,
    /// How many of the step's commands have been copied.
    pub(super) copied: usize,
    pub(super) scroll_to_hint: bool,
    /// Where each tab's title was last drawn.
    pub(super) tab_areas: Vec<(Rect, Pane)>,
}

impl App {
    pub fn new(lang: Lang, theme: Theme, lab: Option<LabView>) -> App {
        let step = lab
            .as_ref()
            .and_then(|view| view.setup.lab.steps.iter().position(|step| Some(&step.id) == view.progress.step.as_ref()))
            .unwrap_or(0);
        let tab = Pane::Panel(lab.as_ref().map_or(Panel::Providers, |view| view.setup.lab.steps[step].panel));
        let focus = if lab.is_some() { Pane::Step } else { tab };
        let (title, home, picture, overlay, panes, what_if, feed, console, tab_areas) = Default::default();
        App {
            lang,
            lab,
            title,
            home,
            theme,
            desk_theme: None,
            picture,
            step,
            focus,
            tab,
            zoomed: false,
            overlay,
            panes,
            what_if,
            feed,
            console,
            notice: None,
            copied: 0,
            scroll_to_hint: false,
            tab_areas,
        }
    }

    pub fn theme(&self) -> &Theme {
        &self.theme
    }

    pub fn toggle_present(&mut self) {
        match self.desk_theme.take() {
            Some(theme) => self.theme = theme,
            None => {
                let projector = self.theme.for_projector();
                self.desk_theme = Some(std::mem::replace(&mut self.theme, projector));
            }
        }
    }

    /// The editor's file and text, if it has an edit that is not saved.
    pub fn unsaved_edit(&self) -> Option<(&str, Vec<u8>)> {
        if let Overlay::Editor(editor) = &self.overlay {
            editor.is_dirty().then(|| (editor.path.as_str(), editor.content()))
        } else {
            None
        }
    }

    /// The folder that the current step wants the panels to show.
    pub fn step_root(&self) -> Option<String> {
        let (lab, step) = self.current()?;
        step.root.clone().or_else(|| lab.first_root())
    }

    pub(super) fn is_presenting(&self) -> bool {
        self.desk_theme.is_some()
    }

    pub(super) fn seat(&self) -> Option<Seat> {
        self.lab.as_ref().map(|view| view.seat)
    }

    pub(super) fn applies(&self, scope: Scope) -> bool {
        match scope {
            Scope::Everywhere => true,
            Scope::Lab => self.lab.is_some(),
            Scope::Demo => self.seat() == Some(Seat::Demonstrator),
        }
    }

    /// In the order in which the tab key visits them.
    pub(super) fn all_panes(&self) -> Vec<Pane> {
        let (step, steps) = (self.lab.as_ref().map(|_| Pane::Step), self.lab.as_ref().map(|_| Pane::Steps));
        let console = self.applies(Scope::Demo).then_some(Pane::Console);
        step.into_iter().chain(console).chain(Panel::ALL.map(Pane::Panel)).chain([Pane::Files]).chain(steps).collect()
    }

    pub(super) fn pane(&mut self, pane: Pane) -> &mut PaneState {
        self.panes.entry(pane).or_default()
    }

    pub(super) fn current(&self) -> Option<(&Lab, &Step)> {
        self.lab.as_ref().map(|view| (&view.setup.lab, &view.setup.lab.steps[self.step]))
    }

    pub(super) fn step_text(&self) -> Option<&StepText> {
        self.current().map(|(_, step)| step.text(self.lang))
    }

    pub(super) fn step_report(&self) -> Option<&StepReport> {
        self.picture.report.as_ref()?.steps.get(self.step)
    }

    pub(super) fn hints_open(&self) -> usize {
        self.lab
            .as_ref()
            .zip(self.current())
            .and_then(|(view, (_, step))| view.progress.hints.get(&step.id))
            .copied()
            .unwrap_or(0)
    }

    /// A lab's text with the engine and the workspace filled in.
    pub(super) fn fill(&self, text: &str) -> String {
        self.lab.as_ref().map_or(text.to_owned(), |view| view.context.fill(text))
    }

    /// Text from the workspace, as it may be shown to a room.
    pub(super) fn public(&self, text: &str) -> String {
        if self.is_presenting() && self.home.len() > 1 { text.replace(&self.home, "~") } else { text.to_owned() }
    }
}

//! What the live view does next. The shell performs each `Effect` and answers with an `Event`.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui_textarea::{CursorMove, TextArea};

use super::app::{App, Console, Effect, Event, Overlay, Page, Purpose, Seat};
use super::editor::{Editor, Reaction};
use super::keys::{self, Action};
use super::pane::Pane;
use crate::analysis::findings::Code;
use crate::engine::replay::Scene;
use crate::msg;
use crate::panels::Panel;
use crate::session::demo::{Cue, Happening};
use crate::session::subject::Picture;
use crate::text::{Message, markdown, printable};

const FEED_LENGTH: usize = 100;

impl App {
    pub fn update(&mut self, event: Event) -> Vec<Effect> {
        match (event, &mut self.overlay) {
            (Event::Picture(picture), _) => return self.take_picture(*picture),
            (Event::Demo(happening), _) => return self.take_happening(happening),
            (Event::Key(key), _) => return self.key(key),
            (Event::Mouse(mouse), _) => return self.mouse(mouse),
            (Event::Notice(notice), _) => self.notice = Some(notice),
            (Event::Opened { path, line, content }, _) => match Editor::new(path, content, line) {
                Ok(editor) => self.overlay = Overlay::Editor(Box::new(editor)),
                Err(refusal) => self.notice = Some(refusal),
            },
            (Event::Saved(content), Overlay::Editor(editor)) => {
                self.notice = Some(msg!("editor-saved", path = &editor.path));
                if editor.saved(content) == Reaction::Close {
                    self.overlay = Overlay::None;
                }
            }
            (Event::Conflict, Overlay::Editor(editor)) => editor.ask_to_overwrite(),
            (Event::Paste(text), Overlay::Editor(editor)) => editor.paste(&text),
            (Event::Paste(text), Overlay::Input { line, .. }) => {
                line.insert_str(printable(&text));
                return self.take_input();
            }
            _ => {}
        }
        Vec::new()
    }

    fn take_picture(&mut self, mut picture: Picture) -> Vec<Effect> {
        for news in picture.news.drain(..) {
            // An earlier entry for the file stays only if it still tells something.
            let is_outdated = |meanings: &[Message]| {
                meanings.iter().all(|meaning| meaning.key == "news-broken") || meanings == news.meanings
            };
            self.feed.retain(|earlier| earlier.path != news.path || !is_outdated(&earlier.meanings));
            self.feed.push_front(news);
        }
        self.feed.truncate(FEED_LENGTH);
        let is_first = self.picture.report.is_none();
        let engine_ran =
            picture.analysis.as_ref().is_some_and(|analysis| analysis.root.initialised) && !self.feed.is_empty();
        self.picture = picture;
        let Some(view) = &mut self.lab else { return Vec::new() };
        view.needs_shell &= !engine_ran;
        // With nowhere to resume, begin at the first step that is open. After that the cursor moves only on a key.
        let first_open =
            self.picture.report.as_ref().and_then(|report| {
                report.steps.iter().position(|step| step.status > crate::lab::grade::Status::Pending)
            });
        match first_open.filter(|&index| is_first && index > 0 && view.progress.step.is_none()) {
            Some(index) => self.go_to(index),
            None => Vec::new(),
        }
    }

    fn take_happening(&mut self, happening: Happening) -> Vec<Effect> {
        match happening {
            Happening::Started(index) | Happening::Rewound(index) => {
                let is_playing = matches!(happening, Happening::Started(_));
                self.console = Console { is_playing, played: index, ..Console::default() };
                let effects = self.go_to(index);
                self.focus = if is_playing { Pane::Console } else { Pane::Step };
                return effects;
            }
            Happening::Scene(scene) => match (self.console.scenes.last_mut(), scene) {
                (Some(Scene::Output(so_far)), Scene::Output(more)) => so_far.push_str(&more),
                (_, scene) => self.console.scenes.push(scene),
            },
            Happening::Paused(paused) => self.console.is_paused = paused,
            Happening::Rested(played) => (self.console.is_playing, self.console.played) = (false, played),
            Happening::Failed(cause) => self.console.failure = Some(cause),
        }
        self.pane(Pane::Console).scroll = usize::MAX;
        Vec::new()
    }

    fn key(&mut self, key: KeyEvent) -> Vec<Effect> {
        self.notice = None;
        let action = keys::action(key, |scope| self.applies(scope));
        match (&mut self.overlay, key.code) {
            (Overlay::Editor(editor), _) => match editor.key(key) {
                Reaction::Stay => {}
                Reaction::Close => self.overlay = Overlay::None,
                Reaction::Save { force } => {
                    return vec![Effect::Save {
                        path: editor.path.clone(),
                        content: editor.content(),
                        expected: editor.on_disk.clone(),
                        force,
                    }];
                }
            },
            (Overlay::Input { .. }, KeyCode::Enter) => self.overlay = Overlay::None,
            (Overlay::Input { line, .. }, code) => {
                let cancels = code == KeyCode::Esc || keys::name(key) == "ctrl-c";
                if cancels {
                    **line = TextArea::default();
                } else if !matches!(keys::name(key).as_str(), "ctrl-m" | "ctrl-j" | "tab") {
                    line.input(key);
                }
                let effects = self.take_input();
                if cancels {
                    self.overlay = Overlay::None;
                }
                return effects;
            }
            (Overlay::Page { scroll, .. }, _) => match action.and_then(|action| action.moved(*scroll, 10)) {
                Some(moved) => *scroll = moved,
                None if keys::name(key) == "ctrl-c" => return vec![Effect::Quit],
                None => self.overlay = Overlay::None,
            },
            (Overlay::None, KeyCode::Char(digit @ '1'..='9')) if self.lab.is_some() => {
                return self.go_to(digit as usize - '1' as usize);
            }
            (Overlay::None, _) => return action.map(|action| self.act(action)).unwrap_or_default(),
        }
        Vec::new()
    }

    /// Applies the line that is being typed, at each key.
    fn take_input(&mut self) -> Vec<Effect> {
        let Overlay::Input { purpose, line } = &self.overlay else { return Vec::new() };
        match (*purpose, line.lines().concat()) {
            (Purpose::Filter(pane), text) => {
                let state = self.pane(pane);
                (state.filter, state.cursor) = (text, 0);
                Vec::new()
            }
            (Purpose::WhatIf, text) => {
                self.what_if = text.clone();
                vec![Effect::WhatIf(text)]
            }
        }
    }

    fn act(&mut self, action: Action) -> Vec<Effect> {
        match action {
            Action::Quit => return vec![Effect::Quit],
            Action::Suspend => return vec![Effect::Suspend],
            Action::Retry => return vec![Effect::Retry],
            Action::Play => return vec![Effect::Demo(Cue::Play)],
            Action::Rewind => return vec![Effect::Demo(Cue::Back)],
            Action::NextStep => return self.go_to(self.step + 1),
            Action::PreviousStep => return self.go_to(self.step.saturating_sub(1)),
            Action::Hint => return self.open_hint(),
            Action::Copy => return self.copy_command(),
            Action::Shell => return self.open_shell(),
            Action::Edit | Action::ExternalEdit => return self.edit(action == Action::ExternalEdit),
            Action::Back => return self.back(),
            Action::NextPane | Action::PreviousPane => {
                let panes = self.all_panes();
                let position = panes.iter().position(|pane| *pane == self.focus).unwrap_or(0);
                self.set_focus(
                    panes[(position + if action == Action::NextPane { 1 } else { panes.len() - 1 }) % panes.len()],
                );
            }
            Action::Fold => self.pane(self.focus).toggle_fold(),
            Action::Filter => {
                let pane = [self.focus, self.tab]
                    .into_iter()
                    .find(|pane| matches!(pane, Pane::Panel(_)))
                    .unwrap_or(Pane::Panel(Panel::Providers));
                let text = self.pane(pane).filter.clone();
                self.open_input(pane, Purpose::Filter(pane), text);
            }
            Action::WhatIf => self.open_input(Pane::Panel(Panel::Variables), Purpose::WhatIf, self.what_if.clone()),
            Action::Zoom => self.zoomed ^= true,
            Action::Present => self.toggle_present(),
            Action::Help => self.open_page(msg!("page-help").text(self.lang), Page::Help),
            Action::About => {
                if let Some(text) = self.current().map(|(lab, _)| lab.text(self.lang)) {
                    self.open_page(text.title.clone(), Page::Markdown(self.fill(&text.body)));
                }
            }
            Action::Explain => self.explain(),
            _ if self.focus == Pane::Steps => return self.go_to_from_list(action),
            _ => self.scroll(self.focus, action),
        }
        Vec::new()
    }

    pub(super) fn scroll(&mut self, pane: Pane, action: Action) {
        let state = self.pane(pane);
        let position = if matches!(pane, Pane::Panel(_)) { &mut state.cursor } else { &mut state.scroll };
        *position = action.moved(*position, state.area.height.into()).unwrap_or(*position);
    }

    pub(super) fn set_focus(&mut self, pane: Pane) {
        self.focus = pane;
        self.tab = match pane {
            Pane::Step | Pane::Console => self.current().map_or(self.tab, |(_, step)| Pane::Panel(step.panel)),
            _ => pane,
        };
    }

    pub(super) fn go_to(&mut self, index: usize) -> Vec<Effect> {
        let Some(view) = self.lab.as_mut().filter(|view| index < view.setup.lab.steps.len()) else { return Vec::new() };
        view.progress.step = Some(view.setup.lab.steps[index].id.clone());
        (self.step, self.copied, self.pane(Pane::Step).scroll) = (index, 0, 0);
        self.set_focus(Pane::Step);
        self.step_root().map(Effect::ShowRoot).into_iter().chain([Effect::SaveProgress]).collect()
    }

    fn go_to_from_list(&mut self, action: Action) -> Vec<Effect> {
        let last = self.current().map_or(0, |(lab, _)| lab.steps.len() - 1);
        let effects = self.go_to(action.moved(self.step, last).unwrap_or(self.step).min(last));
        self.set_focus(Pane::Steps);
        effects
    }

    fn open_hint(&mut self) -> Vec<Effect> {
        let (opened, total) = (self.hints_open(), self.step_text().map_or(0, |text| text.hints.len()));
        self.set_focus(Pane::Step);
        self.scroll_to_hint = true;
        self.notice = (opened >= total).then(|| msg!("notice-no-more-hints", number = self.step + 1));
        if let Some(view) = &mut self.lab {
            view.progress.hints.insert(view.setup.lab.steps[self.step].id.clone(), total.min(opened + 1));
        }
        vec![Effect::SaveProgress]
    }

    /// Each press takes the next of the commands that are on screen.
    fn copy_command(&mut self) -> Vec<Effect> {
        let Some((view, text)) = self.lab.as_ref().zip(self.step_text()) else { return Vec::new() };
        let shown = [&text.task]
            .into_iter()
            .chain(text.hints.iter().take(self.hints_open()))
            .flat_map(|part| markdown::commands(&self.fill(part)));
        let commands: Vec<String> =
            (view.needs_shell && !view.in_tmux).then(|| view.entry_line.clone()).into_iter().chain(shown).collect();
        let command = self.copied.checked_rem(commands.len()).map(|index| commands[index].clone());
        self.copied += 1;
        self.notice = Some(
            command
                .as_ref()
                .map_or(msg!("notice-no-command"), |command| msg!("notice-copied", command = self.public(command))),
        );
        command.map(Effect::Copy).into_iter().collect()
    }

    fn open_shell(&mut self) -> Vec<Effect> {
        match &mut self.lab {
            Some(view) if view.seat == Seat::Observer => self.notice = Some(msg!("notice-read-only")),
            Some(view) if view.in_tmux => {
                view.needs_shell = false;
                return vec![Effect::OpenShell];
            }
            Some(view) => {
                let line = view.entry_line.clone();
                self.open_page(
                    msg!("page-shell").text(self.lang),
                    Page::Markdown(format!("{}\n\n```text\n{line}\n```", msg!("page-shell-text").text(self.lang))),
                );
                return vec![Effect::Copy(line)];
            }
            None => {}
        }
        Vec::new()
    }

    /// The row under the cursor; else the file that does not parse; else the first check that does not hold.
    fn edit(&mut self, externally: bool) -> Vec<Effect> {
        let of_place = |place: &crate::terraform::source::Place| (place.path().to_owned(), place.line());
        let in_panel =
            self.panes.get(&self.focus).and_then(|state| state.rows.get(state.cursor)?.place.as_ref()).map(of_place);
        let checks = self.step_report().into_iter().flat_map(|step| step.first_open().into_iter().chain(&step.checks));
        let of_checks = checks.filter_map(|check| Some((check.file.clone()?, check.line.unwrap_or(1))));
        let mut targets = in_panel
            .into_iter()
            .chain(self.picture.trouble.as_ref().map(|trouble| of_place(&trouble.place)))
            .chain(of_checks);
        // State is the engine's to write.
        match targets.find(|(path, _)| !path.ends_with(".tfstate")) {
            _ if self.seat() == Some(Seat::Observer) => self.notice = Some(msg!("notice-read-only")),
            Some((path, line)) => {
                return vec![if externally {
                    Effect::OpenExternally { path, line }
                } else {
                    Effect::Open { path, line }
                }];
            }
            None => self.notice = Some(msg!("notice-nothing-to-edit")),
        }
        Vec::new()
    }

    fn explain(&mut self) {
        let state = self.pane(Pane::Panel(Panel::Findings));
        let mut above =
            state.rows.iter().take(state.cursor.saturating_add(1)).rev().filter_map(|row| row.fold.as_ref());
        let under_cursor = above
            .next()
            .and_then(|fold| Code::ALL.iter().copied().find(|code| fold.id.split(' ').next() == Some(code.name())));
        match under_cursor.or_else(|| Some(self.picture.analysis.as_ref()?.findings().next()?.code)) {
            Some(code) => self.open_page(code.name().to_owned(), Page::Markdown(code.page(self.lang).to_owned())),
            None => self.notice = Some(msg!("notice-nothing-to-explain")),
        }
    }

    /// Undoes one thing: a filter, then the what-if, then the zoom, then the focus.
    fn back(&mut self) -> Vec<Effect> {
        if !std::mem::take(&mut self.pane(self.focus).filter).is_empty() {
            return Vec::new();
        }
        if !std::mem::take(&mut self.what_if).is_empty() {
            return vec![Effect::WhatIf(String::new())];
        }
        if !std::mem::take(&mut self.zoomed) && self.lab.is_some() {
            self.set_focus(Pane::Step);
        }
        Vec::new()
    }

    fn open_page(&mut self, title: String, content: Page) {
        self.overlay = Overlay::Page { title, content, scroll: 0 };
    }

    fn open_input(&mut self, pane: Pane, purpose: Purpose, text: String) {
        let mut line = Box::new(TextArea::new(vec![text]));
        line.move_cursor(CursorMove::End);
        self.set_focus(pane);
        self.overlay = Overlay::Input { purpose, line };
    }
}

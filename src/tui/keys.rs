//! The one key table. It also produces the help page and the line of keys at the bottom.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::msg;
use crate::text::Message;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Play,
    Rewind,
    NextStep,
    PreviousStep,
    Hint,
    About,
    Copy,
    Shell,
    Retry,
    Edit,
    ExternalEdit,
    NextPane,
    PreviousPane,
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
    Fold,
    Explain,
    Filter,
    WhatIf,
    Zoom,
    Present,
    Back,
    Help,
    Suspend,
    Quit,
}

/// Where a key applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Lab,
    Demo,
}

pub struct Binding {
    pub action: Action,
    pub keys: &'static [&'static str],
    pub scope: Scope,
    pub help: Message,
}

/// Where two bindings share a key, the first that applies wins.
pub fn table() -> Vec<Binding> {
    let bind = |action, keys, scope, help| Binding { action, keys, scope, help };
    vec![
        bind(Action::Play, &["space"], Scope::Demo, msg!("key-play")),
        bind(Action::Rewind, &["b", "backspace"], Scope::Demo, msg!("key-rewind")),
        bind(Action::NextStep, &["n", "→"], Scope::Lab, msg!("key-next")),
        bind(Action::PreviousStep, &["p", "←"], Scope::Lab, msg!("key-previous")),
        bind(Action::Hint, &["h"], Scope::Lab, msg!("key-hint")),
        bind(Action::About, &["i"], Scope::Lab, msg!("key-about")),
        bind(Action::Copy, &["y"], Scope::Lab, msg!("key-copy")),
        bind(Action::Shell, &["s"], Scope::Lab, msg!("key-shell")),
        bind(Action::Retry, &["r"], Scope::Lab, msg!("key-retry")),
        bind(Action::Edit, &["e"], Scope::Everywhere, msg!("key-edit")),
        bind(Action::ExternalEdit, &["E"], Scope::Everywhere, msg!("key-external-edit")),
        bind(Action::NextPane, &["tab", "l"], Scope::Everywhere, msg!("key-next-pane")),
        bind(Action::PreviousPane, &["shift-tab", "L"], Scope::Everywhere, msg!("key-previous-pane")),
        bind(Action::Down, &["j", "↓"], Scope::Everywhere, msg!("key-down")),
        bind(Action::Up, &["k", "↑"], Scope::Everywhere, msg!("key-up")),
        bind(Action::PageDown, &["pgdn", "ctrl-d", "ctrl-f"], Scope::Everywhere, msg!("key-page-down")),
        bind(Action::PageUp, &["pgup", "ctrl-u", "ctrl-b"], Scope::Everywhere, msg!("key-page-up")),
        bind(Action::Top, &["g", "home"], Scope::Everywhere, msg!("key-top")),
        bind(Action::Bottom, &["G", "end"], Scope::Everywhere, msg!("key-bottom")),
        bind(Action::Fold, &["enter", "space"], Scope::Everywhere, msg!("key-fold")),
        bind(Action::Explain, &["x"], Scope::Everywhere, msg!("key-explain")),
        bind(Action::Filter, &["/"], Scope::Everywhere, msg!("key-filter")),
        bind(Action::WhatIf, &[":"], Scope::Everywhere, msg!("key-what-if")),
        bind(Action::Zoom, &["z"], Scope::Everywhere, msg!("key-zoom")),
        bind(Action::Present, &["P"], Scope::Everywhere, msg!("key-present")),
        bind(Action::Back, &["esc"], Scope::Everywhere, msg!("key-back")),
        bind(Action::Help, &["?"], Scope::Everywhere, msg!("key-help")),
        bind(Action::Suspend, &["ctrl-z"], Scope::Everywhere, msg!("key-suspend")),
        bind(Action::Quit, &["q", "ctrl-c"], Scope::Everywhere, msg!("key-quit")),
    ]
}

/// A key as the table writes it.
pub fn name(key: KeyEvent) -> String {
    let plain = match key.code {
        KeyCode::Char(' ' | '\u{3000}') => "space",
        KeyCode::Char(letter) if key.modifiers.contains(KeyModifiers::CONTROL) => return format!("ctrl-{letter}"),
        KeyCode::Char(letter) => return letter.to_string(),
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::PageUp => "pgup",
        KeyCode::PageDown => "pgdn",
        KeyCode::BackTab => "shift-tab",
        KeyCode::Tab => "tab",
        KeyCode::Enter => "enter",
        KeyCode::Backspace => "backspace",
        KeyCode::Esc => "esc",
        KeyCode::Home => "home",
        KeyCode::End => "end",
        _ => "",
    };
    plain.to_owned()
}

pub fn action(key: KeyEvent, applies: impl Fn(Scope) -> bool) -> Option<Action> {
    let name = name(key);
    table()
        .into_iter()
        .find(|binding| applies(binding.scope) && binding.keys.contains(&name.as_str()))
        .map(|binding| binding.action)
}

impl Action {
    /// The first key for it.
    pub fn key(self) -> &'static str {
        table().into_iter().find(|binding| binding.action == self).map_or("", |binding| binding.keys[0])
    }

    /// Where a movement key leads from `position`, in a view of `page` rows. The caller clamps it.
    pub fn moved(self, position: usize, page: usize) -> Option<usize> {
        let page = page.saturating_sub(1).max(1);
        Some(match self {
            Action::Down => position.saturating_add(1),
            Action::Up => position.saturating_sub(1),
            Action::PageDown => position.saturating_add(page),
            Action::PageUp => position.saturating_sub(page),
            Action::Top => 0,
            Action::Bottom => usize::MAX,
            _ => return None,
        })
    }
}

//! Plays a lab's starter, solutions and known mistakes for real.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use super::{Environment, supervisor};
use crate::lab::action::Action;
use crate::lab::texts::Context;
use crate::lab::{Lab, decode_text};
use crate::msg;
use crate::workspace::files::write_atomically;

const COMMAND_TIMEOUT: Duration = Duration::from_secs(300);

/// The machine may have no git identity, and the user's own settings (signing, hooks) are not the lab's.
const GIT: [(&str, &str); 9] = [
    ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_AUTHOR_NAME", "tflab"),
    ("GIT_AUTHOR_EMAIL", "tflab@lab.example"),
    ("GIT_COMMITTER_NAME", "tflab"),
    ("GIT_COMMITTER_EMAIL", "tflab@lab.example"),
    ("GIT_CONFIG_COUNT", "1"),
    ("GIT_CONFIG_KEY_0", "init.defaultBranch"),
    ("GIT_CONFIG_VALUE_0", "main"),
];

/// What a viewer of the replay sees.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Edit { path: String, diff: String },
    Command(String),
    Output(String),
}

pub struct Player<'a> {
    pub lab: &'a Lab,
    pub environment: &'a Environment,
    pub context: &'a Context,
}

impl Player<'_> {
    fn workspace(&self) -> &Path {
        Path::new(&self.context.workspace)
    }

    /// `solution` is what the action of that name stands for.
    pub fn play_all(&self, actions: &[Action], solution: &[Action]) -> Result<()> {
        actions.iter().try_for_each(|action| {
            if *action == Action::Solution { self.play_all(solution, &[]) } else { self.play(action, &mut drop) }
        })
    }

    pub fn play(&self, action: &Action, show: &mut dyn FnMut(Scene)) -> Result<()> {
        let fill = |text| self.context.fill(text);
        match action {
            Action::Copy(name) => {
                self.lab.overlay(name, self.context).try_for_each(|(path, text)| self.put(path, Some(&text), show))
            }
            Action::Write { path, text } => self.put(path, Some(&fill(text)), show),
            Action::Edit { path, old, new } => {
                let text = fs::read_to_string(self.workspace().join(path)).unwrap_or_default();
                ensure!(text.contains(&fill(old)), msg!("replay-text-missing", path = path, text = old));
                self.put(path, Some(&text.replace(&fill(old), &fill(new))), show)
            }
            Action::Remove(path) => self.put(path, None, show),
            Action::Run { command, refused } => self.run(&fill(command), *refused, show),
            Action::Solution => Ok(()),
        }
    }

    fn put(&self, path: &str, text: Option<&str>, show: &mut dyn FnMut(Scene)) -> Result<()> {
        let full = self.workspace().join(path);
        let before = fs::read_to_string(&full).unwrap_or_default();
        let diff = similar::TextDiff::from_lines(before.as_str(), text.unwrap_or_default())
            .unified_diff()
            .context_radius(2)
            .missing_newline_hint(false)
            .to_string();
        show(Scene::Edit { path: path.to_owned(), diff });
        match text {
            Some(text) => write_atomically(&full, text.as_bytes()),
            None => if full.is_dir() { fs::remove_dir_all(&full) } else { fs::remove_file(&full) }
                .with_context(|| msg!("write-failed", path = path)),
        }
    }

    fn run(&self, line: &str, refused: bool, show: &mut dyn FnMut(Scene)) -> Result<()> {
        show(Scene::Command(line.to_owned()));
        let mut command = Command::new("/bin/sh");
        for (name, _) in std::env::vars_os()
            .filter(|(name, _)| ["TF_", "GIT_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)))
        {
            command.env_remove(name);
        }
        self.environment
            .apply(&mut command)
            .args(["-e", "-c", line])
            .current_dir(self.workspace())
            .env("PWD", self.workspace())
            .env_remove("CDPATH")
            .env("TF_INPUT", "0")
            .envs(GIT);
        let (mut output, mut shown) = (Vec::new(), 0);
        let status = supervisor::run(command, COMMAND_TIMEOUT, |bytes| {
            output.extend(bytes);
            let whole_lines = output.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
            show(Scene::Output(decode_text(&output[std::mem::replace(&mut shown, whole_lines)..whole_lines])));
        })?;
        show(Scene::Output(decode_text(&output[shown..])));
        let output = decode_text(&output);
        let tail = &output[output.ceil_char_boundary(output.len().saturating_sub(1500))..];
        let message = if refused {
            msg!("replay-succeeded", command = line)
        } else {
            msg!("replay-failed", command = line, output = tail.trim())
        };
        ensure!(status.is_some_and(|status| status.success() != refused), message);
        Ok(())
    }
}

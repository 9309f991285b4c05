//! Opens a lab shell and the live view side by side.
#![allow(clippy::disallowed_methods, reason = "this is one of the two ends that touch the outside")]

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::engine::Shell;
use crate::msg;
use crate::session::Setup;

pub fn is_inside() -> bool {
    std::env::var_os("TMUX").is_some_and(|socket| !socket.is_empty())
}

pub fn require() -> Result<()> {
    which::which("tmux").ok().map(drop).context(msg!("tmux-missing"))
}

/// A pane gets the environment of tmux's server, not of this process, so what matters is spelled out.
fn pane_command(subcommand: &str, setup: &Setup, dir: &Path, options: &[String]) -> Result<[String; 3]> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let inherited = crate::session::environment_variables()
        .into_iter()
        .filter(|(name, _)| name.starts_with("TFLAB_") || ["PATH", "HOME", "NO_COLOR"].contains(&name.as_str()));
    let mut words: Vec<String> = inherited.map(|(name, value)| format!("{name}={value}")).collect();
    words.extend([
        format!("TFLAB_CACHE_DIR={}", text(&setup.toolbox.cache.dir)),
        text(&std::env::current_exe()?),
        subcommand.to_owned(),
        setup.lab_argument.clone(),
    ]);
    words.extend(
        [format!("--dir={}", text(dir)), format!("--lang={}", setup.lang.code())]
            .into_iter()
            .chain(setup.toolbox.named.iter().map(|name| format!("--engine={name}"))),
    );
    let quoted: Vec<String> = words.iter().chain(options).map(|word| Shell::Bash.quote(word)).collect();
    Ok(["/bin/sh".to_owned(), "-c".to_owned(), format!("exec env {}", quoted.join(" "))])
}

/// To the left of this pane, and in focus.
pub fn open_shell_pane(setup: &Setup, dir: &Path) -> Result<()> {
    let target = std::env::var("TMUX_PANE").into_iter().flat_map(|pane| ["-t".to_owned(), pane]);
    let output = Command::new("tmux")
        .args(["split-window", "-h", "-b"])
        .args(target)
        .args(pane_command("shell", setup, dir, &[])?)
        .output()
        .context(msg!("tmux-missing"))?;
    ensure!(output.status.success(), "tmux: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

/// Becomes a new tmux session, whose one pane starts the lab with `options` and opens the shell beside itself.
pub fn open_session(setup: &Setup, dir: &Path, options: &[String]) -> Result<()> {
    Err(Command::new("tmux")
        .args(["-u", "new-session", "-n", &setup.lab.name.replace(['#', ';'], "")])
        .args(pane_command("start", setup, dir, options)?)
        .exec())
    .context(msg!("tmux-missing"))
}

//! Proves a lab with the real engine.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use tempfile::TempDir;

use super::{Grader, Setup};
use crate::engine::replay::Player;
use crate::lab::action::Action;
use crate::lab::grade::{CheckReport, Status, grade};
use crate::lab::texts::Context;
use crate::lab::{Check, Lab, Mistake, Step};
use crate::msg;
use crate::text::{Lang, Message};
use crate::workspace::files::{copy_contents, restore_contents};

/// Told of each thing that was proven, or that failed with the reason.
pub type Listener<'a> = &'a mut dyn FnMut(Message, Result<()>);

pub(super) fn checkpoint(workspace: &Path, within: &Path) -> Result<TempDir> {
    let copy = tempfile::Builder::new().prefix("tflab-").tempdir_in(within)?;
    copy_contents(workspace, copy.path()).map(|()| copy)
}

/// Each step must fail before its solution and pass after it, with the earlier ones still passed,
/// and each known mistake must get the message meant for it. An error means that the proof could not go on.
pub fn verify(setup: &Arc<Setup>, listener: Listener) -> Result<()> {
    setup.require_programs()?;
    let lab = &setup.lab;
    listener(msg!("verify-texts"), texts(lab));
    // The space finds commands that do not quote the path.
    let folder = tempfile::Builder::new().prefix("tflab verify-").tempdir()?;
    let mut grader = Grader::open(setup.clone(), folder.path())?;
    let context = grader.context.clone();
    let player = Player { lab, environment: setup.environment()?, context: &context };
    player.play_all(&lab.starter, &[]).context(msg!("verify-starter"))?;
    let mut before = checkpoint(&grader.dir, &std::env::temp_dir())?;
    for (index, step) in lab.steps.iter().enumerate() {
        let label = msg!("verify-step", number = index + 1, id = &step.id);
        let passes_early = grader.check()?.steps[index].status == Status::Passed;
        player.play_all(&step.solution, &[]).context(label.clone())?;
        listener(label, solved(&mut grader, index, passes_early).with_context(|| step.place.to_string()));
        let after = checkpoint(&grader.dir, &std::env::temp_dir())?;
        for (position, check) in step.checks.iter().enumerate() {
            for mistake in &check.mistakes {
                let (start, replay) = match mistake.replay.split_first() {
                    Some((Action::Solution, rest)) => (&after, rest),
                    _ => (&before, &mistake.replay[..]),
                };
                restore_contents(start.path(), &grader.dir)?;
                let outcome = player
                    .play_all(replay, &step.solution)
                    .and_then(|()| diagnosed(&mut grader, (index, position), mistake));
                listener(mistake_label(step, check, mistake), outcome);
            }
        }
        restore_contents(after.path(), &grader.dir)?;
        before = after;
    }
    Ok(())
}

fn mistake_label(step: &Step, check: &Check, mistake: &Mistake) -> Message {
    msg!("verify-mistake", name = format!("{}/{}/{}", step.id, check.id, mistake.id))
}

fn texts(lab: &Lab) -> Result<()> {
    for lang in Lang::ALL {
        ensure!(
            lab.languages().any(|own| own == lang),
            msg!("verify-language", path = format!("{}/lab.md", lang.code()))
        );
        for step in &lab.steps {
            let (text, path) = (step.text(lang), format!("{}/{}.md", lang.code(), step.id));
            let is_whole = ![&text.task, &text.done].iter().any(|part| part.trim().is_empty())
                && !text.hints.is_empty()
                && text.explains_every_failure();
            ensure!(is_whole, msg!("verify-incomplete", path = &path));
            ensure!(text.hints.len() == step.text(Lang::En).hints.len(), msg!("verify-hints", path = &path));
        }
    }
    Ok(())
}

fn solved(grader: &mut Grader, index: usize, passes_early: bool) -> Result<()> {
    ensure!(!passes_early, msg!("verify-passes-early"));
    let report = grader.check()?;
    for step in &report.steps[..=index] {
        if let Some(check) = step.first_open() {
            return Err(
                msg!("verify-not-passed", number = step.number, check = &check.id, detail = &check.detail).into()
            );
        }
    }
    Ok(())
}

fn diagnosed(grader: &mut Grader, (step, check): (usize, usize), mistake: &Mistake) -> Result<()> {
    grader.check()?;
    for lang in Lang::ALL {
        let report =
            grade(&grader.setup.lab, &grader.evidence, &grader.plans, &Context { lang, ..grader.context.clone() });
        let CheckReport { status, mistake: named, detail, .. } = &report.steps[step].checks[check];
        ensure!(
            named.as_ref() == Some(&mistake.id),
            msg!("verify-other-message", status = status.name(), detail = detail)
        );
        ensure!(
            !detail.contains("{{") && !detail.contains(crate::lab::UNFILLED),
            msg!("verify-unfilled", detail = detail)
        );
    }
    Ok(())
}

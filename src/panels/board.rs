//! A class at a glance: learners by steps, and the checks that most are stuck on.

use std::collections::HashSet;
use std::path::Path;

use super::checklist::mark;
use crate::lab::grade::Status;
use crate::msg;
use crate::session::class::{Learner, sticking_points};
use crate::text::{Lang, Line, Role};
use crate::workspace::hand_in::SUFFIX;

const POINTS: usize = 5;

/// What tells the folders apart: their paths without the start and the end that all share.
pub fn short_names(learners: &[Learner]) -> Vec<String> {
    let parts: Vec<Vec<_>> =
        learners.iter().map(|learner| Path::iter(&learner.path).map(|part| part.to_string_lossy()).collect()).collect();
    let shortest = parts.iter().map(Vec::len).min().unwrap_or(0);
    let start =
        (0..shortest.saturating_sub(1)).take_while(|&at| parts.iter().all(|path| path[at] == parts[0][at])).count();
    let end = (1..shortest - start)
        .take_while(|&back| parts.iter().all(|path| path[path.len() - back] == parts[0][parts[0].len() - back]))
        .count();
    let names: Vec<String> = parts.iter().map(|path| path[start..path.len() - end].join("/")).collect();
    let taken: HashSet<&str> = names.iter().map(String::as_str).collect();
    // A hand-in keeps its suffix only beside a folder of the same name.
    let shortened =
        |name: &String| name.strip_suffix(SUFFIX).filter(|bare| !taken.contains(bare)).unwrap_or(name).to_owned();
    names.iter().map(shortened).collect()
}

/// A heading, a row for each learner, and a row with how many have passed each step.
pub fn table(learners: &[Learner], steps: usize, lang: Lang, width: usize) -> Vec<Line> {
    let names: Vec<Line> = short_names(learners).into_iter().map(|name| Line::of(Role::Plain, name)).collect();
    let (first, last) =
        (Line::of(Role::Dim, msg!("board-learner").text(lang)), Line::of(Role::Dim, msg!("board-passed").text(lang)));
    let cell = learners.len().max(steps).to_string().len() + 1;
    let name_width = names
        .iter()
        .chain([&first, &last])
        .map(Line::width)
        .max()
        .unwrap_or(0)
        .min(width.saturating_sub(steps * cell + 8).max(8));
    let row = |name: Line, cells: Vec<Line>| {
        cells.into_iter().fold(name.fitted(name_width).with(Role::Plain, " "), |row, text| {
            row.then(Line::default().padded(cell - text.width())).then(text)
        })
    };
    let numbers = |counts: Vec<usize>| counts.into_iter().map(|count| Line::of(Role::Dim, count.to_string())).collect();
    let mut lines = vec![row(first, numbers((1..=steps).collect()))];
    lines.extend(learners.iter().zip(names).map(|(learner, name)| match &learner.standing {
        None => row(name, vec![mark(Status::Pending); steps]),
        Some(Err(cause)) => row(name, vec![mark(Status::Blocked); steps]).with(Role::Warn, format!("  {cause}")),
        Some(Ok(standing)) => {
            let stuck_at = standing.stuck.as_ref().map(|stuck| stuck.step);
            let cells = standing.steps.iter().zip(1..).map(|(&status, number)| {
                if status == Status::Failed && stuck_at != Some(number) {
                    Line::of(Role::Dim, "·")
                } else {
                    mark(status)
                }
            });
            let label = standing.stuck.as_ref().map(|stuck| Line::marked(Role::Dim, &stuck.label)).unwrap_or_default();
            row(name, cells.collect()).with(Role::Strong, format!("  {}/{steps}  ", standing.passed())).then(label)
        }
    }));
    let passed = |step: usize| {
        learners.iter().filter_map(Learner::graded).filter(|standing| standing.steps[step] == Status::Passed).count()
    };
    lines.push(row(last, numbers((0..steps).map(passed).collect())));
    lines
}

pub fn stuck(learners: &[Learner], lang: Lang, width: usize) -> Vec<Line> {
    let entries = sticking_points(learners).into_iter().take(POINTS).flat_map(|(stuck, count)| {
        let step = Line::of(Role::Dim, msg!("board-step", number = stuck.step).text(lang)).with(Role::Plain, "  ");
        step.then(Line::marked(Role::Plain, &stuck.label))
            .hanging(Line::of(Role::Warn, format!("{count:>3} × ")), width)
    });
    entries.collect()
}

//! `tflab class`.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{Global, Outcome, output, place};
use crate::lab::Lab;
use crate::msg;
use crate::panels::board;
use crate::session::class::{Learner, grade_one, in_parallel, sticking_points};
use crate::text::{Line, Role, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// A lab's name or folder
    lab: String,
    /// The learners' workspaces or hand-ins
    #[arg(required = true, value_name = "DIR")]
    dirs: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Show a live board that opens any learner's view
    #[arg(long, conflicts_with = "format")]
    watch: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Outcome> {
    let setup = place::setup(Some(&arguments.lab), None, global)?;
    if arguments.watch {
        return super::live::board(&setup, &arguments.dirs, global).map(|()| Outcome::Good);
    }
    let mut learners: Vec<Learner> =
        arguments.dirs.iter().map(|path| Learner { path: path.clone(), standing: None }).collect();
    in_parallel(
        learners.len(),
        |index| grade_one(&setup, &arguments.dirs[index]).0,
        |index, standing| learners[index].standing = Some(standing),
    );
    match arguments.format {
        Format::Text => output::lines(global, text(&setup.lab, &learners, global)),
        Format::Json => output::json(&document(&setup.lab, &learners)),
        Format::Csv => output::write(|out| csv(&setup.lab, &learners, out)),
    }?;
    Ok(Outcome::of(learners.iter().all(|learner| learner.graded().is_some_and(|standing| standing.stuck.is_none()))))
}

fn text(lab: &Lab, learners: &[Learner], global: &Global) -> Vec<Line> {
    let (lang, width) = (global.lang(), output::width());
    let mut lines = board::table(learners, lab.steps.len(), lang, width);
    let stuck = board::stuck(learners, lang, width);
    if !stuck.is_empty() {
        lines
            .extend([Line::default(), output::say(global, Role::Strong, msg!("board-stuck"))].into_iter().chain(stuck));
    }
    lines
}

fn error_of(learner: &Learner) -> Option<&String> {
    learner.standing.as_ref()?.as_ref().err()
}

fn document(lab: &Lab, learners: &[Learner]) -> serde_json::Value {
    let learner = |learner: &Learner| {
        let standing = learner.graded();
        let steps = standing.into_iter().flat_map(|standing| &standing.steps).zip(&lab.steps).zip(1..);
        json!({
            "dir": learner.path.to_string_lossy(),
            "passed": standing.map(|standing| standing.passed()),
            "steps": steps.map(|((status, step), number)| json!({"number": number, "id": step.id, "status": status})).collect::<Vec<_>>(),
            "stuck": standing.and_then(|standing| standing.stuck.as_ref()),
            "error": error_of(learner),
        })
    };
    let points = sticking_points(learners).into_iter().map(
        |(stuck, count)| json!({"step": stuck.step, "check": stuck.check, "label": stuck.label, "learners": count}),
    );
    json!({"format_version": 1, "lab": lab.name, "total": lab.steps.len(), "learners": learners.iter().map(learner).collect::<Vec<_>>(), "stuck": points.collect::<Vec<_>>()})
}

/// A spreadsheet would run a cell that starts like a formula.
fn cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

fn csv(lab: &Lab, learners: &[Learner], out: &mut dyn io::Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let steps = lab.steps.iter().zip(1..).map(|(step, number)| format!("{number} {}", step.id));
    writer.write_record(
        ["dir", "passed", "total"]
            .map(str::to_owned)
            .into_iter()
            .chain(steps)
            .chain(["stuck_step", "stuck_check", "detail"].map(str::to_owned)),
    )?;
    for learner in learners {
        let (standing, mut row) = (learner.graded(), vec![learner.path.to_string_lossy().into_owned()]);
        row.extend([
            standing.map(|standing| standing.passed().to_string()).unwrap_or_default(),
            lab.steps.len().to_string(),
        ]);
        row.extend(
            (0..lab.steps.len())
                .map(|index| standing.map_or("blocked", |standing| standing.steps[index].name()).to_owned()),
        );
        let stuck = standing.and_then(|standing| standing.stuck.as_ref());
        row.extend(
            stuck.map_or([String::new(), String::new(), error_of(learner).cloned().unwrap_or_default()], |stuck| {
                [stuck.step.to_string(), stuck.check.clone(), stuck.detail.clone()]
            }),
        );
        writer.write_record(row.iter().map(|text| cell(text)))?;
    }
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}

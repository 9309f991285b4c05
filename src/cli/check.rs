//! `tflab check`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use super::{Global, Outcome, output, place};
use crate::lab::grade::{Report, Status, StepReport};
use crate::msg;
use crate::panels::checklist;
use crate::session::live::Live;
use crate::session::subject::{Picture, Subject};
use crate::session::{Grader, Setup};
use crate::text::{Line, Role, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// A lab's name or folder [default: the lab of the folder]
    lab: Option<String>,
    /// The folder or hand-in to grade [default: the workspace that you are in, else the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Keep checking, and print plain lines on each change, for screen readers and logs
    #[arg(long, conflicts_with = "format")]
    watch: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    lab: &'a str,
    engine: String,
    passed: usize,
    total: usize,
    notices: &'a [String],
    steps: &'a [StepReport],
}

pub fn run(arguments: &Arguments, global: &Global) -> Result<Outcome> {
    let dir = arguments.dir.clone().or_else(place::around_here).unwrap_or_else(|| ".".into());
    ensure!(dir.exists(), msg!("folder-missing", path = &dir.display()));
    let setup = place::setup(arguments.lab.as_deref(), Some(&dir), global)?;
    let mut grader = Grader::open(setup.clone(), &dir)?;
    if arguments.watch {
        return watch(grader, global).map(|()| Outcome::Good);
    }
    let report = grader.check()?;
    match arguments.format {
        Format::Text => output::lines(global, text(&setup, &report)),
        Format::Json => output::json(&Document {
            format_version: 1,
            lab: &setup.lab.name,
            engine: setup.engine.dialect.to_string(),
            passed: report.passed(),
            total: report.steps.len(),
            notices: &report.notices,
            steps: &report.steps,
        }),
        Format::Junit => {
            let xml = junit(&setup.lab.name, &report).to_string()?;
            output::write(|out| out.write_all(xml.as_bytes()))
        }
    }?;
    Ok(Outcome::of(report.first_open().is_none()))
}

/// Prints only what is new, in words and with no cursor movement. It ends when its reader does.
fn watch(grader: Grader, global: &Global) -> Result<()> {
    let lang = global.lang();
    grader.setup.environment()?;
    let mut live = Live::start(Subject::lab(grader), None)?;
    let mut said: Vec<String> = Vec::new();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        while let Some(Picture { report: Some(report), trouble, stale_steps, .. }) = live.next().await {
            let passed = report.passed() - stale_steps.len();
            let mut lines = vec![msg!("plain-progress", passed = passed, total = report.steps.len()).text(lang)];
            lines.extend(trouble.map(|trouble| trouble.located().text(lang)).into_iter().chain(report.notices.clone()));
            for step in report.steps.iter().filter(|step| !stale_steps.contains(&step.number)) {
                lines.push(
                    msg!("plain-step", number = step.number, title = &step.title, status = step.status.name())
                        .text(lang),
                );
            }
            lines.extend(
                report
                    .first_open()
                    .and_then(StepReport::first_open)
                    .map(|check| msg!("plain-next", label = &check.label, detail = &check.detail).text(lang)),
            );
            if lines
                .iter()
                .filter(|line| !said.contains(line))
                .try_for_each(|line| writeln!(std::io::stdout(), "{}", printable(line)))
                .is_err()
            {
                break;
            }
            said = lines;
        }
    });
    Ok(())
}

/// Every step, with the checks of those that have been begun, and of the next one.
fn text(setup: &Setup, report: &Report) -> Vec<Line> {
    let width = output::width();
    let score = format!("  {}/{}", report.passed(), report.steps.len());
    let mut lines = vec![
        Line::of(Role::Strong, &setup.lab.text(setup.lang).title)
            .with(Role::Accent, score)
            .with(Role::Dim, format!("  {}", setup.engine.dialect)),
    ];
    lines.extend(
        report
            .notices
            .iter()
            .flat_map(|notice| Line::of(Role::Warn, notice).hanging(Line::of(Role::Warn, "! "), width)),
    );
    let next = report.first_open().map(|step| step.number);
    for step in &report.steps {
        lines.push(checklist::mark(step.status).with(Role::Plain, format!(" {} {}", step.number, step.title)));
        let is_begun = step
            .checks
            .iter()
            .any(|check| matches!(check.status, Status::Passed | Status::Blocked) || check.mistake.is_some());
        if step.status != Status::Passed && (is_begun || next == Some(step.number)) {
            let checks = step
                .checks
                .iter()
                .flat_map(|check| checklist::check(check, true, width - 4, |role, text| Line::of(role, text)));
            lines.extend(checks.map(|line| Line::default().padded(4).then(line)));
        }
    }
    lines
}

fn junit(lab: &str, report: &Report) -> quick_junit::Report {
    let mut suite = TestSuite::new(lab);
    for step in &report.steps {
        let mut status = match step.status {
            Status::Passed => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        if let Some(first) = step.first_open() {
            let open = step
                .checks
                .iter()
                .filter(|check| check.status != Status::Passed)
                .map(|check| format!("{}: {}", check.label, check.detail));
            status
                .set_message(&first.label)
                .set_description(report.notices.iter().cloned().chain(open).collect::<Vec<_>>().join("\n"));
        }
        let mut case = TestCase::new(format!("{} {}", step.number, step.title), status);
        case.set_classname(lab);
        suite.add_test_case(case);
    }
    let mut document = quick_junit::Report::new("tflab");
    document.add_test_suite(suite);
    document
}

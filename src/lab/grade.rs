//! Grades a workspace as it is: no history, and each step on its own.

use serde::Serialize;

use super::answers::Answers;
use super::evidence::{Evidence, PlanRequest, PlanResults};
use super::scope::LabScope;
use super::texts::{CheckText, Context};
use super::{Check, FactKind, Lab, Step, Test};
use crate::msg;
use crate::snapshot::Trouble;
use crate::terraform::source::Problem;
use crate::terraform::syntax::Expr;
use crate::terraform::value::Value;
use crate::text::{Message, printable};

/// From best to worst. A step has the worst status of its checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    /// An engine check that is not run until the step's other checks hold.
    Waiting,
    /// The engine is still running.
    Pending,
    /// Something could not be read or run.
    Blocked,
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub steps: Vec<StepReport>,
    /// Trouble that is no single step's.
    pub notices: Vec<String>,
    /// The plans that the steps are ready for, whether or not they have been run.
    pub plans: Vec<PlanRequest>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepReport {
    pub number: usize,
    pub id: String,
    pub title: String,
    pub status: Status,
    pub checks: Vec<CheckReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CheckReport {
    pub id: String,
    pub label: String,
    pub status: Status,
    pub detail: String,
    pub mistake: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Pending => "pending",
            Status::Waiting | Status::Blocked => "blocked",
            Status::Failed => "failed",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl Report {
    pub fn passed(&self) -> usize {
        self.steps.iter().filter(|step| step.status == Status::Passed).count()
    }

    pub fn first_open(&self) -> Option<&StepReport> {
        self.steps.iter().find(|step| step.status != Status::Passed)
    }
}

impl StepReport {
    /// The one thing to look at next.
    pub fn first_open(&self) -> Option<&CheckReport> {
        self.checks.iter().find(|check| check.status > Status::Waiting)
    }
}

impl CheckReport {
    pub fn position(&self) -> Option<String> {
        Some(format!("{}:{}", printable(self.file.as_ref()?), self.line?))
    }

    fn block(&mut self, gap: &Problem, context: &Context) {
        (self.file, self.line) = (Some(gap.place.path().to_owned()), gap.place.has_text().then(|| gap.place.line()));
        self.settle(Status::Blocked, gap.located_with_fix(context.lang));
    }

    fn settle(&mut self, status: Status, detail: String) {
        (self.status, self.detail) = (status, printable(&detail).into_owned());
    }

    fn point_at(&mut self, fact: &Value) {
        self.file = fact.get("file").and_then(Value::as_str).map(str::to_owned);
        self.line = fact.get("line").and_then(|line| line.text()?.parse().ok());
    }
}

pub fn grade(lab: &Lab, evidence: &[Evidence], plans: &PlanResults, context: &Context) -> Report {
    let scope = LabScope::new(lab, evidence, plans, context);
    let mut report = Report {
        notices: outside_environment(&scope).map(|notice| notice.text(context.lang)).into_iter().collect(),
        ..Report::default()
    };
    report.steps = lab
        .steps
        .iter()
        .enumerate()
        .map(|(index, step)| grade_step(&scope, index + 1, step, &mut report.plans))
        .collect();
    report
}

/// A locked version that the lab's mirror lacks can only have come from somewhere else.
fn outside_environment(scope: &LabScope) -> Option<Message> {
    let in_folders = scope
        .lab
        .facts
        .iter()
        .zip(scope.evidence)
        .filter(|(fact, _)| matches!(fact.kind, FactKind::Root { revision: None, .. }));
    let mut entries =
        in_folders.filter_map(|(_, evidence)| evidence.analysis()?.root.lock()).flat_map(|lock| &lock.entries);
    let (provider, locked) = entries.find(|(provider, locked)| {
        let mut packages = scope.lab.packages.iter().filter(|package| package.address == **provider).peekable();
        packages.peek().is_some() && packages.all(|package| package.version != locked.version)
    })?;
    Some(msg!(
        "outside-environment",
        path = locked.place.path(),
        provider = provider.without_host(),
        version = &locked.version,
        line = &scope.context.entry_line,
        command = scope.context.flavor.command()
    ))
}

fn grade_step(scope: &LabScope, number: usize, step: &Step, wanted: &mut Vec<PlanRequest>) -> StepReport {
    let text = step.text(scope.context.lang);
    let needs_engine =
        |check: &Check| check.reads.iter().any(|&index| matches!(scope.evidence[index], Evidence::Plan(_)));
    let blank = |check: &Check| CheckReport {
        id: check.id.clone(),
        label: scope.context.fill(text.label(&check.id)),
        status: Status::Waiting,
        detail: String::new(),
        mistake: None,
        file: None,
        line: None,
    };
    let mut checks: Vec<CheckReport> = step.checks.iter().map(blank).collect();
    for (check, report) in step.checks.iter().zip(&mut checks).filter(|(check, _)| !needs_engine(check)) {
        judge(scope, check, &text.checks[&check.id], report);
    }
    let ready = checks.iter().all(|check| check.status <= Status::Waiting);
    for (check, report) in step.checks.iter().zip(&mut checks).filter(|(check, _)| needs_engine(check)) {
        if holds_without_plans(scope, check) {
            report.status = Status::Passed;
        } else if !ready {
            report.detail = msg!("check-waiting").text(scope.context.lang);
        } else if has_plans(scope, check, report, wanted) {
            judge(scope, check, &text.checks[&check.id], report);
        }
    }
    let status = checks.iter().map(|check| check.status).max().unwrap_or(Status::Passed);
    StepReport { number, id: step.id.clone(), title: scope.context.fill(&text.title), status, checks }
}

/// A condition such as `moved_on || plan.dev.clean` may need no engine at all.
fn holds_without_plans(scope: &LabScope, check: &Check) -> bool {
    matches!(&check.test, Test::Condition(condition) if scope.evaluate_without_plans(condition) == Some(true.into()))
}

/// Asks for the check's plans. Where one has no answer, the report says why.
fn has_plans(scope: &LabScope, check: &Check, report: &mut CheckReport, wanted: &mut Vec<PlanRequest>) -> bool {
    let lang = scope.context.lang;
    for evidence in check.reads.iter().map(|&index| &scope.evidence[index]) {
        match evidence {
            Evidence::Plan(Err(refusal)) => report.block(refusal, scope.context),
            Evidence::Plan(Ok(request)) => {
                wanted.extend((!wanted.contains(request)).then(|| request.clone()));
                match scope.plans.get(&request.key) {
                    Some(Err(cause)) => report.settle(Status::Blocked, cause.text(lang)),
                    None if report.status == Status::Waiting => report.settle(
                        Status::Pending,
                        (if request.must_wait { msg!("check-engine-busy") } else { msg!("check-pending") }).text(lang),
                    ),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    report.status == Status::Waiting
}

fn judge(scope: &LabScope, check: &Check, text: &CheckText, report: &mut CheckReport) {
    let context = scope.context;
    let target = check.at.as_deref().and_then(|at| first_that_exists(scope, at)).unwrap_or(Value::NULL);
    let built_in = target.get("problem").and_then(Value::as_str).map(str::to_owned);
    report.point_at(&target);
    let (verdict, row) = match &check.test {
        Test::Condition(condition) => (scope.evaluate(condition).unwrap_or(false.into()), None),
        Test::Answers { file, expect } => match (scope.evaluate(file).unwrap_or(Value::NULL), scope.evaluate(expect)) {
            (file, _) if file.get("exists") == Some(&false.into()) => (false.into(), None),
            (file, Some(expect)) if file.is_known() && expect.is_known() => {
                let [path, content] =
                    ["file", "text"].map(|name| file.get(name).and_then(Value::as_str).unwrap_or_default());
                let wrong = Answers::parse(content).judge(path, &expect).err();
                (wrong.is_none().into(), wrong)
            }
            (_, Some(_)) => (Value::Unknown, None),
            // The work that the answers come from is not there yet.
            (_, None) => (false.into(), None),
        },
    };
    match verdict {
        Value::Bool(true) => report.status = Status::Passed,
        Value::Unknown => explain_unknown(scope, check, report),
        _ => {
            report.line = row.as_ref().and_then(|row| row.line).or(report.line);
            let mistake = check.mistakes.iter().find(|mistake| scope.evaluate(&mistake.when) == Some(true.into()));
            if let Some(place) = mistake.and_then(|mistake| first_that_exists(scope, mistake.at.as_deref()?)) {
                report.point_at(&place);
            }
            report.mistake = mistake.map(|mistake| mistake.id.clone());
            let advice = || scope.word(&text.failure);
            let detail = match (mistake, built_in, row) {
                (Some(mistake), _, _) => scope.word(&text.mistakes[&mistake.id]),
                (None, Some(problem), _) => problem,
                (None, None, Some(row)) => format!("{} {}", row.message.text(context.lang), advice()).trim().to_owned(),
                (None, None, None) => advice(),
            };
            report.settle(Status::Failed, detail);
        }
    }
}

/// `at` is one fact or a list of them to try in turn, since the first may be what is missing.
fn first_that_exists(scope: &LabScope, at: &Expr) -> Option<Value> {
    let candidates =
        if let crate::terraform::syntax::ExprKind::Tuple(items) = &at.kind { items } else { std::slice::from_ref(at) };
    candidates.iter().filter_map(|candidate| scope.evaluate(candidate)).find_map(|value| match value {
        Value::String(path) => Some(Value::object([("file", Value::String(path))])),
        _ => value.get("file").is_some().then_some(value),
    })
}

fn explain_unknown(scope: &LabScope, check: &Check, report: &mut CheckReport) {
    let read = || check.reads.iter().map(|&index| &scope.evidence[index]);
    let unread_module = || {
        read()
            .filter_map(Evidence::analysis)
            .flat_map(|analysis| &analysis.root.tree.nodes)
            .filter(|node| node.module.is_none())
            .find_map(|node| {
                let (Trouble::Stale(cause) | Trouble::Invalid(cause) | Trouble::Unknown(cause)) =
                    node.trouble.as_ref()?;
                Some(node.call()?.place.unread(cause.clone()))
            })
    };
    let bad_constraint = || {
        let mut modules = read().filter_map(Evidence::analysis).flat_map(|analysis| analysis.root.tree.distinct());
        modules.find_map(|(_, module)| module.bad_constraint())
    };
    match read().find_map(Evidence::gap).or_else(bad_constraint).cloned().or_else(unread_module) {
        Some(gap) => report.block(&gap, scope.context),
        None => report.settle(Status::Blocked, msg!("check-unknown").text(scope.context.lang)),
    }
}

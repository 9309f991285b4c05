//! Runs a plan without writing in the workspace, taking its lock, or running anything from it.

use std::path::Path;
use std::process::Stdio;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Deserialize;
use tokio::io::AsyncReadExt;

use super::Environment;
use super::supervisor::Supervisor;
use crate::lab::evidence::{PlanError, PlanOutcome, PlanRequest};
use crate::msg;
use crate::terraform::installed::Manifest;
use crate::text::Message;

const OUTPUT_BYTES: u64 = 32 << 20;

/// Errors that are about the engine or a provider's process, and are never the learner's doing.
const BREAKDOWNS: [&str; 7] = [
    "Plugin did not respond",
    "Failed to load plugin schemas",
    "Plugin error",
    "Request cancelled",
    "Operation cancelled",
    "Error acquiring the state lock",
    "failed to instantiate provider",
];

/// The part of a `-json` line that tflab reads. A diagnostic's detail and values are left out on purpose.
#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    diagnostic: Option<Diagnostic>,
    change: Option<PlannedChange>,
}

#[derive(Deserialize)]
struct Diagnostic {
    severity: String,
    summary: String,
    range: Option<serde_json::Value>,
}

#[derive(Deserialize)]
struct PlannedChange {
    action: String,
    resource: serde_json::Value,
}

/// Dropping the future ends the engine and its providers. The error says why there is no answer.
pub async fn run(environment: &Environment, workspace: &Path, request: &PlanRequest) -> Result<PlanOutcome, Message> {
    let seconds = environment.timeout.as_secs() as usize;
    let finished = tokio::time::timeout(environment.timeout, execute(environment, workspace, request))
        .await
        .map_err(|_| msg!("plan-timeout", seconds = seconds))?;
    let (code, output) = finished.map_err(|error| msg!("plan-not-started", cause = &error))?;
    interpret(code, &output)
}

async fn execute(
    environment: &Environment,
    workspace: &Path,
    request: &PlanRequest,
) -> std::io::Result<(Option<i32>, Vec<u8>)> {
    let private = tempfile::Builder::new().prefix("tflab-").tempdir()?;
    std::fs::create_dir(private.path().join("modules"))?;
    std::fs::write(
        private.path().join("modules/modules.json"),
        serde_json::to_vec(&Manifest { modules: Some(request.modules.clone()) })?,
    )?;
    let supervisor = Supervisor::new(Some(private.path()))?;
    let mut command = std::process::Command::new(&environment.engine.path);
    command
        .args(["plan", "-lock=false", "-input=false", "-detailed-exitcode", "-json"])
        .args(&request.arguments)
        .current_dir(workspace.join(&request.dir));
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        ["TF_", "TOFU_", "OTEL_", "TERRAFORM_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
    }) {
        command.env_remove(name);
    }
    command.env("TF_DATA_DIR", private.path()).env("TMPDIR", private.path()).env("TF_WORKSPACE", &request.workspace);
    command.env("TF_CLI_CONFIG_FILE", &environment.mirror.plan_configuration).env("CHECKPOINT_DISABLE", "1");
    supervisor.adopt(&mut command).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = tokio::process::Command::from(command).spawn()?;
    #[cfg(target_os = "linux")]
    limit_memory(child.id());
    let mut output = Vec::new();
    if let Some(stdout) = child.stdout.take() {
        stdout.take(OUTPUT_BYTES).read_to_end(&mut output).await?;
    }
    Ok((child.wait().await?.code(), output))
}

/// A `for_each` key is a value too, and `file()` can put anything into it.
fn without_keys(text: &str) -> String {
    static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\["(\\.|[^"\\])*"\]"#).expect("the pattern is valid"));
    KEY.replace_all(text, "[…]").into_owned()
}

/// `file("/dev/zero")` would take all of the machine's memory before the timeout came.
#[cfg(target_os = "linux")]
fn limit_memory(engine: Option<u32>) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    const BYTES: Option<u64> = Some(2 << 30);
    if let Some(pid) = engine.and_then(|id| Pid::from_raw(id as i32)) {
        prlimit(Some(pid), Resource::Data, Rlimit { current: BYTES, maximum: BYTES }).ok();
    }
}

/// The exit status alone is no verdict: Terraform can print an error and exit 0.
fn interpret(code: Option<i32>, output: &[u8]) -> Result<PlanOutcome, Message> {
    let (mut outcome, mut finished) = (PlanOutcome::default(), false);
    for event in output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Event>(line).ok()) {
        finished |= event.kind == "change_summary";
        if let Some(change) = event.change.filter(|change| event.kind == "planned_change" && change.action != "noop") {
            outcome.changes.push((without_keys(change.resource["addr"].as_str().unwrap_or_default()), change.action));
        }
        if let Some(Diagnostic { summary, range, .. }) =
            event.diagnostic.filter(|diagnostic| diagnostic.severity == "error")
        {
            let position = range.and_then(|range| {
                Some((range["filename"].as_str()?.to_owned(), range["start"]["line"].as_u64()? as usize))
            });
            let summary = without_keys(summary.lines().next().unwrap_or_default()).chars().take(120).collect();
            outcome.errors.push(PlanError { summary, position: position.filter(|(file, _)| !file.starts_with('<')) });
        }
    }
    if let Some(breakdown) =
        outcome.errors.iter().find(|error| BREAKDOWNS.iter().any(|words| error.summary.contains(words)))
    {
        return Err(msg!("plan-broke-down", summary = &breakdown.summary));
    }
    outcome.changes.sort();
    match code {
        Some(0..=2) if !outcome.errors.is_empty() => Ok(outcome),
        Some(code @ (0 | 2)) if finished => Ok(PlanOutcome { clean: code == 0, ..outcome }),
        Some(code) => Err(msg!("plan-died", code = &code)),
        None => Err(msg!("plan-killed")),
    }
}

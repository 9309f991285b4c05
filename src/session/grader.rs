//! Grades one workspace. The live view, `check`, `class` and `lab verify` all go through here.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use tempfile::TempDir;

use super::Setup;
use crate::engine::plan;
use crate::lab::evidence::{Evidence, PlanOutcome, PlanRequest, PlanResults};
use crate::lab::grade::{Report, grade};
use crate::lab::texts::Context;
use crate::msg;
use crate::snapshot::Operation;
use crate::text::Message;
use crate::workspace::{Reader, hand_in};

/// How long a single check waits for the learner's apply to end.
const APPLY_PATIENCE: Duration = Duration::from_secs(3);

pub struct Grader {
    pub setup: Arc<Setup>,
    pub dir: PathBuf,
    pub context: Context,
    pub reader: Reader,
    pub evidence: Vec<Evidence>,
    pub plans: PlanResults,
    /// Where a hand-in was unpacked.
    _unpacked: Option<TempDir>,
}

impl Grader {
    /// `path` is a folder or a hand-in.
    pub fn open(setup: Arc<Setup>, path: &Path) -> Result<Grader> {
        let unpacked = (path.exists() && !path.is_dir()).then(|| hand_in::unpack(path)).transpose()?;
        let dir = unpacked
            .as_ref()
            .map_or(path, TempDir::path)
            .canonicalize()
            .with_context(|| msg!("folder-missing", path = &path.display()))?;
        let (context, reader) = (setup.context(&dir), Reader::confined_to(dir.clone()));
        Ok(Grader { setup, dir, context, reader, evidence: Vec::new(), plans: PlanResults::new(), _unpacked: unpacked })
    }

    /// Reads whatever the reader has marked as changed.
    pub fn look(&mut self) {
        self.evidence = self.reader.evidence(&self.setup.lab, &self.setup.engine.dialect, &self.evidence);
    }

    pub fn report(&self) -> Report {
        grade(&self.setup.lab, &self.evidence, &self.plans, &self.context)
    }

    pub fn plan_requests(&self) -> impl Iterator<Item = &PlanRequest> {
        self.evidence
            .iter()
            .filter_map(|evidence| if let Evidence::Plan(Ok(request)) = evidence { Some(request) } else { None })
    }

    fn busy(&self) -> Option<Operation> {
        self.evidence.iter().filter_map(Evidence::analysis).find_map(|analysis| analysis.root.busy)
    }

    /// Grades the folder as it is now, and waits for the engine, so that no step is left pending.
    pub fn check(&mut self) -> Result<Report> {
        let patience = Instant::now() + APPLY_PATIENCE;
        // A plan during which the files changed says nothing about them.
        for attempts_left in (0..3).rev() {
            self.reader.poll(true);
            self.look();
            while self.busy() == Some(Operation::Apply) && Instant::now() < patience {
                std::thread::sleep(Duration::from_millis(20));
                self.reader.poll(true);
                self.look();
            }
            let report = self.report();
            let wanted: Vec<&PlanRequest> =
                report.plans.iter().filter(|request| !self.plans.contains_key(&request.key)).collect();
            if wanted.is_empty() {
                return Ok(report);
            }
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            let results = runtime.block_on(futures_util::future::join_all(
                wanted.iter().map(|request| self.setup.plan(&self.dir, request)),
            ));
            let keyed = wanted.iter().map(|request| request.key).zip(results);
            match self.reader.poll(false) {
                false => return Ok((self.plans.extend(keyed), self.report()).1),
                true if attempts_left == 0 => {
                    self.plans.extend(keyed.map(|(key, _)| (key, Err(msg!("plan-outdated")))))
                }
                true => {}
            }
        }
        Ok(self.report())
    }
}

impl Setup {
    pub async fn plan(&self, workspace: &Path, request: &PlanRequest) -> Result<PlanOutcome, Message> {
        let environment = self.environment().map_err(|error| msg!("plan-not-started", cause = &error))?;
        plan::run(environment, workspace, request).await
    }
}

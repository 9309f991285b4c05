//! Grades many workspaces at once. One that is broken or hangs does not hold up the others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::{Grader, Setup};
use crate::lab::grade::{Report, Status};
use crate::workspace::Footprint;

/// A workspace that takes longer than this is probably waiting, not working, so its core goes to the next.
const SLOW: Duration = Duration::from_secs(2);
/// However many of them hang, no more than this many are under way for each core.
const MOST_PER_CORE: usize = 8;

/// What a class keeps of one report.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub steps: Vec<Status>,
    /// The first check that does not hold, in the first step that has not passed.
    pub stuck: Option<Stuck>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stuck {
    pub step: usize,
    pub check: String,
    pub label: String,
    pub detail: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Learner {
    pub path: PathBuf,
    /// `None` until it is graded. The error says why there is no report.
    pub standing: Option<Result<Standing, String>>,
}

impl Standing {
    pub fn of(report: &Report) -> Standing {
        let stuck = report.first_open().and_then(|step| {
            let check = step.first_open()?;
            Some(Stuck {
                step: step.number,
                check: check.id.clone(),
                label: check.label.clone(),
                detail: check.detail.clone(),
            })
        });
        Standing { steps: report.steps.iter().map(|step| step.status).collect(), stuck }
    }

    pub fn passed(&self) -> usize {
        self.steps.iter().filter(|status| **status == Status::Passed).count()
    }
}

impl Learner {
    pub fn graded(&self) -> Option<&Standing> {
        self.standing.as_ref()?.as_ref().ok()
    }
}

/// The checks that learners are stuck on, with how many are on each, the most first.
pub fn sticking_points(learners: &[Learner]) -> Vec<(&Stuck, usize)> {
    let mut counts: BTreeMap<(usize, &str), (&Stuck, usize)> = BTreeMap::new();
    for stuck in learners.iter().filter_map(|learner| learner.graded()?.stuck.as_ref()) {
        counts.entry((stuck.step, &stuck.check)).or_insert((stuck, 0)).1 += 1;
    }
    let mut points: Vec<_> = counts.into_values().collect();
    points.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    points
}

/// The standing, and what it was worked out from.
pub fn grade_one(setup: &Arc<Setup>, path: &Path) -> (Result<Standing, String>, Footprint) {
    let mut footprint = Footprint::of(path);
    let graded = Grader::open(setup.clone(), path).and_then(|mut grader| {
        let report = grader.check()?;
        if path.is_dir() {
            footprint = grader.reader.footprint();
        }
        Ok(Standing::of(&report))
    });
    (graded.map_err(|error| format!("{error:#}")), footprint)
}

/// Runs `work` on each index, as many at a time as there are cores, and hands over each result as it comes.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync, mut deliver: impl FnMut(usize, T)) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (sender, results) = mpsc::channel();
    let (mut running, mut waiting): (BTreeMap<usize, Instant>, _) = (BTreeMap::new(), (0..count).peekable());
    std::thread::scope(|scope| {
        while waiting.peek().is_some() || !running.is_empty() {
            let has_room = running.values().filter(|started| started.elapsed() < SLOW).count() < cores
                && running.len() < MOST_PER_CORE * cores;
            if let Some(index) = waiting.next_if(|_| has_room) {
                let (sender, work) = (sender.clone(), &work);
                let job = move || {
                    sender.send((index, std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(index))))).ok()
                };
                std::thread::Builder::new()
                    .stack_size(crate::STACK_BYTES)
                    .spawn_scoped(scope, job)
                    .expect("threads can be started");
                running.insert(index, Instant::now());
            } else if let Ok((index, result)) = results.recv_timeout(SLOW / 8) {
                running.remove(&index);
                result.into_iter().for_each(|result| deliver(index, result));
            }
        }
    });
}

/// Grades each folder, and again whenever something that its grade depends on changes, until the receiver is dropped.
///
/// A class can have more folders than the system has watches, and is often on a network mount, so this polls.
pub fn follow(setup: Arc<Setup>, paths: Vec<PathBuf>) -> UnboundedReceiver<(usize, Result<Standing, String>)> {
    let (sender, standings) = unbounded_channel();
    // Each slot is empty while its folder is being graded.
    let slots: Arc<Vec<Mutex<Option<Footprint>>>> =
        Arc::new(paths.iter().map(|_| Mutex::new(Some(Footprint::default()))).collect());
    let paths = Arc::new(paths);
    std::thread::spawn(move || {
        while !sender.is_closed() {
            let take_if_changed = |index: &usize| {
                slots[*index].lock().is_ok_and(|mut slot| slot.take_if(|footprint| footprint.has_changed()).is_some())
            };
            let changed: Vec<usize> = (0..paths.len()).filter(take_if_changed).collect();
            let (setup, paths, slots, sender) = (setup.clone(), paths.clone(), slots.clone(), sender.clone());
            // On a thread of its own, so that a workspace that hangs does not hold up the next round.
            std::thread::spawn(move || {
                in_parallel(
                    changed.len(),
                    |job| grade_one(&setup, &paths[changed[job]]),
                    |job, (standing, footprint)| {
                        slots[changed[job]].lock().map(|mut slot| *slot = Some(footprint)).ok();
                        sender.send((changed[job], standing)).ok();
                    },
                );
            });
            std::thread::sleep(Duration::from_secs(1));
        }
    });
    standings
}

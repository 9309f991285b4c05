//! Keeps a picture current. A thread reads and grades; the caller's runtime runs the plans that it asks for.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::task::AbortHandle;

use super::Setup;
use super::subject::{Picture, Subject};
use crate::lab::evidence::{PlanOutcome, PlanRequest};
use crate::snapshot::Operation;
use crate::text::Message;
use crate::workspace::{Change, Watcher};

/// For mounts that send no events.
const POLL: Duration = Duration::from_secs(2);
/// With no watches, or while an engine holds the lock and may be killed without a sign.
const QUICK_POLL: Duration = Duration::from_millis(300);
/// How long a file may be gone, empty or half written before that is shown. The next event ends the wait.
const GRACE: Duration = Duration::from_millis(40);
/// A look during which files changed may mix the old with the new. However slow, it is tried this many times.
const LOOKS: usize = 3;
/// While the view takes no pictures, news past this much is dropped, the oldest first.
const KEPT_NEWS: usize = 100;
/// Plans that are no longer wanted are kept up to this many, since learners undo their edits.
const KEPT_PLANS: usize = 64;

pub enum Command {
    WhatIf(String),
    ShowRoot(String),
    /// Runs the plans again that gave no answer.
    Retry,
}

enum Input {
    Command(Command),
    Event(notify::Event),
    Planned(u64, Result<PlanOutcome, Message>),
    Stop,
}

/// A plan's key, and how many results have been thrown away as outdated.
type RunId = (u64, usize);
type Update = (Picture, Vec<(RunId, PlanRequest)>);

pub struct Live {
    inputs: mpsc::Sender<Input>,
    /// Only the newest is kept, so that nothing piles up while another program has the terminal.
    latest: Arc<Mutex<Option<Update>>>,
    bell: Receiver<()>,
    lab: Option<(Arc<Setup>, PathBuf)>,
    runs: HashMap<RunId, AbortHandle>,
}

impl Live {
    /// `root` is the folder that a lab's panels show at first.
    pub fn start(mut subject: Subject, root: Option<String>) -> std::io::Result<Live> {
        let ((inputs, queue), (ringer, bell), latest) = (mpsc::channel(), channel(1), Arc::default());
        let publisher = (Arc::clone(&latest), ringer);
        let (lab, events) = (subject.grader().map(|grader| (grader.setup.clone(), grader.dir.clone())), inputs.clone());
        subject.request.dir = root.unwrap_or(subject.request.dir);
        std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(move || {
            let watcher = Watcher::new(move |event| drop(events.send(Input::Event(event))));
            Worker {
                subject,
                watcher,
                queue,
                publisher,
                discarded: 0,
                must_publish: true,
                results: Vec::new(),
                busy: None,
            }
            .run()
        })?;
        Ok(Live { inputs, latest, bell, lab, runs: HashMap::new() })
    }

    pub fn send(&self, command: Command) {
        self.inputs.send(Input::Command(command)).ok();
    }

    /// For when the runtime is about to stand still, since the plans under way would run out of time.
    pub fn restart_plans(&mut self) {
        self.runs.drain().for_each(|(_, run)| run.abort());
        self.send(Command::Retry);
    }

    /// The newest picture, with the news of any that it overtook. `None` if the worker has died.
    pub async fn next(&mut self) -> Option<Picture> {
        let (picture, wanted) = loop {
            self.bell.recv().await?;
            if let Some(update) = self.latest.lock().ok()?.take() {
                break update;
            }
        };
        self.runs.extract_if(|id, _| !wanted.iter().any(|(own, _)| own == id)).for_each(|(_, run)| run.abort());
        for ((id, request), (setup, dir)) in wanted.into_iter().zip(self.lab.iter().cycle().cloned()) {
            let inputs = self.inputs.clone();
            let run = async move { inputs.send(Input::Planned(request.key, setup.plan(&dir, &request).await)).ok() };
            self.runs.entry(id).or_insert_with(|| tokio::spawn(run).abort_handle());
        }
        Some(picture)
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.runs.values().for_each(AbortHandle::abort);
        self.inputs.send(Input::Stop).ok();
    }
}

struct Worker {
    subject: Subject,
    watcher: Watcher,
    queue: mpsc::Receiver<Input>,
    publisher: (Arc<Mutex<Option<Update>>>, Sender<()>),
    discarded: usize,
    must_publish: bool,
    results: Vec<(u64, Result<PlanOutcome, Message>)>,
    busy: Option<Operation>,
}

/// Each method gives `None` once the view has gone.
impl Worker {
    fn run(mut self) -> Option<()> {
        loop {
            let changes = self.settle()?;
            self.publish(&changes)?;
            let was_partial = self.watcher.is_partial;
            let may_have_missed = self.watcher.follow(self.subject.reader()) && self.subject.reader().poll(true);
            self.must_publish |= was_partial != self.watcher.is_partial;
            if may_have_missed || self.must_publish {
                continue;
            }
            let interval = if self.busy.is_some() || self.watcher.is_partial { QUICK_POLL } else { POLL };
            while !self.wait(Instant::now() + interval)? && !self.subject.reader().poll(true) && self.busy.is_none() {}
        }
    }

    /// Looks until the files hold still, or for as long as is fair.
    fn settle(&mut self) -> Option<Vec<Change>> {
        let deadline = Instant::now() + GRACE;
        let mut changes: BTreeMap<String, Change> = BTreeMap::new();
        for looks in 1.. {
            changes.extend(self.subject.look().into_iter().map(|change| (change.path.clone(), change)));
            let in_flux = changes.values().any(|change| change.in_flux && super::feed::is_newsworthy(&change.path));
            let is_late = Instant::now() >= deadline;
            if is_late && looks >= LOOKS
                || !(self.subject.reader().poll(false) || in_flux && !is_late && self.wait(deadline)?)
            {
                break;
            }
        }
        Some(changes.into_values().collect())
    }

    /// Takes inputs until one matters and no more are queued. Returns false at the deadline.
    fn wait(&mut self, deadline: Instant) -> Option<bool> {
        let mut matters = false;
        loop {
            let patience = if matters { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) };
            let Some(input) = self.queue.recv_timeout(patience).ok() else { return Some(matters) };
            self.must_publish |= !matches!(input, Input::Event(_));
            match input {
                Input::Stop => return None,
                Input::Event(event) => matters |= self.watcher.take(&event, self.subject.reader()),
                Input::Planned(key, result) => self.results.push((key, result)),
                Input::Command(Command::WhatIf(line)) => self.subject.request.invocation.what_if = line,
                Input::Command(Command::ShowRoot(dir)) => self.subject.request.dir = dir,
                Input::Command(Command::Retry) => {
                    self.subject.grader().into_iter().for_each(|grader| grader.plans.retain(|_, result| result.is_ok()))
                }
            }
            matters |= self.must_publish;
            if Instant::now() >= deadline {
                return Some(matters);
            }
        }
    }

    fn publish(&mut self, changes: &[Change]) -> Option<()> {
        let busy = self.subject.busy();
        let busy_changed = std::mem::replace(&mut self.busy, busy) != busy;
        if !std::mem::take(&mut self.must_publish) && changes.is_empty() && !busy_changed {
            return Some(());
        }
        for (key, result) in std::mem::take(&mut self.results) {
            // A plan counts only if what it read is still what is there, and no engine was writing it.
            match self
                .subject
                .grader()
                .filter(|grader| grader.plan_requests().any(|request| request.key == key && !request.must_wait))
            {
                Some(grader) => drop(grader.plans.insert(key, result)),
                None => self.discarded += 1,
            }
        }
        let mut picture = Picture { is_polling: self.watcher.is_partial, ..self.subject.picture(changes) };
        let mut wanted = Vec::new();
        if let Some((grader, report)) = self.subject.grader().zip(picture.report.as_ref()) {
            let has_room = grader.plans.len() <= KEPT_PLANS;
            grader.plans.retain(|key, result| {
                has_room && result.is_ok() || report.plans.iter().any(|request| request.key == *key)
            });
            let open =
                report.plans.iter().filter(|request| !request.must_wait && !grader.plans.contains_key(&request.key));
            wanted.extend(open.map(|request| ((request.key, self.discarded), request.clone())));
        }
        let (latest, bell) = &self.publisher;
        let mut latest = latest.lock().ok()?;
        picture.news.splice(0..0, latest.take().into_iter().flat_map(|(overtaken, _)| overtaken.news));
        picture.news.drain(..picture.news.len().saturating_sub(KEPT_NEWS));
        *latest = Some((picture, wanted));
        drop(latest);
        // If it is full, it has been rung already.
        bell.try_send(()).ok();
        (!bell.is_closed()).then_some(())
    }
}

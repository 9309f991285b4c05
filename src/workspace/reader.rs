//! Reads and parses each file once, and again only when it may have changed.
//!
//! What it has read, absent paths and folder listings included, is the watch list and the key of every cached result.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::disk::{Footprint, Listing, Stamp, Store};
use crate::snapshot::Loaded;
use crate::terraform::source::Problem;
use crate::terraform::{limits, paths};

/// Started on first use, so that a small root pays for no thread.
pub(super) static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(crate::STACK_BYTES)
        .build()
        .expect("threads can be started")
});

/// About a millisecond of parsing. A folder counts as its own few kilobytes.
const HEAVY_BYTES: u64 = 48 << 10;

type Shared = Arc<dyn Any + Send + Sync>;

pub struct Reader {
    pub(super) store: Store,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    /// A path has one entry for each way in which it is parsed.
    entries: BTreeMap<String, Vec<Entry>>,
    derived: foldhash::HashMap<(String, TypeId), Derived>,
    changes: Vec<Change>,
    /// The state files that this look has found an engine at work on.
    busy: BTreeSet<String>,
    watch_list_changed: bool,
}

struct Entry {
    kind: (TypeId, u64),
    stamp: Option<Stamp>,
    /// Of the bytes, the listing or the problem. Zero when the path is absent.
    digest: u64,
    value: Result<Option<Shared>, Problem>,
    stale: bool,
    recent: bool,
    used: bool,
}

struct Derived {
    inputs: u64,
    value: Shared,
    used: bool,
}

/// A path whose content differs from the last look, or that was read for the first time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub is_folder: bool,
    pub exists: bool,
    /// It is empty, gone or unreadable, as a file can be for a moment while an editor saves it.
    pub in_flux: bool,
}

/// How to read one file.
pub struct FileKind<'a> {
    pub limit: u64,
    /// Stands for whatever the parser depends on besides the bytes.
    pub variant: u64,
    /// While this says so, the last result stands and the file is read again later.
    pub is_held: &'a (dyn Fn() -> bool + Sync),
}

impl Default for FileKind<'_> {
    fn default() -> Self {
        FileKind { limit: limits::FILE_BYTES, variant: 0, is_held: &|| false }
    }
}

pub fn digest_of(value: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn typed<T: Send + Sync + 'static>(value: &Result<Option<Shared>, Problem>) -> Loaded<T> {
    value.clone().map(|shared| shared.and_then(|shared| shared.downcast().ok()))
}

impl Reader {
    /// `base` must have its links resolved.
    pub fn on_disk(base: PathBuf) -> Reader {
        Reader { store: Store::Disk { base, confined: false }, cache: Mutex::default() }
    }

    /// For a folder that may be someone else's: nothing outside it is read.
    pub fn confined_to(base: PathBuf) -> Reader {
        Reader { store: Store::Disk { base, confined: true }, cache: Mutex::default() }
    }

    pub fn in_memory(files: BTreeMap<String, Vec<u8>>) -> Reader {
        Reader { store: Store::Memory(files), cache: Mutex::default() }
    }

    pub fn base(&self) -> Option<&Path> {
        self.store.base()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The entry's value and digest, if it is fresh or if any will do.
    fn cached<T: Send + Sync + 'static>(
        &self,
        path: &str,
        variant: u64,
        accept: impl Fn(&Entry) -> bool,
    ) -> Option<(Loaded<T>, u64)> {
        let mut cache = self.cache();
        let entry = cache
            .entries
            .get_mut(path)?
            .iter_mut()
            .find(|entry| entry.kind == (TypeId::of::<T>(), variant))
            .filter(|entry| accept(entry))?;
        entry.used = true;
        Some((typed(&entry.value), entry.digest))
    }

    fn record<T: Send + Sync + 'static>(
        &self,
        path: &str,
        variant: u64,
        stamp: Option<Stamp>,
        digest: u64,
        make: impl FnOnce() -> Result<Option<T>, Problem>,
    ) -> (Loaded<T>, u64) {
        let unchanged = self.cached::<T>(path, variant, |entry| entry.digest == digest);
        let is_change = unchanged.is_none();
        let value = unchanged.map_or_else(|| make().map(|made| made.map(Arc::new)), |(value, _)| value);
        let (kind, is_folder) = ((TypeId::of::<T>(), variant), TypeId::of::<T>() == TypeId::of::<Listing>());
        let mut cache = self.cache();
        let entries = cache.entries.entry(path.to_owned()).or_default();
        let before = entries.iter().position(|entry| entry.kind == kind).map(|index| entries.swap_remove(index));
        let shared = value.clone().map(|value| value.map(|value| value as Shared));
        entries.push(Entry {
            kind,
            stamp,
            digest,
            value: shared,
            stale: false,
            recent: stamp.is_some_and(|stamp| stamp.is_recent()),
            used: true,
        });
        if is_change && (before.is_some() || stamp.is_some_and(|stamp| stamp.is_recent())) {
            let in_flux = !is_folder
                && (stamp.is_none_or(|stamp| stamp.size() == 0)
                    || digest == xxh3_64(b"")
                    || !matches!(value, Ok(Some(_))));
            cache.changes.push(Change { path: path.to_owned(), is_folder, exists: stamp.is_some(), in_flux });
        }
        cache.watch_list_changed |= before.is_none_or(|before| before.stamp.is_some() != stamp.is_some());
        (value, digest)
    }

    /// The parsed file, and the digest of its bytes.
    pub fn file<T: Send + Sync + 'static>(
        &self,
        path: &str,
        kind: &FileKind,
        parse: impl FnOnce(Vec<u8>) -> Result<T, Problem>,
    ) -> (Loaded<T>, u64) {
        if let Some(fresh) = self.cached(path, kind.variant, |entry| !entry.stale) {
            return fresh;
        }
        let held = || self.cached(path, kind.variant, |_| true).filter(|_| (kind.is_held)());
        if let Some(last_good) = held() {
            return last_good;
        }
        let stamp = self.store.stamp(path);
        let bytes = self.store.read(path, kind.limit);
        // The writer may have begun while the file was being read.
        if let Some(last_good) = held() {
            return last_good;
        }
        let digest = bytes
            .as_ref()
            .map_or_else(|problem| digest_of(&problem.message), |bytes| bytes.as_deref().map_or(0, xxh3_64));
        self.record(path, kind.variant, stamp, digest, || bytes?.map(parse).transpose())
    }

    pub fn bytes(&self, path: &str) -> (Loaded<Vec<u8>>, u64) {
        self.file(path, &FileKind::default(), Ok)
    }

    /// Keeps track of a file that nothing reads, so that a change to it is seen. One that is read is tracked already.
    pub fn notice(&self, path: &str) {
        let is_read = |entry: &Entry| entry.used && entry.kind.0 != TypeId::of::<()>();
        if !self.cache().entries.get(path).is_some_and(|entries| entries.iter().any(is_read)) {
            self.file(path, &FileKind { limit: limits::MIB, ..FileKind::default() }, |_| Ok(())).0.ok();
        }
    }

    pub fn list(&self, dir: &str) -> Loaded<Listing> {
        let read = || {
            let (stamp, listing) = (self.store.stamp(dir), self.store.list(dir));
            let digest = listing
                .as_ref()
                .map_or_else(|problem| digest_of(&problem.message), |listing| listing.as_ref().map_or(0, digest_of));
            self.record(dir, 0, stamp, digest, || listing)
        };
        self.cached(dir, 0, |entry| !entry.stale).unwrap_or_else(read).0
    }

    /// The first files below a folder, outside hidden folders and repositories' object stores.
    pub fn files_below(&self, dir: &str, limit: usize) -> Vec<String> {
        let (mut files, mut pending, mut visited) = (Vec::new(), vec![dir.to_owned()], 0);
        while let Some(dir) = pending.pop().filter(|_| files.len() + visited < limit) {
            let Ok(Some(listing)) = self.list(&dir) else { continue };
            let is_plain = |name: &&String| !name.starts_with('.') && !name.ends_with(".git");
            files.extend(listing.files.iter().take(limit).map(|name| paths::join(&dir, name)));
            pending.extend(listing.folders.iter().filter(is_plain).map(|name| paths::join(&dir, name)));
            visited += 1;
        }
        files
    }

    /// Whether reading these would be enough work to share among threads.
    pub(super) fn is_heavy(&self, paths: &[String]) -> bool {
        let needs_reading = |path: &&String| {
            self.cache().entries.get(*path).is_none_or(|entries| entries.iter().any(|entry| entry.stale))
        };
        let mut bytes = 0;
        paths.iter().filter(needs_reading).filter_map(|path| self.store.stamp(path)).any(|stamp| {
            bytes += stamp.size();
            bytes > HEAVY_BYTES
        })
    }

    /// Something worked out from files, kept for as long as the digest of its inputs stays the same.
    pub fn derived<T: Send + Sync + 'static>(&self, name: &str, inputs: u64, make: impl FnOnce() -> T) -> Arc<T> {
        let key = (name.to_owned(), TypeId::of::<T>());
        if let Some(kept) = self.cache().derived.get_mut(&key).filter(|kept| kept.inputs == inputs)
            && let Ok(value) = kept.value.clone().downcast()
        {
            kept.used = true;
            return value;
        }
        let value = Arc::new(make());
        self.cache().derived.insert(key, Derived { inputs, value: value.clone(), used: true });
        value
    }

    /// Whether an engine is at work on this state, or was earlier in this look.
    /// One look must not hold the old state and then read the files that the new one describes.
    pub(super) fn note_busy(&self, state: &str, is_busy: bool) -> bool {
        let busy = &mut self.cache().busy;
        busy.extend(is_busy.then(|| state.to_owned()));
        busy.contains(state)
    }

    /// Marks what an event on this path may have changed. Returns whether anything depends on it.
    pub fn invalidate(&self, path: &str) -> bool {
        let mut cache = self.cache();
        let mut any = false;
        let (parent, below) = (paths::parent(path), if path == "." { String::new() } else { format!("{path}/") });
        for (_, entries) in cache
            .entries
            .iter_mut()
            .filter(|(known, _)| *known == path || *known == parent || known.starts_with(&below))
        {
            entries.iter_mut().for_each(|entry| entry.stale = true);
            any = true;
        }
        any
    }

    /// Marks whatever has another stamp now. `thorough` also marks what is too recent for its stamp to be trusted.
    pub fn poll(&self, thorough: bool) -> bool {
        let (mut cache, mut any) = (self.cache(), false);
        cache.busy.clear();
        for (path, entries) in &mut cache.entries {
            let stamp = self.store.stamp(path);
            for entry in entries.iter_mut().filter(|entry| thorough || !entry.stale) {
                entry.stale |= entry.stamp != stamp || thorough && entry.recent;
                any |= entry.stale;
            }
        }
        any
    }

    /// Enough to tell later whether anything that was read has changed, at a fraction of the memory.
    pub fn footprint(&self) -> Footprint {
        let base = self.base().unwrap_or(Path::new(""));
        Footprint(self.cache().entries.iter().map(|(path, entries)| (base.join(path), entries[0].stamp)).collect())
    }

    /// Ends one look: forgets what it did not use, and returns what changed since the last.
    pub fn finish_look(&self) -> Vec<Change> {
        let mut cache = self.cache();
        let mut gone = Vec::new();
        cache.entries.retain(|path, entries| {
            // A file that has left its folder's listing is not asked for again.
            if entries.iter().all(|entry| !entry.used && entry.stamp.is_some()) && self.store.stamp(path).is_none() {
                gone.push(Change {
                    path: path.clone(),
                    is_folder: entries[0].kind.0 == TypeId::of::<Listing>(),
                    exists: false,
                    in_flux: true,
                });
            }
            entries.retain_mut(|entry| std::mem::take(&mut entry.used));
            !entries.is_empty()
        });
        cache.busy.clear();
        cache.derived.retain(|_, derived| std::mem::take(&mut derived.used));
        gone.splice(0..0, std::mem::take(&mut cache.changes));
        gone
    }

    /// The files that were read through a link: where each really is, and the path that it was read by.
    pub(super) fn links(&self) -> Vec<(PathBuf, String)> {
        let real = |path: &String| Some(self.base()?.join(path)).filter(|full| full.is_symlink())?.canonicalize().ok();
        let cache = self.cache();
        let read = cache.entries.iter().filter(|(_, entries)| entries.iter().any(|entry| entry.value.is_ok()));
        read.filter_map(|(path, _)| Some((real(path)?, path.clone()))).collect()
    }

    /// The folders that hold what was read, if they may differ from the last time that this was asked.
    pub fn take_watch_list(&self, force: bool) -> Option<BTreeSet<String>> {
        let mut cache = self.cache();
        let folder_of = |(path, entries): (&String, &Vec<Entry>)| {
            if entries[0].kind.0 == TypeId::of::<Listing>() { path.clone() } else { paths::parent(path).to_owned() }
        };
        (std::mem::take(&mut cache.watch_list_changed) || force).then(|| cache.entries.iter().map(folder_of).collect())
    }
}

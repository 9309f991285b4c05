//! Watches the folders that a reader has read, one by one. An event only ever means "look again".

use std::collections::BTreeSet;
use std::path::PathBuf;

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Reader;
use crate::terraform::paths;

pub struct Watcher {
    inner: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    /// A save behind a link is reported at its target.
    links: Vec<(PathBuf, String)>,
    folders_changed: bool,
    /// The system has no watches left, so only polling sees changes.
    pub is_partial: bool,
}

impl Watcher {
    pub fn new(deliver: impl Fn(Event) + Send + 'static) -> Watcher {
        // Without the mask, tflab's own reads would come back as events.
        let config = Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let inner =
            RecommendedWatcher::new(move |event: notify::Result<Event>| event.into_iter().for_each(&deliver), config)
                .ok();
        Watcher {
            is_partial: inner.is_none(),
            inner,
            watched: BTreeSet::new(),
            links: Vec::new(),
            folders_changed: true,
        }
    }

    /// Tells the reader what an event may have changed. Returns whether anything depends on it.
    pub fn take(&mut self, event: &Event, reader: &Reader) -> bool {
        let mut matters = event.need_rescan() && reader.poll(true);
        for path in &event.paths {
            let comes_or_goes = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            if comes_or_goes && (self.watched.contains(path) || path.is_dir()) {
                // A watch does not survive its folder, even if one of the same name comes back.
                self.watched.retain(|watched| !watched.starts_with(path));
                (self.folders_changed, matters) = (true, true);
            }
            self.folders_changed |= comes_or_goes && path.is_symlink();
            for (_, link) in self.links.iter().filter(|(target, _)| target == path) {
                matters |= reader.invalidate(link);
            }
            matters |= reader.base().is_some_and(|base| {
                reader.invalidate(&paths::relative(&base.to_string_lossy(), &path.to_string_lossy()))
            });
        }
        matters
    }

    /// Brings the watches into line with what was read. Returns whether it added any,
    /// in which case a change may have slipped in before the watch did.
    pub fn follow(&mut self, reader: &Reader) -> bool {
        let list = reader.take_watch_list(std::mem::take(&mut self.folders_changed));
        let (Some(inner), Some(base), Some(list)) = (&mut self.inner, reader.base(), list) else { return false };
        // Mirrors, settings in the home folder and the like change rarely, and are left to the poll.
        let is_near = |folder: &&String| !folder.starts_with('/') && folder.split('/').any(|part| part != "..");
        let nearest_existing = |folder: &String| {
            PathBuf::from(paths::join(&base.to_string_lossy(), folder))
                .ancestors()
                .find(|folder| folder.is_dir())
                .map(PathBuf::from)
        };
        self.links = reader.links();
        self.links.retain(|(_, link)| is_near(&link));
        let behind_links = self.links.iter().filter_map(|(target, _)| target.parent().map(PathBuf::from));
        let wanted: BTreeSet<PathBuf> =
            list.iter().filter(is_near).filter_map(nearest_existing).chain(behind_links).collect();
        self.watched.extract_if(.., |folder| !wanted.contains(folder)).for_each(|folder| drop(inner.unwatch(&folder)));
        let (before, mut exhausted) = (self.watched.len(), false);
        for folder in &wanted - &self.watched {
            match inner.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watched.insert(folder)),
                Err(error) => exhausted |= matches!(error.kind, notify::ErrorKind::MaxFilesWatch),
            }
        }
        self.is_partial = exhausted;
        self.watched.len() > before
    }
}

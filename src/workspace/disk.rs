//! The bytes behind a reader: a folder on disk, or files held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::msg;
use crate::terraform::source::{Place, Problem};
use crate::terraform::{limits, paths};

/// The coarsest clock that a file system stamps files with.
const CLOCK_TICK: Duration = Duration::from_secs(2);

pub enum Store {
    /// When `confined`, nothing is read that lies outside `base`, however it is reached.
    Disk {
        base: PathBuf,
        confined: bool,
    },
    Memory(BTreeMap<String, Vec<u8>>),
}

/// Enough of a file's metadata to tell that it has changed. `None` stands for an absent file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    inode: u64,
    size: u64,
    modified: SystemTime,
    changed: (i64, i64),
}

#[derive(Debug, Hash)]
pub struct Listing {
    /// The folder's path with links resolved, which is what the engine resolves `../` against.
    pub real: String,
    /// Everything but folders, sorted.
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

/// The stamps of some paths, without their content. The default one counts as changed.
#[derive(Default)]
pub struct Footprint(pub(super) Vec<(PathBuf, Option<Stamp>)>);

impl Footprint {
    pub fn of(path: &Path) -> Footprint {
        Footprint(vec![(path.to_owned(), Stamp::of(path))])
    }

    pub fn has_changed(&self) -> bool {
        self.0.is_empty() || self.0.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Stamp> {
        let metadata = fs::metadata(path).ok()?;
        Some(Stamp {
            inode: metadata.ino(),
            size: metadata.len(),
            modified: metadata.modified().ok()?,
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    /// Whether another write could still leave the stamp as it is.
    pub fn is_recent(&self) -> bool {
        self.modified.elapsed().unwrap_or_else(|ahead| ahead.duration()) < CLOCK_TICK
    }

    pub fn size(&self) -> u64 {
        self.size
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn found<T>(path: &str, result: io::Result<T>) -> Result<Option<T>, Problem> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if is_absence(&error) => Ok(None),
        Err(error) => Err(Place::file(path).unread(msg!("read-failed", cause = &error))),
    }
}

impl Store {
    pub fn base(&self) -> Option<&Path> {
        if let Store::Disk { base, .. } = self { Some(base) } else { None }
    }

    pub fn is_confined(&self) -> bool {
        !matches!(self, Store::Disk { confined: false, .. })
    }

    pub fn stamp(&self, path: &str) -> Option<Stamp> {
        Stamp::of(&self.base()?.join(path))
    }

    fn resolve(&self, base: &Path, path: &str) -> Result<Option<PathBuf>, Problem> {
        let outside = || Place::file(path).unread(msg!("read-outside"));
        match found(path, base.join(path).canonicalize())? {
            Some(real) if self.is_confined() && !real.starts_with(base) => Err(outside()),
            None if self.is_confined() && paths::escapes(path) && !Path::new(path).starts_with(base) => Err(outside()),
            real => Ok(real),
        }
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<Option<Vec<u8>>, Problem> {
        let full = match self {
            Store::Memory(files) => return Ok(files.get(path).cloned()),
            Store::Disk { base, confined: true } => self.resolve(base, path)?,
            Store::Disk { base, confined: false } => Some(base.join(path)),
        };
        let Some(full) = full else { return Ok(None) };
        let Some(metadata) = found(path, fs::metadata(&full))? else { return Ok(None) };
        if !metadata.is_file() {
            return Err(Place::file(path).unread(msg!("read-not-regular")));
        }
        let too_large = || Place::file(path).unread(msg!("limit-size", limit = (limit / limits::MIB) as usize));
        if metadata.len() > limit {
            return Err(too_large());
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        let length = found(path, fs::File::open(&full).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)))?;
        if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(length.map(|_| bytes)) }
    }

    pub fn list(&self, dir: &str) -> Result<Option<Listing>, Problem> {
        let base = match self {
            Store::Memory(files) => return Ok(list_in_memory(files, dir)),
            Store::Disk { base, .. } => base,
        };
        // Resolving links costs a call for each part of the path, and nothing is ever relative to a mirror's folder.
        let is_far = dir.starts_with('/') && !self.is_confined();
        let Some(real) = (if is_far { Some(dir.into()) } else { self.resolve(base, dir)? }) else { return Ok(None) };
        let Some(entries) = found(dir, fs::read_dir(&real))? else { return Ok(None) };
        let real =
            if is_far { dir.to_owned() } else { paths::relative(&base.to_string_lossy(), &real.to_string_lossy()) };
        let mut listing = Listing { real, files: Vec::new(), folders: Vec::new() };
        for entry in entries.flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut listing.folders } else { &mut listing.files }
                .push(entry.file_name().to_string_lossy().into_owned());
        }
        listing.files.sort();
        listing.folders.sort();
        Ok(Some(listing))
    }
}

fn list_in_memory(files: &BTreeMap<String, Vec<u8>>, dir: &str) -> Option<Listing> {
    let prefix = if dir == "." { String::new() } else { format!("{dir}/") };
    let inside: Vec<&str> = files.keys().filter_map(|path| path.strip_prefix(&prefix)).collect();
    let folders: BTreeSet<String> = inside.iter().filter_map(|path| Some(path.split_once('/')?.0.to_owned())).collect();
    let names = inside.iter().filter(|path| !path.contains('/')).map(|name| (*name).to_owned());
    (dir == "." || !inside.is_empty()).then(|| Listing {
        real: dir.to_owned(),
        files: names.collect(),
        folders: folders.into_iter().collect(),
    })
}

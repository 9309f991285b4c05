//! Reads a repository's refs and trees with `gix`. Even `git cat-file` can be made to run a repository's commands.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use walkdir::os::unix::FileTypeExt;

use super::reader::{Reader, digest_of};
use crate::msg;
use crate::snapshot::Loaded;
use crate::terraform::source::{Place, Problem};
use crate::terraform::{limits, paths};

/// Entries of a tree, and files below `refs/`, past which a repository is not read.
const ENTRIES: usize = 5000;

/// The commit that each name leads to: `HEAD`, `tags/NAME`, `heads/NAME`.
pub type Refs = BTreeMap<String, String>;

type Failure = Box<dyn Error + Send + Sync>;

impl Reader {
    /// Where the repository of this very folder keeps its data. It may be bare.
    fn git_dir(&self, dir: &str) -> Result<Option<String>, Problem> {
        for candidate in [paths::join(dir, ".git"), dir.to_owned()] {
            if let Some(listing) =
                self.list(&candidate)?.filter(|listing| listing.files.iter().any(|name| name == "HEAD"))
            {
                return Ok(Some(listing.real.clone()));
            }
        }
        Ok(None)
    }

    /// Reading the ref files here makes the watcher see a new tag or commit.
    fn refs_digest(&self, git_dir: &str) -> u64 {
        let mut files = vec![paths::join(git_dir, "HEAD"), paths::join(git_dir, "packed-refs")];
        files.extend(self.files_below(&paths::join(git_dir, "refs"), ENTRIES));
        digest_of(files.iter().map(|path| (path, self.bytes(path).1)).collect::<Vec<_>>())
    }

    fn with_repository<T: Send + Sync + 'static>(
        &self,
        dir: &str,
        name: &str,
        read: impl FnOnce(&gix::Repository) -> Result<Option<T>, Failure>,
    ) -> Loaded<T> {
        let Some((git_dir, base)) = self.git_dir(dir)?.zip(self.base()) else { return Ok(None) };
        let result = self.derived(&format!("{git_dir} {name}"), self.refs_digest(&git_dir), || {
            let found = open(&base.join(&git_dir)).and_then(|repository| read(&repository));
            // The library's own words could quote the repository's files.
            found.map(|found| found.map(Arc::new)).map_err(|_| Place::file(&git_dir).unread(msg!("git-unreadable")))
        });
        Loaded::clone(&result)
    }

    pub fn refs(&self, dir: &str) -> Loaded<Refs> {
        self.with_repository(dir, "", refs)
    }

    /// The engine's files in the commit that a tag, or `HEAD`, names. They keep the folder's path.
    pub fn at_revision(&self, dir: &str, revision: &str) -> Loaded<Reader> {
        self.with_repository(dir, revision, |repository| {
            let name = if revision == "HEAD" { revision.to_owned() } else { format!("tags/{revision}") };
            let Some(commit) = refs(repository)?.unwrap_or_default().remove(&name) else { return Ok(None) };
            let tree = repository.find_commit(gix::ObjectId::from_hex(commit.as_bytes())?)?.tree_id()?.detach();
            Ok(Some(Reader::in_memory(files(repository, tree, dir)?)))
        })
    }
}

fn open(git_dir: &Path) -> Result<gix::Repository, Failure> {
    // A link, a pipe or a borrowed object store would lead out of the folder, or hang.
    let entries = walkdir::WalkDir::new(git_dir).into_iter().filter_entry(|entry| entry.file_name() != "hooks");
    for entry in entries {
        let entry = entry?;
        let leads_out =
            entry.file_type().is_file() && ["alternates", "commondir"].iter().any(|name| entry.file_name() == *name);
        if leads_out || entry.file_type().is_symlink() || entry.file_type().is_fifo() {
            return Err("not self-contained".into());
        }
    }
    Ok(gix::open_opts(git_dir, gix::open::Options::isolated().open_path_as_is(true))?)
}

fn refs(repository: &gix::Repository) -> Result<Option<Refs>, Failure> {
    let mut refs = Refs::new();
    for mut reference in repository.references()?.all()?.flatten().take(ENTRIES) {
        let name = reference.name().as_bstr().to_string();
        if let (Some(name), Ok(commit)) = (name.strip_prefix("refs/"), reference.peel_to_commit()) {
            refs.insert(name.to_owned(), commit.id.to_string());
        }
    }
    refs.extend(repository.head_id().ok().map(|id| ("HEAD".to_owned(), id.to_string())));
    Ok(Some(refs))
}

fn files(repository: &gix::Repository, tree: gix::ObjectId, dir: &str) -> Result<BTreeMap<String, Vec<u8>>, Failure> {
    let mut files = BTreeMap::new();
    let mut pending = vec![(dir.to_owned(), tree)];
    let (mut entries_left, mut bytes_left) = (ENTRIES, 4 * limits::FILE_BYTES);
    let mut load = |id: gix::ObjectId| -> Result<gix::Object, Failure> {
        bytes_left = bytes_left.checked_sub(repository.find_header(id)?.size()).ok_or("too large")?;
        Ok(repository.find_object(id)?)
    };
    while let Some((folder, id)) = pending.pop() {
        for entry in load(id)?.try_into_tree()?.iter() {
            let entry = entry?;
            let path = paths::join(&folder, &entry.filename().to_string());
            entries_left = entries_left.checked_sub(1).ok_or("too many entries")?;
            if entry.mode().is_tree() {
                pending.push((path, entry.object_id()));
            } else if entry.mode().is_blob()
                && [".tf", ".tofu", ".tfvars", ".hcl"]
                    .iter()
                    .any(|ending| path.trim_end_matches(".json").ends_with(ending))
            {
                files.insert(path, load(entry.object_id())?.detach().data);
            }
        }
    }
    Ok(files)
}

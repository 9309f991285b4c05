//! Zip archives, for hand-ins, bundles and downloads. Extracting makes plain files inside one folder, and nothing else.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::msg;
use crate::terraform::limits::MIB;
use crate::terraform::paths;

#[derive(Clone, Copy)]
pub struct Limits {
    pub entries: usize,
    pub bytes: u64,
}

pub struct Writer {
    zip: ZipWriter<NamedTempFile>,
    path: PathBuf,
    limits: Limits,
    left: Limits,
}

impl Limits {
    fn take(&mut self, bytes: u64, whole: Limits) -> Result<()> {
        ensure!(
            self.entries > 0 && bytes <= self.bytes,
            msg!("archive-too-large", entries = whole.entries, mib = (whole.bytes / MIB) as usize)
        );
        *self = Limits { entries: self.entries - 1, bytes: self.bytes - bytes };
        Ok(())
    }
}

impl Writer {
    /// The archive appears only once it is whole.
    pub fn create(path: &Path, limits: Limits) -> Result<Writer> {
        let path = std::path::absolute(path)?;
        let draft = tempfile::Builder::new()
            .prefix(".tflab-")
            .permissions(fs::Permissions::from_mode(0o666))
            .tempfile_in(path.parent().unwrap_or(&path));
        Ok(Writer {
            zip: ZipWriter::new(draft.with_context(|| msg!("write-failed", path = &path.display()))?),
            path,
            limits,
            left: limits,
        })
    }

    pub fn add(&mut self, name: &str, is_program: bool, content: impl Read) -> Result<()> {
        // Programs are large, and the best compression would take a minute to save a tenth.
        let options = SimpleFileOptions::default().compression_level(Some(if is_program { 2 } else { 6 }));
        self.zip.start_file(name, options.unix_permissions(if is_program { 0o755 } else { 0o644 }))?;
        let written = io::copy(&mut content.take(self.left.bytes + 1), &mut self.zip)
            .with_context(|| msg!("write-failed", path = &self.path.display()))?;
        self.left.take(written, self.limits)
    }

    pub fn add_folder(&mut self, name: &str) -> Result<()> {
        self.zip.add_directory(name, SimpleFileOptions::default())?;
        self.left.take(0, self.limits)
    }

    pub fn finish(self) -> Result<()> {
        let failed = || msg!("write-failed", path = &self.path.display());
        self.zip
            .finish()
            .with_context(failed)?
            .persist(&self.path)
            .map_err(|failure| failure.error)
            .with_context(failed)?;
        Ok(())
    }
}

/// Nothing that comes out is executable or a link.
pub fn extract(archive: &Path, into: &Path, limits: Limits) -> Result<()> {
    ensure!(archive.metadata()?.is_file(), msg!("read-not-regular"));
    let mut zip = ZipArchive::new(io::BufReader::new(File::open(archive)?))?;
    let mut left = limits;
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = paths::join(".", &String::from_utf8_lossy(entry.name_raw()));
        ensure!(!paths::escapes(&name) && !entry.is_symlink(), msg!("archive-escapes", name = &name));
        let (target, size) = (into.join(name), entry.size());
        left.take(size, limits)?;
        if entry.is_dir() {
            fs::create_dir_all(&target)?;
            continue;
        }
        fs::create_dir_all(target.parent().unwrap_or(into))?;
        // One byte more, so that the checksum at the end is read and a false size is noticed.
        let written = io::copy(&mut entry.take(size + 1), &mut File::create_new(&target)?)?;
        ensure!(written == size, msg!("archive-damaged"));
    }
    Ok(())
}

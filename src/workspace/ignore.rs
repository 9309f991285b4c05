//! Asks whether git ignores a file, by git's own rules and with no process started.

use std::collections::BTreeMap;
use std::path::Path;

use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::reader::{FileKind, Reader};
use crate::terraform::paths;
use crate::terraform::source::{Place, Source};

/// The rule that keeps `dir/name` out of git.
pub(super) fn rule_against(reader: &Reader, dir: &str, name: &str, env: &BTreeMap<String, String>) -> Option<Place> {
    let base = reader.base()?;
    let start = paths::join(&base.to_string_lossy(), dir);
    let reachable = |folder: &&Path| !reader.store.is_confined() || folder.starts_with(base);
    let top = Path::new(&start).ancestors().take_while(reachable).find(|folder| folder.join(".git").exists());
    // Before `git init`, an ignore file beside the lock already says what will happen.
    let top = top.map_or(start.clone(), |top| top.to_string_lossy().into_owned());
    let near = |path: &str| paths::relative(&base.to_string_lossy(), path);

    let file = paths::relative(&top, &paths::join(&start, name));
    let config_home = env.get("XDG_CONFIG_HOME").cloned().or_else(|| Some(format!("{}/.config", env.get("HOME")?)));
    let general = config_home
        .map(|home| format!("{home}/git/ignore"))
        .into_iter()
        .chain([near(&format!("{top}/.git/info/exclude"))]);
    let folders = std::iter::once("").chain(file.match_indices('/').map(|(at, _)| &file[..=at]));
    let lists = general
        .map(|path| (path, ""))
        .chain(folders.map(|folder| (near(&format!("{top}/{folder}.gitignore")), folder)));

    let mut search = Search::default();
    let mut sources = Vec::new();
    for (index, (path, folder)) in lists.enumerate() {
        let read =
            reader.file(&path, &FileKind::default(), |bytes| Ok(Source::new(&path, String::from_utf8_lossy(&bytes))));
        if let Ok(Some(source)) = read.0 {
            let label = format!("/{folder}{index}");
            search
                .add_patterns_buffer(source.text.as_bytes(), &label, Some(Path::new("/")), Default::default())
                .ok()?;
            sources.push((label, std::sync::Arc::clone(&*source)));
        }
    }
    // Once a folder is ignored, nothing below it can be taken back.
    let mut steps = file.match_indices('/').map(|(at, _)| (&file[..at], true)).chain([(file.as_str(), false)]);
    let rule = steps.find_map(|(path, is_dir)| {
        search
            .pattern_matching_relative_path(path.into(), Some(is_dir), Case::Sensitive)
            .filter(|rule| !rule.pattern.is_negative())
    })?;
    if is_tracked(reader, &near(&format!("{top}/.git/index")), &file) {
        return None;
    }
    let (_, source) = sources.iter().find(|(label, _)| rule.source == Some(Path::new(label)))?;
    let line = source.at(source.line_start(rule.sequence_number)..0).line_range();
    Some(source.at(line))
}

/// Ignore rules do not apply to a file that was added by force.
fn is_tracked(reader: &Reader, index: &str, file: &str) -> bool {
    let decode = |bytes: Vec<u8>| {
        Ok(gix::index::State::from_bytes(
            &bytes,
            std::time::UNIX_EPOCH.into(),
            gix::hash::Kind::Sha1,
            Default::default(),
        )
        .ok()
        .map(|(state, _)| state))
    };
    let index = reader.file(index, &FileKind::default(), decode).0.ok().flatten();
    index.is_some_and(|index| Option::as_ref(&index).is_some_and(|index| index.entry_by_path(file.into()).is_some()))
}

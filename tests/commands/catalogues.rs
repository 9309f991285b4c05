//! The source against the message catalogues and the labs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::kit::{Entry, tree};

fn texts(folder: &str) -> impl Iterator<Item = (PathBuf, String)> {
    tree(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).into_iter().filter_map(|(path, entry)| match entry {
        Entry::File { bytes, .. } => Some((path, String::from_utf8(bytes).ok()?)),
        _ => None,
    })
}

fn captured(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// Each message's key, with its attributes and the arguments that it uses.
fn catalogue(lang: &str) -> BTreeMap<String, BTreeSet<String>> {
    let (mut messages, mut key) = (BTreeMap::<String, BTreeSet<String>>::new(), String::new());
    let part = Regex::new(r"^\s+\.[a-z]+ =|\$[a-z_]+").unwrap();
    for (_, text) in texts(&format!("content/{lang}")) {
        fluent_bundle::FluentResource::try_new(text.clone()).map_err(|(_, errors)| errors).unwrap();
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            if line.starts_with(|first: char| first.is_ascii_lowercase()) {
                key = line.split(' ').next().unwrap().to_owned();
                assert!(messages.insert(key.clone(), BTreeSet::new()).is_none(), "{lang} has {key} twice");
            }
            if let Some(parts) = messages.get_mut(&key) {
                parts.extend(part.find_iter(line).map(|found| found.as_str().trim().to_owned()));
            }
        }
    }
    messages
}

#[test]
fn both_catalogues_have_exactly_the_messages_that_the_source_uses() {
    let source: String = texts("src").map(|(_, text)| text).collect();
    let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let used: BTreeSet<String> = captured(r#"msg!\(\s*"([^"]+)""#, &code.join("\n")).into_iter().collect();
    for lang in ["en", "ja"] {
        let keys: BTreeSet<String> = catalogue(lang).into_keys().collect();
        let (missing, unused): (Vec<_>, Vec<_>) = (used.difference(&keys).collect(), keys.difference(&used).collect());
        assert!(missing.is_empty() && unused.is_empty(), "{lang} lacks {missing:?}, and has no use for {unused:?}");
    }
}

#[test]
fn a_japanese_message_has_the_same_advice_and_no_argument_of_its_own() {
    let english = catalogue("en");
    for (key, parts) in catalogue("ja") {
        let Some(original) = english.get(&key) else { continue };
        let mut dropped = original.difference(&parts);
        assert!(
            parts.is_subset(original) && dropped.all(|part| part.starts_with('$')),
            "{key}: {parts:?} {original:?}"
        );
    }
}

#[test]
fn the_source_names_no_lab_outside_its_help_examples() {
    for (path, text) in texts("src").filter(|(path, _)| path != Path::new("cli/arguments.rs")) {
        for lab in tflab::lab::Lab::course_names() {
            assert!(!text.contains(lab), "{} names {lab}", path.display());
        }
    }
}

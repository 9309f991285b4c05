//! A lab's words: one Markdown file for the lab and one for each step, in each language.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Check;
use crate::msg;
use crate::terraform::dialect::Flavor;
use crate::terraform::source::{Place, Problem, Source};
use crate::terraform::value::Value;
use crate::text::Lang;

pub struct LabText {
    pub title: String,
    /// The first paragraph.
    pub summary: String,
    pub body: String,
}

pub struct StepText {
    pub title: String,
    pub task: String,
    pub hints: Vec<String>,
    /// What just happened, shown once the step passes.
    pub done: String,
    pub(super) checks: BTreeMap<String, CheckText>,
}

#[derive(Default)]
pub(super) struct CheckText {
    pub label: String,
    pub failure: String,
    pub mistakes: BTreeMap<String, String>,
}

/// What a lab's texts, files and commands depend on besides the workspace's content.
#[derive(Clone, Debug)]
pub struct Context {
    pub lang: Lang,
    pub flavor: Flavor,
    /// Absolute.
    pub workspace: String,
    /// What to paste into a shell to enter the lab's environment.
    pub entry_line: String,
}

struct Section {
    level: usize,
    heading: String,
    body: String,
    place: Place,
}

/// Splits at headings. A `#` inside a code block is a comment.
fn sections(source: &Arc<Source>) -> Result<Vec<Section>, Problem> {
    let mut sections: Vec<Section> = Vec::new();
    let (mut in_code, mut offset) = (false, 0);
    for raw in source.text.split_inclusive('\n') {
        let line = raw.trim_end_matches(['\r', '\n']);
        in_code ^= line.trim_start().starts_with("```");
        let heading = line
            .split_once(' ')
            .filter(|(marks, _)| !in_code && !marks.is_empty() && marks.chars().all(|mark| mark == '#'));
        match (heading, sections.last_mut()) {
            (Some((marks, heading)), _) => sections.push(Section {
                level: marks.len(),
                heading: heading.trim().to_owned(),
                body: String::new(),
                place: source.at(offset..offset + line.len()),
            }),
            (None, Some(section)) => section.body.extend([line, "\n"]),
            (None, None) => {}
        }
        offset += raw.len();
    }
    if sections.first().is_some_and(|first| first.level == 1) {
        Ok(sections)
    } else {
        Err(source.at(0..0).invalid(msg!("text-no-title")))
    }
}

/// The first paragraph and the rest, each as one line.
fn paragraphs(body: &str) -> (String, String) {
    let (first, rest) = body.trim().split_once("\n\n").unwrap_or((body, ""));
    let unwrap = |text: &str| {
        text.trim().lines().map(str::trim).filter(|line| !line.is_empty()).fold(String::new(), |joined, line| {
            let needs_space = joined.ends_with(|c: char| c.is_ascii())
                || !joined.is_empty() && line.starts_with(|c: char| c.is_ascii());
            joined + if needs_space { " " } else { "" } + line
        })
    };
    (unwrap(first), unwrap(rest))
}

impl LabText {
    pub(super) fn parse(source: &Arc<Source>) -> Result<LabText, Problem> {
        let title = sections(source)?.swap_remove(0);
        Ok(LabText {
            summary: paragraphs(&title.body).0,
            body: source.text[title.place.span.range().end..].trim().to_owned(),
            title: title.heading,
        })
    }
}

impl StepText {
    pub fn label(&self, check: &str) -> &str {
        &self.checks[check].label
    }

    pub fn explains_every_failure(&self) -> bool {
        self.checks.values().all(|check| !check.failure.is_empty())
    }

    pub(super) fn parse(source: &Arc<Source>, checks: &[Check]) -> Result<StepText, Problem> {
        let mut sections = sections(source)?.into_iter();
        let (title, task) = sections.next().map(|first| (first.heading, first.body)).unwrap_or_default();
        let mut text = StepText { title, task, hints: Vec::new(), done: String::new(), checks: BTreeMap::new() };
        let mut current: Option<&Check> = None;
        for Section { level, heading, body, place } in sections {
            let stray = || place.invalid(msg!("text-stray-heading", heading = &heading));
            let (first, rest) = paragraphs(&body);
            match (level, heading.to_lowercase().as_str()) {
                (2, "hint") => text.hints.push(body),
                (2, "done") => text.done = body,
                (2, "checks") => {}
                (3, _) => {
                    current = Some(checks.iter().find(|check| check.id == heading).ok_or_else(stray)?);
                    text.checks.insert(heading, CheckText { label: first, failure: rest, ..CheckText::default() });
                }
                (4, _) => {
                    let check = current
                        .filter(|check| check.mistakes.iter().any(|mistake| mistake.id == heading))
                        .ok_or_else(stray)?;
                    text.checks
                        .entry(check.id.clone())
                        .or_default()
                        .mistakes
                        .insert(heading, format!("{first} {rest}").trim().to_owned());
                }
                _ => return Err(stray()),
            }
        }
        let missing = |heading: String| source.at(0..0).invalid(msg!("text-missing-heading", heading = heading));
        for check in checks {
            let words = text
                .checks
                .get(&check.id)
                .filter(|words| !words.label.is_empty())
                .ok_or_else(|| missing(format!("### {}", check.id)))?;
            if let Some(mistake) =
                check.mistakes.iter().find(|mistake| words.mistakes.get(&mistake.id).is_none_or(String::is_empty))
            {
                return Err(missing(format!("#### {}", mistake.id)));
            }
        }
        Ok(text)
    }
}

/// Replaces each `{{ … }}` with what `value` makes of the text inside.
pub(super) fn interpolate(text: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, (inside, after))) =
        rest.split_once("{{").and_then(|(before, open)| Some((before, open.split_once("}}")?)))
    {
        filled.extend([before, &value(inside.trim()).unwrap_or_else(|| format!("{{{{{inside}}}}}"))]);
        rest = after;
    }
    filled + rest
}

impl Context {
    pub(super) fn constant(&self, name: &str) -> Option<Value> {
        match name {
            "engine" => Some(Value::object(
                [("name", self.flavor.name()), ("command", self.flavor.command()), ("host", self.flavor.host())]
                    .map(|(key, text)| (key, text.into())),
            )),
            "workspace" => Some(self.workspace.as_str().into()),
            "workspace_url" => {
                const UNSAFE: percent_encoding::AsciiSet =
                    percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
                Some(format!("file://{}", percent_encoding::utf8_percent_encode(&self.workspace, &UNSAFE)).into())
            }
            _ => None,
        }
    }

    /// Labs are written for `tofu`. This gives them the command of the engine in use.
    pub(super) fn with_command(&self, text: &str) -> String {
        let mut pieces = text.split("tofu ");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |text, piece| {
            let is_word_start = !text.ends_with(|c: char| c.is_ascii_alphanumeric() || "./-_".contains(c));
            text + if is_word_start { self.flavor.command() } else { "tofu" } + " " + piece
        })
    }

    /// Fills in the engine and the workspace.
    pub fn fill(&self, text: &str) -> String {
        interpolate(&self.with_command(text), |name| {
            let (whole, part) = name.split_once('.').map_or((name, None), |(whole, part)| (whole, Some(part)));
            let value = self.constant(whole)?;
            Some(part.map_or(Some(&value), |part| value.get(part))?.as_str()?.to_owned())
        })
    }
}

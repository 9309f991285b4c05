//! Functions on strings, regular expressions among them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use regex_lite::{Captures, Regex, RegexBuilder};
use unicode_segmentation::UnicodeSegmentation;

use super::Budget;
use super::functions::{Outcome, Stop, bad_argument, items, string, whole};
use crate::msg;
use crate::terraform::types::Type;
use crate::terraform::value::Value;

pub(super) fn call(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    let afford = |bytes: usize| budget.spend(bytes / 8).ok_or(Stop::Unknown);
    Ok(match (name, arguments) {
        // One character for one, as the engine does: `ß` stays `ß`.
        ("lower", [text]) => string(text)?.chars().filter_map(|c| c.to_lowercase().next()).collect::<String>().into(),
        ("upper", [text]) => string(text)?.chars().map(upper).collect::<String>().into(),
        ("trimspace", [text]) => string(text)?.trim().into(),
        ("chomp", [text]) => string(text)?.trim_end_matches(['\r', '\n']).into(),
        ("strrev", [text]) => string(text)?.graphemes(true).rev().collect::<String>().into(),
        ("startswith" | "endswith" | "strcontains" | "trimprefix" | "trimsuffix" | "trim", [text, part]) => {
            let (text, part) = (&*string(text)?, &*string(part)?);
            match name {
                "startswith" => text.starts_with(part).into(),
                "endswith" => text.ends_with(part).into(),
                "strcontains" => text.contains(part).into(),
                "trimprefix" => text.strip_prefix(part).unwrap_or(text).into(),
                "trimsuffix" => text.strip_suffix(part).unwrap_or(text).into(),
                _ => afford(text.len() * part.len() / 8).map(|()| text.trim_matches(|c| part.contains(c)).into())?,
            }
        }
        ("substr", [text, offset, length]) => {
            let text = string(text)?;
            let offset = whole(offset)?;
            let skipped = if offset < 0 { (text.graphemes(true).count() as i64 + offset).max(0) } else { offset };
            text.graphemes(true)
                .skip(skipped as usize)
                .take(usize::try_from(whole(length)?).unwrap_or(usize::MAX))
                .collect::<String>()
                .into()
        }
        ("split", [separator, text]) => {
            let (separator, text) = (string(separator)?, string(text)?);
            afford(text.matches(&*separator).count() * 16)?;
            Value::list(
                text.split(&*separator).filter(|part| !separator.is_empty() || !part.is_empty()).map(Value::from),
            )
            .holding(Type::String)
        }
        ("join", [separator, lists @ ..]) if !lists.is_empty() => {
            let separator = string(separator)?;
            let parts = lists
                .iter()
                .map(items)
                .collect::<Outcome<Vec<_>>>()?
                .concat()
                .iter()
                .map(string)
                .collect::<Outcome<Vec<_>>>()?;
            afford(parts.len() * separator.len())?;
            parts.join(&separator).into()
        }
        ("replace", [text, old, new]) => {
            let (text, old, new) = (string(text)?, string(old)?, string(new)?);
            afford((text.len() + 1) * (new.len() + 1))?;
            match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(pattern) => compile(pattern, &text, budget)?.replace_all(&text, &*new).into_owned().into(),
                None => text.replace(&*old, &new).into(),
            }
        }
        ("regex" | "regexall", [pattern, text]) => {
            let text = string(text)?;
            let regex = compile(&string(pattern)?, &text, budget)?;
            let mut matches = regex
                .captures_iter(&text)
                .map(|found| afford(text.len()).and_then(|()| captured(&regex, Some(&found))));
            if name == "regex" {
                matches.next().ok_or_else(|| msg!("eval-no-match"))??
            } else {
                Value::list(matches.collect::<Outcome<Vec<_>>>()?).holding(captured(&regex, None)?.type_of())
            }
        }
        ("format", [pattern, values @ ..]) => format(&string(pattern)?, values)?.into(),
        _ => return Err(Stop::Unknown),
    })
}

fn upper(character: char) -> char {
    let mut upper = character.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(character)
}

/// Like RE2, this engine takes linear time and has ASCII-only `\w` and `\d`. A pattern that it refuses is unknown.
fn compile(pattern: &str, text: &Arc<str>, budget: &Budget) -> Outcome<Rc<Regex>> {
    thread_local!(static COMPILED: RefCell<HashMap<String, Option<Rc<Regex>>>> = RefCell::default());
    // It folds the case of ASCII letters only, and takes `{2, 3}` for a repetition, which to RE2 is text.
    let has = |opener: &str, test: fn(&str) -> bool| pattern.split(opener).skip(1).any(test);
    let folds = has("(?", |rest| rest.split([')', ':', '<']).next().is_some_and(|flags| flags.contains('i')));
    let is_spaced = |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',').starts_with(' ');
    if folds && !(pattern.is_ascii() && text.is_ascii()) || has("{", is_spaced) {
        return Err(Stop::Unknown);
    }
    let repeats = 1 + 16 * pattern.matches('{').count();
    budget.spend(16 + (text.len() + 8) * pattern.len() * repeats / 64).ok_or(Stop::Unknown)?;
    COMPILED.with_borrow_mut(|compiled| {
        if compiled.len() > 256 {
            compiled.clear();
        }
        let build = || {
            budget.spend(2000)?;
            // RE2 reads these two as the characters themselves.
            RegexBuilder::new(&pattern.replace("\\<", "<").replace("\\>", ">"))
                .size_limit(1 << 18)
                .build()
                .ok()
                .map(Rc::new)
        };
        let regex = compiled.get(pattern).cloned().flatten().or_else(build);
        compiled.insert(pattern.to_owned(), regex.clone());
        regex.ok_or(Stop::Unknown)
    })
}

fn captured(regex: &Regex, found: Option<&Captures>) -> Outcome {
    let group = |index: usize| {
        found.and_then(|found| found.get(index)).map_or(Value::Null(Type::String), |group| group.as_str().into())
    };
    let names: Vec<Option<&str>> = regex.capture_names().skip(1).collect();
    match names.iter().flatten().count() {
        0 if names.is_empty() => Ok(group(0)),
        0 => Ok(Value::tuple((1..=names.len()).map(group))),
        named if named == names.len() => Ok(Value::object(names.into_iter().flatten().zip((1..).map(group)))),
        _ => Err(bad_argument()),
    }
}

/// The plain verbs only. With flags or a width the result is unknown.
fn format(pattern: &str, values: &[Value]) -> Outcome<String> {
    let mut values = values.iter();
    let mut text = String::new();
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()) {
            None | Some(Some('%')) => text.push(character),
            Some(Some(verb @ ('s' | 'd' | 'v'))) => match (verb, values.next().ok_or_else(bad_argument)?) {
                ('d', value) => text += &whole(value)?.to_string(),
                ('s', value) | (_, value @ Value::String(_)) => text += &string(value)?,
                _ => return Err(Stop::Unknown),
            },
            Some(_) => return Err(Stop::Unknown),
        }
    }
    if values.next().is_some() { Err(bad_argument()) } else { Ok(text) }
}

//! What the engine takes from its environment and command line: `TF_VAR_`, `TF_CLI_ARGS`, `-var`, `-var-file`.

use std::collections::BTreeMap;

use crate::msg;
use crate::text::Message;

/// The environment and arguments that the engine would be run with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    pub env: BTreeMap<String, String>,
    pub arguments: Vec<String>,
    /// Typed in the live view. It comes after the rest, and may hold `NAME=value` words for the environment.
    pub what_if: String,
}

/// Where a value or option was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Carrier {
    Environment,
    CommandLine,
    WhatIf,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Flag {
    Var { name: String, text: String },
    VarFile(String),
}

#[derive(Debug, Default)]
pub struct Options {
    pub env: BTreeMap<String, (String, Carrier)>,
    /// In the order in which they apply.
    pub flags: Vec<(Flag, Carrier)>,
    pub mistakes: Vec<Message>,
}

impl Invocation {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        let mut env: BTreeMap<&str, (&str, Carrier)> =
            self.env.iter().map(|(name, value)| (name.as_str(), (value.as_str(), Carrier::Environment))).collect();
        // An open quote is only a line that is still being typed.
        let what_if = split_words(&self.what_if).unwrap_or_else(|unfinished| unfinished);
        let (settings, what_if): (Vec<String>, Vec<String>) =
            what_if.into_iter().partition(|word| word.starts_with("TF_"));
        env.extend(
            settings
                .iter()
                .filter_map(|word| word.split_once('='))
                .map(|(name, value)| (name, (value, Carrier::WhatIf))),
        );
        options.env = env
            .iter()
            .filter_map(|(name, (value, carrier))| {
                Some((name.strip_prefix("TF_VAR_")?.to_owned(), ((*value).to_owned(), *carrier)))
            })
            .collect();
        for name in ["TF_CLI_ARGS_plan", "TF_CLI_ARGS"] {
            match env.get(name).map(|(line, carrier)| (split_words(line), *carrier)) {
                Some((Ok(words), carrier)) => options.take(&words, carrier),
                Some((Err(_), _)) => options.mistakes.push(msg!("arguments-unsplittable", name = name)),
                None => {}
            }
        }
        options.take(&self.arguments, Carrier::CommandLine);
        options.take(&what_if, Carrier::WhatIf);
        options
    }
}

impl Options {
    fn take(&mut self, words: &[String], carrier: Carrier) {
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let Some(option) = word.strip_prefix("--").or(word.strip_prefix('-')) else { continue };
            let (option, attached) =
                option.split_once('=').map_or((option, None), |(option, value)| (option, Some(value)));
            if !matches!(option, "var" | "var-file") {
                continue;
            }
            let flag = match attached.or_else(|| words.next().map(String::as_str)) {
                None => Err(msg!("arguments-no-value", option = option)),
                Some(path) if option == "var-file" => Ok(Flag::VarFile(path.to_owned())),
                Some(assignment) => match assignment.split_once('=') {
                    Some((name, _)) if name.ends_with(' ') => Err(msg!("arguments-space", name = name.trim())),
                    Some((name, text)) => Ok(Flag::Var { name: name.to_owned(), text: text.to_owned() }),
                    None => Err(msg!("arguments-no-equals")),
                },
            };
            match flag {
                Ok(flag) => self.flags.push((flag, carrier)),
                Err(mistake) => self.mistakes.push(mistake),
            }
        }
    }
}

/// Splits as the engine splits `TF_CLI_ARGS`, where unlike in a shell a backslash escapes anything inside
/// double quotes too. With a quote or escape left open, the error holds the words so far.
fn split_words(line: &str) -> Result<Vec<String>, Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let (mut quote, mut escaped) = (None, false);
    for character in line.chars() {
        match character {
            _ if std::mem::take(&mut escaped) => word.get_or_insert_default().push(character),
            '\\' if quote != Some('\'') => escaped = true,
            '"' | '\'' if quote.is_none_or(|open| open == character) => {
                quote = quote.xor(Some(character));
                word.get_or_insert_default();
            }
            ' ' | '\t' | '\r' | '\n' if quote.is_none() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if quote.is_some() || escaped { Err(words) } else { Ok(words) }
}

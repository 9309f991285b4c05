//! Colours one line of HCL, shell or diff. It reads a line on its own, so half-typed code is fine.

use super::{Line, Role};

pub fn code(language: &str, text: &str) -> Line {
    match language {
        "hcl" | "terraform" | "tf" => hcl(text),
        "diff" if text.starts_with('+') => Line::of(Role::Good, text),
        "diff" if text.starts_with('-') => Line::of(Role::Bad, text),
        "diff" => Line::of(Role::Dim, text),
        "sh" => Line::of(Role::Dim, "$ ").with(Role::Code, text),
        _ => Line::of(Role::Plain, text.replace('\t', "    ")),
    }
}

pub fn hcl(text: &str) -> Line {
    let opens_block = text.contains('{') && !text.split('{').next().is_some_and(|header| header.contains('='));
    let mut line = Line::default();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        let (role, length) = if first == '#' || rest.starts_with("//") {
            (Role::Dim, rest.len())
        } else if first == '"' {
            (Role::Literal, quoted_length(rest))
        } else if is_word(first) {
            let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
            let role = match word {
                "true" | "false" | "null" => Role::Literal,
                _ if first.is_ascii_digit() => Role::Literal,
                _ if opens_block && rest.len() == text.trim_start().len() => Role::Keyword,
                _ => Role::Plain,
            };
            (role, word.len())
        } else {
            (Role::Plain, first.len_utf8())
        };
        line.push(role, &rest[..length]);
        rest = &rest[length..];
    }
    line
}

fn quoted_length(text: &str) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '"' => return offset + 1,
            _ => {}
        }
    }
    text.len()
}

//! Keeps sensitive values, provider credentials and passwords in URLs out of everything that is shown.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::Analysis;
use crate::snapshot::{Node, Tree};
use crate::terraform::module::Module;
use crate::terraform::source::Place;
use crate::terraform::syntax::{Attribute, Block, Body, Expr, ExprKind};

pub const MASK: &str = "(sensitive)";

/// A longer line is not quoted, since all of it would be searched for secrets for each finding on it.
const LONGEST_LINE: usize = 16 << 10;

const SECRET_WORDS: [&str; 16] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "private_key",
    "access_key",
    "api_key",
    "apikey",
    "app_key",
    "client_key",
    "sshkey",
    "conn_str",
    "connection_string",
    "authorization",
];
/// Arguments that say which configuration or module this is, and are never a credential.
const HARMLESS: [&str; 10] =
    ["alias", "version", "region", "source", "for_each", "count", "providers", "provider", "type", "sensitive"];

fn sounds_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}

/// The variables that reach a credential of a provider or a backend, directly or through local values.
/// `fed` are the module's inputs to calls that use them as credentials.
pub(super) fn credential_variables<'a>(module: &'a Module, fed: Vec<&'a Expr>) -> HashSet<&'a str> {
    let settings = module.files.iter().flat_map(|file| file.body.blocks_of("terraform")).map(|block| &block.body);
    let arguments = module.providers.iter().map(|block| &block.body).chain(settings).flat_map(Body::all_attributes);
    // With each expression, whether all of it is a credential, or only its entries with such a key.
    let mut pending: Vec<(&Expr, bool)> = arguments
        .map(|argument| (&*argument.value, sounds_secret(&argument.name)))
        .chain(fed.into_iter().map(|input| (input, true)))
        .collect();
    let mut seen = HashSet::new();
    while let Some((expr, is_whole)) = pending.pop() {
        expr.walk(&mut |part| {
            if let (ExprKind::Object(entries), false) = (&part.kind, is_whole) {
                let secret = entries.iter().filter(|(key, _)| key.as_str().is_some_and(sounds_secret));
                pending.extend(secret.map(|(_, value)| (value, true)));
            }
        });
        for (scope, name) in expr.references() {
            if seen.insert((scope, name, is_whole)) && scope == "local" {
                pending.extend(module.locals.get(name).map(|local| (&*local.value, is_whole)));
            }
        }
    }
    seen.into_iter().filter(|(scope, _, is_whole)| *scope == "var" && *is_whole).map(|(_, name, _)| name).collect()
}

/// The root's inputs to calls that use them as credentials, at any depth.
pub(super) fn fed_credentials(tree: &Tree) -> Vec<&Expr> {
    let mut found: HashMap<*const Module, HashSet<&str>> = HashMap::new();
    let fed = |node: &Node, found: &HashMap<_, HashSet<&str>>| {
        let called = node.children.iter().filter_map(|&child| {
            Some((tree.nodes[child].call()?, found.get(&Arc::as_ptr(tree.nodes[child].module.as_ref()?))?))
        });
        let inputs = called.flat_map(|(call, names)| call.inputs.iter().filter(|input| names.contains(&*input.name)));
        inputs.map(|input| &*input.value).collect()
    };
    // Children come after their parents.
    for (node, module) in tree.nodes[1..].iter().rev().filter_map(|node| Some((node, node.module.as_ref()?))) {
        if !found.contains_key(&Arc::as_ptr(module)) {
            found.insert(Arc::as_ptr(module), credential_variables(module, fed(node, &found)));
        }
    }
    fed(&tree.nodes[0], &found)
}

/// Hides the user and password of a URL, and query values that are keys or tokens.
pub fn without_url_secrets(text: &str) -> Cow<'_, str> {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"(://)(git@)",
            r#"(://)[^\s"]*(@)"#,
            r#"([?&][\w-]*(?:key|token|secret|password|sig|credential)[\w-]*=)[^&"\s]*"#,
            // With no scheme, only a path tells a URL from the likes of `user:ana@example.com`.
            r#"(^|"|::)[^\s"/:@]+:[^\s"/:@]+(@[^\s"/]+/)"#,
        ];
        Regex::new(&format!("(?i){}", forms.join("|"))).expect("the pattern is valid")
    });
    if !text.contains('?') && !text.contains('@') {
        return text.into();
    }
    SECRET.replace_all(text, |found: &regex_lite::Captures| {
        let part = |index| found.get(index).map_or("", |part| part.as_str());
        if part(2).is_empty() {
            [part(3), part(5), part(6), "***", part(4), part(7)].concat()
        } else {
            part(0).to_owned()
        }
    })
}

/// A source line that is safe to show, with the bytes of it that a place covers.
pub struct Quotation {
    pub text: String,
    pub marked: Range<usize>,
}

impl Analysis {
    pub fn quote(&self, place: &Place, show_sensitive: bool) -> Option<Quotation> {
        let (line, source) = (place.line_range(), &place.source.text);
        if line.len() > LONGEST_LINE {
            return None;
        }
        let hidden = self.first_secret(place, &line).filter(|_| !show_sensitive).map(|at| at.max(line.start));
        // A minified file is one long line, so show only what is near.
        let start = source
            .floor_char_boundary(place.span.range().start.saturating_sub(160))
            .max(line.start)
            .min(hidden.unwrap_or(line.end));
        let end = source.floor_char_boundary(start + 400).min(hidden.unwrap_or(line.end));
        let whole = &source[start..end];
        let cut_url = start > line.start && source[line.start..start].contains("://")
            || end < line.end && hidden.is_none() && whole.contains("://");
        let shown = if show_sensitive { whole.into() } else { without_url_secrets(whole) };
        let within = |at: usize| shown.floor_char_boundary(at.clamp(start, end) - start);
        let mask = if hidden.is_some() { MASK } else { "" };
        let reaches_mask = place.span.range().end > end && !place.text().contains('\n');
        let marked = within(place.span.range().start)
            ..within(place.span.range().end) + if reaches_mask { mask.len() } else { 0 };
        (place.has_text() && !cut_url).then(|| Quotation { text: format!("{shown}{mask}"), marked })
    }

    /// The offset from which a line must be hidden.
    fn first_secret(&self, place: &Place, line: &Range<usize>) -> Option<usize> {
        let text = &place.source.text[line.clone()];
        let by_syntax = match self.secret_values(place) {
            Some(values) => values
                .into_iter()
                .filter(|value| value.start < line.end && value.end > line.start)
                .map(|value| value.start)
                .min(),
            None => self.unparsed_secret(place, line).map(|offset| line.start + offset),
        };
        let by_name = assignments(text).find(|(name, _)| sounds_secret(name)).map(|(_, offset)| line.start + offset);
        let marked = text.match_indices("sensitive(").find(|(at, _)| !text[..*at].ends_with("non"));
        let by_function = marked.map(|(at, call)| line.start + at + call.len());
        by_syntax.into_iter().chain(by_name).chain(by_function).min().filter(|&at| at < line.end)
    }

    fn is_open_variable(&self, name: &str) -> bool {
        self.root.module().variable_index(name).is_some_and(|index| !self.variables.declared[index].secret)
    }

    /// Where the secret values of a file are, if it parsed.
    fn secret_values(&self, place: &Place) -> Option<Vec<Range<usize>>> {
        let line = place.line_range();
        let spans = |attributes: Vec<&Attribute>| {
            attributes.into_iter().map(|attribute| attribute.value.span.range()).collect()
        };
        if let Some(file) = self.root.inputs.files.iter().find(|file| file.path == place.path()) {
            let entries = file.content.as_ref().ok()?.as_ref()?;
            let near = on_line(entries, |entry| &entry.place, &line);
            return Some(spans(near.iter().filter(|entry| !self.is_open_variable(&entry.name)).collect()));
        }
        let (module, file) = self.root.tree.distinct().find_map(|(_, module)| {
            Some((module, module.files.iter().find(|file| file.source.path == place.path())?))
        })?;
        Some(spans(
            on_line(&file.body.blocks, |block| &block.place, &line)
                .iter()
                .flat_map(|block| self.secret_arguments(module, block))
                .chain(on_line(&file.body.attributes, |argument| &argument.place, &line))
                .filter(|argument| argument.name != "required_version")
                .collect(),
        ))
    }

    fn secret_arguments<'a>(&self, module: &Module, block: &'a Block) -> Vec<&'a Attribute> {
        let name = block.labels.first().map_or("", String::as_str);
        let mut arguments = block.body.all_attributes();
        match block.kind.as_str() {
            "provider" => arguments.retain(|argument| !HARMLESS.contains(&argument.name.as_str())),
            "terraform" => {
                arguments = block
                    .body
                    .blocks
                    .iter()
                    .filter(|nested| nested.kind != "required_providers")
                    .flat_map(|nested| nested.body.all_attributes())
                    .collect()
            }
            "variable" => {
                let is_root = std::ptr::eq(module, &**self.root.module());
                let marked_here = block.body.attribute("sensitive").is_some();
                let secret = marked_here
                    || module.variable(name).is_none_or(|variable| variable.is_secret())
                    || is_root && !self.is_open_variable(name);
                arguments.retain(|argument| secret && argument.name == "default");
            }
            "module" => {
                let called = self.root.tree.nodes.iter().find(|node| {
                    node.call().is_some_and(|call| {
                        call.name == name && module.calls.iter().any(|own| std::ptr::eq(&**own, call))
                    })
                });
                let is_open = |input: &str| {
                    called
                        .and_then(|node| node.module.as_ref()?.variable(input))
                        .is_some_and(|variable| !variable.is_secret())
                };
                arguments.retain(|argument| {
                    !HARMLESS.contains(&argument.name.as_str())
                        && !is_open(&argument.name)
                        && argument.value.as_reference().is_none_or(|_| argument.value.as_str().is_some())
                });
            }
            _ => arguments.retain(|argument| sounds_secret(&argument.name)),
        }
        arguments
    }

    /// In a file that does not parse, goes by the nearest line above that starts an entry or a block.
    fn unparsed_secret(&self, place: &Place, line: &Range<usize>) -> Option<usize> {
        let (path, whole) = (place.path(), &place.source.text);
        let text = &whole[line.clone()];
        let mut above = whole[..line.end].lines().rev().take(500);
        let assignment =
            assignments(text).next().filter(|(name, _)| text.trim_start().starts_with(name) && text.contains(' '));
        if self.root.inputs.files.iter().any(|file| file.path == path) {
            let module = self.root.module();
            let starts = || above.clone().filter_map(|line| Some((line, assignments(line).next()?.0)));
            let is_secret = |name: &str| module.variable(name).is_some() && !self.is_open_variable(name);
            // An entry may be indented, and a line of a heredoc may look like an entry.
            let is_open = (starts().find(|(line, _)| !line.starts_with([' ', '\t'])))
                .is_some_and(|(_, name)| self.is_open_variable(name))
                && starts().find(|(_, name)| module.variable(name).is_some()).is_none_or(|(_, name)| !is_secret(name))
                && !starts().any(|(line, name)| line.contains("<<") && is_secret(name))
                && assignments(text).all(|(name, _)| module.variable(name).is_none() || self.is_open_variable(name));
            let nothing_secret =
                module.is_complete() && !self.variables.declared.iter().any(|variable| variable.secret);
            return (!is_open && !nothing_secret).then(|| {
                assignment.filter(|(name, _)| module.variable(name).is_some()).map_or(0, |(_, offset)| offset)
            });
        }
        let mentions = |words: &[&str]| words.iter().any(|word| whole.contains(word));
        let kinds = ["provider \"", "variable ", "module ", "terraform ", "resource ", "data ", "output ", "locals "];
        let is_secret = match above.find_map(|line| kinds.into_iter().find(|kind| line.trim_start().starts_with(kind)))
        {
            _ if path.ends_with(".lock.hcl") => false,
            Some("provider \"" | "module ") => true,
            Some("variable ") => mentions(&["sensitive", "ephemeral"]) || crate::terraform::module::is_override(path),
            Some("terraform ") => mentions(&["backend", "cloud", "encryption"]),
            Some(_) => false,
            None => mentions(&["sensitive", "ephemeral", "provider\"", "provider \"", "backend"]),
        };
        let is_header = kinds.iter().any(|kind| text.trim_start().starts_with(kind));
        match assignment {
            _ if !is_secret || text.trim().len() <= 1 => None,
            _ if is_header => text.find('{').map(|brace| brace + 1),
            Some((name, _)) if HARMLESS.contains(&name) || name.contains('.') => None,
            _ => Some(assignment.map_or(0, |(_, offset)| offset)),
        }
    }
}

/// Of items in the order of their file, those that touch a line.
fn on_line<'a, T>(items: &'a [T], place: fn(&T) -> &Place, line: &Range<usize>) -> &'a [T] {
    let rest = &items[items.partition_point(|item| place(item).span.range().end < line.start)..];
    &rest[..rest.partition_point(|item| place(item).span.range().start <= line.end)]
}

/// Each `name = ` or `"name": ` in a line, with the offset at which its value starts.
fn assignments(line: &str) -> impl Iterator<Item = (&str, usize)> {
    line.match_indices(['=', ':', '＝']).filter_map(|(at, sign)| {
        let (before, after) = (line[..at].trim_end().trim_end_matches('"'), &line[at + sign.len()..]);
        let name = &before[before.trim_end_matches(|c: char| c.is_alphanumeric() || "_-.".contains(c)).len()..];
        let in_query = before[..before.len() - name.len()].ends_with(['?', '&', '/']);
        (!name.is_empty() && !in_query && !after.starts_with(['=', '/', ':']))
            .then(|| (name, line.len() - after.trim_start().len()))
    })
}

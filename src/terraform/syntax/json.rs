//! The JSON syntax. Raw values keep their offsets, and a table says which keys are blocks.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::lower::{Lowering, Spans};
use super::template::Quoting;
use super::{Attribute, Block, Body, Detail, Expr, ExprKind, parse_expression};
use crate::msg;
use crate::terraform::limits;
use crate::terraform::number::Number;
use crate::terraform::source::{Place, Problem, Source};
use crate::terraform::value::Value;

#[derive(Clone, Copy, PartialEq)]
enum Strings {
    Literal,
    Template,
    Expression,
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    detail: Detail,
}

pub fn parse_json_configuration(source: &Arc<Source>, detail: Detail) -> Result<Body, Problem> {
    let reader = Reader { source, detail };
    reader.body("", reader.document()?)
}

/// A variable file: every key is an attribute, and no string is a template.
pub fn parse_json_values(source: &Arc<Source>) -> Result<Body, Problem> {
    let reader = Reader { source, detail: Detail::Full };
    reader.body("values", reader.document()?)
}

/// How many labels a key takes, if it is a block there.
fn labels_of(owner: &str, key: &str) -> Option<usize> {
    match (owner, key) {
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => Some(2),
        ("", "provider" | "variable" | "output" | "module" | "check")
        | ("terraform", "backend" | "provider_meta" | "state_store") => Some(1),
        ("terraform", "required_version" | "experiments" | "language") => None,
        ("" | "terraform", _)
        | ("variable", "validation")
        | ("module", "lifecycle")
        | ("language", "compatible_with") => Some(0),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    fn document(&self) -> Result<&'a RawValue, Problem> {
        let text = &self.source.text;
        if text.starts_with('\u{feff}') {
            return Err(self.source.at(0..3).invalid(msg!("syntax-json-bom")));
        }
        let document = serde_json::from_str(text).map_err(|error| {
            let at = text.floor_char_boundary(self.source.line_start(error.line()) + error.column().saturating_sub(1));
            let detail = error.to_string();
            let message = match text[at..].chars().next() {
                Some('\u{3000}') => msg!("syntax-wide-space"),
                Some('“' | '”') => msg!("syntax-curly-quote"),
                _ => msg!("syntax-json", detail = detail.split(" at line").next().unwrap_or_default()),
            };
            self.source.at(at..text.ceil_char_boundary(at + 1)).invalid(message)
        })?;
        // A sign and what follows it, inside strings too, which may be templates.
        if 2 * text.bytes().filter(|byte| matches!(byte, b'{' | b'[' | b',' | b':' | b'.' | b'\\')).count()
            > limits::TOKENS
        {
            return Err(Place::file(&self.source.path).unread(msg!("limit-tokens", limit = limits::TOKENS)));
        }
        too_deep(text).map_or(Ok(document), |at| {
            Err(self.source.at(at..at + 1).unread(msg!("limit-nesting", limit = limits::NESTING)))
        })
    }

    fn place(&self, first: &RawValue, last: &RawValue) -> Place {
        let offset = |raw: &RawValue| raw.get().as_ptr().addr() - self.source.text.as_ptr().addr();
        self.source.at(offset(first)..offset(last) + last.get().len())
    }

    fn items(raw: &'a RawValue) -> Vec<&'a RawValue> {
        serde_json::from_str(raw.get()).unwrap_or_default()
    }

    /// The members of an object, or of each object in an array, with repeated keys kept.
    fn members(&self, raw: &'a RawValue) -> Result<Vec<(&'a RawValue, &'a RawValue)>, Problem> {
        let mut members = Vec::new();
        let objects = if raw.get().starts_with('[') { Self::items(raw) } else { vec![raw] };
        for object in objects.into_iter().filter(|object| object.get() != "null") {
            let read = serde_json::Deserializer::from_str(object.get()).deserialize_map(Members(&mut members));
            read.map_err(|_| self.place(object, object).invalid(msg!("syntax-json-object")))?;
        }
        Ok(members)
    }

    fn body(&self, owner: &str, raw: &'a RawValue) -> Result<Body, Problem> {
        let mut body = Body::default();
        let mut names = std::collections::HashSet::new();
        for (key, value) in self.members(raw)? {
            let name = string(key);
            if name == "//" || !self.detail.keeps(owner, &name) {
                continue;
            }
            if let Some(labels) = labels_of(owner, &name) {
                self.blocks(&name, Vec::new(), labels, (key, value), &mut body.blocks)?;
                continue;
            }
            let place = self.place(key, value);
            // In a resource a repeated key may be a nested block, which only the provider can tell.
            if !names.insert(name.clone()) && matches!(owner, "values" | "variable" | "module" | "locals") {
                return Err(place.invalid(msg!("syntax-set-twice", name = name)));
            }
            let strings = match (owner, name.as_str()) {
                ("variable", "type") => Strings::Expression,
                ("values" | "variable" | "terraform" | "required_providers", _) => Strings::Literal,
                _ => Strings::Template,
            };
            body.attributes.push(Attribute { value: Arc::new(self.expr(value, strings)?), name, place });
        }
        Ok(body)
    }

    fn blocks(
        &self,
        kind: &str,
        labels: Vec<String>,
        wanted: usize,
        (key, value): (&'a RawValue, &'a RawValue),
        blocks: &mut Vec<Block>,
    ) -> Result<(), Problem> {
        if labels.len() < wanted {
            for member in self.members(value)? {
                self.blocks(kind, labels.iter().cloned().chain([string(member.0)]).collect(), wanted, member, blocks)?;
            }
            return Ok(());
        }
        let bodies = if value.get().starts_with('[') {
            Self::items(value).into_iter().map(|item| (item, item)).collect()
        } else {
            vec![(key, value)]
        };
        for (first, raw) in bodies.into_iter().filter(|(_, raw)| raw.get() != "null") {
            blocks.push(Block {
                kind: kind.to_owned(),
                labels: labels.clone(),
                place: self.place(first, raw),
                body: self.body(kind, raw)?,
            });
        }
        Ok(())
    }

    fn expr(&self, raw: &'a RawValue, strings: Strings) -> Result<Expr, Problem> {
        let place = self.place(raw, raw);
        let kind = match raw.get().as_bytes().first() {
            Some(b'{') => {
                let items = self
                    .members(raw)?
                    .into_iter()
                    .map(|(key, value)| Ok((self.expr(key, strings)?, self.expr(value, strings)?)));
                ExprKind::Object(items.collect::<Result<_, Problem>>()?)
            }
            Some(b'[') => ExprKind::Tuple(
                Self::items(raw).into_iter().map(|item| self.expr(item, strings)).collect::<Result<_, _>>()?,
            ),
            Some(b'"') => from_string(string(raw), strings, &place)?,
            Some(b'n') => ExprKind::Literal(Value::NULL),
            Some(first @ (b't' | b'f')) => ExprKind::Literal(Value::Bool(*first == b't')),
            _ => ExprKind::Literal(Number::parse(raw.get()).map_or(Value::Unknown, Value::Number)),
        };
        Ok(Expr { span: place.span, kind })
    }
}

fn from_string(text: String, strings: Strings, place: &Place) -> Result<ExprKind, Problem> {
    if strings == Strings::Expression {
        let parsed = parse_expression(&Source::new("", text));
        return parsed.map(|expr| expr.kind).map_err(|problem| Problem { place: place.clone(), ..problem });
    }
    if strings == Strings::Literal || !text.contains("${") && !text.contains("%{") {
        return Ok(ExprKind::Literal(text.into()));
    }
    // The engine parses a string only when it needs its value, so a bad template is no error yet.
    let Ok(template) = hcl::edit::parser::parse_template(&text) else { return Ok(ExprKind::Literal(Value::Unknown)) };
    Ok(Lowering { whole: place, text: &text, spans: Spans::Within(place.span), detail: Detail::Full, pieces: &[] }
        .template(&template, Quoting::Bare))
}

fn string(raw: &RawValue) -> String {
    serde_json::from_str(raw.get()).unwrap_or_default()
}

/// The offset of the first bracket past the nesting limit.
fn too_deep(json: &str) -> Option<usize> {
    let (mut depth, mut quoted, mut escaped) = (0, false, false);
    json.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth -= 1,
            _ => {}
        }
        depth > limits::NESTING
    })
}

struct Members<'m, 'a>(&'m mut Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Visitor<'a> for Members<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(())
    }
}

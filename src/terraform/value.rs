//! The language's values, with "unknown" for whatever tflab cannot work out.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::ser::{Error, Serialize, Serializer};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::address::is_identifier;
use super::limits;
use super::number::Number;

pub type Entries = BTreeMap<Arc<str>, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    Sequence(SequenceKind, Arc<[Value]>),
    Mapping(MappingKind, Arc<Entries>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceKind {
    Tuple,
    List,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MappingKind {
    Object,
    Map,
    /// Some entries could not be read, so a missing key is unknown, not an error.
    Partial,
}

/// The engine holds every string in Unicode's composed form.
pub fn normalised(text: &str) -> Arc<str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

impl Value {
    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Sequence(SequenceKind::Tuple, items.into_iter().collect())
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::Sequence(SequenceKind::List, items.into_iter().collect())
    }

    /// With an unknown member, the size and order of a set are unknown too.
    pub fn set(items: impl IntoIterator<Item = Value>) -> Value {
        let mut items: Vec<Value> = items.into_iter().collect();
        if !items.iter().all(Value::is_known) {
            return Value::Unknown;
        }
        items.sort_by(Value::set_order);
        items.dedup();
        Value::Sequence(SequenceKind::Set, items.into())
    }

    pub fn mapping<K: Into<Arc<str>>>(kind: MappingKind, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Mapping(kind, Arc::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    }

    pub fn object<K: Into<Arc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::mapping(MappingKind::Object, entries)
    }

    fn set_order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::String(a), Value::String(b)) => a.cmp(b),
            (Value::Number(a), Value::Number(b)) => a.cmp(b),
            (Value::Null, _) | (_, Value::Null) => self.is_null().cmp(&other.is_null()),
            _ => self.to_string().cmp(&other.to_string()),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// Whether nothing in it is unknown.
    pub fn is_known(&self) -> bool {
        !self.is_opaque() && self.children().all(Value::is_known)
    }

    /// Whether not even its size is known.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Value::Unknown | Value::Mapping(MappingKind::Partial, _))
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items().into_iter().flatten().chain(self.entries().into_iter().flat_map(Entries::values))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn items(&self) -> Option<&[Value]> {
        if let Value::Sequence(_, items) = self { Some(items) } else { None }
    }

    pub fn entries(&self) -> Option<&Entries> {
        if let Value::Mapping(_, entries) = self { Some(entries) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries()?.get(key)
    }

    /// The text that a string, number or bool gives in a template.
    pub fn text(&self) -> Option<Arc<str>> {
        match self {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(self.to_string().into()),
            _ => None,
        }
    }

    /// Takes the value's size from an allowance. Fails when it is too large or too deep.
    pub fn weigh(&self, allowance: &mut usize, depth: usize) -> Option<()> {
        let own = match self {
            Value::String(text) => text.len() / 8,
            Value::Number(number) => number.decimal().digits() as usize / 8,
            Value::Mapping(_, entries) => entries.keys().map(|key| key.len() / 8).sum(),
            _ => 0,
        };
        *allowance = allowance.saturating_sub(own + 1);
        (*allowance > 0 && depth <= limits::NESTING)
            .then(|| self.children().try_for_each(|child| child.weigh(allowance, depth + 1)))?
    }

    pub fn kind_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Unknown => "unknown",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Sequence(SequenceKind::Set, _) => "set",
            Value::Sequence(..) => "list",
            Value::Mapping(MappingKind::Map, _) => "map",
            Value::Mapping(..) => "object",
        }
    }

    /// As HCL, cut short so that a huge value costs no more than a small one.
    pub fn brief(&self, bytes: usize) -> String {
        struct Capped(String, usize);
        impl fmt::Write for Capped {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                let fits = text.floor_char_boundary(self.1 - self.0.len());
                self.0.push_str(&text[..fits]);
                if fits < text.len() { Err(fmt::Error) } else { Ok(()) }
            }
        }
        let mut capped = Capped(String::new(), bytes);
        let cut = fmt::write(&mut capped, format_args!("{self}")).is_err();
        capped.0 + if cut { "…" } else { "" }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Value {
        Value::Bool(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::String(normalised(text))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::from(text.as_str())
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Value {
        Value::Number((number as i64).into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Null, Into::into)
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Value {
        match json {
            serde_json::Value::Null => Value::Null,
            serde_json::Value::Bool(value) => Value::Bool(*value),
            serde_json::Value::Number(number) => {
                Number::parse(&number.to_string()).map_or(Value::Unknown, Value::Number)
            }
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Array(items) => Value::tuple(items.iter().map(Value::from)),
            serde_json::Value::Object(entries) => {
                Value::object(entries.iter().map(|(key, value)| (normalised(key), value.into())))
            }
        }
    }
}

/// As it would be written in HCL, on one line.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |text: &str| serde_json::to_string(text).map_err(|_| fmt::Error);
        let comma = |index: usize| if index == 0 { "" } else { ", " };
        match self {
            Value::Null => formatter.write_str("null"),
            Value::Unknown => formatter.write_str("?"),
            Value::Bool(value) => write!(formatter, "{value}"),
            Value::Number(number) => write!(formatter, "{number}"),
            Value::String(text) => formatter.write_str(&quoted(text)?),
            Value::Sequence(_, items) => {
                formatter.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(formatter, "{}{item}", comma(index)))?;
                formatter.write_str("]")
            }
            Value::Mapping(_, entries) if entries.is_empty() => formatter.write_str("{}"),
            Value::Mapping(_, entries) => {
                formatter.write_str("{ ")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    let key = if is_identifier(key) { key.to_string() } else { quoted(key)? };
                    write!(formatter, "{}{key} = {value}", comma(index))?;
                }
                formatter.write_str(" }")
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Value::Null | Value::Unknown => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            // As raw text, so that every digit survives.
            Value::Number(number) => serde_json::value::RawValue::from_string(number.to_string())
                .map_err(S::Error::custom)?
                .serialize(serializer),
            Value::String(text) => serializer.serialize_str(text),
            Value::Sequence(_, items) => items.serialize(serializer),
            Value::Mapping(_, entries) => entries.serialize(serializer),
        }
    }
}

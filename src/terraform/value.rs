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
use super::types::{Field, Type};

pub type Entries = BTreeMap<Arc<str>, Value>;

/// A null and an empty list, set or map have no member to show their type, so they carry it: the null its own, and
/// the collection that of its elements. In every other collection that place holds `any`.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null(Type),
    Unknown,
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    Sequence(SequenceKind, Arc<[Value]>, Type),
    Mapping(MappingKind, Arc<Entries>, Type),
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
    /// As it is written, with no type.
    pub const NULL: Value = Value::Null(Type::Any);

    pub fn sequence(kind: SequenceKind, items: impl IntoIterator<Item = Value>) -> Value {
        Value::Sequence(kind, items.into_iter().collect(), Type::Any)
    }

    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Value {
        Value::sequence(SequenceKind::Tuple, items)
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Value {
        Value::sequence(SequenceKind::List, items)
    }

    /// With an unknown member, the size and order of a set are unknown too.
    pub fn set(items: impl IntoIterator<Item = Value>) -> Value {
        let mut items: Vec<Value> = items.into_iter().collect();
        if !items.iter().all(Value::is_known) {
            return Value::Unknown;
        }
        items.sort_by(Value::set_order);
        items.dedup();
        Value::sequence(SequenceKind::Set, items)
    }

    pub fn mapping<K: Into<Arc<str>>>(kind: MappingKind, entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::Mapping(kind, Arc::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()), Type::Any)
    }

    pub fn object<K: Into<Arc<str>>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
        Value::mapping(MappingKind::Object, entries)
    }

    /// Unknown where the text does not parse.
    pub fn of_json(text: &str) -> Value {
        serde_json::from_str(text).map_or(Value::Unknown, |json: serde_json::Value| Value::from(&json))
    }

    /// Gives an empty list, set or map the type of its elements.
    pub fn holding(mut self, element: Type) -> Value {
        match &mut self {
            Value::Sequence(SequenceKind::List | SequenceKind::Set, items, vacant) if items.is_empty() => {
                *vacant = element
            }
            Value::Mapping(MappingKind::Map, entries, vacant) if entries.is_empty() => *vacant = element,
            _ => {}
        }
        self
    }

    /// Of a list, set or map. For anything else it is `any`.
    pub fn element_type(&self) -> Type {
        match self {
            Value::Sequence(SequenceKind::List | SequenceKind::Set, _, vacant)
            | Value::Mapping(MappingKind::Map, _, vacant) => {
                self.children().find(|child| !child.is_opaque()).map_or_else(|| vacant.clone(), Value::type_of)
            }
            _ => Type::Any,
        }
    }

    pub fn type_of(&self) -> Type {
        match self {
            Value::Null(kind) => kind.clone(),
            Value::Unknown | Value::Mapping(MappingKind::Partial, ..) => Type::Any,
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => Type::Number,
            Value::String(_) => Type::String,
            Value::Sequence(SequenceKind::List, ..) => Type::List(self.element_type().into()),
            Value::Sequence(SequenceKind::Set, ..) => Type::Set(self.element_type().into()),
            Value::Sequence(_, items, _) => Type::Tuple(Arc::new(items.iter().map(Value::type_of).collect())),
            Value::Mapping(MappingKind::Map, ..) => Type::Map(self.element_type().into()),
            Value::Mapping(_, entries, _) => {
                let fields = entries.iter().map(|(key, value)| (key.clone(), Field::required(value.type_of())));
                Type::Object(Arc::new(fields.collect()))
            }
        }
    }

    fn set_order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::String(a), Value::String(b)) => a.cmp(b),
            (Value::Number(a), Value::Number(b)) => a.cmp(b),
            (Value::Null(_), _) | (_, Value::Null(_)) => self.is_null().cmp(&other.is_null()),
            _ => self.to_string().cmp(&other.to_string()),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null(_))
    }

    /// Whether nothing in it is unknown.
    pub fn is_known(&self) -> bool {
        !self.is_opaque() && self.children().all(Value::is_known)
    }

    /// Whether not even its size is known.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Value::Unknown | Value::Mapping(MappingKind::Partial, ..))
    }

    pub fn children(&self) -> impl Iterator<Item = &Value> {
        self.items().into_iter().flatten().chain(self.entries().into_iter().flat_map(Entries::values))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn items(&self) -> Option<&[Value]> {
        if let Value::Sequence(_, items, _) = self { Some(items) } else { None }
    }

    pub fn entries(&self) -> Option<&Entries> {
        if let Value::Mapping(_, entries, _) = self { Some(entries) } else { None }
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
            Value::Mapping(_, entries, _) => entries.keys().map(|key| key.len() / 8).sum(),
            _ => 0,
        };
        *allowance = allowance.saturating_sub(own + 1);
        if let Value::Null(carried) | Value::Sequence(_, _, carried) | Value::Mapping(_, _, carried) = self {
            carried.weigh(allowance, depth)?;
        }
        (*allowance > 0 && depth <= limits::NESTING)
            .then(|| self.children().try_for_each(|child| child.weigh(allowance, depth + 1)))?
    }

    pub fn kind_name(&self) -> &'static str {
        match self {
            Value::Null(_) => "null",
            Value::Unknown => "unknown",
            Value::Bool(_) => "bool",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Sequence(SequenceKind::Set, ..) => "set",
            Value::Sequence(..) => "list",
            Value::Mapping(MappingKind::Map, ..) => "map",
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
        value.map_or(Value::NULL, Into::into)
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Value {
        match json {
            serde_json::Value::Null => Value::NULL,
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
            Value::Null(_) => formatter.write_str("null"),
            Value::Unknown => formatter.write_str("?"),
            Value::Bool(value) => write!(formatter, "{value}"),
            Value::Number(number) => write!(formatter, "{number}"),
            Value::String(text) => formatter.write_str(&quoted(text)?),
            Value::Sequence(_, items, _) => {
                formatter.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(formatter, "{}{item}", comma(index)))?;
                formatter.write_str("]")
            }
            Value::Mapping(_, entries, _) if entries.is_empty() => formatter.write_str("{}"),
            Value::Mapping(_, entries, _) => {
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
            Value::Null(_) | Value::Unknown => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            // As raw text, so that every digit survives.
            Value::Number(number) => serde_json::value::RawValue::from_string(number.to_string())
                .map_err(S::Error::custom)?
                .serialize(serializer),
            Value::String(text) => serializer.serialize_str(text),
            Value::Sequence(_, items, _) => items.serialize(serializer),
            Value::Mapping(_, entries, _) => entries.serialize(serializer),
        }
    }
}

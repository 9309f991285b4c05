//! Type constraints, and the defaults that `optional()` puts inside them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::convert::convert;
use super::source::Span;
use super::syntax::{Expr, ExprKind};
use super::value::{Entries, SequenceKind, Value};
use super::{eval, limits};
use crate::msg;
use crate::text::Message;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Any,
    String,
    Number,
    Bool,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<Vec<Type>>),
    Object(Arc<BTreeMap<Arc<str>, Field>>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub kind: Type,
    pub optional: bool,
    pub default: Option<Value>,
}

type Parsed<T> = Result<T, (Span, Message)>;

/// `optional()` steers a conversion, and is no part of the type that a value has afterwards.
impl PartialEq for Field {
    fn eq(&self, other: &Field) -> bool {
        self.kind == other.kind
    }
}

impl Field {
    pub fn required(kind: Type) -> Field {
        Field { kind, optional: false, default: None }
    }

    fn parse(expr: &Expr) -> Parsed<Field> {
        let Some(("optional", arguments @ ([_] | [_, _]))) = expr.as_call() else {
            return Type::parse(expr).map(Field::required);
        };
        let kind = Type::parse(&arguments[0])?;
        let default = arguments.get(1).map(|default| {
            let value = eval::constant(default)
                .map_err(|error| (error.span, msg!("type-bad-default", cause = error.message)))?;
            convert(&value, &kind).map_err(|cause| (default.span, msg!("type-bad-default", cause = cause)))
        });
        Ok(Field { default: default.transpose()?, kind, optional: true })
    }
}

impl Type {
    /// A variable's `type`, where `list` and `map` may also stand alone.
    pub fn of_variable(expr: &Expr) -> Parsed<Type> {
        match &expr.kind {
            ExprKind::Name(name) if name == "list" => Ok(Type::List(Arc::default())),
            ExprKind::Name(name) if name == "map" => Ok(Type::Map(Arc::default())),
            ExprKind::Literal(Value::String(_)) => Err((expr.span, msg!("type-quoted"))),
            _ => Type::parse(expr),
        }
    }

    fn parse(expr: &Expr) -> Parsed<Type> {
        let invalid = || (expr.span, msg!("type-invalid"));
        if let ExprKind::Name(name) = &expr.kind {
            let primitives = [Type::Any, Type::String, Type::Number, Type::Bool];
            return primitives.into_iter().find(|kind| kind.keyword() == name).ok_or_else(invalid);
        }
        let Some((name, [argument])) = expr.as_call() else { return Err(invalid()) };
        match (name, &argument.kind) {
            ("list", _) => Ok(Type::List(Arc::new(Type::parse(argument)?))),
            ("set", _) => Ok(Type::Set(Arc::new(Type::parse(argument)?))),
            ("map", _) => Ok(Type::Map(Arc::new(Type::parse(argument)?))),
            ("tuple", ExprKind::Tuple(items)) => {
                items.iter().map(Type::parse).collect::<Parsed<_>>().map(Arc::new).map(Type::Tuple)
            }
            ("object", ExprKind::Object(items)) => {
                let field = |(key, value): &(Expr, Expr)| match key.as_str() {
                    Some(name) if key.span.range().len() == name.len() + 2 => Err((key.span, msg!("type-quoted-name"))),
                    name => Ok((name.ok_or_else(invalid)?.into(), Field::parse(value)?)),
                };
                items.iter().map(field).collect::<Parsed<_>>().map(Arc::new).map(Type::Object)
            }
            _ => Err(invalid()),
        }
    }

    pub fn keyword(&self) -> &'static str {
        match self {
            Type::Any => "any",
            Type::String => "string",
            Type::Number => "number",
            Type::Bool => "bool",
            Type::List(_) => "list",
            Type::Set(_) => "set",
            Type::Map(_) => "map",
            Type::Tuple(_) => "tuple",
            Type::Object(_) => "object",
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::String | Type::Number | Type::Bool)
    }

    pub fn element(&self) -> Option<&Type> {
        if let Type::List(element) | Type::Set(element) | Type::Map(element) = self { Some(element) } else { None }
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self, Type::Map(_) | Type::Object(_))
    }

    pub fn items(&self) -> Option<&[Type]> {
        if let Type::Tuple(items) = self { Some(items) } else { None }
    }

    fn fields(&self) -> Option<&BTreeMap<Arc<str>, Field>> {
        if let Type::Object(fields) = self { Some(fields) } else { None }
    }

    pub fn attribute(&self, name: &str) -> Option<&Type> {
        Some(&self.fields()?.get(name)?.kind)
    }

    /// The types directly inside this one.
    pub fn members(&self) -> impl Iterator<Item = &Type> {
        let fields = self.fields().into_iter().flat_map(BTreeMap::values).map(|field| &field.kind);
        self.element().into_iter().chain(self.items().into_iter().flatten()).chain(fields)
    }

    pub fn has_any(&self) -> bool {
        *self == Type::Any || self.members().any(Type::has_any)
    }

    /// As [`Value::weigh`]. The type of a null can double at each step while the value stays small.
    pub(super) fn weigh(&self, allowance: &mut usize, depth: usize) -> Option<()> {
        self.members().try_for_each(|member| {
            *allowance = allowance.saturating_sub(1);
            (*allowance > 0 && depth <= limits::NESTING).then(|| member.weigh(allowance, depth + 1))?
        })
    }

    /// Fills in `optional()` defaults from the outside in. An object that is null stays null.
    pub fn with_defaults(&self, value: &Value) -> Value {
        // Defaults that hold lists of objects with defaults can double at each level.
        let mut unspent = usize::MAX;
        value.weigh(&mut unspent, 0);
        let mut allowance = (usize::MAX - unspent).saturating_mul(256).clamp(4096, 2_000_000);
        self.fill(value, &mut allowance).unwrap_or(Value::Unknown)
    }

    /// `None` when it would add more than the allowance.
    fn fill(&self, value: &Value, allowance: &mut usize) -> Option<Value> {
        Some(match (self, value) {
            (Type::Object(fields), Value::Mapping(_, given, _)) => {
                *allowance = allowance.checked_sub(fields.len().saturating_sub(given.len()))?;
                let mut entries = Entries::clone(given);
                for (name, field) in fields.iter() {
                    let chosen = match (given.get(name).filter(|value| !value.is_null()), &field.default) {
                        (Some(own), _) => own,
                        (None, Some(default)) => default.weigh(allowance, 0).map(|()| default)?,
                        (None, None) => continue,
                    };
                    entries.insert(name.clone(), field.kind.fill(chosen, allowance)?);
                }
                Value::object(entries)
            }
            (Type::Map(element), Value::Mapping(kind, given, vacant)) => {
                let filled = given.iter().map(|(key, item)| Some((key.clone(), element.fill(item, allowance)?)));
                Value::Mapping(*kind, filled.collect::<Option<Entries>>()?.into(), vacant.clone())
            }
            (Type::List(element) | Type::Set(element), Value::Sequence(kind, items, vacant)) => {
                let filled = items.iter().map(|item| element.fill(item, allowance));
                Value::Sequence(*kind, filled.collect::<Option<_>>()?, vacant.clone())
            }
            (Type::Tuple(kinds), Value::Sequence(SequenceKind::Tuple, items, _)) if kinds.len() == items.len() => {
                let filled = kinds.iter().zip(items.iter()).map(|(kind, item)| kind.fill(item, allowance));
                Value::tuple(filled.collect::<Option<Vec<_>>>()?)
            }
            _ => value.clone(),
        })
    }
}

/// Without the attributes of objects, which can fill a page.
impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.keyword())?;
        self.element().map_or(Ok(()), |element| write!(formatter, "({element})"))
    }
}

//! Converts values to types, and finds the one type that several values share.

use super::number::{Number, NumberError};
use super::types::Type;
use super::unify::{recast, unify};
use super::value::{Entries, MappingKind, SequenceKind, Value};
use crate::msg;
use crate::text::Message;

/// The error names the shape of what is wrong and never a value or a map's key, which may be secret.
pub fn convert(value: &Value, target: &Type) -> Result<Value, Message> {
    fit(value, target, Any::Unifies)
}

/// What `any` means as the type of a collection's members.
#[derive(Clone, Copy, PartialEq)]
enum Any {
    Unifies,
    /// In a common type it stands where there is nothing to unify. Trying would double the work at each level.
    IsSettled,
}

fn fit(value: &Value, target: &Type, any: Any) -> Result<Value, Message> {
    let mismatch = || msg!("convert-mismatch", wanted = target, found = value.kind_name());
    let collect = |element: &Type, build: &dyn Fn(Vec<Value>) -> Value| {
        let Some(members) = elements(value.children(), element, any)? else { return Ok(Value::Unknown) };
        // In a list or set, a bare `null` shares a type with strings, numbers and bools only.
        let is_nested = |member: &Value| member.items().is_some() || member.entries().is_some();
        let is_loose = any == Any::Unifies && *element == Type::Any && value.items().is_some();
        if is_loose && value.children().any(|member| *member == Value::NULL) && members.iter().any(is_nested) {
            return Err(msg!("convert-no-common-type"));
        }
        let own = if members.is_empty() { value.element_type() } else { Type::Any };
        Ok(build(members).holding(recast(&own, element).ok_or_else(mismatch)?))
    };
    match (value, target) {
        (_, Type::Any)
        | (Value::String(_), Type::String)
        | (Value::Number(_), Type::Number)
        | (Value::Bool(_), Type::Bool) => Ok(value.clone()),
        (Value::Null(own), _) => {
            recast(own, target).map(Value::Null).ok_or_else(|| msg!("convert-mismatch", wanted = target, found = own))
        }
        _ if value.is_opaque() => Ok(Value::Unknown),
        (_, Type::String) => value.text().map(Value::String).ok_or_else(mismatch),
        (Value::String(text), Type::Number) => match Number::parse(text) {
            Ok(number) => Ok(Value::Number(number)),
            Err(NumberError::OutOfReach) => Ok(Value::Unknown),
            Err(NumberError::NotANumber) => Err(msg!("convert-not-number")),
        },
        (Value::String(text), Type::Bool) => match &**text {
            "true" | "1" => Ok(Value::Bool(true)),
            "false" | "0" => Ok(Value::Bool(false)),
            _ => Err(msg!("convert-not-bool")),
        },
        (Value::Sequence(..), Type::List(element)) => collect(element, &Value::list),
        (Value::Sequence(..), Type::Set(element)) => collect(element, &Value::set),
        (Value::Sequence(SequenceKind::Tuple, items, _), Type::Tuple(kinds)) if items.len() != kinds.len() => {
            Err(msg!("convert-tuple-length", wanted = kinds.len(), found = items.len()))
        }
        (Value::Sequence(SequenceKind::Tuple, items, _), Type::Tuple(kinds)) => items
            .iter()
            .zip(kinds.iter())
            .map(|(item, kind)| fit(item, kind, any))
            .collect::<Result<Vec<_>, _>>()
            .map(Value::tuple),
        (Value::Mapping(_, entries, _), Type::Map(element)) => {
            collect(element, &|values| Value::mapping(MappingKind::Map, entries.keys().cloned().zip(values)))
        }
        (Value::Mapping(_, entries, _), Type::Object(fields)) => {
            let attributes = fields.iter().map(|(name, field)| match entries.get(name) {
                Some(given) => match fit(given, &field.kind, any) {
                    Ok(converted) => Ok((name.clone(), converted)),
                    Err(cause) => Err(msg!("convert-in-attribute", name = name, cause = cause)),
                },
                None if field.optional => Ok((name.clone(), Value::Null(field.kind.clone()))),
                None => Err(msg!("convert-missing-attribute", name = name)),
            });
            attributes.collect::<Result<Entries, _>>().map(Value::object)
        }
        _ => Err(mismatch()),
    }
}

/// Converts the members of a collection. `None` when their common type hangs on something unknown.
fn elements<'a>(
    items: impl Iterator<Item = &'a Value>,
    element: &Type,
    any: Any,
) -> Result<Option<Vec<Value>>, Message> {
    let converted = items.enumerate().map(|(index, item)| {
        fit(item, element, any).map_err(|cause| msg!("convert-in-element", index = index + 1, cause = cause))
    });
    let items = converted.collect::<Result<Vec<_>, _>>()?;
    if any == Any::IsSettled || !element.has_any() {
        return Ok(Some(items));
    }
    if !items.iter().all(Value::is_known) {
        return Ok(None);
    }
    let common = common_type(&items).ok_or_else(|| msg!("convert-no-common-type"))?;
    items.iter().map(|item| fit(item, &common, Any::IsSettled)).collect::<Result<_, _>>().map(Some)
}

/// The type that all the values convert to.
pub fn common_type<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<Type> {
    unify(&values.into_iter().map(Value::type_of).collect::<Vec<_>>())
}

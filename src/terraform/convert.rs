//! Converts values to types, and finds the one type that several values share.

use std::collections::BTreeMap;

use super::number::{Number, NumberError};
use super::types::{Field, Type};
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
    match (value, target) {
        (_, Type::Any)
        | (Value::Null, _)
        | (Value::String(_), Type::String)
        | (Value::Number(_), Type::Number)
        | (Value::Bool(_), Type::Bool) => Ok(value.clone()),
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
        (Value::Sequence(_, items), Type::List(element)) => {
            Ok(elements(items.iter(), element, any)?.map_or(Value::Unknown, Value::list))
        }
        (Value::Sequence(_, items), Type::Set(element)) => {
            Ok(elements(items.iter(), element, any)?.map_or(Value::Unknown, Value::set))
        }
        (Value::Sequence(_, items), Type::Tuple(kinds)) if items.len() != kinds.len() => {
            Err(msg!("convert-tuple-length", wanted = kinds.len(), found = items.len()))
        }
        (Value::Sequence(_, items), Type::Tuple(kinds)) => items
            .iter()
            .zip(kinds)
            .map(|(item, kind)| fit(item, kind, any))
            .collect::<Result<Vec<_>, _>>()
            .map(Value::tuple),
        (Value::Mapping(_, entries), Type::Map(element)) => {
            let values = elements(entries.values(), element, any)?;
            Ok(values
                .map_or(Value::Unknown, |values| Value::mapping(MappingKind::Map, entries.keys().cloned().zip(values))))
        }
        (Value::Mapping(_, entries), Type::Object(fields)) => {
            let attributes = fields.iter().map(|(name, field)| match entries.get(name) {
                Some(given) => match fit(given, &field.kind, any) {
                    Ok(converted) => Ok((name.clone(), converted)),
                    Err(cause) => Err(msg!("convert-in-attribute", name = name, cause = cause)),
                },
                None if field.optional => Ok((name.clone(), Value::Null)),
                None => Err(msg!("convert-missing-attribute", name = name)),
            });
            Ok(Value::Mapping(MappingKind::Object, attributes.collect::<Result<Entries, _>>()?.into()))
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
    let common = common_type(&items.iter().collect::<Vec<_>>()).ok_or_else(|| msg!("convert-no-common-type"))?;
    items.iter().map(|item| fit(item, &common, Any::IsSettled)).collect::<Result<_, _>>().map(Some)
}

/// The type that all the values convert to. Null and unknown values fit any type.
pub fn common_type(values: &[&Value]) -> Option<Type> {
    let values: Vec<&Value> = values.iter().copied().filter(|value| !value.is_null() && !value.is_opaque()).collect();
    let all = |test: &dyn Fn(&Value) -> bool| values.iter().all(|value| test(value));
    let of_members = |values: &[&Value]| {
        common_type(&values.iter().flat_map(|value| value.children()).collect::<Vec<_>>()).map(Box::new)
    };
    match values.first() {
        None => Some(Type::Any),
        Some(Value::Sequence(_, first))
            if all(
                &|value| matches!(value, Value::Sequence(SequenceKind::Tuple, items) if items.len() == first.len()),
            ) =>
        {
            let column = |index: usize| {
                common_type(&values.iter().filter_map(|value| value.items()?.get(index)).collect::<Vec<_>>())
            };
            (0..first.len()).map(column).collect::<Option<_>>().map(Type::Tuple)
        }
        Some(Value::Sequence(..)) if all(&|value| value.items().is_some()) => {
            let of_kind = |kind: SequenceKind| -> Vec<&Value> {
                values
                    .iter()
                    .copied()
                    .filter(|value| matches!(value, Value::Sequence(own, _) if *own == kind))
                    .collect()
            };
            let (members, sets, lists) =
                (of_members(&values)?, of_kind(SequenceKind::Set), of_kind(SequenceKind::List));
            // Beside a set, members are not weighed: the lists' own type wins, or else that of the sets.
            match (sets.is_empty(), lists.is_empty()) {
                (true, _) => Some(Type::List(members)),
                (false, false) => of_members(&lists).map(Type::List),
                (false, true) => of_members(&sets).map(Type::Set),
            }
        }
        Some(Value::Mapping(_, first))
            if all(
                &|value| matches!(value, Value::Mapping(MappingKind::Object, entries) if entries.keys().eq(first.keys())),
            ) =>
        {
            let column = |key: &str| common_type(&values.iter().filter_map(|value| value.get(key)).collect::<Vec<_>>());
            first
                .keys()
                .map(|key| Some((key.clone(), Field::required(column(key)?))))
                .collect::<Option<BTreeMap<_, _>>>()
                .map(Type::Object)
        }
        Some(Value::Mapping(..)) if all(&|value| value.entries().is_some()) => of_members(&values).map(Type::Map),
        _ if all(&|value| matches!(value, Value::Number(_))) => Some(Type::Number),
        _ if all(&|value| matches!(value, Value::Bool(_))) => Some(Type::Bool),
        _ if all(&|value| value.items().is_none() && value.entries().is_none())
            && !all(&|value| value.as_str().is_none()) =>
        {
            Some(Type::String)
        }
        _ => None,
    }
}

//! Functions on lists, sets and maps.

use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::Budget;
use super::functions::{Outcome, Stop, bad_argument, entries, items, known, number, string, typed, whole};
use super::operators::equal;
use crate::msg;
use crate::terraform::convert::{common_type, convert};
use crate::terraform::number::Number;
use crate::terraform::types::Type;
use crate::terraform::value::{Entries, MappingKind, SequenceKind, Value};

/// The most that `range` may give, in the engines too.
const RANGE_LIMIT: usize = 1024;

pub(super) fn call(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    // A null of no type stops the engine from checking the types of the other arguments.
    let lenient = |stop| if arguments.contains(&Value::NULL) { Stop::Unknown } else { stop };
    Ok(match (name, arguments) {
        ("length", [value]) => match typed(value, &Type::Any)? {
            Value::String(text) => text.graphemes(true).count().into(),
            Value::Mapping(_, entries, _) => entries.len().into(),
            other => items(&other)?.len().into(),
        },
        ("contains" | "index", [_, Value::Null(_)]) => Value::Unknown,
        ("contains", [list, wanted]) => position(items(list)?, wanted)?.is_some().into(),
        ("index", [list, wanted]) => position(ordered(list)?, wanted)?.ok_or_else(|| msg!("eval-no-element"))?.into(),
        ("alltrue", [list]) => settle(list, false)?,
        ("anytrue", [list]) => settle(list, true)?,
        ("keys", [map]) => {
            Value::sequence(sequence_for(map), entries(map)?.keys().cloned().map(Value::String)).holding(Type::String)
        }
        ("values", [map]) => drawn_from(map, entries(map)?.values()),
        ("lookup", [map, key, fallback @ ..]) if fallback.len() < 2 => {
            let found = entries(map)?.get(&string(key)?).cloned();
            // A map gives its default the type of its elements, even where the default is not used.
            let fallback = fallback.first().map(|fallback| convert(fallback, &map.element_type())).transpose()?;
            found.or(fallback).ok_or_else(|| msg!("eval-no-element"))?
        }
        ("element", [list, index]) => {
            let (list, index) = (ordered(list)?, usize::try_from(whole(index)?).map_err(|_| Stop::Unknown)?);
            list[index.checked_rem(list.len()).ok_or_else(bad_argument)?].clone()
        }
        ("one", [list]) => match items(list)? {
            [] => Value::Null(list.element_type()),
            [only] => only.clone(),
            _ => return Err(bad_argument()),
        },
        ("coalesce", _) => {
            arguments.iter().try_for_each(|value| known(value).map(drop))?;
            let kind = common_type(arguments).ok_or_else(|| lenient(msg!("convert-no-common-type").into()))?;
            let first = arguments.iter().find(|value| !value.is_null() && value.as_str() != Some(""));
            convert(first.ok_or_else(bad_argument)?, &kind)?
        }
        ("coalescelist", _) => {
            let lists = arguments
                .iter()
                .filter(|list| !matches!(list, Value::Null(Type::List(_) | Type::Tuple(_))))
                .map(|list| Ok((list, ordered(list)?)))
                .collect::<Outcome<Vec<_>>>()?;
            lists.into_iter().find(|(_, items)| !items.is_empty()).ok_or_else(bad_argument)?.0.clone()
        }
        ("compact", [list]) => Value::list(
            strings(list)?.children().filter(|item| item.as_str().is_some_and(|text| !text.is_empty())).cloned(),
        )
        .holding(Type::String),
        ("sort", [list]) => {
            let mut texts = strings(list)?.children().map(string).collect::<Outcome<Vec<_>>>()?;
            texts.sort();
            Value::list(texts.into_iter().map(Value::String)).holding(Type::String)
        }
        ("distinct", [list]) => {
            let mut seen = std::collections::HashSet::new();
            let list = as_list(list)?;
            drawn_from(&list, known(&list)?.children().filter(|item| seen.insert(item.to_string())))
        }
        ("concat", [_, ..]) => {
            let joined = Value::tuple(arguments.iter().map(ordered).collect::<Outcome<Vec<_>>>()?.concat());
            let all_lists = arguments.iter().all(|list| matches!(list, Value::Sequence(SequenceKind::List, ..)));
            common_type(arguments).filter(|_| all_lists).and_then(|kind| convert(&joined, &kind).ok()).unwrap_or(joined)
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            flatten(items(list)?, &mut flat)?;
            Value::tuple(flat)
        }
        ("reverse", [list]) => drawn_from(list, items(list)?.iter().rev()),
        ("slice", [list, start, end]) => {
            let bound = |value| usize::try_from(whole(value)?).map_err(|_| bad_argument());
            drawn_from(list, ordered(list)?.get(bound(start)?..bound(end)?).ok_or_else(bad_argument)?)
        }
        ("sum", [list]) if items(list)?.is_empty() => return Err(bad_argument()),
        ("sum", [list]) => {
            let total = items(list)?.iter().map(|item| Ok(number(item)?.decimal().clone())).sum::<Outcome<_>>()?;
            Value::Number(Number::new(total).ok_or(Stop::Unknown)?)
        }
        ("range", [_] | [_, _] | [_, _, _]) => range(
            &arguments.iter().map(|bound| number(bound)?.whole().ok_or(Stop::Unknown)).collect::<Outcome<Vec<_>>>()?,
        )?,
        ("merge", _) => {
            let is_skipped = |map: &Value| matches!(map, Value::Null(Type::Any | Type::Map(_) | Type::Object(_)));
            let given = arguments.iter().filter(|map| !is_skipped(map)).map(entries);
            let given = given.collect::<Outcome<Vec<_>>>().map_err(lenient)?;
            let merged = given.into_iter().flat_map(Entries::clone);
            // The result is a map only where all are maps of one type.
            let mut kinds = arguments.iter().map(Value::type_of);
            match kinds.next().filter(|first| kinds.all(|kind| kind == *first)) {
                Some(Type::Map(element)) => Value::mapping(MappingKind::Map, merged).holding(Type::clone(&element)),
                _ => Value::object(merged),
            }
        }
        ("zipmap", [keys, values]) if items(keys)?.len() != ordered(values)?.len() => return Err(bad_argument()),
        ("zipmap", [keys, values]) => {
            let keys = items(keys)?.iter().map(string).collect::<Outcome<Vec<_>>>()?;
            let kind = if sequence_for(values) == SequenceKind::List { MappingKind::Map } else { MappingKind::Object };
            Value::mapping(kind, keys.into_iter().zip(items(values)?.iter().cloned())).holding(values.element_type())
        }
        ("setunion" | "setintersection", [_, ..]) | ("setsubtract", [_, _]) => set_operation(name, arguments, budget)?,
        _ => return Err(Stop::Unknown),
    })
}

fn as_list(value: &Value) -> Outcome {
    typed(value, &Type::List(Arc::default()))
}

fn strings(value: &Value) -> Outcome {
    known(&typed(value, &Type::List(Arc::new(Type::String)))?).cloned()
}

/// The items of a list or tuple. A set has no order to speak of.
fn ordered(value: &Value) -> Outcome<&[Value]> {
    if matches!(value, Value::Sequence(SequenceKind::Set, ..)) { Err(bad_argument()) } else { items(value) }
}

/// Tuples and objects give tuples; the collection types give lists.
fn sequence_for(value: &Value) -> SequenceKind {
    if matches!(value, Value::Sequence(SequenceKind::Tuple, ..) | Value::Mapping(MappingKind::Object, ..)) {
        SequenceKind::Tuple
    } else {
        SequenceKind::List
    }
}

/// Some of a collection's members, in a sequence that keeps their type.
fn drawn_from<'a>(whole: &Value, members: impl IntoIterator<Item = &'a Value>) -> Value {
    Value::sequence(sequence_for(whole), members.into_iter().cloned()).holding(whole.element_type())
}

fn position(items: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
    let found = items.iter().position(|item| equal(item, wanted) == Some(true));
    if found.is_none() && items.iter().any(|item| equal(item, wanted).is_none()) {
        Err(Stop::Unknown)
    } else {
        Ok(found)
    }
}

/// `settles` is the value that decides on its own: true for `anytrue`.
fn settle(list: &Value, settles: bool) -> Outcome {
    let flags = typed(list, &Type::List(Arc::new(Type::Bool)))?;
    if flags.children().any(|flag| *flag == Value::Bool(settles) || !settles && flag.is_null()) {
        return Ok(settles.into());
    }
    known(&flags).map(|_| (!settles).into())
}

fn flatten(items: &[Value], flat: &mut Vec<Value>) -> Outcome<()> {
    items.iter().try_for_each(|item| match item {
        Value::Sequence(_, inner, _) => flatten(inner, flat),
        // Whether a null is dropped, kept or refused depends on its type.
        Value::Unknown | Value::Null(_) => Err(Stop::Unknown),
        _ => {
            flat.push(item.clone());
            Ok(())
        }
    })
}

fn range(bounds: &[i64]) -> Outcome {
    let (start, end) = if let [end] = bounds { (0, *end) } else { (bounds[0], bounds[1]) };
    let step = bounds.get(2).copied().unwrap_or(if end < start { -1 } else { 1 });
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    let numbers: Vec<i64> = numbers
        .take_while(|&number| if step < 0 { number > end } else { number < end })
        .take(RANGE_LIMIT + 1)
        .collect();
    if step == 0 || numbers.len() > RANGE_LIMIT || numbers.is_empty() && start != end {
        return Err(bad_argument());
    }
    Ok(Value::list(numbers.into_iter().map(|number| Value::Number(number.into()))).holding(Type::Number))
}

fn set_operation(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    arguments.iter().try_for_each(|set| items(known(set)?).map(drop))?;
    let unified = typed(&Value::tuple(arguments.to_vec()), &Type::List(Arc::new(Type::Set(Arc::default()))))?;
    let sets = unified.children().map(items).collect::<Outcome<Vec<_>>>()?;
    let element = unified.element_type().element().cloned().unwrap_or_default();
    if name == "setunion" {
        return Ok(Value::set(sets.concat()).holding(element));
    }
    budget.spend(sets[0].len() * sets[1..].iter().map(|set| set.len()).sum::<usize>() / 8).ok_or(Stop::Unknown)?;
    let stays = |item: &&Value| sets[1..].iter().all(|other| other.contains(item) == (name == "setintersection"));
    Ok(Value::set(sets[0].iter().filter(stays).cloned()).holding(element))
}

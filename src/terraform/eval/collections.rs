//! Functions on lists, sets and maps.

use unicode_segmentation::UnicodeSegmentation;

use super::Budget;
use super::functions::{Outcome, Stop, bad_argument, entries, items, known, number, string, typed, whole};
use super::operators::equal;
use crate::msg;
use crate::terraform::convert::convert;
use crate::terraform::number::Number;
use crate::terraform::types::Type;
use crate::terraform::value::{Entries, MappingKind, SequenceKind, Value};

/// The most that `range` may give, in the engines too.
const RANGE_LIMIT: usize = 1024;

pub(super) fn call(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    Ok(match (name, arguments) {
        ("length", [value]) => match typed(value, &Type::Any)? {
            Value::String(text) => text.graphemes(true).count().into(),
            Value::Mapping(_, entries) => entries.len().into(),
            other => items(&other)?.len().into(),
        },
        ("contains", [_, Value::Null]) => Value::Unknown,
        ("contains", [list, wanted]) => position(items(list)?, wanted)?.is_some().into(),
        ("index", [list, wanted]) => position(ordered(list)?, wanted)?.ok_or_else(|| msg!("eval-no-element"))?.into(),
        ("alltrue", [list]) => settle(list, false)?,
        ("anytrue", [list]) => settle(list, true)?,
        ("keys", [map]) => {
            Value::Sequence(sequence_for(map), entries(map)?.keys().cloned().map(Value::String).collect())
        }
        ("values", [map]) => Value::Sequence(sequence_for(map), entries(map)?.values().cloned().collect()),
        ("lookup", [map, key, fallback @ ..]) if fallback.len() < 2 => match entries(map)?.get(&string(key)?) {
            Some(found) => found.clone(),
            None => lookup_default(map, fallback.first().ok_or_else(|| msg!("eval-no-element"))?),
        },
        ("element", [list, index]) => {
            let (list, index) = (ordered(list)?, usize::try_from(whole(index)?).map_err(|_| Stop::Unknown)?);
            list[index.checked_rem(list.len()).ok_or_else(bad_argument)?].clone()
        }
        ("one", [list]) => match items(list)? {
            [] => Value::Null,
            [only] => only.clone(),
            _ => return Err(bad_argument()),
        },
        ("coalesce", _) => {
            // A null of no type lets the engine take arguments that have none in common.
            let lenient = |stop| if arguments.iter().any(Value::is_null) { Stop::Unknown } else { stop };
            let unified = known(&as_list(&Value::tuple(arguments.to_vec())).map_err(lenient)?)?.clone();
            unified
                .children()
                .find(|value| !value.is_null() && value.as_str() != Some(""))
                .ok_or_else(bad_argument)?
                .clone()
        }
        ("coalescelist", _) => {
            let lists = arguments
                .iter()
                .filter(|list| !list.is_null())
                .map(|list| Ok((list, ordered(list)?)))
                .collect::<Outcome<Vec<_>>>()?;
            lists.into_iter().find(|(_, items)| !items.is_empty()).ok_or_else(bad_argument)?.0.clone()
        }
        ("compact", [list]) => Value::list(
            strings(list)?.children().filter(|item| item.as_str().is_some_and(|text| !text.is_empty())).cloned(),
        ),
        ("sort", [list]) => {
            let mut texts = strings(list)?.children().map(string).collect::<Outcome<Vec<_>>>()?;
            texts.sort();
            Value::list(texts.into_iter().map(Value::String))
        }
        ("distinct", [list]) => {
            let mut seen = std::collections::HashSet::new();
            Value::list(known(&as_list(list)?)?.children().filter(|item| seen.insert(item.to_string())).cloned())
        }
        ("concat", [_, ..]) => {
            let joined = Value::tuple(arguments.iter().map(ordered).collect::<Outcome<Vec<_>>>()?.concat());
            let all_lists = arguments.iter().all(|list| matches!(list, Value::Sequence(SequenceKind::List, _)));
            as_list(&joined).ok().filter(|_| all_lists).unwrap_or(joined)
        }
        ("flatten", [list]) => {
            let mut flat = Vec::new();
            flatten(items(list)?, &mut flat)?;
            Value::tuple(flat)
        }
        ("reverse", [list]) => Value::Sequence(sequence_for(list), items(list)?.iter().rev().cloned().collect()),
        ("slice", [list, start, end]) => {
            let bound = |value| usize::try_from(whole(value)?).map_err(|_| bad_argument());
            Value::Sequence(
                sequence_for(list),
                ordered(list)?.get(bound(start)?..bound(end)?).ok_or_else(bad_argument)?.into(),
            )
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
            let given = arguments.iter().filter(|map| !map.is_null()).map(entries).collect::<Outcome<Vec<_>>>()?;
            let all_maps =
                !given.is_empty() && arguments.iter().all(|map| matches!(map, Value::Mapping(MappingKind::Map, _)));
            Value::mapping(
                if all_maps { MappingKind::Map } else { MappingKind::Object },
                given.into_iter().flat_map(Entries::clone),
            )
        }
        ("zipmap", [keys, values]) if items(keys)?.len() != items(values)?.len() => return Err(bad_argument()),
        ("zipmap", [keys, values]) => {
            let keys = items(keys)?.iter().map(string).collect::<Outcome<Vec<_>>>()?;
            let kind = if sequence_for(values) == SequenceKind::List { MappingKind::Map } else { MappingKind::Object };
            Value::mapping(kind, keys.into_iter().zip(items(values)?.iter().cloned()))
        }
        ("setunion" | "setintersection", [_, ..]) | ("setsubtract", [_, _]) => set_operation(name, arguments, budget)?,
        _ => return Err(Stop::Unknown),
    })
}

fn as_list(value: &Value) -> Outcome {
    typed(value, &Type::List(Box::default()))
}

fn strings(value: &Value) -> Outcome {
    known(&typed(value, &Type::List(Box::new(Type::String)))?).cloned()
}

/// The items of a list or tuple. A set has no order to speak of.
fn ordered(value: &Value) -> Outcome<&[Value]> {
    if matches!(value, Value::Sequence(SequenceKind::Set, _)) { Err(bad_argument()) } else { items(value) }
}

/// Tuples and objects give tuples; the collection types give lists.
fn sequence_for(value: &Value) -> SequenceKind {
    if matches!(value, Value::Sequence(SequenceKind::Tuple, _) | Value::Mapping(MappingKind::Object, _)) {
        SequenceKind::Tuple
    } else {
        SequenceKind::List
    }
}

/// A map gives its default the type of its elements.
fn lookup_default(map: &Value, fallback: &Value) -> Value {
    let element = crate::terraform::convert::common_type(&map.children().collect::<Vec<_>>())
        .filter(|_| sequence_for(map) == SequenceKind::List);
    element.and_then(|kind| convert(fallback, &kind).ok()).unwrap_or_else(|| fallback.clone())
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
    let flags = typed(list, &Type::List(Box::new(Type::Bool)))?;
    if flags.children().any(|flag| *flag == Value::Bool(settles) || !settles && flag.is_null()) {
        return Ok(settles.into());
    }
    known(&flags).map(|_| (!settles).into())
}

fn flatten(items: &[Value], flat: &mut Vec<Value>) -> Outcome<()> {
    items.iter().try_for_each(|item| match item {
        Value::Sequence(_, inner) => flatten(inner, flat),
        // Whether a null is dropped, kept or refused depends on its type.
        Value::Unknown | Value::Null => Err(Stop::Unknown),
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
    Ok(Value::list(numbers.into_iter().map(|number| Value::Number(number.into()))))
}

fn set_operation(name: &str, arguments: &[Value], budget: &Budget) -> Outcome {
    arguments.iter().try_for_each(|set| items(known(set)?).map(drop))?;
    let unified = typed(&Value::tuple(arguments.to_vec()), &Type::List(Box::new(Type::Set(Box::default()))))?;
    let sets = unified.children().map(items).collect::<Outcome<Vec<_>>>()?;
    if name == "setunion" {
        return Ok(Value::set(sets.concat()));
    }
    budget.spend(sets[0].len() * sets[1..].iter().map(|set| set.len()).sum::<usize>() / 8).ok_or(Stop::Unknown)?;
    let stays = |item: &&Value| sets[1..].iter().all(|other| other.contains(item) == (name == "setintersection"));
    Ok(Value::set(sets[0].iter().filter(stays).cloned()))
}

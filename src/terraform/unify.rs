//! Works on types alone: the one that several share, and what one becomes when it is converted to another.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::types::{Field, Type};

/// The type that all the types convert to. `any` is that of a bare `null` or an unknown value, and fits them all.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>) -> Option<Type> {
    unify_known(types.into_iter().filter(|kind| **kind != Type::Any).collect())
}

fn unify_known(types: Vec<&Type>) -> Option<Type> {
    let all = |test: &dyn Fn(&Type) -> bool| types.iter().all(|kind| test(kind));
    let any = |test: &dyn Fn(&Type) -> bool| types.iter().any(|kind| test(kind));
    let members = |counts: &dyn Fn(&Type) -> bool| {
        unify(types.iter().filter(|kind| counts(kind)).flat_map(|kind| kind.members())).map(Arc::new)
    };
    match types.first() {
        None => Some(Type::Any),
        Some(&first) if types[1..].iter().all(|kind| *kind == first) => Some(first.clone()),
        Some(Type::Tuple(first)) if all(&|kind| matches!(kind, Type::Tuple(items) if items.len() == first.len())) => {
            let column = |index: usize| unify(types.iter().filter_map(|kind| kind.items()?.get(index)));
            Some(Type::Tuple(Arc::new((0..first.len()).map(column).collect::<Option<_>>()?)))
        }
        Some(Type::Object(first))
            if all(&|kind| matches!(kind, Type::Object(fields) if fields.keys().eq(first.keys()))) =>
        {
            let column = |key: &str| unify(types.iter().filter_map(|kind| kind.attribute(key)));
            let fields = first.keys().map(|key| Some((key.clone(), Field::required(column(key)?))));
            Some(Type::Object(Arc::new(fields.collect::<Option<_>>()?)))
        }
        _ if all(&Type::is_sequence) => {
            let has_set = any(&|kind| matches!(kind, Type::Set(_)));
            let is_set = has_set && !any(&|kind| matches!(kind, Type::List(_)));
            // Beside a set, members are not weighed: the lists' own type wins, or else that of the sets.
            let wins = |kind: &Type| {
                has_set && matches!(kind, Type::Set(_)) == is_set && kind.element().is_some_and(|own| *own != Type::Any)
            };
            let element = if any(&wins) { members(&wins) } else { members(&|_| true) };
            element.map(if is_set { Type::Set } else { Type::List })
        }
        _ if all(&Type::is_mapping) => members(&|_| true).map(Type::Map),
        _ => (all(&Type::is_primitive) && any(&|kind| *kind == Type::String)).then_some(Type::String),
    }
}

/// `to`, with each `any` in it settled by `from`. `None` when no value of the one type converts to the other.
pub fn recast(from: &Type, to: &Type) -> Option<Type> {
    let element = |wanted: &Type| {
        unify(&from.members().map(|member| recast(member, wanted)).collect::<Option<Vec<_>>>()?)
            .map(|common| Arc::new(if common == Type::Any { wanted.clone() } else { common }))
    };
    match (from, to) {
        (_, Type::Any) => Some(from.clone()),
        (Type::Any, _) => Some(to.clone()),
        _ if from.is_primitive() && to.is_primitive() => unify([from, to]).map(|_| to.clone()),
        (_, Type::List(wanted)) if from.is_sequence() => element(wanted).map(Type::List),
        (_, Type::Set(wanted)) if from.is_sequence() => element(wanted).map(Type::Set),
        (_, Type::Map(wanted)) if from.is_mapping() => element(wanted).map(Type::Map),
        (Type::Tuple(items), Type::Tuple(wanted)) if items.len() == wanted.len() => {
            let items = items.iter().zip(wanted.iter()).map(|(item, wanted)| recast(item, wanted));
            Some(Type::Tuple(Arc::new(items.collect::<Option<_>>()?)))
        }
        (Type::Map(_), Type::Object(_)) => Some(to.clone()),
        (Type::Object(_), Type::Object(wanted)) => {
            let fields = wanted.iter().map(|(name, field)| {
                let own = from.attribute(name).or(field.optional.then_some(&Type::Any))?;
                Some((name.clone(), Field::required(recast(own, &field.kind)?)))
            });
            Some(Type::Object(Arc::new(fields.collect::<Option<BTreeMap<_, _>>>()?)))
        }
        _ => None,
    }
}

//! `for` expressions and templates.

use std::collections::BTreeMap;

use super::{EvalError, Evaluated, Evaluator, failure};
use crate::msg;
use crate::terraform::syntax::{ForExpr, Loop, Part};
use crate::terraform::types::Type;
use crate::terraform::value::{SequenceKind, Value};

/// `Ok(None)` when something unknown stopped the work.
type Progress = Result<Option<()>, EvalError>;

impl<'a> Evaluator<'a> {
    fn repeat(&mut self, over: &'a Loop, mut body: impl FnMut(&mut Self) -> Progress) -> Progress {
        let pairs: Vec<(Value, Value)> = match self.eval(&over.collection)? {
            collection if collection.is_opaque() => return Ok(None),
            Value::Sequence(SequenceKind::Set, items, _) => {
                items.iter().map(|item| (item.clone(), item.clone())).collect()
            }
            Value::Sequence(_, items, _) => {
                items.iter().enumerate().map(|(index, item)| (index.into(), item.clone())).collect()
            }
            Value::Mapping(_, entries, _) => {
                entries.iter().map(|(key, item)| (Value::String(key.clone()), item.clone())).collect()
            }
            other => return Err(failure(&over.collection)(msg!("eval-not-iterable", found = other.kind_name()))),
        };
        if self.budget.spend(pairs.len()).is_none() {
            return Ok(None);
        }
        let outer = self.bindings.len();
        for (key, item) in pairs {
            self.bindings.extend(over.key_name.as_deref().map(|name| (name, key)));
            self.bindings.push((&over.value_name, item));
            let progress = body(self);
            self.bindings.truncate(outer);
            if progress?.is_none() {
                return Ok(None);
            }
        }
        Ok(Some(()))
    }

    pub(super) fn comprehension(&mut self, each: &'a ForExpr) -> Evaluated {
        let mut items = Vec::new();
        let mut groups: BTreeMap<_, Vec<Value>> = BTreeMap::new();
        let finished = self.repeat(&each.over, |this| {
            match each.filter.as_ref().map(|filter| this.primitive(filter, &Type::Bool)).transpose()? {
                Some(Value::Bool(false)) => return Ok(Some(())),
                Some(Value::Unknown) => return Ok(None),
                _ => {}
            }
            let Some(key_expr) = &each.key else {
                items.push(this.eval(&each.value)?);
                return Ok(Some(()));
            };
            let Value::String(key) = this.primitive(key_expr, &Type::String)? else { return Ok(None) };
            let group = groups.entry(key).or_default();
            if !each.grouped && !group.is_empty() {
                return Err(failure(key_expr)(msg!("eval-repeated-key")));
            }
            group.push(this.eval(&each.value)?);
            Ok(Some(()))
        })?;
        Ok(match finished {
            None => Value::Unknown,
            Some(()) if each.key.is_none() => Value::tuple(items),
            Some(()) => Value::object(
                groups
                    .into_iter()
                    .map(|(key, mut group)| (key, if each.grouped { Value::tuple(group) } else { group.remove(0) })),
            ),
        })
    }

    pub(super) fn template(&mut self, parts: &'a [Part]) -> Evaluated {
        // A lone interpolation keeps its type.
        if let [Part::Value(only)] = parts {
            return self.eval(only);
        }
        let mut text = String::new();
        Ok(self.write(parts, &mut text)?.map_or(Value::Unknown, |()| text.into()))
    }

    fn write(&mut self, mut parts: &'a [Part], text: &mut String) -> Progress {
        while let Some((part, rest)) = parts.split_first() {
            let mut append = |piece: &str| self.budget.spend(1 + piece.len() / 8).map(|()| text.push_str(piece));
            let (progress, owned) = match part {
                Part::Marker => (Some(()), 0),
                Part::Text(literal) => (append(literal), 0),
                Part::Value(expr) => {
                    let budget = self.budget;
                    let value = self.primitive(expr, &Type::String)?;
                    (value.as_str().and_then(|piece| budget.spend(piece.len() / 8).map(|()| text.push_str(piece))), 0)
                }
                Part::If { condition, then, otherwise } => match self.primitive(condition, &Type::Bool)? {
                    Value::Bool(true) => (self.write(&rest[..*then], text)?, then + otherwise),
                    Value::Bool(false) => (self.write(&rest[*then..then + otherwise], text)?, then + otherwise),
                    _ => (None, 0),
                },
                Part::For { over, body } => (self.repeat(over, |this| this.write(&rest[..*body], text))?, *body),
            };
            if progress.is_none() {
                return Ok(None);
            }
            parts = &rest[owned..];
        }
        Ok(Some(()))
    }
}

//! Evaluates expressions as the engines do. Whatever it cannot work out is unknown, never guessed.

mod collections;
mod functions;
mod loops;
mod network;
mod operators;
mod strings;

use std::cell::Cell;

pub use functions::FUNCTIONS;

use super::convert::convert;
use super::source::Span;
use super::syntax::{Expr, ExprKind, Step};
use super::types::Type;
use super::unify::{recast, unify};
use super::value::{Entries, MappingKind, SequenceKind, Value};
use crate::msg;
use crate::text::Message;

/// How deep evaluation may recurse, through local values too.
const DEPTH: usize = 420;

pub trait Scope {
    /// The value of `name.attribute`, for a scope that works these out one by one.
    fn member(&self, _name: &str, _attribute: &str) -> Option<Value> {
        None
    }

    /// The value of a bare name. `None` makes the reference an error.
    fn value(&self, name: &str) -> Option<Value>;

    /// A function of the scope's own, which comes before the language's.
    fn call(&self, _name: &str, _arguments: &[Value]) -> Option<Result<Value, Message>> {
        None
    }

    fn allows_functions(&self) -> bool {
        true
    }

    fn short_circuits(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug)]
pub struct EvalError {
    pub span: Span,
    pub message: Message,
}

pub type Evaluated = Result<Value, EvalError>;

/// Work that may still be done. When it runs out everything is unknown, so no expression can hang tflab.
pub struct Budget {
    left: Cell<usize>,
    depth: Cell<usize>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::of(8_000_000)
    }
}

impl Budget {
    fn of(work: usize) -> Budget {
        Budget { left: Cell::new(work), depth: Cell::new(0) }
    }

    pub fn spend(&self, work: usize) -> Option<()> {
        self.left.set(self.left.get().saturating_sub(work));
        (self.left.get() > 0).then_some(())
    }

    /// Pays for a value by its size, or gives unknown in its place.
    pub fn afford(&self, value: Value) -> Value {
        let mut left = self.left.get();
        let affordable = value.weigh(&mut left, 0).is_some();
        self.left.set(left);
        if affordable { value } else { Value::Unknown }
    }
}

struct NoNames;

impl Scope for NoNames {
    fn value(&self, _name: &str) -> Option<Value> {
        None
    }

    fn allows_functions(&self) -> bool {
        false
    }
}

/// An expression that may use neither names nor functions, as in a variable file or a default.
pub fn constant(expr: &Expr) -> Evaluated {
    // In proportion to the text, so that a file of many runaway values is as quick as one.
    evaluate(expr, &NoNames, &Budget::of(2000 + 8 * expr.span.range().len().min(1_000_000)))
}

pub fn evaluate(expr: &Expr, scope: &dyn Scope, budget: &Budget) -> Evaluated {
    Evaluator { scope, budget, bindings: Vec::new() }.eval(expr)
}

struct Evaluator<'a> {
    scope: &'a dyn Scope,
    budget: &'a Budget,
    /// The names of the `for` expressions around this point, innermost last.
    bindings: Vec<(&'a str, Value)>,
}

fn failure(expr: &Expr) -> impl Fn(Message) -> EvalError + use<> {
    let span = expr.span;
    move |message| EvalError { span, message }
}

impl<'a> Evaluator<'a> {
    fn eval(&mut self, expr: &'a Expr) -> Evaluated {
        let depth = self.budget.depth.get();
        if depth > DEPTH || self.budget.spend(1).is_none() {
            return Ok(Value::Unknown);
        }
        self.budget.depth.set(depth + 1);
        let result = self.by_kind(expr);
        self.budget.depth.set(depth);
        result
    }

    fn by_kind(&mut self, expr: &'a Expr) -> Evaluated {
        let built = match &expr.kind {
            ExprKind::Literal(value) => return Ok(value.clone()),
            ExprKind::Name(name) => {
                return self
                    .bound(name)
                    .or_else(|| self.scope.value(name))
                    .ok_or_else(|| failure(expr)(msg!("eval-no-names")));
            }
            ExprKind::Traversal(base, steps) => return self.traversal(base, steps),
            ExprKind::Conditional(parts) => return self.conditional(parts),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand)?,
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands)?,
            ExprKind::Template(parts) => self.template(parts)?,
            ExprKind::Tuple(items) => Value::tuple(self.each(items)?),
            ExprKind::Object(items) => self.object(items)?,
            ExprKind::For(each) => self.comprehension(each)?,
            ExprKind::Call { name, arguments, spread } => self.call(expr, name, arguments, *spread)?,
        };
        // With no name to repeat, brackets make nothing larger than their text.
        let is_plain = self.bindings.is_empty() && !self.scope.allows_functions();
        let is_written_out = is_plain && matches!(expr.kind, ExprKind::Tuple(_) | ExprKind::Object(_));
        Ok(if is_written_out { built } else { self.budget.afford(built) })
    }

    fn each(&mut self, items: &'a [Expr]) -> Result<Vec<Value>, EvalError> {
        items.iter().map(|item| self.eval(item)).collect()
    }

    fn bound(&self, name: &str) -> Option<Value> {
        self.bindings.iter().rev().find(|(bound, _)| *bound == name).map(|(_, value)| value.clone())
    }

    /// Evaluates to a value of a primitive type that is not null.
    fn primitive(&mut self, expr: &'a Expr, kind: &Type) -> Evaluated {
        match self.eval(expr)? {
            Value::Null(_) => Err(failure(expr)(msg!("eval-null"))),
            value => convert(&value, kind).map_err(failure(expr)),
        }
    }

    fn object(&mut self, items: &'a [(Expr, Expr)]) -> Evaluated {
        let mut entries = Entries::new();
        let mut keys_known = true;
        for (key, value) in items {
            match (self.primitive(key, &Type::String)?, self.eval(value)?) {
                (Value::String(key), value) => drop(entries.insert(key, value)),
                _ => keys_known = false,
            }
        }
        Ok(if keys_known { Value::Mapping(MappingKind::Object, entries.into(), Type::Any) } else { Value::Unknown })
    }

    fn conditional(&mut self, [condition, yes, no]: &'a [Expr; 3]) -> Evaluated {
        let (taken, other) = match self.primitive(condition, &Type::Bool)? {
            Value::Bool(true) => (yes, no),
            Value::Bool(false) => (no, yes),
            _ => return Ok(Value::Unknown),
        };
        let value = self.eval(taken)?;
        // The other branch lends its type: `true ? 1 : "a"` is "1".
        let Ok(other) = self.eval(other) else { return Ok(value) };
        let (value, other) = (self.budget.afford(value), self.budget.afford(other));
        let kinds = [value.type_of(), other.type_of()];
        match unify(&kinds).filter(|common| recast(&kinds[1], common).is_some()) {
            Some(kind) if kind == kinds[0] => Ok(value),
            Some(kind) => convert(&value, &kind).map_err(failure(taken)),
            // Where a member has no type yet, the engines find one for collections that seem to have none in common.
            None if kinds.iter().any(Type::has_any) => Ok(Value::Unknown),
            None => Err(failure(taken)(msg!("eval-branch-types"))),
        }
    }

    fn traversal(&mut self, base: &'a Expr, steps: &'a [Step]) -> Evaluated {
        if let ExprKind::Name(name) = &base.kind
            && self.bound(name).is_none()
            && let Some(attribute) = steps.first().and_then(Step::name)
            && let Some(value) = self.scope.member(name, attribute)
        {
            return self.follow(value, &steps[1..], base);
        }
        let value = self.eval(base)?;
        self.follow(value, steps, base)
    }

    fn follow(&mut self, mut value: Value, mut steps: &'a [Step], base: &Expr) -> Evaluated {
        if steps.len() > DEPTH {
            return Ok(Value::Unknown);
        }
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            value = match step {
                Step::Attribute(_) if value.items().is_some() => return Err(failure(base)(msg!("eval-no-element"))),
                Step::Attribute(name) => index(&value, &Value::String(name.as_str().into())).map_err(failure(base))?,
                Step::Index(key) => index(&value, &self.eval(key)?).map_err(failure(key))?,
                Step::Splat | Step::AttributeSplat => {
                    let reach = rest
                        .iter()
                        .take_while(|next| matches!(step, Step::Splat) || matches!(next, Step::Attribute(_)))
                        .count();
                    steps = &rest[reach..];
                    self.splat(value, &rest[..reach], base)?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, value: Value, steps: &'a [Step], base: &Expr) -> Evaluated {
        let (kind, items) = match self.budget.afford(value) {
            Value::Unknown => return Ok(Value::Unknown),
            Value::Null(kind) if kind.is_sequence() => return Err(failure(base)(msg!("eval-null"))),
            Value::Null(_) => (SequenceKind::Tuple, Vec::new()),
            Value::Sequence(SequenceKind::Tuple, items, _) => (SequenceKind::Tuple, items.to_vec()),
            Value::Sequence(_, items, vacant) if items.is_empty() => {
                let reached = steps.iter().try_fold(&vacant, |kind, step| match step {
                    Step::Attribute(name) if *kind != Type::Any => kind.attribute(name),
                    Step::Attribute(_) => Some(kind),
                    _ => None,
                });
                return Ok(reached.map_or(Value::Unknown, |kind| Value::list([]).holding(kind.clone())));
            }
            Value::Sequence(_, items, _) => (SequenceKind::List, items.to_vec()),
            single => (SequenceKind::Tuple, vec![single]),
        };
        let reached = items.into_iter().map(|item| self.follow(item, steps, base));
        Ok(Value::sequence(kind, reached.collect::<Result<Vec<_>, _>>()?))
    }

    fn call(&mut self, expr: &'a Expr, name: &str, arguments: &'a [Expr], spread: bool) -> Evaluated {
        if !self.scope.allows_functions() {
            return Err(failure(expr)(msg!("eval-no-functions")));
        }
        let name = name.strip_prefix("core::").unwrap_or(name);
        match (name, arguments) {
            ("can", [attempt]) => {
                let result = self.eval(attempt).map(|value| self.budget.afford(value));
                return Ok(
                    result.map_or(false.into(), |value| if value.is_known() { true.into() } else { Value::Unknown })
                );
            }
            ("try", [first @ .., last]) if !spread => {
                let value =
                    first.iter().find_map(|attempt| self.eval(attempt).ok()).map_or_else(|| self.eval(last), Ok)?;
                // What is unknown now may yet turn out to be an error.
                return Ok(Some(self.budget.afford(value)).filter(Value::is_known).unwrap_or(Value::Unknown));
            }
            _ => {}
        }
        let mut values = self.each(arguments)?;
        if spread {
            let Some(Value::Sequence(_, items, _)) = values.pop() else { return Ok(Value::Unknown) };
            values.extend(items.iter().cloned());
        }
        let values: Vec<Value> = values.into_iter().map(|value| self.budget.afford(value)).collect();
        let result = self.scope.call(name, &values).unwrap_or_else(|| functions::call(name, &values, self.budget));
        result.map_err(|cause| failure(expr)(msg!("eval-in-function", name = name, cause = cause)))
    }
}

fn index(collection: &Value, key: &Value) -> Result<Value, Message> {
    match (collection, key) {
        (Value::Null(_), _) | (_, Value::Null(_)) => Err(msg!("eval-null")),
        (Value::Unknown, _) | (_, Value::Unknown) => Ok(Value::Unknown),
        (Value::Mapping(kind, entries, _), _) => {
            let found = key.text().and_then(|key| entries.get(&key).cloned());
            found.or((*kind == MappingKind::Partial).then_some(Value::Unknown)).ok_or_else(|| msg!("eval-no-element"))
        }
        (Value::Sequence(SequenceKind::List | SequenceKind::Tuple, items, _), _) => {
            let Value::Number(position) = convert(key, &Type::Number)? else { return Ok(Value::Unknown) };
            position
                .whole()
                .and_then(|position| items.get(usize::try_from(position).ok()?).cloned())
                .ok_or_else(|| msg!("eval-no-element"))
        }
        _ => Err(msg!("eval-no-element")),
    }
}

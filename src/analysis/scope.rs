//! What names mean inside one instance of a module, and where each value came from.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use super::secrets::without_url_secrets;
use crate::msg;
use crate::terraform::convert::convert;
use crate::terraform::eval::{self, Budget, Evaluated, Scope};
use crate::terraform::module::{Call, Module, Variable};
use crate::terraform::source::Place;
use crate::terraform::syntax::Expr;
use crate::terraform::types::Type;
use crate::terraform::value::Value;
use crate::text::Message;

/// What went into a value.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub secret: bool,
    /// Indexes of root variables.
    pub roots: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
pub struct Traced {
    pub value: Value,
    pub trace: Trace,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Valid,
    /// The value, or a rule, could not be worked out.
    Unknown,
    Invalid {
        cause: Message,
        rule: Option<Place>,
    },
}

pub struct ModuleScope<'a> {
    pub module: &'a Module,
    budget: &'a Budget,
    /// In the order of the module's variables.
    pub values: Vec<Traced>,
    locals: RefCell<HashMap<&'a str, Traced>>,
    /// `count.index` or `each.key`, and `each.value`.
    instance: RefCell<(Traced, Value)>,
    reads: RefCell<Trace>,
}

impl Trace {
    fn add(&mut self, other: &Trace) {
        self.secret |= other.secret;
        self.roots.extend(&other.roots);
    }
}

impl From<Value> for Traced {
    fn from(value: Value) -> Traced {
        Traced { value, trace: Trace::default() }
    }
}

impl<'a> ModuleScope<'a> {
    pub fn new(module: &'a Module, values: Vec<Traced>, budget: &'a Budget) -> ModuleScope<'a> {
        let instance = RefCell::new((Value::Unknown.into(), Value::Unknown));
        ModuleScope { module, budget, values, locals: RefCell::default(), instance, reads: RefCell::default() }
    }

    fn try_evaluate(&self, expr: &Expr) -> (Evaluated, Trace) {
        let outer = self.reads.take();
        let result = eval::evaluate(expr, self, self.budget).map(|value| self.budget.afford(value));
        (result, self.reads.replace(outer))
    }

    /// An expression that fails is unknown: that is the engine's error to report, not a bad value.
    pub fn evaluate(&self, expr: &Expr) -> Traced {
        let (result, trace) = self.try_evaluate(expr);
        Traced { value: result.unwrap_or(Value::Unknown), trace }
    }

    /// Sets what `count.index`, `each.key` and `each.value` mean from here on.
    pub fn enter_instance(&self, key: Traced, value: Value) {
        self.instance.replace((key, value));
    }

    /// The scope of a called module, with the cause for each input that does not fit its type.
    pub fn call(&self, call: &Call, child: &'a Module) -> (ModuleScope<'a>, Vec<Option<Message>>) {
        let mut given: Vec<Option<Traced>> = vec![None; child.variables.len()];
        for input in &call.inputs {
            if let Some(index) = child.variable_index(&input.name) {
                given[index] = Some(self.evaluate(&input.value));
            }
        }
        let settle = |(variable, given): (&Variable, Option<Traced>)| {
            let default =
                || variable.default.as_ref().map_or(Value::Unknown, |(default, _)| self.budget.afford(default.clone()));
            let prepared = given.as_ref().map_or_else(|| Ok(default()), |given| variable.prepare(&given.value));
            let mut trace = given.map(|given| given.trace).unwrap_or_default();
            trace.secret |= variable.is_secret();
            (Traced { value: prepared.clone().unwrap_or(Value::Unknown), trace }, prepared.err())
        };
        let (values, causes) = child.variables.iter().zip(given).map(settle).unzip();
        (ModuleScope::new(child, values, self.budget), causes)
    }

    /// Runs every `validation` block of a variable.
    pub fn validate(&self, index: usize) -> Verdict {
        let own = &self.values[index];
        let mut verdict = if own.value.is_known() { Verdict::Valid } else { Verdict::Unknown };
        for validation in self.module.variables[index].validations.iter().filter(|_| !own.value.is_opaque()) {
            let (result, _) = self.try_evaluate(&validation.condition.value);
            let cause = match result.map_err(|error| error.message).and_then(|value| convert(&value, &Type::Bool)) {
                Ok(Value::Bool(true)) => continue,
                Ok(Value::Bool(false)) => match self.evaluate(&validation.error_message.value) {
                    Traced { value: Value::String(text), trace } if !trace.secret => {
                        msg!("value-fails-rule-saying", message = &without_url_secrets(text.trim()))
                    }
                    _ => msg!("value-fails-rule"),
                },
                Ok(Value::Null(_)) => msg!("value-breaks-rule", cause = msg!("eval-null")),
                Ok(_) => {
                    verdict = Verdict::Unknown;
                    continue;
                }
                Err(cause) => msg!("value-breaks-rule", cause = cause),
            };
            return Verdict::Invalid { cause, rule: Some(validation.condition.value_place()) };
        }
        verdict
    }

    fn local(&self, name: &str) -> Option<Traced> {
        let (name, local) = self.module.locals.get_key_value(name)?;
        if let Some(known) = self.locals.borrow().get(name.as_str()) {
            return Some(known.clone());
        }
        // A local value that refers to itself finds this.
        self.locals.borrow_mut().insert(name, Value::Unknown.into());
        let traced = self.evaluate(&local.value);
        self.locals.borrow_mut().insert(name, traced.clone());
        Some(traced)
    }
}

impl Scope for ModuleScope<'_> {
    fn member(&self, name: &str, attribute: &str) -> Option<Value> {
        let traced = match (name, attribute) {
            ("var", _) => self.values[self.module.variable_index(attribute)?].clone(),
            ("local", _) => self.local(attribute)?,
            ("count", "index") | ("each", "key") => self.instance.borrow().0.clone(),
            ("each", "value") => {
                let (key, value) = self.instance.borrow().clone();
                Traced { value, ..key }
            }
            _ => return None,
        };
        self.budget.spend(traced.trace.roots.len())?;
        self.reads.borrow_mut().add(&traced.trace);
        Some(traced.value)
    }

    /// Resources, outputs and paths are not known before a plan.
    fn value(&self, _name: &str) -> Option<Value> {
        Some(Value::Unknown)
    }

    /// Only notes `sensitive()`, and leaves every result to the language.
    fn call(&self, name: &str, _arguments: &[Value]) -> Option<Result<Value, Message>> {
        self.reads.borrow_mut().secret |= name == "sensitive";
        None
    }

    fn short_circuits(&self) -> bool {
        self.module.dialect.short_circuits()
    }
}

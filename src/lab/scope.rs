//! What names mean in a lab's conditions and messages.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

use super::evidence::{Evidence, PlanResults};
use super::texts::{self, Context};
use super::{FactKind, Lab, facts, functions};
use crate::analysis::secrets::{MASK, without_url_secrets};
use crate::terraform::eval::{self, Budget, Scope};
use crate::terraform::source::Source;
use crate::terraform::syntax::{self, Expr};
use crate::terraform::value::Value;
use crate::text::Message;

pub(super) struct LabScope<'a> {
    pub lab: &'a Lab,
    pub evidence: &'a [Evidence],
    pub plans: &'a PlanResults,
    pub context: &'a Context,
    budget: Budget,
    hides_plans: Cell<bool>,
    facts: Vec<OnceCell<Value>>,
    /// `None` for one that fails.
    locals: RefCell<HashMap<String, Option<Value>>>,
}

impl<'a> LabScope<'a> {
    pub fn new(lab: &'a Lab, evidence: &'a [Evidence], plans: &'a PlanResults, context: &'a Context) -> LabScope<'a> {
        LabScope {
            lab,
            evidence,
            plans,
            context,
            budget: Budget::default(),
            hides_plans: Cell::new(false),
            facts: vec![OnceCell::new(); evidence.len()],
            locals: RefCell::default(),
        }
    }

    /// `None` when it fails, as it does on something that the learner has not made yet.
    pub fn evaluate(&self, expr: &Expr) -> Option<Value> {
        eval::evaluate(expr, self, &self.budget).ok()
    }

    pub fn evaluate_without_plans(&self, expr: &Expr) -> Option<Value> {
        self.hides_plans.set(true);
        let value = self.evaluate(expr);
        self.hides_plans.set(false);
        value
    }

    /// A message with its `{{ … }}` filled in, and no secret among them.
    pub fn word(&self, template: &str) -> String {
        texts::interpolate(&self.context.with_command(template), |inside| {
            let value = self.evaluate(&syntax::parse_expression(&Source::new("", inside)).ok()?);
            let Some(value) = value.filter(Value::is_known) else { return Some(super::UNFILLED.to_owned()) };
            let text = value.text().map_or_else(|| value.brief(200), |text| text.chars().take(400).collect());
            Some(if self.holds_secret(&text) { MASK.to_owned() } else { without_url_secrets(&text).into_owned() })
        })
    }

    fn holds_secret(&self, text: &str) -> bool {
        fn is_in(secret: &Value, text: &str) -> bool {
            secret.text().is_some_and(|secret| !secret.trim().is_empty() && text.contains(secret.trim()))
                || secret.children().any(|part| is_in(part, text))
        }
        self.evidence.iter().filter_map(Evidence::analysis).any(|analysis| {
            let variables = analysis
                .variables
                .declared
                .iter()
                .filter(|resolved| resolved.secret)
                .filter_map(|resolved| resolved.value.as_ref());
            let instances = analysis
                .root
                .state()
                .into_iter()
                .flat_map(|state| &state.resources)
                .flat_map(|recorded| &recorded.instances);
            let attributes = instances
                .flat_map(|instance| instance.sensitive.iter().filter_map(|name| instance.attributes.get(name)));
            variables.chain(attributes).any(|secret| is_in(secret, text))
        })
    }

    fn fact(&self, index: usize) -> Value {
        let build = || match (&self.lab.facts[index].kind, &self.evidence[index]) {
            (FactKind::Plan { dir, .. }, Evidence::Plan(Ok(request))) => match self.plans.get(&request.key) {
                Some(Ok(outcome)) => facts::plan(dir, outcome, self.context),
                _ => Value::Unknown,
            },
            (kind, evidence) => facts::value(index, kind, evidence, self.context),
        };
        self.facts[index].get_or_init(build).clone()
    }

    fn local(&self, name: &str) -> Option<Value> {
        if let Some(known) = self.locals.borrow().get(name) {
            return known.clone();
        }
        self.locals.borrow_mut().insert(name.to_owned(), None);
        let value = self.evaluate(&self.lab.locals.get(name)?.value);
        self.locals.borrow_mut().insert(name.to_owned(), value.clone());
        value
    }
}

impl Scope for LabScope<'_> {
    fn member(&self, name: &str, attribute: &str) -> Option<Value> {
        if name == "plan" && self.hides_plans.get() {
            return Some(Value::Unknown);
        }
        if name == "local" {
            return self.local(attribute);
        }
        self.lab
            .facts
            .iter()
            .position(|fact| fact.kind.keyword() == name && fact.name == attribute)
            .map(|index| self.fact(index))
    }

    fn value(&self, name: &str) -> Option<Value> {
        self.context.constant(name)
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value, Message>> {
        functions::NAMES.contains(&name).then(|| functions::call(name, arguments, self.evidence))
    }
}

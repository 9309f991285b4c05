//! The ladder of sources for each root variable, and the value that wins.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::findings::{Code, Finding};
use super::module_inputs;
use super::scope::{ModuleScope, Trace, Traced, Verdict};
use super::secrets;
use crate::msg;
use crate::snapshot::{Inputs, Loading, Root, VariableFile};
use crate::terraform::arguments::{Carrier, Flag};
use crate::terraform::eval::{self, Budget};
use crate::terraform::module::{Module, Variable};
use crate::terraform::source::{Fault, Place, Source};
use crate::terraform::syntax::{self, Expr};
use crate::terraform::value::Value;
use crate::text::{Argument, Message};

pub struct Variables {
    /// In the order of the root module's variables.
    pub declared: Vec<Resolved>,
    /// The last source of each name that the root does not declare.
    pub undeclared: BTreeMap<String, Rung>,
}

pub struct Resolved {
    /// Weakest first. Files that nothing loads come last.
    pub ladder: Vec<Rung>,
    pub winner: Option<usize>,
    /// Final and converted. `None` when the variable is unset.
    pub value: Option<Value>,
    pub verdict: Verdict,
    pub secret: bool,
    pub feeds: Vec<Feed>,
}

#[derive(Clone)]
pub struct Rung {
    pub origin: Origin,
    pub place: Option<Place>,
    given: Given,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    Environment(Carrier),
    File(Loading),
    Flag(Carrier),
}

#[derive(Clone)]
enum Given {
    Value(Value),
    Text(String),
    Expression(Arc<Expr>),
}

/// An input of a module that a root variable reaches.
pub struct Feed {
    pub node: usize,
    pub input: String,
    pub verdict: Verdict,
}

impl Rung {
    /// The value as given, before conversion.
    pub fn value(&self, variable: &Variable) -> Result<Value, Message> {
        let constant = |expr: &Expr| eval::constant(expr).map_err(|error| error.message);
        match &self.given {
            Given::Value(value) => Ok(value.clone()),
            Given::Text(text) if variable.takes_raw_text() => Ok(text.as_str().into()),
            // The engines read it as if it stood in brackets, where line ends and comments mean nothing.
            Given::Text(text) => match syntax::parse_expression(&Source::new("", format!("({}\n)", text.trim()))) {
                Ok(expr) => constant(&expr),
                Err(problem) if problem.fault == Fault::Unread => Ok(Value::Unknown),
                Err(problem) => Err(msg!("value-not-expression", cause = Argument::Clause(problem.message))),
            },
            Given::Expression(expr) => constant(expr),
        }
    }

    /// How the source reads on a command line or in a folder.
    pub fn label(&self, name: &str) -> String {
        match self.origin {
            Origin::Default => "default".to_owned(),
            Origin::Environment(_) => format!("TF_VAR_{name}"),
            Origin::File(_) => self.place.as_ref().map(Place::path).unwrap_or_default().to_owned(),
            Origin::Flag(_) => "-var".to_owned(),
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.origin != Origin::File(Loading::Never)
    }
}

/// Every source in the engine's order, by name.
#[derive(Default)]
struct Sources {
    by_name: BTreeMap<String, Vec<(usize, Rung)>>,
    count: usize,
    /// The position of the last file that could not be read. It may set any variable.
    last_gap: Option<usize>,
}

impl Sources {
    fn of(inputs: &Inputs) -> Sources {
        let mut sources = Sources::default();
        let files = |wanted: fn(Loading) -> bool| inputs.files.iter().filter(move |file| wanted(file.loading));
        for (name, (text, carrier)) in &inputs.options.env {
            sources.add(
                name,
                Rung { origin: Origin::Environment(*carrier), place: None, given: Given::Text(text.clone()) },
            );
        }
        files(|loading| matches!(loading, Loading::Default | Loading::Auto)).for_each(|file| sources.add_file(file));
        let mut named = files(|loading| matches!(loading, Loading::Named(_)));
        for (flag, carrier) in &inputs.options.flags {
            match flag {
                Flag::Var { name, text } => sources
                    .add(name, Rung { origin: Origin::Flag(*carrier), place: None, given: Given::Text(text.clone()) }),
                Flag::VarFile(_) => named.next().into_iter().for_each(|file| sources.add_file(file)),
            }
        }
        files(|loading| loading == Loading::Never).for_each(|file| sources.add_file(file));
        sources
    }

    fn add(&mut self, name: &str, rung: Rung) {
        self.count += 1;
        self.by_name.entry(name.to_owned()).or_default().push((self.count, rung));
    }

    fn add_file(&mut self, file: &VariableFile) {
        if file.content.is_err() && file.loading != Loading::Never {
            self.last_gap = Some(self.count);
        }
        for entry in file.content.iter().flatten().flat_map(|entries| entries.iter()) {
            self.add(
                &entry.name,
                Rung {
                    origin: Origin::File(file.loading),
                    place: Some(entry.value_place()),
                    given: Given::Expression(entry.value.clone()),
                },
            );
        }
    }

    fn resolve(&mut self, variable: &Variable, secret: bool) -> Resolved {
        let default = variable.default.iter().map(|(value, place)| {
            (0, Rung { origin: Origin::Default, place: Some(place.clone()), given: Given::Value(value.clone()) })
        });
        let (positions, ladder): (Vec<usize>, Vec<Rung>) =
            default.chain(self.by_name.remove(&variable.name).unwrap_or_default()).unzip();
        let winner = ladder.iter().rposition(Rung::is_loaded);
        let mut resolved =
            Resolved { ladder, winner, value: None, verdict: Verdict::Unknown, secret, feeds: Vec::new() };
        if self.last_gap.is_some_and(|gap| winner.is_none_or(|winner| positions[winner] <= gap)) {
            return Resolved { winner: None, value: Some(Value::Unknown), ..resolved };
        }
        let Some(rung) = winner.map(|winner| &resolved.ladder[winner]) else { return resolved };
        let prepared = rung
            .value(variable)
            .and_then(|value| if rung.origin == Origin::Default { Ok(value) } else { variable.prepare(&value) });
        resolved.value = Some(prepared.unwrap_or_else(|cause| {
            resolved.verdict = Verdict::Invalid { cause, rule: None };
            Value::Unknown
        }));
        resolved
    }
}

impl Variables {
    /// Ranks and converts, and does not validate. `fed` are the inputs that called modules use as credentials.
    pub fn rank<'a>(module: &'a Module, inputs: &Inputs, fed: Vec<&'a Expr>) -> Variables {
        let mut sources = Sources::of(inputs);
        let credentials = secrets::credential_variables(module, fed);
        let is_secret = |variable: &Variable| {
            variable.is_secret() || module.is_in_doubt() || credentials.contains(variable.name.as_str())
        };
        let declared = module.variables.iter().map(|variable| sources.resolve(variable, is_secret(variable))).collect();
        let last_loaded = |(name, rungs): (String, Vec<(usize, Rung)>)| {
            Some((name, rungs.into_iter().map(|(_, rung)| rung).rfind(Rung::is_loaded)?))
        };
        Variables { declared, undeclared: sources.by_name.into_iter().filter_map(last_loaded).collect() }
    }

    /// With the findings on values that are refused, in the root or in a module that they feed.
    pub(super) fn of(root: &Root) -> (Variables, Vec<Finding>) {
        let module = root.module();
        let mut variables = Variables::rank(module, &root.inputs, secrets::fed_credentials(&root.tree));
        let budget = Budget::default();
        let scope = variables.scope(module, &budget);
        let mut findings = Vec::new();
        for (index, (variable, resolved)) in module.variables.iter().zip(&mut variables.declared).enumerate() {
            if resolved.verdict == Verdict::Unknown {
                resolved.verdict = scope.validate(index);
            }
            if let (Verdict::Invalid { cause, rule }, Some(rung)) = (&resolved.verdict, resolved.winning()) {
                let message = msg!(
                    "variable-invalid",
                    name = &variable.name,
                    source = rung.label(&variable.name),
                    cause = cause.clone()
                );
                let finding =
                    Finding::new(Code::VariableInvalid, rung.place.as_ref().unwrap_or(&variable.place), message);
                findings.push(finding.also(rule.as_ref(), msg!("related-rule")));
            }
        }
        findings.extend(module_inputs::check(&root.tree, &scope, &mut variables.declared, &budget));
        (variables, findings)
    }

    pub fn scope<'a>(&self, module: &'a Module, budget: &'a Budget) -> ModuleScope<'a> {
        let traced = |(index, resolved): (usize, &Resolved)| Traced {
            value: resolved.value.clone().filter(|_| !module.is_in_doubt()).unwrap_or(Value::Unknown),
            trace: Trace { secret: resolved.secret, roots: [index].into() },
        };
        ModuleScope::new(module, self.declared.iter().enumerate().map(traced).collect(), budget)
    }
}

impl Resolved {
    pub fn winning(&self) -> Option<&Rung> {
        self.ladder.get(self.winner?)
    }
}

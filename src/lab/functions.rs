//! The functions that labs have besides the language's own.

use super::answers::Answers;
use super::evidence::Evidence;
use super::saved;
use crate::analysis::scope::Verdict;
use crate::msg;
use crate::terraform::constraint::Constraint;
use crate::terraform::eval::Budget;
use crate::terraform::value::Value;
use crate::text::Message;

pub const NAMES: [&str; 10] =
    ["known", "has", "admits", "same_constraint", "is_pin", "accepts", "says", "lines", "answered", "listed"];

pub(super) fn call(name: &str, arguments: &[Value], evidence: &[Evidence]) -> Result<Value, Message> {
    let text = |value: &Value| value.text().ok_or_else(|| msg!("eval-bad-argument"));
    let answers = |file: &Value| Ok::<_, Message>(Answers::parse(&text(file.get("text").unwrap_or(&Value::NULL))?));
    Ok(match (name, arguments) {
        ("known", [value]) => value.is_known().into(),
        ("has", [map, key]) if map.get(&text(key)?).is_some() => true.into(),
        _ if arguments.iter().any(Value::is_opaque) => Value::Unknown,
        ("has", [_, _]) => false.into(),
        ("admits", [bound, version]) => constraint(bound)?.admits(&text(version)?.parse()?).into(),
        ("same_constraint", [first, second]) => same_versions(&constraint(first)?, &constraint(second)?).into(),
        ("is_pin", [bound]) => constraint(bound)?.pin().is_some().into(),
        ("accepts", [variable, value]) => {
            accepts(variable, value, evidence).ok_or_else(|| msg!("eval-bad-argument"))?
        }
        ("says", [said, phrases @ ..]) => {
            let phrases = phrases.iter().map(text).collect::<Result<Vec<_>, _>>()?;
            let mut texts = said.items().unwrap_or(std::slice::from_ref(said)).iter().filter_map(Value::as_str);
            texts.any(|said| phrases.iter().all(|phrase| saved::says(said, phrase))).into()
        }
        ("lines", [content]) => {
            Value::tuple(text(content)?.lines().map(str::trim).filter(|line| !line.is_empty()).map(Value::from))
        }
        ("answered", [file, key, value]) => answers(file)?.answer_is(&text(key)?, &text(value)?).into(),
        ("listed", [file, row]) => answers(file)?.has_row(&text(row)?).into(),
        _ => return Err(msg!("eval-bad-argument")),
    })
}

/// No constraint at all admits everything.
fn constraint(value: &Value) -> Result<Constraint, Message> {
    match value.as_str().unwrap_or_default() {
        "" => Ok(Constraint::default()),
        text => Constraint::for_provider(text).or_else(|_| Constraint::loose(text)),
    }
}

/// A constraint can only change its mind at a version that one of its terms names, or just after.
fn same_versions(first: &Constraint, second: &Constraint) -> bool {
    let terms = first.terms().iter().chain(second.terms());
    let edges = terms
        .flat_map(|term| {
            [Some(term.version.clone()), Some(term.version.release()), Some(term.version.bumped(2)), term.ceiling()]
        })
        .flatten();
    edges.chain([Default::default()]).take(1000).all(|version| first.admits(&version) == second.admits(&version))
}

/// Whether a variable would take this value, with the root's other variables as they are.
fn accepts(variable: &Value, value: &Value, evidence: &[Evidence]) -> Option<Value> {
    let position = |index: usize| variable.get("id")?.items()?.get(index)?.text()?.parse::<usize>().ok();
    let (analysis, index) = (evidence.get(position(0)?)?.analysis()?, position(1)?);
    let (module, budget) = (analysis.root.module(), Budget::default());
    let Ok(prepared) = module.variables.get(index)?.prepare(value) else { return Some(false.into()) };
    let mut scope = analysis.variables.scope(module, &budget);
    scope.values[index].value = prepared;
    Some(match scope.validate(index) {
        Verdict::Valid => true.into(),
        Verdict::Invalid { .. } => false.into(),
        Verdict::Unknown => Value::Unknown,
    })
}

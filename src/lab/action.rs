//! What a starter, a solution or a known mistake does, as a list that can be replayed.

use crate::msg;
use crate::terraform::source::Problem;
use crate::terraform::syntax::{Attribute, Expr, ExprKind};
use crate::terraform::{eval, paths};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Copies `files/NAME/` of the lab over the workspace.
    Copy(String),
    Write {
        path: String,
        text: String,
    },
    /// Replaces every `old`, which must occur.
    Edit {
        path: String,
        old: String,
        new: String,
    },
    Remove(String),
    /// A shell command, which must succeed, or must fail if it is `refused`.
    Run {
        command: String,
        refused: bool,
    },
    /// The step's own solution.
    Solution,
}

pub(super) fn parse_list(attribute: &Attribute) -> Result<Vec<Action>, Problem> {
    let invalid = |expr: &Expr| attribute.place.at(expr.span).invalid(msg!("manifest-action"));
    let ExprKind::Tuple(items) = &attribute.value.kind else { return Err(invalid(&attribute.value)) };
    items.iter().map(|item| parse(item).ok_or_else(|| invalid(item))).collect()
}

fn parse(expr: &Expr) -> Option<Action> {
    let (name, arguments) = expr.as_call()?;
    let texts: Vec<String> = arguments
        .iter()
        .map(|argument| Some(eval::constant(argument).ok()?.as_str()?.to_owned()))
        .collect::<Option<_>>()?;
    let inside = |path: &String| Some(paths::join(".", path)).filter(|path| !paths::escapes(path) && path != ".");
    Some(match (name, &texts[..]) {
        ("copy", [overlay]) => Action::Copy(overlay.clone()),
        ("write", [path, text]) => Action::Write { path: inside(path)?, text: text.clone() },
        ("edit", [path, old, new]) => Action::Edit { path: inside(path)?, old: old.clone(), new: new.clone() },
        ("remove", [path]) => Action::Remove(inside(path)?),
        ("run" | "refused", [command]) => {
            Action::Run { command: command.trim().to_owned(), refused: name == "refused" }
        }
        ("solution", []) => Action::Solution,
        _ => return None,
    })
}

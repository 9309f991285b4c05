//! Variables: the ladder of sources for each, with the winner marked.

use super::outline::Outline;
use crate::analysis::Analysis;
use crate::analysis::scope::Verdict;
use crate::analysis::secrets::MASK;
use crate::analysis::variables::{Origin, Resolved, Rung};
use crate::msg;
use crate::snapshot::Loading;
use crate::terraform::arguments::Carrier;
use crate::terraform::module::Variable;
use crate::terraform::paths;
use crate::terraform::value::Value;
use crate::text::{Line, Role};

/// With more variables than this, only those that something sets start out unfolded.
const SMALL_ROOT: usize = 6;
/// Values are cut here. `inspect --format json` has them whole.
const VALUE_BYTES: usize = 400;

pub(super) fn draw(analysis: &Analysis, outline: &mut Outline) {
    let module = analysis.root.module();
    let mut variables: Vec<(&Variable, &Resolved)> =
        module.variables.iter().zip(&analysis.variables.declared).collect();
    // What is refused, then what is set, then what only has its default.
    variables.sort_by_key(|(_, resolved)| (!is_refused(resolved), !is_set(resolved)));
    for (variable, resolved) in variables {
        let starts_open = module.variables.len() <= SMALL_ROOT || is_set(resolved) || is_refused(resolved);
        let line = heading(variable, resolved, starts_open, outline);
        if outline.branch(0, variable.name.clone(), starts_open, line, Some(&variable.place)) {
            ladder(analysis, variable, resolved, outline);
            verdicts(analysis, resolved, outline);
        }
    }
    let note = if module.variables.is_empty() {
        msg!("variables-none")
    } else if outline.options.printed {
        msg!("variables-environment-printed")
    } else {
        msg!("variables-environment")
    };
    outline.gap();
    outline.add(0, outline.say(Role::Dim, note), None);
}

fn is_set(resolved: &Resolved) -> bool {
    resolved.ladder.iter().any(|rung| rung.origin != Origin::Default)
}

fn is_refused(resolved: &Resolved) -> bool {
    resolved
        .feeds
        .iter()
        .map(|feed| &feed.verdict)
        .chain([&resolved.verdict])
        .any(|verdict| matches!(verdict, Verdict::Invalid { .. }))
}

fn shown(value: &Value, resolved: &Resolved, rung: Option<&Rung>, bytes: usize, outline: &Outline) -> Line {
    let from_environment = rung.is_some_and(|rung| {
        matches!(rung.origin, Origin::Environment(Carrier::Environment) | Origin::Flag(Carrier::Environment))
    });
    match value {
        _ if resolved.secret && !outline.options.show_sensitive => Line::of(Role::Dim, MASK),
        _ if from_environment && outline.options.projector_home.is_some() => {
            outline.say(Role::Dim, msg!("variables-hidden"))
        }
        Value::Unknown => outline.say(Role::Warn, msg!("variables-unknown")),
        _ if outline.options.show_sensitive => Line::of(Role::Literal, value.brief(bytes)),
        _ => Line::of(Role::Literal, crate::analysis::secrets::without_url_secrets(&value.brief(VALUE_BYTES * 4)))
            .clipped(bytes),
    }
}

fn heading(variable: &Variable, resolved: &Resolved, has_ladder: bool, outline: &Outline) -> Line {
    let name = Line::of(Role::Accent, format!("var.{}", variable.name));
    let room = outline.room(1).saturating_sub(name.width() + 16).max(24);
    let value = match (&resolved.value, &resolved.verdict) {
        (None, _) => Line::of(Role::Plain, "  ").then(outline.say(Role::Warn, msg!("variables-unset"))),
        (Some(Value::Unknown), Verdict::Invalid { .. }) => {
            Line::of(Role::Plain, "  ").then(outline.say(Role::Bad, msg!("variables-refused")))
        }
        (Some(value), _) => Line::of(Role::Plain, " = ").then(shown(
            value,
            resolved,
            resolved.winning(),
            if has_ladder && outline.options.printed { VALUE_BYTES } else { room },
            outline,
        )),
    };
    name.then(value).with(Role::Dim, variable.kind.as_ref().map(|kind| format!("   {kind}")).unwrap_or_default())
}

fn ladder(analysis: &Analysis, variable: &Variable, resolved: &Resolved, outline: &mut Outline) {
    let columns = |rung: &Rung| {
        let label = rung.label(&variable.name);
        let label = if matches!(rung.origin, Origin::File(_)) && !paths::escapes(&label) {
            paths::relative(&analysis.root.dir, &label)
        } else {
            label
        };
        let line = rung.place.as_ref().map_or(0, |place| place.line());
        let detail = match rung.origin {
            Origin::Default => Line::of(
                Role::Dim,
                rung.place.as_ref().map(|place| format!("{}:{line}", paths::name(place.path()))).unwrap_or_default(),
            ),
            Origin::File(Loading::Named(Carrier::WhatIf))
            | Origin::Environment(Carrier::WhatIf)
            | Origin::Flag(Carrier::WhatIf) => outline.say(Role::Warn, msg!("variables-what-if")),
            Origin::File(Loading::Named(_)) => Line::of(Role::Dim, "-var-file"),
            Origin::File(_) => outline.say(Role::Dim, msg!("variables-line", line = line)),
            Origin::Flag(Carrier::Environment) => Line::of(Role::Dim, "TF_CLI_ARGS"),
            Origin::Flag(_) => outline.say(Role::Dim, msg!("variables-command-line")),
            Origin::Environment(_) => outline.say(Role::Dim, msg!("variables-in-environment")),
        };
        (Line::of(Role::Plain, label), detail)
    };
    let rows: Vec<(Line, Line)> = resolved.ladder.iter().map(columns).collect();
    let label_width = rows.iter().map(|(label, _)| label.width()).max().unwrap_or(0).min(28) + 2;
    let detail_width = rows.iter().map(|(_, detail)| detail.width()).max().unwrap_or(0) + 2;
    for (index, (rung, (label, detail))) in resolved.ladder.iter().zip(rows).enumerate() {
        let wins = resolved.winner == Some(index);
        let label = if wins { Line::of(Role::Strong, label.to_string()) } else { label }
            .with(Role::Plain, " ")
            .padded(label_width);
        let line = match rung.value(variable) {
            _ if !rung.is_loaded() => label.then(outline.say(Role::Dim, msg!("variables-not-loaded"))),
            Ok(value) => {
                label.then(detail.padded(detail_width)).then(shown(&value, resolved, Some(rung), VALUE_BYTES, outline))
            }
            Err(_) => {
                label.then(detail.padded(detail_width)).then(outline.say(Role::Warn, msg!("variables-unreadable")))
            }
        };
        outline.add_after(1, Line::of(Role::Accent, if wins { "▶ " } else { "  " }), line, rung.place.as_ref());
    }
}

fn verdicts(analysis: &Analysis, resolved: &Resolved, outline: &mut Outline) {
    if let Verdict::Invalid { cause, rule } = &resolved.verdict {
        outline.add_after(1, Line::of(Role::Bad, "✗ "), outline.say(Role::Bad, cause.clone()), rule.as_ref());
    }
    for feed in &resolved.feeds {
        let node = &analysis.root.tree.nodes[feed.node];
        let input = node.module.as_ref().and_then(|module| module.variable(&feed.input));
        let verdict = match &feed.verdict {
            Verdict::Valid if input.is_some_and(|input| input.validations.is_empty()) => {
                outline.say(Role::Dim, msg!("variables-no-rule"))
            }
            Verdict::Valid => outline.say(Role::Good, msg!("variables-valid")),
            Verdict::Unknown => outline.say(Role::Dim, msg!("variables-unchecked")),
            Verdict::Invalid { cause, .. } => Line::of(Role::Bad, "✗ ").then(outline.say(Role::Bad, cause.clone())),
        };
        outline.add_after(
            1,
            Line::of(Role::Dim, "→ "),
            Line::of(Role::Plain, format!("{}.{}  ", node.address, feed.input)).then(verdict),
            input.map(|input| &input.place),
        );
    }
}

//! Rules on variable files and on the engine's options.

use super::{Code, Finding, Severity};
use crate::analysis::variables::{Origin, Resolved, Rung, Variables};
use crate::msg;
use crate::snapshot::{Loading, Root};
use crate::terraform::module::Variable;
use crate::terraform::source::Place;
use crate::terraform::{paths, tfvars};

pub(super) fn check(root: &Root, variables: &Variables, findings: &mut Vec<Finding>) {
    let module = root.module();
    findings.extend(
        root.inputs.options.mistakes.iter().map(|mistake| Finding::placeless(Code::VariableInvalid, mistake.clone())),
    );
    let named = || root.inputs.files.iter().filter(|file| matches!(file.loading, Loading::Named(_)));
    for file in named().filter(|file| matches!(file.content, Ok(None))) {
        findings.push(Finding::placeless(Code::VariableInvalid, msg!("variable-file-missing", path = &file.path)));
    }
    for (name, rung) in variables.undeclared.iter().filter(|_| module.is_complete()) {
        let finding = Finding {
            place: rung.place.clone(),
            ..Finding::placeless(
                Code::VariableUndeclared,
                msg!("variable-undeclared", name = name, source = rung.label(name)),
            )
        };
        match rung.origin {
            Origin::Flag(_) => findings.push(finding),
            Origin::File(_) => findings.push(finding.with_severity(Severity::Warning)),
            Origin::Default | Origin::Environment(_) => {}
        }
    }
    for (name, intended) in root.names.iter().filter_map(|name| Some((name, tfvars::intended_name(name)?))) {
        let path = paths::join(&root.dir, name);
        if !root.inputs.files.iter().any(|file| file.path == path && file.loading != Loading::Never) {
            findings.push(Finding::new(
                Code::TfvarsNotLoaded,
                &Place::file(&path),
                msg!("tfvars-not-loaded", name = name, intended = intended),
            ));
        }
    }
    findings.extend(
        module
            .variables
            .iter()
            .zip(&variables.declared)
            .filter_map(|(variable, resolved)| auto_override(variable, resolved)),
    );
}

fn auto_override(variable: &Variable, resolved: &Resolved) -> Option<Finding> {
    let mut automatic =
        resolved.ladder.iter().filter(|rung| matches!(rung.origin, Origin::File(Loading::Default | Loading::Auto)));
    let last = automatic.next_back().filter(|rung| rung.origin == Origin::File(Loading::Auto))?;
    let final_value = |rung: &Rung| rung.value(variable).and_then(|value| variable.prepare(&value));
    let overridden = automatic.rfind(|rung| final_value(rung) != final_value(last))?;
    let message =
        msg!("auto-tfvars-override", name = &variable.name, winner = last.label(""), loser = overridden.label(""));
    Some(
        Finding::new(Code::AutoTfvarsOverride, last.place.as_ref()?, message)
            .also(overridden.place.as_ref(), msg!("related-overridden")),
    )
}

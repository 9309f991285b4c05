//! Rules on the core version, provider requirements and the lock file.

use std::collections::BTreeMap;

use super::{Code, Finding};
use crate::analysis::Structure;
use crate::analysis::versions::{Init, Needed, Origin};
use crate::msg;
use crate::snapshot::{Root, StateView};
use crate::terraform::address::Provider;
use crate::terraform::lock::LOCK_FILE;
use crate::terraform::module::Rule;
use crate::terraform::paths;
use crate::terraform::source::Place;

pub(super) fn check(root: &Root, structure: &Structure, findings: &mut Vec<Finding>) {
    let versions = &structure.versions;
    let excludes_engine = |origin: &&Origin| {
        root.dialect.version.as_ref().is_some_and(|version| !origin.bound.constraint.spans(&version.release()))
    };
    findings.extend(versions.core.iter().filter(excludes_engine).map(|origin| {
        Finding::new(
            Code::CoreVersion,
            &origin.bound.place,
            msg!("core-version", constraint = &origin.bound.text, engine = &root.dialect),
        )
    }));
    let all_read = root.tree.is_complete()
        && root.lock.is_ok()
        && !root.tree.distinct().any(|(_, module)| module.mistakes.iter().any(|(rule, _)| *rule == Rule::Constraint));
    let mut first_host: BTreeMap<&str, &Needed> = BTreeMap::new();
    for needed in &versions.providers {
        let provider = needed.provider.short(root.dialect.flavor);
        findings.extend(
            conflict(needed, provider).map_or_else(|| selection(root, needed, provider), |conflict| vec![conflict]),
        );
        for origin in needed.origins.iter().filter(|origin| origin.bound.constraint.pin().is_some()) {
            findings.push(Finding::new(
                Code::ExactPin,
                &origin.bound.place,
                msg!("exact-pin", provider = provider, constraint = &origin.bound.text),
            ));
        }
        let Some(place) = &needed.place else { continue };
        if all_read && needed.origins.is_empty() && needed.locked.is_none() {
            findings.push(Finding::new(
                Code::ProviderUnconstrained,
                place,
                msg!("provider-unconstrained", provider = provider),
            ));
        }
        if let Some(first) = first_host.insert(needed.provider.without_host(), needed) {
            let message = msg!(
                "provider-two-hosts",
                provider = needed.provider.without_host(),
                first = first.provider.host(),
                second = needed.provider.host()
            );
            findings.push(
                Finding::new(Code::ProviderTwoHosts, place, message)
                    .also(first.place.as_ref(), msg!("related-other-requirement")),
            );
        }
    }
    lock_file(root, !versions.providers.is_empty(), findings);
    local_names(root, findings);
}

fn with_origins<'a>(finding: Finding, origins: impl IntoIterator<Item = &'a Origin>) -> Finding {
    origins.into_iter().take(8).fold(finding, |finding, origin| {
        finding.also(Some(&origin.bound.place), msg!("related-constraint", constraint = &origin.bound.text))
    })
}

fn conflict(needed: &Needed, provider: &str) -> Option<Finding> {
    let clash = needed.clash();
    let (last, others) = clash.split_last()?;
    let message = match others {
        [] => msg!("constraint-conflict-alone", provider = provider, constraint = &last.bound.text),
        _ => msg!(
            "constraint-conflict",
            provider = provider,
            first = others.iter().map(|origin| origin.bound.text.as_str()).collect::<Vec<_>>().join(", "),
            second = &last.bound.text
        ),
    };
    Some(with_origins(Finding::new(Code::ConstraintConflict, &last.bound.place, message), others.iter().copied()))
}

fn selection(root: &Root, needed: &Needed, provider: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    let command = root.dialect.flavor.command();
    if let Some(locked) = needed.excluded_lock() {
        findings.extend(match needed.origins.iter().find(|origin| !origin.bound.constraint.spans(&locked.version)) {
            Some(origin) => {
                let (version, constraint) = (&locked.version, &origin.bound.text);
                let message = match needed.init {
                    Init::NoMatch => {
                        msg!("lock-mismatch-no-other", provider = provider, version = version, constraint = constraint)
                    }
                    _ => msg!(
                        "lock-mismatch",
                        provider = provider,
                        version = version,
                        constraint = constraint,
                        command = command
                    ),
                };
                Some(
                    Finding::new(Code::LockMismatch, &origin.bound.place, message)
                        .also(Some(&locked.place), msg!("related-locked")),
                )
            }
            // The exact term that a prerelease needs may be in a module that was not read.
            None => root.tree.is_complete().then(|| {
                Finding::new(
                    Code::LockMismatch,
                    &locked.place,
                    msg!("lock-mismatch-prerelease", provider = provider, version = &locked.version, command = command),
                )
            }),
        });
    }
    let held = needed.offer.versions.iter().rev().take(6).rev().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let state_file = if let StateView::Local { path, .. } = &root.state { path } else { &root.dir };
    let place = needed
        .origins
        .first()
        .map(|origin| origin.bound.place.clone())
        .or(needed.place.clone())
        .unwrap_or_else(|| Place::file(state_file));
    match (&needed.init, needed.locked.as_ref().filter(|_| needed.excluded_lock().is_none())) {
        (Init::NoMatch, _) if held.is_empty() => findings.push(Finding::new(
            Code::NoMatchingVersion,
            &place,
            msg!("no-matching-provider", provider = &needed.provider),
        )),
        (Init::NoMatch, _) if needed.offer.versions.iter().any(|version| needed.combined.admits(version)) => {
            findings.push(Finding::new(
                Code::NoMatchingVersion,
                &place,
                msg!("no-matching-platform", provider = provider),
            ));
        }
        (Init::NoMatch, _)
            if root.tree.is_complete()
                || !needed.offer.versions.iter().any(|version| needed.combined.spans(version)) =>
        {
            let finding = Finding::new(
                Code::NoMatchingVersion,
                &place,
                msg!("no-matching-version", provider = provider, constraint = &needed.combined, held = held),
            );
            findings.push(with_origins(finding, needed.origins.iter().skip(1)));
        }
        (Init::NeedsUpgrade(_), Some(locked)) => {
            findings.push(Finding::new(
                Code::NoMatchingVersion,
                &locked.place,
                msg!(
                    "no-matching-locked",
                    provider = provider,
                    version = &locked.version,
                    held = held,
                    command = command
                ),
            ));
        }
        _ => {}
    }
    findings
}

fn lock_file(root: &Root, needs_providers: bool, findings: &mut Vec<Finding>) {
    let applied = root.state().is_some_and(|state| !state.resources.is_empty());
    if needs_providers && (root.initialised || applied) && matches!(root.lock, Ok(None)) {
        findings.push(Finding::new(
            Code::LockMissing,
            &Place::file(&paths::join(&root.dir, LOCK_FILE)),
            msg!("lock-missing", command = root.dialect.flavor.command()),
        ));
    }
    findings.extend(
        root.lock_ignored_by
            .as_ref()
            .map(|rule| Finding::new(Code::LockIgnored, rule, msg!("lock-ignored", pattern = rule.text()))),
    );
}

fn local_names(root: &Root, findings: &mut Vec<Finding>) {
    let flavor = root.dialect.flavor;
    let mut unusual_sources: BTreeMap<&str, (&Provider, &Place)> = BTreeMap::new();
    for (_, module) in root.tree.distinct() {
        let mut first_names: BTreeMap<&Provider, (&str, &Place)> = BTreeMap::new();
        for (name, entry) in &module.requirements {
            let Some(provider) = &entry.provider else { continue };
            if let Some((first, place)) = first_names.insert(provider, (name, &entry.place)) {
                let message =
                    msg!("provider-duplicate", provider = provider.short(flavor), first = first, second = name);
                findings.push(
                    Finding::new(Code::ProviderDuplicate, &entry.place, message)
                        .also(Some(place), msg!("related-other-requirement")),
                );
            }
            if *provider != Provider::implied(name, flavor) {
                unusual_sources.entry(name).or_insert((provider, &entry.place));
            }
        }
    }
    for (_, module) in root.tree.distinct() {
        for (name, place) in
            module.needs.iter().filter(|(name, _)| module.requirements.get(*name).is_none_or(|entry| !entry.has_source))
        {
            if let Some((implied, (other, other_place))) =
                module.provider_named(name).zip(unusual_sources.get(name.as_str()))
            {
                let message = msg!(
                    "provider-source-implied",
                    name = name,
                    implied = implied.short(flavor),
                    other = other.short(flavor)
                );
                findings.push(
                    Finding::new(Code::ProviderSourceImplied, place, message)
                        .also(Some(other_place), msg!("related-other-requirement")),
                );
            }
        }
    }
}

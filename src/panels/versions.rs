//! Versions: every constraint with its origin on one number line, and what `init` will do.

use std::collections::BTreeMap;

use super::number_line::NumberLine;
use super::outline::Outline;
use crate::analysis::Analysis;
use crate::analysis::versions::{Doubt, Init, Needed, Origin};
use crate::msg;
use crate::snapshot::Node;
use crate::terraform::constraint::Constraint;
use crate::terraform::module_source::ModuleSource;
use crate::terraform::source::Place;
use crate::terraform::version::Version;
use crate::text::{Line, Message, Role};

/// With more origins than this, those with the same constraint share a row, which folds.
const LISTED: usize = 6;
/// The least that the number line leaves for the labels at its left.
const LABEL_COLUMNS: usize = 12;

/// The rows of one provider, or of the engine itself.
struct Chart<'a> {
    analysis: &'a Analysis,
    id: String,
    line: NumberLine,
    /// Where the number line starts.
    margin: usize,
    constraint_width: usize,
    groups: Vec<Vec<&'a Origin>>,
}

pub(super) fn draw(analysis: &Analysis, outline: &mut Outline) {
    let versions = &analysis.structure.versions;
    versions.providers.iter().for_each(|needed| provider(analysis, needed, outline));
    if versions.providers.is_empty() {
        outline.add(0, outline.say(Role::Dim, msg!("versions-none")), None);
    }
    modules(analysis, outline);
    core(analysis, outline);
}

impl<'a> Chart<'a> {
    fn new(
        analysis: &'a Analysis,
        id: &str,
        origins: &'a [Origin],
        first: &[&Version],
        last: Vec<Version>,
        outline: &Outline,
    ) -> Chart<'a> {
        let mut by_constraint: BTreeMap<_, Vec<&Origin>> = BTreeMap::new();
        for (index, origin) in origins.iter().enumerate() {
            let key = if origins.len() > LISTED { (origin.bound.constraint.terms(), 0) } else { (&[][..], index) };
            by_constraint.entry(key).or_default().push(origin);
        }
        let groups: Vec<Vec<&Origin>> = by_constraint.into_values().collect();
        let terms = groups
            .iter()
            .rev()
            .flat_map(|group| group[0].bound.constraint.terms())
            .flat_map(|term| [Some(term.version.clone()), term.ceiling()])
            .flatten();
        let line = NumberLine::new(
            first.iter().copied().cloned().chain(terms).chain(last),
            outline.room(1).saturating_sub(LABEL_COLUMNS.max(outline.room(1) / 3)),
        );
        let constraint_width = groups.iter().map(|group| group[0].bound.text.len()).max().unwrap_or(0).min(20);
        let mut chart = Chart { analysis, id: id.to_owned(), line, margin: 0, constraint_width, groups };
        let widest = chart.groups.iter().map(|group| chart.label(group, outline).width() + 3).max().unwrap_or(0);
        chart.margin = widest.max(LABEL_COLUMNS).min(outline.room(1).saturating_sub(chart.line.width()));
        chart
    }

    fn origin(&self, origin: &Origin) -> Line {
        let node = &self.analysis.root.tree.nodes[origin.node];
        let place = &origin.bound.place;
        let file = format!("{}:{}", crate::terraform::paths::name(place.path()), place.line());
        Line::of(Role::Plain, &node.address)
            .with(Role::Dim, if node.address.is_empty() { file } else { format!(" {file}") })
    }

    fn label(&self, group: &[&Origin], outline: &Outline) -> Line {
        let constraint =
            Line::of(Role::Code, &group[0].bound.text).padded(self.constraint_width).with(Role::Plain, "  ");
        constraint.then(if let [only] = group {
            self.origin(only)
        } else {
            outline.say(Role::Dim, msg!("versions-places", count = group.len()))
        })
    }

    /// A label and its drawing, on two rows where the label is too long for one.
    fn row(&self, label: Line, drawing: Line, place: Option<&Place>, outline: &mut Outline) {
        if label.width() >= self.margin {
            outline.add(1, label, place);
            return self.row_below(drawing, place, outline);
        }
        outline.add(1, label.padded(self.margin).then(drawing), place);
    }

    fn row_below(&self, drawing: Line, place: Option<&Place>, outline: &mut Outline) {
        outline.add(2, Line::default().padded(self.margin.saturating_sub(2)).then(drawing), place);
    }

    fn constraints(&self, outline: &mut Outline, objection: impl Fn(&Constraint) -> Option<Message>) {
        self.row(Line::default(), self.line.labels(), None, outline);
        for group in &self.groups {
            let (bound, label) = (&group[0].bound, self.label(group, outline));
            let note = objection(&bound.constraint).map(|note| outline.say(Role::Bad, note));
            let bar = self.line.bar(&bound.constraint, if note.is_some() { Role::Bad } else { Role::Accent });
            let (bar, note) = match note {
                Some(note) if self.margin + self.line.width() + note.width() + 1 < outline.room(1) => {
                    (bar.padded(self.line.width() + 1).then(note), None)
                }
                note => (bar, note),
            };
            let mut listed = false;
            if group.len() == 1 {
                self.row(label, bar, Some(&bound.place), outline);
            } else {
                let margin = self.margin.saturating_sub(if outline.options.printed { 0 } else { 2 });
                listed = outline.branch(
                    1,
                    format!("{} {}", self.id, bound.constraint),
                    false,
                    label.fitted(margin).then(bar),
                    Some(&bound.place),
                );
            }
            note.into_iter().for_each(|note| outline.add(2, note, Some(&bound.place)));
            group
                .iter()
                .filter(|_| listed)
                .for_each(|origin| outline.add(2, self.origin(origin), Some(&origin.bound.place)));
        }
    }

    fn point(&self, label: Message, version: &Version, place: Option<&Place>, outline: &mut Outline) {
        self.row(outline.say(Role::Plain, label), self.line.points([version], '▲', Role::Strong), place, outline);
    }
}

fn provider(analysis: &Analysis, needed: &Needed, outline: &mut Outline) {
    let name = needed.provider.short(analysis.root.dialect.flavor);
    let combined = match (&needed.place, needed.combined.terms().len()) {
        (None, _) => outline.say(Role::Dim, msg!("versions-state-only")),
        (_, 0) => outline.say(Role::Dim, msg!("versions-unconstrained")),
        _ => Line::of(Role::Code, needed.combined.to_string()),
    };
    outline.gap();
    if !outline.branch(
        0,
        needed.provider.to_string(),
        true,
        Line::of(Role::Accent, name).with(Role::Plain, "  ").then(combined),
        needed.place.as_ref(),
    ) {
        return;
    }
    // Above the chart, so that a small pane shows it.
    let (role, verdict) = verdict(needed);
    outline.add(1, outline.say(role, verdict), None);
    let locked = needed.locked.as_ref();
    let first: Vec<&Version> = locked.map(|locked| &locked.version).into_iter().chain(needed.upgrade()).collect();
    let chart = Chart::new(
        analysis,
        name,
        &needed.origins,
        &first,
        needed.offer.versions.iter().rev().take(8).cloned().collect(),
        outline,
    );
    let clash = needed.clash();
    if chart.line.width() > 2 {
        chart.constraints(outline, |constraint| match locked {
            _ if clash.iter().any(|origin| origin.bound.constraint == *constraint) => Some(msg!("versions-clashes")),
            Some(locked) if !constraint.spans(&locked.version) => Some(msg!("versions-shuts-out-lock")),
            _ => None,
        });
        if !needed.offer.versions.is_empty() {
            chart.row(
                outline.say(Role::Plain, msg!("versions-mirror")),
                chart.line.points(&needed.offer.versions, '●', Role::Good),
                None,
                outline,
            );
        }
        locked
            .into_iter()
            .for_each(|locked| chart.point(msg!("versions-lock"), &locked.version, Some(&locked.place), outline));
    }
}

fn verdict(needed: &Needed) -> (Role, Message) {
    let locked = needed.locked.as_ref().map(|locked| &locked.version);
    match (&needed.init, locked, needed.upgrade()) {
        (Init::Ok(version), None, _) => (Role::Good, msg!("init-selects", version = version)),
        (Init::Ok(version), _, Some(newer)) if newer != version => {
            (Role::Good, msg!("init-keeps-upgrade-selects", version = version, newer = newer))
        }
        (Init::Ok(version), _, Some(_)) => (Role::Good, msg!("init-keeps-best", version = version)),
        (Init::Ok(version), _, None) => (Role::Good, msg!("init-keeps", version = version)),
        (Init::NeedsUpgrade(version), _, _) => (Role::Bad, msg!("init-needs-upgrade", version = version)),
        (Init::NoMatch, _, _) if needed.combined.is_satisfiable() => (Role::Bad, msg!("init-no-match")),
        (Init::NoMatch, _, _) => (Role::Bad, msg!("init-conflict")),
        (Init::Unknown(_), _, _) if needed.excluded_lock().is_some() => (Role::Bad, msg!("init-fails-upgrade-unknown")),
        (Init::Unknown(Doubt::Incomplete), _, _) => (Role::Warn, msg!("init-unknown-incomplete")),
        (Init::Unknown(Doubt::Registry), Some(version), _) => {
            (Role::Plain, msg!("init-unknown-locked", version = version))
        }
        (Init::Unknown(Doubt::Registry), None, _) => (Role::Plain, msg!("init-unknown-registry")),
    }
}

/// The lock file does not hold modules, so this is where their versions show.
fn modules(analysis: &Analysis, outline: &mut Outline) {
    let asked_for = |node: &Node| match node.source.as_ref()? {
        ModuleSource::Local(_) => None,
        ModuleSource::Registry { .. } => Some(
            node.call()?.version.as_ref().and_then(|version| version.value.as_str()).unwrap_or_default().to_owned(),
        ),
        ModuleSource::Remote(remote) => Some(remote.git_ref().map(|name| format!("ref={name}")).unwrap_or_default()),
    };
    let remote: Vec<(&Node, String)> =
        analysis.root.tree.nodes.iter().filter_map(|node| Some((node, asked_for(node)?))).collect();
    if remote.is_empty() {
        return;
    }
    outline.gap();
    if outline.branch(
        0,
        "modules".to_owned(),
        remote.len() <= LISTED,
        outline.say(Role::Accent, msg!("versions-modules")),
        None,
    ) {
        for (node, asked) in remote {
            let status = match node.record.as_ref().filter(|_| node.trouble.is_none()) {
                Some(record) => {
                    outline.say(Role::Good, msg!("versions-installed", version = &record.version)).trimmed()
                }
                None => outline.say(Role::Warn, msg!("versions-needs-init")),
            };
            let line =
                outline.spread(1, Line::of(Role::Plain, format!("{}  ", node.address)).with(Role::Code, asked), status);
            outline.add(1, line, node.call().and_then(|call| call.source.as_ref()).map(|source| &source.place));
        }
    }
}

fn core(analysis: &Analysis, outline: &mut Outline) {
    let (dialect, origins) = (&analysis.root.dialect, &analysis.structure.versions.core);
    let running = dialect.version.as_ref().map(Version::release);
    let excludes = |constraint: &Constraint| running.as_ref().is_some_and(|version| !constraint.spans(version));
    let (role, verdict) = match running {
        _ if origins.is_empty() => (Role::Dim, msg!("core-unconstrained")),
        None => (Role::Dim, msg!("core-unknown")),
        Some(_) if origins.iter().any(|origin| excludes(&origin.bound.constraint)) => {
            (Role::Bad, msg!("core-excluded"))
        }
        Some(_) => (Role::Good, msg!("core-admitted")),
    };
    let line = Line::of(Role::Accent, dialect.to_string()).with(Role::Plain, "  ").then(outline.say(role, verdict));
    outline.gap();
    if outline.branch(0, "core".to_owned(), true, line, None) && !origins.is_empty() {
        let chart = Chart::new(analysis, "core", origins, &Vec::from_iter(&running), Vec::new(), outline);
        chart.constraints(outline, |constraint| excludes(constraint).then(|| msg!("versions-shuts-out-engine")));
        running.iter().for_each(|version| chart.point(msg!("versions-engine"), version, None, outline));
    }
}

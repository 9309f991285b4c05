//! Providers: each configuration, the way by which it reaches each resource, and what state recorded.

use std::collections::BTreeMap;

use super::outline::Outline;
use crate::analysis::Analysis;
use crate::analysis::recorded::Record;
use crate::analysis::wiring::{Route, Target};
use crate::msg;
use crate::snapshot::{StateView, Trouble};
use crate::terraform::module::{Mode, Resource};
use crate::text::{Line, Role};

/// A route with more resources than this gets a row of its own, which folds.
const INLINE: usize = 3;
/// With more resources than this in all, such rows start out folded.
const SMALL_ROOT: usize = 40;

struct Drawing<'a, 'b> {
    analysis: &'a Analysis,
    outline: &'a mut Outline<'b>,
    is_small: bool,
    /// Worded once, since a large root has thousands of them.
    recorded: Line,
    not_recorded: Line,
}

pub(super) fn draw(analysis: &Analysis, outline: &mut Outline) {
    let wiring = &analysis.structure.wiring;
    let mut by_target: BTreeMap<usize, Vec<&Route>> = BTreeMap::new();
    for route in &wiring.routes {
        by_target
            .entry(if let Target::Configuration(index) = route.target { index } else { usize::MAX })
            .or_default()
            .push(route);
    }
    let is_small = wiring.routes.iter().map(|route| route.resources.len()).sum::<usize>() <= SMALL_ROOT;
    let (recorded, not_recorded) =
        (outline.say(Role::Good, msg!("providers-recorded")), outline.say(Role::Dim, msg!("providers-not-recorded")));
    let mut drawing = Drawing { analysis, outline, is_small, recorded, not_recorded };
    drawing.state_note();
    let mut order: Vec<usize> = (0..wiring.configurations.len()).collect();
    order.sort_by_key(|&index| (&wiring.configurations[index].address.module, &wiring.configurations[index].reference));
    for index in order {
        drawing.configuration(index, by_target.get(&index).map_or(&[], Vec::as_slice));
    }
    if let Some(routes) = by_target.get(&usize::MAX)
        && drawing.outline.branch(
            0,
            "unresolved".to_owned(),
            true,
            drawing.outline.say(Role::Warn, msg!("providers-unresolved")),
            None,
        )
    {
        drawing.routes(routes);
    }
    drawing.leftovers();
    drawing.unread_modules();
    if wiring.configurations.is_empty() && wiring.routes.is_empty() {
        outline.add(0, outline.say(Role::Dim, msg!("providers-none")), None);
    }
}

impl<'a> Drawing<'a, '_> {
    fn state_note(&mut self) {
        let root = &self.analysis.root;
        let (role, note) = match &root.state {
            StateView::Remote { backend } => (Role::Dim, msg!("state-remote", backend = backend)),
            StateView::Unknown => (Role::Warn, msg!("state-unknown")),
            StateView::Local { content: Err(problem), .. } => (Role::Warn, problem.located()),
            StateView::Local { content: Ok(Some(state)), .. } if state.encrypted => {
                (Role::Dim, msg!("state-encrypted"))
            }
            StateView::Local { path, .. } if root.workspace != "default" => {
                (Role::Dim, msg!("state-workspace", name = &root.workspace, path = path))
            }
            StateView::Local { .. } => return,
        };
        self.outline.add(0, self.outline.say(role, note), None);
    }

    fn configuration(&mut self, index: usize, routes: &[&'a Route]) {
        let configuration = &self.analysis.structure.wiring.configurations[index];
        let mut name = Line::of(Role::Accent, configuration.reference.to_string())
            .with(Role::Dim, if configuration.repeated { "[*]" } else { "" });
        if !configuration.address.module.is_empty() {
            name.push(Role::Dim, format!("  {}", configuration.address.module));
        }
        let origin = configuration.place.as_ref().map_or_else(
            || self.outline.say(Role::Dim, msg!("providers-implied")),
            |place| Line::of(Role::Dim, place.to_string()),
        );
        let line = self.outline.spread(1, name, origin);
        self.outline.gap();
        if self.outline.branch(0, configuration.address.to_string(), true, line, configuration.place.as_ref()) {
            self.outline.add(1, Line::of(Role::Dim, configuration.address.to_string()), configuration.place.as_ref());
            self.routes(routes);
            if routes.is_empty() {
                self.outline.add(
                    1,
                    Line::of(Role::Border, "└ ").then(self.outline.say(Role::Dim, msg!("providers-unused"))),
                    None,
                );
            }
        }
    }

    /// `site: random.east → db: inherited`
    fn way(&self, route: &Route) -> Line {
        let nodes = &self.analysis.root.tree.nodes;
        let hops = route.hops.iter().filter_map(|hop| {
            Some((
                &nodes[hop.node].key,
                Line::of(Role::Code, nodes[hop.node].call()?.providers[hop.entry].child.to_string()),
            ))
        });
        let owner =
            self.analysis.structure.wiring.configuration(route).map(|configuration| &configuration.address.module);
        let last = match owner {
            None => Some(Line::of(Role::Warn, route.reference.to_string())),
            Some(_) if route.hops.last().is_some_and(|hop| hop.node == route.node) => None,
            Some(owner) if *owner == nodes[route.node].address => None,
            Some(_) => Some(self.outline.say(Role::Dim, msg!("providers-inherited"))),
        };
        let steps = hops.chain(last.map(|last| (&nodes[route.node].key, last)));
        steps.fold(Line::default(), |way, (key, how)| {
            way.with(Role::Plain, if key.is_empty() { String::new() } else { format!("{key}: ") })
                .then(how)
                .with(Role::Dim, " → ")
        })
    }

    fn members(&self, route: &'a Route) -> impl Iterator<Item = (&'a Resource, Option<&'a Record>)> + use<'a> {
        let (analysis, module) = (self.analysis, self.analysis.root.tree.nodes[route.node].module.as_deref());
        route.resources.iter().filter_map(move |&position| {
            Some((&module?.resources[position], analysis.structure.state.record(route.node, position)))
        })
    }

    fn routes(&mut self, routes: &[&'a Route]) {
        for (index, route) in routes.iter().enumerate() {
            let (is_last, way) = (index + 1 == routes.len(), self.way(route));
            if route.resources.len() <= INLINE || self.is_small && way.is_empty() {
                self.resources(route, 1, &way, is_last);
                continue;
            }
            let drifted = self.members(route).filter(|(_, record)| record.is_some_and(|record| record.drifted)).count();
            let mark = match self.members(route).filter(|(_, record)| record.is_some()).count() {
                _ if drifted > 0 => self.outline.say(Role::Bad, msg!("providers-drifted-count", count = drifted)),
                0 => self.mark(None),
                all if all == route.resources.len() => self.recorded.clone(),
                some => self.outline.say(Role::Dim, msg!("providers-recorded-count", count = some)),
            };
            let node = &self.analysis.root.tree.nodes[route.node];
            let line = self.outline.spread(
                if self.outline.options.printed { 1 } else { 2 },
                way.then(
                    self.outline.say(Role::Plain, msg!("providers-resource-count", count = route.resources.len())),
                ),
                mark,
            );
            if self.outline.branch(
                1,
                format!("{} {}", node.address, route.reference),
                self.is_small || drifted > 0 && routes.len() < 5,
                line,
                node.call().map(|call| &call.place),
            ) {
                self.resources(route, 2, &Line::default(), true);
            }
        }
    }

    fn mark(&self, record: Option<&Record>) -> Line {
        match record {
            Some(record) if record.drifted => self.outline.say(Role::Bad, msg!("providers-drifted")),
            Some(_) => self.recorded.clone(),
            None if self.analysis.root.knows_state() => self.not_recorded.clone(),
            None => Line::default(),
        }
    }

    fn resources(&mut self, route: &'a Route, depth: usize, way: &Line, ends_list: bool) {
        for (index, (resource, record)) in self.members(route).enumerate() {
            let branch = if ends_list && index + 1 == route.resources.len() { "└ " } else { "├ " };
            let mark = if resource.mode == Mode::Ephemeral { Line::default() } else { self.mark(record) };
            let line = self.outline.spread(depth + 1, way.clone().with(Role::Plain, &resource.address), mark);
            self.outline.add_after(
                depth,
                Line::of(Role::Border, branch),
                line,
                Some(resource.choice.as_ref().unwrap_or(&resource.place)),
            );
            if let Some(record) = record.filter(|record| record.drifted) {
                self.outline.add(
                    depth + 1,
                    self.outline.say(Role::Warn, msg!("providers-state-says", configuration = &record.configuration)),
                    Some(&resource.place),
                );
            }
        }
    }

    fn leftovers(&mut self) {
        let leftovers = &self.analysis.structure.state.leftovers;
        if leftovers.is_empty() {
            return;
        }
        self.outline.gap();
        if self.outline.branch(
            0,
            "leftovers".to_owned(),
            leftovers.len() <= SMALL_ROOT,
            self.outline.say(Role::Warn, msg!("providers-leftovers", count = leftovers.len())),
            None,
        ) {
            for leftover in leftovers {
                self.outline.add(
                    1,
                    Line::of(Role::Plain, &leftover.address).with(Role::Dim, format!("  {}", leftover.configuration)),
                    None,
                );
            }
        }
    }

    fn unread_modules(&mut self) {
        let unread: Vec<_> = self.analysis.root.tree.nodes.iter().filter(|node| node.module.is_none()).collect();
        if unread.is_empty() {
            return;
        }
        self.outline.gap();
        if self.outline.branch(
            0,
            "unread".to_owned(),
            unread.len() <= 5,
            self.outline.say(Role::Warn, msg!("providers-unread", count = unread.len())),
            None,
        ) {
            for node in unread {
                let line = match &node.trouble {
                    Some(Trouble::Unknown(cause)) => Line::of(Role::Plain, format!("{}  ", node.address))
                        .then(self.outline.say(Role::Dim, cause.clone())),
                    _ => Line::of(Role::Plain, &node.address),
                };
                self.outline.add(1, line, node.call().map(|call| &call.place));
            }
        }
    }
}

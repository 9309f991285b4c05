//! Draws constraints as bars over one line of versions. The ticks are evenly spaced: only their order is to scale.

use std::collections::BTreeSet;

use crate::terraform::constraint::{Constraint, Operator};
use crate::terraform::version::Version;
use crate::text::{Line, Role};

pub(super) struct NumberLine {
    ticks: Vec<Version>,
    step: usize,
}

impl NumberLine {
    /// Takes as many of the versions as fit, the first being the most needed.
    pub fn new(wanted: impl Iterator<Item = Version>, width: usize) -> NumberLine {
        let (mut ticks, mut step) = (BTreeSet::new(), 0);
        for version in wanted {
            let wider = step.max(version.to_string().len() + 1);
            if !ticks.contains(&version) && (ticks.len() + 1) * wider + 2 <= width {
                ticks.insert(version);
                step = wider;
            }
        }
        let roomy = (ticks.len() * (step + 2) + 2 <= width / 2).then_some(2);
        NumberLine { step: step + roomy.unwrap_or(0), ticks: ticks.into_iter().collect() }
    }

    pub fn width(&self) -> usize {
        self.ticks.len() * self.step + 2
    }

    /// A version without a tick falls between its neighbours.
    fn column(&self, version: &Version) -> usize {
        match self.ticks.binary_search(version) {
            Ok(index) => index * self.step + 2,
            Err(index) => (index * self.step + 2).saturating_sub(self.step / 2).max(1),
        }
    }

    pub fn labels(&self) -> Line {
        self.ticks.iter().enumerate().fold(Line::default(), |line, (index, tick)| {
            line.padded(index * self.step).with(Role::Dim, tick.to_string())
        })
    }

    pub fn points<'a>(&self, versions: impl IntoIterator<Item = &'a Version>, mark: char, role: Role) -> Line {
        let mut cells = vec![' '; self.width() + 1];
        versions.into_iter().for_each(|version| cells[self.column(version)] = mark);
        Line::of(role, String::from_iter(cells).trim_end())
    }

    /// `├` and `┤` include their version, `○` leaves it out, `●` is the only one, and an arrow has no end.
    pub fn bar(&self, constraint: &Constraint, role: Role) -> Line {
        if let Some(pin) = constraint.pin() {
            return self.points([pin], '●', role);
        }
        let (mut from, mut to) = ((0, '◀'), (self.width() - 1, '▶'));
        for term in constraint.terms() {
            let at = self.column(&term.version);
            match term.operator {
                Operator::Above if at >= from.0 => from = (at, '○'),
                Operator::AtLeast | Operator::PatchesOf | Operator::MinorsOf if at > from.0 => from = (at, '├'),
                Operator::AtMost if at < to.0 => to = (at, '┤'),
                Operator::Below if at <= to.0 => to = (at, '○'),
                _ => {}
            }
            to = term.ceiling().map(|ceiling| (self.column(&ceiling), '○')).filter(|end| end.0 <= to.0).unwrap_or(to);
        }
        let mut cells: Vec<char> =
            (0..=self.width()).map(|at| if at > from.0 && at < to.0 { '─' } else { ' ' }).collect();
        (cells[to.0], cells[from.0]) = (to.1, from.1);
        constraint
            .terms()
            .iter()
            .filter(|term| term.operator == Operator::Not)
            .for_each(|term| cells[self.column(&term.version)] = '○');
        Line::of(role, String::from_iter(cells).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_end_under_their_versions() {
        let line = NumberLine::new(["3.8.0", "3.9.0", "4.0.0"].into_iter().map(|text| text.parse().unwrap()), 20);
        let bar = |text| line.bar(&Constraint::for_provider(text).unwrap(), Role::Plain).to_string();
        assert_eq!(line.labels().to_string(), "3.8.0 3.9.0 4.0.0");
        assert_eq!(bar("~> 3.8"), "  ├───────────○");
        assert_eq!(bar("~> 3.8.0"), "  ├─────○");
        assert_eq!(bar("> 3.8.0, != 4.0.0"), "  ○───────────○────▶");
        assert_eq!(bar("<= 3.9"), "◀───────┤");
        assert_eq!(bar("3.9.0"), "        ●");
    }
}

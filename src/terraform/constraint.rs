//! Version constraints. Providers have a strict grammar; the engine itself and modules have a looser one.

use std::collections::HashSet;
use std::fmt;

use super::version::Version;
use crate::msg;
use crate::text::Message;

/// In the order in which the engine sorts terms of one version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operator {
    Above,
    AtLeast,
    Exactly,
    /// `~> A.B.C`
    PatchesOf,
    /// `~> A.B`
    MinorsOf,
    AtMost,
    Below,
    Not,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    pub version: Version,
    pub operator: Operator,
}

/// Sorted terms without repeats, all of which must hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constraint {
    terms: Vec<Term>,
}

const SPELLINGS: [(&str, Operator); 7] = [
    (">=", Operator::AtLeast),
    ("<=", Operator::AtMost),
    ("!=", Operator::Not),
    ("~>", Operator::MinorsOf),
    (">", Operator::Above),
    ("<", Operator::Below),
    ("=", Operator::Exactly),
];

fn split_operator(term: &str) -> (Operator, &str) {
    let spelled = SPELLINGS.iter().find_map(|(spelling, operator)| Some((*operator, term.strip_prefix(spelling)?)));
    spelled.unwrap_or((Operator::Exactly, term))
}

impl Term {
    fn for_provider(text: &str) -> Result<Term, Message> {
        let (operator, rest) = split_operator(text);
        let rest = rest.strip_prefix(' ').unwrap_or(rest);
        match Version::parse_loosely(rest) {
            Some((version, written)) if written.len() == 3 && operator == Operator::MinorsOf => {
                Ok(Term { version, operator: Operator::PatchesOf })
            }
            Some((version, written)) if written.len() <= 3 => Ok(Term { version, operator }),
            _ if rest.starts_with('v') => Err(msg!("constraint-v-prefix", term = text)),
            _ if rest.starts_with([' ', '\t']) => Err(msg!("constraint-spaces", term = text)),
            _ if rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(' ') => {
                Err(msg!("constraint-comma", term = text))
            }
            _ => Err(msg!("constraint-term", term = text)),
        }
    }

    /// The loose grammar, said in terms of three numbers.
    fn loose(text: &str) -> Option<Term> {
        let (operator, rest) = split_operator(text);
        let rest = rest.trim_start();
        let (mut version, written) = Version::parse_loosely(rest.strip_prefix('v').unwrap_or(rest))?;
        version.build.clear();
        let between_patches = written.iter().skip(3).any(|&number| number > 0);
        let (operator, version) = match (operator, written.len(), between_patches) {
            (Operator::MinorsOf, 1, _) => (Operator::AtLeast, version),
            (Operator::MinorsOf, 3, _) => (Operator::PatchesOf, version),
            (Operator::MinorsOf, 4.., _) | (Operator::Exactly, _, true) => (Operator::Below, Version::default()),
            (Operator::AtLeast, _, true) => (Operator::Above, version),
            (Operator::Below, _, true) => (Operator::AtMost, version),
            (Operator::Not, _, true) => (Operator::AtLeast, Version::default()),
            _ => (operator, version),
        };
        Some(Term { version, operator })
    }

    /// The first version above a `~>` range.
    pub fn ceiling(&self) -> Option<Version> {
        match self.operator {
            Operator::PatchesOf => Some(self.version.bumped(1)),
            Operator::MinorsOf => Some(self.version.bumped(0)),
            _ => None,
        }
    }

    pub fn holds_for(&self, version: &Version) -> bool {
        let order = version.precedence(&self.version);
        match self.operator {
            Operator::Above => order.is_gt(),
            Operator::AtLeast => order.is_ge(),
            Operator::Exactly => *version == self.version,
            Operator::PatchesOf | Operator::MinorsOf => {
                order.is_ge() && self.ceiling().is_some_and(|ceiling| version.precedence(&ceiling).is_lt())
            }
            Operator::AtMost => order.is_le(),
            Operator::Below => order.is_lt(),
            Operator::Not => *version != self.version,
        }
    }

    fn lowest_release(&self) -> Option<Version> {
        match self.operator {
            Operator::Above if !self.version.is_prerelease() => Some(self.version.bumped(2)),
            Operator::Above | Operator::AtLeast | Operator::PatchesOf | Operator::MinorsOf => {
                Some(self.version.release())
            }
            _ => None,
        }
    }
}

impl Constraint {
    pub fn for_provider(text: &str) -> Result<Constraint, Message> {
        text.split(',').map(|term| Term::for_provider(term.trim())).collect()
    }

    /// For `required_version` and a module call's `version`.
    pub fn loose(text: &str) -> Result<Constraint, Message> {
        text.split(',')
            .map(str::trim)
            .map(|term| Term::loose(term).ok_or_else(|| msg!("constraint-term", term = term)))
            .collect()
    }

    pub fn all<'a>(constraints: impl IntoIterator<Item = &'a Constraint>) -> Constraint {
        constraints.into_iter().flat_map(|constraint| constraint.terms.iter().cloned()).collect()
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn pin(&self) -> Option<&Version> {
        self.terms.iter().find(|term| term.operator == Operator::Exactly).map(|term| &term.version)
    }

    pub fn has_upper_bound(&self) -> bool {
        self.terms.iter().any(|term| !matches!(term.operator, Operator::Above | Operator::AtLeast | Operator::Not))
    }

    /// Whether every term holds, leaving aside the rule on prereleases.
    pub fn spans(&self, version: &Version) -> bool {
        self.terms.iter().all(|term| term.holds_for(version))
    }

    /// A prerelease is admitted only when an exact term names it.
    pub fn admits(&self, version: &Version) -> bool {
        self.spans(version) && (!version.is_prerelease() || self.pin().is_some())
    }

    /// Whether any version at all, published or not, is admitted.
    pub fn is_satisfiable(&self) -> bool {
        if let Some(pin) = self.pin() {
            return self.admits(pin);
        }
        let excluded: HashSet<&Version> =
            self.terms.iter().filter(|term| term.operator == Operator::Not).map(|term| &term.version).collect();
        let mut lowest = self.terms.iter().filter_map(Term::lowest_release).max().unwrap_or_default();
        while excluded.contains(&lowest) && lowest.numbers[2] < u64::MAX {
            lowest = lowest.bumped(2);
        }
        self.admits(&lowest)
    }
}

impl FromIterator<Term> for Constraint {
    fn from_iter<T: IntoIterator<Item = Term>>(terms: T) -> Constraint {
        let mut terms: Vec<Term> = terms.into_iter().collect();
        terms.sort();
        terms.dedup();
        Constraint { terms }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let version = &self.version;
        match self.operator {
            Operator::Exactly => write!(formatter, "{version}"),
            Operator::PatchesOf => write!(formatter, "~> {version}"),
            Operator::MinorsOf => {
                write!(formatter, "~> {}.{}", version.numbers[0], version.numbers[1])?;
                version.write_suffixes(formatter)
            }
            other => {
                let spelling =
                    SPELLINGS.iter().find(|(_, operator)| *operator == other).map_or("", |(spelling, _)| spelling);
                write!(formatter, "{spelling} {version}")
            }
        }
    }
}

/// The text that the engine writes in the lock file.
impl fmt::Display for Constraint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.terms
            .iter()
            .enumerate()
            .try_for_each(|(index, term)| write!(formatter, "{}{term}", if index == 0 { "" } else { ", " }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(constraint: &Constraint, version: &str) -> bool {
        constraint.admits(&version.parse().unwrap())
    }

    #[test]
    fn only_the_last_written_number_may_grow() {
        let cases = [
            ("~> 3.8", "3.9.0", true),
            ("~> 3.8.0", "3.9.0", false),
            ("~> 3", "4.0.0", false),
            ("~> 0.2", "0.9.0", true),
            ("3.8", "3.8.1", false),
            ("> 3.8", "3.8.1", true),
        ];
        for (text, version, expected) in cases {
            assert_eq!(admits(&Constraint::for_provider(text).unwrap(), version), expected, "{text} {version}");
        }
    }

    #[test]
    fn a_prerelease_needs_its_exact_term() {
        assert!(!admits(&Constraint::for_provider(">= 4.0.0-rc1").unwrap(), "4.0.0-rc1"));
        assert!(admits(&Constraint::for_provider("4.0.0-rc1, ~> 3.8").unwrap(), "4.0.0-rc1"));
    }

    #[test]
    fn writes_the_lock_files_text() {
        let constraint = Constraint::for_provider("!=3.8, ~>3, <= 3.8 ,=3.8,>=03.0, ~> 3.0").unwrap();
        assert_eq!(constraint.to_string(), ">= 3.0.0, ~> 3.0, 3.8.0, <= 3.8.0, != 3.8.0");
    }

    #[test]
    fn the_two_grammars_differ() {
        for text in [">= v1.6", ">=  1.6", "1.2.3.0"] {
            assert!(Constraint::for_provider(text).is_err() && Constraint::loose(text).is_ok(), "{text}");
        }
        for text in ["", "1,", "=> 1", "== 1", "^1", "1.x", "1 2"] {
            assert!(Constraint::for_provider(text).is_err() && Constraint::loose(text).is_err(), "{text}");
        }
        assert!(admits(&Constraint::loose("~> 0").unwrap(), "1.11.5"));
    }
}

//! Version numbers, ordered as the engines order them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Version {
    pub numbers: [u64; 3],
    pub prerelease: String,
    pub build: String,
}

impl Version {
    pub fn new(major: u64, minor: u64, patch: u64) -> Version {
        Version { numbers: [major, minor, patch], ..Version::default() }
    }

    /// Reads any count of numbers with optional suffixes. Returns the version and the numbers as written.
    pub(super) fn parse_loosely(text: &str) -> Option<(Version, Vec<u64>)> {
        let (text, build) = split_suffix(text, '+')?;
        let (text, prerelease) = split_suffix(text, '-')?;
        let number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit()).then(|| part.parse().ok())?;
        let written: Vec<u64> = text.split('.').map(number).collect::<Option<_>>()?;
        let numbers = std::array::from_fn(|index| written.get(index).copied().unwrap_or(0));
        Some((Version { numbers, prerelease, build }, written))
    }

    pub fn is_prerelease(&self) -> bool {
        !self.prerelease.is_empty()
    }

    pub fn release(&self) -> Version {
        Version { numbers: self.numbers, ..Version::default() }
    }

    /// The first release in which the number at `position` has grown.
    pub fn bumped(&self, position: usize) -> Version {
        let numbers = std::array::from_fn(|index| match index.cmp(&position) {
            Ordering::Less => self.numbers[index],
            Ordering::Equal => self.numbers[index].saturating_add(1),
            Ordering::Greater => 0,
        });
        Version { numbers, ..Version::default() }
    }

    /// The order that ranges use, in which the build does not count.
    pub fn precedence(&self, other: &Version) -> Ordering {
        self.numbers.cmp(&other.numbers).then_with(|| match (self.is_prerelease(), other.is_prerelease()) {
            (true, true) => compare_prereleases(&self.prerelease, &other.prerelease),
            (ours, theirs) => theirs.cmp(&ours),
        })
    }

    pub(super) fn write_suffixes(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let suffixes = [('-', &self.prerelease), ('+', &self.build)];
        suffixes
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(mark, text)| write!(formatter, "{mark}{text}"))
    }
}

fn split_suffix(text: &str, mark: char) -> Option<(&str, String)> {
    let Some((before, suffix)) = text.split_once(mark) else { return Some((text, String::new())) };
    let valid = !suffix.is_empty() && suffix.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    valid.then(|| (before, suffix.to_owned()))
}

/// As SemVer, except that a tag on its last part is below one that has more parts.
fn compare_prereleases(mut ours: &str, mut theirs: &str) -> Ordering {
    let rank = |part: &str| if part.bytes().all(|byte| byte.is_ascii_digit()) { part.len() } else { usize::MAX };
    let compare = |a: &str, b: &str| (rank(a), a).cmp(&(rank(b), b));
    loop {
        match (ours.split_once('.'), theirs.split_once('.')) {
            (None, None) => return compare(ours, theirs),
            (None, Some(_)) => return Ordering::Less,
            (Some(_), None) => return Ordering::Greater,
            (Some((a, _)), Some((b, _))) if a != b => return compare(a, b),
            (Some((_, a)), Some((_, b))) => (ours, theirs) = (a, b),
        }
    }
}

impl Ord for Version {
    fn cmp(&self, other: &Version) -> Ordering {
        self.precedence(other).then_with(|| self.build.cmp(&other.build))
    }
}

impl PartialOrd for Version {
    fn partial_cmp(&self, other: &Version) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Version {
    type Err = crate::text::Message;

    fn from_str(text: &str) -> Result<Version, Self::Err> {
        let parsed = Version::parse_loosely(text).filter(|(_, written)| written.len() <= 3);
        parsed.map(|(version, _)| version).ok_or_else(|| crate::msg!("version-invalid", text = text))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(formatter, "{major}.{minor}.{patch}")?;
        self.write_suffixes(formatter)
    }
}

impl serde::Serialize for Version {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_numbers_and_prereleases() {
        let ascending = ["3.9.0", "3.10.0-2", "3.10.0-10", "3.10.0-rc1", "3.10.0-beta.2", "3.10.0-beta.11", "3.10.0"];
        assert!(ascending.map(|text| text.parse::<Version>().unwrap()).is_sorted_by(|a, b| a < b));
    }
}

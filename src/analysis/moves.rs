//! Follows `moved` blocks from the address that state has for an instance to the one where it ends up.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::snapshot::Tree;
use crate::terraform::address::{qualified, split_key, steps, without_keys};
use crate::terraform::module::Move;

/// A longer chain of moves is not followed to its end.
const CHAIN: usize = 64;

/// By `from` in full and without keys, then by the depth of the module that has the block, then by `from` as written.
#[derive(Default)]
pub struct Moves<'a>(HashMap<String, BTreeMap<usize, HashMap<&'a str, &'a Move>>>);

impl<'a> Moves<'a> {
    pub fn of(tree: &'a Tree) -> Moves<'a> {
        let mut moves = Moves::default();
        for (_, node, module) in tree.modules() {
            for moved in &module.moves {
                let by_depth = moves.0.entry(qualified(&node.address, &without_keys(&moved.from))).or_default();
                by_depth.entry(steps(&node.address).count()).or_default().insert(&moved.from, moved);
            }
        }
        moves
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn destination(&self, mut address: String) -> String {
        let mut taken = Vec::new();
        while let Some((moved, next)) = self.next(&address, &taken).filter(|_| taken.len() < CHAIN) {
            taken.push(moved);
            address = next;
        }
        address
    }

    /// A move of the resource itself, else of the nearest module around it. Each block applies once.
    fn next(&self, address: &str, taken: &[&Move]) -> Option<(&'a Move, String)> {
        let (steps, bare): (Vec<&str>, _) = (steps(address).collect(), without_keys(address));
        let mut bare = &*bare;
        for end in (1..=steps.len()).rev() {
            let (name, key) = split_key(steps[end - 1]);
            for (&depth, moves) in self.0.get(bare).into_iter().flatten().filter(|(depth, _)| **depth < end) {
                let written = steps[depth..end].join(".");
                // With no key at either end, a block moves all instances and they keep their keys.
                let whole = || moves.get(written.strip_suffix(key)?).filter(|moved| !moved.to.ends_with(']'));
                let found = moves.get(&*written).map(|moved| (*moved, "")).or_else(|| Some((*whole()?, key)));
                if let Some((moved, key)) = found.filter(|(moved, _)| !taken.iter().any(|t| std::ptr::eq(*t, *moved))) {
                    let to = [moved.to.as_str(), key].concat();
                    return Some((moved, [&steps[..depth], &[&to], &steps[end..]].concat().join(".")));
                }
            }
            bare = bare.strip_suffix(name)?.trim_end_matches('.');
        }
        None
    }
}

//! Which files of a folder make up its module.

use crate::terraform::dialect::Flavor;
use crate::terraform::paths;

/// The names that the engine reads, in its order: override files last. `names` must be sorted.
pub fn configuration_files(names: &[String], flavor: Flavor) -> Vec<&str> {
    let is_read = |name: &&str| {
        let (stem, json) = name.strip_suffix(".json").map_or((*name, ""), |stem| (stem, ".json"));
        match (stem.strip_suffix(".tf"), flavor) {
            _ if name.starts_with('.') => false,
            (Some(stem), Flavor::Tofu) => names.binary_search(&format!("{stem}.tofu{json}")).is_err(),
            (Some(_), Flavor::Terraform) => true,
            (None, _) => flavor == Flavor::Tofu && stem.ends_with(".tofu"),
        }
    };
    let mut files: Vec<&str> = names.iter().map(String::as_str).filter(is_read).collect();
    files.sort_by_key(|name| is_override(name));
    files
}

pub fn is_override(path: &str) -> bool {
    let stem = paths::name(path).trim_end_matches(".json").rsplit_once('.').map_or("", |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

//! Variable files: their syntax, and which names the engine loads by itself.

use super::dialect::Flavor;
use super::source::Problem;
use super::syntax::{self, Attribute, Detail};
use crate::msg;

pub fn parse(path: &str, bytes: Vec<u8>, flavor: Flavor) -> Result<Vec<Attribute>, Problem> {
    let source = syntax::decode(path, bytes)?;
    let sniffed = flavor == Flavor::Tofu && !path.ends_with(".tfvars") && source.text.trim_start().starts_with('{');
    let body = if path.ends_with(".json") || sniffed {
        syntax::parse_json_values(&source)?
    } else {
        syntax::parse_body(&source, Detail::Full)?
    };
    match body.blocks.first() {
        Some(block) => Err(block.place.invalid(msg!("tfvars-block"))),
        None => Ok(body.attributes),
    }
}

fn without_json(name: &str) -> &str {
    name.strip_suffix(".json").unwrap_or(name)
}

pub fn is_default(name: &str) -> bool {
    without_json(name) == "terraform.tfvars"
}

pub fn is_auto(name: &str) -> bool {
    without_json(name).ends_with(".auto.tfvars")
}

pub fn is_variable_file(name: &str) -> bool {
    without_json(name).ends_with(".tfvars")
}

/// For a name that looks meant to load by itself and does not, the name that would.
pub fn intended_name(name: &str) -> Option<String> {
    if is_default(name) || is_auto(name) {
        return None;
    }
    let lower = name.to_lowercase();
    let lower = lower.trim_end().trim_end_matches(".txt");
    let (stem, json) = (without_json(lower), &lower[without_json(lower).len()..]);
    let one_slip_away = strsim::osa_distance(stem, "terraform.tfvars") <= 1
        && !stem.contains(|c: char| c.is_ascii_digit() || "~#".contains(c));
    if one_slip_away
        || matches!(stem, "terraform.vars" | "tofu.tfvars" | "opentofu.tfvars" | "terraform.tfvars.hcl" | ".tfvars")
    {
        return Some(format!("terraform.tfvars{json}"));
    }
    let endings =
        [".auto.tfvars", ".auto.tfvar", ".auto.vars", "-auto.tfvars", "_auto.tfvars", ".tfvars.auto", ".autotfvars"];
    let prefix =
        if stem == "auto.tfvars" { Some("main") } else { endings.iter().find_map(|ending| stem.strip_suffix(ending)) };
    prefix.map(|prefix| format!("{prefix}.auto.tfvars{json}"))
}

//! Decides whether a plan may be run. A plan can run programs, and the folder may be someone else's.

use super::Lab;
use crate::msg;
use crate::snapshot::{Root, Trouble};
use crate::terraform::installed::Record;
use crate::terraform::module::Module;
use crate::terraform::paths;
use crate::terraform::source::{Place, Problem};

const ALLOWED: [&str; 9] =
    ["terraform", "provider", "variable", "locals", "output", "module", "moved", "removed", "resource"];

/// The modules to tell the engine about, if every file was read and holds nothing but allowed blocks.
/// `root` must have been read as the engine that will run.
pub fn vet(root: &Root, lab: &Lab) -> Result<Vec<Record>, Problem> {
    root.gaps().next().map_or(Ok(()), |gap| Err(gap.clone()))?;
    root.tree.distinct().try_for_each(|(_, module)| vet_module(module, lab))?;
    let mut records = Vec::new();
    for node in &root.tree.nodes {
        match (&node.trouble, node.call(), &node.record) {
            (Some(Trouble::Unknown(cause)), Some(call), _) => return Err(call.place.unread(cause.clone())),
            (None, Some(_), Some(record)) if node.module.is_some() => {
                records.push(Record { dir: paths::relative(&root.dir, &node.dir), ..record.clone() })
            }
            // The engine will say that it is not installed.
            _ => {}
        }
    }
    Ok(records)
}

fn vet_module(module: &Module, lab: &Lab) -> Result<(), Problem> {
    let refuse = |place: &Place, what: &str| Err(place.unread(msg!("plan-not-allowed", what = what)));
    for block in module.files.iter().flat_map(|file| &file.body.blocks) {
        if !ALLOWED.contains(&block.kind.as_str()) {
            return refuse(&block.place, &block.kind);
        }
        let is_refused = |name: &str| match block.kind.as_str() {
            "terraform" => !matches!(name, "required_version" | "required_providers"),
            // Just to learn a provisioner's schema, the engine runs `terraform-provisioner-NAME` from the folder.
            "resource" | "removed" => name == "provisioner",
            _ => false,
        };
        let arguments = block.body.attributes.iter().map(|argument| (&argument.name, &argument.place));
        let mut settings = arguments.chain(block.body.blocks.iter().map(|nested| (&nested.kind, &nested.place)));
        if let Some((name, place)) = settings.find(|(name, _)| is_refused(name)) {
            return refuse(place, name);
        }
    }
    let is_the_labs = |name: &str| {
        module
            .provider_named(name)
            .is_some_and(|provider| lab.packages.iter().any(|package| package.address == provider))
    };
    module
        .resources
        .iter()
        .find(|resource| !is_the_labs(&resource.provider.name))
        .map_or(Ok(()), |resource| refuse(&resource.place, &resource.address))
}

/// Whether a module may read files that tflab does not know of, so that its plan depends on the whole workspace.
pub fn reads_files(module: &Module) -> bool {
    module.files.iter().any(|file| {
        let names = file.source.text.match_indices('(').map(|(at, _)| {
            file.source.text[..at].trim_end().rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default()
        });
        names.into_iter().any(|name| name.starts_with("file") || name == "templatefile" || name == "direxists")
    })
}

//! Finds a root's state, and reads it without getting in the engine's way.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Flock, FlockType, fcntl_getlk};

use super::reader::{FileKind, Reader};
use crate::msg;
use crate::snapshot::{Loaded, Operation, StateView};
use crate::terraform::module::Module;
use crate::terraform::source::{Place, Problem};
use crate::terraform::state::State;
use crate::terraform::syntax::Detail;
use crate::terraform::{eval, limits, paths};

/// Some mounts hide the engine's lock. There its note alone holds the state, for this long.
const NOTE_LIFETIME: Duration = Duration::from_secs(5);

pub(super) fn workspace(reader: &Reader, data_dir: &str, env: &BTreeMap<String, String>) -> Result<String, Problem> {
    if let Some(name) = env.get("TF_WORKSPACE").filter(|name| !name.is_empty()) {
        return Ok(name.clone());
    }
    let selected = reader.bytes(&paths::join(data_dir, "environment")).0?.unwrap_or_default();
    Ok(Some(String::from_utf8_lossy(&selected).trim()).filter(|name| !name.is_empty()).unwrap_or("default").to_owned())
}

/// A setting of the local backend that `init -backend-config` was given.
fn initialised_with(reader: &Reader, data_dir: &str, name: &str) -> Option<Arc<str>> {
    let record = reader.bytes(&paths::join(data_dir, "terraform.tfstate")).0.ok()??;
    let backend = &serde_json::from_slice::<serde_json::Value>(&record).ok()?["backend"];
    backend["config"][name].as_str().filter(|_| backend["type"] == "local").map(Into::into)
}

/// Where the state is. Its content is not read yet.
pub(super) fn locate(reader: &Reader, module: &Module, dir: &str, data_dir: &str, workspace: &str) -> StateView {
    let (name, fallback) =
        if workspace == "default" { ("path", "terraform.tfstate") } else { ("workspace_dir", "terraform.tfstate.d") };
    let setting = match &module.backend {
        Some(block) if block.labels != ["local"] => {
            return StateView::Remote { backend: block.labels.first().unwrap_or(&block.kind).clone() };
        }
        Some(block) => block.body.attribute(name),
        None if module
            .gaps
            .iter()
            .any(|gap| ["backend", "cloud"].iter().any(|word| gap.place.source.text.contains(word))) =>
        {
            return StateView::Unknown;
        }
        None => None,
    };
    let unset =
        || module.backend.as_ref().and_then(|_| initialised_with(reader, data_dir, name)).or(Some(fallback.into()));
    let Some(path) = setting.map_or_else(unset, |setting| eval::constant(&setting.value).ok()?.text()) else {
        return StateView::Unknown;
    };
    let path = if workspace == "default" { path.to_string() } else { format!("{path}/{workspace}/terraform.tfstate") };
    StateView::Local { path: paths::join(dir, &path), content: Ok(None) }
}

/// The engines rewrite state in place, so while one is at work the last good state stands.
pub(super) fn read(reader: &Reader, path: &str, detail: Detail) -> (Loaded<State>, u64) {
    let kind = FileKind { limit: limits::STATE_BYTES, variant: detail as u64, is_held: &|| is_busy(reader, path) };
    reader.file(path, &kind, |bytes| match State::parse(path, &bytes, detail) {
        // There is no last good state to stand in.
        parsed if (parsed.is_err() || bytes.is_empty()) && is_busy(reader, path) => {
            Err(Place::file(path).unread(msg!("state-being-written")))
        }
        parsed => parsed,
    })
}

fn note_path(state: &str) -> String {
    paths::join(paths::parent(state), &format!(".{}.lock.info", paths::name(state)))
}

/// A killed engine leaves its note behind, so ask the system who holds the lock. Asking does not take it.
pub(super) fn is_busy(reader: &Reader, state: &str) -> bool {
    let Some(base) = reader.base() else { return false };
    let is_locked = || {
        let file = std::fs::File::open(Some(base.join(state)).filter(|path| path.is_file())?).ok()?;
        fcntl_getlk(&file, &Flock::from(FlockType::WriteLock)).ok()?
    };
    let note = base.join(note_path(state)).metadata().and_then(|note| note.modified());
    let is_fresh = note.is_ok_and(|written| written.elapsed().unwrap_or_else(|ahead| ahead.duration()) < NOTE_LIFETIME);
    reader.note_busy(state, is_fresh || is_locked().is_some())
}

pub(super) fn operation(reader: &Reader, state: &str) -> Option<Operation> {
    let note = reader.bytes(&note_path(state)).0.ok().flatten();
    let only_looks = note.is_some_and(|note| {
        ["OperationTypePlan", "OperationTypeInvalid"].iter().any(|kind| String::from_utf8_lossy(&note).contains(kind))
    });
    is_busy(reader, state).then_some(if only_looks { Operation::Other } else { Operation::Apply })
}

//! Paths as text, relative to the folder that tflab was pointed at. That folder itself is `.`.

/// Joins and cleans, without asking the file system.
pub fn join(base: &str, path: &str) -> String {
    let base = if path.starts_with('/') { "/" } else { base };
    let absolute = base.starts_with('/');
    let mut parts = Vec::new();
    for part in base.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if absolute => {}
            _ => parts.push(part),
        }
    }
    match (absolute, parts.is_empty()) {
        (true, _) => format!("/{}", parts.join("/")),
        (false, true) => ".".to_owned(),
        (false, false) => parts.join("/"),
    }
}

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn parent(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some(("", _)) => "/",
        Some((parent, _)) => parent,
        None => ".",
    }
}

/// The way from one cleaned folder to another path. Both are absolute, or both lie below the base.
pub fn relative(from: &str, to: &str) -> String {
    let parts = |path| str::split(path, '/').filter(|part| !matches!(*part, "" | "."));
    let shared = parts(from).zip(parts(to)).take_while(|(a, b)| a == b).count();
    let way: Vec<&str> = parts(from).skip(shared).map(|_| "..").chain(parts(to).skip(shared)).collect();
    join(".", &way.join("/"))
}

/// Whether a cleaned path leaves the base folder.
pub fn escapes(path: &str) -> bool {
    path.starts_with('/') || path == ".." || path.starts_with("../")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleans_and_relates() {
        assert_eq!(join("dev", "../modules/web/"), "modules/web");
        assert_eq!(join(".", "../../x"), "../../x");
        assert_eq!(join("dev", "/a/../b"), "/b");
        assert_eq!(relative("dev", "modules/web"), "../modules/web");
        assert_eq!(relative("/a/b", "/a/b"), ".");
    }
}

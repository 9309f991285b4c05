//! Where a module call gets its code from.

use percent_encoding::percent_decode_str;

use super::address::is_host;
use super::dialect::Flavor;
use super::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ModuleSource {
    /// Cleaned, relative to the caller.
    Local(String),
    Registry {
        package: String,
        subfolder: String,
    },
    Remote(Remote),
}

/// In the normal form that the engine records, so that two spellings of one source are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub getter: String,
    pub url: String,
    pub subfolder: String,
    query: Vec<String>,
}

impl ModuleSource {
    pub fn parse(text: &str, flavor: Flavor) -> Option<ModuleSource> {
        if ["./", "../", ".\\", "..\\"].iter().any(|prefix| text.starts_with(prefix)) || text == "." || text == ".." {
            return Some(ModuleSource::Local(paths::join(".", &text.replace('\\', "/"))));
        }
        let (address, query) = text.split_once('?').unwrap_or((text, ""));
        let after_scheme = address.find("://").map_or(0, |at| at + 3);
        let (package, subfolder) = address[after_scheme..]
            .find("//")
            .map_or((address, ""), |at| (&address[..after_scheme + at], &address[after_scheme + at + 2..]));
        let subfolder = paths::join(".", subfolder.trim_start_matches('/'));
        match registry_package(package, flavor).filter(|_| query.is_empty()) {
            Some(package) => Some(ModuleSource::Registry { package, subfolder }),
            None => Remote::detect(package, subfolder, query).map(ModuleSource::Remote),
        }
    }
}

fn registry_package(text: &str, flavor: Flavor) -> Option<String> {
    let parts: Vec<&str> = text.split('/').collect();
    let (host, names) = match parts[..] {
        [_, _, _] => (flavor.host().to_owned(), &parts[..]),
        [host, _, _, _] if is_host(host) && host.contains('.') && !matches!(host, "github.com" | "bitbucket.org") => {
            (host.to_lowercase(), &parts[1..])
        }
        _ => return None,
    };
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    names.iter().all(is_name).then(|| format!("{host}/{}", names.join("/")))
}

impl Remote {
    fn detect(package: &str, mut subfolder: String, query: &str) -> Option<Remote> {
        let forced = package.split_once("::").filter(|(getter, _)| getter.chars().all(|c| c.is_ascii_alphanumeric()));
        let (forced, address) = forced.unwrap_or(("", package));
        let (getter, url) = match address.splitn(4, '/').collect::<Vec<_>>()[..] {
            _ if address.contains("://") => ("", address.to_owned()),
            ["", ..] => ("", format!("file://{address}")),
            [host @ ("github.com" | "bitbucket.org"), owner, repository, ref rest @ ..] => {
                subfolder = paths::join(&rest.concat(), &subfolder);
                ("git", format!("https://{host}/{owner}/{}.git", repository.trim_end_matches(".git")))
            }
            [first, ..] if first.contains(':') && (first.contains('@') || forced == "git") => {
                ("git", format!("ssh://{}", address.replacen(":/", ":", 1).replacen(':', "/", 1)))
            }
            [host, ..] if host.ends_with(".amazonaws.com") => ("s3", s3_url(address)),
            [host, ..] if host.ends_with("googleapis.com") => ("gcs", format!("https://{address}")),
            _ => return None,
        };
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut query: Vec<String> = query.split('&').filter(|pair| !pair.is_empty()).map(decoded).collect();
        query.sort();
        Some(Remote {
            getter: (if forced.is_empty() { getter } else { forced }).to_owned(),
            url: decoded(&url),
            subfolder,
            query,
        })
    }

    pub fn is_git(&self) -> bool {
        self.getter == "git" || self.url.starts_with("git://")
    }

    pub fn git_ref(&self) -> Option<&str> {
        self.query.iter().find_map(|pair| pair.strip_prefix("ref="))
    }

    /// Whether the ref looks like a tag or commit. Only the remote repository could say for sure.
    pub fn is_pinned(&self) -> bool {
        const BRANCHES: [&str; 8] =
            ["feature/", "feat/", "fix/", "bugfix/", "hotfix/", "release/", "dev/", "refs/heads/"];
        self.git_ref().is_some_and(|name| {
            let may_be_tag = name.contains(|c: char| c.is_ascii_digit())
                && !name.ends_with(".x")
                && !BRANCHES.iter().any(|prefix| name.starts_with(prefix));
            may_be_tag || name.contains("tags/")
        })
    }
}

/// The engine moves the bucket from the host name into the path.
fn s3_url(address: &str) -> String {
    let (host, key) = address.split_once('/').unwrap_or((address, ""));
    match host.split_once('.').filter(|_| host.split('.').count() > 3) {
        Some((bucket, service)) => format!("https://{service}/{bucket}/{key}"),
        None => format!("https://{address}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Option<ModuleSource> {
        ModuleSource::parse(text, Flavor::Tofu)
    }

    #[test]
    fn shorthands_equal_their_recorded_form() {
        let pairs = [
            ("./a/../b/", "./b"),
            ("acme/vpc/aws//modules/x", "registry.opentofu.org/acme/vpc/aws//modules/x"),
            ("github.com/acme/net?ref=v1", "git::https://github.com/acme/net.git?ref=v1"),
            ("github.com/acme/net/sub?ref=v1", "git::https://github.com/acme/net.git//sub?ref=v1"),
            (
                "git@github.com:acme/net.git//a?ref=a/b&depth=1",
                "git::ssh://git@github.com/acme/net.git//a?depth=1&ref=a%2Fb",
            ),
            ("/srv/my module", "file:///srv/my%20module"),
        ];
        for (written, recorded) in pairs {
            assert!(parse(written).is_some() && parse(written) == parse(recorded), "{written}");
        }
    }

    #[test]
    fn a_bare_folder_is_no_source() {
        assert_eq!(parse("modules/site"), None);
    }
}

//! Gets the engine and providers: from a bundle or mirror that the user names, else conda-forge, else OpenTofu's own release.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;

use super::bundle::sha256;
use super::cache::{link_or_copy, make_executable};
use super::{DEFAULT_VERSION, Engine, Toolbox, supervisor};
use crate::lab::Package;
use crate::msg;
use crate::terraform::cli_config::platform;
use crate::terraform::dialect::Flavor;
use crate::terraform::limits::MIB;
use crate::terraform::paths;
use crate::text::Message;
use crate::workspace::archive::{self, Limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Source {
    /// conda-forge, through micromamba, mamba or conda
    Conda,
    /// OpenTofu's own release and registry
    Release,
}

const RELEASES: &str = "https://github.com/opentofu/opentofu/releases/download";
const RELEASE_SHA256: [(&str, &str); 4] = [
    ("linux_amd64", "901121681e751574d739de5208cad059eddf9bd739b575745cf9e3c961b28a13"),
    ("linux_arm64", "1b79f8fe3cbf7ac0540507bb6bd0ecab1675c78393bbf492867eaabb79840eec"),
    ("darwin_amd64", "511d2b9953971b686eea76e86b316e80b7187ad467edfc7e08f7ab05c225b075"),
    ("darwin_arm64", "ce81702643dcdea497259b4de4639d9ee73746560683b9d2b778aae8f7d62827"),
];
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(15 * 60);
pub(super) const PROGRAM_LIMITS: Limits = Limits { entries: 1000, bytes: 4096 * MIB };

pub fn conda_client() -> Option<PathBuf> {
    ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok())
}

impl Package {
    /// Its folder in the cache, which holds the provider's program.
    pub(super) fn entry(&self) -> String {
        format!("packages/{}/{}/{}", self.published_as, self.version, platform())
    }

    fn kind(&self) -> &str {
        paths::name(&self.published_as)
    }
}

impl Toolbox {
    pub fn is_installed(&self, package: &Package) -> bool {
        self.cache.dir.join(package.entry()).exists()
    }

    /// Installs the engine if it is tflab's own and is not there yet.
    pub fn install_engine(&self, engine: &Engine) -> Result<()> {
        if engine.path.exists() {
            return Ok(());
        }
        self.install_bundle()?;
        let what = format!("OpenTofu {DEFAULT_VERSION}");
        let fill = |draft: &Path, scratch: &Path| {
            let program = self.by_any_route(
                &what,
                msg!("install-engine-advice", version = DEFAULT_VERSION),
                |source| match source {
                    Source::Conda => Ok(from_conda(&format!("opentofu={DEFAULT_VERSION}"), scratch)?.join("bin/tofu")),
                    Source::Release => {
                        let (platform, sha256) = RELEASE_SHA256
                            .into_iter()
                            .find(|(name, _)| *name == platform())
                            .with_context(|| msg!("install-no-release", platform = platform()))?;
                        let base = std::env::var("TFLAB_RELEASE_URL").unwrap_or_else(|_| RELEASES.to_owned());
                        from_release(
                            &format!("{base}/v{DEFAULT_VERSION}/tofu_{DEFAULT_VERSION}_{platform}.zip"),
                            sha256,
                            scratch,
                        )
                    }
                },
            )?;
            link_or_copy(&program, &draft.join("tofu"))
        };
        self.cache.entry(&format!("engines/tofu-{DEFAULT_VERSION}"), fill).map(drop)
    }

    /// The folder that holds the provider's program.
    pub(super) fn install_package(&self, package: &Package, engine: &Engine) -> Result<PathBuf> {
        if !self.is_installed(package) {
            self.install_bundle()?;
        }
        self.cache.entry(&package.entry(), |draft, scratch| {
            let what = format!("{} {}", package.published_as, package.version);
            let program = match &self.mirror {
                Some(mirror) => from_mirror(mirror, package, scratch)?,
                None => {
                    self.by_any_route(&what, msg!("install-provider-advice", what = &what), |source| match source {
                        Source::Conda => from_mirror(
                            &from_conda(
                                &format!("terraform-provider-{}={}", package.kind(), package.version),
                                scratch,
                            )?
                            .join("plugins"),
                            package,
                            scratch,
                        ),
                        Source::Release => from_registry(engine, package, scratch),
                    })?
                }
            };
            link_or_copy(&program, &draft.join(format!("terraform-provider-{}_v{}", package.kind(), package.version)))
        })
    }

    fn by_any_route(&self, what: &str, advice: Message, fetch: impl Fn(Source) -> Result<PathBuf>) -> Result<PathBuf> {
        // Someone who names a bundle has no network, or does not want it used.
        if let Some(bundle) = &self.bundle {
            bail!(msg!("bundle-lacks", path = &bundle.display(), what = what));
        }
        let mut failures = Vec::new();
        for source in
            [Source::Conda, Source::Release].into_iter().filter(|source| self.source.is_none_or(|only| only == *source))
        {
            match self.with_progress(msg!("install-progress", what = what), || fetch(source)) {
                Ok(program) => return Ok(program),
                Err(error) => failures.push(format!("- {error:#}")),
            }
        }
        Err(anyhow!(msg!("install-failed", what = what, causes = failures.join("\n"), advice = advice)))
    }

    pub fn with_progress<T>(&self, message: Message, work: impl FnOnce() -> T) -> T {
        let spinner = if self.shows_progress {
            ProgressBar::new_spinner().with_message(message.to_string())
        } else {
            ProgressBar::hidden()
        };
        if self.shows_progress && spinner.is_hidden() {
            writeln!(std::io::stderr(), "{message}").ok();
        }
        spinner.enable_steady_tick(Duration::from_millis(100));
        let result = work();
        spinner.finish_and_clear();
        result
    }
}

fn run_installer(command: Command) -> Result<()> {
    let name = paths::name(&command.get_program().to_string_lossy()).to_owned();
    let (succeeded, output) = supervisor::capture(command, DOWNLOAD_TIMEOUT)?;
    let last_lines: Vec<&str> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    ensure!(
        succeeded,
        msg!(
            "install-command-failed",
            name = name,
            output = last_lines[last_lines.len().saturating_sub(3)..].join(" ")
        )
    );
    Ok(())
}

fn from_conda(specification: &str, scratch: &Path) -> Result<PathBuf> {
    let prefix = scratch.join("conda");
    let mut command = Command::new(conda_client().context(msg!("install-no-conda"))?);
    command
        .args([
            "create",
            "--quiet",
            "--yes",
            "--no-deps",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
        ])
        .arg(&prefix)
        .arg(specification);
    run_installer(command).map(|()| prefix)
}

fn from_release(url: &str, expected: &str, scratch: &Path) -> Result<PathBuf> {
    let agent: ureq::Agent = ureq::Agent::config_builder()
        .timeout_connect(Some(Duration::from_secs(15)))
        .timeout_global(Some(DOWNLOAD_TIMEOUT))
        .build()
        .into();
    let (download, folder) = (scratch.join("release.zip"), scratch.join("release"));
    let mut response =
        agent.get(url).call().with_context(|| crate::analysis::secrets::without_url_secrets(url).into_owned())?;
    std::io::copy(
        &mut response.body_mut().with_config().limit(PROGRAM_LIMITS.bytes).reader(),
        &mut File::create(&download)?,
    )?;
    ensure!(sha256(&download)? == expected, msg!("checksum-wrong", name = paths::name(url)));
    archive::extract(&download, &folder, PROGRAM_LIMITS)?;
    make_executable(&folder.join("tofu")).map(|()| folder.join("tofu"))
}

/// The engine checks the registry's signatures as it mirrors.
fn from_registry(engine: &Engine, package: &Package, scratch: &Path) -> Result<PathBuf> {
    let (root, mirror) = (scratch.join("root"), scratch.join("mirror"));
    fs::create_dir_all(&root)?;
    let requirement = serde_json::json!({"terraform": {"required_providers": {"wanted": {"source": package.published_as, "version": package.version}}}});
    fs::write(root.join("main.tf.json"), requirement.to_string())?;
    let mut command = Command::new(&engine.path);
    command
        .args(["providers", "mirror"])
        .arg(&mirror)
        .current_dir(&root)
        .env("CHECKPOINT_DISABLE", "1")
        .env_remove("TF_CLI_ARGS")
        .env_remove("TF_DATA_DIR");
    run_installer(command).and_then(|()| from_mirror(&mirror, package, scratch))
}

/// Finds a provider's program in a filesystem mirror, packed or not, under either registry's host.
fn from_mirror(mirror: &Path, package: &Package, scratch: &Path) -> Result<PathBuf> {
    let program_in = |folder: &Path| {
        fs::read_dir(folder)
            .ok()?
            .flatten()
            .find(|entry| entry.file_name().to_string_lossy().starts_with("terraform-provider-"))
            .map(|entry| entry.path())
    };
    for folder in Flavor::ALL.map(|flavor| mirror.join(flavor.host()).join(&package.published_as)) {
        if let Some(program) = program_in(&folder.join(package.version.to_string()).join(platform())) {
            return Ok(program);
        }
        let packed =
            folder.join(format!("terraform-provider-{}_{}_{}.zip", package.kind(), package.version, platform()));
        if packed.exists() {
            archive::extract(&packed, &scratch.join("unpacked"), PROGRAM_LIMITS)?;
            if let Some(program) = program_in(&scratch.join("unpacked")) {
                return make_executable(&program).map(|()| program);
            }
        }
    }
    bail!(msg!(
        "mirror-lacks",
        path = &mirror.display(),
        provider = &package.published_as,
        version = &package.version,
        platform = platform()
    ))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    fn zip_with(folder: &Path, name: &str, program: &str) -> PathBuf {
        let path = folder.join(name);
        let mut writer = archive::Writer::create(&path, PROGRAM_LIMITS).unwrap();
        writer.add(program, true, &b"#!/bin/sh\n"[..]).unwrap();
        writer.finish().unwrap();
        path
    }

    fn serve_once(body: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/tofu.zip", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        });
        url
    }

    #[test]
    fn a_release_is_taken_only_with_its_checksum() {
        let scratch = tempfile::tempdir().unwrap();
        let zip = zip_with(scratch.path(), "served.zip", "tofu");
        let fetch = |expected: &str| from_release(&serve_once(fs::read(&zip).unwrap()), expected, scratch.path());
        assert_eq!(fetch("0").unwrap_err().downcast_ref::<Message>().unwrap().key, "checksum-wrong");
        assert!(which::which(fetch(&sha256(&zip).unwrap()).unwrap()).is_ok());
    }

    #[test]
    fn a_provider_comes_out_of_what_the_engine_mirrors() {
        let scratch = tempfile::tempdir().unwrap();
        let zip = zip_with(
            scratch.path(),
            &format!("terraform-provider-x_1.2.3_{}.zip", platform()),
            "terraform-provider-x_v1.2.3",
        );
        let path = scratch.path().join("tofu");
        let script = format!(
            "#!/bin/sh\ngrep -q 1.2.3 main.tf.json && d=$3/registry.opentofu.org/acme/x && mkdir -p $d && cp {} $d\n",
            zip.display()
        );
        fs::write(&path, script).unwrap();
        make_executable(&path).unwrap();
        let engine =
            Engine { path, dialect: crate::terraform::dialect::Dialect { flavor: Flavor::Tofu, version: None } };
        let address = crate::terraform::address::Provider::parse("acme/x", Flavor::Tofu).unwrap();
        let package = Package { address, version: "1.2.3".parse().unwrap(), published_as: "acme/x".to_owned() };
        assert!(from_registry(&engine, &package, scratch.path()).unwrap().ends_with("terraform-provider-x_v1.2.3"));
    }
}

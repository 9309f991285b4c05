//! A folder written as one string.
//!
//! ```text
//! #- main.tf               starts a file
//! #$ TF_VAR_a=1 -var b=2   the engine's environment and arguments
//! #= random_pet.a random.west   a resource in state, and the configuration that made it
//! #@ hashicorp/random 3.9.0     an entry of the lock file
//! ```
//!
//! A line that ends in `# finding: CODE` expects that finding there. Add a severity where it is not the code's usual
//! one. On a line of the kinds above, the mark is for the file or the command line as a whole.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Arc;

use serde_json::json;
use tempfile::TempDir;
use tflab::analysis::Analysis;
use tflab::analysis::findings::{Code, Finding, Severity};
use tflab::snapshot::Choice;
use tflab::terraform::arguments::Invocation;
use tflab::terraform::cli_config::platform;
use tflab::terraform::dialect::{Dialect, Flavor};
use tflab::terraform::syntax::Detail;
use tflab::text::Lang;
use tflab::workspace::{Mirrors, Reader, RootRequest};

use crate::support::{BINARY, scratch};

const MIRROR: [&str; 5] = [
    "hashicorp/random/3.8.0",
    "hashicorp/random/3.8.1",
    "hashicorp/random/3.9.0",
    "hashicorp/local/2.9.0",
    "acme/random/1.0.0",
];

pub struct Fixture {
    scratch: TempDir,
    pub dialect: Dialect,
    pub invocation: Invocation,
    marks: Vec<String>,
}

pub fn dialect(flavor: Flavor, version: &str) -> Dialect {
    Dialect { flavor, version: version.parse().ok() }
}

/// The findings of this code, and the errors of any code, must be the marked ones.
#[track_caller]
pub fn check(code: Code, text: &str) {
    let fixture = Fixture::new(text);
    fixture.expect_marks(|finding| finding.code == code || finding.severity == Severity::Error);
}

impl Fixture {
    /// Read as OpenTofu 1.11.5, with a mirror that holds [`MIRROR`] under both hosts.
    pub fn new(text: &str) -> Fixture {
        let (scratch, dialect) = (scratch(), dialect(Flavor::Tofu, "1.11.5"));
        let mut fixture = Fixture { scratch, dialect, invocation: Invocation::default(), marks: Vec::new() };
        fs::create_dir_all(fixture.path(".git")).unwrap();
        fixture.lay_out_mirror();
        let mut files: BTreeMap<&str, String> = BTreeMap::new();
        let (mut current, mut state) = ("main.tf", Vec::new());
        for line in text.strip_prefix('\n').unwrap_or(text).lines() {
            let (line, mark) = line.split_once(" # finding: ").map_or((line, None), |(line, mark)| (line, Some(mark)));
            let place = match line.split_at_checked(3) {
                Some(("#- ", path)) => {
                    current = path;
                    path.to_owned()
                }
                Some(("#$ ", words)) => {
                    fixture.set_command_line(words);
                    "the command line".to_owned()
                }
                Some(("#= ", entry)) => {
                    state.push(recorded(entry));
                    "terraform.tfstate".to_owned()
                }
                Some(("#@ ", entry)) => {
                    let (provider, version) = entry.split_once(' ').unwrap();
                    let block = format!("provider \"{}\" {{ version = \"{version}\" }}\n", with_host(provider));
                    append(&mut files, ".terraform.lock.hcl", &block)
                }
                _ => append(&mut files, current, &format!("{line}\n")),
            };
            fixture.marks.extend(mark.map(|mark| format!("{place} {mark}")));
        }
        files.iter().for_each(|(path, text)| fixture.write(path, text));
        if !state.is_empty() {
            fixture.write("terraform.tfstate", json!({"version": 4, "resources": state}).to_string());
        }
        fixture
    }

    fn lay_out_mirror(&mut self) {
        let (mirror, configuration) = (self.path("../mirror"), self.path("../cli.tfrc"));
        for flavor in Flavor::ALL {
            for package in MIRROR {
                fs::create_dir_all(mirror.join(flavor.host()).join(package).join(platform())).unwrap();
            }
        }
        let text = format!("provider_installation {{\n filesystem_mirror {{\n path = {mirror:?}\n }}\n}}\n");
        fs::write(&configuration, text).unwrap();
        self.invocation.env.insert("TF_CLI_CONFIG_FILE".to_owned(), configuration.to_str().unwrap().to_owned());
    }

    pub fn set_command_line(&mut self, line: &str) {
        // Every second piece stood in single quotes.
        let pieces = line.split('\'').enumerate();
        let words = pieces.flat_map(|(index, piece)| piece.split(move |c| c == ' ' && index % 2 == 0));
        let words = words.filter(|word| !word.is_empty()).map(str::to_owned);
        let (settings, arguments): (Vec<String>, _) = words.partition(|word| word.starts_with("TF_"));
        let settings = settings.iter().filter_map(|word| word.split_once('='));
        self.invocation.env.extend(settings.map(|(name, value)| (name.to_owned(), value.to_owned())));
        self.invocation.arguments = arguments;
    }

    pub fn read_as(self, flavor: Flavor, version: &str) -> Fixture {
        Fixture { dialect: dialect(flavor, version), ..self }
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.scratch.path().join("root").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn analyse(&self) -> Analysis {
        analyse(&Reader::on_disk(self.path(".").canonicalize().unwrap()), &self.dialect, self.invocation.clone())
    }

    #[track_caller]
    pub fn expect_marks(&self, counts: impl Fn(&Finding) -> bool) {
        let analysis = self.analyse();
        let mut found: Vec<String> = analysis.findings().filter(|finding| counts(finding)).map(as_mark).collect();
        let mut marks = self.marks.clone();
        found.sort();
        marks.sort();
        assert_eq!(found, marks, "{}", summary(&analysis));
    }

    /// Runs the binary, with 4 GiB of address space where the system can limit that.
    pub fn inspect(&self, options: &[&str]) -> Output {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -v 4194304 2>/dev/null; exec \"$@\"", "sh", BINARY, "inspect", "--engine"]);
        command.arg(self.dialect.flavor.command());
        command.args(self.dialect.version.iter().map(|version| format!("--engine-version={version}")));
        command.args(options).arg("--").args(&self.invocation.arguments);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", self.scratch.path()).envs(&self.invocation.env);
        command.current_dir(self.path(".")).output().unwrap()
    }
}

pub fn analyse(reader: &Reader, dialect: &Dialect, invocation: Invocation) -> Analysis {
    let dialect = dialect.clone();
    let request = RootRequest {
        dir: ".".to_owned(),
        engine: Arc::new(move |_| (dialect.clone(), Choice::Named)),
        invocation,
        mirrors: Mirrors::Configured,
        detail: Detail::Outline,
    };
    Analysis::of(reader.root(&request).unwrap(), None)
}

pub fn is_refused(analysis: &Analysis) -> bool {
    analysis.findings_of(Severity::Error).next().is_some()
}

/// Every finding, for the message of a failed assertion.
pub fn summary(analysis: &Analysis) -> String {
    let line = |finding: &Finding| ["\n", &as_mark(finding), ": ", &finding.message.text(Lang::En)].concat();
    analysis.findings().map(line).collect()
}

fn as_mark(finding: &Finding) -> String {
    let place = finding.place.as_ref().map_or("the command line".to_owned(), ToString::to_string);
    let unusual = (finding.severity != finding.code.severity()).then(|| format!(" {:?}", finding.severity));
    format!("{place} {}{}", finding.code.name(), unusual.unwrap_or_default().to_lowercase())
}

/// Returns the place of the line.
fn append<'a>(files: &mut BTreeMap<&'a str, String>, path: &'a str, line: &str) -> String {
    let text = files.entry(path).or_default();
    text.push_str(line);
    format!("{path}:{}", text.lines().count())
}

fn with_host(provider: &str) -> String {
    let missing = ["registry.opentofu.org/", "hashicorp/"];
    missing[..2 - provider.matches('/').count()].concat() + provider
}

/// `[module.a.]TYPE.NAME[KEY] [module.a:]PROVIDER[.ALIAS]` as an entry of state.
fn recorded(entry: &str) -> serde_json::Value {
    let (address, configuration) = entry.split_once(' ').unwrap();
    let (address, key) = address.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).unwrap_or((address, "null"));
    let key: serde_json::Value = key.parse().unwrap();
    let mut parts = address.rsplitn(3, '.');
    let (name, kind, module) = (parts.next(), parts.next(), parts.next().unwrap_or_default());
    let (mode, module) = if module == "data" { ("data", "") } else { ("managed", module) };
    let (owner, configuration) = configuration.split_at(configuration.find(':').map_or(0, |at| at + 1));
    let last = configuration.rfind('/').unwrap_or(0);
    let (provider, alias) =
        configuration.split_at(configuration[last..].find('.').map_or(configuration.len(), |at| last + at));
    let provider = format!("{}provider[\"{}\"]{alias}", owner.replace(':', "."), with_host(provider));
    json!({"module": module, "mode": mode, "type": kind, "name": name, "provider": provider, "instances": [{"index_key": key, "attributes": {}}]})
}

//! A live view over a workspace of fixed files, with no engine, terminal or clock. The README's pictures use it too.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::KeyCode;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use tempfile::TempDir;
use tflab::engine::{Cache, Toolbox};
use tflab::lab::action::Action;
use tflab::session::subject::Subject;
use tflab::session::{Grader, Setup};
use tflab::terraform::arguments::Invocation;
use tflab::terraform::dialect::{Dialect, Flavor};
use tflab::text::Lang;
use tflab::text::theme::Theme;
use tflab::tui::{self, App, Effect, Event, LabView, Seat};
use tflab::workspace::{Progress, Reader, lab_request};

pub const ERROR: &str = "Error: Missing required provider configuration\n\nThe child module requires an additional configuration for provider\nhashicorp/random, with the local name \"random.west\".\n";

pub struct Scene {
    pub app: App,
    pub setup: Arc<Setup>,
    subject: Subject,
    folder: TempDir,
}

fn setup(lang: Lang, cache: &Path) -> Arc<Setup> {
    let cache = Cache { dir: cache.to_owned() };
    let toolbox = Toolbox {
        cache,
        named: None,
        bundle: None,
        mirror: None,
        source: None,
        timeout: Duration::from_secs(5),
        shows_progress: false,
    };
    let mut setup = Setup::new("provider-aliases", toolbox, lang).unwrap();
    setup.engine.dialect = Dialect { flavor: Flavor::Tofu, version: "1.11.5".parse().ok() };
    Arc::new(setup)
}

fn state() -> String {
    let resource = |module: &str, name: &str, length: usize, alias: &str| {
        serde_json::json!({
            "module": module, "mode": "managed", "type": "random_pet", "name": name,
            "provider": format!("provider[\"registry.opentofu.org/hashicorp/random\"]{alias}"),
            "instances": [{"attributes": {"id": "calm-heron", "length": length}}],
        })
    };
    let resources = [
        resource("", "root", 2, ""),
        resource("", "aliased", 4, ".seeded"),
        resource("module.site", "east", 2, ""),
        resource("module.site", "west", 2, ".seeded"),
    ];
    serde_json::json!({"version": 4, "outputs": {"site_east": {}, "site_west": {}}, "resources": resources}).to_string()
}

impl Scene {
    /// The first lab with nothing done.
    pub fn empty(lang: Lang, theme: Theme) -> Scene {
        let folder = tempfile::tempdir().unwrap();
        let setup = setup(lang, &folder.path().join(".cache"));
        let grader = Grader::open(setup.clone(), folder.path()).unwrap();
        let view = LabView {
            setup: setup.clone(),
            context: grader.context.clone(),
            progress: Progress::new(&setup.lab.name),
            seat: Seat::Learner,
            entry_line: "cd ~/tflab/provider-aliases && eval \"$(tflab env provider-aliases)\"".to_owned(),
            short_dir: "~/tflab/provider-aliases".to_owned(),
            needs_shell: true,
            in_tmux: false,
        };
        Scene { app: App::new(lang, theme, Some(view)), setup, subject: Subject::lab(grader), folder }.with(&[])
    }

    /// Three steps done, and the fourth's error saved without `2>&1`.
    pub fn at_step_four(lang: Lang, theme: Theme) -> Scene {
        let mut scene = Scene::empty(lang, theme);
        let (setup, context) = (scene.setup.clone(), scene.setup.context(scene.folder.path()));
        for action in setup.lab.steps[..3].iter().flat_map(|step| &step.solution) {
            let Action::Copy(name) = action else { continue };
            for (path, text) in setup.lab.overlay(name, &context) {
                scene = scene.with(&[(path, &text)]);
            }
        }
        let lock = "provider \"registry.opentofu.org/hashicorp/random\" {\n  version     = \"3.9.0\"\n  constraints = \"3.9.0\"\n}\n";
        let modules = r#"{"Modules": [{"Key": "site", "Source": "./modules/site", "Dir": "modules/site"}]}"#;
        let scene = scene
            .with(&[(".terraform.lock.hcl", lock), (".terraform/modules/modules.json", modules)])
            .with(&[("terraform.tfstate", &state())]);
        scene.with(&[("missing-provider.txt", "Initializing modules...\n")]).press("4")
    }

    /// A root with no lab, whose module shuts out the lock and whose variable has several sources.
    pub fn watching(lang: Lang, theme: Theme) -> Scene {
        let Scene { setup, folder, .. } = Scene::empty(lang, theme.clone());
        let mut request = lab_request(&setup.lab, &setup.engine.dialect, ".", Invocation::default());
        request.invocation.env.insert("TF_VAR_replicas".to_owned(), "9".to_owned());
        let mut app = App::new(lang, theme, None);
        app.title = "prod".to_owned();
        let subject = Subject::root(Reader::on_disk(folder.path().canonicalize().unwrap()), request);
        let requiring = |version: &str| {
            format!(
                "terraform {{\n  required_providers {{\n    random = {{ source = \"hashicorp/random\", version = \"{version}\" }}\n  }}\n}}\n"
            )
        };
        let root = "variable \"replicas\" {\n  type    = number\n  default = 1\n}\n\nprovider \"random\" {\n  alias = \"seeded\"\n}\n\nresource \"random_pet\" \"root\" {}\n\nresource \"random_pet\" \"aliased\" {}\n\nmodule \"site\" {\n  source    = \"./site\"\n  replicas  = var.replicas\n  providers = { random = random.seeded }\n}\n";
        let site = "variable \"replicas\" {\n  validation {\n    condition     = var.replicas <= 10\n    error_message = \"At most 10.\"\n  }\n}\n\nresource \"random_pet\" \"east\" {}\nresource \"random_pet\" \"west\" {}\n";
        Scene { app, setup, subject, folder }.with(&[
            ("main.tf", root),
            ("versions.tf", &requiring("~> 3.8")),
            ("site/main.tf", site),
            ("site/versions.tf", &requiring(">= 3.9")),
            (
                ".terraform.lock.hcl",
                "provider \"registry.opentofu.org/hashicorp/random\" {\n  version = \"3.8.0\"\n}\n",
            ),
            ("terraform.tfvars", "replicas = 2\n"),
            ("b.auto.tfvars", "replicas = 4\n"),
            ("ops.tfvars", "replicas = 6\n"),
            ("terraform.tfstate", &state()),
        ])
    }

    /// Saves files, and lets the view see them.
    pub fn with(mut self, files: &[(&str, &str)]) -> Scene {
        for (path, text) in files {
            tflab::workspace::files::write_atomically(&self.folder.path().join(path), text.as_bytes()).unwrap();
        }
        self.subject.reader().poll(true);
        let changes = self.subject.look();
        let mut picture = self.subject.picture(&changes);
        picture.news.iter_mut().for_each(|news| news.time = "14:05".to_owned());
        self.app.update(Event::Picture(Box::new(picture)));
        self
    }

    pub fn press(mut self, keys: &str) -> Scene {
        for key in keys.chars() {
            self.send(Event::Key(if key == '\t' { KeyCode::Tab } else { KeyCode::Char(key) }.into()));
        }
        self
    }

    /// Of the effects, only opening a file is performed.
    pub fn send(&mut self, event: Event) {
        for effect in self.app.update(event) {
            if let Effect::Open { path, line } = effect {
                self.app.update(Event::Opened {
                    content: std::fs::read(self.folder.path().join(&path)).ok(),
                    path,
                    line,
                });
            }
        }
    }

    pub fn draw(&mut self, width: u16, height: u16) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
        terminal.draw(|frame| tui::draw(frame, &mut self.app)).unwrap().buffer.clone()
    }
}

//! Draws the real screens as pictures.
//!
//! `cargo run --example pictures` rewrites those in `assets/pictures/`.
//! With a folder as its argument it draws every screen there, on dark and on light, to be looked over.
#![allow(clippy::disallowed_methods, reason = "it writes files")]

#[path = "../../tests/screens/scene.rs"]
mod scene;
mod svg;

use std::path::Path;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use scene::{ERROR, Scene};
use tflab::lab::grade::Status;
use tflab::session::class::{Learner, Standing, Stuck};
use tflab::text::Lang;
use tflab::text::theme::{Palette, Theme};
use tflab::tui::{Board, Picker};

const IN_THE_README: [&str; 5] = ["lab-en", "lab-ja", "present", "watch", "class"];

fn drawn(width: u16, height: u16, draw: impl FnOnce(&mut ratatui::Frame)) -> Buffer {
    Terminal::new(TestBackend::new(width, height)).unwrap().draw(draw).unwrap().buffer.clone()
}

fn class(theme: &Theme) -> Buffer {
    let setup = Scene::empty(Lang::En, theme.clone()).setup;
    let learner = |(seat, passed): (usize, usize)| {
        let stuck = setup.lab.steps.get(passed).map(|step| {
            let check = step.checks[0].id.clone();
            Stuck {
                step: passed + 1,
                label: step.text(Lang::En).label(&check).to_owned(),
                check,
                detail: String::new(),
            }
        });
        let steps = (0..8).map(|step| if step < passed { Status::Passed } else { Status::Failed }).collect();
        Learner { path: format!("seat-{seat}").into(), standing: Some(Ok(Standing { steps, stuck })) }
    };
    let mut board = Board::new(&setup, (1..).zip([3, 8, 3, 5, 1, 3, 6, 5]).map(learner).collect());
    drawn(90, 20, |frame| board.draw(frame, theme))
}

fn screens(theme: &Theme) -> Vec<(&'static str, Buffer)> {
    let lab = |lang| Scene::at_step_four(lang, theme.clone());
    let mut picker = Picker::new(Lang::En).unwrap();
    vec![
        ("lab-en", lab(Lang::En).draw(96, 30)),
        ("lab-ja", lab(Lang::Ja).draw(96, 30)),
        ("present", lab(Lang::En).press("3P").draw(80, 24)),
        ("watch", Scene::watching(Lang::En, theme.clone()).with(&[("b.auto.tfvars", "replicas = 5\n")]).draw(140, 45)),
        ("class", class(theme)),
        ("picker", drawn(80, 24, |frame| picker.draw(frame, theme))),
        ("first", Scene::empty(Lang::En, theme.clone()).draw(80, 24)),
        ("tiny", lab(Lang::Ja).draw(40, 12)),
        ("narrow", lab(Lang::En).draw(60, 20)),
        ("wide", lab(Lang::En).press("3hhh").draw(160, 45)),
        ("stale", lab(Lang::En).with(&[("main.tf", "terraform {\n")]).draw(80, 24)),
        ("pending", lab(Lang::En).with(&[("missing-provider.txt", ERROR)]).draw(80, 24)),
        ("editor", lab(Lang::En).press("3e").draw(80, 24)),
        ("help", lab(Lang::En).press("?").draw(80, 24)),
    ]
}

fn main() -> std::io::Result<()> {
    let Some(folder) = std::env::args().nth(1) else {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/pictures");
        let mut wanted =
            screens(&Theme::new(Palette::Auto, false)).into_iter().filter(|(name, _)| IN_THE_README.contains(name));
        return wanted.try_for_each(|(name, buffer)| {
            std::fs::write(folder.join(format!("{name}.svg")), svg::picture(&buffer, &svg::DARK))
        });
    };
    let looks = [
        ("auto-dark", Palette::Auto, svg::DARK),
        ("auto-light", Palette::Auto, svg::LIGHT),
        ("dark", Palette::Dark, svg::DARK),
        ("light", Palette::Light, svg::LIGHT),
    ];
    for (look_name, palette, look) in looks {
        for (name, buffer) in screens(&Theme::new(palette, false)) {
            std::fs::write(Path::new(&folder).join(format!("{name}-{look_name}.svg")), svg::picture(&buffer, &look))?;
        }
    }
    Ok(())
}

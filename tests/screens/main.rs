//! What people see: a snapshot of each layout and state, and a property that no key or size panics.
#![allow(clippy::disallowed_methods, reason = "the fixtures are files")]

mod scene;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use scene::{ERROR, Scene};
use tflab::text::Lang;
use tflab::text::theme::{Palette, Theme};
use tflab::tui::Event;
use unicode_width::UnicodeWidthStr;

const SIZES: [(u16, u16); 5] = [(40, 12), (60, 20), (80, 24), (120, 35), (160, 45)];

fn theme() -> Theme {
    Theme::new(Palette::Auto, false)
}

fn screen(scene: &mut Scene, width: u16, height: u16) -> String {
    let buffer = scene.draw(width, height);
    let row = |y| {
        let mut text = String::new();
        while text.width() < width.into() {
            text += buffer[(text.width() as u16, y)].symbol();
        }
        text.trim_end().to_owned()
    };
    (0..height).map(row).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_layout_shows_the_progress_the_task_and_the_first_failing_check() {
    for lang in Lang::ALL {
        let mut scene = Scene::at_step_four(lang, theme());
        let task: String = scene.setup.lab.steps[3].text(lang).task.trim().chars().take(6).collect();
        for (width, height) in SIZES {
            let shown = screen(&mut scene, width, height);
            assert!(["3/8", &task, "✗ missing-provider.txt"].iter().all(|text| shown.contains(text)), "{shown}");
            insta::assert_snapshot!(format!("lab-{}-{width}x{height}", lang.code()), shown);
        }
    }
}

#[test]
fn the_first_screen_gives_the_line_to_paste() {
    insta::assert_snapshot!(screen(&mut Scene::empty(Lang::En, theme()), 80, 24));
}

#[test]
fn a_root_with_no_lab() {
    let mut scene = Scene::watching(Lang::En, theme());
    insta::assert_snapshot!("watch-160x45", screen(&mut scene, 160, 45));
    insta::assert_snapshot!("watch-versions-40x12", screen(&mut scene.press("\t"), 40, 12));
}

#[test]
fn a_filter_keeps_the_rows_above_a_match() {
    insta::assert_snapshot!(screen(&mut Scene::watching(Lang::En, theme()).press("/west"), 70, 9));
}

#[test]
fn present_mode() {
    for lang in Lang::ALL {
        insta::assert_snapshot!(
            format!("present-{}", lang.code()),
            screen(&mut Scene::at_step_four(lang, theme()).press("P"), 80, 24)
        );
    }
}

#[test]
fn a_projector_hides_the_environment_and_marks_the_row_that_changed() {
    let mut scene = Scene::watching(Lang::En, theme()).press("P\t\t");
    let shown = screen(&mut scene, 80, 24);
    assert!(shown.lines().any(|line| line.contains("TF_VAR_replicas") && !line.contains('9')), "{shown}");
    let mut scene = scene.with(&[("terraform.tfvars", "replicas = 3\n")]);
    let (shown, buffer) = (screen(&mut scene, 80, 24), scene.draw(80, 24));
    let changed = scene.app.theme().style(tflab::text::Role::Changed).bg;
    let marked: Vec<&str> =
        shown.lines().zip(0..).filter(|(_, y)| Some(buffer[(5, *y)].bg) == changed).map(|(line, _)| line).collect();
    assert!(matches!(marked[..], [line] if line.contains("terraform.tfvars")), "{marked:?}");
}

#[test]
fn a_half_typed_file_leaves_the_last_picture_marked_stale() {
    insta::assert_snapshot!(screen(
        &mut Scene::at_step_four(Lang::En, theme()).with(&[("main.tf", "terraform {\n")]),
        80,
        24
    ));
}

#[test]
fn the_feed_compares_a_mended_state_with_the_last_whole_one() {
    let scene = Scene::watching(Lang::En, theme()).with(&[("terraform.tfstate", "{")]);
    let shown = screen(&mut scene.with(&[("terraform.tfstate", r#"{"version": 4}"#)]), 160, 45);
    assert!(shown.contains("- random_pet.aliased"), "{shown}");
}

#[test]
fn a_step_is_pending_until_the_engine_answers() {
    insta::assert_snapshot!(screen(
        &mut Scene::at_step_four(Lang::En, theme()).with(&[("missing-provider.txt", ERROR)]),
        80,
        24
    ));
}

#[test]
fn a_plan_that_must_not_run_is_blocked_at_its_line() {
    let files = [("missing-provider.txt", ERROR), ("extra.tf", "data \"random_thing\" \"x\" {}\n")];
    insta::assert_snapshot!(screen(&mut Scene::at_step_four(Lang::En, theme()).with(&files), 80, 24));
}

#[test]
fn hints_help_and_the_editor() {
    for (name, keys) in [("hint", "hh"), ("help", "?"), ("editor", "3e")] {
        insta::assert_snapshot!(name, screen(&mut Scene::at_step_four(Lang::En, theme()).press(keys), 80, 24));
    }
}

#[test]
fn ascii_only_draws_nothing_else() {
    for keys in ["", "\t\t", "?", "P", "3"] {
        for scene in [Scene::at_step_four, Scene::watching] {
            let shown = screen(&mut scene(Lang::En, Theme::new(Palette::None, true)).press(keys), 160, 45);
            assert!(shown.is_ascii(), "{shown}");
        }
    }
}

fn input() -> impl Strategy<Value = (KeyEvent, Option<MouseEventKind>, u16, u16)> {
    let letters = prop::sample::select("nphiysreEljkgGx/:zP?b 19あa".chars().map(KeyCode::Char).collect::<Vec<_>>());
    let named = prop::sample::select(vec![
        KeyCode::Tab,
        KeyCode::BackTab,
        KeyCode::Enter,
        KeyCode::Esc,
        KeyCode::PageDown,
        KeyCode::End,
        KeyCode::Backspace,
    ]);
    let key = (prop_oneof![letters, named], prop::bool::weighted(0.1)).prop_map(|(code, control)| {
        KeyEvent::new(code, if control { KeyModifiers::CONTROL } else { KeyModifiers::NONE })
    });
    let mouse = prop::sample::select(vec![
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollUp,
        MouseEventKind::Down(MouseButton::Left),
    ]);
    (key, prop::option::weighted(0.2, mouse), prop_oneof![1..6u16, 1..170u16], prop_oneof![1..6u16, 1..50u16])
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 100, ..Config::default() })]

    #[test]
    fn no_key_click_or_size_panics(is_lab: bool, is_japanese: bool, inputs in prop::collection::vec(input(), 1..40)) {
        let lang = if is_japanese { Lang::Ja } else { Lang::En };
        let mut scene = if is_lab { Scene::at_step_four(lang, theme()) } else { Scene::watching(lang, theme()) };
        for (key, mouse, width, height) in inputs {
            let click = |kind| Event::Mouse(MouseEvent { kind, column: width / 2, row: height / 2, modifiers: KeyModifiers::NONE });
            scene.send(mouse.map_or(Event::Key(key), click));
            prop_assert_eq!(scene.draw(width, height).content.len(), usize::from(width * height));
        }
    }
}

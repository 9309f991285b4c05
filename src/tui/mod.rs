//! The full-screen views. `App` decides and `view` draws; only `screen`, `shell` and `tmux` touch the outside.

mod app;
mod board;
mod editor;
mod keys;
mod mouse;
mod pane;
mod picker;
mod screen;
mod shell;
pub mod tmux;
mod update;
mod view;

pub use app::{App, Effect, Event, LabView, Seat};
pub use board::{Board, show_board};
pub use picker::{Picker, pick_lab};
pub use screen::{require_terminal, run};
pub use shell::{Stage, show};
pub use view::draw;

//! Where each pane goes, for the space that there is.

use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};

use crate::panels::Panel;
use crate::tui::app::App;
use crate::tui::keys::Scope;
use crate::tui::pane::Pane;

pub struct Slot {
    pub area: Rect,
    pub pane: Pane,
    /// The panes that share this place, if there are others.
    pub tabs: Vec<Pane>,
}

fn fixed(area: Rect, pane: Pane) -> Slot {
    Slot { area, pane, tabs: Vec::new() }
}

/// Shows the one in focus, else the one that the step picked.
fn tabbed(app: &App, area: Rect, elsewhere: &[Pane]) -> Slot {
    let tabs: Vec<Pane> = app.all_panes().into_iter().filter(|pane| !elsewhere.contains(pane)).collect();
    let of_step = app.current().map(|(_, step)| Pane::Panel(step.panel));
    let pane = [Some(app.focus), Some(app.tab), of_step]
        .into_iter()
        .flatten()
        .find(|pane| tabs.contains(pane))
        .unwrap_or(tabs[0]);
    Slot { area, pane, tabs }
}

/// `screen` decides the layout, so that a banner coming and going does not change it.
pub fn slots(app: &App, area: Rect, screen: Rect) -> Vec<Slot> {
    let [providers, versions, variables, findings] = Panel::ALL.map(Pane::Panel);
    let is_wide = screen.width >= 140 && screen.height >= 45;
    let is_demo = app.applies(Scope::Demo);
    // A demo's console takes the step's place while it is in focus.
    let main = if is_demo && (app.focus == Pane::Console || app.focus != Pane::Step && !app.console.scenes.is_empty()) {
        Pane::Console
    } else {
        Pane::Step
    };
    if app.zoomed || screen.height < 18 || app.is_presenting() && !is_demo || app.lab.is_none() && !is_wide {
        return vec![tabbed(app, area, &[])];
    }
    if app.lab.is_none() {
        let [left, right] = Layout::horizontal([Fill(1), Fill(1)]).areas(area);
        let [first, second] = Layout::vertical([Fill(3), Fill(2)]).areas(left);
        let [third, fourth, fifth] = Layout::vertical([Fill(1), Fill(1), Length(7)]).areas(right);
        return vec![
            fixed(first, providers),
            fixed(second, findings),
            fixed(third, versions),
            fixed(fourth, variables),
            fixed(fifth, Pane::Files),
        ];
    }
    if app.is_presenting() || screen.width < 76 {
        let halves = if screen.width >= 110 {
            Layout::horizontal([Fill(1), Fill(1)])
        } else {
            Layout::vertical([Percentage(64), Fill(1)])
        };
        let [first, second] = halves.areas(area);
        return vec![fixed(first, main), tabbed(app, second, &[Pane::Step, Pane::Console])];
    }
    let [side, rest] = Layout::horizontal([Length((screen.width / 4).clamp(24, 32)), Fill(1)]).areas(area);
    let steps = app.current().map_or(0, |(lab, _)| lab.steps.len().min(12)) as u16;
    let [list, feed] = Layout::vertical([Length(steps + 2), Fill(1)]).areas(side);
    let mut slots = vec![fixed(list, Pane::Steps), fixed(feed, Pane::Files)];
    if is_wide {
        let [middle, right] = Layout::horizontal([Fill(1), Fill(1)]).areas(rest);
        let [step, below] = Layout::vertical([Fill(3), Fill(1)]).areas(middle);
        let [first, second, third] = Layout::vertical([Fill(5), Fill(5), Fill(4)]).areas(right);
        slots.extend([
            fixed(step, main),
            fixed(below, findings),
            fixed(first, providers),
            fixed(second, versions),
            fixed(third, variables),
        ]);
    } else {
        // Whichever is in focus gets the larger share.
        let [step, below] =
            Layout::vertical([Percentage(if matches!(app.focus, Pane::Panel(_)) { 36 } else { 66 }), Fill(1)])
                .areas(rest);
        slots.extend([fixed(step, main), tabbed(app, below, &[Pane::Step, Pane::Console, Pane::Steps, Pane::Files])]);
    }
    slots
}

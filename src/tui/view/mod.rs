//! Draws the live view: one model, laid out for the space.

mod bars;
pub(super) mod canvas;
mod layout;
mod lists;
mod overlay;
mod projector;
mod step;

use canvas::Canvas;
use layout::Slot;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::app::{App, Overlay};
use super::pane::Pane;
use crate::analysis::findings::Severity;
use crate::msg;
use crate::panels::{Options, Panel};
use crate::text::{Line, Role};

pub fn draw(frame: &mut Frame, app: &mut App) {
    let theme = app.theme.clone();
    canvas::paint(frame, &theme, |canvas, area| {
        let banner = bars::banner(app, area.width.into(), if area.height < 20 { 2 } else { 4 });
        let heights = [
            Constraint::Length(1),
            Constraint::Length(banner.len() as u16),
            Constraint::Fill(1),
            Constraint::Length(1),
        ];
        let [top, alert, body, bottom] = Layout::vertical(heights).areas(area);
        canvas.line(top, &bars::top(app, area.width.into()));
        canvas.lines(alert, &banner);
        app.panes.values_mut().for_each(|state| state.area = Rect::ZERO);
        app.tab_areas.clear();
        if matches!(app.overlay, Overlay::Page { .. } | Overlay::Editor(_)) {
            overlay::draw(canvas, body, app);
        } else {
            let body = projector::headline(canvas, body, app);
            layout::slots(app, body, area).iter().for_each(|slot| pane(canvas, slot, app));
        }
        bars::bottom(canvas, bottom, app);
    });
}

fn pane(canvas: &mut Canvas, slot: &Slot, app: &mut App) {
    let is_focused = app.focus == slot.pane;
    let title = title(slot, app);
    let inner = canvas.frame(slot.area, title, is_focused);
    app.pane(slot.pane).area = inner;
    let lines = match slot.pane {
        Pane::Step => return step::draw(canvas, slot.area, inner, app),
        Pane::Panel(panel) => return panel_rows(canvas, slot.area, inner, panel, app),
        Pane::Steps => lists::steps(app, inner),
        Pane::Files => lists::feed(app, inner.width.into()),
        Pane::Console => lists::console(app, inner.width.into()),
    };
    canvas.scrolled(slot.area, inner, lines.iter(), &mut app.pane(slot.pane).scroll);
}

fn name(pane: Pane, app: &App) -> Line {
    let Some(analysis) = app.picture.analysis.as_ref().filter(|_| pane == Pane::Panel(Panel::Findings)) else {
        return Line::of(Role::Plain, pane.title().text(app.lang));
    };
    let [errors, warnings] =
        [Severity::Error, Severity::Warning].map(|severity| analysis.findings_of(severity).count());
    let count = if errors + warnings > 0 { format!(" {}", errors + warnings) } else { String::new() };
    Line::of(Role::Plain, pane.title().text(app.lang)).with(if errors > 0 { Role::Bad } else { Role::Warn }, count)
}

/// The pane's name, or a row of tabs with this one in brackets. Where they do not fit, the others are dots.
fn title(slot: &Slot, app: &mut App) -> Line {
    let own = match (slot.pane, app.step_text()) {
        (Pane::Step, Some(text)) => Line::of(Role::Strong, format!("{}  {}", app.step + 1, app.fill(&text.title))),
        _ if slot.tabs.is_empty() => name(slot.pane, app).emphasised(Role::Strong),
        _ => Line::of(Role::Accent, "[").then(name(slot.pane, app).emphasised(Role::Accent)).with(Role::Accent, "]"),
    };
    let full: Vec<Line> = slot
        .tabs
        .iter()
        .map(|&pane| if pane == slot.pane { own.clone() } else { name(pane, app).emphasised(Role::Dim) })
        .collect();
    let room = usize::from(slot.area.width).saturating_sub(4);
    let gap = [2, 1].into_iter().find(|gap| full.iter().map(|tab| tab.width() + gap).sum::<usize>() <= room + gap);
    let mut line = if slot.tabs.is_empty() { own } else { Line::default() };
    for (&pane, tab) in slot.tabs.iter().zip(full) {
        let has_alarm = tab.parts().len() > 1;
        let tab = if gap.is_some() || pane == slot.pane {
            tab
        } else if has_alarm {
            Line::of(Role::Bad, "!")
        } else {
            Line::of(Role::Dim, "·")
        };
        line = line.clone().with(Role::Plain, " ".repeat(if line.is_empty() { 0 } else { gap.unwrap_or(1) }));
        app.tab_areas.push((
            Rect::new(slot.area.x.saturating_add(2 + line.width() as u16), slot.area.y, tab.width() as u16, 1),
            pane,
        ));
        line = line.then(tab);
    }
    line
}

fn panel_rows(canvas: &mut Canvas, outer: Rect, inner: Rect, panel: Panel, app: &mut App) {
    // Findings stay current, since the file that does not parse is one of them.
    let last_good = app.picture.last_good.clone().filter(|_| panel != Panel::Findings);
    let is_stale = last_good.is_some();
    let Some(analysis) = last_good.or(app.picture.analysis.clone()) else { return };
    let options = Options {
        lang: app.lang,
        width: inner.width.into(),
        projector_home: app.is_presenting().then(|| app.home.clone()),
        ..Options::default()
    };
    let (is_focused, lang, has_what_if, is_lab) =
        (app.focus == Pane::Panel(panel) && !app.is_presenting(), app.lang, !app.what_if.is_empty(), app.lab.is_some());
    let state = app.pane(Pane::Panel(panel));
    state.refresh(panel, &analysis, options);
    state.follow_cursor(inner.height.into());
    canvas.scrolled(outer, inner, state.rows.iter().map(|row| &row.line), &mut state.scroll);
    for (row, index) in inner.rows().zip(state.scroll..state.rows.len()) {
        let highlight = [
            (is_stale, Role::Dim),
            (state.changed.contains(&index), Role::Changed),
            (is_focused && index == state.cursor, Role::Selected),
        ];
        highlight.into_iter().filter(|(applies, _)| *applies).for_each(|(_, role)| canvas.tint(row, role));
    }
    let notes = [
        is_stale.then(|| Line::of(Role::Warn, msg!("mark-stale").text(lang))),
        (has_what_if && matches!(panel, Panel::Variables | Panel::Findings))
            .then(|| Line::of(Role::Warn, msg!("mark-what-if").text(lang))),
        (!state.filter.is_empty()).then(|| Line::of(Role::Warn, format!("/{}", state.filter))),
        (is_lab && analysis.root.dir != ".").then(|| Line::of(Role::Accent, format!("{}/", analysis.root.dir))),
    ];
    canvas.footnote(
        outer,
        notes
            .into_iter()
            .flatten()
            .fold(Line::default(), |line, note| line.with(Role::Plain, " ").then(note).with(Role::Plain, " ")),
    );
}

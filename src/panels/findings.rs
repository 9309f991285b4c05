//! Findings, with the source line, like a compiler's errors.

use unicode_width::UnicodeWidthStr;

use super::NOTES;
use super::outline::Outline;
use crate::analysis::Analysis;
use crate::analysis::findings::{Finding, Severity};
use crate::msg;
use crate::terraform::source::Place;
use crate::text::{Line, Message, Role, highlight, printable};

/// Findings past this many start out folded.
const UNFOLDED: usize = 10;

pub(super) fn draw(analysis: &Analysis, outline: &mut Outline) {
    for problem in analysis.unread() {
        outline.add(
            0,
            outline.say(Role::Warn, msg!("findings-unread", problem = problem.located())),
            Some(&problem.place),
        );
    }
    let serious = || analysis.findings().take_while(|finding| finding.severity < Severity::Note);
    serious().enumerate().for_each(|(index, finding)| one(analysis, finding, 0, index < UNFOLDED, outline));
    if serious().next().is_none() && analysis.unread().next().is_none() {
        outline.add(0, outline.say(Role::Good, msg!("findings-none")), None);
    }
    let count = analysis.findings_of(Severity::Note).count();
    if count == 0 {
        return;
    }
    let mut codes: Vec<&str> = analysis.findings_of(Severity::Note).map(|note| note.code.name()).collect();
    codes.dedup();
    codes.sort_unstable();
    codes.dedup();
    let hidden = outline.options.printed && !outline.options.toggled.contains(NOTES);
    let line = outline.say(
        Role::Dim,
        if hidden {
            msg!("findings-notes-hidden", count = count, codes = codes.join(", "))
        } else {
            msg!("findings-notes", count = count)
        },
    );
    outline.gap();
    if outline.branch(0, NOTES.to_owned(), false, line, None) {
        let depth = usize::from(!outline.options.printed);
        analysis
            .findings_of(Severity::Note)
            .enumerate()
            .for_each(|(index, note)| one(analysis, note, depth, index < UNFOLDED, outline));
    }
}

/// `2 errors, 1 warning, 0 notes`
pub fn tally(analysis: &Analysis) -> Message {
    let [errors, warnings, notes] = Severity::ALL.map(|severity| analysis.findings_of(severity).count());
    msg!("findings-tally", errors = errors, warnings = warnings, notes = notes)
}

fn one(analysis: &Analysis, finding: &Finding, depth: usize, starts_open: bool, outline: &mut Outline) {
    let role = match finding.severity {
        Severity::Error => Role::Bad,
        Severity::Warning => Role::Warn,
        Severity::Note => Role::Accent,
    };
    let (lang, place) = (outline.options.lang, finding.place.as_ref());
    let cause = finding.message.text(lang);
    let heading = Line::of(role, format!("{}[{}]", finding.severity.label().text(lang), finding.code.name()))
        .with(Role::Plain, ": ")
        .then(outline.sentence(Role::Plain, &cause));
    outline.gap();
    if !outline.branch(depth, format!("{} {place:?} {cause}", finding.code.name()), starts_open, heading, place) {
        return;
    }
    let related = finding
        .related
        .iter()
        .map(|(place, label)| (place, Role::Accent, outline.say(Role::Plain, label.clone())))
        .collect::<Vec<_>>();
    for (place, role, label) in place.map(|place| (place, role, Line::default())).into_iter().chain(related) {
        let column = if place.has_text() { format!(":{}", place.column()) } else { String::new() };
        outline.add_after(
            depth + 1,
            Line::of(Role::Border, "--> "),
            Line::of(Role::Dim, format!("{place}{column}"))
                .with(Role::Plain, if label.is_empty() { "" } else { "  " })
                .then(label),
            Some(place),
        );
        for line in excerpt(analysis, place, role, outline.room(depth + 1), outline.options.show_sensitive) {
            outline.add(depth + 1, line, Some(place));
        }
    }
    if let Some(fix) = finding.message.fix(lang) {
        outline.add_after(
            depth + 1,
            outline.say(Role::Good, msg!("findings-fix")).with(Role::Plain, " "),
            outline.sentence(Role::Plain, &fix),
            place,
        );
    }
}

/// The source line with its secrets hidden, and a row of marks under the place.
pub fn excerpt(analysis: &Analysis, place: &Place, role: Role, width: usize, show_sensitive: bool) -> Vec<Line> {
    let Some(quotation) = analysis.quote(place, show_sensitive) else { return Vec::new() };
    let number = place.line().to_string();
    let room = width.saturating_sub(number.len() + 3).max(8);
    let columns = |text: &str| printable(text).width();
    let (text, marked) = (&quotation.text, quotation.marked);
    // Scrolled so that the place is in view.
    let wanted = (columns(&text[marked.clone()]) + 2).min(room / 2);
    let starts = text.char_indices().map(|(at, _)| at).take_while(|&at| at <= marked.start);
    let start =
        starts.into_iter().find(|&at| columns(&text[at..marked.start]) + wanted <= room).unwrap_or(marked.start);
    let offset = columns(&text[start..marked.start]);
    let marks = "^".repeat(columns(&text[marked]).clamp(1, room.saturating_sub(offset).max(1)));
    vec![
        Line::of(Role::Border, format!("{number} │ ")).then(highlight::hcl(&text[start..]).clipped(room)),
        Line::default()
            .padded(number.len())
            .with(Role::Border, " │ ")
            .padded(number.len() + 3 + offset)
            .with(role, marks),
    ]
}

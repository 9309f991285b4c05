//! The few things that every view draws: lines, frames and scrolled text.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Block, BorderType, Widget};

use crate::text::theme::{Theme, ascii};
use crate::text::{Line, Role};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
}

pub fn paint(frame: &mut Frame, theme: &Theme, draw: impl FnOnce(&mut Canvas, Rect)) {
    let (area, buffer) = (frame.area(), frame.buffer_mut());
    buffer.set_style(area, theme.style(Role::Plain));
    draw(&mut Canvas { buffer, theme }, area);
    for cell in buffer.content.iter_mut().filter(|_| theme.ascii) {
        if let Some(first) = cell.symbol().chars().next().filter(|&first| ascii(first) != first) {
            cell.set_char(ascii(first));
        }
    }
}

impl Canvas<'_> {
    pub fn line(&mut self, area: Rect, line: &Line) {
        let clipped;
        let line = if line.width() > area.width.into() {
            clipped = line.clone().clipped(area.width.into());
            &clipped
        } else {
            line
        };
        self.theme.styled(line).render(area.intersection(self.buffer.area), self.buffer);
    }

    pub fn lines<'l>(&mut self, area: Rect, lines: impl IntoIterator<Item = &'l Line>) {
        area.rows().zip(lines).for_each(|(row, line)| self.line(row, line));
    }

    /// Lays a style over what is drawn. Reversed text loses its colours, which would become a patchwork.
    pub fn tint(&mut self, area: Rect, role: Role) {
        let style = self.theme.style(role);
        if style.add_modifier.contains(ratatui::style::Modifier::REVERSED) || style.fg.is_some() && style.bg.is_some() {
            self.buffer.set_style(area, ratatui::style::Style::reset());
        }
        self.buffer.set_style(area, style);
    }

    /// Returns the room inside. The focus shows in the weight of the line as well as in its colour.
    pub fn frame(&mut self, area: Rect, title: Line, is_focused: bool) -> Rect {
        let (kind, role) =
            if is_focused { (BorderType::Thick, Role::Code) } else { (BorderType::Rounded, Role::Border) };
        Block::bordered().border_type(kind).border_style(self.theme.style(role)).render(area, self.buffer);
        let title = Line::of(Role::Plain, " ")
            .then(title.clipped(usize::from(area.width).saturating_sub(4)))
            .with(Role::Plain, " ");
        self.on_border(Rect { height: area.height.min(1), ..area.inner(Margin::new(1, 0)) }, &title);
        area.inner(Margin::new(if area.width < 50 { 1 } else { 2 }, 1))
    }

    fn on_border(&mut self, area: Rect, line: &Line) {
        let area = Rect { width: area.width.min(line.width() as u16), ..area };
        self.buffer.set_style(area, ratatui::style::Style::reset().patch(self.theme.style(Role::Plain)));
        self.line(area, line);
    }

    /// On the bottom border, at the left.
    pub fn footnote(&mut self, frame: Rect, line: Line) {
        frame.inner(Margin::new(1, 0)).rows().next_back().into_iter().for_each(|row| self.on_border(row, &line));
    }

    /// Draws what fits, and marks the frame's right edge where there is more above or below.
    pub fn scrolled<'l>(
        &mut self,
        frame: Rect,
        area: Rect,
        lines: impl ExactSizeIterator<Item = &'l Line>,
        scroll: &mut usize,
    ) {
        let (total, height) = (lines.len(), usize::from(area.height));
        *scroll = total.saturating_sub(height).min(*scroll);
        self.lines(area, lines.skip(*scroll));
        let marks = [(*scroll > 0, area.top(), "▲"), (*scroll + height < total, area.bottom().saturating_sub(1), "▼")];
        for (_, y, mark) in marks.into_iter().filter(|(applies, ..)| *applies && !area.is_empty()) {
            self.on_border(Rect::new(frame.right() - 1, y, 1, 1), &Line::of(Role::Accent, mark));
        }
    }
}

/// `n next  h hint`, with as many of the entries as fit. The last two always stay.
pub fn key_line(entries: Vec<(&str, String)>, width: usize) -> Line {
    let mut entries: Vec<Line> = entries
        .into_iter()
        .map(|(key, label)| Line::of(Role::Accent, format!(" {key}")).with(Role::Dim, format!(" {label} ")))
        .collect();
    while entries.len() > 2 && entries.iter().map(Line::width).sum::<usize>() > width + 1 {
        entries.remove(entries.len() - 3);
    }
    entries.into_iter().fold(Line::default(), Line::then).trimmed()
}

/// The program's name, then `left`, with `right` at the far end if there is room.
pub fn top_line(left: Line, right: Line, width: usize) -> Line {
    let line = Line::of(Role::Badge, " tflab ").with(Role::Plain, " ").then(left);
    if line.width() + right.width() + 2 <= width { line.padded(width - right.width() - 1).then(right) } else { line }
}

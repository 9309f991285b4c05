//! Renders Markdown as styled lines of a given width.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{Line, Role, highlight};

pub fn render(markdown: &str, width: usize) -> Vec<Line> {
    let mut page = Page { width, ..Page::default() };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).for_each(|event| page.take(event));
    page.end_line();
    while page.lines.last().is_some_and(Line::is_empty) {
        page.lines.pop();
    }
    page.lines
}

/// The lines of the `sh` code blocks.
pub fn commands(markdown: &str) -> Vec<String> {
    let mut commands = Vec::new();
    let mut in_shell = false;
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => in_shell = &*language == "sh",
            Event::End(TagEnd::CodeBlock) => in_shell = false,
            Event::Text(text) if in_shell => {
                let lines: Vec<&str> = text.lines().collect();
                commands.extend(lines.chunk_by(|line, _| continues_command(line)).map(|command| command.join("\n")));
            }
            _ => {}
        }
    }
    commands
}

fn continues_command(line: &str) -> bool {
    line.trim_end().ends_with(['&', '|', '\\'])
}

#[derive(Default)]
struct Page {
    width: usize,
    lines: Vec<Line>,
    current: Line,
    roles: Vec<Role>,
    /// For each open list, the next number, or none for bullets.
    lists: Vec<Option<u64>>,
    indents: Vec<usize>,
    marker: Line,
    code_language: Option<String>,
    link: String,
    table: Vec<Vec<Line>>,
    after_soft_break: bool,
}

impl Page {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) if self.code_language.is_some() => self.code_block(&text),
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => {
                self.write(self.roles.last().copied().unwrap_or(Role::Plain), &text)
            }
            Event::Code(text) => self.write(Role::Code, &text),
            Event::SoftBreak => self.after_soft_break = true,
            Event::HardBreak | Event::Rule => self.end_line(),
            _ => {}
        }
    }

    fn write(&mut self, role: Role, text: &str) {
        // A line break in the source is a space in English and nothing between Japanese characters.
        let ends_in_ascii = self.current.parts().last().is_some_and(|(_, last)| last.ends_with(|c: char| c.is_ascii()));
        if std::mem::take(&mut self.after_soft_break) && (ends_in_ascii || text.starts_with(|c: char| c.is_ascii())) {
            self.current.push(Role::Plain, " ");
        }
        self.current.push(role, text);
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Heading { .. } => self.roles.push(Role::Accent),
            Tag::Strong | Tag::Emphasis | Tag::TableHead => self.roles.push(Role::Strong),
            Tag::BlockQuote(_) => self.roles.push(Role::Warn),
            Tag::Link { dest_url, .. } => self.link = dest_url.to_string(),
            Tag::List(first) => {
                self.end_line();
                self.lists.push(first);
            }
            Tag::Item => {
                let marker = match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
                    _ => "• ".to_owned(),
                };
                self.marker = Line::default().padded(self.indent()).with(Role::Accent, marker);
                self.indents.push(self.marker.width());
            }
            Tag::CodeBlock(kind) => {
                self.end_line();
                // After the language may come the name of the file.
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                let (language, file) = info.split_once(' ').unwrap_or((info, ""));
                self.current.push(Role::Dim, file);
                self.end_line();
                self.code_language = Some(language.to_owned());
            }
            Tag::Table(_) => self.table = vec![Vec::new()],
            Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::TableHead | TagEnd::BlockQuote(_) => drop(self.roles.pop()),
            TagEnd::Heading(_) => {
                self.roles.pop();
                self.end_line();
            }
            TagEnd::Link => {
                self.current.push(Role::Plain, " ");
                self.current.push(Role::Link, &self.link);
            }
            TagEnd::Item => {
                self.end_line();
                self.indents.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_block();
            }
            TagEnd::CodeBlock => {
                self.code_language = None;
                self.end_block();
            }
            TagEnd::Paragraph => self.end_block(),
            TagEnd::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.push(std::mem::take(&mut self.current));
                }
            }
            TagEnd::Table => self.end_table(),
            _ => {}
        }
    }

    fn indent(&self) -> usize {
        self.indents.last().copied().unwrap_or(0)
    }

    fn code_block(&mut self, text: &str) {
        let language = self.code_language.as_deref().unwrap_or_default();
        let margin = Line::default().padded(self.indent().max(1));
        let mut continues = false;
        for source in text.lines() {
            let is_continued = std::mem::replace(&mut continues, language == "sh" && continues_command(source));
            let line = if is_continued {
                Line::of(Role::Code, format!("  {source}"))
            } else {
                highlight::code(language, source)
            };
            let mut wrapped = line.hanging(margin.clone(), self.width.saturating_sub(2));
            // The indent tells a wrapped line from a new one.
            for continued in &mut wrapped[1..] {
                *continued = Line::of(Role::Plain, "  ").then(std::mem::take(continued));
            }
            self.lines.extend(wrapped);
        }
    }

    /// Columns where they fit, else one entry per row.
    fn end_table(&mut self) {
        let rows = std::mem::take(&mut self.table);
        let column_width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0) + 2;
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(column_width).collect();
        let fits = widths.iter().sum::<usize>() <= self.width + 2;
        for row in rows {
            let last = row.len().saturating_sub(1);
            let cells =
                row.into_iter().zip(&widths).enumerate().map(|(column, (cell, width))| match (column == last, fits) {
                    (true, _) => cell,
                    (false, true) => cell.padded(*width),
                    (false, false) => cell.with(Role::Dim, " · "),
                });
            let line = cells.fold(Line::default(), Line::then);
            self.lines.extend(line.hanging(Line::of(Role::Accent, if fits { "" } else { "• " }), self.width));
        }
        self.end_block();
    }

    fn end_line(&mut self) {
        if !self.current.is_empty() {
            let prefix = std::mem::take(&mut self.marker).padded(self.indent());
            self.lines.extend(std::mem::take(&mut self.current).hanging(prefix, self.width));
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        if self.lists.is_empty() && self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.lines.push(Line::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(markdown: &str, width: usize) -> Vec<String> {
        render(markdown, width).iter().map(Line::to_string).collect()
    }

    #[test]
    fn lists_hang_and_code_is_indented() {
        let lines = plain("Do:\n\n1. one `two` three\n2. four\n\n```sh\nls\n```", 12);
        assert_eq!(lines, ["Do:", "", "1. one two", "   three", "2. four", "", " $ ls"]);
    }

    #[test]
    fn a_source_line_break_adds_no_space_to_japanese() {
        assert_eq!(plain("設定を\n書く\n\none\ntwo", 40), ["設定を書く", "", "one two"]);
    }

    #[test]
    fn a_wide_table_becomes_a_list() {
        let table = "| a | b |\n|---|---|\n| long | longer |";
        assert_eq!(plain(table, 20), ["a     b", "long  longer"]);
        assert_eq!(plain(table, 10), ["• a · b", "• long ·", "  longer"]);
    }
}

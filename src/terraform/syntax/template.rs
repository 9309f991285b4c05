//! Templates, with the engines' rules for `~` and for the indent of `<<-`.

use hcl::edit::Span as _;
use hcl::edit::template::{Directive, Element, Strip, Template};

use super::lower::Lowering;
use super::{ExprKind, Loop, Part};

#[derive(Clone, Copy, PartialEq)]
pub enum Quoting {
    Quoted,
    Bare,
    IndentedHeredoc,
}

#[derive(Default)]
struct Parts {
    list: Vec<Part>,
    strip_next: bool,
}

impl Lowering<'_> {
    pub fn template(&self, template: &Template, quoting: Quoting) -> ExprKind {
        let mut parts = Parts::default();
        self.elements(template, quoting, &mut parts);
        if quoting == Quoting::IndentedHeredoc {
            dedent(&mut parts.list);
        }
        ExprKind::Template(parts.list)
    }

    /// Returns how many parts it added.
    fn elements(&self, template: &Template, quoting: Quoting, parts: &mut Parts) -> usize {
        let before = parts.list.len();
        for element in template.iter() {
            match element {
                // From the text, since the parser's own dedenting drops carriage returns.
                Element::Literal(literal) => parts.text(&self.text[literal.span().unwrap_or_default()], quoting),
                Element::Interpolation(value) => drop(parts.push(Part::Value(self.expr(&value.expr)), value.strip)),
                Element::Directive(directive) => self.directive(directive, quoting, parts),
            }
        }
        parts.list.len() - before
    }

    fn directive(&self, directive: &Directive, quoting: Quoting, parts: &mut Parts) {
        match directive {
            Directive::If(choice) => {
                let head = parts.push(Part::Marker, choice.if_expr.strip);
                let then = self.elements(&choice.if_expr.template, quoting, parts);
                let otherwise = choice.else_expr.as_ref().map_or(0, |branch| {
                    parts.push(Part::Marker, branch.strip);
                    self.elements(&branch.template, quoting, parts) + 1
                });
                parts.push(Part::Marker, choice.endif_expr.strip);
                parts.list[head] = Part::If { condition: self.expr(&choice.if_expr.cond_expr), then, otherwise };
            }
            Directive::For(each) => {
                let (intro, head) = (&each.for_expr, parts.push(Part::Marker, each.for_expr.strip));
                let body = self.elements(&intro.template, quoting, parts);
                parts.push(Part::Marker, each.endfor_expr.strip);
                let key_name = intro.key_var.as_ref().map(|name| name.as_str().to_owned());
                let over = Loop {
                    key_name,
                    value_name: intro.value_var.as_str().to_owned(),
                    collection: self.expr(&intro.collection_expr),
                };
                parts.list[head] = Part::For { over, body };
            }
        }
    }
}

impl Parts {
    fn push(&mut self, part: Part, strip: Strip) -> usize {
        if let Some(Part::Text(before)) = self.list.last_mut().filter(|_| strip.strip_start()) {
            before.truncate(before.trim_end().len());
        }
        self.strip_next = strip.strip_end();
        self.list.push(part);
        self.list.len() - 1
    }

    /// Outside quotes each line is a part of its own, which is as far as a `~` reaches.
    fn text(&mut self, raw: &str, quoting: Quoting) {
        for line in raw.split_inclusive('\n') {
            let escaped = (quoting == Quoting::Quoted && line.contains('\\'))
                .then(|| hcl::edit::parser::parse_expr(&format!("\"{line}\"")).ok());
            let text = match escaped.flatten().as_ref().and_then(|parsed| parsed.as_str()) {
                Some(unescaped) => unescaped.to_owned(),
                None => line.replace("$${", "${").replace("%%{", "%{"),
            };
            self.list.push(Part::Text(if std::mem::take(&mut self.strip_next) {
                text.trim_start().to_owned()
            } else {
                text
            }));
        }
    }
}

fn dedent(parts: &mut [Part]) {
    let mut indent = usize::MAX;
    let mut lines = Vec::new();
    let mut at_line_start = true;
    for part in parts {
        let starts_line =
            std::mem::replace(&mut at_line_start, matches!(part, Part::Text(text) if text.ends_with('\n')));
        match part {
            _ if !starts_line => {}
            Part::Text(text) if at_line_start && text.trim().is_empty() => {}
            Part::Text(text) => {
                indent = indent.min(text.chars().take_while(|character| character.is_whitespace()).count());
                lines.push(text);
            }
            _ => indent = 0,
        }
    }
    lines.into_iter().for_each(|line| *line = line.chars().skip(indent).collect());
}

//! One syntax tree for both of the language's syntaxes, native and JSON, with a span on every part.

mod chain;
mod json;
mod lower;
mod native;
mod patch;
mod scan;
mod template;

use std::sync::Arc;

pub use hcl::edit::expr::{BinaryOperator, UnaryOperator};
pub use json::{parse_json_configuration, parse_json_values};
pub use native::{parse_body, parse_expression};

use super::source::{Place, Problem, Source, Span};
use super::value::Value;
use crate::msg;

/// How much of a file to keep. Resources' own arguments are most of a real module, and only labs read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    Outline,
    Full,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub place: Place,
    pub value: Arc<Expr>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: String,
    pub labels: Vec<String>,
    /// The whole block, from its type to its closing brace.
    pub place: Place,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    Name(String),
    Template(Vec<Part>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Traversal(Box<Expr>, Vec<Step>),
    Call { name: String, arguments: Vec<Expr>, spread: bool },
    Unary(UnaryOperator, Box<Expr>),
    Binary(BinaryOperator, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    For(Box<ForExpr>),
}

#[derive(Clone, Debug)]
pub enum Step {
    Attribute(String),
    Index(Expr),
    /// `.*`, which reaches over attributes only.
    AttributeSplat,
    /// `[*]`
    Splat,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
}

#[derive(Clone, Debug)]
pub struct ForExpr {
    pub over: Loop,
    pub key: Option<Expr>,
    pub value: Expr,
    pub grouped: bool,
    pub filter: Option<Expr>,
}

/// A template is a flat list. A directive says how many of the following parts belong to it.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Value(Expr),
    If {
        condition: Expr,
        then: usize,
        otherwise: usize,
    },
    For {
        over: Loop,
        body: usize,
    },
    /// Where `else`, `endif` or `endfor` stood.
    Marker,
}

/// Bytes as source text. The engines take UTF-8, with a byte order mark only in the native syntax.
pub fn decode(path: &str, bytes: Vec<u8>) -> Result<Arc<Source>, Problem> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") || bytes.iter().take(2).any(|&byte| byte == 0) {
        return Err(Place::file(path).invalid(msg!("syntax-utf16")));
    }
    // The engines let other encodings pass in comments, so only the scanner can tell whether they matter.
    let mut text = String::from_utf8(bytes).unwrap_or_else(|error| {
        let chunks = error.as_bytes().utf8_chunks();
        chunks.flat_map(|chunk| [chunk.valid(), if chunk.invalid().is_empty() { "" } else { scan::NOT_UTF8 }]).collect()
    });
    if text.starts_with('\u{feff}') && !path.ends_with(".json") {
        text.remove(0);
    }
    Ok(Source::new(path, text))
}

pub fn parse_configuration(source: &Arc<Source>, detail: Detail) -> Result<Body, Problem> {
    if source.path.ends_with(".json") { parse_json_configuration(source, detail) } else { parse_body(source, detail) }
}

impl Detail {
    fn keeps(self, block: &str, item: &str) -> bool {
        self == Detail::Full
            || match block {
                "resource" | "data" | "ephemeral" | "action" => matches!(item, "provider" | "providers"),
                "output" => false,
                _ => true,
            }
    }
}

impl Body {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }

    /// Every attribute, those of nested blocks included.
    pub fn all_attributes(&self) -> Vec<&Attribute> {
        self.attributes.iter().chain(self.blocks.iter().flat_map(|block| block.body.all_attributes())).collect()
    }
}

impl Attribute {
    pub fn value_place(&self) -> Place {
        self.place.at(self.value.span)
    }
}

impl Expr {
    fn unknown() -> Expr {
        Expr { span: Span::default(), kind: ExprKind::Literal(Value::Unknown) }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let ExprKind::Literal(value) = &self.kind { value.as_str() } else { None }
    }

    pub fn as_call(&self) -> Option<(&str, &[Expr])> {
        if let ExprKind::Call { name, arguments, .. } = &self.kind { Some((name, arguments)) } else { None }
    }

    /// A reference such as `module.a["x"].b` as text, whether it is bare or quoted. A computed key reads `[?]`.
    pub fn as_reference(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Name(name) => Some(name.clone()),
            ExprKind::Traversal(base, steps) if matches!(base.kind, ExprKind::Name(_)) => {
                let step = |step: &Step| match step {
                    Step::Attribute(name) => format!(".{name}"),
                    Step::Index(Expr { kind: ExprKind::Literal(key), .. }) => format!("[{key}]"),
                    _ => "[?]".to_owned(),
                };
                Some(base.as_reference()? + &steps.iter().map(step).collect::<String>())
            }
            _ => self.as_str().map(str::to_owned),
        }
    }

    /// Calls `visit` on this expression and on each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        let children: Vec<&Expr> = match &self.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::Template(parts) => parts.iter().filter_map(Part::expr).collect(),
            ExprKind::Tuple(items) | ExprKind::Call { arguments: items, .. } => items.iter().collect(),
            ExprKind::Object(items) => items.iter().flat_map(|(key, value)| [key, value]).collect(),
            ExprKind::Traversal(base, steps) => {
                let keys = steps.iter().filter_map(|step| if let Step::Index(key) = step { Some(key) } else { None });
                keys.chain([&**base]).collect()
            }
            ExprKind::Unary(_, operand) => vec![operand],
            ExprKind::Binary(_, operands) => operands.iter().collect(),
            ExprKind::Conditional(operands) => operands.iter().collect(),
            ExprKind::For(each) => {
                [&each.over.collection, &each.value].into_iter().chain(&each.key).chain(&each.filter).collect()
            }
        };
        children.into_iter().for_each(|child| child.walk(visit));
    }

    /// The first two names of each reference in it, such as `("var", "region")`.
    pub fn references(&self) -> Vec<(&str, &str)> {
        let mut references = Vec::new();
        self.walk(&mut |expr| {
            if let ExprKind::Traversal(base, steps) = &expr.kind
                && let (ExprKind::Name(scope), Some(name)) = (&base.kind, steps.first().and_then(Step::name))
            {
                references.push((scope.as_str(), name));
            }
        });
        references
    }
}

impl Step {
    /// Of `.name` or `["name"]`.
    pub fn name(&self) -> Option<&str> {
        match self {
            Step::Attribute(name) => Some(name),
            Step::Index(key) => key.as_str(),
            _ => None,
        }
    }
}

impl Part {
    fn expr(&self) -> Option<&Expr> {
        match self {
            Part::Value(expr)
            | Part::If { condition: expr, .. }
            | Part::For { over: Loop { collection: expr, .. }, .. } => Some(expr),
            Part::Text(_) | Part::Marker => None,
        }
    }
}

#[cfg(test)]
mod tests;

//! Turns the parser's tree, which keeps every space and comment, into tflab's smaller one.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use hcl::edit::Span as _;
use hcl::edit::expr::{BinaryOp, Expression, FuncCall, ObjectKey, TraversalOperator};
use hcl::edit::structure;

use super::patch::{self, Patched};
use super::template::Quoting;
use super::{Attribute, Block, Body, Detail, Expr, ExprKind, ForExpr, Loop, Step, chain};
use crate::terraform::number::Number;
use crate::terraform::source::{Place, Span};
use crate::terraform::value::Value;

pub enum Lowered {
    Body(Body),
    Expression(Expr),
}

pub enum Spans<'a> {
    Patched(&'a Patched<'a>),
    /// The text came out of a JSON string, whose escapes leave no exact offsets.
    Within(Span),
}

pub struct Lowering<'a> {
    pub whole: &'a Place,
    /// What the parser was given.
    pub text: &'a str,
    pub spans: Spans<'a>,
    pub detail: Detail,
    /// Each is taken out once, by the text around it.
    pub pieces: &'a [Cell<Option<Lowered>>],
}

impl Lowered {
    pub fn into_body(self) -> Body {
        if let Lowered::Body(body) = self { body } else { Body::default() }
    }

    pub fn into_expression(self) -> Expr {
        if let Lowered::Expression(expr) = self { expr } else { Expr::unknown() }
    }
}

impl Lowering<'_> {
    fn span(&self, range: Option<Range<usize>>) -> Span {
        match (&self.spans, range.unwrap_or_default()) {
            (Spans::Patched(patched), range) => {
                (patched.source_offset(range.start)..patched.source_offset(range.end)).into()
            }
            (Spans::Within(span), _) => *span,
        }
    }

    fn piece(&self, index: &Expression) -> Option<Lowered> {
        self.pieces.get(usize::try_from(index.as_number()?.as_u64()?).ok()?)?.take()
    }

    pub fn body(&self, owner: &str, body: &structure::Body) -> Body {
        if let Some(piece) = body
            .attributes()
            .next()
            .filter(|first| first.key.as_str() == patch::PIECE)
            .and_then(|first| self.piece(&first.value))
        {
            return piece.into_body();
        }
        let attributes =
            body.attributes().filter(|attribute| self.detail.keeps(owner, &attribute.key)).map(|attribute| Attribute {
                name: attribute.key.as_str().to_owned(),
                place: self.whole.at(self
                    .span(attribute.key.span().zip(attribute.value.span()).map(|(key, value)| key.start..value.end))),
                value: Arc::new(self.expr(&attribute.value)),
            });
        let blocks = body.blocks().filter(|block| self.detail.keeps(owner, &block.ident)).map(|block| Block {
            kind: block.ident.as_str().to_owned(),
            labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
            place: self.whole.at(self.span(block.span())),
            body: self.body(&block.ident, &block.body),
        });
        Body { attributes: attributes.collect(), blocks: blocks.collect() }
    }

    pub fn expr(&self, expression: &Expression) -> Expr {
        let span = self.span(expression.span());
        let kind = match expression {
            Expression::Null(_) => ExprKind::Literal(Value::NULL),
            Expression::Bool(value) => ExprKind::Literal(Value::Bool(*value.value())),
            Expression::Number(number) => {
                // From the text, since the parser rounds to 64 bits.
                let exact = Number::parse(&self.text[number.span().unwrap_or_default()].replace([' ', '\t'], ""));
                ExprKind::Literal(exact.map_or(Value::Unknown, Value::Number))
            }
            Expression::String(text) => ExprKind::Literal(text.as_str().into()),
            Expression::Array(items) => ExprKind::Tuple(items.iter().map(|item| self.expr(item)).collect()),
            Expression::Object(items) => {
                ExprKind::Object(items.iter().map(|(key, value)| (self.key(key), self.expr(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => self.template(template, Quoting::Quoted),
            Expression::HeredocTemplate(heredoc) => {
                let indented = self.text[heredoc.span().unwrap_or_default()].starts_with("<<-");
                self.template(&heredoc.template, if indented { Quoting::IndentedHeredoc } else { Quoting::Bare })
            }
            Expression::Parenthesis(inner) => self.expr(inner.inner()).kind,
            Expression::Variable(name) => ExprKind::Name(name.as_str().to_owned()),
            Expression::Conditional(choice) => ExprKind::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) => {
                let steps = traversal.operators.iter().map(|operator| self.step(operator, span));
                ExprKind::Traversal(Box::new(self.expr(&traversal.expr)), steps.collect())
            }
            Expression::UnaryOp(operation) => {
                ExprKind::Unary(*operation.operator.value(), Box::new(self.expr(&operation.expr)))
            }
            Expression::BinaryOp(operation) => {
                if let Some(chain) = self.chain(operation) {
                    return chain;
                }
                let operands = [&operation.lhs_expr, &operation.rhs_expr].map(|operand| self.expr(operand));
                // The parser gives no span to the inner operations of a chain.
                let span = operands[0].span.through(operands[1].span);
                return Expr { span, kind: ExprKind::Binary(*operation.operator.value(), Box::new(operands)) };
            }
            Expression::ForExpr(each) => ExprKind::For(Box::new(ForExpr {
                over: Loop {
                    key_name: each.intro.key_var.as_ref().map(|name| name.as_str().to_owned()),
                    value_name: each.intro.value_var.as_str().to_owned(),
                    collection: self.expr(&each.intro.collection_expr),
                },
                key: each.key_expr.as_ref().map(|key| self.expr(key)),
                value: self.expr(&each.value_expr),
                grouped: each.grouping,
                filter: each.cond.as_ref().map(|filter| self.expr(&filter.expr)),
            })),
        };
        Expr { span, kind }
    }

    fn chain(&self, operation: &BinaryOp) -> Option<Expr> {
        let head = operation.lhs_expr.as_binary_op()?;
        let middle = head.rhs_expr.as_func_call().filter(|call| call.name.name.as_str() == patch::CHAIN)?;
        let parts = [&head.lhs_expr].into_iter().chain(&middle.args).chain([&operation.rhs_expr]);
        Some(chain::build(parts.map(|part| self.expr(part))).unwrap_or_else(Expr::unknown))
    }

    fn key(&self, key: &ObjectKey) -> Expr {
        match key {
            ObjectKey::Ident(name) => {
                Expr { span: self.span(name.span()), kind: ExprKind::Literal(name.as_str().into()) }
            }
            ObjectKey::Expression(Expression::Null(word)) => {
                Expr { span: self.span(word.span()), kind: ExprKind::Literal("null".into()) }
            }
            ObjectKey::Expression(expression) => self.expr(expression),
        }
    }

    fn step(&self, operator: &TraversalOperator, span: Span) -> Step {
        match operator {
            TraversalOperator::AttrSplat(_) => Step::AttributeSplat,
            TraversalOperator::FullSplat(_) => Step::Splat,
            TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().to_owned()),
            TraversalOperator::Index(key) => Step::Index(self.expr(key)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Expr { span, kind: ExprKind::Literal((*index.value() as usize).into()) })
            }
        }
    }

    fn call(&self, call: &FuncCall) -> ExprKind {
        let name: Vec<&str> = call.name.namespace.iter().chain([&call.name.name]).map(|part| part.as_str()).collect();
        let arguments = call.args.iter().map(|argument| self.expr(argument));
        match (name[0], call.args.iter().next()) {
            (patch::PIECE, Some(index)) => {
                self.piece(index).map_or(ExprKind::Literal(Value::Unknown), |piece| piece.into_expression().kind)
            }
            (patch::KEY, Some(key)) => self.expr(key).kind,
            (patch::JOIN, _) => ExprKind::Object(
                arguments
                    .flat_map(|part| if let ExprKind::Object(items) = part.kind { items } else { Vec::new() })
                    .collect(),
            ),
            _ => ExprKind::Call {
                name: name.join("::"),
                arguments: arguments.collect(),
                spread: call.args.expand_final(),
            },
        }
    }
}

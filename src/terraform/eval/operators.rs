//! Logic, comparison and arithmetic.

use super::{Evaluated, Evaluator, failure};
use crate::msg;
use crate::terraform::convert::convert;
use crate::terraform::number::Number;
use crate::terraform::syntax::{BinaryOperator, Expr, UnaryOperator};
use crate::terraform::types::Type;
use crate::terraform::value::Value;

impl<'a> Evaluator<'a> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &'a Expr) -> Evaluated {
        let kind = if operator == UnaryOperator::Not { Type::Bool } else { Type::Number };
        Ok(match self.primitive(operand, &kind)? {
            Value::Bool(value) => Value::Bool(!value),
            Value::Number(number) => Number::new(-number.decimal()).map_or(Value::Unknown, Value::Number),
            _ => Value::Unknown,
        })
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, [left, right]: &'a [Expr; 2]) -> Evaluated {
        match operator {
            BinaryOperator::And | BinaryOperator::Or => self.logic(operator == BinaryOperator::Or, left, right),
            BinaryOperator::Eq | BinaryOperator::NotEq => {
                let (left, right) = (self.eval(left)?, self.eval(right)?);
                let same = if left.is_null() || right.is_null() {
                    equal(&left, &right)
                } else {
                    equal(&self.budget.afford(left), &self.budget.afford(right))
                };
                Ok(same.map_or(Value::Unknown, |same| Value::Bool(same == (operator == BinaryOperator::Eq))))
            }
            _ => match (self.primitive(left, &Type::Number)?, self.primitive(right, &Type::Number)?) {
                (Value::Number(a), Value::Number(b))
                    if a.is_zero() && b.is_zero() && operator == BinaryOperator::Div =>
                {
                    Err(failure(right)(msg!("eval-bad-argument")))
                }
                (Value::Number(a), Value::Number(b)) => {
                    // Long division is by far the dearest step.
                    let work = if matches!(operator, BinaryOperator::Div | BinaryOperator::Mod) { 64 } else { 2 };
                    let affordable = self.budget.spend(work + (a.decimal().digits() + b.decimal().digits()) as usize);
                    Ok(affordable.map_or(Value::Unknown, |()| arithmetic(operator, &a, &b)))
                }
                _ => Ok(Value::Unknown),
            },
        }
    }

    /// `settles` is the value that decides the result on its own: true for `||`.
    fn logic(&mut self, settles: bool, left: &'a Expr, right: &'a Expr) -> Evaluated {
        // A side that fails may be skipped, but never one of the wrong type, which is the outer error.
        let mut truth = |side| match self.eval(side).map(|value| convert(&value, &Type::Bool)) {
            // An engine that short-circuits takes null for false in `&&`.
            Ok(Ok(Value::Null(_))) if !settles && self.scope.short_circuits() => Ok(Ok(Value::Bool(false))),
            Ok(Ok(Value::Null(_))) => Ok(Err(failure(side)(msg!("eval-null")))),
            Ok(converted) => converted.map(Ok).map_err(failure(side)),
            Err(failed) => Ok(Err(failed)),
        };
        let sides = [truth(left)?, truth(right)?];
        let any_is = |wanted: Value| sides.iter().flatten().any(|side| *side == wanted);
        let result = match (any_is(Value::Bool(settles)), any_is(Value::Unknown)) {
            (true, _) => Value::Bool(settles),
            (false, true) => Value::Unknown,
            (false, false) => Value::Bool(!settles),
        };
        let may_hide_error = self.scope.short_circuits() && result != Value::Bool(!settles);
        sides.into_iter().find_map(Result::err).filter(|_| !may_hide_error).map_or(Ok(result), Err)
    }
}

/// `None` when it hangs on something unknown. Nothing is converted, so a list never equals a tuple.
pub(super) fn equal(left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Unknown, _) | (_, Value::Unknown) => None,
        (Value::Null(_), _) | (_, Value::Null(_)) => Some(left.is_null() == right.is_null()),
        _ => (left.is_known() && right.is_known()).then(|| left == right),
    }
}

fn arithmetic(operator: BinaryOperator, left: &Number, right: &Number) -> Value {
    let (a, b) = (left.decimal(), right.decimal());
    let result = match operator {
        BinaryOperator::Less => return Value::Bool(a < b),
        BinaryOperator::LessEq => return Value::Bool(a <= b),
        BinaryOperator::Greater => return Value::Bool(a > b),
        BinaryOperator::GreaterEq => return Value::Bool(a >= b),
        BinaryOperator::Plus => a + b,
        BinaryOperator::Minus => a - b,
        BinaryOperator::Mul => a * b,
        BinaryOperator::Mod if right.is_zero() => a.clone(),
        BinaryOperator::Mod => a % b,
        BinaryOperator::Div if !right.is_zero() => a / b,
        // Infinity.
        _ => return Value::Unknown,
    };
    // A quotient is cut off after 100 digits. Rounding a little sooner lets `100 / 3 * 3` be 100 again.
    let is_cut_off = operator != BinaryOperator::Div && result.fractional_digit_count() > 90;
    Number::new(if is_cut_off { result.with_prec(90).normalized() } else { result })
        .map_or(Value::Unknown, Value::Number)
}

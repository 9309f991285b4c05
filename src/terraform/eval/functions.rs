//! Calls the language's functions. One that is not here, or an argument that is unknown, gives unknown.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bigdecimal::RoundingMode;

use super::{Budget, collections, network, strings};
use crate::msg;
use crate::terraform::convert::convert;
use crate::terraform::number::Number;
use crate::terraform::types::Type;
use crate::terraform::value::{Entries, Value};
use crate::text::Message;

#[rustfmt::skip]
pub const FUNCTIONS: &[&str] = &[
    "abs", "alltrue", "anytrue", "base64decode", "base64encode", "can", "ceil", "chomp",
    "cidrhost", "cidrnetmask", "cidrsubnet", "coalesce", "coalescelist", "compact", "concat", "contains",
    "distinct", "element", "endswith", "flatten", "floor", "format", "index", "join",
    "jsondecode", "jsonencode", "keys", "length", "lookup", "lower", "max", "merge",
    "min", "nonsensitive", "one", "parseint", "pow", "range", "regex", "regexall",
    "replace", "reverse", "sensitive", "setintersection", "setsubtract", "setunion", "signum", "slice",
    "sort", "split", "startswith", "strcontains", "strrev", "substr", "sum", "tobool",
    "tolist", "tomap", "tonumber", "toset", "tostring", "trim", "trimprefix", "trimspace",
    "trimsuffix", "try", "upper", "values", "zipmap",
];

pub(super) enum Stop {
    Unknown,
    Error(Message),
}

pub(super) type Outcome<T = Value> = Result<T, Stop>;

type Family = fn(&str, &[Value], &Budget) -> Outcome;

impl From<Message> for Stop {
    fn from(message: Message) -> Stop {
        Stop::Error(message)
    }
}

pub(super) fn bad_argument() -> Stop {
    Stop::Error(msg!("eval-bad-argument"))
}

pub(super) fn call(name: &str, arguments: &[Value], budget: &Budget) -> Result<Value, Message> {
    // Each family answers "unknown" for a name that is not its own.
    let families: [Family; 4] = [collections::call, strings::call, scalars, network::call];
    let answer = families
        .iter()
        .map(|family| family(name, arguments, budget))
        .find(|outcome| !matches!(outcome, Err(Stop::Unknown)));
    match answer {
        Some(Ok(value)) => Ok(value),
        Some(Err(Stop::Error(message))) => Err(message),
        _ => Ok(Value::Unknown),
    }
}

/// The value as a given type, neither null nor unknown.
pub(super) fn typed(value: &Value, kind: &Type) -> Outcome {
    match convert(value, kind)? {
        Value::Null(_) => Err(msg!("eval-null").into()),
        converted if converted.is_opaque() => Err(Stop::Unknown),
        converted => Ok(converted),
    }
}

pub(super) fn string(value: &Value) -> Outcome<Arc<str>> {
    typed(value, &Type::String)?.text().ok_or(Stop::Unknown)
}

pub(super) fn number(value: &Value) -> Outcome<Number> {
    if let Value::Number(number) = typed(value, &Type::Number)? { Ok(number) } else { Err(Stop::Unknown) }
}

pub(super) fn whole(value: &Value) -> Outcome<i64> {
    number(value)?.whole().ok_or_else(bad_argument)
}

pub(super) fn items(value: &Value) -> Outcome<&[Value]> {
    typed(value, &Type::Any)?;
    value.items().ok_or_else(|| msg!("convert-mismatch", wanted = "list", found = value.kind_name()).into())
}

pub(super) fn entries(value: &Value) -> Outcome<&Entries> {
    typed(value, &Type::Any)?;
    value.entries().ok_or_else(|| msg!("convert-mismatch", wanted = "map", found = value.kind_name()).into())
}

pub(super) fn known(value: &Value) -> Outcome<&Value> {
    if value.is_known() { Ok(value) } else { Err(Stop::Unknown) }
}

fn scalars(name: &str, arguments: &[Value], _: &Budget) -> Outcome {
    let numbers = || arguments.iter().map(number).collect::<Outcome<Vec<Number>>>();
    let any = Arc::default;
    Ok(match (name, arguments) {
        ("tostring", [value]) => convert(value, &Type::String)?,
        ("tonumber", [value]) => convert(value, &Type::Number)?,
        ("tobool", [value]) => convert(value, &Type::Bool)?,
        ("tolist", [value]) => convert(value, &Type::List(any()))?,
        ("toset", [value]) => convert(value, &Type::Set(any()))?,
        ("tomap", [value]) => convert(value, &Type::Map(any()))?,
        ("nonsensitive" | "sensitive", [value]) => value.clone(),
        ("floor", [value]) => Value::Number(number(value)?.rounded(RoundingMode::Floor)),
        ("ceil", [value]) => Value::Number(number(value)?.rounded(RoundingMode::Ceiling)),
        ("abs", [value]) => Value::Number(Number::new(number(value)?.decimal().abs()).ok_or(Stop::Unknown)?),
        ("signum", [value]) => Value::Number(whole(value)?.signum().into()),
        ("min", _) => Value::Number(numbers()?.into_iter().min().ok_or_else(bad_argument)?),
        ("max", _) => Value::Number(numbers()?.into_iter().max().ok_or_else(bad_argument)?),
        ("pow", [base, exponent]) => {
            let power = number(base)?
                .whole()
                .zip(number(exponent)?.whole())
                .and_then(|(base, exponent)| base.checked_pow(exponent.try_into().ok()?));
            // Past this the engine's own answer is rounded.
            Value::Number(power.filter(|power| power.unsigned_abs() <= 1 << 53).ok_or(Stop::Unknown)?.into())
        }
        ("parseint", [text, base]) => {
            let base = u32::try_from(whole(base)?).ok().filter(|base| (2..=36).contains(base)).ok_or(Stop::Unknown)?;
            match i64::from_str_radix(known(text)?.as_str().ok_or_else(bad_argument)?, base) {
                Ok(parsed) => Value::Number(parsed.into()),
                Err(error)
                    if matches!(error.kind(), std::num::IntErrorKind::Empty | std::num::IntErrorKind::InvalidDigit) =>
                {
                    return Err(bad_argument());
                }
                Err(_) => Value::Unknown,
            }
        }
        ("base64encode", [text]) => STANDARD.encode(&*string(text)?).into(),
        ("base64decode", [text]) => match STANDARD.decode(string(text)?.replace(['\r', '\n'], "")) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| bad_argument())?.into(),
            Err(base64::DecodeError::InvalidLastSymbol { .. }) => Value::Unknown,
            Err(_) => return Err(bad_argument()),
        },
        ("jsonencode", [value]) => {
            let json = serde_json::to_string(known(value)?).map_err(|_| Stop::Unknown)?;
            ['<', '>', '&', '\u{2028}', '\u{2029}']
                .iter()
                .fold(json, |json, mark| json.replace(*mark, &format!("\\u{:04x}", u32::from(*mark))))
                .into()
        }
        ("jsondecode", [text]) => {
            let text = string(text)?;
            serde_json::from_str::<serde::de::IgnoredAny>(&text).map_err(|_| bad_argument())?;
            Value::of_json(&text)
        }
        _ => return Err(Stop::Unknown),
    })
}

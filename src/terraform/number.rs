//! Exact decimal numbers, of a size that arithmetic can afford.

use std::fmt;

use bigdecimal::{BigDecimal, RoundingMode, ToPrimitive, Zero};

/// Numbers with more digits than this, or further from the decimal point, are not computed with.
const DIGITS: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(Box<BigDecimal>);

#[derive(Debug, PartialEq, Eq)]
pub enum NumberError {
    NotANumber,
    /// The engine takes it, but it is infinite or too large for tflab.
    OutOfReach,
}

impl Number {
    pub fn new(decimal: BigDecimal) -> Option<Number> {
        (decimal.fractional_digit_count().unsigned_abs() <= DIGITS && decimal.digits() <= DIGITS)
            .then(|| Number(Box::new(decimal)))
    }

    /// Reads text as the engine converts a string: `007`, `+5`, `.5`, `5.` and `1e3`, with no spaces.
    pub fn parse(text: &str) -> Result<Number, NumberError> {
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let unsigned = |part| str::strip_prefix(part, ['+', '-']).unwrap_or(part);
        let (mantissa, exponent) = text.split_once(['e', 'E', 'p', 'P']).unwrap_or((text, "0"));
        let (whole, fraction) = unsigned(mantissa).split_once('.').unwrap_or((unsigned(mantissa), ""));
        if matches!(unsigned(text), "Inf" | "inf") {
            return Err(NumberError::OutOfReach);
        }
        if whole.len() + fraction.len() == 0
            || unsigned(exponent).is_empty()
            || ![whole, fraction, unsigned(exponent)].into_iter().all(digits)
        {
            return Err(NumberError::NotANumber);
        }
        if text.len() as u64 > DIGITS || text.contains(['p', 'P']) {
            return Err(NumberError::OutOfReach);
        }
        let sign = if text.starts_with('-') { "-" } else { "" };
        format!("{sign}0{whole}.{fraction}0e{exponent}")
            .parse()
            .ok()
            .and_then(Number::new)
            .ok_or(NumberError::OutOfReach)
    }

    pub fn decimal(&self) -> &BigDecimal {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn whole(&self) -> Option<i64> {
        self.0.is_integer().then(|| self.0.to_i64())?
    }

    pub fn rounded(&self, mode: RoundingMode) -> Number {
        Number(Box::new(self.0.with_scale_round(0, mode)))
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Number {
        Number(Box::new(number.into()))
    }
}

/// The shortest form without an exponent.
impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.normalized().write_plain_string(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_engines_forms() {
        for (text, shown) in
            [("007", "7"), ("+5", "5"), (".5", "0.5"), ("5.", "5"), ("1e3", "1000"), ("-1.10", "-1.1"), ("0.0", "0")]
        {
            assert_eq!(Number::parse(text).unwrap().to_string(), shown);
        }
        for text in ["", " 1", "1_000", "0x10", ".", "1e", "１"] {
            assert_eq!(Number::parse(text), Err(NumberError::NotANumber), "{text}");
        }
        assert_eq!(Number::parse("1e999999999"), Err(NumberError::OutOfReach));
    }
}

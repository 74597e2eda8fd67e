//! Values as PICT compares them.

use std::cmp::Ordering;

use crate::expr::Relation;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Scalar {
    Number(f64),
    /// Folded by [`PictSyntax::fold`](super::PictSyntax::fold).
    Text(String),
}

impl Scalar {
    pub fn relates(&self, relation: Relation, other: &Scalar) -> bool {
        let ordering: Option<Ordering> = match (self, other) {
            (Scalar::Number(left), Scalar::Number(right)) => left.partial_cmp(right),
            (Scalar::Text(left), Scalar::Text(right)) => Some(left.cmp(right)),
            _ => None,
        };
        ordering.map_or(relation == Relation::Unequal, |ordering| relation.accepts(ordering))
    }

    pub fn is_like(&self, pattern: &Scalar) -> bool {
        match (self, pattern) {
            (Scalar::Text(text), Scalar::Text(pattern)) => {
                wildmatch::WildMatch::new(pattern).matches(text)
            }
            _ => false,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Scalar::Text(text) => Some(text),
            Scalar::Number(_) => None,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Scalar::Number(_))
    }
}

/// The number, if C's `strtod` would read the whole text as one.
pub(super) fn strtod(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let magnitude = hexadecimal(text.strip_prefix(['+', '-']).unwrap_or(text))?;
        Some(if text.starts_with('-') { -magnitude } else { magnitude })
    })
}

fn hexadecimal(text: &str) -> Option<f64> {
    let text = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut digits = whole.chars().chain(fraction.chars());
    let mantissa = digits.try_fold(0.0, |sum, c| Some(sum * 16.0 + f64::from(c.to_digit(16)?)))?;
    let doublings = i64::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i64;
    let factor = if doublings < 0 { 0.5 } else { 2.0 };
    Some((0..doublings.abs()).fold(mantissa, |number, _| number * factor))
}

#[cfg(test)]
mod tests {
    use super::strtod;

    #[test]
    fn numbers_are_what_strtod_reads_whole() {
        let numbers = [("1e3", 1000.0), ("-0x10", -16.0), ("0x1.8p1", 3.0), (".5", 0.5)];
        for (text, number) in numbers.into_iter().chain([("+INF", f64::INFINITY)]) {
            assert_eq!(strtod(text), Some(number), "{text}");
        }
        for text in ["", "0x", "1e", "1,5", "1 2", "--1", "0x1p", "1_0"] {
            assert_eq!(strtod(text), None, "{text}");
        }
    }
}

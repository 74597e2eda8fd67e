//! What unquoted text means in the core schema of YAML 1.2 (section 10.3.2).

use crate::error::{Notes, Span};
use crate::read::node::Data;

/// Gives nothing for a string. Numbers keep their digits, in JSON's notation.
pub(super) fn resolve(text: &str, span: Span, notes: &mut Notes) -> Option<Data> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        ".nan" | ".NaN" | ".NAN" => Data::Number(text.into()),
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => Data::Number(text.into()),
        _ => {
            let number = in_radix(text, "0x", 16).or_else(|| in_radix(text, "0o", 8));
            let number = number.or_else(|| decimal(text.starts_with('-'), unsigned))?;
            if unsigned.len() > 1 && unsigned.starts_with('0') && is_digits(unsigned) {
                let message = format!("`{text}` is read as the number {number}");
                notes.warn(span, message, "quote it if it is text, or else drop the leading zero");
            }
            Data::Number(number)
        }
    })
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// One that is too long for any integer, such as a hash, stays text.
fn in_radix(text: &str, prefix: &str, radix: u32) -> Option<String> {
    let digits = text.strip_prefix(prefix).filter(|digits| !digits.starts_with('+'))?;
    Some(u128::from_str_radix(digits, radix).ok()?.to_string())
}

fn decimal(is_negative: bool, unsigned: &str) -> Option<String> {
    let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let power = exponent.get(1..).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
    let is_number = whole.len() + fraction.len() > 0
        && is_digits(whole)
        && is_digits(fraction)
        && power.is_none_or(|power| !power.is_empty() && is_digits(power));
    is_number.then(|| {
        let sign = if is_negative { "-" } else { "" };
        let whole = Some(whole.trim_start_matches('0')).filter(|rest| !rest.is_empty());
        let point = if fraction.is_empty() { "" } else { "." };
        format!("{sign}{}{point}{fraction}{exponent}", whole.unwrap_or("0"))
    })
}

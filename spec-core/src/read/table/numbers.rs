//! Numbers as spreadsheets write them, with either decimal mark and with grouped digits.

use super::ambiguity::Ambiguity;
use crate::value::Number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// The mark that this text can only have been written with.
pub(super) fn shown_mark(text: &str) -> Option<DecimalMark> {
    match (with_mark(text, DecimalMark::Point), with_mark(text, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// Whether the text is a number with either mark. No spreadsheet writes one as `007` or `+49 301`.
pub(super) fn is_quantity(text: &str) -> bool {
    let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..]);
    !is_code
        && with_mark(text, DecimalMark::Point).or(with_mark(text, DecimalMark::Comma)).is_some()
}

/// `1.234` has a decimal point unless the table shows otherwise, but `1,234` is in doubt.
pub(super) fn read(
    text: &str,
    mark: Option<DecimalMark>,
    is_whole: bool,
) -> Result<Option<Number>, Ambiguity> {
    match (with_mark(text, DecimalMark::Point), with_mark(text, DecimalMark::Comma), mark) {
        (_, Some(number), Some(DecimalMark::Comma)) => Ok(Some(number)),
        (Some(grouped), Some(fraction), None) if text.contains(',') && !is_whole => {
            Err(Ambiguity {
                readings: format!("{grouped} or {fraction}"),
                fix: "write it with a decimal point, and no mark between thousands",
            })
        }
        (point, comma, _) => Ok(point.or(comma)),
    }
}

fn with_mark(text: &str, mark: DecimalMark) -> Option<Number> {
    let (mark, other) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let groups: Vec<&str> = whole.split([other, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = |first: &str, rest: &[&str]| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.iter().all(|group| group.len() == 3)
    };
    let (first, rest) = groups.split_first()?;
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark)
        || !(rest.is_empty() || is_grouped(first, rest))
    {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    Number::parse(&format!("{sign}{}{point}{fraction}", groups.concat()))
}

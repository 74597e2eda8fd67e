//! Keeps a spreadsheet from taking any part of a cell for a formula.
//!
//! A spreadsheet cuts lines at the separator of its own locale, and honours a quote only at the
//! start of a piece. So `1,"x;=1+1"` may well become `1,"x` and the formula `=1+1"`. Quoting is no
//! guard, and such a sign is written as a JSON escape instead.

use crate::value::{Number, quote};

const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The text itself, or a JSON string where it could be taken for one, or for a formula.
pub(crate) fn inert(text: &str) -> String {
    if is_inert(text) && !text.starts_with('"') { text.to_owned() } else { defuse(&quote(text)) }
}

/// Whether the text can stand in a cell as it is.
pub(super) fn is_inert(text: &str) -> bool {
    let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let is_number = text.starts_with('-') && Number::parse(text).is_some();
    (is_number || !text.starts_with(SIGNS))
        && !text.split(SEPARATORS).skip(1).any(starts_formula)
        // The next cell would start a piece.
        && !text.ends_with(SEPARATORS)
        && text.trim() == text
        && !text.contains(breaks_line)
}

/// Whether a cell that is written without quotes could run as a formula. A number or an option,
/// such as `-O2` or `--jobs=4`, calls nothing.
pub(crate) fn could_run(cell: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "-+_.=:/".contains(c);
    let is_option = cell.starts_with(['-', '+']) && cell.chars().all(is_plain);
    !is_option && cell.split(SEPARATORS).any(starts_formula)
}

/// The same JSON, in whose strings no sign follows a separator.
pub(crate) fn defuse(json: &str) -> String {
    let mut defused = String::with_capacity(json.len());
    let (mut is_in_string, mut is_escaped, mut starts_piece) = (false, false, false);
    for character in json.chars() {
        if is_in_string && starts_piece && SIGNS.contains(&character) {
            defused += &format!("\\u{:04x}", u32::from(character));
        } else {
            defused.push(character);
        }
        starts_piece = SEPARATORS.contains(&character) || (starts_piece && is_padding(character));
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
    }
    defused
}

fn starts_formula(piece: &str) -> bool {
    piece.trim_start_matches(is_padding).starts_with(SIGNS)
}

/// What a spreadsheet may drop from the start of a piece.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '"'
}

//! Writes text as string literals that a person can read.

/// A repetition that covers fewer characters is clearer written out.
const SHORTEST_RUN: usize = 40;
const LONGEST_UNIT: usize = 32;

/// A text that is repeated `count` times.
#[derive(Debug, PartialEq)]
pub(crate) struct Piece {
    pub text: String,
    pub count: usize,
}

/// Splits a text into its long repetitions and what lies between them. There is at least one piece.
pub(crate) fn pieces(text: &str) -> Vec<Piece> {
    let chars: Vec<char> = text.chars().collect();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut rest = &chars[..];
    while let Some(&first) = rest.first() {
        let (unit, count) = leading_run(rest).unwrap_or((&rest[..1], 1));
        match pieces.last_mut() {
            Some(last) if last.count == 1 && count == 1 => last.text.push(first),
            _ => pieces.push(Piece { text: unit.iter().collect(), count }),
        }
        rest = &rest[unit.len() * count..];
    }
    if pieces.is_empty() {
        pieces.push(Piece { text: String::new(), count: 1 });
    }
    pieces
}

fn leading_run(chars: &[char]) -> Option<(&[char], usize)> {
    (1..=LONGEST_UNIT.min(chars.len() / 3)).find_map(|length| {
        let unit = &chars[..length];
        let count = chars.chunks(length).take_while(|chunk| *chunk == unit).count();
        (count > 2 && count * length >= SHORTEST_RUN).then_some((unit, count))
    })
}

/// The quote that needs no escapes, in a language that has both.
pub(crate) fn plainest_quote(text: &str) -> char {
    if text.contains('"') && !text.contains('\'') { '\'' } else { '"' }
}

/// A literal on one line. `code_point` writes the escape for a character that cannot be seen.
pub(crate) fn escape(text: &str, quote: char, code_point: fn(u32) -> String) -> String {
    let mut literal = String::from(quote);
    for c in text.chars() {
        match c {
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            _ if c == quote || c == '\\' => literal.extend(['\\', c]),
            _ if is_invisible(c) => literal.push_str(&code_point(c.into())),
            _ => literal.push(c),
        }
    }
    literal.push(quote);
    literal
}

/// The escape for a character in JavaScript and in Rust.
pub(crate) fn in_braces(code: u32) -> String {
    format!("\\u{{{code:x}}}")
}

/// A Python literal with the quotes that need the fewest escapes.
pub(crate) fn python_quote(text: &str) -> String {
    python_string(text, plainest_quote(text))
}

/// A Python literal on one line that holds exactly this text, between these quotes.
pub fn python_string(text: &str, quote: char) -> String {
    escape(text, quote, |code| match code {
        ..=0xffff => format!("\\u{code:04x}"),
        _ => format!("\\U{code:08x}"),
    })
}

/// Controls, odd spaces and direction marks, which hide from reviewers and which linters refuse.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
        || matches!(c, '\u{fff9}'..='\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_add_up_to_the_text() {
        let mixed = format!("x{}@{}a", "a".repeat(10_000), "名b".repeat(50));
        for (text, count) in [("", 1), ("aaaa", 1), (&mixed, 5)] {
            let pieces = pieces(text);
            assert_eq!(pieces.len(), count);
            let joined: String = pieces.iter().map(|each| each.text.repeat(each.count)).collect();
            assert_eq!(joined, text);
        }
    }
}

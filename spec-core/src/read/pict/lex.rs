//! Splits the constraints into tokens.

use super::lines::{Piece, strip_keyword};
use crate::error::Span;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    /// A keyword in capitals, an operator or a bracket.
    Sign(&'static str),
    /// A name in square brackets, or the argument of a function.
    Name(String),
    Text(String),
    Number(f64),
    /// Anything else. The parser says what is wrong with it.
    Stray,
    End,
}

/// A longer spelling comes before its own start. As in PICT, a keyword needs no space after it.
const SIGNS: [&str; 22] = [
    "IF",
    "THEN",
    "ELSE",
    "AND",
    "OR",
    "NOT",
    "IN",
    "LIKE",
    "<>",
    "<=",
    ">=",
    "<",
    ">",
    "=",
    ";",
    "(",
    ")",
    "{",
    "}",
    ",",
    "ISNEGATIVE",
    "ISPOSITIVE",
];

/// The tokens of the lines, which are joined with nothing between, ending in [`Token::End`].
pub(super) fn tokens(lines: &[Piece]) -> Vec<(Token, Span)> {
    let mut joined = String::new();
    let mut starts = Vec::with_capacity(lines.len());
    for line in lines {
        starts.push(joined.len());
        joined += line.text;
    }
    let place = |offset: usize| {
        let line = starts.partition_point(|&start| start <= offset) - 1;
        lines[line].start + offset - starts[line]
    };
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    let mut rest = joined.trim_start();
    while !rest.is_empty() {
        let is_argument = matches!(
            tokens[..],
            [.., (Token::Sign("ISNEGATIVE" | "ISPOSITIVE"), _), (Token::Sign("("), _)]
        );
        let (token, mut length) =
            is_argument.then(|| argument(rest)).flatten().unwrap_or_else(|| next_token(rest));
        let start = joined.len() - rest.len();
        // A misplaced comment is one mistake, whatever it holds.
        if rest.starts_with('#') {
            let next_line = starts.get(starts.partition_point(|&line| line <= start));
            length = next_line.map_or(rest.len(), |next| next - start);
        }
        tokens.push((token, Span::from(place(start)..place(start + length - 1) + 1)));
        rest = rest[length..].trim_start();
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, Span::from(end..end)));
    tokens
}

/// The bare name in `IsNegative(Name)`.
fn argument(text: &str) -> Option<(Token, usize)> {
    let name = text[..text.find([')', ';']).unwrap_or(text.len())].trim_end();
    (!name.is_empty() && !name.starts_with('[')).then(|| (Token::Name(name.into()), name.len()))
}

/// The first token of a text that has one, and its length.
fn next_token(text: &str) -> (Token, usize) {
    let enclosed = match text.as_bytes()[0] {
        b'[' => Some(enclosed(text, ']', Token::Name)),
        b'"' => Some(enclosed(text, '"', Token::Text)),
        _ => None,
    };
    enclosed.or_else(|| number(text)).or_else(|| sign(text)).unwrap_or_else(|| {
        let word = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len());
        (Token::Stray, word.max(text.ceil_char_boundary(1)))
    })
}

/// A backslash escapes itself, `"` and `]`. Any other stays, where PICT would refuse it.
fn enclosed(text: &str, close: char, token: fn(String) -> Token) -> (Token, usize) {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        if character == close {
            return (token(content), at + 1);
        }
        let escaped = characters.next_if(|&(_, c)| character == '\\' && "\\\"]".contains(c));
        content.push(escaped.map_or(character, |(_, c)| c));
    }
    (Token::Stray, text.len())
}

fn number(text: &str) -> Option<(Token, usize)> {
    use winnow::Parser;
    use winnow::ascii::{digit0, digit1, hex_digit1};
    use winnow::combinator::{alt, opt};
    use winnow::token::one_of;

    let sign = || opt(one_of::<_, _, winnow::error::EmptyError>(['+', '-']));
    let hexadecimal = ('0', one_of(['x', 'X']), hex_digit1).void();
    let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
    let decimal = (digits, opt((one_of(['e', 'E']), sign(), digit1))).void();
    let (_, written) = (sign(), alt((hexadecimal, decimal))).take().parse_peek(text).ok()?;
    Some((Token::Number(super::scalar::strtod(written)?), written.len()))
}

fn sign(text: &str) -> Option<(Token, usize)> {
    let sign = SIGNS.into_iter().find(|sign| strip_keyword(text, sign).is_some())?;
    Some((Token::Sign(sign), sign.len()))
}

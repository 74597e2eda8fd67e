//! Splits an expression into tokens.

use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated};
use winnow::error::EmptyError;
use winnow::stream::Location;
use winnow::token::{any, none_of, one_of, take_till, take_while};
use winnow::{LocatingSlice, Parser};

use crate::error::{Note, Span};
use crate::value::{Number, Value};

type Input<'a> = LocatingSlice<&'a str>;
type Lexed<T> = Result<T, EmptyError>;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Literal(Value),
    Name(String),
    /// A name after `].`.
    Field(String),
    /// An operator, a bracket or a keyword.
    Sign(&'static str),
    End,
}

/// Each spelling with its meaning. A longer one comes before its own start.
const SIGNS: [(&str, &str); 19] = [
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("&&", "and"),
    ("||", "or"),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    (",", ","),
];

pub(super) const KEYWORDS: [&str; 7] = ["and", "or", "not", "in", "if", "then", "else"];

/// The tokens, ending in [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Note> {
    let mut input = Input::new(text);
    let mut tokens = Vec::new();
    loop {
        let _: Lexed<_> = multispace0(&mut input);
        let start = input.current_token_start();
        if start == text.len() {
            tokens.push((Token::End, Span::from(start..start)));
            return Ok(tokens);
        }
        let token = match tokens.last() {
            Some((Token::Sign("]"), _)) if input.starts_with('.') => {
                preceded('.', path).map(Token::Field).parse_next(&mut input)
            }
            _ => alt((number, string('\''), string('"'), word, sign)).parse_next(&mut input),
        };
        let token = token.map_err(|EmptyError| unreadable(text, start))?;
        tokens.push((token, Span::from(start..input.current_token_start())));
    }
}

fn unreadable(text: &str, start: usize) -> Note {
    let first = text[start..].chars().next().unwrap_or_default();
    let span = Span::from(start..start + first.len_utf8());
    let hint = match first {
        '\'' | '"' | '`' => {
            return Note::error(span, "this quote is never closed", format!("end it with {first}"));
        }
        '0'..='9' => {
            let hint =
                "numbers have up to 38 digits; a name that starts with one goes in backticks";
            return Note::error(span, "this is not a number that Casewise can hold", hint);
        }
        '=' => "compare with `==`, `!=`, `<=` or `>=`",
        '&' => "write `and`",
        '|' => "write `or`",
        '?' | ':' => "write `if a then b else c`",
        '.' => "write `0.5` for a half, and `len(x)` for a length",
        '‘' | '’' | '“' | '”' => "strings take straight quotes: 'text'",
        _ => "a name with such a character goes in backticks: `first-name`",
    };
    Note::error(span, format!("`{first}` has no meaning in an expression"), hint)
}

fn number(input: &mut Input) -> Lexed<Token> {
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    let digits = (digit1, opt(('.', digit1)), opt(exponent), take_while(0.., is_name_part)).take();
    digits.verify_map(Number::parse).map(|n| Token::Literal(Value::Number(n))).parse_next(input)
}

/// A backslash escapes the quote and itself. Any other stays, so that `'\d+'` is a pattern.
fn string<'a>(quote: char) -> impl Parser<Input<'a>, Token, EmptyError> {
    let character = alt((preceded('\\', one_of([quote, '\\'])), none_of(quote)));
    delimited(quote, repeat(0.., character), any).map(|text| Token::Literal(Value::String(text)))
}

pub(super) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Names with dots between them.
fn path(input: &mut Input) -> Lexed<String> {
    let plain = take_while(1.., is_name_part);
    let plain = plain.verify(|name: &str| !name.starts_with(|c: char| c.is_ascii_digit()));
    let quoted = repeat(0.., alt((take_till(1.., '`'), "``"))).map(|()| ()).take();
    let segment = alt((plain, delimited('`', quoted, '`')));
    let segments: Vec<&str> = separated(1.., segment, '.').parse_next(input)?;
    Ok(segments.join(".").replace("``", "`"))
}

fn word(input: &mut Input) -> Lexed<Token> {
    let (name, written) = path.with_taken().parse_next(input)?;
    Ok(match written {
        "true" => Token::Literal(Value::Bool(true)),
        "false" => Token::Literal(Value::Bool(false)),
        "null" => Token::Literal(Value::Null),
        _ => match KEYWORDS.into_iter().find(|&keyword| keyword == written) {
            Some(keyword) => Token::Sign(keyword),
            None => Token::Name(name),
        },
    })
}

fn sign(input: &mut Input) -> Lexed<Token> {
    let found = SIGNS.into_iter().find(|(spelling, _)| input.starts_with(spelling));
    let (spelling, meaning) = found.ok_or(EmptyError)?;
    spelling.value(Token::Sign(meaning)).parse_next(input)
}

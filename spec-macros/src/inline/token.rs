//! What stands for a Rust expression in a spec: its value where that can be read, else its text.

use casewise::Value;
use casewise::emit::macro_support::{Shape, Sources};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, ExprPath, Lit, Token, UnOp};

/// Without parentheses, and the invisible ones of a `macro_rules!`.
pub(super) fn bare(expression: &Expr) -> &Expr {
    match expression {
        Expr::Group(group) => bare(&group.expr),
        Expr::Paren(paren) => bare(&paren.expr),
        _ => expression,
    }
}

/// The value of a literal, of a list of them, or of integer arithmetic such as `u64::MAX - 1`.
pub(super) fn constant(expression: &Expr) -> Option<Value> {
    let all = |items: &Punctuated<Expr, Token![,]>| {
        items.iter().map(constant).collect::<Option<_>>().map(Value::Array)
    };
    match bare(expression) {
        Expr::Lit(written) => literal(&written.lit),
        Expr::Path(path) => number_named(path),
        Expr::Reference(reference) => constant(&reference.expr),
        Expr::Array(list) => all(&list.elems),
        Expr::Tuple(tuple) => all(&tuple.elems),
        Expr::Macro(call) if call.mac.path.is_ident("vec") => {
            all(&call.mac.parse_body_with(Punctuated::parse_terminated).ok()?)
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => match constant(&unary.expr)? {
            Value::Number(_) => match bare(&unary.expr) {
                Expr::Lit(written) => format!("-{}", digits(&written.lit)?).parse().ok(),
                other => format!("-{}", constant(other)?).replace("--", "").parse().ok(),
            },
            other => (other == f64::INFINITY.into()).then(|| f64::NEG_INFINITY.into()),
        },
        Expr::Binary(binary) => {
            let (left, right) = (integer(&binary.left)?, integer(&binary.right)?);
            let result = match binary.op {
                BinOp::Add(_) => left.checked_add(right),
                BinOp::Sub(_) => left.checked_sub(right),
                BinOp::Mul(_) => left.checked_mul(right),
                BinOp::Shl(_) => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
                _ => None,
            };
            result.map(Value::from)
        }
        _ => None,
    }
}

pub(super) fn integer(expression: &Expr) -> Option<i128> {
    match constant(expression)? {
        Value::Number(number) => number.as_i128(),
        _ => None,
    }
}

pub(super) fn literal(written: &Lit) -> Option<Value> {
    match written {
        Lit::Str(text) => Some(text.value().into()),
        Lit::Char(letter) => Some(letter.value().to_string().into()),
        Lit::Bool(truth) => Some(truth.value.into()),
        _ => digits(written)?.parse().ok(),
    }
}

fn digits(written: &Lit) -> Option<String> {
    match written {
        Lit::Int(number) => Some(number.base10_digits().into()),
        Lit::Float(number) => Some(format!("{:?}", number.base10_parse::<f64>().ok()?)),
        _ => None,
    }
}

/// Such as `u8::MAX` and `f64::NAN`.
fn number_named(path: &ExprPath) -> Option<Value> {
    let mut words = path.path.segments.iter().rev().map(|segment| &segment.ident);
    let (name, owner) = (words.next()?.to_string(), words.next()?);
    let [least, greatest] = Shape::of(owner.to_token_stream(), &Sources::default()).edges()?;
    match &*name {
        "MIN" => Some(least),
        "MAX" => Some(greatest),
        "NAN" => Some(f64::NAN.into()),
        "INFINITY" => Some(f64::INFINITY.into()),
        "NEG_INFINITY" => Some(f64::NEG_INFINITY.into()),
        _ => None,
    }
}

/// The last word of a path such as `Mode::Strict`.
pub(super) fn name(expression: &Expr) -> Option<String> {
    match bare(expression) {
        Expr::Path(path) => Some(path.path.segments.last()?.ident.to_string()),
        Expr::Reference(reference) => name(&reference.expr),
        _ => None,
    }
}

/// The expression's text. Ids are made of it, so it does not depend on how the expression is laid
/// out, nor on how a compiler prints tokens.
pub(super) fn spelling(expression: &Expr) -> String {
    let mut text = String::new();
    spell(bare(expression).to_token_stream(), &mut text);
    text
}

fn spell(tokens: TokenStream, text: &mut String) {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '"';
    for token in tokens {
        let TokenTree::Group(group) = token else {
            let word = token.to_string();
            if text.ends_with(',') || (text.ends_with(is_in_word) && word.starts_with(is_in_word)) {
                text.push(' ');
            }
            *text += &word;
            continue;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::None => ("", ""),
        };
        *text += if text.ends_with(',') { " " } else { "" };
        *text += open;
        spell(group.stream(), text);
        text.truncate(text.trim_end_matches(',').len());
        *text += close;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_can_be_read_is_its_json() {
        for (rust, json) in [
            ("0x10_u8", "16"),
            ("-0.0", "-0.0"),
            ("1.", "1"),
            ("-i8::MAX", "-127"),
            ("u64::MAX - 1", "18446744073709551614"),
            ("u128::MAX", "340282366920938463463374607431768211455"),
            ("1 << 10", "1024"),
            ("-f32::INFINITY", r#""-Infinity""#),
            ("&[('a', true)]", r#"[["a", true]]"#),
            (r##"vec![r#"a"b"#]"##, r#"["a\"b"]"#),
        ] {
            assert_eq!(constant(&syn::parse_str(rust).unwrap()), json.parse().ok(), "{rust}");
        }
        for rust in ["LIMIT", "Duration::MAX", "[1, n]", "1 << 200", "7 / 2"] {
            assert_eq!(constant(&syn::parse_str(rust).unwrap()), None, "{rust}");
        }
    }

    #[test]
    fn a_spelling_ignores_the_layout() {
        let spelt = |rust| spelling(&syn::parse_str(rust).unwrap());
        assert_eq!(spelt("Point :: new ( 1 ,\n(2,3), )"), "Point::new(1, (2, 3))");
        assert_eq!(spelt("n as u8"), "n as u8");
    }
}

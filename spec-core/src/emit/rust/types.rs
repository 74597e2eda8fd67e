//! What can be told of a Rust type from the way that it is written.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::sources::Sources;
use super::tokens::{is_punct, outside_angles};

/// How many aliases may lead to each other. It ends a circle of them.
const DEEPEST: usize = 8;

/// As much of a type as it takes to write a value of it.
#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Integer {
        is_signed: bool,
        bits: u32,
    },
    Float {
        is_single: bool,
    },
    NonZero(Box<Type>),
    Bool,
    Char,
    Str,
    String,
    Unit,
    Option(Box<Type>),
    Slice(Box<Type>),
    Vec(Box<Type>),
    Reference(Borrow, Box<Type>),
    /// Its value and its error.
    Result(Box<Type>, Box<Type>),
    /// `serde_json::Value`.
    Json,
    /// A struct or an enum of the user's workspace, with any [names](Sources::plain_variants).
    Declared(Vec<String>),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Borrow {
    Shared,
    Static,
    Mutable,
}

impl Type {
    /// An alias such as `type Count = u8` is looked up in `sources`.
    pub fn of(ty: TokenStream, sources: &Sources) -> Type {
        Type::read(&Vec::from_iter(ty), sources, 0)
    }

    fn read(tokens: &[TokenTree], sources: &Sources, depth: usize) -> Type {
        let read = |tokens: &[TokenTree]| Box::new(Type::read(tokens, sources, depth));
        match tokens {
            [] => Type::Unit,
            [first, rest @ ..] if is_punct(first, '&') => {
                let (borrow, rest) = read_borrow(rest);
                Type::Reference(borrow, read(rest))
            }
            [TokenTree::Group(group)] => {
                let inner = Vec::from_iter(group.stream());
                let has = |sign| inner.iter().any(|it| is_punct(it, sign));
                match group.delimiter() {
                    _ if has(';') => Type::Unknown,
                    Delimiter::Bracket => Type::Slice(read(&inner)),
                    Delimiter::Parenthesis if has(',') => Type::Unknown,
                    _ => *read(&inner),
                }
            }
            [first, bounds @ ..] if first.to_string() == "impl" && takes_text(bounds) => {
                Type::Reference(Borrow::Static, Type::Str.into())
            }
            [first, ..] if ["impl", "dyn"].contains(&&*first.to_string()) => Type::Unknown,
            _ => match tokens.iter().position(|token| is_punct(token, '<')) {
                Some(at @ 1..) => {
                    let inner = &tokens[at + 1..(tokens.len() - 1).max(at + 1)];
                    let comma = outside_angles(inner).find(|&at| is_punct(&inner[at], ','));
                    match (&*tokens[at - 1].to_string(), comma) {
                        ("Option", _) => Type::Option(read(inner)),
                        ("NonZero", _) => Type::NonZero(read(inner)),
                        ("Vec", _) => Type::Vec(read(inner)),
                        ("Result", None) => Type::Result(read(inner), Type::Unknown.into()),
                        ("Result", Some(at)) => {
                            Type::Result(read(&inner[..at]), read(&inner[at + 1..]))
                        }
                        _ => Type::Unknown,
                    }
                }
                Some(_) => Type::Unknown,
                None => Type::named(&tokens[tokens.len() - 1].to_string(), sources, depth),
            },
        }
    }

    fn named(name: &str, sources: &Sources, depth: usize) -> Type {
        if let Some(integer) =
            name.strip_prefix("NonZero").filter(|rest| rest.starts_with(['I', 'U']))
        {
            return Type::NonZero(Type::named(&integer.to_lowercase(), sources, depth).into());
        }
        let bits = name.strip_prefix(['i', 'u']).and_then(|bits| match bits {
            "size" => Some(64),
            "8" | "16" | "32" | "64" | "128" => bits.parse().ok(),
            _ => None,
        });
        match (name, bits) {
            (_, Some(bits)) => Type::Integer { is_signed: name.starts_with('i'), bits },
            ("f32" | "f64", _) => Type::Float { is_single: name == "f32" },
            ("bool", _) => Type::Bool,
            ("char", _) => Type::Char,
            ("str", _) => Type::Str,
            ("String", _) => Type::String,
            ("Value", _) => Type::Json,
            _ => match sources.alias(name).filter(|_| depth < DEEPEST) {
                Some(tokens) => Type::read(&tokens, sources, depth + 1),
                None if sources.declares(name) && !sources.has_item("type", name) => {
                    Type::Declared(sources.plain_variants(name).unwrap_or_default())
                }
                None => Type::Unknown,
            },
        }
    }

    /// The type behind any references.
    pub fn referent(&self) -> &Type {
        match self {
            Type::Reference(_, inner) => inner.referent(),
            _ => self,
        }
    }

    /// What is inside any references, options and lists.
    pub fn core(&self) -> &Type {
        match self.referent() {
            Type::Option(inner) | Type::Slice(inner) | Type::Vec(inner) => inner.core(),
            other => other,
        }
    }

    pub fn is_byte(&self) -> bool {
        *self == Type::Integer { is_signed: false, bits: 8 }
    }

    pub fn is_declared(&self) -> bool {
        matches!(self, Type::Declared(_))
    }

    /// False where that is not sure.
    pub fn is_debug(&self) -> bool {
        match self.core() {
            Type::Declared(variants) => !variants.is_empty(),
            other => !matches!(other, Type::Result(..) | Type::Json | Type::Unknown),
        }
    }
}

/// Whether the first of the bounds is one that a `&str` meets.
fn takes_text(bounds: &[TokenTree]) -> bool {
    let text: String = bounds.iter().map(ToString::to_string).collect();
    ["AsRef<str>", "AsRef<[u8]>", "Into<String>"].iter().any(|bound| text.starts_with(bound))
}

/// Reads the `'a mut` after an `&`.
fn read_borrow(tokens: &[TokenTree]) -> (Borrow, &[TokenTree]) {
    let (borrow, rest) = match tokens {
        [quote, lifetime, rest @ ..] if is_punct(quote, '\'') => {
            (if lifetime.to_string() == "static" { Borrow::Static } else { Borrow::Shared }, rest)
        }
        _ => (Borrow::Shared, tokens),
    };
    match rest {
        [word, rest @ ..] if word.to_string() == "mut" => (Borrow::Mutable, rest),
        _ => (borrow, rest),
    }
}

//! What can be told of a type from the way that it is written.

use casewise::Value;
use syn::{GenericArgument, PathArguments, ReturnType, Type};

pub(crate) enum Shape {
    Integer {
        min: i128,
        max: i128,
    },
    Float,
    Bool,
    Text,
    Unit,
    Option(Box<Shape>),
    List(Box<Shape>),
    /// `serde_json::Value`, whose `FromStr` would read a string as JSON.
    Json,
    /// Only the compiler knows.
    Other,
}

impl Shape {
    pub fn of(ty: &Type) -> Shape {
        let segment = match ty {
            Type::Group(group) => return Shape::of(&group.elem),
            Type::Paren(paren) => return Shape::of(&paren.elem),
            Type::Reference(reference) => return Shape::of(&reference.elem),
            Type::Slice(slice) => return Shape::List(Shape::of(&slice.elem).into()),
            Type::Tuple(tuple) if tuple.elems.is_empty() => return Shape::Unit,
            Type::Path(path) => path.path.segments.last(),
            _ => None,
        };
        let Some(segment) = segment else { return Shape::Other };
        let inner = match &segment.arguments {
            PathArguments::AngleBracketed(arguments) => match arguments.args.first() {
                Some(GenericArgument::Type(inner)) => Some(Box::new(Shape::of(inner))),
                _ => None,
            },
            _ => None,
        };
        let signed = |bits: u32| Shape::Integer {
            min: i128::MIN >> (128 - bits),
            max: i128::MAX >> (128 - bits),
        };
        let unsigned = |bits: u32| Shape::Integer { min: 0, max: i128::MAX >> (127 - bits) };
        match (&*segment.ident.to_string(), inner) {
            ("i8", _) => signed(8),
            ("i16", _) => signed(16),
            ("i32", _) => signed(32),
            ("i64" | "isize", _) => signed(64),
            ("i128", _) => signed(128),
            ("u8", _) => unsigned(8),
            ("u16", _) => unsigned(16),
            ("u32", _) => unsigned(32),
            ("u64" | "usize", _) => unsigned(64),
            ("u128", _) => unsigned(127),
            ("f32" | "f64", _) => Shape::Float,
            ("bool", _) => Shape::Bool,
            ("str" | "String", _) => Shape::Text,
            ("Value", _) => Shape::Json,
            ("Option", Some(inner)) => Shape::Option(inner),
            ("Vec", Some(inner)) => Shape::List(inner),
            _ => Shape::Other,
        }
    }

    pub fn of_result(output: &ReturnType) -> Shape {
        match output {
            ReturnType::Default => Shape::Unit,
            ReturnType::Type(_, ty) => Shape::of(ty),
        }
    }

    /// What is inside any options and lists.
    pub fn core(&self) -> &Shape {
        match self {
            Shape::Option(inner) | Shape::List(inner) => inner.core(),
            _ => self,
        }
    }

    /// Whether the type has one value for both null and absent, and the cell would become it.
    pub fn confuses_with_null(&self, cell: Option<&Value>) -> bool {
        match self {
            Shape::Option(inner) => !matches!(**inner, Shape::Option(_)),
            Shape::Json | Shape::Other => cell.is_none(),
            _ => false,
        }
    }

    /// False only where the type surely cannot hold the value, or its absence.
    pub fn may_hold(&self, cell: Option<&Value>, numbers_are_text: bool) -> bool {
        match (self, cell) {
            (Shape::Other | Shape::Json, _) | (Shape::Option(_), None | Some(Value::Null)) => true,
            (Shape::Option(inner), _) => inner.may_hold(cell, numbers_are_text),
            (Shape::List(inner), Some(Value::Array(items))) => {
                items.iter().all(|item| inner.may_hold(Some(item), numbers_are_text))
            }
            (Shape::Integer { min, max }, Some(Value::Number(number))) => {
                number.as_i128().is_some_and(|whole| (*min..=*max).contains(&whole))
            }
            (Shape::Text, Some(Value::Number(_))) => numbers_are_text,
            (Shape::Float, Some(Value::Number(_)))
            | (Shape::Bool, Some(Value::Bool(_)))
            | (Shape::Text, Some(Value::String(_))) => true,
            _ => false,
        }
    }
}

//! Rust's types.

use crate::module::Type;
use crate::parse::syntax::Syntax;

/// `HashMap` of `&std::collections::HashMap<K, V>`.
pub fn bare_name(ty: Syntax<'_>) -> &str {
    ty.field("type").or(ty.field("name")).map_or(ty.text(), bare_name)
}

pub fn read_type(ty: Syntax) -> Type {
    let part = |name: &str| ty.field(name).map_or(Type::Unknown, read_type);
    match ty.kind() {
        "reference_type" => part("type"),
        "array_type" => match ty.field("length").map(|it| it.text().parse().ok()) {
            None => Type::list(part("element")),
            Some(None) => Type::Named(ty.text().into()),
            Some(size) => Type::List(part("element").into(), size).made_by("array"),
        },
        "tuple_type" => {
            Type::Tuple(ty.children().into_iter().map(read_type).collect()).made_by("tuple")
        }
        "generic_type" => {
            let mut arguments = ty.field("type_arguments").map_or_else(Vec::new, Syntax::children);
            arguments.retain(|it| it.kind() != "lifetime");
            named(bare_name(ty), &arguments)
        }
        "abstract_type" if ty.field("trait").is_some_and(is_met_by_text) => Type::Text,
        "primitive_type" | "type_identifier" | "scoped_type_identifier" => {
            named(bare_name(ty), &[])
        }
        _ => Type::Named(ty.text().into()),
    }
}

/// Whether the type is a parameter of the function that takes text, as `T: AsRef<str>` does.
pub fn is_any_text(ty: Syntax, function: Syntax) -> bool {
    let clauses =
        function.field("type_parameters").into_iter().chain(function.child("where_clause"));
    let is_own = |it: &Syntax| it.first().is_some_and(|name| name.text() == ty.text());
    let own = clauses.flat_map(Syntax::children).filter(is_own);
    own.filter_map(|it| it.field("bounds")?.first()).any(is_met_by_text)
}

fn is_met_by_text(bound: Syntax) -> bool {
    matches!(bound.text(), "AsRef<str>" | "AsRef<[u8]>" | "Into<String>")
}

fn named(name: &str, arguments: &[Syntax]) -> Type {
    let argument = |at: usize| arguments.get(at).copied().map_or(Type::Unknown, read_type);
    match name {
        "bool" => Type::Bool,
        "u8" => Type::Integer(Some(0), Some(u8::MAX.into())),
        "i8" => Type::Integer(Some(i8::MIN.into()), Some(i8::MAX.into())),
        "u16" => Type::Integer(Some(0), Some(u16::MAX.into())),
        "i16" => Type::Integer(Some(i16::MIN.into()), Some(i16::MAX.into())),
        "u32" | "u64" | "u128" | "usize" => Type::Integer(Some(0), None),
        "i32" | "i64" | "i128" | "isize" => Type::INTEGER,
        "f32" | "f64" => Type::Float,
        "Decimal" => Type::Decimal,
        "str" | "String" => Type::Text,
        "char" => Type::Char.made_by("char"),
        "NaiveDate" => Type::Moment("date"),
        "Option" => Type::Union(vec![argument(0), Type::null()]),
        "Vec" => Type::list(argument(0)),
        "VecDeque" | "HashSet" | "BTreeSet" | "BinaryHeap" => {
            Type::list(argument(0)).made_by("collect")
        }
        "HashMap" | "BTreeMap" => {
            let entry = Type::Tuple(vec![argument(0), argument(1)]).made_by("tuple");
            Type::list(entry).made_by("collect")
        }
        _ if name.starts_with("NonZero") => Type::Integer(Some(1), None),
        _ => Type::Named(name.into()),
    }
}

//! TypeScript's types, also where JSDoc gives them.

use super::code::lower;
use crate::module::{Language, Module, Parameter, Type};
use crate::parse::syntax::{self, Syntax};

pub fn read_type(ty: Syntax) -> Type {
    let inner = || ty.first().map_or(Type::Unknown, read_type);
    let all = || ty.children().into_iter().map(read_type).collect();
    match ty.kind() {
        "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" => inner(),
        "array_type" => Type::list(inner()),
        "tuple_type" => Type::Tuple(all()),
        "union_type" => Type::Union(all()),
        "literal_type" if ty.text() == "undefined" => Type::Named("undefined".into()),
        "literal_type" => {
            let value = Module::new(Language::TypeScript).value(&ty.inner(lower));
            value.map_or(Type::Unknown, |value| Type::Listed(vec![value]))
        }
        "template_literal_type" => Type::Text,
        "object_type" => match ty.child("index_signature").and_then(|it| it.field("type")) {
            Some(value) => Type::Map(read_type(value).into()),
            None => Type::Record(fields(ty)),
        },
        "required_parameter" | "optional_parameter" => {
            ty.field("type").map_or(Type::Unknown, read_type)
        }
        "generic_type" => {
            let arguments = ty.field("type_arguments").map_or_else(Vec::new, Syntax::children);
            named(ty.field_text("name"), &arguments)
        }
        // `keyof typeof RATES` and the like: the uses tell.
        "index_type_query" | "lookup_type" | "type_query" | "intersection_type" => Type::Unknown,
        _ => named(ty.text(), &[]),
    }
}

fn named(name: &str, arguments: &[Syntax]) -> Type {
    let argument = |at: usize| arguments.get(at).copied().map_or(Type::Unknown, read_type);
    match name {
        "any" | "unknown" | "object" | "Object" => Type::Unknown,
        "boolean" | "Boolean" => Type::Bool,
        "number" | "Number" => Type::Number,
        "bigint" => Type::INTEGER.made_by("BigInt"),
        "string" | "String" => Type::Text,
        "Date" => Type::Moment("date").made_by("Date"),
        "Array" | "ReadonlyArray" | "Iterable" | "ArrayLike" => Type::list(argument(0)),
        "Set" | "ReadonlySet" => Type::list(argument(0)).made_by("Set"),
        "Map" | "ReadonlyMap" => {
            Type::list(Type::Tuple(vec![argument(0), argument(1)])).made_by("Map")
        }
        "Record" => Type::Map(argument(1).into()),
        "Readonly" | "Required" | "Partial" | "NonNullable" => argument(0),
        // A type parameter.
        _ if name.len() == 1 => Type::Unknown,
        _ => Type::Named(name.into()),
    }
}

/// Those of an interface's body, or of an object's type.
pub fn fields(body: Syntax) -> Vec<Parameter> {
    let field = |member: Syntax| {
        let name = member.field("name")?.text().trim_matches(['"', '\'']);
        let ty = member.field("type").map_or_else(|| Type::Named(member.text().into()), read_type);
        Some(Parameter {
            is_optional: member.has("?"),
            ..Parameter::new(name, ty, None, member.span())
        })
    };
    body.children().into_iter().filter_map(field).collect()
}

/// The type in `@param {number} name`.
pub fn documented_type(doc: &str, name: &str) -> Type {
    let written = doc.split("@param").skip(1).find_map(|tag| {
        let (ty, rest) = tag.lines().next()?.trim().strip_prefix('{')?.rsplit_once("} ")?;
        let own = rest.trim().trim_start_matches('[').split([' ', ']', '=']).next()?;
        (own == name)
            .then(|| format!("type T = {};", ty.replace(".<", "<").trim_matches(['=', '?', '!'])))
    });
    let read = |text: String| {
        let tree =
            syntax::parse(Language::TypeScript, &text).filter(|it| !it.root_node().has_error())?;
        Some(read_type(Syntax::root(&tree, &text, 0).first()?.field("value")?))
    };
    // A comment may name a type that nothing defines.
    written.and_then(read).filter(|ty| !matches!(ty, Type::Named(_))).unwrap_or(Type::Unknown)
}

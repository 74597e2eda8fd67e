//! What a Rust file defines.

mod code;
mod types;

use casewise::Value;

use super::syntax::Syntax;
use crate::module::{Function, Module, Parameter, Type, qualified};
use crate::tree::{Kind, Node, SELF};
use code::lower;
use types::{bare_name, is_any_text, read_type};

pub fn read(root: Syntax, module: &mut Module) {
    for import in root.find_all(&["use_declaration"]) {
        import.field("argument").into_iter().for_each(|tree| read_import(tree, None, module));
    }
    read_items(root, None, module);
    for item in root.find_all(&["struct_item"]) {
        if item.field("body").is_some_and(has_private_field) {
            module.types.insert(item.field_text("name").into(), closed_struct(item, root, module));
        }
    }
}

fn has_private_field(body: Syntax) -> bool {
    let parts = body.children();
    let is_private = |it: &Syntax| it.kind() == "field_declaration" && !is_public(*it);
    // The fields of a tuple struct are bare types, each after its `pub`.
    let public = parts.iter().filter(|it| it.text() == "pub").count();
    parts.iter().any(is_private) || public < body.fields("type").len()
}

/// Tests cannot write a private field, so such a struct is made by its `new`, or its `default`.
fn closed_struct(item: Syntax, root: Syntax, module: &Module) -> Type {
    let name = item.field_text("name");
    let own = |function: &str| module.functions.get(&qualified(Some(name), function));
    match own("new") {
        Some(new) => {
            let is_new = |it: &Syntax| it.field("name").is_some_and(|name| name.span() == new.span);
            let definition = root.find_all(&["function_item"]).into_iter().find(is_new);
            let result = definition.and_then(|it| it.field("return_type")).map(bare_name);
            let unwrap = if matches!(result, Some("Option" | "Result")) { "?" } else { "" };
            Type::Record(new.parameters.clone()).made_by(&format!("{name}::new{unwrap}"))
        }
        None if derives_default(item) || own("default").is_some() => {
            Type::Record(Vec::new()).made_by(&format!("{name}::default"))
        }
        None => Type::Closed(format!("`{name}` has private fields, and no `new` or `Default`")),
    }
}

fn derives_default(item: Syntax) -> bool {
    item.leads()
        .iter()
        .any(|lead| lead.kind() == "attribute_item" && lead.text().contains("Default"))
}

fn is_public(item: Syntax) -> bool {
    item.child("visibility_modifier").is_some_and(|it| it.text() == "pub")
}

fn read_import(tree: Syntax, prefix: Option<&str>, module: &mut Module) {
    let full = |path: &str| {
        let path = qualified(prefix, &path.trim_start_matches("::").replace("::", "."));
        path.trim_end_matches(".self").trim_end_matches(".*").to_owned()
    };
    match tree.kind() {
        "use_list" => tree.children().into_iter().for_each(|it| read_import(it, prefix, module)),
        "scoped_use_list" => {
            let prefix = full(tree.field_text("path"));
            tree.field("list").into_iter().for_each(|it| read_import(it, Some(&prefix), module));
        }
        "use_wildcard" => module.globs.push(full(tree.text())),
        "use_as_clause" => {
            module.imports.insert(tree.field_text("alias").into(), full(tree.field_text("path")));
        }
        _ => {
            let path = full(tree.text());
            module.imports.insert(path.rsplit('.').next().unwrap_or_default().into(), path);
        }
    }
}

fn read_items(body: Syntax, owner: Option<&str>, module: &mut Module) {
    // What implements a trait has no `pub` of its own.
    let is_of_trait = body.parent().is_some_and(|it| it.field("trait").is_some());
    for item in body.children() {
        let name = item.field_text("name");
        if (is_public(item) || is_of_trait) && !name.is_empty() {
            module.exports.insert(qualified(owner, name), name.into());
        }
        match (item.kind(), item.field("body")) {
            ("function_item", _) => module.add_function(function(item, owner)),
            ("const_item" | "static_item", _) => {
                module.constants.insert(qualified(owner, name), item.part("value", lower));
            }
            ("type_item", _) => {
                module
                    .types
                    .insert(name.into(), item.field("type").map_or(Type::Unknown, read_type));
            }
            ("enum_item", Some(body)) => read_enum(name, body, module),
            ("struct_item", body) => {
                module.types.insert(name.into(), structure(body).made_by(name));
            }
            ("impl_item", Some(body)) => {
                read_items(body, item.field("type").map(bare_name), module)
            }
            ("mod_item", Some(body)) => read_items(body, Some(&qualified(owner, name)), module),
            ("mod_item", None) => drop(module.imports.insert(name.into(), format!("self.{name}"))),
            ("use_declaration", _) if is_public(item) && owner.is_none() => {
                read_reexport(item, module);
            }
            _ => {}
        }
    }
}

fn read_reexport(item: Syntax, module: &mut Module) {
    let mut own = Module::new(module.language);
    item.field("argument").into_iter().for_each(|tree| read_import(tree, None, &mut own));
    module.exports.extend(own.imports.into_iter().map(|(name, path)| (path, name)));
    module.exports.extend(own.globs.into_iter().map(|path| (format!("{path}.*"), "*".into())));
}

/// The fields of a struct or a variant.
fn structure(body: Option<Syntax>) -> Type {
    let field = |it: Syntax| {
        Some(Parameter::new(
            it.field("name")?.text(),
            read_type(it.field("type")?),
            None,
            it.span(),
        ))
    };
    match body {
        Some(body) if body.kind() == "ordered_field_declaration_list" => {
            Type::Tuple(body.fields("type").into_iter().map(read_type).collect())
        }
        _ => Type::Record(body.into_iter().flat_map(Syntax::children).filter_map(field).collect()),
    }
}

/// A variant with data is an object with one key, as serde writes it.
fn read_enum(name: &str, body: Syntax, module: &mut Module) {
    let (mut plain, mut alternatives) = (Vec::new(), Vec::new());
    for variant in body.children().into_iter().filter(|it| it.kind() == "enum_variant") {
        let own = variant.field_text("name");
        if variant.field("body").is_some() {
            let data = structure(variant.field("body")).made_by(&format!("{name}::{own}"));
            alternatives.push(Type::Record(vec![Parameter::new(own, data, None, variant.span())]));
            continue;
        }
        let full = qualified(Some(name), own);
        module.constants.insert(full, variant.literal(own));
        module.constants.entry(own.into()).or_insert_with(|| variant.literal(own));
        plain.push(Value::from(own));
    }
    if !plain.is_empty() {
        alternatives.insert(0, Type::Listed(plain).made_by(name));
    }
    module.types.insert(name.into(), Type::Union(alternatives));
}

fn function(item: Syntax, owner: Option<&str>) -> Function {
    let listed = item.field("parameters").map_or_else(Vec::new, Syntax::children);
    let (mut parameters, mut body) = (Vec::new(), Vec::new());
    for parameter in &listed {
        let (Some(pattern), Some(ty)) = (parameter.field("pattern"), parameter.field("type"))
        else {
            continue;
        };
        let mut name = pattern.text().trim_start_matches("r#").to_owned();
        if pattern.kind() != "identifier" {
            name = format!("input{}", parameters.len() + 1);
            body.push(
                pattern.node(Kind::Let, [lower(pattern), Node::named(&name, pattern.span())]),
            );
        }
        let ty = match bare_name(ty) {
            "Self" => Type::Named(owner.unwrap_or_default().into()),
            _ if is_any_text(ty, item) => Type::Text,
            _ => read_type(ty),
        };
        parameters.push(Parameter::new(&name, ty, None, pattern.span()));
    }
    body.push(item.part("body", lower));
    let name = item.field_text("name");
    let mut body = item.node(Kind::Block, body);
    if name == "new" {
        assign_fields(&mut body, owner);
    }
    Function {
        name: name.into(),
        owner: owner.map(str::to_owned),
        takes_self: listed.iter().any(|it| it.kind() == "self_parameter"),
        parameters,
        rest: None,
        decorators: Vec::new(),
        body,
        doc: item.comments(),
        span: item.field("name").unwrap_or(item).span(),
    }
}

/// Makes `Self { limit }` into `self.limit = limit`, as other languages' constructors have it.
fn assign_fields(node: &mut Node, owner: Option<&str>) {
    node.parts.iter_mut().for_each(|part| assign_fields(part, owner));
    let callee = node.parts.first().and_then(Node::name).filter(|_| node.kind == Kind::Call);
    if callee.is_none() || (callee != owner && callee != Some("Self")) {
        return;
    }
    node.kind = Kind::Block;
    for part in &mut node.parts {
        if let Kind::Named(name) = std::mem::replace(&mut part.kind, Kind::Other) {
            let own = Node::named(SELF, part.span.clone());
            part.parts.insert(0, Node::new(Kind::Field(name), [own], part.span.clone()));
            part.kind = Kind::Assign;
        }
    }
}

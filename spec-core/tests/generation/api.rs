//! The public API is a promise, so a change to it must show in a snapshot.
//!
//! The listings come from the sources: what `lib.rs` exports and every `impl` of those types, the
//! crates' features, and the words that `#[spec_tests]` takes.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use casewise::*;
use itertools::Itertools;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Fields, ImplItem, Item, ItemImpl, TraitItem, UseTree, Visibility};

#[test]
fn the_public_api_is_as_promised() {
    let sources = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let (_, root) = sources.iter().find(|(path, _)| path.ends_with("src/lib.rs")).unwrap();
    let mut api = exports(root);
    let private: Vec<_> = sources.iter().flat_map(private_types).collect();
    let private_traits: Vec<_> =
        sources.iter().flat_map(|(_, items)| items).filter_map(private_impl).collect();
    for (path, items) in &sources {
        for (name, mut lines) in items.iter().filter_map(describe) {
            lines.retain(|line| !private_traits.contains(line));
            let is_namesake =
                private.iter().any(|(own, scope)| *own == name && path.starts_with(scope));
            if let Some(listed) = api.get_mut(&name).filter(|_| !is_namesake) {
                listed.extend(lines);
            }
        }
    }
    for (name, lines) in &api {
        let is_definition = |line: &&String| {
            ["struct", "enum", "trait"].iter().any(|word| line.contains(&format!("pub {word} ")))
        };
        assert_eq!(
            lines.iter().filter(is_definition).count(),
            1,
            "another public type is named {name}"
        );
    }
    let section = |(name, lines): (&String, &Vec<String>)| {
        format!("{name}\n    {}", lines.iter().sorted().join("\n    "))
    };
    insta::assert_snapshot!(api.iter().map(section).join("\n\n"));
}

#[test]
fn the_features_and_the_macros_words_are_as_promised() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut lines = Vec::new();
    for folder in ["spec-core", "spec-macros"] {
        let manifest = fs::read_to_string(workspace.join(folder).join("Cargo.toml")).unwrap();
        lines.extend(features(&manifest).map(|feature| format!("{folder}: {feature}")));
    }
    let sources = sources(&workspace.join("spec-macros/src"));
    for (title, constant) in [
        ("options with expressions", "EXPRESSIONS"),
        ("options with a literal", "CHOICES"),
        ("attributes", "NAMES"),
        ("in #[range]", "RANGE"),
        ("in #[text]", "TEXT"),
        ("in #[list]", "LIST"),
    ] {
        let mut items = sources.iter().flat_map(|(_, items)| items);
        let words = items.find_map(|item| match item {
            Item::Const(item) if item.ident == constant => Some(listed_words(&item.expr)),
            _ => None,
        });
        lines.push(format!("{title}: {}", words.unwrap().join(", ")));
    }
    insta::assert_snapshot!(lines.join("\n"));
}

/// The conversions that macros write, and so the listing cannot show.
#[test]
fn every_number_is_a_value_and_a_limit() {
    macro_rules! check {
        ($($number:ty),*) => {$(
            assert_eq!(Value::from(1 as $number).as_f64(), Some(1.0));
            let _: Column<$number> = Column::range("n", (1 as $number)..);
        )*};
    }
    check!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);
    let _: Column<String> = Column::range("day", "2024-02-29"..);
}

/// What the compiler or a macro adds, and so the listing cannot show.
#[test]
fn every_type_can_be_shared_and_shown() {
    fn shareable<T: Send + Sync + Debug + 'static>() {}
    shareable::<(Spec, Options, Strength, Table, Suite, Case, Value, Number)>();
    shareable::<(Coverage, Audit, Explanation, Error, Diagnostic, Builder)>();
    #[cfg(feature = "schema")]
    shareable::<Document>();

    fn words<T>(all: &[T], as_str: fn(T) -> &'static str)
    where
        T: Copy + Eq + Hash + Display + FromStr<Err = Error> + Send + Sync + Debug,
    {
        all.iter().for_each(|&word| assert_eq!(as_str(word).parse::<T>().unwrap(), word));
    }
    words(Format::ALL, Format::as_str);
    words(Effort::ALL, Effort::as_str);
    words(Negatives::ALL, Negatives::as_str);
    words(Oracle::ALL, Oracle::as_str);
}

fn sources(folder: &Path) -> Vec<(PathBuf, Vec<Item>)> {
    let read = |path: PathBuf| match path.extension() {
        None if path.is_dir() => sources(&path),
        Some(extension) if extension == "rs" => {
            let file = syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap();
            vec![(path, file.items)]
        }
        _ => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

/// Each feature for users, with those that it turns on.
fn features(manifest: &str) -> impl Iterator<Item = String> {
    let table = manifest.lines().skip_while(|line| *line != "[features]").skip(1);
    let entries = table
        .take_while(|line| !line.starts_with('['))
        .filter(|line| !line.starts_with(['#', '_']));
    entries.filter_map(|line| line.split_once(" = ")).map(|(name, list)| {
        let others = list.split('"').skip(1).step_by(2).filter(|it| !it.starts_with("dep:"));
        format!("{name} = [{}]", others.format(", "))
    })
}

/// The strings in a list, or the first of each pair in it.
fn listed_words(list: &Expr) -> Vec<String> {
    match list {
        Expr::Reference(reference) => listed_words(&reference.expr),
        Expr::Array(array) => array.elems.iter().flat_map(listed_words).collect(),
        Expr::Tuple(pair) => listed_words(&pair.elems[0]),
        word => vec![text(word).replace('"', "")],
    }
}

/// Each exported name, with the features that it needs.
fn exports(root: &[Item]) -> BTreeMap<String, Vec<String>> {
    fn names(tree: &UseTree) -> Vec<String> {
        match tree {
            UseTree::Path(path) => names(&path.tree),
            UseTree::Group(group) => group.items.iter().flat_map(names).collect(),
            UseTree::Name(name) => vec![name.ident.to_string()],
            _ => panic!("export each item under its own name"),
        }
    }
    let mut exports = BTreeMap::new();
    for item in root {
        match item {
            Item::Use(item) if is_public(&item.vis, &item.attrs) => {
                let features: Vec<_> = promises(&item.attrs).map(text).collect();
                exports.extend(names(&item.tree).into_iter().map(|name| (name, features.clone())));
            }
            Item::Mod(item) => assert!(!is_public(&item.vis, &item.attrs), "{}", item.ident),
            Item::Use(_) => {}
            _ => panic!("define this in a module, and export it: {}", text(item)),
        }
    }
    exports
}

/// The types that a file keeps from users, each with the file or folder in which its name means it.
fn private_types((path, items): &(PathBuf, Vec<Item>)) -> Vec<(String, &Path)> {
    let scope = if path.ends_with("mod.rs") { path.parent().unwrap() } else { path };
    let name = |item: &Item| match item {
        Item::Struct(item) if !is_public(&item.vis, &[]) => Some(item.ident.to_string()),
        Item::Enum(item) if !is_public(&item.vis, &[]) => Some(item.ident.to_string()),
        Item::Macro(item) => {
            Keywords::of(item).filter(|own| !is_public(&own.vis, &[])).map(|own| own.name)
        }
        _ => None,
    };
    items.iter().filter_map(name).map(|name| (name, scope)).collect()
}

/// The line that an `impl` of this item would get, if it is a trait that users cannot name.
fn private_impl(item: &Item) -> Option<String> {
    match item {
        Item::Trait(item) if !is_public(&item.vis, &[]) => Some(format!("impl {}", item.ident)),
        _ => None,
    }
}

/// An enum that the macro `keywords!` declares.
struct Keywords {
    vis: Visibility,
    name: String,
    variants: Vec<String>,
}

impl Keywords {
    fn of(item: &syn::ItemMacro) -> Option<Keywords> {
        let parse = |input: ParseStream| {
            input.call(Attribute::parse_outer)?;
            let vis = input.parse()?;
            input.parse::<syn::Token![enum]>()?;
            let name = input.parse::<syn::Ident>()?.to_string();
            let (noun, body);
            syn::parenthesized!(noun in input);
            noun.parse::<syn::LitStr>()?;
            syn::braced!(body in input);
            let variants = body.parse_terminated(syn::Variant::parse, syn::Token![,])?;
            let bare = |variant| text(syn::Variant { attrs: Vec::new(), ..variant });
            Ok(Keywords { vis, name, variants: variants.into_iter().map(bare).collect() })
        };
        item.mac.path.is_ident("keywords").then(|| item.mac.parse_body_with(parse).unwrap())
    }
}

/// The name that the item belongs to, and a line for each promise that it makes.
fn describe(item: &Item) -> Option<(String, Vec<String>)> {
    Some(match item {
        Item::Struct(syn::ItemStruct { attrs, vis, ident, generics, fields, .. }) => {
            let attrs = promises(attrs);
            let rest = if matches!(fields, Fields::Unit) { quote!() } else { quote!({ .. }) };
            let mut lines = vec![text(quote!(#(#attrs)* #vis struct #ident #generics #rest))];
            let fields = fields.iter().filter(|field| is_public(&field.vis, &field.attrs));
            lines
                .extend(fields.map(|syn::Field { ident, ty, .. }| text(quote!(field #ident: #ty))));
            (ident.to_string(), lines)
        }
        Item::Enum(item) => {
            let mut item = item.clone();
            item.attrs = promises(&item.attrs).cloned().collect();
            item.variants.iter_mut().for_each(|each| each.attrs.retain(is_promise));
            (item.ident.to_string(), vec![text(item)])
        }
        Item::Trait(syn::ItemTrait { vis, ident, supertraits, items, .. }) => {
            let member = |member: &TraitItem| match member {
                TraitItem::Fn(method) if method.default.is_some() => text(&method.sig) + " { .. }",
                TraitItem::Fn(method) => text(&method.sig) + ";",
                TraitItem::Type(syn::TraitItemType { ident, bounds, .. }) => {
                    text(quote!(type #ident: #bounds;))
                }
                other => text(other),
            };
            let is_shown = |member: &&TraitItem| !matches!(member, TraitItem::Fn(method) if !is_public(vis, &method.attrs));
            let head = text(quote!(#vis trait #ident: #supertraits));
            (ident.to_string(), items.iter().filter(is_shown).map(member).chain([head]).collect())
        }
        Item::Fn(syn::ItemFn { attrs, vis, sig, .. }) if is_public(vis, attrs) => {
            (sig.ident.to_string(), vec![text(quote!(#vis #sig))])
        }
        Item::Impl(block) => (text(&block.self_ty).split('<').next()?.into(), members(block)),
        Item::Macro(item) => {
            let Keywords { name, variants, .. } = Keywords::of(item)?;
            let line = format!("#[non_exhaustive] pub enum {name} {{ {} }}", variants.join(", "));
            (name, vec![line, "ALL, as_str and the traits in `words`".into()])
        }
        _ => return None,
    })
}

fn members(block: &ItemImpl) -> Vec<String> {
    if let Some((name, _)) = &block.trait_ {
        let types = block.items.iter().filter(|item| matches!(item, ImplItem::Type(_)));
        return vec![text(quote!(impl #name #(#types)*))];
    }
    let member = |item: &ImplItem| match item {
        ImplItem::Fn(syn::ImplItemFn { attrs, vis, sig, .. }) if is_public(vis, attrs) => {
            let attrs = promises(&block.attrs).chain(promises(attrs));
            Some(text(quote!(#(#attrs)* #sig)))
        }
        ImplItem::Const(syn::ImplItemConst { attrs, vis, ident, ty, .. })
            if is_public(vis, attrs) =>
        {
            Some(text(quote!(const #ident: #ty)))
        }
        _ => None,
    };
    // A method of `Column<bool>` is no promise for `Column<String>`.
    let owner = text(&block.self_ty);
    let owner = if owner.contains('<') { owner + ": " } else { String::new() };
    block.items.iter().filter_map(member).map(|line| format!("{owner}{line}")).collect()
}

fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_))
        && !attributes.iter().any(|attribute| text(attribute) == "#[doc(hidden)]")
}

fn is_promise(attribute: &Attribute) -> bool {
    ["cfg", "derive", "non_exhaustive"].iter().any(|name| attribute.path().is_ident(name))
}

fn promises(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| is_promise(attribute))
}

/// Tokens print with a space between any two, which people do not write.
fn text(tokens: impl ToTokens) -> String {
    let mut text = tokens.to_token_stream().to_string();
    for mark in ["::", "<", "(", ">", ",", ":", ";"] {
        text = text.replace(&format!(" {mark}"), mark);
    }
    for mark in ["::", "<", "&", "#"] {
        text = text.replace(&format!("{mark} "), mark);
    }
    text.replace("->(", "-> (")
}

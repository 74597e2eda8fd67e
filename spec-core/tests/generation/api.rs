//! The public API is a promise, so a change to it must show in a snapshot.
//!
//! The listing comes from the sources: what `lib.rs` exports, and every `impl` of those types.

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
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, TraitItem, UseTree, Visibility};

#[test]
fn the_public_api_is_as_promised() {
    let sources = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let (_, root) = sources.iter().find(|(path, _)| path.ends_with("src/lib.rs")).unwrap();
    let mut api = exports(root);
    let private: Vec<_> = sources.iter().flat_map(private_types).collect();
    for (path, items) in &sources {
        for (name, lines) in items.iter().filter_map(describe) {
            let is_namesake =
                private.iter().any(|(own, scope)| *own == name && path.starts_with(scope));
            if let Some(listed) = api.get_mut(&name).filter(|_| !is_namesake) {
                listed.extend(lines);
            }
        }
    }
    let section = |(name, lines): (&String, &Vec<String>)| {
        format!("{name}\n    {}", lines.iter().sorted().join("\n    "))
    };
    insta::assert_snapshot!(api.iter().map(section).join("\n\n"));
}

/// What the compiler or a macro adds, and so the listing cannot show.
#[test]
fn every_type_can_be_shared_and_shown() {
    fn shareable<T: Send + Sync + Debug + 'static>() {}
    shareable::<(Spec, Options, Strength, Table, Suite, Case, Value, Number)>();
    shareable::<(Coverage, Audit, Explanation, Error, Diagnostic)>();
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
    block.items.iter().filter_map(member).collect()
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

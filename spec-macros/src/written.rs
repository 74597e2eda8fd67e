//! Arguments that are written as Rust expressions, where others are converted from plain data.

use std::collections::HashMap;

use casewise::Value;
use casewise::emit::macro_support::Sources;
use heck::ToUpperCamelCase;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Lit, Type};

use crate::chosen::Expressions;
use crate::types;

pub(crate) enum Writer<'a> {
    /// `#[values(…)]`
    Listed(&'a Expressions),
    /// `#[variant]`, with the variant that each value stands for.
    Variants(HashMap<String, Ident>),
    /// Text, for `&[u8]` or `Vec<u8>`.
    Bytes,
}

impl Writer<'_> {
    /// `values` are the column's, each with whether a valid case has it.
    pub fn variants<'v>(
        ty: &Type,
        values: impl Iterator<Item = (&'v Value, bool)>,
        sources: &Sources,
    ) -> Self {
        let declared = types::name(core(ty)).and_then(|name| sources.variants(&name));
        let mut names = Vec::new();
        for (value, is_valid) in values {
            let items = if let Value::Array(items) = value { &items[..] } else { &[] };
            let texts = items.iter().chain([value]).filter_map(Value::as_str);
            names.extend(texts.map(|text| (text, is_valid)));
        }
        // Where "eu" is valid and "EU" is not, the variant `Eu` is valid.
        names.sort_by_key(|&(_, is_valid)| !is_valid);
        let mut variants: HashMap<String, Ident> = HashMap::new();
        for (text, is_valid) in names {
            let variant = variant_for(text, is_valid, declared.as_deref());
            let variant = variant.and_then(|name| syn::parse_str::<Ident>(&name).ok());
            if let Some(mut it) =
                variant.filter(|it| is_valid || !variants.values().any(|v| v == it))
            {
                it.set_span(ty.span());
                variants.insert(text.to_owned(), it);
            }
        }
        Writer::Variants(variants)
    }

    /// An expression of the type for a case's value, unless the type has no such value.
    pub fn write(&self, ty: &Type, cell: Option<&Value>) -> Option<TokenStream> {
        let is_list = match self {
            Writer::Listed(expressions) => expressions.is_list,
            Writer::Variants(_) => matches!(cell, Some(Value::Array(_))),
            Writer::Bytes => false,
        };
        self.layer(ty, cell, is_list)
    }

    fn layer(&self, ty: &Type, cell: Option<&Value>, is_list: bool) -> Option<TokenStream> {
        let (own, value) = match (types::optional(ty), cell) {
            (Some(_), None | Some(Value::Null)) => {
                return Some(quote!(::core::option::Option::None));
            }
            (inner, cell) => (inner, cell?),
        };
        let written = match value {
            Value::Array(items) if is_list => self.list(own.unwrap_or(ty), items)?,
            _ => self.single(own.unwrap_or(ty), value)?,
        };
        Some(if own.is_some() { quote!(::core::option::Option::Some(#written)) } else { written })
    }

    fn list(&self, ty: &Type, items: &[Value]) -> Option<TokenStream> {
        let item = types::item(ty)?;
        let items = items.iter().map(|each| self.layer(item, Some(each), false));
        let items: Vec<TokenStream> = items.collect::<Option<_>>()?;
        Some(borrowed(
            ty,
            match types::referent(ty) {
                Type::Slice(_) => quote!([#(#items),*]),
                owner => {
                    quote!(<#owner as ::core::iter::FromIterator<#item>>::from_iter::<[#item; _]>([#(#items),*]))
                }
            },
        ))
    }

    fn single(&self, ty: &Type, value: &Value) -> Option<TokenStream> {
        Some(match self {
            Writer::Listed(expressions) => match expressions.values.get(value)? {
                Expr::Lit(text) if matches!(text.lit, Lit::Str(_)) && is_string(ty) => {
                    quote!(::std::string::String::from(#text))
                }
                expression => quote!(#expression),
            },
            Writer::Variants(variants) => {
                let (variant, owner) = (variants.get(value.as_str()?)?, types::referent(ty));
                borrowed(ty, quote_spanned!(ty.span()=> <#owner>::#variant))
            }
            Writer::Bytes => {
                let bytes = Literal::byte_string(value.as_str()?.as_bytes());
                borrowed(ty, quote!(#bytes.to_vec()))
            }
        })
    }
}

/// An enum of the workspace says which variants it has. Of any other, an invalid value is taken
/// for one only if it is spelt like one.
fn variant_for(text: &str, is_valid: bool, declared: Option<&[String]>) -> Option<String> {
    let camel = text.to_upper_camel_case();
    let Some(declared) = declared else {
        let is_as_written = text.starts_with(char::is_uppercase) && !text.contains([' ', '-', '_']);
        return (is_valid || camel == text)
            .then(|| if is_as_written { text.into() } else { camel });
    };
    let exact = declared.iter().find(|name| *name == text);
    exact.or_else(|| declared.iter().find(|name| name.eq_ignore_ascii_case(&camel))).cloned()
}

/// What is within any references, options and lists.
fn core(ty: &Type) -> &Type {
    let inner = types::optional(ty).or(types::item(ty).filter(|_| types::is_list(ty)));
    inner.map_or(types::referent(ty), core)
}

fn is_string(ty: &Type) -> bool {
    types::name(ty).is_some_and(|name| name == "String")
}

fn borrowed(ty: &Type, value: TokenStream) -> TokenStream {
    let Type::Reference(reference) = types::bare(ty) else { return value };
    let mutability = reference.mutability;
    quote!(&#mutability #value)
}

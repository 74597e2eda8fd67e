//! The type of the parameter `case: Case`.
//!
//! A macro's crate can export no type, so each function that asks for one gets its own.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{FnArg, Ident, Signature, Type, parse_quote};

pub(crate) fn type_name(function: &Ident) -> Ident {
    format_ident!("Case_of_{}", function.unraw())
}

/// Gives the parameters at these positions that type, and defines it.
pub(crate) fn define(signature: &mut Signature, positions: &[usize]) -> TokenStream {
    let name = type_name(&signature.ident);
    for &at in positions {
        if let FnArg::Typed(typed) = &mut signature.inputs[at] {
            match &mut *typed.ty {
                Type::Reference(reference) => *reference.elem = parse_quote!(#name),
                owned => *owned = parse_quote!(#name),
            }
        }
    }
    if positions.is_empty() {
        return TokenStream::new();
    }
    quote! {
        #[allow(dead_code, non_camel_case_types)]
        #[derive(Debug, Clone, Copy)]
        struct #name {
            id: &'static str,
            reason: &'static str,
            valid: bool,
            inputs: &'static str,
        }
    }
}

//! Errors and warnings, where the compiler and an editor show them.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Attribute;

#[derive(Default)]
pub(crate) struct Warnings(Vec<(Span, String)>);

impl Warnings {
    pub fn push(&mut self, span: Span, text: impl ToString) {
        self.0.push((span, text.to_string()));
    }

    /// A stable macro can warn only by using something deprecated. The level of `warnings` is set
    /// back, so that `-D warnings` fails no build; the function's own `allow` still counts.
    pub fn tokens(&self, attributes: &[Attribute]) -> TokenStream {
        let allowed: Vec<_> = attributes.iter().filter(|it| it.path().is_ident("allow")).collect();
        let warning = |(span, text): &(Span, String)| {
            let note = text.trim_start_matches("warning: ");
            let usage = quote_spanned!(*span=> CASEWISE);
            quote! {
                #[warn(warnings, deprecated)]
                #(#allowed)*
                const _: () = {
                    #[deprecated(note = #note)]
                    const CASEWISE: () = ();
                    #usage
                };
            }
        };
        self.0.iter().map(warning).collect()
    }
}

/// One error that reports them all, if there are any.
pub(crate) fn refuse(errors: impl IntoIterator<Item = syn::Error>) -> syn::Result<()> {
    let all = errors.into_iter().reduce(|mut all, error| {
        all.combine(error);
        all
    });
    all.map_or(Ok(()), Err)
}

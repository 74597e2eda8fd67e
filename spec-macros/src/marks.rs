//! The attributes on a parameter.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, FnArg, Meta, Signature, Token};

const NAMES: [&str; 6] = ["values", "invalid", "range", "text", "list", "variant"];

/// Those of one parameter.
#[derive(Default)]
pub(crate) struct Marks(pub Vec<Attribute>);

impl Marks {
    /// Takes them off each parameter, since the compiler does not know them.
    pub fn take_all(signature: &mut Signature) -> Vec<Marks> {
        let is_mark = |it: &mut Attribute| NAMES.iter().any(|name| it.path().is_ident(name));
        let take = |input: &mut FnArg| match input {
            FnArg::Typed(typed) => Marks(typed.attrs.extract_if(.., is_mark).collect()),
            FnArg::Receiver(_) => Marks::default(),
        };
        signature.inputs.iter_mut().map(take).collect()
    }

    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|mark| mark.path().is_ident(name))
    }

    /// What stands in the parentheses of all that have this name.
    pub fn arguments(&self, name: &str) -> syn::Result<Vec<Expr>> {
        let mut all = Vec::new();
        for mark in self.0.iter().filter(|mark| mark.path().is_ident(name)) {
            if !matches!(mark.meta, Meta::Path(_)) {
                all.extend(mark.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?);
            }
        }
        Ok(all)
    }
}

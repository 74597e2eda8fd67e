//! The attributes that give a parameter its values.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, FnArg, Meta, Signature, Token};

const NAMES: [&str; 6] = ["values", "invalid", "range", "text", "list", "variant"];

/// Those of one parameter.
#[derive(Default)]
pub(crate) struct Attributes(pub Vec<Attribute>);

impl Attributes {
    /// Takes them off each parameter, since the compiler does not know them.
    pub fn take_all(signature: &mut Signature) -> Vec<Attributes> {
        let is_own = |it: &mut Attribute| NAMES.iter().any(|name| it.path().is_ident(name));
        let take = |input: &mut FnArg| match input {
            FnArg::Typed(typed) => Attributes(typed.attrs.extract_if(.., is_own).collect()),
            FnArg::Receiver(_) => Attributes::default(),
        };
        signature.inputs.iter_mut().map(take).collect()
    }

    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|attribute| attribute.path().is_ident(name))
    }

    /// What stands in the parentheses of all that have this name.
    pub fn arguments(&self, name: &str) -> syn::Result<Vec<Expr>> {
        let mut all = Vec::new();
        for attribute in self.0.iter().filter(|attribute| attribute.path().is_ident(name)) {
            if !matches!(attribute.meta, Meta::Path(_)) {
                all.extend(
                    attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?,
                );
            }
        }
        Ok(all)
    }
}

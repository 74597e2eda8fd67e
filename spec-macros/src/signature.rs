//! What the function's signature asks for.

use casewise::emit::macro_support::{Shape, Sources};
use itertools::Itertools;
use proc_macro2::Span;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, FnArg, Ident, ItemFn, Pat, ReturnType, Type};

use crate::attributes::Attributes;
use crate::report::refuse;
use crate::types;

pub(crate) struct Function {
    pub name: Ident,
    pub inputs: Vec<Input>,
    /// A function that returns nothing asserts for itself.
    pub result: Shape,
}

pub(crate) struct Input {
    pub name: String,
    pub span: Span,
    pub ty: Type,
    pub attributes: Attributes,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Column,
    /// `valid: bool`
    Validity,
    /// `case: Case`, or a reference to it.
    Case,
}

impl Function {
    pub fn read(
        function: &ItemFn,
        attributes: Vec<Attributes>,
        sources: &Sources,
    ) -> syn::Result<Function> {
        let signature = &function.sig;
        let result = match &signature.output {
            ReturnType::Default => Shape::Unit,
            ReturnType::Type(_, ty) => Shape::of(ty.to_token_stream(), sources),
        };
        let asserts_itself = matches!(result, Shape::Unit);
        let (inputs, mut errors): (Vec<_>, Vec<_>) = (signature.inputs.iter().zip(attributes))
            .map(|(input, attributes)| Input::read(input, attributes, asserts_itself))
            .partition_result();
        if !signature.generics.params.is_empty() {
            let message =
                "the function cannot be generic\nhelp: name the types that the tests pass";
            errors.push(Error::new_spanned(&signature.generics, message));
        }
        refuse(errors)?;
        Ok(Function { name: signature.ident.clone(), inputs, result })
    }

    pub fn asserts_itself(&self) -> bool {
        matches!(self.result, Shape::Unit)
    }

    pub fn may_change_arguments(&self) -> bool {
        self.inputs.iter().any(|input| types::owner(&input.ty).is_some())
    }

    /// Whether it can say that an input is rejected, or is told that one should be.
    pub fn takes_invalid_cases(&self) -> bool {
        !self.asserts_itself() || self.inputs.iter().any(|input| input.role == Role::Validity)
    }
}

impl Input {
    fn read(input: &FnArg, attributes: Attributes, asserts_itself: bool) -> syn::Result<Input> {
        let unnamed = || Error::new_spanned(input, "a parameter must be named after a column");
        let FnArg::Typed(typed) = input else {
            let message = "a test is no method\nhelp: write a function that calls this one";
            return Err(Error::new_spanned(input, message));
        };
        let Pat::Ident(pattern) = &*typed.pat else { return Err(unnamed()) };
        if let Type::ImplTrait(_) = &*typed.ty {
            return Err(Error::new_spanned(&typed.ty, "name the type that the tests pass"));
        }
        let name = pattern.ident.unraw().to_string();
        let is_bool = types::name(&typed.ty).is_some_and(|name| name == "bool");
        let role = match &*name {
            _ if !attributes.0.is_empty() => Role::Column,
            "valid" | "_valid" if asserts_itself && is_bool => Role::Validity,
            _ if is_case(input) => Role::Case,
            _ => Role::Column,
        };
        Ok(Input { name, span: pattern.ident.span(), ty: (*typed.ty).clone(), attributes, role })
    }
}

/// Whether the parameter reads `case: Case`.
pub(crate) fn is_case(input: &FnArg) -> bool {
    let FnArg::Typed(typed) = input else { return false };
    matches!(&*typed.pat, Pat::Ident(it) if it.ident == "case" || it.ident == "_case")
        && types::name(types::referent(&typed.ty)).is_some_and(|name| name == "Case")
}

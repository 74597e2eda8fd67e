//! Writes the tests. Their bodies and their checks are those of `casewise generate -f rust`.

use casewise::plumbing::macro_support::{Column, RustTests, columns, holds_an_object};
use casewise::{Case, Suite};
use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, ItemFn};

use crate::bind::{Binding, Parameter, bind};
use crate::shape::Shape;

/// These are about the function's own code. Any other attribute is about a test.
const FUNCTION_ATTRIBUTES: [&str; 11] = [
    "allow",
    "cold",
    "deny",
    "doc",
    "expect",
    "forbid",
    "inline",
    "must_use",
    "rustfmt",
    "track_caller",
    "warn",
];

pub(crate) fn take_test_attributes(function: &mut ItemFn) -> Vec<Attribute> {
    let is_for_tests = |attribute: &mut Attribute| {
        let first = attribute.path().segments.first();
        !first.is_some_and(|first| FUNCTION_ATTRIBUTES.iter().any(|name| first.ident == name))
    };
    function.attrs.extract_if(.., is_for_tests).collect()
}

pub(crate) fn expand(
    suite: &Suite,
    function: &ItemFn,
    attributes: &[Attribute],
) -> syn::Result<TokenStream> {
    let name = &function.sig.ident;
    let tests = RustTests::new(suite);
    let (columns, whole) = (columns(suite, &tests), Column::whole(suite));
    let expansion = Expansion {
        binding: bind(&function.sig, &columns, &whole, suite, &tests)?,
        runner: format_ident!("__casewise_run_{}", name.unraw()),
        has_runtime: function.sig.asyncness.is_some() && attributes.iter().any(is_test_attribute),
        has_serde: depends_on("serde"),
        has_serde_json: depends_on("serde_json"),
        tests,
        suite,
        function,
        attributes,
    };
    warn_of_unchecked(suite, function);
    expansion.tokens()
}

/// Says what the spec expects that the function's result has no room for.
fn warn_of_unchecked(suite: &Suite, function: &ItemFn) {
    let name = &function.sig.ident;
    let result = Shape::of_result(&function.sig.output);
    let has_outcomes = suite.cases().iter().any(|case| case.returns().is_some());
    let has_texts = suite.cases().iter().any(|case| case.error().is_some());
    if has_outcomes && matches!(result, Shape::Unit) {
        eprintln!("warning: `{name}` returns nothing, so the spec's outcomes are not checked\n");
    }
    if has_texts && matches!(result, Shape::Unit | Shape::Bool | Shape::Option(_)) {
        eprintln!(
            "warning: `{name}` returns no error, so the spec's error texts are not checked\n"
        );
    }
}

struct Expansion<'a> {
    suite: &'a Suite,
    tests: RustTests<'a>,
    function: &'a ItemFn,
    attributes: &'a [Attribute],
    binding: Binding<'a>,
    runner: Ident,
    /// The tests are async, under the test attribute of the user's runtime.
    has_runtime: bool,
    has_serde: bool,
    has_serde_json: bool,
}

impl Expansion<'_> {
    fn tokens(&self) -> syn::Result<TokenStream> {
        let name = &self.function.sig.ident;
        let checks: TokenStream = self.tests.checks(self.has_serde_json, self.has_serde).parse()?;
        let runner = self.runner()?;
        let module = |is_valid| -> syn::Result<TokenStream> {
            let cases = self.suite.cases().iter().filter(|case| case.is_valid() == is_valid);
            cases.map(|case| self.test(case)).collect()
        };
        let (valid, invalid) = (module(true)?, module(false)?);
        Ok(quote! {
            #runner
            #[allow(dead_code, unreachable_pub, unused_imports, clippy::all, clippy::pedantic)]
            #[allow(clippy::nursery, clippy::restriction)]
            mod #name {
                pub mod checks { #checks }
                mod valid { use super::super::*; #valid }
                mod invalid { use super::super::*; #invalid }
            }
        })
    }

    /// Stands beside the function, so that the names of types mean what they mean there.
    fn runner(&self) -> syn::Result<TokenStream> {
        let (name, runner) = (&self.function.sig.ident, &self.runner);
        let arguments = self.binding.parameters.iter().map(|parameter| self.argument(parameter));
        let arguments = arguments.collect::<syn::Result<Vec<_>>>()?;
        let call = quote! { self::#name(#(#arguments),*) };
        let (asyncness, result) = match self.has_runtime {
            true => (quote!(async), quote! { #call.await }),
            false => (quote!(), quote! { #name::checks::Returned(#call).wait() }),
        };
        let verdict = if self.binding.asserts_itself {
            // It has not panicked, so it has found what it expected.
            quote! { Ok(if valid { Ok("".into()) } else { Err("".into()) }) }
        } else {
            self.tests.verdict(&format!("{name}::checks")).parse()?
        };
        Ok(quote! {
            #[allow(dead_code, unused_imports, unused_variables, clippy::all, clippy::pedantic)]
            #asyncness fn #runner(inputs: #name::checks::Inputs<'_>, valid: bool) -> #name::checks::Outcome {
                use self::#name::checks::prelude::*;
                use ::core::result::Result::{Err, Ok};
                let result = #result;
                #verdict
            }
        })
    }

    fn argument(&self, parameter: &Parameter) -> syn::Result<TokenStream> {
        let Some(column) = parameter.column else { return Ok(quote!(valid)) };
        let conversion = self.conversion(parameter, column)?;
        let Some(stand_in) = &column.stand_in else { return Ok(conversion) };
        let (name, ty, path) = (&self.function.sig.ident, parameter.ty, &column.path);
        let stand_in: TokenStream = stand_in.parse()?;
        Ok(quote! {{
            let stand_in = { use self::#name::checks::Value::*; #stand_in };
            #name::checks::or_stand_in::<#ty>(inputs, &[#(#path),*], stand_in, |inputs| Ok(#conversion))?
        }})
    }

    fn conversion(&self, parameter: &Parameter, column: &Column) -> syn::Result<TokenStream> {
        let (name, ty, path) = (&self.function.sig.ident, parameter.ty, &column.path);
        let inputs = quote! { inputs, &[#(#path),*] };
        let mut valid = self.suite.cases().iter().filter(|case| case.is_valid());
        let has_objects = valid.any(|case| column.cell(case).is_some_and(holds_an_object));
        let has_both = self.has_serde && self.has_serde_json;
        // With the type's span, the compiler's complaints about a conversion point at the type.
        Ok(match parameter.shape.core() {
            Shape::Json if has_both => {
                quote_spanned! {ty.span()=> deserialize::<#ty, _>(#inputs)? }
            }
            Shape::Json if self.has_serde_json => quote_spanned! {ty.span()=>
                ::serde_json::from_str(&#name::checks::json(#inputs)).map_err(|e| e.to_string())?
            },
            _ if has_objects && has_both => {
                quote_spanned! {ty.span()=> deserialize::<#ty, _>(#inputs)? }
            }
            _ if path.is_empty() => {
                let message = format!(
                    "the spec has no column `{}`, and only serde can read the whole input\n\
                     help: add `serde` and `serde_json` to the dev-dependencies, or name a column",
                    parameter.name
                );
                return Err(syn::Error::new_spanned(ty, message));
            }
            _ if has_objects => {
                let message = format!(
                    "the column `{}` holds objects, which only serde can read\n\
                     help: add `serde` and `serde_json` to the dev-dependencies, or take each \
                     field as a parameter named COLUMN_FIELD",
                    path.join(".")
                );
                return Err(syn::Error::new_spanned(ty, message));
            }
            Shape::Other if has_both => quote_spanned! {ty.span()=>
                #name::checks::Slot::<#ty>(::core::marker::PhantomData).fill(#inputs)?
            },
            _ => quote_spanned! {ty.span()=> argument::<#ty, _>(#inputs)? },
        })
    }

    fn test(&self, case: &Case) -> syn::Result<TokenStream> {
        let name = format_ident!("{}", case.id());
        if let Some(obstacle) = self.binding.obstacle(self.suite, case) {
            // Run on request, it passes: the type has rejected the value.
            return Ok(quote! { #[::core::prelude::v1::test] #[ignore = #obstacle] fn #name() {} });
        }
        let call = |inputs: String| {
            let wait = if self.has_runtime { ".await" } else { "" };
            format!("super::super::{}({inputs}, {}){wait}", self.runner, case.is_valid())
        };
        let statements = self.tests.statements(case, call, !self.binding.asserts_itself);
        let body: TokenStream = statements.concat().parse()?;
        let attributes = self.attributes;
        let test = (!attributes.iter().any(is_test_attribute))
            .then(|| quote!(#[::core::prelude::v1::test]));
        let known = case.known().map(|_| quote!(#[should_panic]));
        let asyncness = self.has_runtime.then(|| quote!(async));
        Ok(quote! {
            #test #(#attributes)* #known
            #asyncness fn #name() {
                use super::checks::{Value::*, *};
                #body
            }
        })
    }
}

/// `#[test]`, `#[tokio::test]` and the like.
fn is_test_attribute(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == "test")
}

fn depends_on(package: &str) -> bool {
    matches!(crate_name(package), Ok(FoundCrate::Name(name)) if name == package)
}

//! Writes the tests. Their checks are those of `casewise generate -f rust`.

use casewise::emit::macro_support::{Column, RustTests, Shape};
use casewise::emit::nothing_checked;
use casewise::{Case, Suite};
use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Ident, ItemFn};

use crate::bind::{Binding, Input, bind};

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
    let (columns, whole) = (Column::all(suite), Column::whole(suite));
    let binding = bind(&function.sig, &columns, &whole, suite, &tests)?;
    warn_of_unchecked(suite, name, &binding.result);
    let expansion = Expansion {
        tests: if matches!(binding.result, Shape::Unit) { tests.without_result() } else { tests },
        binding,
        runner: format_ident!("__casewise_run_{}", name.unraw()),
        has_runtime: function.sig.asyncness.is_some() && attributes.iter().any(is_test_attribute),
        has_serde: depends_on("serde"),
        has_serde_json: depends_on("serde_json"),
        suite,
        function,
        attributes,
    };
    expansion.tokens()
}

/// Says what the spec expects that the function's result has no room for.
fn warn_of_unchecked(suite: &Suite, name: &Ident, result: &Shape) {
    if let Some(warning) = nothing_checked(suite).filter(|_| !matches!(result, Shape::Unit)) {
        eprintln!("warning: `{name}`: {}\nhelp: {}\n", warning.message(), warning.hint());
    }
    let has_outcomes = suite.cases().iter().any(|case| case.returns().is_some());
    let has_texts = suite.cases().iter().any(|case| case.error().is_some());
    if has_outcomes && matches!(result, Shape::Unit) {
        eprintln!("warning: `{name}` returns nothing, so the spec's outcomes are not checked\n");
    }
    if has_texts && result.has_no_error_text() {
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
        let runner = self.runner()?;
        let module = |is_valid| -> syn::Result<TokenStream> {
            let cases = self.suite.cases().iter().filter(|case| case.is_valid() == is_valid);
            cases.map(|case| self.test(case)).collect()
        };
        let (valid, invalid) = (module(true)?, module(false)?);
        let checks: TokenStream = self.tests.support().parse()?;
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
        let (mut conversions, mut converted, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (at, input) in self.binding.inputs.iter().enumerate() {
            let Some(column) = input.column else {
                arguments.push("valid".to_owned());
                continue;
            };
            let (variable, value) =
                (format_ident!("__casewise_{at}"), self.argument(input, column)?);
            conversions.push(quote! { let #variable = #value; });
            converted.push(variable.to_string());
            arguments.push(variable.to_string());
        }
        let call = format!("self::{name}({})", arguments.join(", "));
        let (asyncness, call) = match self.has_runtime {
            true => (quote!(async), format!("{call}.await")),
            false => (quote!(), self.tests.waited(&call)),
        };
        let report: TokenStream = self.tests.report().parse()?;
        let outcome: TokenStream = self.tests.outcome(&converted, &call).parse()?;
        Ok(quote! {
            #[allow(dead_code, unreachable_patterns, unused, clippy::all, clippy::pedantic)]
            #asyncness fn #runner(inputs: #name::checks::Inputs<'_>, valid: bool) -> #name::checks::Run {
                let report = self::#name::checks::#report;
                #(#conversions)*
                {
                    use self::#name::checks::*;
                    #outcome
                }
            }
        })
    }

    /// An expression for the argument, or for the reason why there is none.
    fn argument(&self, input: &Input, column: &Column) -> syn::Result<TokenStream> {
        let (name, path) = (&self.function.sig.ident, &column.path);
        let value = quote! { self::#name::checks::input_at(inputs, &[#(#path),*]) };
        let convert = self.converter(input, column)?;
        let Some(stand_in) = self.tests.stand_in(column) else {
            return Ok(quote! { (#convert)(#value) });
        };
        let (stand_in, or_stand_in) =
            (stand_in.parse::<TokenStream>()?, self.support("or_stand_in", input));
        Ok(
            quote! { #or_stand_in(#value, { use self::#name::checks::Value::*; #stand_in }, #convert) },
        )
    }

    /// A function from a value to the parameter's type.
    fn converter(&self, input: &Input, column: &Column) -> syn::Result<TokenStream> {
        let ty = input.ty;
        let has_objects = column.holds_objects(self.suite);
        let is_json = matches!(input.shape.core(), Shape::Json);
        let support = |item| self.support(item, input);
        let function = |item| {
            let function = support(item);
            quote_spanned! {ty.span()=> #function::<#ty, _> }
        };
        let value = support("Value");
        if self.has_serde && (is_json || has_objects) {
            Ok(function("deserialize"))
        } else if is_json && self.has_serde_json {
            let (json, refusal) = (support("json"), support("Refusal"));
            Ok(quote_spanned! {ty.span()=>
                |value: #value<'_>| ::serde_json::from_value(#json(value)).map_err(#refusal::Parser)
            })
        } else if column.path.is_empty() || has_objects {
            Err(needs_serde(input, column))
        } else if self.has_serde && matches!(input.shape.core(), Shape::Other) {
            let (slot, parsed, not_parsed) =
                (support("Slot"), support("Parsed"), support("NotParsed"));
            Ok(quote_spanned! {ty.span()=> |value: #value<'_>| {
                use #parsed as _;
                use #not_parsed as _;
                #slot::<#ty>(::core::marker::PhantomData).fill(value)
            }})
        } else {
            Ok(function("argument"))
        }
    }

    /// The path of an item of the support code. It has the span of the parameter's type, so that
    /// the compiler's complaints about a conversion point there.
    fn support(&self, item: &'static str, input: &Input) -> TokenStream {
        let (name, span) = (&self.function.sig.ident, input.ty.span());
        let item = Ident::new(self.tests.using(item), span);
        quote_spanned! {span=> self::#name::checks::#item }
    }

    fn test(&self, case: &Case) -> syn::Result<TokenStream> {
        let name = format_ident!("{}", case.id());
        let run = |inputs: String| {
            let wait = if self.has_runtime { ".await" } else { "" };
            format!("super::super::{}({inputs}, {}){wait}", self.runner, case.is_valid())
        };
        let body: TokenStream = self.tests.statements(case, run).concat().parse()?;
        let attributes = self.attributes;
        let test = (!attributes.iter().any(is_test_attribute))
            .then(|| quote!(#[::core::prelude::v1::test]));
        if let Some(obstacle) = self.binding.parameters.obstacle(self.suite, case) {
            return Ok(quote! {
                #[::core::prelude::v1::test] #[ignore = #obstacle]
                fn #name() { ::core::panic!("this case cannot be run: {}", #obstacle) }
            });
        }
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

fn needs_serde(input: &Input, column: &Column) -> syn::Error {
    let message = match &column.path[..] {
        [] => format!(
            "the spec has no column `{}`, and only serde can read the whole input\n\
             help: add `serde` to the dev-dependencies, or name a column",
            input.name
        ),
        path => format!(
            "the column `{}` holds objects, which only serde can read\n\
             help: add `serde` to the dev-dependencies, or take each \
             field as a parameter named COLUMN_FIELD",
            path.join(".")
        ),
    };
    syn::Error::new_spanned(input.ty, message)
}

/// `#[test]`, `#[tokio::test]` and the like.
fn is_test_attribute(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == "test")
}

fn depends_on(package: &str) -> bool {
    matches!(crate_name(package), Ok(FoundCrate::Name(name)) if name == package)
}

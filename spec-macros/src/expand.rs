//! Writes the tests. Their checks are those of `casewise generate -f rust`.

use casewise::emit::macro_support::{RustTests, Shape};
use casewise::emit::nothing_checked;
use casewise::value::short_hash;
use casewise::{Case, Suite};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Error, ItemFn};

use crate::bind::Binding;
use crate::chosen::Chosen;
use crate::report::Warnings;
use crate::runner::Runner;
use crate::signature::{Function, Input};

/// Past this the compiler takes longer than the tests.
const MOST_CASES: usize = 5_000;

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
    item: &ItemFn,
    attributes: &[Attribute],
    (function, chosen, binding): (&Function, &Chosen, &Binding),
    warnings: &mut Warnings,
) -> syn::Result<TokenStream> {
    let (name, suite) = (&function.name, &chosen.suite);
    let tests = RustTests::new(suite, binding.has_single());
    check_result(item, function, chosen, &tests)?;
    if chosen.has_spec_file() {
        unchecked(suite, function).for_each(|text| warnings.push(name.span(), text));
    }
    // What a parameter's own type cannot hold is no value of its range.
    let is_run = |case: &&Case| {
        case.is_valid()
            || (function.takes_invalid_cases()
                && (chosen.has_spec_file() || binding.obstacle(case).is_none()))
    };
    let cases: Vec<&Case> = suite.cases().iter().filter(is_run).collect();

    let tests = if function.asserts_itself() {
        tests.without_result(function.may_change_arguments())
    } else {
        tests
    };
    let has_runtime = item.sig.asyncness.is_some() && attributes.iter().any(is_test_attribute);
    let runner = Runner::new(name, suite, &tests, has_runtime);
    let memory = chosen.record.as_ref().map(|record| {
        let (memory, file) = (format_ident!("{}", tests.using("Memory")), short_hash(record));
        quote!(pub const MEMORY: #memory = #memory(concat!(#file, ".json"), #record);)
    });
    let writer = TestWriter {
        tests: &tests,
        runner: &runner,
        binding,
        attributes,
        has_runtime,
        has_memory: memory.is_some(),
    };
    let module = |is_valid| -> syn::Result<TokenStream> {
        let own = cases.iter().enumerate().filter(|(_, case)| case.is_valid() == is_valid);
        own.map(|(at, case)| writer.test(at, case)).collect()
    };
    let (runner, valid, invalid) = (runner.tokens(binding, &cases)?, module(true)?, module(false)?);
    let checks: TokenStream = tests.support().parse()?;
    Ok(quote! {
        #runner
        #[allow(dead_code, unreachable_pub, unused_imports, clippy::all, clippy::pedantic)]
        #[allow(clippy::nursery, clippy::restriction)]
        mod #name {
            pub mod checks { #checks #memory }
            mod valid { use super::super::*; #valid }
            mod invalid { use super::super::*; #invalid }
        }
    })
}

pub(crate) fn refuse_too_many(function: &Function, chosen: &Chosen) -> syn::Result<()> {
    let count = chosen.suite.cases().len();
    if count <= MOST_CASES {
        return Ok(());
    }
    let hint = match chosen.has_spec_file() {
        true => {
            "write a file with `casewise generate -f rust`, or keep fewer cases with `casewise lock --strength N`"
        }
        false => "lower `strength`, or list fewer values",
    };
    let message =
        format!("there are {count} cases, and the macro takes {MOST_CASES}\nhelp: {hint}");
    Err(Error::new(function.name.span(), message))
}

/// Refuses a function whose tests could not fail, or not tell a rejection.
fn check_result(
    item: &ItemFn,
    function: &Function,
    chosen: &Chosen,
    tests: &RustTests,
) -> syn::Result<()> {
    let help = "help: return a `Result`, an `Option` or a `bool`, or return nothing and assert";
    let is_plain = matches!(
        function.result,
        Shape::Integer { .. } | Shape::Float { .. } | Shape::Text | Shape::List(_)
    );
    let is_told = |it: &&Input| it.name == "valid" && it.attributes.0.is_empty();
    let told = function.inputs.iter().find(is_told).filter(|_| !chosen.has_spec_file());
    if function.asserts_itself() && item.block.stmts.is_empty() {
        Err(Error::new(function.name.span(), format!("these tests could never fail\n{help}")))
    } else if is_plain && !tests.takes_plain_results() {
        let message = format!("this type cannot say that an input is rejected\n{help}");
        Err(Error::new_spanned(&item.sig.output, message))
    } else if let Some(input) = told.filter(|_| !function.asserts_itself()) {
        let message = "only a function that returns nothing is told whether a case is valid\n\
                       help: remove the return type, or take only valid cases with `negatives = \"none\"`";
        Err(Error::new(input.span, message))
    } else {
        Ok(())
    }
}

/// What the spec expects that the function has no room for.
fn unchecked(suite: &Suite, function: &Function) -> impl Iterator<Item = String> {
    let name = &function.name;
    let any = |test: fn(&Case) -> bool| suite.cases().iter().any(test);
    let idle = nothing_checked(suite).filter(|_| !function.asserts_itself());
    let loses_outcomes = function.asserts_itself()
        && (any(|case| case.returns().is_some())
            || (any(Case::has_outcome) && !function.may_change_arguments()));
    let loses_texts = function.takes_invalid_cases()
        && function.result.has_no_error_text()
        && any(|case| case.error().is_some());
    [
        idle.map(|it| format!("`{name}`: {}\nhelp: {}", it.message(), it.hint())),
        loses_outcomes
            .then(|| format!("`{name}` returns nothing, so the spec's outcomes are not checked")),
        loses_texts.then(|| {
            format!("`{name}` returns no error, so the spec's error texts are not checked")
        }),
    ]
    .into_iter()
    .flatten()
}

struct TestWriter<'a> {
    tests: &'a RustTests<'a>,
    runner: &'a Runner<'a>,
    binding: &'a Binding<'a>,
    attributes: &'a [Attribute],
    has_runtime: bool,
    has_memory: bool,
}

impl TestWriter<'_> {
    fn test(&self, at: usize, case: &Case) -> syn::Result<TokenStream> {
        let name = format_ident!("{}", case.id());
        if let Some(obstacle) = self.binding.obstacle(case) {
            return Ok(quote! {
                #[::core::prelude::v1::test] #[ignore = #obstacle]
                fn #name() { ::core::panic!("this case cannot be run: {}", #obstacle) }
            });
        }
        let run = |task, inputs: &str| self.runner.call(task, at, case, inputs);
        let body: TokenStream = self.tests.statements(case, run).concat().parse()?;
        let attributes = self.attributes;
        let test = (!attributes.iter().any(is_test_attribute))
            .then(|| quote!(#[::core::prelude::v1::test]));
        let known = case.known().map(|_| quote!(#[should_panic]));
        let asyncness = self.has_runtime.then(|| quote!(async));
        let memory = self.has_memory.then(|| quote!(let _memory = MEMORY;));
        Ok(quote! {
            #test #(#attributes)* #known
            #asyncness fn #name() {
                use super::checks::{Value::*, *};
                #memory
                #body
            }
        })
    }
}

/// `#[test]`, `#[tokio::test]` and the like.
fn is_test_attribute(attribute: &Attribute) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == "test")
}

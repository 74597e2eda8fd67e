//! The functions that make a case's arguments, and call the user's function or its reference.
//!
//! They stand beside that one, so that types and expressions mean what they mean there.

use casewise::emit::macro_support::{ColumnRef, RustTests, Shape, Task};
use casewise::{Case, Oracle, Suite};
use itertools::Itertools;
use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Type};

use crate::bind::{Argument, Binding};
use crate::signature::Input;
use crate::written::Writer;
use crate::{case, types};

pub(crate) struct Runner<'a> {
    /// Of the user's function.
    name: &'a Ident,
    suite: &'a Suite,
    tests: &'a RustTests<'a>,
    /// The tests are async, under the test attribute of the user's runtime.
    has_runtime: bool,
    has_serde: bool,
    has_serde_json: bool,
}

impl<'a> Runner<'a> {
    pub fn new(name: &'a Ident, suite: &'a Suite, tests: &'a RustTests, has_runtime: bool) -> Self {
        let (has_serde, has_serde_json) = (depends_on("serde"), depends_on("serde_json"));
        Runner { name, suite, tests, has_runtime, has_serde, has_serde_json }
    }

    fn own_name(&self, task: Task) -> Ident {
        let verb = match task {
            Task::Verdict => "run",
            Task::Observation => "observe",
            Task::Reference => "consult",
        };
        format_ident!("__casewise_{verb}_{}", self.name.unraw())
    }

    /// How a test has a task done for the case at this position among those that are run.
    pub fn call(&self, task: Task, at: usize, case: &Case, inputs: &str) -> String {
        let (runner, wait) = (self.own_name(task), if self.has_runtime { ".await" } else { "" });
        let (id, reason, valid) = (case.id(), case.reason(), case.is_valid());
        format!("super::super::{runner}({inputs}, ({at}, {id:?}, {reason:?}, {valid})){wait}")
    }

    /// The definitions that these cases need.
    pub fn tokens(&self, binding: &Binding, cases: &[&Case]) -> syn::Result<TokenStream> {
        let is_recorded = |case: &&Case| self.tests.oracle(case) == Some(Oracle::Snapshot);
        if cases.iter().any(is_recorded) && !depends_on("insta") {
            let message = "the crate insta keeps the snapshots\nhelp: run `cargo add --dev insta`";
            return Err(syn::Error::new(self.name.span(), message));
        }
        let tasks = [Task::Verdict, Task::Observation, Task::Reference].into_iter();
        let tasks = tasks.filter(|&task| cases.iter().any(|case| self.tests.has_task(case, task)));
        tasks.map(|task| self.definition(task, binding, cases)).collect()
    }

    /// The path of the function that a task calls.
    fn callee(&self, task: Task) -> syn::Result<String> {
        if task != Task::Reference {
            return Ok(format!("self::{}", self.name));
        }
        let mut path = self.tests.reference().map_err(|error| {
            let lines = error.diagnostics().iter().map(|it| it.message()).join("\n");
            let help = r#"help: write "targets": {"rust": {"reference": "shop::legacy::fee"}}"#;
            syn::Error::new(self.name.span(), format!("{lines}\n{help}"))
        })?;
        if is_compiling_library(&path[0]) {
            path[0] = "crate".into();
        }
        Ok(path.join("::"))
    }

    fn definition(
        &self,
        task: Task,
        binding: &Binding,
        cases: &[&Case],
    ) -> syn::Result<TokenStream> {
        let (name, runner) = (self.name, self.own_name(task));
        let (mut set_up, mut watched) = (String::new(), Vec::new());
        let (mut values, mut converted, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (input, argument)) in binding.arguments.iter().enumerate() {
            let variable = format_ident!("__casewise_{at}");
            let (value, ty) = match argument {
                Argument::Validity => (quote!(valid), None),
                Argument::Case => (self.case(&input.ty), None),
                Argument::Written(column, writer) => {
                    (self.written(&input.ty, column, writer, cases), Some(&input.ty))
                }
                Argument::Converted(column, shape) => {
                    converted.push(variable.to_string());
                    (self.converted(input, column, shape)?, None)
                }
            };
            let ty = ty.into_iter();
            values.push(quote! { let #variable #(: #ty)* = #value; });
            arguments.push(variable.to_string());
            if types::owner(&input.ty).is_some() {
                watched.push((variable.to_string(), &*input.name));
                if matches!(argument, Argument::Converted(..)) {
                    set_up += &format!("let {variable} = &mut {{ {variable} }};");
                }
            }
        }
        let callee = self.callee(task)?;
        let call = format!("{callee}({})", arguments.join(", "));
        let (asyncness, call) = match self.has_runtime {
            true => (quote!(async), format!("{call}.await")),
            false => (quote!(), self.tests.waited(&call)),
        };
        let report: TokenStream = self.tests.report().parse()?;
        let (outcome, result) = if task == Task::Verdict {
            (self.tests.outcome(&converted, &set_up, &call), quote!(#name::checks::Run))
        } else {
            let watched = watched.iter().map(|(variable, name)| (&**variable, *name)).collect_vec();
            (
                self.tests.observed(
                    &converted,
                    (&callee, &set_up, &call),
                    &watched,
                    self.has_runtime,
                ),
                quote!(::core::result::Result<#name::checks::Outcome<#name::checks::Observation>, ::std::string::String>),
            )
        };
        let outcome: TokenStream = outcome.parse()?;
        Ok(quote! {
            #[allow(dead_code, unreachable_patterns, unused, clippy::all, clippy::pedantic)]
            #asyncness fn #runner(
                inputs: #name::checks::Inputs<'_>,
                (position, id, reason, valid): (usize, &'static str, &'static str, bool),
            ) -> #result {
                let report = self::#name::checks::#report;
                #(#values)*
                {
                    use self::#name::checks::*;
                    #outcome
                }
            }
        })
    }

    fn case(&self, ty: &Type) -> TokenStream {
        let (name, case) = (self.name, case::type_name(self.name));
        let borrow = matches!(types::bare(ty), Type::Reference(_)).then(|| quote!(&));
        let inputs = quote!(self::#name::checks::Value::Object(inputs).to_string().leak());
        quote!(#borrow #case { id, reason, valid, inputs: #inputs })
    }

    /// A `match` on the case's position, with an arm for each value.
    fn written(
        &self,
        ty: &Type,
        column: &ColumnRef,
        writer: &Writer,
        cases: &[&Case],
    ) -> TokenStream {
        let cells = cases.iter().map(|case| column.value_in(self.suite, case));
        let positions = cells.zip(0_usize..).into_group_map();
        let arms = positions.iter().sorted_by_key(|(_, at)| at[0]).filter_map(|(&cell, at)| {
            writer.write(ty, cell).map(|value| quote!(#(#at)|* => #value,))
        });
        quote!(match position { #(#arms)* _ => ::core::unreachable!() })
    }

    /// An expression for the argument, or for the reason why there is none.
    fn converted(
        &self,
        input: &Input,
        column: &ColumnRef,
        shape: &Shape,
    ) -> syn::Result<TokenStream> {
        let (name, path) = (self.name, &column.path);
        let value = quote! { self::#name::checks::input_at(inputs, &[#(#path),*]) };
        let convert = self.converter(input, column, shape)?;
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
    fn converter(
        &self,
        input: &Input,
        column: &ColumnRef,
        shape: &Shape,
    ) -> syn::Result<TokenStream> {
        let ty = &types::owner(&input.ty).unwrap_or_else(|| input.ty.clone());
        let has_objects = column.holds_objects(self.suite);
        let is_json = matches!(shape.core(), Shape::Json);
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
        } else if self.has_serde && matches!(shape.core(), Shape::Other) {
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
        let (name, span) = (self.name, input.ty.span());
        let item = Ident::new(self.tests.using(item), span);
        quote_spanned! {span=> self::#name::checks::#item }
    }
}

fn needs_serde(input: &Input, column: &ColumnRef) -> syn::Error {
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
    syn::Error::new_spanned(&input.ty, message)
}

/// Whether the macro stands in the library of this name, which cannot name itself so.
fn is_compiling_library(name: &str) -> bool {
    let is_set = |variable| std::env::var_os(variable).is_some();
    std::env::var("CARGO_CRATE_NAME").is_ok_and(|own| own == name)
        && !is_set("CARGO_BIN_NAME")
        && !is_set("CARGO_TARGET_TMPDIR")
}

fn depends_on(package: &str) -> bool {
    matches!(crate_name(package), Ok(FoundCrate::Name(name)) if name == package)
}

//! The [`spec_tests`] attribute: one Rust test for each case that Casewise chooses.

mod arguments;
mod attributes;
mod bind;
mod case;
mod chosen;
mod expand;
mod inline;
mod load;
mod report;
mod runner;
mod signature;
mod types;
mod written;

use casewise::emit::macro_support::Sources;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, ItemFn, parse_macro_input};

use arguments::Arguments;
use attributes::Attributes;
use report::Warnings;
use signature::Function;

/// Calls the function with each case, in a test of its own.
///
/// # Values on the parameters
///
/// The cases have each limit of each parameter, and each pair of two parameters' values.
///
/// ```
/// use std::time::Duration;
///
/// use casewise_macros::spec_tests;
///
/// #[spec_tests(where = "tries > 1 or not jitter")]
/// fn backs_off(
///     #[values(Duration::ZERO, Duration::from_millis(5))] first: Duration,
///     #[range(1..=12)] tries: u32,
///     jitter: bool,
/// ) {
///     assert!(first * tries >= first || jitter);
/// }
/// # fn main() {}
/// ```
///
/// | On a parameter | Gives |
/// |---|---|
/// | `#[values(…)]`, `#[invalid(…)]` | Any expressions. `label = expression` names one. |
/// | `#[range(9..=12, 14..=18)]` | Boundaries. An open side ends at the type's edge. It takes `step = …`. |
/// | `#[text(1..=20, pattern = "…", format = "…")]` | Strings. Each part may be left out. |
/// | `#[list(..=6, unique)]` | Lists of what the other attributes give |
/// | Nothing | `bool`; `valid: bool`, for invalid cases too; `case: Case` |
///
/// `Option<T>` takes `T`'s attribute and adds `None`. The options are `where`, `rules` and
/// `boundaries`, each an expression or an array of them; `strength`, `negatives`, `telling`, `effort`
/// and `seed`; and `include(name = value, …)`.
///
/// # A spec file
///
/// The path is relative to the crate's manifest. Parameters bind to columns by name, whatever
/// the case style. Where the spec has `outcomes`, the value is compared too.
///
/// ```
/// use casewise_macros::spec_tests;
///
/// #[spec_tests("tests/specs/party.json")]
/// fn party(adults: u8, seat_class: &str) -> Result<(), String> {
///     match (adults, seat_class) {
///         (1..=8, "economy" | "business") => Ok(()),
///         _ => Err("no such booking".into()),
///     }
/// }
/// # fn main() {}
/// ```
///
/// - A parameter may be an integer, a float, `bool`, `&str`, `String`, `Option<T>`, `Vec<T>` or
///   `&[T]`. An enum takes `#[variant]`. Any other type comes through `FromStr`, or through serde
///   where the crate depends on `serde`.
/// - A lone parameter that is named after no column takes the whole input, through serde. That
///   suits a JSON Schema, which may stand in place of the spec.
/// - An invalid value that the type cannot hold becomes an ignored test. One that `FromStr` or
///   serde refuses counts as rejected, with that error's text.
/// - `#[spec_tests("api.yaml", operation = "createPet")]` picks one operation of an OpenAPI
///   document or of a list of MCP tools.
///
/// # The result
///
/// A function that returns nothing asserts for itself. It gets the valid cases, and with
/// `valid: bool` all of them. Any other must return `Ok`, `Some` or `true` for a valid case, and
/// the opposite for an invalid one. A panic is never a rejection.
///
/// The tests are named like `party::invalid::adults_9_above_max_…`. For an `async fn`, put the
/// runtime's test attribute below this one.
#[proc_macro_attribute]
pub fn spec_tests(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let mut item = parse_macro_input!(item as ItemFn);
    let test_attributes = expand::take_test_attributes(&mut item);
    let attributes = Attributes::take_all(&mut item.sig);
    let is_case =
        |&at: &usize| attributes[at].0.is_empty() && signature::is_case(&item.sig.inputs[at]);
    let cases = (0..attributes.len()).filter(is_case).collect();
    let mut beside = Beside { tracking: TokenStream::new(), warnings: Warnings::default(), cases };
    let tests = syn::parse(arguments)
        .and_then(|arguments| beside.tests(&arguments, &item, attributes, &test_attributes))
        .unwrap_or_else(syn::Error::into_compile_error);
    let case = case::define(&mut item.sig, &beside.cases);
    let (tracking, warnings) = (beside.tracking, beside.warnings.tokens(&item.attrs));
    // The function stays after an error too, so that its imports and callers raise no more.
    quote! {
        #[allow(dead_code)]
        #item
        #case
        #tracking
        #warnings
        #tests
    }
    .into()
}

/// What stands beside the function, whether or not its tests can be written.
struct Beside {
    /// The items that rebuild the tests when a file changes.
    tracking: TokenStream,
    warnings: Warnings,
    /// The positions of the parameters that take the case itself.
    cases: Vec<usize>,
}

impl Beside {
    fn tests(
        &mut self,
        arguments: &Arguments,
        item: &ItemFn,
        attributes: Vec<Attributes>,
        test_attributes: &[Attribute],
    ) -> syn::Result<TokenStream> {
        let sources = Sources::around(&load::crate_folder());
        let function = Function::read(item, attributes, &sources)?;
        let chosen = match arguments {
            Arguments::File { path, operation } => {
                load::load(path, operation.as_ref(), &mut self.tracking, &mut self.warnings)?
            }
            Arguments::Parameters(settings) => {
                inline::choose(&function, settings, &sources, &mut self.warnings)?
            }
        };
        expand::refuse_too_many(&function, &chosen)?;
        let columns = bind::Columns::of(&chosen.suite);
        let binding = bind::Binding::new(&function, &chosen, &columns, &sources)?;
        // A spec's own column `case` wins.
        self.cases.retain(|&at| matches!(binding.arguments[at].1, bind::Argument::Case));
        expand::expand(item, test_attributes, (&function, &chosen, &binding), &mut self.warnings)
    }
}

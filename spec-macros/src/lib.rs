//! The [`spec_tests`] attribute: one Rust test for each case of a Casewise spec.

mod bind;
mod expand;
mod load;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{ItemFn, LitStr, Token, parse_macro_input};

/// Calls the function with each case of a spec, in a test of its own.
///
/// The path is relative to the crate's manifest. Parameters bind to columns by name, whatever
/// the case style. The function must return `Ok`, `Some` or `true` for a valid case, and the
/// opposite for an invalid one. Where the spec has `outcomes`, the value is compared too.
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
/// The tests are named like `party::invalid::adults_9_above_max_…`.
///
/// - A parameter may be an integer, a float, `bool`, `&str`, `String`, `Option<T>`, `Vec<T>` or
///   `&[T]`. Any other type comes through `FromStr`, or through serde where the crate depends on
///   `serde`.
/// - A lone parameter that is named after no column takes the whole input, through serde. That
///   suits a JSON Schema, which may stand in place of the spec.
/// - An invalid value that the type cannot hold becomes an ignored test. One that `FromStr` or
///   serde refuses counts as rejected, with that error's text. A panic is never a rejection.
/// - A function that returns nothing takes `valid: bool` and asserts for itself.
/// - `#[spec_tests("api.yaml", operation = "createPet")]` picks one operation of an OpenAPI
///   document or of a list of MCP tools.
/// - For an `async fn`, put the runtime's test attribute below this one.
#[proc_macro_attribute]
pub fn spec_tests(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut function = parse_macro_input!(item as ItemFn);
    let test_attributes = expand::take_test_attributes(&mut function);
    let mut tracking = proc_macro2::TokenStream::new();
    let tests = parse_arguments
        .parse(arguments)
        .and_then(|(path, operation)| load::load(&path, operation.as_ref(), &mut tracking))
        .and_then(|suite| expand::expand(&suite, &function, &test_attributes))
        .unwrap_or_else(syn::Error::into_compile_error);
    // The function stays after an error too, so that its imports and callers raise no more.
    quote! {
        #[allow(dead_code)]
        #function
        #tracking
        #tests
    }
    .into()
}

mod keyword {
    syn::custom_keyword!(operation);
}

/// The path, and the operation if one is named.
fn parse_arguments(input: ParseStream) -> syn::Result<(LitStr, Option<LitStr>)> {
    let path = input.parse().map_err(|error| {
        let message = "expected the path of a spec, as in `#[spec_tests(\"specs/booking.json\")]`";
        syn::Error::new(error.span(), message)
    })?;
    if input.parse::<Option<Token![,]>>()?.is_none() || input.is_empty() {
        return Ok((path, None));
    }
    input.parse::<keyword::operation>().map_err(|error| {
        let message = "expected `operation`; settings such as `strength` belong in the spec";
        syn::Error::new(error.span(), message)
    })?;
    input.parse::<Token![=]>()?;
    let operation = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((path, Some(operation)))
}

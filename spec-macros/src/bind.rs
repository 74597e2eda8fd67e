//! Matches the function's signature with the spec's columns.

use casewise::Suite;
use casewise::emit::macro_support::{
    Column, Parameter, Parameters, RustTests, Shape, Sources, is_one_document,
};
use itertools::Itertools;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, FnArg, Pat, ReturnType, Signature, Type};

use crate::load::{combine, crate_folder};

pub(crate) struct Binding<'a> {
    /// The parameters as they are written.
    pub inputs: Vec<Input<'a>>,
    /// Those that take a column.
    pub parameters: Parameters<'a>,
    /// A function that returns nothing is told whether the case is valid, and asserts for itself.
    pub result: Shape,
}

pub(crate) struct Input<'a> {
    pub name: String,
    pub ty: &'a Type,
    pub shape: Shape,
    /// None for `valid`.
    pub column: Option<&'a Column>,
}

pub(crate) fn bind<'a>(
    signature: &'a Signature,
    columns: &'a [Column],
    whole: &'a Column,
    suite: &'a Suite,
    tests: &RustTests,
) -> syn::Result<Binding<'a>> {
    let sources = Sources::around(&crate_folder());
    let result = match &signature.output {
        ReturnType::Default => Shape::Unit,
        ReturnType::Type(_, ty) => Shape::of(ty.to_token_stream(), &sources),
    };
    let asserts_itself = matches!(result, Shape::Unit);
    let is_alone = signature.inputs.len() == 1 + usize::from(asserts_itself);
    let properties = columns.iter().filter(|column| column.path.len() == 1 && !column.is_extra_key);
    let is_one_too_few = is_one_document(suite) && properties.count() > 1;
    let find = |name: &str, shape: &Shape| {
        let found = find_column(name, columns);
        let fits_whole = !whole.path.is_empty() || matches!(shape, Shape::Other | Shape::Json);
        let takes_whole = is_alone && fits_whole && (found.is_err() || is_one_too_few);
        if takes_whole { Ok(whole) } else { found }
    };
    let (inputs, mut errors): (Vec<_>, Vec<_>) = signature
        .inputs
        .iter()
        .map(|input| read_input(input, find, asserts_itself, &sources))
        .partition_result();
    let (extra_keys, left_over): (Vec<_>, Vec<_>) =
        unbound(columns, &inputs).partition(|column| column.is_extra_key);
    if !signature.generics.params.is_empty() {
        let message = "the function cannot be generic\nhelp: name the types that the tests pass";
        errors.push(Error::new_spanned(&signature.generics, message));
    }
    // A misspelt parameter leaves a column over, which is the same mistake.
    if errors.is_empty() {
        errors.extend(left_over.iter().map(|column| {
            let message = format!(
                "no parameter takes the column `{}`\nhelp: add one of that name",
                column.path.join(".")
            );
            Error::new_spanned(&signature.ident, message)
        }));
    }
    let mut parameters = Parameters { all: Vec::new(), extra_keys };
    for input in &inputs {
        let Some(column) = input.column else { continue };
        let parameter = Parameter::new(input.name.clone(), input.shape.clone(), column, suite);
        errors.extend(refuse_valid_value(&parameter, input.ty, suite));
        parameters.all.push(parameter);
    }

    let is_told = inputs.iter().any(|input| input.column.is_none());
    let is_plain = matches!(
        result,
        Shape::Integer { .. } | Shape::Float { .. } | Shape::Text | Shape::List(_)
    );
    let help = "help: return a `Result`, an `Option` or a `bool`, or return nothing, take \
                `valid: bool` and assert";
    if asserts_itself && !is_told {
        errors.push(Error::new_spanned(
            &signature.ident,
            format!("these tests could never fail\n{help}"),
        ));
    } else if is_plain && !tests.takes_plain_results() {
        let message = format!("this type cannot say that an input is rejected\n{help}");
        errors.push(Error::new_spanned(&signature.output, message));
    }
    combine(errors).map_or(Ok(Binding { inputs, parameters, result }), Err)
}

fn read_input<'a>(
    input: &'a FnArg,
    find_column: impl Fn(&str, &Shape) -> Result<&'a Column, String>,
    asserts_itself: bool,
    sources: &Sources,
) -> syn::Result<Input<'a>> {
    let unnamed = || Error::new_spanned(input, "a parameter must be named after a column");
    let FnArg::Typed(typed) = input else { return Err(unnamed()) };
    let Pat::Ident(pattern) = &*typed.pat else { return Err(unnamed()) };
    if let Type::ImplTrait(_) = &*typed.ty {
        return Err(Error::new_spanned(&typed.ty, "name the type that the tests pass"));
    }
    let (name, shape) =
        (pattern.ident.unraw().to_string(), Shape::of(typed.ty.to_token_stream(), sources));
    let is_validity = asserts_itself && name == "valid" && matches!(shape, Shape::Bool);
    let column = (!is_validity).then(|| find_column(&name, &shape)).transpose();
    let column = column.map_err(|message| Error::new_spanned(&pattern.ident, message))?;
    Ok(Input { name, ty: &typed.ty, shape, column })
}

fn find_column<'a>(name: &str, columns: &'a [Column]) -> Result<&'a Column, String> {
    if let Some(column) = columns.iter().find(|column| column.path == [name]) {
        return Ok(column);
    }
    let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let list = |columns: Vec<&Column>| {
        columns.iter().map(|column| format!("`{}`", column.path.join("."))).join(", ")
    };
    let alike = columns.iter().filter(|column| letters(&column.path.concat()) == letters(name));
    match alike.collect_vec()[..] {
        [column] => Ok(column),
        [] => Err(format!(
            "the spec has no column `{name}`\nhelp: its columns are {}",
            list(columns.iter().collect())
        )),
        ref several => Err(format!(
            "`{name}` could be any of the columns {}\nhelp: spell it as the spec does",
            list(several.to_vec())
        )),
    }
}

/// The outermost columns of which no parameter takes any part.
fn unbound<'a>(
    columns: &'a [Column],
    inputs: &[Input],
) -> impl Iterator<Item = &'a Column> + use<'a> {
    let bound = inputs.iter().filter_map(|input| input.column).collect_vec();
    let is_opened = |path: &[String]| bound.iter().any(|each| each.path.starts_with(path));
    let is_taken = |path: &[String]| bound.iter().any(|each| path.starts_with(&each.path));
    let is_unbound = |column: &&Column| {
        let parent = &column.path[..column.path.len() - 1];
        !is_taken(&column.path)
            && !is_opened(&column.path)
            && (parent.is_empty() || is_opened(parent))
    };
    columns.iter().filter(is_unbound).collect_vec().into_iter()
}

fn refuse_valid_value(parameter: &Parameter, ty: &Type, suite: &Suite) -> Option<Error> {
    let mut valid = suite.cases().iter().filter(|case| case.is_valid());
    let obstacle = valid.find_map(|case| parameter.obstacle(case))?;
    let message = format!("{obstacle}, which is valid\nhelp: widen the type, or narrow the spec");
    Some(Error::new_spanned(ty, message))
}

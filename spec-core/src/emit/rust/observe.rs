//! The macro `observe!`, which calls a function for a snapshot or for a comparison.

use itertools::Itertools;

use super::call::Call;
use super::literal::quote;
use super::types::{Borrow, Type};
use crate::emit::code::Support;

pub(super) fn definition(call: &Call, support: &Support) -> String {
    let subject = call.subject;
    let variables = call.variables();
    let (mut arguments, mut watched) = (Vec::new(), Vec::new());
    for ((passing, (column, ty)), variable) in
        call.passings.iter().zip(&subject.parameters).zip(&variables)
    {
        let argument = passing.argument(variable, support);
        if let Some(Type::Reference(Borrow::Mutable, _)) = ty {
            let name = variable.trim_start_matches('$');
            watched.push((name, argument, column.path.join(".")));
            arguments.push(name.to_owned());
        } else {
            arguments.push(argument);
        }
    }

    let mut lines = Vec::new();
    let mut functions = [&subject.function].into_iter().chain(&subject.reference);
    if functions.any(|it| it.path.last().is_some_and(|name| name == "from_str")) {
        lines.push("use std::str::FromStr as _;".to_owned());
    }
    let mut called = format!("$($name)::+({})", arguments.join(", "));
    // Only the subject's signature is known.
    if subject.is_async
        || subject.reference.is_some()
        || matches!(subject.result, None | Some(Type::Unknown))
    {
        called = format!("{}({called}).wait()", support.using("Returned"));
    }
    let names = watched.iter().map(|(name, _, column)| (*name, &**column)).collect_vec();
    let mut body = observation(&called, &names, support);
    if !watched.is_empty() {
        // A `match` keeps the temporary values of the arguments alive.
        let values: String = watched.iter().map(|(_, value, _)| format!("{value},")).collect();
        let names: String = watched.iter().map(|(name, ..)| format!("{name},")).collect();
        body = format!("match ({values}) {{ ({names}) => {body} }}");
    }
    let observed = support.using("observed");
    // A generic function has no type until it is called.
    let name = match subject.is_generic {
        true => "stringify!($($name)::+)",
        false => "std::any::type_name_of_val(&$($name)::+)",
    };
    lines.push(format!("{observed}({name}, || {{"));
    lines.extend([format!("    {body}"), "})".into()]);
    call.macro_around("observe", "Calls a function, and notes all that it does.", &lines, support)
}

/// An expression for the `Ok` observation of `call`. `watched` are the variables of its `&mut`
/// arguments, each with its name for a reader.
pub(super) fn observation(call: &str, watched: &[(&str, &str)], support: &Support) -> String {
    let seen = format!("{}!({call})", support.using("observation"));
    if watched.is_empty() {
        return format!("::core::result::Result::Ok({seen})");
    }
    let dump = |variable: &str| format!("format!(\"{{:#?}}\", {variable})");
    let before = watched.iter().map(|(variable, _)| dump(variable)).join(", ");
    let changes = watched.iter().enumerate().map(|(at, (variable, name))| {
        format!(".watching({}, &before[{at}], &{})", quote(name), dump(variable))
    });
    format!(
        "{{ let before = [{before}]; ::core::result::Result::Ok({seen}{}) }}",
        changes.format("")
    )
}

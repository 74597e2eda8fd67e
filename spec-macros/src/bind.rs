//! Matches the function's parameters with the spec's columns.

use casewise::emit::macro_support::{
    ColumnRef, Parameter, Parameters, Shape, Sources, is_one_document,
};
use casewise::{Case, Suite};
use itertools::Itertools;
use quote::ToTokens;
use syn::Error;

use crate::chosen::Chosen;
use crate::report::refuse;
use crate::signature::{Function, Input, Role};
use crate::written::Writer;

/// A suite's columns, and one that stands for them all.
pub(crate) struct Columns {
    all: Vec<ColumnRef>,
    whole: ColumnRef,
}

pub(crate) struct Binding<'a> {
    suite: &'a Suite,
    /// For each parameter, in order.
    pub arguments: Vec<(&'a Input, Argument<'a>)>,
    /// Those that are converted.
    parameters: Parameters<'a>,
}

/// Where a parameter's value comes from.
pub(crate) enum Argument<'a> {
    Validity,
    Case,
    /// From the column's plain data, by a conversion that the compiler picks.
    Converted(&'a ColumnRef, Shape),
    Written(&'a ColumnRef, Writer<'a>),
}

impl Columns {
    pub fn of(suite: &Suite) -> Columns {
        Columns { all: ColumnRef::all(suite), whole: ColumnRef::whole(suite) }
    }
}

impl<'a> Binding<'a> {
    pub fn new(
        function: &'a Function,
        chosen: &'a Chosen,
        columns: &'a Columns,
        sources: &Sources,
    ) -> syn::Result<Binding<'a>> {
        let (suite, Columns { all, whole }) = (&chosen.suite, columns);
        let is_alone = function.inputs.iter().filter(|it| it.role == Role::Column).count() == 1;
        let properties = all.iter().filter(|column| column.path.len() == 1 && !column.is_extra_key);
        let is_one_too_few = is_one_document(suite) && properties.count() > 1;
        let bind = |input: &'a Input| {
            let (found, shape) =
                (find_column(&input.name, all), Shape::of(input.ty.to_token_stream(), sources));
            let fits_whole = !whole.path.is_empty() || matches!(shape, Shape::Other | Shape::Json);
            let column = match (input.role, found) {
                (Role::Validity, _) => return Ok((input, Argument::Validity)),
                (Role::Case, Err(_)) => return Ok((input, Argument::Case)),
                (_, found) if is_alone && fits_whole && (found.is_err() || is_one_too_few) => whole,
                (_, found) => found.map_err(|message| Error::new(input.span, message))?,
            };
            Ok((input, Argument::new(input, shape, column, chosen, sources)?))
        };
        let (arguments, errors): (Vec<_>, Vec<_>) =
            function.inputs.iter().map(bind).partition_result();
        // A misspelt parameter leaves a column over, which is the same mistake.
        refuse(errors)?;

        let bound = arguments.iter().filter_map(|(_, argument)| argument.column()).collect_vec();
        let (extra_keys, left_over): (Vec<_>, Vec<_>) =
            unbound(all, &bound).into_iter().partition(|column| column.is_extra_key);
        let parameters = arguments.iter().filter_map(|(input, argument)| match argument {
            Argument::Converted(column, shape) => {
                Some(Parameter::new(input.name.clone(), shape.clone(), column, suite))
            }
            _ => None,
        });
        let parameters = Parameters { all: parameters.collect(), extra_keys };
        let binding = Binding { suite, arguments, parameters };
        let left_over = left_over.iter().map(|column| {
            let path = column.path.join(".");
            let message =
                format!("no parameter takes the column `{path}`\nhelp: add one of that name");
            Error::new(function.name.span(), message)
        });
        refuse(left_over.chain(binding.unfit_valid_values()))?;
        Ok(binding)
    }

    /// Whether a parameter is known to be an `f32`.
    pub fn has_single(&self) -> bool {
        self.parameters
            .all
            .iter()
            .any(|it| matches!(it.shape.core(), Shape::Float { is_single: true }))
    }

    /// Why the case cannot reach the function, if it cannot.
    pub fn obstacle(&self, case: &Case) -> Option<String> {
        let written = || self.arguments.iter().find_map(|it| self.written_obstacle(it, case));
        self.parameters.obstacle(self.suite, case).or_else(written)
    }

    fn written_obstacle(&self, (input, it): &(&Input, Argument), case: &Case) -> Option<String> {
        let Argument::Written(column, writer) = it else { return None };
        let (cell, name) = (column.value_in(self.suite, case), &input.name);
        writer.write(&input.ty, cell).is_none().then(|| match cell {
            Some(value) => format!("the type of `{name}` cannot hold {value}"),
            None => format!("`{name}` is no `Option`, so it cannot be left out"),
        })
    }

    fn unfit_valid_values(&self) -> Vec<Error> {
        let mut converted = self.parameters.all.iter();
        let refusal = |argument: &(&Input, Argument)| {
            let parameter = matches!(argument.1, Argument::Converted(..)).then(|| converted.next());
            let mut valid = self.suite.cases().iter().filter(|case| case.is_valid());
            let obstacle = valid.find_map(|case| match parameter.flatten() {
                Some(parameter) => parameter.obstacle(case),
                None => self.written_obstacle(argument, case),
            })?;
            let help = "help: widen the type, or narrow the spec";
            Some(Error::new_spanned(&argument.0.ty, format!("{obstacle}, which is valid\n{help}")))
        };
        self.arguments.iter().filter_map(refusal).collect()
    }
}

impl<'a> Argument<'a> {
    fn new(
        input: &Input,
        shape: Shape,
        column: &'a ColumnRef,
        chosen: &'a Chosen,
        sources: &Sources,
    ) -> syn::Result<Self> {
        let suite = &chosen.suite;
        let other =
            input.attributes.0.iter().find(|attribute| !attribute.path().is_ident("variant"));
        if let Some(attribute) = other.filter(|_| chosen.has_spec_file()) {
            let message = "the spec gives this parameter's values\nhelp: remove this, or the path";
            return Err(Error::new_spanned(attribute, message));
        }
        let cases = suite.cases().iter();
        let values = cases.filter_map(|it| Some((column.value_in(suite, it)?, it.is_valid())));
        let has_text = values.clone().any(|(it, is_valid)| is_valid && it.as_str().is_some());
        let writer = match chosen.expressions.get(&input.name) {
            Some(expressions) => Writer::Listed(expressions),
            None if input.attributes.get("variant").is_some() => {
                Writer::variants(&input.ty, values, sources)
            }
            None if has_text && shape.is_bytes() => Writer::Bytes,
            None => return Ok(Argument::Converted(column, shape)),
        };
        Ok(Argument::Written(column, writer))
    }

    fn column(&self) -> Option<&'a ColumnRef> {
        match self {
            Argument::Converted(column, _) | Argument::Written(column, _) => Some(column),
            Argument::Validity | Argument::Case => None,
        }
    }
}

fn find_column<'a>(name: &str, columns: &'a [ColumnRef]) -> Result<&'a ColumnRef, String> {
    if let Some(column) = columns.iter().find(|column| column.path == [name]) {
        return Ok(column);
    }
    let letters = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let list = |columns: Vec<&ColumnRef>| {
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
fn unbound<'a>(columns: &'a [ColumnRef], bound: &[&ColumnRef]) -> Vec<&'a ColumnRef> {
    let is_opened = |path: &[String]| bound.iter().any(|each| each.path.starts_with(path));
    let is_taken = |path: &[String]| bound.iter().any(|each| path.starts_with(&each.path));
    let is_unbound = |column: &&ColumnRef| {
        let parent = &column.path[..column.path.len() - 1];
        !is_taken(&column.path)
            && !is_opened(&column.path)
            && (parent.is_empty() || is_opened(parent))
    };
    columns.iter().filter(is_unbound).collect()
}

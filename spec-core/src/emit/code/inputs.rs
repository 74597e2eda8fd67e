//! Writes the inputs of cases in any language, each in the light of its column.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::calls::{extra_key, hinges_on};
use super::floats::{Floats, moved_numbers};
use super::literal::{Numeral, Syntax, fits_a_float, note_needs, write_expected};
use super::support::Support;
use crate::error::Span;
use crate::expr::ColumnId;
use crate::model::{Arguments, Field, Form, Kind};
use crate::suite::{Case, Suite};
use crate::value::{NonFinite, Number, Value};

/// An array of equal items is written as a repetition from this size on.
pub(crate) const SHORTEST_RUN: usize = 9;

/// Writes the inputs and the results of a suite's cases.
pub(crate) struct Inputs<'a> {
    pub suite: &'a Suite,
    /// The column that has no position among the arguments.
    dropped: Option<ColumnId>,
    fields: Vec<&'a Field>,
    positions: BTreeMap<&'a str, usize>,
    /// The fields whose numbers are [`Numeral::Wide`].
    wide: BTreeSet<Span>,
    moved: BTreeMap<Number, Floats>,
    has_decimals: bool,
}

impl<'a> Inputs<'a> {
    pub fn new(suite: &'a Suite, arguments: Option<Arguments>) -> Inputs<'a> {
        let model = &suite.model;
        let dropped = extra_key(model).filter(|_| arguments == Some(Arguments::Positional));
        let passed = model.top_level().filter(|&id| Some(id) != dropped);
        let fields: Vec<&Field> = passed.map(|id| &*model.column(id).field).collect();
        let names = fields.iter().map(|field| field.name.as_str());
        let positions: BTreeMap<&str, usize> = names.zip(0..).collect();
        let mut wide = BTreeSet::new();
        for (key, value) in suite.cases().iter().flat_map(|case| case.inputs().entries()) {
            find_wide(value, positions.get(&**key).map(|&at| fields[at]), &mut wide);
        }
        let has_decimals = model.columns.iter().any(|column| has_decimals(&column.field));
        Inputs {
            suite,
            dropped,
            fields,
            positions,
            wide,
            moved: moved_numbers(suite),
            has_decimals,
        }
    }

    /// Why the arguments cannot express the case, if they cannot.
    pub fn obstacle(&self, case: &Case) -> Option<&'static str> {
        let is_lost = self.dropped.is_some_and(|id| hinges_on(&self.suite.model, case, id));
        is_lost.then_some("no argument takes an extra key")
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// Each column in the spec's order, with its literal unless it is absent.
    pub fn cells(&self, case: &Case, syntax: &dyn Syntax) -> Vec<(&'a str, Option<String>)> {
        let mut cells: Vec<_> = self.names().map(|name| (name, None)).collect();
        for (key, value) in case.inputs().entries() {
            if let Some(&at) = self.positions.get(&**key) {
                cells[at].1 = Some(self.write(value, Some(self.fields[at]), syntax));
            }
        }
        cells
    }

    /// The columns that are present, as an object.
    pub fn object(&self, case: &Case, syntax: &dyn Syntax) -> String {
        let cells = self.cells(case, syntax).into_iter();
        syntax.object(cells.filter_map(|(name, cell)| Some((name, cell?))).collect())
    }

    /// What the case must return, if the spec says.
    pub fn expected(&self, case: &Case, syntax: &dyn Syntax) -> Option<String> {
        Some(write_expected(&case.expected.as_ref()?.expect, self.has_decimals, syntax))
    }

    /// Tells the support code which kinds of result it must compare.
    pub fn note_results(&self, support: &Support) {
        for expected in self.suite.cases().iter().filter_map(|case| case.expected.as_ref()) {
            support.needs("results");
            note_needs(&expected.expect, self.has_decimals, support);
        }
    }

    pub fn write(&self, value: &Value, field: Option<&Field>, syntax: &dyn Syntax) -> String {
        match value {
            Value::Null => syntax.null(),
            Value::Bool(truth) => syntax.boolean(*truth),
            Value::Number(number) => match self.numeral(*number, field) {
                (numeral, Some(floats)) => syntax.rounded(*number, numeral, floats),
                (numeral, None) => syntax.number(*number, numeral),
            },
            // A request has JSON or text, and neither has such a float.
            Value::String(text)
                if NonFinite::of(value).is_some() && self.suite.model.http().is_none() =>
            {
                match field.and_then(numeral_of_specials) {
                    Some(numeral) => syntax.special(text, numeral),
                    None => syntax.string(text),
                }
            }
            Value::String(text) => syntax.string(text),
            Value::Array(items) => {
                let write = |(at, item)| self.write(item, item_field(field, at), syntax);
                if items.len() >= SHORTEST_RUN && items.iter().all_equal() {
                    syntax.repeated(write((items.len() - 1, &items[0])), items.len())
                } else {
                    syntax.array(items.iter().enumerate().map(write).collect())
                }
            }
            Value::Object(entries) => {
                let write = |key, value| self.write(value, child_field(field, key), syntax);
                syntax.object(entries.iter().map(|(key, v)| (&**key, write(key, v))).collect())
            }
        }
    }

    /// What a number is in its field, and the floats that stand for it if the nearest will not do.
    pub fn numeral(&self, number: Number, field: Option<&Field>) -> (Numeral, Option<Floats>) {
        let kind = field.and_then(|field| field.kind);
        let is_wide_field = field.is_some_and(|field| self.wide.contains(&field.span));
        let numeral = if kind == Some(Kind::Decimal) {
            Numeral::Decimal
        } else if (is_wide_field || !fits_a_float(number)) && number.is_integer() {
            Numeral::Wide
        } else if field.is_some_and(holds_only_strings) {
            Numeral::Misplaced
        } else {
            Numeral::Plain
        };
        let may_be_a_float =
            !matches!(kind, Some(Kind::Decimal | Kind::Integer)) && numeral != Numeral::Misplaced;
        (numeral, self.moved.get(&number).filter(|_| may_be_a_float).copied())
    }
}

/// How "NaN" is written in a field of numbers. In any other it is a string.
fn numeral_of_specials(field: &Field) -> Option<Numeral> {
    match (field.kind, &field.form) {
        (Some(Kind::Decimal), _) => Some(Numeral::Decimal),
        (Some(Kind::Number | Kind::Integer), _) => Some(Numeral::Plain),
        (_, Form::AnyOf(forms)) if !forms.iter().any(|form| holds_only_strings(form)) => {
            forms.iter().find_map(|form| numeral_of_specials(form))
        }
        _ => None,
    }
}

pub(crate) fn holds_only_strings(field: &Field) -> bool {
    let is_textual = match field.form {
        Form::Listed => field.valid.iter().any(|value| value.as_str().is_some()),
        Form::Text(_) => true,
        _ => false,
    };
    is_textual
        && !field.kind.is_some_and(Kind::is_numeric)
        && field.valid.iter().all(|value| value.as_number().is_none())
}

fn has_decimals(field: &Field) -> bool {
    match &field.form {
        Form::Array(array) => has_decimals(&array.items),
        Form::Object(children) => children.iter().any(|child| has_decimals(child)),
        _ => field.kind == Some(Kind::Decimal),
    }
}

pub(crate) fn item_field(field: Option<&Field>, position: usize) -> Option<&Field> {
    match &field?.form {
        Form::Array(array) => Some(array.field_at(position)),
        _ => None,
    }
}

fn child_field<'a>(field: Option<&'a Field>, key: &str) -> Option<&'a Field> {
    match &field?.form {
        Form::Object(children) => children.iter().find(|child| child.name == key).map(|c| &**c),
        _ => None,
    }
}

fn find_wide(value: &Value, field: Option<&Field>, wide: &mut BTreeSet<Span>) {
    match value {
        Value::Number(number) if !fits_a_float(*number) && number.is_integer() => {
            // One huge number that is listed as invalid does not change the type of the rest.
            wide.extend(field.filter(|f| !f.invalid.contains(value)).map(|field| field.span));
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, v)| find_wide(v, item_field(field, at), wide));
        }
        Value::Object(entries) => {
            entries.iter().for_each(|(key, v)| find_wide(v, child_field(field, key), wide));
        }
        _ => {}
    }
}

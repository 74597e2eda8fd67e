//! Writes inputs and expected results in any language.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::calls::{hinges_on, is_extra_key};
use crate::error::Span;
use crate::expr::ColumnId;
use crate::judge::Expect;
use crate::spec::{Arguments, Field, Form, Kind};
use crate::suite::{Case, Suite};
use crate::value::{Number, Value};

/// An array of equal items is written as a repetition from this size on.
const SHORTEST_RUN: usize = 9;

/// What a column's numbers are, beyond their digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Numeral {
    Plain,
    Decimal,
    /// A whole number, in a column that has some that no float can hold.
    Wide,
    /// A wrong value in a column of strings.
    Misplaced,
}

/// One language's literals. Members come already written.
pub(crate) trait Syntax {
    fn null(&self) -> String;
    fn boolean(&self, truth: bool) -> String;
    fn number(&self, number: Number, numeral: Numeral) -> String;
    fn string(&self, text: &str) -> String;
    fn array(&self, items: Vec<String>) -> String;
    fn repeated(&self, item: String, count: usize) -> String;
    fn object(&self, entries: Vec<(&str, String)>) -> String;
    /// An expected number.
    fn within(&self, number: Number, margin: Option<Number>) -> String;
    /// An expected object that may have more keys.
    fn containing(&self, entries: Vec<(&str, String)>) -> String;
}

/// Writes the inputs of a suite's cases.
pub(crate) struct Inputs<'a> {
    suite: &'a Suite,
    /// The column that has no position among the arguments.
    dropped: Option<ColumnId>,
    fields: Vec<&'a Field>,
    positions: BTreeMap<&'a str, usize>,
    /// The fields whose numbers are [`Numeral::Wide`].
    wide: BTreeSet<Span>,
}

impl<'a> Inputs<'a> {
    pub fn new(suite: &'a Suite, arguments: Option<Arguments>) -> Inputs<'a> {
        let model = &suite.model;
        let is_positional = arguments == Some(Arguments::Positional);
        let dropped = model.top_level().find(|&id| is_positional && is_extra_key(model, id));
        let passed = model.top_level().filter(|&id| Some(id) != dropped);
        let fields: Vec<&Field> = passed.map(|id| &*model.column(id).field).collect();
        let names = fields.iter().map(|field| field.name.as_str());
        let positions: BTreeMap<&str, usize> = names.zip(0..).collect();
        let mut wide = BTreeSet::new();
        for (key, value) in suite.cases().iter().flat_map(|case| case.inputs().entries()) {
            find_wide(value, positions.get(&**key).map(|&at| fields[at]), &mut wide);
        }
        Inputs { suite, dropped, fields, positions, wide }
    }

    /// The cases that the arguments can express.
    pub fn cases(&self) -> impl Iterator<Item = &'a Case> + use<'a> {
        let (model, dropped) = (&self.suite.model, self.dropped);
        let is_lost = move |case| dropped.is_some_and(|id| hinges_on(model, case, id));
        self.suite.cases().iter().filter(move |&case| !is_lost(case))
    }

    pub fn drops_cases(&self) -> bool {
        self.cases().count() < self.suite.cases().len()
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

    pub fn write(&self, value: &Value, field: Option<&Field>, syntax: &dyn Syntax) -> String {
        match value {
            Value::Null => syntax.null(),
            Value::Bool(truth) => syntax.boolean(*truth),
            Value::Number(number) => syntax.number(*number, self.numeral(*number, field)),
            Value::String(text) => syntax.string(text),
            Value::Array(items) => {
                let write = |item| self.write(item, item_field(field), syntax);
                if is_long_run(items) {
                    syntax.repeated(write(&items[0]), items.len())
                } else {
                    syntax.array(items.iter().map(write).collect())
                }
            }
            Value::Object(entries) => {
                let write = |key, value| self.write(value, child_field(field, key), syntax);
                syntax.object(entries.iter().map(|(key, v)| (&**key, write(key, v))).collect())
            }
        }
    }

    fn numeral(&self, number: Number, field: Option<&Field>) -> Numeral {
        let is_wide_field = field.is_some_and(|field| self.wide.contains(&field.span));
        if field.is_some_and(|field| field.kind == Some(Kind::Decimal)) {
            Numeral::Decimal
        } else if number.as_i128().is_some() && (is_wide_field || !fits_a_float(number)) {
            Numeral::Wide
        } else if field.is_some_and(holds_only_strings) {
            Numeral::Misplaced
        } else {
            Numeral::Plain
        }
    }
}

pub(crate) fn write_expected(expect: &Expect, syntax: &dyn Syntax) -> String {
    match expect {
        Expect::Equal(Value::Bool(truth)) => syntax.boolean(*truth),
        Expect::Equal(Value::String(text)) => syntax.string(text),
        Expect::Equal(_) => syntax.null(),
        Expect::Number { number, margin } => {
            syntax.within(*number, Some(*margin).filter(|margin| !margin.is_zero()))
        }
        Expect::Items(items) => {
            syntax.array(items.iter().map(|item| write_expected(item, syntax)).collect())
        }
        Expect::Keys { keys, is_partial } => {
            let entries = keys.iter().map(|(key, v)| (&**key, write_expected(v, syntax))).collect();
            if *is_partial { syntax.containing(entries) } else { syntax.object(entries) }
        }
    }
}

/// Whether the nearest float prints as this very number.
pub(crate) fn fits_a_float(number: Number) -> bool {
    let is_small = number.as_i128().is_some_and(|whole| whole.unsigned_abs() < 1 << 53);
    is_small || number.to_f64().to_string() == number.to_string()
}

fn is_long_run(items: &[Value]) -> bool {
    items.len() >= SHORTEST_RUN && items.iter().all_equal()
}

fn holds_only_strings(field: &Field) -> bool {
    let is_textual = match field.form {
        Form::Listed => field.valid.iter().any(|value| value.as_str().is_some()),
        Form::Text(_) => true,
        _ => false,
    };
    is_textual && field.valid.iter().all(|value| value.as_number().is_none())
}

fn item_field(field: Option<&Field>) -> Option<&Field> {
    match &field?.form {
        Form::Array(array) => Some(&array.items),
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
        Value::Number(number) if number.as_i128().is_some() && !fits_a_float(*number) => {
            // One huge number that is listed as invalid does not change the type of the rest.
            wide.extend(field.filter(|f| !f.invalid.contains(value)).map(|field| field.span));
        }
        Value::Array(items) => items.iter().for_each(|v| find_wide(v, item_field(field), wide)),
        Value::Object(entries) => {
            entries.iter().for_each(|(key, v)| find_wide(v, child_field(field, key), wide));
        }
        _ => {}
    }
}

//! Finds out which checks a suite's tests need.

use super::{Template, fits_a_float};
use crate::judge::Expect;
use crate::spec::{Field, Form, Kind, Rejects, Target};
use crate::suite::{Case, Suite};
use crate::value::Value;

#[derive(Default)]
pub(crate) struct Needs {
    pub valid: bool,
    pub invalid: bool,
    pub error_texts: bool,
    pub known: bool,
    /// The spec has a `decimal` column, so a result may be a number in a string.
    pub decimals: bool,
    pub returns: bool,
    // The rest is about what the expected results hold.
    pub numbers: bool,
    pub margins: bool,
    /// An exact number that no float can hold.
    pub long_numbers: bool,
    pub strings: bool,
    pub moments: bool,
    pub arrays: bool,
    pub objects: bool,
    pub partial_objects: bool,
}

impl Needs {
    pub fn of(suite: &Suite) -> Needs {
        Needs::of_all(&[suite])
    }

    pub fn of_all(suites: &[&Suite]) -> Needs {
        let cases = || suites.iter().flat_map(|suite| suite.cases());
        let mut columns = suites.iter().flat_map(|suite| &suite.model.columns);
        let any = |test: fn(&Case) -> bool| cases().any(test);
        let mut needs = Needs {
            valid: any(|case| case.is_valid()),
            invalid: any(|case| !case.is_valid()),
            error_texts: any(|case| case.error().is_some()),
            known: any(|case| case.known().is_some()),
            returns: any(|case| case.returns().is_some()),
            decimals: columns.any(|column| has_decimals(&column.field)),
            ..Needs::default()
        };
        for expected in cases().filter_map(|case| case.expected.as_ref()) {
            needs.note(&expected.expect);
        }
        needs
    }

    fn note(&mut self, expect: &Expect) {
        match expect {
            Expect::Equal(Value::String(text)) => {
                self.strings = true;
                self.moments |= starts_like(text, "0000-00-00") || starts_like(text, "00:00");
            }
            Expect::Equal(_) => {}
            Expect::Number { number, margin } => {
                let is_exact = margin.is_zero();
                self.numbers = true;
                self.margins |= !is_exact;
                self.long_numbers |= is_exact && !fits_a_float(*number);
            }
            Expect::Items(items) => {
                self.arrays = true;
                items.iter().for_each(|item| self.note(item));
            }
            Expect::Keys { keys, is_partial } => {
                self.objects |= !is_partial;
                self.partial_objects |= is_partial;
                keys.iter().for_each(|(_, value)| self.note(value));
            }
        }
    }

    /// A template with a flag for each need.
    pub fn template(&self) -> Template {
        Template::default()
            .flag("valid", self.valid)
            .flag("invalid", self.invalid)
            .flag("error_texts", self.error_texts)
            .flag("known", self.known)
            .flag("decimals", self.decimals)
            .flag("returns", self.returns)
            .flag("numbers", self.numbers)
            .flag("margins", self.margins)
            .flag("long_numbers", self.long_numbers)
            .flag("strings", self.strings)
            .flag("moments", self.moments)
            .flag("arrays", self.arrays)
            .flag("objects", self.objects)
            .flag("partial_objects", self.partial_objects)
            .flag("any_objects", self.objects || self.partial_objects)
    }
}

/// Adds a flag for each way in which a subject can answer, but for a field, which is a text.
pub(crate) fn rejection_flags(template: Template, target: &Target) -> Template {
    template
        .flag("adapter", target.adapter.is_some())
        .flag("http", target.http.is_some())
        .flag("throws", target.throws())
        .flag("rejects_false", matches!(target.rejects, Some(Rejects::False)))
        .flag("rejects_null", matches!(target.rejects, Some(Rejects::Null)))
}

fn has_decimals(field: &Field) -> bool {
    match &field.form {
        Form::Array(array) => has_decimals(&array.items),
        Form::Object(children) => children.iter().any(|child| has_decimals(child)),
        _ => field.kind == Some(Kind::Decimal),
    }
}

/// A `0` in the shape stands for any digit.
fn starts_like(text: &str, shape: &str) -> bool {
    let start = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c });
    start.take(shape.len()).eq(shape.chars())
}

//! Joins what worked examples say of a case to what the spec says.

use crate::error::Span;
use crate::expr::{Term, Type};
use crate::judge::{self, Expect, Expected};
use crate::model::{Example, Formula, Model, Outcome, Returns};
use crate::value::Value;

/// What the subject must do with one case.
pub(crate) struct Results<'m> {
    model: &'m Model,
    pub expected: Option<Expected>,
    pub error: Option<String>,
    is_valid: bool,
    /// Who said so.
    author: String,
}

impl<'m> Results<'m> {
    /// As the spec has them.
    pub fn new(
        model: &'m Model,
        is_valid: bool,
        expected: Option<Expected>,
        error: Option<&str>,
    ) -> Self {
        Results {
            model,
            expected,
            error: error.map(str::to_owned),
            is_valid,
            author: "the spec".into(),
        }
    }

    /// Adds what the example says, and tells whether any of it was new.
    ///
    /// A contradiction changes nothing, and is told as in `returns 5, but the spec gives 7`.
    pub fn add(&mut self, example: &Example) -> Result<bool, String> {
        let expected = example.returns.as_ref().map(|value| self.returning(value)).transpose()?;
        let error = example.error.as_ref().map(|text| self.failing_with(text)).transpose()?;
        let (expected, error) = (expected.flatten(), error.flatten());
        let is_new = expected.is_some() || error.is_some();
        if is_new {
            self.expected = expected.or(self.expected.take());
            self.error = error.or(self.error.take());
            self.author = example.place().to_owned();
        }
        Ok(is_new)
    }

    /// What to expect from here on, if that changes.
    fn returning(&self, value: &Value) -> Result<Option<Expected>, String> {
        if !self.is_valid {
            return Err(format!("returns {}, but the spec rejects its inputs", value.brief()));
        }
        let Some(known) = &self.expected else { return Ok(as_literal(self.model, value)) };
        if !known.expect.allows(value) {
            let (given, known) = (value.brief(), known.value.brief());
            return Err(format!("returns {given}, but {} gives {known}", self.author));
        }
        let Some(mut fuller) = as_literal(self.model, value) else { return Ok(None) };
        fuller.expect = fill(&known.expect, fuller.expect);
        Ok((fuller.expect != known.expect).then_some(fuller))
    }

    /// The text to look for from here on, if that changes. Of two, the longer must hold the other.
    fn failing_with(&self, text: &str) -> Result<Option<String>, String> {
        let given = || format!("has the error {}", Value::text(text).brief());
        match &self.error {
            _ if self.is_valid => Err(format!("{}, but the spec allows its inputs", given())),
            Some(known) if known.contains(text) => Ok(None),
            Some(known) if !text.contains(known) => Err(format!(
                "{}, but {} gives {}",
                given(),
                self.author,
                Value::text(known).brief()
            )),
            _ => Ok(Some(text.to_owned())),
        }
    }
}

/// What an outcome with this value under `returns` expects.
fn as_literal(model: &Model, value: &Value) -> Option<Expected> {
    let (term, span) = (Term::Literal(Some(value.clone())), Span::default());
    let returns = Returns::Whole(Formula { ty: Type::of(value), term, span });
    judge::expect(model, &Outcome { when: None, returns, tolerance: None, span }, &[]).ok()?
}

/// Adds the keys that only the example has. An outcome that checks `total` within 0.01 and an
/// example `{"total": 3.33, "currency": "EUR"}` give that margin for one, and "EUR" for the other.
fn fill(known: &Expect, example: Expect) -> Expect {
    match (known, example) {
        (Expect::Keys { keys, is_partial }, Expect::Keys { keys: given, .. }) => {
            let mut keys = keys.clone();
            for (key, expect) in given {
                match keys.iter_mut().find(|(name, _)| *name == key) {
                    Some((_, known)) => *known = fill(known, expect),
                    None => keys.push((key, expect)),
                }
            }
            Expect::Keys { keys, is_partial: *is_partial }
        }
        (Expect::Items(items), Expect::Items(given)) => {
            Expect::Items(items.iter().zip(given).map(|(known, it)| fill(known, it)).collect())
        }
        _ => known.clone(),
    }
}

//! Specs that are written in Rust, over the caller's own types.

mod column;
mod limit;
mod token;

use std::sync::Arc;

pub use column::Column;
pub use limit::Limit;

use crate::error::{Diagnostic, Error, Note, Source};
use crate::inline::{self, Description, Filter, Mistake, Question, Written};
use crate::model::Oracle;
use crate::options::{Options, Strength};
use crate::spec::Spec;
use crate::suite::Suite;
use crate::value::Value;

/// Puts a [`Spec`] together from [columns](Column). It is pairwise unless it says otherwise.
///
/// ```
/// use casewise::{Column, Spec};
///
/// #[derive(Debug, Clone, PartialEq)]
/// enum Role { Admin, User }
///
/// let age = Column::range("age", 18_u8..=120);
/// let role = Column::values("role", [Role::Admin, Role::User]);
/// let spec = Spec::builder("Member").column(&age).column(&role);
/// let spec = spec.rule("role != 'Admin' or age >= 21").build()?;
///
/// for case in spec.generate(&Default::default())?.cases() {
///     let (age, role): (u8, Role) = (age.of(case), role.of(case));
///     let least = if role == Role::Admin { 21 } else { 18 };
///     assert_eq!((least..=120).contains(&age), case.is_valid(), "{}", case.reason());
/// }
/// # Ok::<(), casewise::Error>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Builder {
    keys: Description,
    mistakes: Vec<String>,
}

impl Spec {
    /// Starts a spec that is written in Rust.
    pub fn builder(name: &str) -> Builder {
        Builder { keys: Description::default(), mistakes: Vec::new() }.set("name", name)
    }

    /// Like [`Spec::generate`], with only the cases that `allows` accepts. No possible combination
    /// is lost.
    ///
    /// It gets an object with the named columns, and is asked only about their own values, the
    /// invalid ones too. Beyond 200,000 combinations of them it searches, and warns of any loss.
    ///
    /// ```
    /// use casewise::{Column, Spec};
    ///
    /// let [low, high] = ["low", "high"].map(|name| Column::values(name, [1, 2, 3]));
    /// let spec = Spec::builder("Span").column(&low).column(&high).build()?;
    /// let is_span = |inputs: &_| low.of(inputs) < high.of(inputs);
    /// let suite = spec.generate_where(&Default::default(), &["low", "high"], is_span)?;
    /// assert_eq!(suite.cases().len(), 3);
    /// # Ok::<(), casewise::Error>(())
    /// ```
    pub fn generate_where(
        &self,
        options: &Options,
        columns: &[&str],
        mut allows: impl FnMut(&Value) -> bool,
    ) -> Result<Suite, Error> {
        let columns = Some(columns.iter().map(|&name| name.to_owned()).collect());
        let filter = Filter { name: "allows".into(), columns, reports_losses: false };
        inline::generate(self, options, &[filter], &mut |question: &Question| {
            Ok(question.inputs().map(|inputs| allows(&inputs)).collect())
        })
    }
}

impl Builder {
    /// Adds a column.
    pub fn column<T>(mut self, column: &Column<T>) -> Self {
        self.mistakes.extend(column.mistakes());
        self.push("columns", column)
    }

    /// Names a term, as `let` does in a spec. Any expression can use it, and no case has it.
    pub fn define(self, name: &str, expression: &str) -> Self {
        let earlier = self.keys.get("let").map_or(&[][..], Value::entries);
        let terms = earlier.iter().cloned().chain([(name.into(), expression.into())]).collect();
        self.set("let", Value::Object(terms))
    }

    /// Adds an expression that holds in every case. What breaks it is never generated.
    pub fn constraint(self, expression: &str) -> Self {
        self.push("constraints", expression)
    }

    /// Adds an expression that the subject must check. A case that breaks it is invalid.
    pub fn rule(self, expression: &str) -> Self {
        self.push("rules", expression)
    }

    /// Adds a condition that gets cases on each side.
    pub fn boundary(self, expression: &str) -> Self {
        self.push("boundaries", expression)
    }

    /// Adds an outcome: a valid case that meets `when` returns this. The first match wins, and
    /// `None` matches all.
    pub fn returns<'a>(self, when: impl Into<Option<&'a str>>, result: impl Into<Value>) -> Self {
        self.outcome(when.into(), ("returns", result.into()))
    }

    /// Like [`Builder::returns`], for a result that an expression works out.
    pub fn formula<'a>(self, when: impl Into<Option<&'a str>>, expression: &str) -> Self {
        self.outcome(when.into(), ("formula", expression.into()))
    }

    /// Like [`Builder::returns`], for a result that a snapshot or a reference judges. Emitted tests
    /// do that. A loop of your own reads [`Case::oracle`](crate::Case::oracle).
    pub fn oracle<'a>(self, when: impl Into<Option<&'a str>>, oracle: Oracle) -> Self {
        self.outcome(when.into(), (oracle.as_str(), true.into()))
    }

    fn outcome(self, when: Option<&str>, result: (&str, Value)) -> Self {
        let when = when.map(|when| ("when", when.into()));
        self.push("outcomes", when.into_iter().chain([result]).collect::<Value>())
    }

    /// Adds a case that must be there, from [`Column::is`]. The other columns are filled in.
    pub fn include(self, inputs: impl IntoIterator<Item = (String, Value)>) -> Self {
        self.push("include", Value::from_iter(inputs))
    }

    /// Sets how many columns' values must meet in a case.
    pub fn strength(self, strength: Strength) -> Self {
        self.set("strength", strength.to_value())
    }

    /// Sets any key of the [spec format](Spec::json_schema), such as `negatives` or `targets`.
    pub fn set(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.set(key, value);
        self
    }

    /// Adds to any list of the spec format, such as `known` or `groups`.
    ///
    /// ```
    /// use casewise::{Column, Spec, Value};
    ///
    /// let rule = Value::from_iter([("require", "kg <= 10"), ("error", "too heavy")]);
    /// let spec = Spec::builder("Parcel").column(&Column::range("kg", 1..=30)).push("rules", rule);
    /// let suite = spec.build()?.generate(&Default::default())?;
    /// assert!(suite.cases().iter().any(|case| case.error() == Some("too heavy")));
    /// # Ok::<(), casewise::Error>(())
    /// ```
    pub fn push(mut self, key: &str, item: impl Into<Value>) -> Self {
        self.keys.add(key, item);
        self
    }

    /// The spec, or all its mistakes. Each names its column or its key.
    pub fn build(mut self) -> Result<Spec, Error> {
        if !self.mistakes.is_empty() {
            return Err(Error::of(self.mistakes.iter().map(|text| shown(text, true))));
        }
        // So that `to_json` gives the same cases.
        if self.keys.get("strength").is_none() {
            self.keys.set("strength", 2);
        }
        let refuse = |all: Vec<Mistake>| Error::of(all.iter().map(|it| shown(&it.text, true)));
        let written = Written::from_columns(self.keys.to_spec()).map_err(refuse)?;
        let spec = written.spec.clone();
        Ok(spec.worded_by(Arc::new(move |it| shown(&written.mistake(it).text, it.is_error()))))
    }
}

fn shown(text: &str, is_error: bool) -> Diagnostic {
    let text = text.strip_prefix("where: ").map_or(text.into(), |it| format!("constraint: {it}"));
    let (message, hint) = text.split_once("\nhelp: ").unwrap_or((&text, ""));
    Note { is_error, ..Note::unplaced(message, hint) }.locate(&Source::nameless(""))
}

//! The model that every source is read into. One that exists is free of input errors.

mod column;
mod conditions;
mod example;
mod http;
mod kind;
mod pick;
mod policies;
mod ranges;
mod target;

pub(crate) use column::{ArrayForm, Column, Field, Form, Keys, Link};
pub use conditions::Oracle;
pub(crate) use conditions::{
    Boundary, Condition, Formula, Known, Outcome, Returns, Rule, Tolerance,
};
pub(crate) use example::{Example, Home, Included};
pub(crate) use http::{
    Encoding, Http, Location, Media, Method, Part, Style, placeholders, without_greed,
};
pub(crate) use kind::Kind;
pub(crate) use pick::{Pick, Pins};
pub(crate) use policies::{BareTables, Policies};
pub(crate) use ranges::{Bound, Interval, Ranges};
pub(crate) use target::{Arguments, Name, Rejects, Target, Targets};

use std::sync::Arc;

use crate::error::{Source, Span};
use crate::expr::ColumnId;
use crate::options::{Choices, Strength};
use crate::value::Value;

pub(crate) const MAX_COLUMNS: usize = 20_000;
pub(crate) const MAX_CONSTRAINTS: usize = 100_000;
pub(crate) const MAX_VALUES: usize = 10_000;

#[derive(Debug, Clone, Default)]
pub(crate) struct Model {
    pub source: Source,
    pub policies: Policies,
    pub name: String,
    pub columns: Vec<Column>,
    /// What `fits` can name.
    pub definitions: Vec<Arc<Field>>,
    pub constraints: Vec<Condition>,
    pub rules: Vec<Rule>,
    /// Conditions that get cases on each side, and mean nothing more.
    pub boundaries: Vec<Boundary>,
    pub outcomes: Vec<Outcome>,
    pub known: Vec<Known>,
    pub include: Vec<Included>,
    pub groups: Vec<Group>,
    /// Groups whose rows then act as the values of one column, as in PICT.
    pub submodels: Vec<Group>,
    pub choices: Choices,
    /// `None` leaves it to what the spec says of results.
    pub telling: Option<Telling>,
    pub targets: Targets,
    /// The request that a case is, where the subject is an operation of an API.
    pub http: Option<Http>,
}

keywords! {
    /// How many values get a case beside those that are combined.
    pub(crate) enum Telling("an amount of telling values") {
        None = "none",
        Few = "few",
        Many = "many",
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Group {
    pub columns: Vec<ColumnId>,
    /// A sub-model without one takes the suite's.
    pub strength: Option<Strength>,
}

impl Model {
    pub fn column(&self, id: ColumnId) -> &Column {
        &self.columns[id.0]
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ColumnId> + Clone + use<> {
        (0..self.columns.len()).map(ColumnId)
    }

    /// How the cases are sent, if they are requests.
    pub fn http(&self) -> Option<&Http> {
        self.http.as_ref()
    }

    /// Whether the subject is a running system: an API, an MCP server or a form.
    pub fn is_live(&self) -> bool {
        self.policies.is_live || self.http.is_some()
    }

    /// Whether some results are compared with recorded ones, or with those of other code.
    pub fn compares_results(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.oracle().is_some())
    }

    /// The column, then each object around it.
    pub fn lineage(&self, id: ColumnId) -> impl Iterator<Item = ColumnId> + Clone {
        std::iter::successors(Some(id), |&id| self.column(id).parent)
    }

    /// The name of each object around the column, from the outermost, and then its own.
    #[cfg(any(feature = "schema", feature = "tables"))]
    pub fn names(&self, id: ColumnId) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.lineage(id).map(|id| &*self.column(id).field.name).collect();
        names.reverse();
        names
    }

    /// Whether neither the column nor an object around it says `"combine": false`.
    pub fn combines(&self, id: ColumnId) -> bool {
        !self.lineage(id).any(|id| self.column(id).field.skips_combinations)
    }

    /// The columns that are no object's field.
    pub fn top_level(&self) -> impl Iterator<Item = ColumnId> + Clone {
        self.ids().filter(|&id| self.column(id).parent.is_none())
    }

    /// The conditions that decide a case's inputs or its result.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let rules = self.rules.iter().map(|rule| &rule.require);
        let whens = self.columns.iter().filter_map(|column| column.when.as_ref());
        let outcomes = self.outcomes.iter().filter_map(|outcome| outcome.when.as_ref());
        let known = self.known.iter().map(|known| &known.when);
        let laws = self.constraints.iter().chain(rules).chain(whens);
        laws.chain(outcomes)
            .chain(known)
            .chain(self.boundaries.iter().map(|boundary| &boundary.test))
    }

    /// Whether any outcome leaves its results to this oracle.
    pub fn asks(&self, oracle: Oracle) -> bool {
        self.outcomes.iter().any(|outcome| outcome.oracle() == Some(oracle))
    }

    /// The condition in backticks, as the user wrote it even if it was translated.
    pub fn quote(&self, condition: &Condition) -> String {
        let text = if self.policies.quotes_source && condition.span != Span::default() {
            self.source.slice(condition.span)
        } else {
            &condition.text
        };
        format!("`{}`", text.split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// The keys that JSON reports give some picks: `inputs`, by path, and `absent` if any is.
    pub fn pins_as_json(&self, pins: &Pins) -> Vec<(&'static str, Value)> {
        let path = |id: &ColumnId| self.column(*id).path.as_str();
        let inputs = pins.iter().filter_map(|(id, pick)| Some((path(id), pick.cell()?.clone())));
        let absent = pins.iter().filter(|(_, pick)| **pick == Pick::Absent);
        let absent: Vec<Value> = absent.map(|(id, _)| Value::text(path(id))).collect();
        let absent = (!absent.is_empty()).then_some(("absent", Value::Array(absent)));
        [("inputs", Value::object(inputs))].into_iter().chain(absent).collect()
    }

    /// The picks as expressions see them. A column without one is absent.
    pub fn cells<'a>(&self, pins: &'a Pins) -> Vec<Option<&'a Value>> {
        let mut cells = vec![None; self.columns.len()];
        pins.iter().for_each(|(id, pick)| cells[id.0] = pick.cell());
        cells
    }

    /// Whether a case may lack the column and still be valid.
    pub fn may_be_absent(&self, id: ColumnId) -> bool {
        self.column(id).field.optional == Some(true) || self.may_not_apply(id)
    }

    /// Whether a `when`, or an object that is not there, can rule the column out.
    pub fn may_not_apply(&self, id: ColumnId) -> bool {
        let column = self.column(id);
        column.when.is_some()
            || column.parent.is_some_and(|parent| {
                let field = &self.column(parent).field;
                self.may_be_absent(parent)
                    || field.nullable == Some(true)
                    || !field.valid.is_empty()
            })
    }
}

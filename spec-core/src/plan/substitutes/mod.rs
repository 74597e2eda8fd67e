//! Keeps a column's own limits tested where a rule, a constraint or a `when` reads the column too.
//!
//! The partition knows one column at a time. For a length of 8 to 20 it proposes `aaaaaaaa` and
//! `aaaaaaa`. Under the rule `matches(word, '[0-9]')` the first is in no valid case, and a subject
//! rejects the second whether or not it checks the length. Such values are *lost*. This module finds
//! values that test the same thing and keep the laws, here `aaaaaaa0` and `aaaaaa0`.

mod arrays;
mod items;
mod limits;
mod strings;

use std::sync::Arc;

use crate::error::Notes;
use crate::expr::{ColumnId, Cond, Part, Test, Walk};
use crate::grid::{Context, Law, LawKind};
use crate::judge::{applies, value_faults};
use crate::model::{Field, Form, Model, Pick, Pins};
use crate::partition::{Reason, Values};
use crate::value::Value;
use crate::witness::Answer;

/// Values to test, each with its reason.
type Substitutes = Vec<(Value, Reason)>;

/// A change to one column's values.
struct Change {
    /// `None` adds the values.
    lost: Option<Value>,
    substitutes: Substitutes,
}

/// One column, and the laws that bear on it.
struct RuledColumn<'c> {
    context: &'c Context<'c>,
    id: ColumnId,
    field: &'c Field,
    values: &'c Values,
    laws: Vec<&'c Law>,
    /// Says that a case has the column.
    is_there: Cond,
}

pub(crate) fn substitute(model: &Model, values: &mut [Values], notes: &mut Notes) {
    let context = Context::new(model, values);
    let mut changes = Vec::new();
    for column in model.ids().filter_map(|id| RuledColumn::new(&context, id)) {
        changes.extend(column.changes(notes).into_iter().map(|change| (column.id, change)));
    }
    for (id, Change { lost, substitutes }) in changes {
        let picks = substitutes.into_iter().map(|(value, reason)| (Pick::Value(value), reason));
        match lost {
            Some(lost) => values[id.0].replace(&Pick::Value(lost), picks.collect()),
            None => {
                picks.for_each(|(pick, why)| values[id.0].add(&model.column(id).field, pick, why))
            }
        }
    }
}

impl<'c> RuledColumn<'c> {
    /// There is none for a column without limits, or one whose value no law reads.
    fn new(context: &'c Context<'c>, id: ColumnId) -> Option<RuledColumn<'c>> {
        let field: &Arc<Field> = &context.model.column(id).field;
        if !matches!(field.form, Form::Ranges(_) | Form::Text(_) | Form::Array(_)) {
            return None;
        }
        let laws = context.laws.around([id]);
        let is_about_presence =
            |law: &Law| [LawKind::Allowed(id), LawKind::Required(id)].contains(&law.kind);
        let is_read = laws.iter().any(|law| law.columns.contains(&id) && !is_about_presence(law));
        let is_there = Cond::All(vec![applies(context.model, id), Cond::test(id, Test::Present)]);
        is_read.then(|| RuledColumn {
            context,
            id,
            field,
            values: &context.values[id.0],
            laws,
            is_there,
        })
    }

    fn changes(&self, notes: &mut Notes) -> Vec<Change> {
        let mut changes = match &self.field.form {
            Form::Text(shape) => self.for_strings(shape),
            Form::Array(form) => self.for_arrays(form),
            _ => Vec::new(),
        };
        let unsettled = self.for_limits(&mut changes);
        for value in
            unsettled.into_iter().filter(|_| !self.context.model.policies.has_implied_rules)
        {
            let path = &self.context.model.column(self.id).path;
            let fault = self.faults(&value).join(" and ");
            let message = format!("no case was found whose only fault is that {path} {fault}");
            let hint = "such values break a rule or a constraint too; list one that does not under `invalid`";
            notes.warn(self.field.span, message, hint);
        }
        changes
    }

    fn conditions(&self) -> Vec<&Cond> {
        [&self.is_there].into_iter().chain(Law::conds(&self.laws)).collect()
    }

    /// Values for the other columns with which this one keeps every law.
    fn complete(&self, value: &Value) -> Answer {
        let fixed = Pins::from([(self.id, Pick::Value(value.clone()))]);
        self.context.witness.find(&self.conditions(), &fixed)
    }

    fn keeps_laws(&self, value: &Value) -> bool {
        !self.field.untested.contains(value) && matches!(self.complete(value), Ok(Some(_)))
    }

    fn is_lost(&self, value: &Value) -> bool {
        self.complete(value) == Ok(None)
    }

    /// Some valid value that keeps the laws.
    fn good_value(&self) -> Option<Value> {
        let pins = self.context.witness.find(&self.conditions(), &Pins::new()).ok()??;
        pins.get(&self.id)?.cell().cloned()
    }

    /// What is wrong with the value by the column's own limits.
    fn faults(&self, value: &Value) -> Vec<String> {
        value_faults(self.field, Some(value)).into_iter().map(|fault| fault.reason).collect()
    }

    /// The column's values with their reasons, the valid ones first.
    fn tested(&self) -> impl Iterator<Item = (&'c Value, &'c Reason)> + use<'c> {
        let all = self.values.valid.iter().chain(&self.values.invalid);
        all.filter_map(|(pick, reason)| Some((pick.cell()?, reason)))
    }

    /// Those that the partition made up. What the user wrote is never replaced.
    fn proposed(&self) -> impl Iterator<Item = (&'c Value, &'c Reason)> + use<'c> {
        let field = self.field;
        self.tested().filter(move |(value, _)| {
            !(**value == Value::Null
                || field.valid.contains(*value)
                || field.invalid.contains(*value)
                || field.examples.contains(value))
        })
    }

    /// Whether the value is tested, or will be after the changes.
    fn has(&self, value: &Value, changes: &[Change]) -> bool {
        self.after(changes).any(|tested| tested == value)
    }

    /// The values that are tested after the changes.
    fn after<'a>(&'a self, changes: &'a [Change]) -> impl Iterator<Item = &'a Value> {
        let kept = self.tested().map(|(value, _)| value);
        let kept = kept.filter(|&value| changes.iter().all(|it| it.lost.as_ref() != Some(value)));
        kept.chain(changes.iter().flat_map(|change| &change.substitutes).map(|(value, _)| value))
    }

    /// The questions that the laws ask of the column's value.
    fn tests(&self) -> Vec<&'c Test> {
        let mut tests = Vec::new();
        for law in &self.laws {
            law.cond.walk(&mut |part| match part {
                Part::Cond(Cond::Test(_, id, test)) if *id == self.id && !tests.contains(&test) => {
                    tests.push(test);
                }
                _ => {}
            });
        }
        tests
    }
}

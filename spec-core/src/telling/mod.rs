//! Proposes telling values: those that need a case, but not one with every value of every other
//! column. Some are what a tester would try, such as a leap day. The rest are drawn by chance, from
//! a fixed seed, since code has limits that its spec does not state.

mod calendar;
mod chance;
mod edges;
mod line;
mod lists;
mod named;
mod taste;

pub(crate) use chance::{DRAWN, Drawer};
pub(crate) use edges::{DOUBTFUL, EDGE};
pub(crate) use taste::Proposals;

use crate::expr::ColumnId;
use crate::judge::allows;
use crate::model::{Field, Form, Model, Pick, Telling};
use crate::partition::{Parts, Values};
use crate::value::Value;
use named::{ALSO, Namer};
use taste::Taste;

/// Proposes the telling values of one column.
pub(crate) struct Proposer<'m> {
    field: &'m Field,
    values: &'m Values,
    parts: Parts<'m>,
    taste: Taste,
}

impl<'m> Proposer<'m> {
    pub fn new(
        model: &'m Model,
        id: ColumnId,
        values: &'m Values,
        is_all_by_default: bool,
    ) -> Self {
        let (field, taste) = (&*model.column(id).field, Taste::of(model, id, is_all_by_default));
        Proposer { field, values, parts: Parts::inside(field), taste }
    }

    /// The values that the spec lists under `also`, valid or not.
    pub fn listed(&self) -> Proposals {
        let inner = Namer { parts: &self.parts, taste: None }.propose(self.field, 0);
        let own = self.field.also.iter().map(|value| (value.clone(), ALSO));
        own.chain(inner).filter(|(value, _)| self.is_new(value)).collect()
    }

    /// Valid lists that have the items in other orders.
    pub fn arranged(&self, strength: usize) -> Proposals {
        match &self.field.form {
            Form::Array(form) if self.taste.amount != Telling::None => {
                lists::propose(&self.parts, self.field, form, self.values, strength)
            }
            _ => Proposals::new(),
        }
    }

    /// Valid values that each have something that code often gets wrong.
    pub fn named(&self) -> Proposals {
        if self.taste.amount == Telling::None {
            return Proposals::new();
        }
        let namer = Namer { parts: &self.parts, taste: Some(self.taste) };
        let mut proposals = namer.propose_beside(self.field, self.values, 0);
        proposals.retain(|value, _| self.is_new(value));
        proposals
    }

    /// Valid values that a live system is likely to refuse.
    pub fn edges(&self) -> Proposals {
        let unlimited = edges::propose(&self.parts, self.field).into_iter().map(|it| (it, EDGE));
        let loose = edges::loose_match(self.field, self.values).into_iter();
        let unstated = unlimited.chain(loose.map(|it| (it, edges::LOOSE)));
        let doubtful = self.values.doubtful.keys().map(|it| (it.clone(), DOUBTFUL));
        unstated.filter(|(value, _)| self.is_new(value)).chain(doubtful).collect()
    }

    /// More invalid values: slips in a pattern, and lists with their bad item at the other end.
    pub fn invalid(&self) -> Vec<Value> {
        let ordinary = self.values.usual().cell();
        let mut proposals = match (&self.field.form, ordinary) {
            _ if self.taste.amount == Telling::None || self.values.invalid.is_empty() => Vec::new(),
            (Form::Text(shape), Some(Value::String(text))) if self.taste.has_text => {
                shape.slips(text, self.taste.minds_case).into_iter().map(Value::String).collect()
            }
            (Form::Array(form), _) => lists::turned(form, self.values),
            _ => Vec::new(),
        };
        proposals.retain(|value| self.is_new(value) && !allows(self.field, value));
        proposals
    }

    /// Draws the column's values by chance, if it takes such values.
    pub fn drawer(&self, path: &str, seed: u64) -> Option<Drawer<'_>> {
        let takes_any = self.taste.amount == Telling::Many && self.taste.has_depth;
        let takes_any = takes_any && !self.field.has_part(|part| !part.real.is_empty());
        takes_any.then(|| Drawer::new(self.field, &self.parts, self.taste.is_eager, path, seed))
    }

    /// Whether the column may be tested with the value, and is not yet.
    pub fn is_new(&self, value: &Value) -> bool {
        let pick = Pick::Value(value.clone());
        !(self.field.untested.contains(value)
            || self.values.valid.contains_key(&pick)
            || self.values.doubtful.contains_key(value)
            || self.values.invalid.contains_key(&pick))
    }
}

//! Telling values: those that need a case, but not one with every value of every other column.

use itertools::Itertools;

use super::boundaries::Boundary;
use super::lists;
use super::required::Required;
use super::seeds::{Seed, Status};
use crate::expr::{ColumnId, Cond, Test, Type};
use crate::model::{Form, Pick, Pins};
use crate::value::Value;

/// Gives each telling value a valid case, where the laws allow one. Without `adds_cases` it only
/// keeps the locked cases that have one, so that a lock stays current until it is written again.
pub(super) fn require(required: &mut Required, adds_cases: bool) -> Vec<Boundary> {
    let (context, criterion) = (required.context, required.completer.combinations.criterion);
    let strength = if criterion.is_all_by_default { 2 } else { criterion.strength };
    let (mut reasons, mut triples) = (Vec::new(), Vec::new());
    // The columns' first values share a case, and so do their second ones.
    let mut turns: Vec<Vec<Pins>> = Vec::new();
    for id in context.model.ids() {
        let field = &context.model.column(id).field;
        let Form::Array(form) = &field.form else { continue };
        let telling = lists::propose(field, form, &context.values[id.0], strength);
        for (turn, (value, reason)) in telling.into_iter().enumerate() {
            let pins = Pins::from([(id, Pick::Value(value.clone()))]);
            if strength > 2 {
                triples.extend(with_other_columns(required, id, &pins));
            }
            turns.resize_with(turns.len().max(turn + 1), Vec::new);
            turns[turn].push(pins);
            reasons.push(Boundary::new(has_value(id, value), vec![id], reason.into()));
        }
    }
    turns.iter().flatten().for_each(|pins| required.vouch_for(pins));
    if adds_cases {
        triples.into_iter().chain(turns).for_each(|wanted| required.give_cases(wanted));
    }
    reasons
}

fn has_value(id: ColumnId, value: Value) -> Cond {
    Cond::test(id, Test::OneOf(vec![value], Type::Mixed))
}

/// The pins with each value of each other column, in groups that may share a case. A telling value
/// holds pairs, so this makes triples of them.
fn with_other_columns(required: &Required, own: ColumnId, pins: &Pins) -> Vec<Vec<Pins>> {
    let context = required.context;
    let others = context.model.ids().filter(|&id| id != own).collect_vec();
    let with_nth = |id: ColumnId, turn| {
        let (pick, _) = context.values[id.0].valid.get_index(turn)?;
        Some(pins.clone().into_iter().chain([(id, pick.clone())]).collect())
    };
    let turn = |turn| others.iter().filter_map(|&id| with_nth(id, turn)).collect_vec();
    (0..).map(turn).take_while(|wanted| !wanted.is_empty()).collect()
}

impl Required<'_> {
    /// Vouches for the locked cases that have the pins. One may hold several columns' values.
    fn vouch_for(&mut self, pins: &Pins) {
        let linked = self.context.laws.linked(pins.keys().copied());
        for seed in self.seeds.iter_mut().filter(|seed| has(seed, pins)) {
            seed.stale.retain(|id| !linked.contains(id));
        }
    }

    /// Sees that each of `wanted` is in a valid case: all in one, if they go together.
    fn give_cases(&mut self, mut wanted: Vec<Pins>) {
        wanted.retain(|pins| !self.seeds.iter().any(|it| it.stale.is_empty() && has(it, pins)));
        let together: Pins = wanted.iter().flat_map(Pins::clone).collect();
        if !wanted.is_empty() && !self.add_if_valid(&together) && wanted.len() > 1 {
            for pins in &wanted {
                self.add_if_valid(pins);
            }
        }
    }

    fn add_if_valid(&mut self, pins: &Pins) -> bool {
        let seed = self.completer.adopt(pins).ok().filter(|seed| has(seed, pins));
        seed.map(|seed| self.seeds.push(seed)).is_some()
    }
}

fn has(seed: &Seed, pins: &Pins) -> bool {
    seed.status == Status::Valid && pins.iter().all(|(id, pick)| seed.pins.get(id) == Some(pick))
}

//! Turns conditions into goals.

use super::encoder::{Encoder, Repeated};
use super::extremes::Comparison;
use super::goal::{Goal, Slot};
use super::twins;
use crate::expr::{ColumnId, Cond, Relation, Test, Type};
use crate::model::Pick;
use crate::value::Value;

impl<'a> Encoder<'a> {
    /// The goal that the condition is `truth`, or else unknown if `is_lenient`.
    pub fn cond(&mut self, cond: &'a Cond, truth: bool, is_lenient: bool) -> Goal<'a> {
        let key = Repeated::of(cond).map(|it| (it, truth, is_lenient));
        if let Some(known) = key.and_then(|key| self.repeated.get(&key)) {
            return known.clone();
        }
        let before = (self.room, self.owners.len());
        let goal = self.cond_afresh(cond, truth, is_lenient);
        // One with pieces or variables of its own takes room in each use.
        if let Some(key) = key.filter(|_| before == (self.room, self.owners.len())) {
            self.repeated.insert(key, goal.clone());
        }
        goal
    }

    fn cond_afresh(&mut self, cond: &'a Cond, truth: bool, is_lenient: bool) -> Goal<'a> {
        let suits = |result: Option<bool>| result.map_or(is_lenient, |result| result == truth);
        match cond {
            Cond::Constant(result) => Goal::Constant(suits(*result)),
            Cond::Not(inner) => self.cond(inner, !truth, is_lenient),
            Cond::Surely(inner) => self.cond(inner, truth, !truth),
            Cond::All(parts) | Cond::Any(parts) => {
                let needs_all = matches!(cond, Cond::All(_)) == truth;
                Goal::join(parts.iter().map(|part| self.cond(part, truth, is_lenient)), needs_all)
            }
            Cond::Compare(_, relation, sides) => {
                self.comparison(Comparison { sides, relation: *relation, truth, is_lenient })
            }
            Cond::Test(_, id, test) => {
                let slot = self.slot(*id);
                let made_up = match test {
                    Test::Present => Goal::Constant(truth),
                    // Every value that is tested for is an option of its own.
                    Test::IsNull | Test::IsObject | Test::OneOf(..) => Goal::Constant(!truth),
                    Test::Matches(_) | Test::Contains(_) => Goal::Wish(slot, test, truth),
                    Test::Sorts(..) | Test::Fits(..) => Goal::Beyond,
                };
                // Alternatives have more values than their options, and none can be made up.
                let has_more = matches!(made_up, Goal::Beyond) && self.lacks_values(slot);
                let answers = self.views[slot].space.answers(test);
                let listed = self.options(slot, |at, _| suits(answers[at]), made_up);
                if has_more { Goal::any([listed, Goal::Beyond]) } else { listed }
            }
            Cond::Relate(_, relation, ids, ty) => self.relate(
                if truth { *relation } else { relation.negated() },
                *ids,
                *ty,
                is_lenient,
            ),
            Cond::Shared(shared) => {
                shared.if_affordable().map_or(Goal::Beyond, |it| self.cond(it, truth, is_lenient))
            }
            Cond::TestInside(..) | Cond::RelateInside(..) | Cond::Every(_) => Goal::Beyond,
        }
    }

    /// The goal that the column takes an option that suits, or is made up to meet `made_up`.
    fn options(
        &self,
        slot: Slot,
        suits: impl Fn(usize, Option<&Value>) -> bool,
        made_up: Goal<'a>,
    ) -> Goal<'a> {
        let space = &self.views[slot].space;
        let is_free = matches!(made_up, Goal::Constant(true));
        let listed = Goal::choice(
            slot,
            space
                .picks()
                .enumerate()
                .map(|(at, pick)| pick.map_or(is_free, |it| suits(at, it.cell()))),
        );
        if is_free {
            return listed;
        }
        Goal::any([
            listed,
            Goal::all([Goal::choice(slot, space.picks().map(|pick| pick.is_none())), made_up]),
        ])
    }

    fn relate(
        &mut self,
        relation: Relation,
        ids: [ColumnId; 2],
        ty: Type,
        is_lenient: bool,
    ) -> Goal<'a> {
        let [left, right] = ids.map(|id| self.slot(id));
        let space = &self.views[left].space;
        let are_twins = twins::are_twins(self.spaces.model, ids);
        let for_option = |(at, pick): (usize, Option<&Pick>)| {
            // A value that is made up differs from a listed one, but for a chance that evaluation sees.
            let differs = relation == Relation::Unequal;
            let suits = |_, other: Option<&Value>| {
                pick.map_or(differs, |pick| {
                    relation.between(pick.cell(), other, ty).unwrap_or(is_lenient)
                })
            };
            let rest = match (pick, differs) {
                (Some(_), true) => self.options(right, suits, Goal::Constant(true)),
                (None, true) if are_twins => self.options(right, suits, Goal::Constant(true)),
                (None, false) => Goal::Beyond,
                _ => self.options(right, suits, Goal::Beyond),
            };
            Goal::all([self.takes_nth(left, at), rest])
        };
        Goal::any(space.picks().enumerate().map(for_option))
    }
}

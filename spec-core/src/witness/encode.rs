//! Turns conditions into goals, for one question.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::Witness;
use super::extremes::Comparison;
use super::goal::{Goal, Slot};
use super::linear::{Bounds, Linear, Var};
use super::search::Point;
use super::space::{Space, has_unlisted_values};
use crate::expr::{ColumnId, Cond, Measure, Relation, Test, Type};
use crate::model::{Pick, Pins};
use crate::value::Value;

/// A column that the question reads.
pub(super) struct View<'a> {
    pub space: Cow<'a, Space>,
    /// The variable that holds its measure, in units, once a comparison needs it.
    pub var: Option<Var>,
    /// The last answer of [`Encoder::measure`], since one question reads a column many times.
    measured: Option<(Measure, Linear, [Goal<'a>; 2])>,
}

pub(super) struct Encoder<'a> {
    pub witness: &'a Witness<'a>,
    pub fixed: &'a Pins,
    pub views: IndexMap<ColumnId, View<'a>>,
    /// The slot of each variable's column. A rounded value or a partial result has none.
    pub owners: Vec<Option<Slot>>,
    /// What ties each variable to its column's options.
    pub ties: Vec<Goal<'a>>,
}

impl<'a> Encoder<'a> {
    pub fn new(witness: &'a Witness<'a>, fixed: &'a Pins) -> Self {
        Encoder { witness, fixed, views: IndexMap::new(), owners: Vec::new(), ties: Vec::new() }
    }

    pub fn slot(&mut self, id: ColumnId) -> Slot {
        let entry = self.views.entry(id);
        let slot = entry.index();
        entry.or_insert_with(|| {
            let space = match self.fixed.get(&id) {
                Some(pick) => Cow::Owned(Space::fixed(self.witness.model.column(id), pick)),
                None => Cow::Borrowed(self.witness.space(id)),
            };
            View { space, var: None, measured: None }
        });
        slot
    }

    pub fn fresh(&mut self, owner: Option<Slot>) -> Var {
        self.owners.push(owner);
        self.owners.len() - 1
    }

    /// The goal that the condition is `truth`, or else unknown if `is_lenient`.
    pub fn cond(&mut self, cond: &'a Cond, truth: bool, is_lenient: bool) -> Goal<'a> {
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
                let has_more = matches!(made_up, Goal::Beyond)
                    && !self.fixed.contains_key(id)
                    && has_unlisted_values(&self.witness.model.column(*id).field);
                let listed = self.options(slot, |cell| suits(test.eval(cell)), made_up);
                if has_more && self.views[slot].space.stretches.is_empty() {
                    Goal::any([listed, Goal::Beyond])
                } else {
                    listed
                }
            }
            Cond::Relate(_, relation, ids, ty) => self.relate(
                if truth { *relation } else { relation.negated() },
                *ids,
                *ty,
                is_lenient,
            ),
        }
    }

    /// The goal that the column takes an option that suits, or is made up to meet `made_up`.
    fn options(
        &self,
        slot: Slot,
        suits: impl Fn(Option<&Value>) -> bool,
        made_up: Goal<'a>,
    ) -> Goal<'a> {
        let space = &self.views[slot].space;
        let is_free = matches!(made_up, Goal::Constant(true));
        let listed = Goal::choice(
            slot,
            space.picks().map(|pick| pick.map_or(is_free, |pick| suits(pick.cell()))),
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
        let for_option = |(at, pick): (usize, Option<&Pick>)| {
            // A value that is made up differs from a listed one, but for a chance that evaluation sees.
            let differs = relation == Relation::Unequal;
            let suits = |other: Option<&Value>| {
                pick.map_or(differs, |pick| {
                    relation.between(pick.cell(), other, ty).unwrap_or(is_lenient)
                })
            };
            let rest = match (pick, differs) {
                (Some(_), true) => self.options(right, suits, Goal::Constant(true)),
                (None, false) => Goal::Beyond,
                _ => self.options(right, suits, Goal::Beyond),
            };
            Goal::all([Goal::choice(left, (0..space.len()).map(|option| option == at)), rest])
        };
        Goal::any(space.picks().enumerate().map(for_option))
    }

    /// The column's measure, and the goals that it has one and that it has none.
    pub fn measure(&mut self, id: ColumnId, measure: Measure) -> (Linear, [Goal<'a>; 2]) {
        let slot = self.slot(id);
        if let Some((known, form, presence)) = &self.views[slot].measured
            && *known == measure
        {
            return (form.clone(), presence.clone());
        }
        let (form, presence) = self.measure_afresh(slot, measure);
        self.views[slot].measured = Some((measure, form.clone(), presence.clone()));
        (form, presence)
    }

    fn measure_afresh(&mut self, slot: Slot, measure: Measure) -> (Linear, [Goal<'a>; 2]) {
        let space = &self.views[slot].space;
        let point = |pick: &Pick| measure.of(pick.cell()?);
        if let (1, Some(only)) = (space.len(), space.options.first()) {
            let has = point(only).is_some();
            return (
                Linear::constant(point(only).unwrap_or_default()),
                [has, !has].map(Goal::Constant),
            );
        }
        let has = |wanted| {
            Goal::choice(
                slot,
                space.picks().map(|pick| pick.is_none_or(|p| point(p).is_some()) == wanted),
            )
        };
        let (unit, presence) = (space.unit, [has(true), has(false)]);
        let var = self.views[slot].var.unwrap_or_else(|| self.tie(slot));
        (Linear::variable(var, unit), presence)
    }

    fn tie(&mut self, slot: Slot) -> Var {
        let var = self.fresh(Some(slot));
        self.views[slot].var = Some(var);
        let space = &self.views[slot].space;
        let reach = |pick: Option<&Pick>| match pick {
            Some(pick) => Vec::from_iter(
                pick.cell()
                    .and_then(|value| space.units_of(value))
                    .map(|at| Bounds { low: at, high: at }),
            ),
            None => space.stretches.clone(),
        };
        let reaches: Vec<Vec<Bounds>> = space.picks().map(reach).collect();
        let hull = reaches
            .iter()
            .flatten()
            .copied()
            .reduce(|a, b| Bounds { low: a.low.min(b.low), high: a.high.max(b.high) });
        let tied = reaches.iter().enumerate().map(|(at, reach)| {
            let within = Goal::any(reach.iter().map(|&bounds| Goal::between(var, bounds)));
            let chosen = Goal::choice(slot, (0..space.len()).map(|option| option == at));
            if reach.is_empty() { chosen } else { Goal::all([chosen, within]) }
        });
        let tie = Goal::all([Goal::between(var, hull.unwrap_or(Bounds::OPEN)), Goal::any(tied)]);
        self.ties.push(tie);
        var
    }

    /// The point that has the wanted pick in each column.
    pub fn wanted(&self, want: &dyn Fn(ColumnId) -> &'a Pick) -> Point {
        let mut point = Point { options: Vec::new(), variables: vec![0; self.owners.len()] };
        for (&id, View { space, var, .. }) in &self.views {
            let pick = want(id);
            point.options.push(space.options.get_index_of(pick).unwrap_or(space.len() - 1));
            if let Some(var) = *var {
                let ordinary = self.witness.values[id.0].ordinary();
                let units =
                    [pick, ordinary].into_iter().find_map(|pick| space.units_of(pick.cell()?));
                point.variables[var] = units.unwrap_or(0);
            }
        }
        point
    }
}

//! The columns that one question reads, as slots and integer variables.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::goal::{Goal, Slot};
use super::linear::{Bounds, Linear, Var};
use super::search::Point;
use super::space::{Common, Space, has_unlisted_values};
use super::spaces::Spaces;
use crate::expr::{ColumnId, Cond, Measure};
use crate::model::{Pick, Pins};

/// Past this many linear pieces, the rest of a question is beyond reach.
const MOST_PIECES: usize = 4_000;

/// A column that the question reads.
pub(super) struct View<'a> {
    pub space: Cow<'a, Space>,
    /// The variable that holds its measure, in units, once a comparison needs it.
    pub var: Option<Var>,
    /// The last answer of [`Encoder::measure`], since one question reads a column many times.
    measured: Option<(Measure, Linear, [Goal<'a>; 2])>,
}

pub(super) struct Encoder<'a> {
    pub spaces: &'a Spaces<'a>,
    pub fixed: &'a Pins,
    pub views: IndexMap<ColumnId, View<'a>>,
    /// The slot of each variable's column. A rounded value or a partial result has none.
    pub owners: Vec<Option<Slot>>,
    /// What ties each variable to its column's options.
    pub ties: Vec<Goal<'a>>,
    /// How many more linear pieces the question may have.
    pub room: usize,
    /// The goals of the parts that stand in many places, with their truth and lenience.
    pub repeated: FxHashMap<(Repeated, bool, bool), Goal<'a>>,
}

/// What tells a condition that a question may have many times.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Repeated {
    Test(ColumnId, Common),
    /// One that its uses have in common, by its address.
    At(usize),
}

impl Repeated {
    pub fn of(cond: &Cond) -> Option<Repeated> {
        match cond {
            Cond::Test(_, id, test) => Common::of(test).map(|test| Repeated::Test(*id, test)),
            Cond::Shared(shared) => Some(Repeated::At(shared.address())),
            _ => None,
        }
    }
}

impl<'a> Encoder<'a> {
    pub fn new(spaces: &'a Spaces<'a>, fixed: &'a Pins) -> Self {
        Encoder {
            spaces,
            fixed,
            views: IndexMap::new(),
            owners: Vec::new(),
            ties: Vec::new(),
            room: MOST_PIECES,
            repeated: FxHashMap::default(),
        }
    }

    pub fn slot(&mut self, id: ColumnId) -> Slot {
        let entry = self.views.entry(id);
        let slot = entry.index();
        entry.or_insert_with(|| {
            let space = match self.fixed.get(&id) {
                Some(pick) => Cow::Owned(Space::fixed(self.spaces.model.column(id), pick)),
                None => Cow::Borrowed(self.spaces.of(id)),
            };
            View { space, var: None, measured: None }
        });
        slot
    }

    /// Whether the column has more values than its options, of which none can be made up.
    pub fn lacks_values(&self, slot: Slot) -> bool {
        self.views.get_index(slot).is_some_and(|(id, view)| {
            view.space.stretches.is_empty()
                && !self.fixed.contains_key(id)
                && has_unlisted_values(&self.spaces.model.column(*id).field)
        })
    }

    /// The goal that the column takes the option at this position.
    pub fn takes_nth(&self, slot: Slot, at: usize) -> Goal<'a> {
        Goal::choice(slot, (0..self.views[slot].space.len()).map(|option| option == at))
    }

    pub fn fresh(&mut self, owner: Option<Slot>) -> Var {
        self.owners.push(owner);
        self.owners.len() - 1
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
            Some(pick) => {
                Vec::from_iter(pick.cell().and_then(|value| space.units_of(value)).map(Bounds::at))
            }
            None => space.stretches.clone(),
        };
        let reaches: Vec<Vec<Bounds>> = space.picks().map(reach).collect();
        let hull = reaches.iter().flatten().copied().reduce(Bounds::hull);
        let tied = reaches.iter().enumerate().map(|(at, reach)| {
            let within = Goal::any(reach.iter().map(|&bounds| Goal::between(var, bounds)));
            let chosen = self.takes_nth(slot, at);
            if reach.is_empty() { chosen } else { Goal::all([chosen, within]) }
        });
        let tie = Goal::all([Goal::between(var, hull.unwrap_or(Bounds::OPEN)), Goal::any(tied)]);
        self.ties.push(tie);
        var
    }

    /// The point that has the wanted pick in each column.
    pub fn wanted_among(&self, variables: usize, want: &dyn Fn(ColumnId) -> &'a Pick) -> Point {
        let mut point = Point { options: Vec::new(), variables: vec![0; variables] };
        for (&id, View { space, var, .. }) in &self.views {
            let pick = want(id);
            point.options.push(space.options.get_index_of(pick).unwrap_or(space.len() - 1));
            if let Some(var) = *var {
                let ordinary = self.spaces.values[id.0].ordinary();
                let units =
                    [pick, ordinary].into_iter().find_map(|pick| space.units_of(pick.cell()?));
                point.variables[var] = units.unwrap_or(0);
            }
        }
        point
    }
}

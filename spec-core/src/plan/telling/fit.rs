//! Fits wished-for values into as few valid cases as the laws allow.

use itertools::Itertools;

use crate::expr::{Num, Operator, Part, Undefined, Walk};
use crate::judge;
use crate::model::{Model, Pins};
use crate::plan::completer::Completer;
use crate::plan::seeds::{Seed, Status};

/// The work on values that need not have a case, as the columns that the laws read, added up over
/// every question. It runs out only where hundreds of laws tie the columns together.
const BUDGET: usize = 20_000;

/// The cases that are added for such values where they do not go with the others of their turn.
const MOST_SECOND_CHANCES: usize = 8;

/// How much a value's case matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// Another value would serve as well.
    Drawn,
    Wanted,
    Promised,
    /// The spec names the value.
    Listed,
}

pub(super) struct Wish {
    pub pins: Pins,
    pub urgency: Urgency,
}

pub(super) struct Fitter<'c> {
    completer: &'c Completer<'c>,
    budget: usize,
    /// Some formula divides by a column, so not every valid case has a result.
    divides: bool,
}

impl<'c> Fitter<'c> {
    pub fn new(completer: &'c Completer<'c>) -> Self {
        Fitter { completer, budget: BUDGET, divides: divides(completer.context.model) }
    }

    /// A case for each turn, and more for the wishes that do not go with the rest of theirs.
    pub fn seeds(mut self, turns: Vec<Vec<Wish>>) -> Vec<Seed> {
        let (mut seeds, mut left) = (Vec::new(), Vec::new());
        for wishes in turns {
            seeds.extend(self.seed(wishes, &mut left));
        }
        for round in 0.. {
            let least =
                if round < MOST_SECOND_CHANCES { Urgency::Wanted } else { Urgency::Promised };
            left.retain(|wish: &Wish| wish.urgency >= least);
            if left.is_empty() {
                break;
            }
            let wishes = std::mem::take(&mut left);
            seeds.extend(self.seed(wishes, &mut left));
        }
        seeds
    }

    /// A case with as many of the wishes as go together. Those that may fit another are `left`.
    fn seed(&mut self, mut wishes: Vec<Wish>, left: &mut Vec<Wish>) -> Option<Seed> {
        wishes.retain(|wish| self.budget > 0 || wish.urgency >= Urgency::Promised);
        wishes.sort_by_key(|wish| std::cmp::Reverse(wish.urgency));
        let mut together = Pins::new();
        wishes.retain(|wish| {
            let agrees =
                wish.pins.iter().all(|(id, pick)| together.get(id).is_none_or(|it| it == pick));
            if agrees {
                together.extend(wish.pins.clone());
            } else {
                left.push(Wish { pins: wish.pins.clone(), ..*wish });
            }
            agrees
        });
        if wishes.is_empty() {
            return None;
        }
        if let Some(seed) = self.valid(&together) {
            return Some(seed);
        }
        // Columns that no law ties together cannot be in each other's way.
        let (laws, divides) = (&self.completer.context.laws, self.divides);
        let tie = |wish: &Wish| {
            wish.pins
                .keys()
                .next()
                .filter(|_| wish.pins.len() == 1 && !divides)
                .map(|&id| laws.leader(id))
        };
        let is_mixed = wishes.iter().any(|wish| tie(wish).is_none());
        let groups = wishes.into_iter().into_group_map_by(|wish| tie(wish).filter(|_| !is_mixed));
        let groups = groups.into_iter().sorted_by_key(|(leader, _)| *leader).collect_vec();
        let kept: Pins = groups.into_iter().flat_map(|(_, group)| self.sift(group, left)).collect();
        (!kept.is_empty()).then(|| self.valid(&kept))?
    }

    /// Takes the wishes one by one, as long as each goes with those taken.
    fn sift(&mut self, wishes: Vec<Wish>, left: &mut Vec<Wish>) -> Pins {
        let mut kept = Pins::new();
        for wish in wishes {
            if self.budget == 0 && wish.urgency < Urgency::Promised {
                continue;
            }
            let more = kept.clone().into_iter().chain(wish.pins.clone()).collect();
            if self.valid(&more).is_some() {
                kept = more;
            } else if !kept.is_empty() {
                left.push(wish);
            }
        }
        kept
    }

    fn valid(&mut self, pins: &Pins) -> Option<Seed> {
        let Completer { context, .. } = self.completer;
        let laws = context.laws.around(pins.keys().copied());
        self.budget = self.budget.saturating_sub(laws.iter().map(|law| law.columns.len()).sum());
        let seed = self.completer.valid(self.completer.settle(pins.clone()))?;
        if !self.divides {
            return Some(seed).filter(|seed| seed.has(pins));
        }
        let seed = self.completer.judged(seed.pins).ok()?;
        (seed.status == Status::Valid && seed.has(pins) && self.has_result(&seed)).then_some(seed)
    }

    /// A formula that fails is the spec's error, but not for a value that the spec never asked for.
    fn has_result(&self, seed: &Seed) -> bool {
        let model = self.completer.context.model;
        let Some(inputs) = self.completer.ordinary_inputs(seed) else { return false };
        let cells = judge::cells(model, &inputs);
        let outcome = judge::first_match(model, &cells).map(|at| &model.outcomes[at]);
        let mut formulas = outcome.into_iter().flat_map(|outcome| outcome.formulas());
        formulas.all(|(_, formula)| formula.term.eval(&cells) != Err(Undefined::DivisionByZero))
    }
}

fn divides(model: &Model) -> bool {
    let results = model.outcomes.iter().flat_map(|outcome| outcome.formulas()).map(|it| it.1);
    let mut is_found = false;
    for formula in results.chain(model.columns.iter().filter_map(|it| it.formula.as_ref())) {
        formula.term.walk(&mut |part| {
            if let Part::Num(Num::Binary(Operator::Over | Operator::Remainder, sides)) = part {
                is_found |= !sides[1].columns().is_empty();
            }
        });
    }
    is_found
}

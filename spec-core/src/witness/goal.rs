//! What the search must bring about. There is no negation: each part is asked for as it stands.

use std::rc::Rc;

use super::linear::{Bounds, Inequality, Linear, Var};
use crate::expr::{Relation, Test};

/// A column's position among those that one question reads.
pub(super) type Slot = usize;

#[derive(Debug, Clone)]
pub(super) enum Goal<'a> {
    Constant(bool),
    /// May be reachable, but not by this search. Meeting it rules out a proof.
    Beyond,
    /// The column takes one of the marked options.
    Choice(Slot, Rc<[bool]>),
    AtMost(Rc<Inequality>),
    /// The value that is made up for the column gives this answer to the test.
    Wish(Slot, &'a Test, bool),
    All(Rc<[Goal<'a>]>),
    Any(Rc<[Goal<'a>]>),
}

impl<'a> Goal<'a> {
    pub const TRUE: Goal<'a> = Goal::Constant(true);
    pub const FALSE: Goal<'a> = Goal::Constant(false);

    pub fn all(goals: impl IntoIterator<Item = Goal<'a>>) -> Goal<'a> {
        Goal::join(goals, true)
    }

    pub fn any(goals: impl IntoIterator<Item = Goal<'a>>) -> Goal<'a> {
        Goal::join(goals, false)
    }

    pub fn join(goals: impl IntoIterator<Item = Goal<'a>>, needs_all: bool) -> Goal<'a> {
        let is_neutral = |goal: &Goal| matches!(goal, Goal::Constant(truth) if *truth == needs_all);
        let mut goals = goals.into_iter().filter(|goal| !is_neutral(goal));
        // Most joins have one part that matters, which needs no list.
        let first = match goals.next() {
            None => return Goal::Constant(needs_all),
            Some(decisive @ Goal::Constant(_)) => return decisive,
            Some(first) => first,
        };
        let Some(second) = goals.next() else { return first };
        let mut parts = Vec::with_capacity(8);
        for goal in [first, second].into_iter().chain(goals) {
            match goal {
                Goal::Constant(_) => return goal,
                Goal::All(inner) if needs_all => parts.extend(inner.iter().cloned()),
                Goal::Any(inner) if !needs_all => parts.extend(inner.iter().cloned()),
                _ => parts.push(goal),
            }
        }
        if needs_all { Goal::All(parts.into()) } else { Goal::Any(parts.into()) }
    }

    /// How many parts a walk through it meets, where shared ones count each time. It stops at `most`.
    pub fn size(&self, most: usize) -> usize {
        let (Goal::All(parts) | Goal::Any(parts)) = self else { return 1 };
        parts
            .iter()
            .fold(1, |size, part| if size < most { size + part.size(most - size) } else { size })
    }

    pub fn choice(slot: Slot, marks: impl IntoIterator<Item = bool>) -> Goal<'a> {
        let marks: Rc<[bool]> = marks.into_iter().collect();
        match (marks.contains(&true), marks.contains(&false)) {
            (true, true) => Goal::Choice(slot, marks),
            (is_possible, _) => Goal::Constant(is_possible),
        }
    }

    /// Says that the form stands in this relation to zero. One that overflowed is beyond reach.
    pub fn relates(form: Option<&Linear>, relation: Relation) -> Goal<'a> {
        let below = |form: Option<&Linear>, is_strict| match form
            .and_then(|form| form.at_most_zero(is_strict))
        {
            Some(row) if row.terms.is_empty() => Goal::Constant(row.limit >= 0),
            Some(row) => Goal::AtMost(row.into()),
            None => Goal::Beyond,
        };
        let above = |is_strict| below(form.and_then(Linear::negated).as_ref(), is_strict);
        match relation {
            Relation::Less => below(form, true),
            Relation::AtMost => below(form, false),
            Relation::Greater => above(true),
            Relation::AtLeast => above(false),
            Relation::Equal => Goal::all([below(form, false), above(false)]),
            Relation::Unequal => Goal::any([above(true), below(form, true)]),
        }
    }

    pub fn between(var: Var, bounds: Bounds) -> Goal<'a> {
        let row =
            |factor, limit| Goal::AtMost(Inequality { terms: vec![(var, factor)], limit }.into());
        let low = (bounds.low > i128::MIN).then(|| row(-1, -bounds.low));
        let high = (bounds.high < i128::MAX).then(|| row(1, bounds.high));
        Goal::all(low.into_iter().chain(high))
    }
}

//! Turns arithmetic into linear pieces, each with the goal under which it is the value.

use super::encoder::Encoder;
use super::goal::Goal;
use super::linear::Linear;
use crate::expr::{Measure, Num, Operator, Relation};
use crate::value::Exact;

/// Past this many pieces, a value gets a variable of its own before it meets another.
const MAX_PIECES: usize = 12;

/// A form of `None` has overflowed.
pub(super) type Piece<'a> = (Goal<'a>, Option<Linear>);

#[derive(Clone)]
pub(super) struct Pieces<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// When there is no value.
    pub unknown: Goal<'a>,
}

impl<'a> Pieces<'a> {
    pub fn relates(&self, relation: Relation) -> Goal<'a> {
        let relates = |(guard, form): &Piece<'a>| {
            Goal::all([guard.clone(), Goal::relates(form.as_ref(), relation)])
        };
        Goal::any(self.pieces.iter().map(relates))
    }

    pub fn flat_map(self, split: impl FnMut(&Linear) -> Vec<Piece<'a>>) -> Pieces<'a> {
        Pieces { pieces: split_each(&self.pieces, split), unknown: self.unknown }
    }
}

fn split_each<'a>(
    wholes: &[Piece<'a>],
    mut split: impl FnMut(&Linear) -> Vec<Piece<'a>>,
) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    for (guard, form) in wholes {
        let mut parts = form.as_ref().map_or_else(|| whole(None), &mut split);
        parts.retain_mut(|(own, _)| {
            *own = Goal::all([guard.clone(), std::mem::replace(own, Goal::TRUE)]);
            !matches!(own, Goal::Constant(false))
        });
        if pieces.is_empty() {
            pieces = parts;
        } else {
            pieces.append(&mut parts);
        }
    }
    pieces
}

pub(super) fn whole<'a>(form: Option<Linear>) -> Vec<Piece<'a>> {
    vec![(Goal::TRUE, form)]
}

impl<'a> Encoder<'a> {
    pub fn num(&mut self, num: &'a Num) -> Pieces<'a> {
        match num {
            Num::Constant(None) => Pieces { pieces: Vec::new(), unknown: Goal::TRUE },
            Num::Constant(Some(number)) => {
                Pieces { pieces: whole(Some(Linear::constant(*number))), unknown: Goal::FALSE }
            }
            Num::Wide(_) => Pieces { pieces: whole(None), unknown: Goal::FALSE },
            Num::Shared(shared) if shared.if_affordable().is_some() => self.num(shared),
            Num::Column(_, Measure::Day)
            | Num::Shared(_)
            | Num::Inside(..)
            | Num::Total(_)
            | Num::Calendar(..) => Pieces { pieces: whole(None), unknown: Goal::Beyond },
            Num::Column(id, measure) => {
                let (form, [known, unknown]) = self.measure(*id, *measure);
                Pieces { pieces: vec![(known, Some(form))], unknown }
            }
            Num::Negative(inner) => self.num(inner).flat_map(|form| whole(form.negated())),
            Num::Sum(terms) => {
                let zero = Pieces { pieces: whole(Some(Linear::default())), unknown: Goal::FALSE };
                terms.iter().fold(zero, |sum, term| {
                    let term = self.num(term);
                    self.pair(sum, term, |_, a, b| whole(a.plus(b)))
                })
            }
            Num::Binary(operator, sides) => {
                let (left, mut right) = (self.num(&sides[0]), self.num(&sides[1]));
                if *operator != Operator::Times {
                    right.unknown =
                        Goal::any([right.unknown.clone(), right.relates(Relation::Equal)]);
                }
                self.pair(left, right, |encoder, a, b| encoder.binary(*operator, a, b))
            }
            Num::Round(_, rounding, unit, inner) => {
                self.num(inner).flat_map(|form| self.round(form, *rounding, *unit))
            }
            Num::Extreme(_, relation, sides) => {
                let (first, second) = (self.num(&sides[0]), self.num(&sides[1]));
                self.pair(first, second, |_, a, b| {
                    let taken = |relation| Goal::relates(a.minus(b).as_ref(), relation);
                    vec![
                        (taken(*relation), Some(a.clone())),
                        (taken(relation.negated()), Some(b.clone())),
                    ]
                })
            }
            Num::If(condition, branches) => {
                let undecided =
                    Goal::all([true, false].map(|truth| self.cond(condition, truth, true)));
                let mut both = Pieces { pieces: Vec::new(), unknown: undecided };
                for (branch, truth) in branches.iter().zip([true, false]) {
                    let taken = self.cond(condition, truth, false);
                    let branch =
                        self.num(branch).flat_map(|form| vec![(taken.clone(), Some(form.clone()))]);
                    both.pieces.extend(branch.pieces);
                    both.unknown = Goal::any([both.unknown, Goal::all([taken, branch.unknown])]);
                }
                both
            }
        }
    }

    pub fn subtract(&mut self, left: Pieces<'a>, right: Pieces<'a>) -> Pieces<'a> {
        self.pair(left, right, |_, a, b| whole(a.minus(b)))
    }

    fn pair(
        &mut self,
        mut left: Pieces<'a>,
        mut right: Pieces<'a>,
        combine: impl Fn(&mut Self, &Linear, &Linear) -> Vec<Piece<'a>>,
    ) -> Pieces<'a> {
        if left.pieces.len().min(right.pieces.len()) > 1
            && left.pieces.len() * right.pieces.len() > MAX_PIECES
        {
            let larger =
                if left.pieces.len() > right.pieces.len() { &mut left } else { &mut right };
            larger.pieces = vec![self.name(&larger.pieces)];
        }
        left.unknown = Goal::any([left.unknown, right.unknown.clone()]);
        left.flat_map(|a| {
            split_each(&right.pieces, |b| {
                let pieces = if self.room > 0 { combine(self, a, b) } else { whole(None) };
                self.room = self.room.saturating_sub(pieces.len().saturating_sub(1));
                pieces
            })
        })
    }

    /// One piece for many: a variable that equals whichever of them applies.
    fn name(&mut self, pieces: &[Piece<'a>]) -> Piece<'a> {
        let mut forms = pieces.iter().filter_map(|(_, form)| form.as_ref());
        let denominator = forms
            .try_fold(1_i128, |all, form| all.checked_mul(form.times(all.into())?.denominator()?));
        let Some(denominator) = denominator else { return (Goal::TRUE, None) };
        let named = Linear::variable(self.fresh(None), Exact::new(1, denominator));
        let equal = Pieces { pieces: pieces.to_vec(), unknown: Goal::FALSE }
            .flat_map(|form| whole(form.minus(&named)));
        (equal.relates(Relation::Equal), Some(named))
    }
}

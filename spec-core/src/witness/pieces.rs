//! Turns arithmetic into linear pieces, each with the goal under which it is the value.

use itertools::Itertools;
use num_traits::{CheckedDiv, One, Signed, Zero};

use super::encode::Encoder;
use super::goal::Goal;
use super::linear::{Bounds, Linear, Var};
use crate::expr::{Num, Operator, Relation, Rounding};
use crate::value::Exact;

/// Past this many pieces, a value gets a variable of its own before it meets another.
const MAX_PIECES: usize = 12;

/// How many values of one factor are tried in a product of two columns.
const MAX_TRIED: usize = 64;

/// A form of `None` has overflowed.
type Piece<'a> = (Goal<'a>, Option<Linear>);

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

    fn flat_map(self, split: impl FnMut(&Linear) -> Vec<Piece<'a>>) -> Pieces<'a> {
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

fn whole<'a>(form: Option<Linear>) -> Vec<Piece<'a>> {
    vec![(Goal::TRUE, form)]
}

impl<'a> Encoder<'a> {
    pub fn num(&mut self, num: &'a Num) -> Pieces<'a> {
        match num {
            Num::Constant(None) => Pieces { pieces: Vec::new(), unknown: Goal::TRUE },
            Num::Constant(Some(number)) => {
                Pieces { pieces: whole(Some(Linear::constant(*number))), unknown: Goal::FALSE }
            }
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
        left.flat_map(|a| split_each(&right.pieces, |b| combine(self, a, b)))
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

    fn binary(&mut self, operator: Operator, left: &Linear, right: &Linear) -> Vec<Piece<'a>> {
        let swaps = operator == Operator::Times && self.breadth(left) < self.breadth(right);
        let (kept, tried) = if swaps { (right, left) } else { (left, right) };
        let tried = Pieces { pieces: self.constants(tried), unknown: Goal::FALSE };
        let apply = |form: &Linear| match (operator, form.constant) {
            (Operator::Times, factor) => whole(kept.times(factor)),
            (_, divisor) if divisor.is_zero() => Vec::new(),
            (Operator::Over, divisor) => whole(kept.times(divisor.recip())),
            (Operator::Remainder, divisor) => self.remainder(kept, divisor.abs()),
        };
        tried.flat_map(apply).pieces
    }

    /// How many values the form can take, roughly.
    fn breadth(&self, form: &Linear) -> u128 {
        let of = |var: Var| {
            let space = &self.views[self.owners[var]?].space;
            let widths = space
                .stretches
                .iter()
                .map(|stretch| stretch.high.abs_diff(stretch.low).saturating_add(1));
            Some(
                widths.fold(space.options.len() as u128, u128::saturating_add).min(u64::MAX.into()),
            )
        };
        form.terms
            .iter()
            .map(|&(var, _)| of(var).unwrap_or(u128::MAX))
            .fold(1, u128::saturating_mul)
    }

    /// The form's values as constants: all of them where they are few, else the likely ones.
    fn constants(&self, form: &Linear) -> Vec<Piece<'a>> {
        if form.as_constant().is_some() {
            return whole(Some(form.clone()));
        }
        let share = (2..=MAX_TRIED)
            .rev()
            .find(|n| n.checked_pow(form.terms.len() as u32).is_some_and(|all| all <= MAX_TRIED));
        let values = form
            .terms
            .iter()
            .map(|&(var, _)| self.likely(var).into_iter().take(share.unwrap_or(2)));
        let piece = |values: Vec<i128>| {
            let terms = form.terms.iter().zip(values);
            let guard = Goal::all(
                terms
                    .clone()
                    .map(|(&(var, _), at)| Goal::between(var, Bounds { low: at, high: at })),
            );
            let sum = terms
                .into_iter()
                .try_fold(Linear::constant(form.constant), |sum, ((_, factor), at)| {
                    sum.plus(&Linear::constant(*factor).times(at.into())?)
                });
            (guard, sum)
        };
        let mut pieces: Vec<Piece> =
            values.multi_cartesian_product().take(MAX_TRIED).map(piece).collect();
        if (pieces.len() as u128) < self.breadth(form) {
            pieces.push((Goal::TRUE, None));
        }
        pieces
    }

    fn likely(&self, var: Var) -> Vec<i128> {
        let Some((id, view)) = self.owners[var].and_then(|slot| self.views.get_index(slot)) else {
            return (0..MAX_TRIED as i128).collect();
        };
        let (space, values) = (&view.space, &self.witness.values[id.0]);
        let picks =
            [values.ordinary()].into_iter().chain(values.valid.keys()).chain(&space.options);
        let listed = picks.filter_map(|pick| space.units_of(pick.cell()?));
        // Round numbers divide a written limit more often than others do.
        let one =
            Exact::one().checked_div(&space.unit).map_or(1, |units| units.to_integer().max(1));
        let inside = space.stretches.iter().flat_map(|&stretch| {
            let is_narrow = stretch.high.abs_diff(stretch.low) < MAX_TRIED as u128;
            let (start, stride) =
                if is_narrow { (stretch.low, 1) } else { (stretch.nearest(0) / one * one, one) };
            let points = (0..MAX_TRIED as i128)
                .map(move |at| start.saturating_add(at.saturating_mul(stride)));
            points.filter(move |&at| stretch.nearest(at) == at)
        });
        listed.chain(inside).unique().take(MAX_TRIED).collect()
    }

    fn remainder(&mut self, form: &Linear, size: Exact) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        for (sign, rounding) in
            [(Relation::AtLeast, Rounding::Down), (Relation::Less, Rounding::Up)]
        {
            let signed = Pieces {
                pieces: vec![(Goal::relates(Some(form), sign), Some(form.clone()))],
                unknown: Goal::FALSE,
            };
            let multiple = signed.flat_map(|form| self.round(form, rounding, size));
            pieces.extend(multiple.flat_map(|multiple| whole(form.minus(multiple))).pieces);
        }
        pieces
    }

    /// A variable counts the units, and the guard says how far from the form it may be.
    fn round(&mut self, form: &Linear, rounding: Rounding, unit: Exact) -> Vec<Piece<'a>> {
        if let Some(number) = form.as_constant() {
            return whole(rounding.apply(number, unit).map(Linear::constant));
        }
        if form.times(unit.recip()).and_then(|units| units.denominator()) == Some(1) {
            return whole(Some(form.clone()));
        }
        let count = self.fresh(None);
        let rounded = Linear::variable(count, unit);
        // Compares what was cut off with so many half units.
        let cut = |relation, halves: i128| {
            let mark = Linear::constant(unit).times(Exact::new(halves, 2));
            Goal::relates(
                mark.and_then(|mark| form.minus(&rounded)?.minus(&mark)).as_ref(),
                relation,
            )
        };
        let guard = match rounding {
            Rounding::Down => Goal::all([cut(Relation::AtLeast, 0), cut(Relation::Less, 2)]),
            Rounding::Up => Goal::all([cut(Relation::AtMost, 0), cut(Relation::Greater, -2)]),
            Rounding::HalfAway => Goal::all([
                cut(Relation::AtLeast, -1),
                cut(Relation::AtMost, 1),
                Goal::any([cut(Relation::Less, 1), Goal::relates(Some(form), Relation::Less)]),
                Goal::any([
                    cut(Relation::Greater, -1),
                    Goal::relates(Some(form), Relation::Greater),
                ]),
            ]),
            Rounding::HalfEven => {
                let odd_part = Linear::variable(count, Exact::one())
                    .minus(&Linear::variable(self.fresh(None), 2.into()));
                let is_no_tie = Goal::all([cut(Relation::Greater, -1), cut(Relation::Less, 1)]);
                let is_even = Goal::relates(odd_part.as_ref(), Relation::Equal);
                Goal::all([
                    cut(Relation::AtLeast, -1),
                    cut(Relation::AtMost, 1),
                    Goal::any([is_no_tie, is_even]),
                ])
            }
        };
        vec![(guard, Some(rounded))]
    }
}

//! Products and quotients. They are linear once one side is held at each of its values in turn.

use itertools::Itertools;
use num_traits::{CheckedDiv, One, Signed, Zero};

use super::encoder::Encoder;
use super::goal::Goal;
use super::linear::{Bounds, Linear, Var};
use super::pieces::{Piece, Pieces, whole};
use crate::expr::Operator;
use crate::value::Exact;

/// How many values of one factor are tried in a product of two columns.
const MAX_TRIED: usize = 64;

impl<'a> Encoder<'a> {
    pub fn binary(&mut self, operator: Operator, left: &Linear, right: &Linear) -> Vec<Piece<'a>> {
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

    /// How many values the form can take, roughly. The narrower side of a product is held.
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

    /// At least as many as the points that the form's variables can be at together. Unlike in
    /// [`Self::breadth`], an option counts only if it adds one: a string of a length in range does not.
    fn count_points(&self, form: &Linear) -> u128 {
        let mut count: u128 = 1;
        for &(var, _) in &form.terms {
            let Some(slot) = self.owners[var] else { return u128::MAX };
            let space = &self.views[slot].space;
            let listed = space.options.iter().filter_map(|pick| space.units_of(pick.cell()?));
            let outside = listed.filter(|&at| space.stretches.iter().all(|it| !it.contains(at)));
            let widths =
                space.stretches.iter().map(|it| it.high.abs_diff(it.low).saturating_add(1));
            let points = widths.fold(outside.unique().count() as u128, u128::saturating_add);
            count = count.saturating_mul(points);
        }
        count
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
        if (pieces.len() as u128) < self.count_points(form) {
            pieces.push((Goal::TRUE, None));
        }
        pieces
    }

    fn likely(&self, var: Var) -> Vec<i128> {
        let Some((id, view)) = self.owners[var].and_then(|slot| self.views.get_index(slot)) else {
            return (0..MAX_TRIED as i128).collect();
        };
        let (space, values) = (&view.space, &self.spaces.values[id.0]);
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
            points.filter(move |&at| stretch.contains(at))
        });
        listed.chain(inside).unique().take(MAX_TRIED).collect()
    }
}

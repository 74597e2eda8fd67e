//! Rounding and remainders. They are linear once a variable counts the whole units.

use num_traits::One;

use super::encoder::Encoder;
use super::goal::Goal;
use super::linear::Linear;
use super::pieces::{Piece, Pieces, whole};
use crate::expr::{Relation, Rounding};
use crate::value::Exact;
use crate::value::arithmetic::product;

impl<'a> Encoder<'a> {
    pub fn remainder(&mut self, form: &Linear, size: Exact) -> Vec<Piece<'a>> {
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
    pub fn round(&mut self, form: &Linear, rounding: Rounding, unit: Exact) -> Vec<Piece<'a>> {
        if let Some(number) = form.as_constant() {
            return whole(rounding.apply(&number.into(), unit).to_exact().map(Linear::constant));
        }
        if form.times(unit.recip()).and_then(|units| units.denominator()) == Some(1) {
            return whole(Some(form.clone()));
        }
        let count = self.fresh(None);
        let rounded = Linear::variable(count, unit);
        let cut_off = form.minus(&rounded);
        // Compares what was cut off with so many half units.
        let cut = |relation, halves: i128| {
            let mark = product(unit, Exact::new(halves, 2)).map(Linear::constant);
            let excess = mark.and_then(|mark| cut_off.as_ref()?.minus(&mark));
            Goal::relates(excess.as_ref(), relation)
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

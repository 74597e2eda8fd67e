//! What a plain number can be at all, as far as its form shows.

use itertools::iproduct;
use num_traits::Zero;

use super::variables::Variables;
use crate::expr::{ColumnId, Cond, Measure, Num, Operator};
use crate::value::arithmetic::product;
use crate::value::{Exact, Real};
use crate::witness::space::common_unit;

#[derive(Clone)]
pub(super) struct Extent {
    /// The least and the greatest value. An open side is an infinity.
    pub ends: [Real; 2],
    /// Every value is a whole multiple of this.
    pub unit: Exact,
    pub may_be_unknown: bool,
}

impl Extent {
    fn at(number: Exact) -> Extent {
        let unit = if number < Exact::ZERO { -number } else { number };
        Extent { ends: [number.into(), number.into()], unit, may_be_unknown: false }
    }

    fn joined(
        self,
        other: Extent,
        ends: impl FnOnce([Real; 2], [Real; 2]) -> [Real; 2],
    ) -> Option<Extent> {
        let units = [self.unit, other.unit];
        let unit = if units == [Exact::ZERO; 2] { Exact::ZERO } else { common_unit(units)? };
        let may_be_unknown = self.may_be_unknown || other.may_be_unknown;
        Some(Extent { ends: ends(self.ends, other.ends), unit, may_be_unknown })
    }

    fn plus(self, other: Extent) -> Option<Extent> {
        self.joined(other, |[a, b], [c, d]| [a.plus(&c), b.plus(&d)])
    }

    fn or(self, other: Extent) -> Option<Extent> {
        self.joined(other, |[a, b], [c, d]| [a.min(c), b.max(d)])
    }

    fn times(self, other: Extent) -> Option<Extent> {
        // Zero times an open side is zero.
        let corners = iproduct!(&self.ends, &other.ends).map(|(a, b)| a.times(b));
        let corners = corners.map(|corner| if corner.is_nan() { Real::ZERO } else { corner });
        Some(Extent {
            ends: [corners.clone().min()?, corners.max()?],
            unit: product(self.unit, other.unit)?,
            may_be_unknown: self.may_be_unknown || other.may_be_unknown,
        })
    }

    /// The ends as counts of this unit, rounded outwards. An open side has none.
    pub fn counted_in(&self, unit: Exact) -> [Option<i128>; 2] {
        let down = |end: Real| Some(end.over(&unit.into())?.floor().to_exact()?.to_integer());
        let [low, high] = self.ends.clone();
        [down(low), down(high.negated()).map(|count| -count)]
    }
}

impl Variables<'_> {
    /// There is none for a division by a column, nor for extreme numbers.
    pub fn extent(&self, number: &Num) -> Option<Extent> {
        match number {
            Num::Constant(number) => Some(Extent {
                may_be_unknown: number.is_none(),
                ..Extent::at(number.unwrap_or_default())
            }),
            Num::Column(id, measure) => self.extent_of_column(*id, *measure),
            Num::Negative(inner) => self.extent(inner)?.times(Extent::at((-1).into())),
            Num::Sum(terms) => {
                terms.iter().try_fold(Extent::at(Exact::ZERO), |sum, it| sum.plus(self.extent(it)?))
            }
            Num::Binary(operator, sides) => match (operator, self.extent(&sides[0])?, &sides[1]) {
                (Operator::Times, left, right) => left.times(self.extent(right)?),
                (Operator::Over, left, Num::Constant(Some(by))) if !by.is_zero() => {
                    left.times(Extent::at(by.recip()))
                }
                (Operator::Remainder, left, Num::Constant(Some(by))) if !by.is_zero() => left
                    .joined(Extent::at(*by), |[low, high], [by, _]| {
                        let low = low.max(by.abs().negated()).min(Real::ZERO);
                        [low, high.min(by.abs()).max(Real::ZERO)]
                    }),
                _ => None,
            },
            Num::Round(_, rounding, unit, inner) => {
                let inner = self.extent(inner)?;
                Some(Extent {
                    ends: inner.ends.map(|it| rounding.apply(&it, *unit)),
                    unit: *unit,
                    ..inner
                })
            }
            Num::Extreme(_, _, sides) => self.extent(&sides[0])?.or(self.extent(&sides[1])?),
            Num::If(condition, branches) => {
                let mut either = match &**branches {
                    [known, Num::Constant(None)] => {
                        Extent { may_be_unknown: true, ..self.extent(known)? }
                    }
                    [then, otherwise] => self.extent(then)?.or(self.extent(otherwise)?)?,
                };
                either.may_be_unknown |= !matches!(**condition, Cond::Surely(_));
                Some(either)
            }
            Num::Shared(shared) => self.extent(shared.if_affordable()?),
            Num::Wide(_) | Num::Inside(..) | Num::Total(_) | Num::Calendar(..) => None,
        }
    }

    fn extent_of_column(&self, id: ColumnId, measure: Measure) -> Option<Extent> {
        let space = Some(self.space(id)).filter(|space| !space.has_extremes)?;
        let end = |units: i128| match units {
            i128::MIN => Real::from_f64(f64::NEG_INFINITY),
            i128::MAX => Real::from_f64(f64::INFINITY),
            _ => Real::from(Exact::from(units)).times(&space.unit.into()),
        };
        let stretches = space.stretches.iter().map(|stretch| Extent {
            ends: [end(stretch.low), end(stretch.high)],
            ..Extent::at(space.unit)
        });
        let points = space.options.iter().map(|pick| measure.of(pick.cell()?));
        let mut parts = stretches.chain(points.clone().flatten().map(Extent::at));
        let first = parts.next().unwrap_or(Extent::at(Exact::ZERO));
        let may_be_unknown = points.clone().any(|point| point.is_none());
        Some(Extent { may_be_unknown, ..parts.try_fold(first, Extent::or)? })
    }
}

//! The valid stretches of a line of numbers, dates or times.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use crate::value::{Number, Scale};

#[derive(Debug, Clone)]
pub(crate) struct Ranges {
    pub scale: Scale,
    /// The distance to a neighbouring value. Values between steps are valid too.
    pub step: Decimal,
    pub is_whole: bool,
    /// Only its whole multiples are valid. It is then the step too.
    pub multiple: Option<Decimal>,
    /// In the order of their lower ends. They may touch or overlap.
    pub intervals: Vec<Interval>,
}

/// A side without a bound is open.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Interval {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bound {
    pub at: Decimal,
    pub is_exclusive: bool,
}

/// A place on a line. A [`Number`] may be one that no bound could be.
pub(crate) trait Point: Copy {
    fn compare(self, bound: Decimal) -> Ordering;
}

impl Point for Decimal {
    fn compare(self, bound: Decimal) -> Ordering {
        self.cmp(&bound)
    }
}

impl Point for Number {
    fn compare(self, bound: Decimal) -> Ordering {
        self.decimal().map_or_else(|| self.cmp(&Number::new(bound)), |own| own.cmp(&bound))
    }
}

impl Interval {
    pub fn starts_after(&self, point: impl Point) -> bool {
        self.low.is_some_and(|low| {
            let order = point.compare(low.at);
            order.is_lt() || (low.is_exclusive && order.is_eq())
        })
    }

    pub fn ends_before(&self, point: impl Point) -> bool {
        self.high.is_some_and(|high| {
            let order = point.compare(high.at);
            order.is_gt() || (high.is_exclusive && order.is_eq())
        })
    }

    pub fn contains(&self, point: impl Point) -> bool {
        !self.starts_after(point) && !self.ends_before(point)
    }

    /// What the two have in common.
    #[cfg(feature = "schema")]
    pub fn within(self, other: Interval) -> Interval {
        let lows = self.low.into_iter().chain(other.low);
        let highs = self.high.into_iter().chain(other.high);
        Interval {
            low: lows.max_by_key(|low| (low.at, low.is_exclusive)),
            high: highs.min_by_key(|high| (high.at, !high.is_exclusive)),
        }
    }

    /// The lowest value that is tested as valid.
    pub fn first(&self, step: Decimal) -> Option<Decimal> {
        self.low.map(|low| if low.is_exclusive { low.at.saturating_add(step) } else { low.at })
    }

    /// The highest value that is tested as valid.
    pub fn last(&self, step: Decimal) -> Option<Decimal> {
        self.high.map(|high| if high.is_exclusive { high.at.saturating_sub(step) } else { high.at })
    }
}

impl Ranges {
    /// Whether the point is a multiple in binary floating point, where it has to be a multiple.
    /// Validators divide floats, and so refuse 0.3 as a multiple of 0.1.
    pub fn is_multiple_in_floats(&self, point: Decimal) -> bool {
        let float = |number| Number::new(number).to_f64();
        self.multiple.is_none_or(|multiple| (float(point) / float(multiple)).fract() == 0.0)
    }

    pub fn contains(&self, point: impl Point) -> bool {
        self.intervals.iter().any(|interval| interval.contains(point))
    }

    /// A point as a message shows it.
    pub fn show(&self, point: Decimal) -> String {
        match self.scale.value(point) {
            Some(value) => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            None => point.to_string(),
        }
    }
}

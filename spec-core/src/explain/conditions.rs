//! What a cause can say of one column: a value, a class of values such as "given", or a range.
//!
//! Each condition has a weight, which is how likely a bug is to depend on it before any result is
//! known. The weights of all that a column could have add up to 1.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::sorts::sorts_of;
use crate::model::{Column, Field, Pick};
use crate::value::{NonFinite, Number, Scale, Value};

/// How likely a bug is to depend on each kind of condition, of those that a column has.
const VALUES: f64 = 1.0;
const PRESENCE: f64 = 1.0;
const THRESHOLDS: f64 = 1.0;
const SORTS: f64 = 1.0;
const CLOSED_RANGES: f64 = 0.2;
const SETS_OF_NAMES: f64 = 0.25;
const OTHER_SETS: f64 = 0.05;

/// Up to this many values, every set of them is a condition.
const MOST_FOR_ALL_SETS: usize = 6;
/// Up to this many, every two of them are, and so are all but any one.
const MOST_FOR_SMALL_SETS: usize = 16;
/// The places at which a range may end.
const MOST_ENDS: usize = 24;

/// Some of a column's values, by their numbers.
#[derive(Debug, Clone)]
pub(super) struct Condition {
    pub column: usize,
    pub values: FixedBitSet,
    pub class: ValueClass,
    pub weight: f64,
}

/// What the values of a condition have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueClass {
    /// Nothing: there is one value, or a list of them.
    Listed,
    /// Neither absent nor null.
    Given,
    /// Absent or null.
    Missing,
    /// Anything but the value with this number.
    Not(usize),
    /// Such as "on a Sunday".
    Sort(&'static str),
    /// A side without an end is open.
    Range { measure: Measure, low: Option<End>, high: Option<End> },
}

/// What puts a column's values in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// A number, a date or a time.
    Value,
    Length,
}

/// The two tested values between which a range ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct End {
    pub inside: usize,
    pub outside: usize,
}

impl Condition {
    pub fn of_value(column: usize, value: usize) -> Condition {
        Condition {
            column,
            values: [value].into_iter().collect(),
            class: ValueClass::Listed,
            weight: 1.0,
        }
    }

    /// Its value, if it has just one.
    pub fn only_value(&self) -> Option<usize> {
        self.values.ones().exactly_one().ok()
    }
}

/// Collects the conditions of one column.
pub(super) struct Catalogue<'a> {
    column: usize,
    picks: &'a IndexSet<Pick>,
    /// The values of the cases that are compared, and those of the failures among them.
    seen: &'a FixedBitSet,
    failing: &'a FixedBitSet,
    found: IndexMap<Vec<usize>, Condition>,
    /// The sum of the shares of the kinds of condition that the column has.
    shares: f64,
}

impl<'a> Catalogue<'a> {
    pub fn new(
        column: usize,
        picks: &'a IndexSet<Pick>,
        seen: &'a FixedBitSet,
        failing: &'a FixedBitSet,
    ) -> Self {
        Catalogue { column, picks, seen, failing, found: IndexMap::new(), shares: 0.0 }
    }

    /// The conditions that a failure meets and some case does not.
    pub fn conditions(mut self, column: &Column) -> Vec<Condition> {
        let field = &column.field;
        let (missing, given): (Vec<usize>, Vec<usize>) = self.seen.ones().partition(|&value| {
            matches!(self.picks[value], Pick::Absent | Pick::Value(Value::Null))
        });
        self.add_values(VALUES);
        if !missing.is_empty() {
            self.add_presence(&missing, &given, PRESENCE);
        }
        let order = in_order(field, self.picks, &given);
        if let Some((measure, steps)) = &order {
            self.add_ranges(*measure, steps);
        }
        // Among a few values, each of which has its own condition, a sort says nothing more.
        if given.len() > MOST_FOR_ALL_SETS && !field.is_category() {
            self.add_sorts(&given);
        }
        if given.len() > 2 {
            let is_plain_category = field.is_category() && order.is_none();
            self.add_sets(&given, if is_plain_category { SETS_OF_NAMES } else { OTHER_SETS });
        }
        if column.parent.is_some() && column.when.is_none() && field.optional != Some(true) {
            self.discount_presence();
        }
        let shares = self.shares;
        let scale = |it: Condition| Condition { weight: it.weight / shares, ..it };
        self.found.into_values().map(scale).collect()
    }

    /// A required field is there just if its object is, and that is the plainer thing to say.
    fn discount_presence(&mut self) {
        let absent = self.picks.get_index_of(&Pick::Absent);
        let Some(absent) = absent.filter(|&at| self.seen.contains(at)) else { return };
        let present = self.seen.ones().filter(|&value| value != absent).collect();
        for values in [vec![absent], present] {
            self.found.entry(values).and_modify(|condition| condition.weight *= 1e-4);
        }
    }

    /// Conditions with the same values are one, under the name that came first.
    fn add(&mut self, mut values: Vec<usize>, class: ValueClass, weight: f64) {
        let is_met = values.iter().any(|&value| self.failing.contains(value));
        if !is_met || values.len() == self.seen.count_ones(..) {
            return;
        }
        values.sort_unstable();
        let column = self.column;
        let new = |values: &Vec<usize>| Condition {
            column,
            values: values.iter().copied().collect(),
            class,
            weight: 0.0,
        };
        self.found.entry(values).or_insert_with_key(new).weight += weight;
    }

    fn add_values(&mut self, share: f64) {
        self.shares += share;
        let each = share / self.seen.count_ones(..) as f64;
        for value in self.failing.ones() {
            self.add(vec![value], ValueClass::Listed, each);
        }
    }

    fn add_presence(&mut self, missing: &[usize], given: &[usize], share: f64) {
        self.shares += share;
        self.add(given.to_vec(), ValueClass::Given, share * 0.3);
        self.add(missing.to_vec(), ValueClass::Missing, share * 0.3);
        let each = share * 0.2 / missing.len() as f64;
        for &value in missing {
            self.add(vec![value], ValueClass::Listed, each);
            self.add_all_but(value, each);
        }
    }

    fn add_all_but(&mut self, value: usize, weight: f64) {
        let others = self.seen.ones().filter(|&other| other != value).collect();
        self.add(others, ValueClass::Not(value), weight);
    }

    /// `steps` are the values in order, with those of equal measure together.
    fn add_ranges(&mut self, measure: Measure, steps: &[Vec<usize>]) {
        self.shares += THRESHOLDS + CLOSED_RANGES;
        let gaps = steps.len() - 1;
        // In a long column, ranges are tried that end where failures start or stop.
        let fails = |at: usize| steps[at].iter().any(|&value| self.failing.contains(value));
        let mut cuts: Vec<usize> = (1..steps.len()).collect();
        cuts.sort_by_key(|&cut| fails(cut - 1) == fails(cut));
        cuts.truncate(MOST_ENDS);
        cuts.extend([0, steps.len()]);
        cuts.sort_unstable();
        for [&from, &to] in cuts.iter().array_combinations() {
            let low =
                (from > 0).then(|| End { inside: steps[from][0], outside: steps[from - 1][0] });
            let high = steps.get(to).map(|next| End { inside: steps[to - 1][0], outside: next[0] });
            let weight = match (low, high) {
                (None, None) => continue,
                (Some(_), Some(_)) => CLOSED_RANGES / (gaps * (gaps - 1) / 2) as f64,
                _ => THRESHOLDS / (2 * gaps) as f64,
            };
            self.add(steps[from..to].concat(), ValueClass::Range { measure, low, high }, weight);
        }
    }

    fn add_sorts(&mut self, given: &[usize]) {
        let mut members: IndexMap<&'static str, Vec<usize>> = IndexMap::new();
        for &value in given {
            for sort in self.picks[value].cell().into_iter().flat_map(sorts_of) {
                members.entry(sort).or_default().push(value);
            }
        }
        self.shares += if members.is_empty() { 0.0 } else { SORTS };
        let each = SORTS / members.len() as f64;
        members
            .into_iter()
            .for_each(|(sort, values)| self.add(values, ValueClass::Sort(sort), each));
    }

    /// Each size of set has an equal part of the share.
    fn add_sets(&mut self, given: &[usize], share: f64) {
        self.shares += share;
        let count = given.len();
        let failing = given.iter().copied().filter(|&value| self.failing.contains(value));
        let mut sets = IndexSet::from([failing.collect_vec()]);
        let is_tried = |&size: &usize| {
            count <= MOST_FOR_ALL_SETS
                || (count <= MOST_FOR_SMALL_SETS && (size == 2 || size == count - 1))
        };
        for size in (2..count).filter(is_tried) {
            sets.extend(given.iter().copied().combinations(size));
        }
        for set in sets.into_iter().filter(|set| (2..count).contains(&set.len())) {
            let weight = share / (count - 2) as f64 / choices(count, set.len());
            let left_out = self.seen.ones().filter(|value| !set.contains(value)).exactly_one();
            let class =
                left_out.ok().filter(|_| set.len() > 2).map_or(ValueClass::Listed, ValueClass::Not);
            self.add(set, class, weight);
        }
    }
}

/// The number of ways to choose `size` of `count` things, up to a limit that keeps products finite.
pub(super) fn choices(count: usize, size: usize) -> f64 {
    let size = size.min(count - size);
    (0..size).fold(1.0, |ways: f64, at| (ways * (count - at) as f64 / (at + 1) as f64).min(1e40))
}

/// The values that can be put in order, with those of equal measure together.
fn in_order(
    field: &Field,
    picks: &IndexSet<Pick>,
    given: &[usize],
) -> Option<(Measure, Vec<Vec<usize>>)> {
    let by = |measure| (measure, steps_by(measure, field, picks, given.iter().copied()));
    [Measure::Value, Measure::Length].into_iter().map(by).find(|(_, steps)| steps.len() > 1)
}

/// Those of these values that have the measure, the least first, with equal ones together.
pub(super) fn steps_by(
    measure: Measure,
    field: &Field,
    picks: &IndexSet<Pick>,
    values: impl Iterator<Item = usize>,
) -> Vec<Vec<usize>> {
    let place = |number: usize| Some((position(field, picks[number].cell()?, measure)?, number));
    let placed = values.filter_map(place).sorted_unstable().collect_vec();
    let steps = placed.chunk_by(|a, b| a.0 == b.0);
    steps.map(|equal| equal.iter().map(|it| it.1).collect()).collect()
}

/// A place on a line. NaN has none.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Lowest,
    At(Number),
    Highest,
}

fn position(field: &Field, value: &Value, measure: Measure) -> Option<Position> {
    let number = match (measure, field.non_finite(value), value) {
        (Measure::Value, Some(NonFinite::NegativeInfinity), _) => return Some(Position::Lowest),
        (Measure::Value, Some(NonFinite::Infinity), _) => return Some(Position::Highest),
        (_, Some(_), _) => return None,
        (Measure::Value, _, Value::String(text)) => Number::new(Scale::of_text(text)?.1),
        (Measure::Value, ..) => value.as_number()?,
        // The lengths of a category's names mean nothing.
        (Measure::Length, _, Value::String(_)) if field.is_category() => return None,
        (Measure::Length, ..) => Number::new(value.length()?.into()),
    };
    Some(Position::At(number))
}

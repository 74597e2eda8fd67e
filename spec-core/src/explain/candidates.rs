//! Finds the candidates: sets of conditions that some failures meet, and no passing case.
//!
//! Sets grow by one condition at a time, the most promising first, within limits on steps and on
//! memory. In a small spec that tries them all.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::conditions::choices;
use super::evidence::Evidence;

/// How likely a bug is to need no column, one, two and three. Each further one counts a third.
const SIZES: [f64; 4] = [0.5, 0.4, 0.3, 0.1];

/// The steps for the sets of one condition, two, three and four.
const STEPS: [usize; 4] = [usize::MAX, 8_000_000, 1_000_000, 150_000];

/// The sets of one size that are kept to grow further.
const MOST_GROWING: usize = 20_000;

/// The kept classes, where there are at most 64 failures, and the members of one and of all.
const MOST_CLASSES: usize = 20_000;
const MOST_IN_A_CLASS: usize = 4_000;
const MOST_MEMBERS: usize = 150_000;

/// A member with less than this share of the heaviest one's weight only counts towards the sum.
const LEAST_SHARE: f64 = 1e-4;

/// A candidate is dropped if it costs this much more than other ways to cover its failures.
const MOST_EXCESS: Cost = 20 * BIT;

/// The negative logarithm of a weight, so that costs add up where weights multiply.
pub(super) type Cost = i64;

/// The cost of halving a weight.
pub(super) const BIT: Cost = 1 << 12;

/// The bits of a float are nearly its logarithm and, unlike `log2`, the same on every machine.
pub(super) fn cost_of(weight: f64) -> Cost {
    (1.0_f64.to_bits() as i64 - weight.to_bits() as i64) >> 40
}

pub(super) fn weight_of(cost: Cost) -> f64 {
    f64::from_bits((1.0_f64.to_bits() as i64 - (cost.clamp(-500 * BIT, 500 * BIT) << 40)) as u64)
}

/// A set of conditions, by their numbers in the evidence.
pub(super) struct Candidate {
    pub conditions: Vec<usize>,
    pub weight: f64,
}

/// Candidates that the same failures meet, so that any of them can stand for another.
#[derive(Default)]
pub(super) struct Class {
    /// The heaviest first.
    pub members: Vec<Candidate>,
    /// With those that are too light to be kept.
    pub weight: f64,
}

pub(super) struct Candidates {
    /// By their failures. Each failure is in at least one.
    pub classes: IndexMap<FixedBitSet, Class>,
    /// For each failure, its part of the cost of the class that covers it most cheaply.
    pub prices: Vec<Cost>,
    /// Whether every set of up to three conditions was tried.
    pub is_thorough: bool,
}

struct Finder<'a> {
    evidence: &'a Evidence,
    found: Candidates,
    members: usize,
    most_excess: Cost,
}

/// A set that may grow, with how promising it is.
type Growing = (Reverse<Cost>, Vec<usize>);

pub(super) fn find(evidence: &Evidence) -> Candidates {
    let prices = vec![1000 * BIT; evidence.failed.len()];
    let found = Candidates { classes: IndexMap::new(), prices, is_thorough: true };
    let mut finder = Finder { evidence, found, members: 0, most_excess: MOST_EXCESS };
    if evidence.passed.is_empty() {
        finder.keep(&evidence.holders_of(&[]).failed, &[], SIZES[0]);
    }
    let mut growing = vec![(Reverse(0), Vec::new())];
    for size in 1..=STEPS.len().min(evidence.varying.len()) {
        growing = finder.grow(&growing, size);
    }
    finder.cover_the_rest();
    let mut found = finder.found;
    for (failed, class) in &mut found.classes {
        class.members.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        lower_prices(&mut found.prices, failed, cost_of(class.weight));
    }
    found
}

impl Candidates {
    /// The failures of the class with this number.
    pub fn failures(&self, class: usize) -> &FixedBitSet {
        self.classes.get_index(class).expect("only this search numbers the classes").0
    }

    /// The least that any cover of these failures costs.
    pub fn price(&self, failed: &FixedBitSet) -> Cost {
        failed.ones().map(|at| self.prices[at]).sum()
    }
}

fn lower_prices(prices: &mut [Cost], failed: &FixedBitSet, cost: Cost) {
    let each = cost / failed.count_ones(..) as Cost;
    failed.ones().for_each(|at| prices[at] = prices[at].min(each));
}

impl Finder<'_> {
    /// How likely a bug is to involve just some given columns.
    fn weight_of_columns(&self, size: usize) -> f64 {
        let listed = size.min(SIZES.len() - 1);
        let share = (listed..size).fold(SIZES[listed], |share, _| share / 3.0);
        share / choices(self.evidence.varying.len(), size)
    }

    fn weight_of_conditions(&self, numbers: &[usize]) -> f64 {
        numbers.iter().map(|&number| self.evidence.conditions[number].weight).product()
    }

    /// Adds a condition of a later column to each set. Gives the new sets that may grow in turn.
    fn grow(&mut self, sets: &[Growing], size: usize) -> Vec<Growing> {
        let evidence = self.evidence;
        let rows = evidence.passed.len() + evidence.failed.len();
        let failure_rate = cost_of(evidence.failed.len() as f64 / rows as f64);
        let (mut steps, columns) =
            (STEPS[size - 1] / (rows / 256 + 1), self.weight_of_columns(size));
        let may_grow = size < STEPS.len().min(evidence.varying.len());
        let (mut next, mut least_promise) = (Vec::<Growing>::new(), Cost::MIN);
        for (_, set) in sets {
            let last = set.last().map(|&number| evidence.conditions[number].column);
            let first = evidence.conditions.partition_point(|it| Some(it.column) <= last);
            let Some(left) = steps.checked_sub(evidence.conditions.len() - first) else {
                self.found.is_thorough &= size > 3;
                break;
            };
            steps = left;
            let (before, weight) = (evidence.holders_of(set), self.weight_of_conditions(set));
            let (mut failed, mut longer) = (before.failed.clone(), [set, &[0][..]].concat());
            for (number, holders) in evidence.holders.iter().enumerate().skip(first) {
                let failures = common(&before.failed, &holders.failed);
                if failures == 0 {
                    continue;
                }
                let passes = common(&before.passed, &holders.passed);
                let weight = weight * evidence.conditions[number].weight;
                longer[size - 1] = number;
                if passes == 0 {
                    failed.clone_from(&before.failed);
                    failed.intersect_with(&holders.failed);
                    self.keep(&failed, &longer, weight * columns);
                }
                // A set is promising if it is likely, and its rows fail more often than the rest.
                let lift = failure_rate - cost_of(failures as f64 / (failures + passes) as f64);
                let promise = lift * failures as Cost - cost_of(weight);
                if may_grow && promise > least_promise {
                    next.push((Reverse(promise), longer.clone()));
                    if next.len() == 2 * MOST_GROWING {
                        least_promise = next.select_nth_unstable(MOST_GROWING).1.0.0;
                        next.truncate(MOST_GROWING);
                        self.found.is_thorough &= size > 2;
                    }
                }
            }
        }
        next.sort_unstable();
        next
    }

    fn keep(&mut self, failed: &FixedBitSet, conditions: &[usize], weight: f64) {
        let cost = cost_of(weight);
        if cost - self.found.price(failed) > self.most_excess {
            return;
        }
        lower_prices(&mut self.found.prices, failed, cost);
        self.add(failed, conditions, weight);
        let most = MOST_CLASSES / (failed.len() / 1024 + 1);
        if self.found.classes.len() > 2 * most {
            self.drop_all_but(most);
        }
    }

    fn add(&mut self, failed: &FixedBitSet, conditions: &[usize], weight: f64) {
        let classes = &mut self.found.classes;
        let at = classes.get_index_of(failed);
        let at = at.unwrap_or_else(|| classes.insert_full(failed.clone(), Class::default()).0);
        let class = &mut classes[at];
        class.weight += weight;
        let heaviest = class.members.first().map_or(0.0, |first| first.weight);
        let has_room = class.members.len() < MOST_IN_A_CLASS && self.members < MOST_MEMBERS;
        if weight > heaviest || (has_room && weight > heaviest * LEAST_SHARE) {
            let at = if weight > heaviest { 0 } else { class.members.len() };
            class.members.insert(at, Candidate { conditions: conditions.to_vec(), weight });
            self.members += 1;
        }
    }

    fn drop_all_but(&mut self, most: usize) {
        let mut classes = std::mem::take(&mut self.found.classes);
        let found = &self.found;
        let excess = |failed: &_, class: &Class| cost_of(class.weight) - found.price(failed);
        classes.sort_by_cached_key(excess);
        classes.truncate(most);
        self.most_excess = classes.last().map_or(MOST_EXCESS, |(failed, it)| excess(failed, it));
        self.members = classes.values().map(|class| class.members.len()).sum();
        self.found.classes = classes;
    }

    /// Gives each failure that has no candidate one of any size.
    fn cover_the_rest(&mut self) {
        let mut covered = FixedBitSet::with_capacity(self.evidence.failed.len());
        self.found.classes.keys().for_each(|failed| covered.union_with(failed));
        for failure in 0..covered.len() {
            if !covered.contains(failure) {
                let conditions = self.pare_down(failure);
                let failed = self.evidence.holders_of(&conditions).failed;
                let weight = self.weight_of_columns(conditions.len())
                    * self.weight_of_conditions(&conditions);
                self.add(&failed, &conditions, weight.max(f64::MIN_POSITIVE));
                covered.union_with(&failed);
            }
        }
    }

    /// A failure's values, without those that no passing row needs ruled out. The rarest among the
    /// failures are dropped first.
    fn pare_down(&self, failure: usize) -> Vec<usize> {
        let Evidence { conditions, holders, .. } = self.evidence;
        let is_its_value = |&number: &usize| {
            holders[number].failed.contains(failure) && conditions[number].only_value().is_some()
        };
        let mut values: Vec<usize> = (0..conditions.len()).filter(is_its_value).collect();
        values.sort_by_cached_key(|&number| holders[number].failed.count_ones(..));
        let mut passed = self.evidence.holders_of(&[]).passed;
        // For each value, the passing rows that have all the values after it.
        let mut later = vec![passed.clone()];
        for &number in values.iter().rev() {
            later.extend(later.last().map(|rows| rows & &holders[number].passed));
        }
        let mut kept = Vec::new();
        for (number, later) in values.into_iter().zip(later.iter().rev().skip(1)) {
            if !passed.is_disjoint(later) {
                passed.intersect_with(&holders[number].passed);
                kept.push(number);
            }
        }
        kept.sort_unstable();
        kept
    }
}

/// How many rows two sets of equal length share. The search spends most of its time here.
fn common(a: &FixedBitSet, b: &FixedBitSet) -> u32 {
    let (a, b) = (a.as_slice(), b.as_slice());
    let (mut count, mut at) = (0, 0);
    while at < a.len() {
        count += (a[at] & b[at]).count_ones();
        at += 1;
    }
    count
}

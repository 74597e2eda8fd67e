//! Weighs the ways in which suspects can account for every failure.
//!
//! Before any result, a fault is likelier to need few values than many, and all sets of one size
//! are alike. An account is a set of suspects that covers the failures, and its weight is the
//! product of theirs. Floats are only added, multiplied and divided, which is the same everywhere.

use std::cmp::Ordering;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;

use super::evidence::{Cells, Evidence};

/// How likely a fault is to need no value, one, two and three. Each further one counts a third.
const SIZES: [f64; 4] = [0.5, 0.4, 0.3, 0.1];

/// With this share of the weight of all accounts, a suspect has no rival worth naming.
const SURE: f64 = 0.9;

/// Below this share, a follow-up is still worth running, to confirm it.
const BEYOND_DOUBT: f64 = 0.995;

/// How many suspects of a class are compared, to find those that the spec makes equal.
const MOST_COMPARED: usize = 100;

/// Says whether every case that has either of two sets of values has the other too.
pub(super) type Equality<'a> = &'a mut dyn FnMut(&Cells, &Cells) -> bool;

/// The partial accounts that are kept, until they have this many suspects. After that, one is.
const BEAM: usize = 64;
const BEAM_DEPTH: usize = 6;

#[derive(Debug, Clone)]
pub(super) struct Suspect {
    pub cells: Cells,
    /// The share of the weight of all accounts that name it.
    pub chance: f64,
    /// Whether the best account names it.
    pub is_best: bool,
}

impl Suspect {
    pub fn is_sure(&self) -> bool {
        self.is_best && self.chance >= SURE
    }

    pub fn is_beyond_doubt(&self) -> bool {
        self.is_best && self.chance >= BEYOND_DOUBT
    }
}

/// Suspects that the same failures have, so that any of them can stand for another.
struct Class {
    /// With their weights, the heaviest first.
    members: Vec<(Cells, f64)>,
    weight: f64,
}

#[derive(Clone)]
struct Account {
    /// Sorted.
    classes: Vec<usize>,
    open: FixedBitSet,
    /// Over every choice of members, and of the heaviest choice.
    weight: f64,
    peak: f64,
}

struct Scales<'a> {
    evidence: &'a Evidence,
    /// How many sets of values there are of each size.
    counts: Vec<f64>,
    classes: IndexMap<FixedBitSet, Class>,
    /// The classes within each failing row that has been looked at.
    within: IndexMap<usize, Vec<usize>>,
    spent: usize,
}

/// Every suspect of a likely account, the likeliest first.
pub(super) fn weigh(evidence: &Evidence, are_equal: Equality) -> Vec<Suspect> {
    let mut scales = Scales::new(evidence);
    let accounts = scales.accounts();
    let total: f64 = accounts.iter().map(|account| account.weight).sum();
    let best = accounts.iter().min_by(|a, b| heavier(a.peak, b.peak));
    let mut shares: IndexMap<usize, f64> = IndexMap::new();
    for account in &accounts {
        for &class in &account.classes {
            *shares.entry(class).or_default() += account.weight / total;
        }
    }
    let mut suspects = Vec::<Suspect>::new();
    for (at, share) in shares {
        let class = &scales.classes[at];
        let is_best = best.is_some_and(|best| best.classes.contains(&at));
        let first = suspects.len();
        for (rank, (cells, weight)) in class.members.iter().enumerate() {
            let chance = share * weight / class.weight;
            let smaller = if rank < MOST_COMPARED { &mut suspects[first..] } else { &mut [] };
            match smaller.iter_mut().find(|other| are_equal(&other.cells, cells)) {
                Some(same) => same.chance += chance,
                None => suspects.push(Suspect {
                    cells: cells.clone(),
                    chance,
                    is_best: is_best && rank == 0,
                }),
            }
        }
    }
    suspects.sort_by(|a, b| heavier(a.chance, b.chance));
    suspects
}

fn heavier(a: f64, b: f64) -> Ordering {
    b.total_cmp(&a)
}

impl Scales<'_> {
    fn new(evidence: &Evidence) -> Scales<'_> {
        // Larger sets are too rare for their exact number to matter.
        let mut counts = vec![0.0; evidence.varying.len().min(12) + 1];
        counts[0] = 1.0;
        for &(_, values) in &evidence.varying {
            for size in (1..counts.len()).rev() {
                counts[size] += counts[size - 1] * values as f64;
            }
        }
        Scales { evidence, counts, classes: IndexMap::new(), within: IndexMap::new(), spent: 0 }
    }

    fn weight(&self, size: usize) -> f64 {
        let size = size.min(self.counts.len() - 1);
        let listed = size.min(SIZES.len() - 1);
        (listed..size).fold(SIZES[listed], |share, _| share / 3.0) / self.counts[size]
    }

    fn classes_within(&mut self, failure: usize) -> Vec<usize> {
        if let Some(known) = self.within.get(&failure) {
            return known.clone();
        }
        let mut numbers = Vec::new();
        for (failed, sets) in self.evidence.suspects(failure, &mut self.spent) {
            let weighed = sets.into_iter().map(|cells| (self.weight(cells.len()), cells));
            let members: Vec<_> = weighed
                .map(|(weight, cells)| (cells, weight))
                .sorted_by(|a, b| heavier(a.1, b.1))
                .collect();
            let entry = self.classes.entry(failed);
            numbers.push(entry.index());
            entry.or_insert(Class { weight: members.iter().map(|member| member.1).sum(), members });
        }
        self.within.insert(failure, numbers.clone());
        numbers
    }

    /// A beam search for the accounts with the fewest suspects, and those with one more.
    fn accounts(&mut self) -> Vec<Account> {
        let open = (0..self.evidence.failed.len()).collect();
        let mut partial = vec![Account { classes: Vec::new(), open, weight: 1.0, peak: 1.0 }];
        let mut whole: Vec<Account> = Vec::new();
        for depth in 1.. {
            let is_last = !whole.is_empty();
            let mut next: IndexMap<Vec<usize>, Account> = IndexMap::new();
            for account in &partial {
                for class in
                    account.open.minimum().map(|at| self.classes_within(at)).unwrap_or_default()
                {
                    let longer = self.add(account, class);
                    next.entry(longer.classes.clone()).or_insert(longer);
                }
            }
            let done: Vec<Account>;
            (done, partial) = next.into_values().partition(|account| account.open.is_clear());
            whole.extend(done);
            partial.sort_by(|a, b| heavier(a.peak, b.peak));
            partial.sort_by_cached_key(|account| account.open.count_ones(..));
            partial.truncate(if depth < BEAM_DEPTH { BEAM } else { 1 });
            let Some(unit) = partial.first().map(|account| account.peak).filter(|_| !is_last)
            else {
                break;
            };
            // Only ratios matter, and a long product would vanish.
            for account in partial.iter_mut().chain(&mut whole) {
                (account.weight, account.peak) =
                    ((account.weight / unit).min(1e150), account.peak / unit);
            }
        }
        whole
    }

    fn add(&self, account: &Account, number: usize) -> Account {
        let mut longer = account.clone();
        if let Some((failed, class)) = self.classes.get_index(number) {
            longer.classes.insert(longer.classes.partition_point(|&other| other < number), number);
            longer.open.difference_with(failed);
            longer.weight *= class.weight;
            longer.peak *= class.members[0].1;
        }
        longer
    }
}

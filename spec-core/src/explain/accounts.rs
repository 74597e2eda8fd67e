//! Finds the likely accounts: sets of classes of candidates that together cover every failure.

use std::collections::{HashMap, HashSet};

use fixedbitset::FixedBitSet;

use super::candidates::{BIT, Candidates, Cost, cost_of};

/// An account that costs this much more than the best is too unlikely to count.
const MARGIN: Cost = 14 * BIT;
const MOST_ACCOUNTS: usize = 20_000;

#[derive(Clone)]
pub(super) struct Account {
    /// Sorted.
    pub classes: Vec<usize>,
    /// Over every choice of the classes' members.
    pub cost: Cost,
    /// The failures that it does not cover yet.
    open: FixedBitSet,
}

/// A partial account with one more class, and the least that it can cost when it is whole.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    bound: Cost,
    account: usize,
    class: usize,
}

/// How many partial accounts of a size are kept, and how many classes each may go on with.
fn breadth(size: usize) -> (usize, usize) {
    match size {
        0..=2 => (150, 2_000),
        3..=5 => (40, 600),
        6..=20 => (8, 300),
        _ => (1, 100),
    }
}

/// A beam search, which always goes on with the first failure that is open. It finds at least one.
pub(super) fn find(candidates: &Candidates) -> Vec<Account> {
    let mut open = FixedBitSet::with_capacity(candidates.prices.len());
    open.insert_range(..);
    let mut partial = vec![Account { classes: Vec::new(), cost: 0, open }];
    let (mut whole, mut limit) = (Vec::new(), Cost::MAX);
    let mut covering = HashMap::new();
    for size in 0.. {
        if partial.is_empty() {
            break;
        }
        let (most_partial, most_classes) = breadth(size);
        let mut steps = Vec::new();
        for (at, account) in partial.iter().enumerate() {
            let Some(failure) = account.open.minimum() else { continue };
            let classes = covering.entry(failure).or_insert_with(|| covers(candidates, failure));
            let price = candidates.price(&account.open);
            for &(class, failed, cost) in classes.iter().take(most_classes) {
                let gain: Cost =
                    failed.intersection(&account.open).map(|f| candidates.prices[f]).sum();
                let bound = account.cost + cost + price - gain;
                if bound <= limit {
                    steps.push(Step { bound, account: at, class });
                }
            }
        }
        steps.sort_unstable();
        let (mut next, mut seen) = (Vec::new(), HashSet::new());
        for step in steps {
            let account = &partial[step.account];
            let is_whole = account.open.is_subset(candidates.failures(step.class));
            let has_room =
                if is_whole { whole.len() < MOST_ACCOUNTS } else { next.len() < most_partial };
            if step.bound > limit || !has_room {
                continue;
            }
            let longer = account.with(candidates, step.class);
            if !seen.insert(longer.classes.clone()) {
                continue;
            }
            if is_whole {
                limit = limit.min(longer.cost + MARGIN);
                whole.push(longer);
            } else {
                next.push(longer);
            }
        }
        partial = next;
    }
    whole
}

/// The classes that cover a failure, with their failures and costs, the best value first.
fn covers(candidates: &Candidates, failure: usize) -> Vec<(usize, &FixedBitSet, Cost)> {
    let all = candidates.classes.iter().enumerate();
    let mut classes: Vec<_> = all
        .filter(|(_, (failed, _))| failed.contains(failure))
        .map(|(at, (failed, class))| (at, failed, cost_of(class.weight)))
        .collect();
    classes.sort_by_cached_key(|&(_, failed, cost)| cost - candidates.price(failed));
    classes.truncate(breadth(0).1);
    classes.shrink_to_fit();
    classes
}

impl Account {
    fn with(&self, candidates: &Candidates, class: usize) -> Account {
        let failed = candidates.failures(class);
        let mut classes = self.classes.clone();
        classes.insert(classes.partition_point(|&other| other < class), class);
        let cost = self.cost + cost_of(candidates.classes[class].weight);
        let mut open = self.open.clone();
        open.difference_with(failed);
        Account { classes, cost, open }
    }
}

//! Weighs the ways in which candidates can account for every failure, and says which are settled.
//!
//! Before any result, a bug is likelier to need few columns than many, and plain conditions than
//! odd ones. An account's weight is the product of those of its candidates. Floats are only added,
//! multiplied and divided, which is the same everywhere.

use std::collections::HashMap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::accounts::{self, Account};
use super::candidates::{self, Candidate, Candidates, Cost, cost_of, weight_of};
use super::conditions::Condition;
use super::evidence::{Conditions, Evidence};

/// A cause is settled if the bug involves all of its columns with the first of these chances, and
/// just those with the second.
const LEAST_INVOLVED: f64 = 0.99;
const LEAST_EXACT: f64 = 0.9;

/// How likely failures are to have no candidate behind them: where every small set of conditions
/// was tried, and where there were too many.
const NOISE: f64 = 0.02;
const NOISE_AND_UNTRIED: f64 = 0.1;

/// Below this chance, a follow-up is still worth running, to confirm a cause.
const CERTAIN: f64 = 0.995;

/// How many members of a class are compared, to find those that the spec makes equal.
const MOST_COMPARED: usize = 100;
const MOST_SUSPECTS: usize = 4_000;

/// Says whether every case that meets the first conditions meets the second too.
pub(super) type Implication<'a> = &'a mut dyn FnMut(&Conditions, &Conditions) -> bool;

#[derive(Debug, Clone)]
pub(super) struct Suspect {
    pub conditions: Conditions,
    /// The failing rows of the evidence that meet them.
    pub failed: FixedBitSet,
    /// The share of the weight of all accounts that name it.
    pub chance: f64,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Rival,
    /// The best account names it.
    Best,
    Settled,
    Certain,
}

impl Suspect {
    pub fn is_best(&self) -> bool {
        self.standing >= Standing::Best
    }

    pub fn is_settled(&self) -> bool {
        self.standing >= Standing::Settled
    }

    pub fn is_certain(&self) -> bool {
        self.standing == Standing::Certain
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.conditions.iter().map(|condition| condition.column)
    }
}

struct Scales<'a> {
    evidence: &'a Evidence,
    candidates: Candidates,
    /// With their shares of the weight of all.
    accounts: Vec<(Account, f64)>,
}

/// Every suspect of a likely account, the likeliest first.
pub(super) fn weigh(evidence: &Evidence, implies: Implication) -> Vec<Suspect> {
    let scales = Scales::new(evidence);
    let best = scales.best_account();
    let mut shares: IndexMap<usize, f64> = IndexMap::new();
    for (account, share) in &scales.accounts {
        account.classes.iter().for_each(|&class| *shares.entry(class).or_default() += share);
    }
    let mut suspects = Vec::new();
    for (&class, reality) in best.iter().zip(scales.chances_against_noise(&best)) {
        suspects.push(scales.judge(class, shares[&class], reality, implies));
    }
    let mut rivals = Vec::new();
    for (&at, share) in &shares {
        let class = &scales.candidates.classes[at];
        let others = class.members.iter().skip(usize::from(best.contains(&at)));
        rivals.extend(others.map(|member| (at, member, share * member.weight / class.weight)));
    }
    rivals.sort_by(|a, b| b.2.total_cmp(&a.2));
    rivals.truncate(MOST_SUSPECTS);
    suspects.extend(rivals.iter().map(|&(at, member, chance)| scales.suspect(at, member, chance)));
    suspects.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    suspects
}

impl Scales<'_> {
    fn new(evidence: &Evidence) -> Scales<'_> {
        let candidates = candidates::find(evidence);
        let accounts = accounts::find(&candidates);
        let least = accounts.iter().map(|account| account.cost).min().unwrap_or(0);
        let total: f64 = accounts.iter().map(|account| weight_of(account.cost - least)).sum();
        let with_share = |account: Account| {
            let share = weight_of(account.cost - least) / total;
            (account, share)
        };
        Scales { evidence, candidates, accounts: accounts.into_iter().map(with_share).collect() }
    }

    fn heaviest(&self, class: usize) -> &Candidate {
        &self.candidates.classes[class].members[0]
    }

    fn conditions(&self, candidate: &Candidate) -> Conditions {
        candidate.conditions.iter().map(|&at| self.evidence.conditions[at].clone()).collect()
    }

    fn suspect(&self, class: usize, member: &Candidate, chance: f64) -> Suspect {
        let (conditions, failed) =
            (self.conditions(member), self.candidates.failures(class).clone());
        Suspect { conditions, failed, chance, standing: Standing::Rival }
    }

    /// The classes of the account whose heaviest members weigh most.
    fn best_account(&self) -> Vec<usize> {
        let cost = |classes: &&Vec<usize>| -> Cost {
            classes.iter().map(|&class| cost_of(self.heaviest(class).weight)).sum()
        };
        let all = self.accounts.iter().map(|(account, _)| &account.classes);
        all.min_by_key(cost).cloned().unwrap_or_default()
    }

    /// For each class of an account, the chance that it is no coincidence.
    ///
    /// Some bugs are no set of conditions, such as `a < b` or a test that fails at random. Among
    /// thousands of candidates, some then fit a few of the failures by luck. So each must predict
    /// its own failures better than noise does. One that cannot adds its failures to the noise,
    /// which raises the bar for the others.
    fn chances_against_noise(&self, account: &[usize]) -> Vec<f64> {
        let mut chances = vec![1.0; account.len()];
        if self.evidence.varying.len() < 2 || self.evidence.passed.is_empty() {
            return chances;
        }
        let is_real = |chance: f64| chance >= LEAST_EXACT;
        loop {
            let real: Vec<usize> = (0..account.len()).filter(|&at| is_real(chances[at])).collect();
            let mut covers = vec![0; self.evidence.failed.len()];
            real.iter()
                .flat_map(|&at| self.candidates.failures(account[at]).ones())
                .for_each(|f| covers[f] += 1);
            let noise = covers.iter().filter(|&&count| count == 0).count();
            for &at in &real {
                let own = self
                    .candidates
                    .failures(account[at])
                    .ones()
                    .filter(|&f| covers[f] == 1)
                    .count();
                let weight = self.candidates.classes[account[at]].weight;
                chances[at] = weight / (weight + self.weight_as_noise(own, noise));
            }
            if real.iter().all(|&at| is_real(chances[at])) {
                return chances;
            }
        }
    }

    /// How much less likely noise is to give `more` given failures beside those that it gives `already`.
    ///
    /// Noise gives `n` failures with a chance of `1 / (n (n + 1))`, and any `n` rows are alike.
    fn weight_as_noise(&self, more: usize, already: usize) -> f64 {
        let passes = self.evidence.passed.len();
        let of_count = |count: usize| match count {
            0 if self.candidates.is_thorough => 1.0 / NOISE,
            0 => 1.0 / NOISE_AND_UNTRIED,
            _ => 1.0 / (count as f64 * (count + 1) as f64),
        };
        let of_rows: f64 =
            (already + 1..=already + more).map(|n| n as f64 / (passes + n) as f64).product();
        of_rows * of_count(already + more) / of_count(already)
    }

    /// The suspect of a class in the best account, which has this `share` of all accounts.
    fn judge(&self, at: usize, share: f64, reality: f64, implies: Implication) -> Suspect {
        let class = &self.candidates.classes[at];
        let chance = share * class.members[0].weight / class.weight;
        let mut suspect = self.suspect(at, &class.members[0], chance);
        suspect.standing = Standing::Best;
        if reality < LEAST_EXACT {
            return suspect;
        }
        let (exact, involved) = self.chances_of_columns(&suspect);
        // A longer candidate says nothing new if the spec forces it wherever this one holds.
        let mut forced = 0.0;
        for member in class.members.iter().take(MOST_COMPARED).skip(1) {
            let longer = self.conditions(member);
            let is_kept = |own: &Arc<Condition>| {
                longer.iter().any(|it| it.column == own.column && own.values.is_subset(&it.values))
            };
            if longer.len() > suspect.conditions.len()
                && suspect.conditions.iter().all(is_kept)
                && implies(&suspect.conditions, &longer)
            {
                forced += share * member.weight / class.weight;
            }
        }
        suspect.chance += forced;
        let exact = (exact + forced) * reality;
        if exact >= LEAST_EXACT && involved >= LEAST_INVOLVED {
            let is_certain = exact >= CERTAIN && suspect.chance >= LEAST_EXACT;
            suspect.standing = if is_certain { Standing::Certain } else { Standing::Settled };
        }
        suspect
    }

    /// The chances that the bug behind a suspect's failures involves just its columns, and that
    /// it involves at least those.
    fn chances_of_columns(&self, suspect: &Suspect) -> (f64, f64) {
        let mut by_class = HashMap::new();
        let (mut exact, mut involved) = (0.0, 0.0);
        for (account, share) in &self.accounts {
            let mut most = (0.0_f64, 0.0_f64);
            for &class in &account.classes {
                let its = by_class.entry(class).or_insert_with(|| self.shares_in(class, suspect));
                most = (most.0.max(its.0), most.1.max(its.1));
            }
            exact += share * most.0;
            involved += share * most.1;
        }
        (exact, involved)
    }

    /// The same two chances, if the bug is in this class.
    fn shares_in(&self, class: usize, suspect: &Suspect) -> (f64, f64) {
        if self.candidates.failures(class).is_disjoint(&suspect.failed) {
            return (0.0, 0.0);
        }
        let members = &self.candidates.classes[class].members;
        let (mut exact, mut involved, mut all) = (0.0, 0.0, 0.0);
        for Candidate { conditions, weight } in members {
            let has =
                |column| conditions.iter().any(|&at| self.evidence.conditions[at].column == column);
            all += weight;
            if suspect.columns().all(has) {
                involved += weight;
                exact += if conditions.len() == suspect.conditions.len() { *weight } else { 0.0 };
            }
        }
        (exact / self.candidates.classes[class].weight, involved / all)
    }
}

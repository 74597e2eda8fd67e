//! Turns the suspects of each stratum of cases into causes, with their counts.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;

use super::conditions::Condition;
use super::evidence::{Conditions, Evidence, holds};
use super::possible::Possible;
use super::strata::{Faults, Strata};
use super::weigh::{Standing, Suspect, weigh};
use crate::error::Notes;
use crate::grid::Context;

/// A rival is named if it has this share of the first rival's chance.
const RIVAL_SHARE: f64 = 0.02;
const MOST_RIVALS: usize = 100;

/// Conditions that failing cases meet, and no passing case with the same faults.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub faults: Faults,
    /// With the invalid values among them.
    pub conditions: Conditions,
    /// The cases, by their places in the suite.
    pub failed: Vec<usize>,
    /// Whether a passing case with other faults meets the conditions.
    pub is_masked: bool,
    /// Whether its failures may all be due to a cause that needs fewer faults.
    pub is_shadowed: bool,
    pub suspect: Suspect,
}

/// A stratum whose results leave more than one account.
pub(super) struct Unresolved {
    pub faults: Faults,
    pub evidence: Evidence,
    pub suspects: Vec<Suspect>,
}

/// The findings, with those of the best account first.
pub(super) fn find(strata: &Strata) -> (Vec<Finding>, Vec<Unresolved>) {
    let (mut findings, mut unresolved) = (Vec::<Finding>::new(), Vec::new());
    if !strata.passed.contains(&Some(false)) {
        return (findings, unresolved);
    }
    let context = Context::new(&strata.suite.model, &strata.suite.values);
    let problem = context.valid_problem(1, &mut Notes::default()).ok();
    let mut possible =
        problem.as_ref().map(|(grid, problem)| Possible { grid, solver: problem.solver() });
    for (faults, cases) in &strata.by_faults {
        let (passed, mut failed): (Vec<usize>, Vec<usize>) =
            cases.iter().partition(|&&at| strata.passed[at] == Some(true));
        failed.retain(|&at| {
            let earlier = findings.iter_mut().find(|finding| finding.reaches(faults, strata, at));
            earlier.map(|finding| finding.failed.push(at)).is_none()
        });
        if failed.is_empty() {
            continue;
        }
        let evidence = strata.evidence(&passed, &failed);
        let suspects = weigh(&evidence, &mut |given, wanted| {
            let valid = possible.as_mut().filter(|_| faults.count() == 0);
            valid.is_some_and(|valid| valid.implies(&strata.picks, given, wanted))
        });
        let is_shadowed = |&at: &usize| findings.iter().any(|it| it.may_reach(faults, strata, at));
        let shadowed: Vec<usize> = failed.iter().copied().filter(is_shadowed).collect();
        for suspect in worth_naming(&suspects) {
            findings.push(Finding::new(strata, faults, suspect, &failed, &shadowed));
        }
        if suspects.iter().any(|suspect| suspect.is_best() && !suspect.is_certain()) {
            unresolved.push(Unresolved { faults: faults.clone(), evidence, suspects });
        }
    }
    findings.sort_by_key(|Finding { suspect, failed, .. }| {
        let failures = if suspect.is_best() { failed.len() } else { 0 };
        (!suspect.is_best(), !suspect.is_settled(), Reverse(failures))
    });
    (findings, unresolved)
}

/// The best account and, if it is not settled, its rivals.
fn worth_naming(suspects: &[Suspect]) -> Vec<&Suspect> {
    let (mut named, others): (Vec<_>, Vec<_>) =
        suspects.iter().partition(|suspect| suspect.is_best());
    if named.iter().all(|best| best.is_settled()) {
        return named;
    }
    let best = named.len();
    let least = others.first().map_or(0.0, |first| first.chance * RIVAL_SHARE);
    let mut narrower: Vec<&Suspect> = Vec::new();
    for &rival in others.iter().filter(|rival| rival.chance >= least) {
        let is_within = |other: &&Suspect| {
            rival.failed.is_subset(&other.failed)
                && other.columns().all(|column| rival.columns().contains(&column))
        };
        let is_variant =
            |other: &&Suspect| rival.failed == other.failed && rival.columns().eq(other.columns());
        if !named.iter().any(is_within) {
            named.push(rival);
        } else if narrower.len() < MOST_RIVALS && !named.iter().chain(&narrower).any(is_variant) {
            narrower.push(rival);
        }
        if named.len() == best + MOST_RIVALS {
            break;
        }
    }
    // One that only adds conditions to a named one says little, unless it is the whole doubt.
    if named.len() == best {
        named.extend(narrower);
    }
    named
}

impl Finding {
    fn new(
        strata: &Strata,
        faults: &Faults,
        suspect: &Suspect,
        failed: &[usize],
        shadowed: &[usize],
    ) -> Finding {
        let meets = |at: usize, conditions: &Conditions| holds(&strata.rows[at], conditions);
        let failed: Vec<usize> =
            failed.iter().copied().filter(|&at| meets(at, &suspect.conditions)).collect();
        // A broken rule shows as those of its columns in which the failures agree.
        let agreed = strata.ruled_columns(faults).filter_map(|column| {
            Some((column, failed.iter().map(|&at| strata.rows[at][column]).all_equal_value().ok()?))
        });
        let values = faults.values.iter().copied().chain(agreed);
        let conditions = values
            .map(|(column, value)| Arc::new(Condition::of_value(column, value)))
            .chain(suspect.conditions.iter().cloned())
            .unique_by(|condition| condition.column)
            .sorted_by_key(|condition| condition.column)
            .collect();
        let is_masked = strata.passing().any(|at| meets(at, &conditions));
        let is_shadowed = failed.iter().all(|at| shadowed.contains(at));
        let mut suspect = suspect.clone();
        if is_shadowed {
            suspect.standing = suspect.standing.min(Standing::Best);
        }
        Finding { faults: faults.clone(), conditions, failed, is_masked, is_shadowed, suspect }
    }

    /// Whether this also accounts for a failure that has more faults, so that it needs no cause.
    fn reaches(&self, faults: &Faults, strata: &Strata, case: usize) -> bool {
        // Valid values break an invalid case only if the subject uses them before it checks.
        let is_plausible = self.faults.count() > 0 || !self.is_masked;
        self.suspect.is_settled() && is_plausible && self.may_reach(faults, strata, case)
    }

    /// Whether it might. It does not if the subject is seen to check the same columns first.
    fn may_reach(&self, faults: &Faults, strata: &Strata, case: usize) -> bool {
        let meets = |at: usize| holds(&strata.rows[at], &self.conditions);
        let checks_first = |(other, cases): (&Faults, &Vec<usize>)| {
            other.rules == faults.rules
                && other.values.iter().map(|it| it.0).eq(faults.values.iter().map(|it| it.0))
                && cases.iter().any(|&at| strata.passed[at] == Some(true) && meets(at))
        };
        faults.includes(&self.faults) && meets(case) && !strata.by_faults.iter().any(checks_first)
    }
}

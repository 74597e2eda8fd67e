//! Turns the suspects of each group of cases into causes, with their counts.

use std::cmp::Reverse;

use itertools::Itertools;

use super::evidence::{Cells, Evidence, holds};
use super::possible::Possible;
use super::strata::{Faults, Strata};
use super::weigh::{Suspect, weigh};
use crate::error::Notes;
use crate::grid::Context;

/// A rival is named if it has this share of the first rival's chance.
const RIVAL_SHARE: f64 = 0.02;
const MOST_RIVALS: usize = 100;

/// Values that failing cases have, and that no passing case with the same faults has.
#[derive(Debug, Clone)]
pub(super) struct Finding {
    pub faults: Faults,
    /// Those of the faults among them.
    pub cells: Cells,
    /// The cases, by their places in the suite.
    pub failed: Vec<usize>,
    /// Whether a passing case with other faults has the values.
    pub is_masked: bool,
    pub suspect: Suspect,
}

/// A group of cases whose results leave more than one account.
pub(super) struct Doubt {
    pub faults: Faults,
    pub evidence: Evidence,
    pub suspects: Vec<Suspect>,
}

/// The findings, with those of the best account first.
pub(super) fn find(strata: &Strata) -> (Vec<Finding>, Vec<Doubt>) {
    let (mut findings, mut doubts) = (Vec::<Finding>::new(), Vec::new());
    if !strata.passed.contains(&Some(false)) {
        return (findings, doubts);
    }
    let context = Context::new(&strata.suite.model, &strata.suite.values);
    let problem = context.valid_problem(1, &mut Notes::default()).ok();
    let mut possible =
        problem.as_ref().map(|(grid, problem)| Possible { grid, solver: problem.solver() });
    for (faults, cases) in &strata.groups {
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
        let suspects = weigh(&evidence, &mut |a, b| {
            let (a, b) = (strata.pins(a), strata.pins(b));
            let valid = possible.as_mut().filter(|_| faults.count() == 0);
            valid.is_some_and(|valid| valid.implies(&a, &b) && valid.implies(&b, &a))
        });
        let named = worth_naming(&suspects);
        findings.extend(
            named.into_iter().map(|suspect| Finding::new(strata, faults, suspect, &failed)),
        );
        if suspects.iter().any(|suspect| suspect.is_best && !suspect.is_beyond_doubt()) {
            doubts.push(Doubt { faults: faults.clone(), evidence, suspects });
        }
    }
    findings.sort_by_key(|Finding { suspect, failed, .. }| {
        (
            !suspect.is_best,
            !suspect.is_sure(),
            Reverse(if suspect.is_best { failed.len() } else { 0 }),
        )
    });
    (findings, doubts)
}

/// The best account and, if it is not sure, its rivals.
fn worth_naming(suspects: &[Suspect]) -> Vec<&Suspect> {
    let (mut named, others): (Vec<_>, Vec<_>) =
        suspects.iter().partition(|suspect| suspect.is_best);
    if named.iter().all(|best| best.is_sure()) {
        return named;
    }
    let best = named.len();
    let least = others.first().map_or(0.0, |first| first.chance * RIVAL_SHARE);
    let mut narrower = Vec::new();
    for &rival in others.iter().filter(|rival| rival.chance >= least) {
        let is_within =
            |other: &&Suspect| other.cells.iter().all(|cell| rival.cells.contains(cell));
        match named.iter().any(is_within) {
            true => narrower.push(rival),
            false if named.len() < best + MOST_RIVALS => named.push(rival),
            false => break,
        }
    }
    // One that only adds values to a named one says little, unless it is the whole doubt.
    if named.len() == best {
        named.extend(narrower.into_iter().take(MOST_RIVALS));
    }
    named
}

impl Finding {
    fn new(strata: &Strata, faults: &Faults, suspect: &Suspect, failed: &[usize]) -> Finding {
        let has = |at: usize, cells: &Cells| holds(&strata.rows[at], cells);
        let failed: Vec<usize> =
            failed.iter().copied().filter(|&at| has(at, &suspect.cells)).collect();
        // A broken rule shows as those of its columns in which the failures agree.
        let ruled =
            faults.rules.iter().flat_map(|&at| &strata.suite.model.rules[at].as_written.columns);
        let agreed = ruled.filter_map(|id| {
            Some((id.0, failed.iter().map(|&at| strata.rows[at][id.0]).all_equal_value().ok()?))
        });
        let cells = faults
            .values
            .iter()
            .chain(&suspect.cells)
            .copied()
            .chain(agreed)
            .sorted()
            .dedup()
            .collect();
        let is_masked =
            (0..strata.rows.len()).any(|at| strata.passed[at] == Some(true) && has(at, &cells));
        Finding { faults: faults.clone(), cells, failed, is_masked, suspect: suspect.clone() }
    }

    /// Whether this also accounts for a failure that has more faults, so that it needs no cause.
    fn reaches(&self, faults: &Faults, strata: &Strata, case: usize) -> bool {
        // Valid values break an invalid case only if the subject uses them before it checks.
        let is_plausible = self.faults.count() > 0 || !self.is_masked;
        self.suspect.is_sure()
            && is_plausible
            && faults.includes(&self.faults)
            && holds(&strata.rows[case], &self.cells)
    }
}

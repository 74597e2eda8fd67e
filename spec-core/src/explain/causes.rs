//! Turns the suspects of each group of cases into causes, with their counts.

use std::cmp::Reverse;

use itertools::Itertools;

use super::evidence::{Cells, Evidence, holds};
use super::strata::{Faults, Strata};
use super::weigh::{Suspect, weigh};

/// A rival is named if it has this share of the first rival's chance.
const RIVAL_SHARE: f64 = 0.25;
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
        let suspects = weigh(&evidence);
        let is_in_doubt = suspects.iter().any(|suspect| suspect.is_best && !suspect.is_sure());
        let (best, rivals): (Vec<_>, Vec<_>) = suspects.iter().partition(|suspect| suspect.is_best);
        let least = rivals.first().map_or(0.0, |first| first.chance * RIVAL_SHARE);
        let rivals = rivals.into_iter().filter(|rival| is_in_doubt && rival.chance >= least);
        for suspect in best.into_iter().chain(rivals.take(MOST_RIVALS)) {
            findings.push(Finding::new(strata, faults, suspect, &failed));
        }
        doubts.extend(is_in_doubt.then(|| Doubt { faults: faults.clone(), evidence, suspects }));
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

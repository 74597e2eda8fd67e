//! Failures that the order of the tests accounts for, as where a subject keeps data between them.

use std::collections::HashSet;

use super::causes::Finding;
use super::strata::Strata;
use crate::expr::ColumnId;
use crate::model::Pick;
use crate::value::Value;

/// With fewer failures or fewer valid cases than these, such a pattern is often chance.
const FEWEST_FAILURES: usize = 3;
const FEWEST_CASES: usize = 6;

/// Words of a failure that speak of what earlier tests did.
const SIGNS: [&str; 6] =
    ["already", "duplicate", "unique constraint", "conflict", "too many requests", "rate limit"];

/// One run of a test.
pub(super) struct Turn {
    /// Its place in the suite.
    pub case: usize,
    has_sign: bool,
}

impl Turn {
    pub fn new(case: usize, message: &str) -> Turn {
        let message = message.to_lowercase();
        Turn { case, has_sign: SIGNS.iter().any(|sign| message.contains(sign)) }
    }
}

/// Failing valid cases that have their place in the run in common.
pub(super) struct Sequence {
    pub failed: Vec<usize>,
    /// The column whose values pass only once. Without one, all cases fail from some point on.
    pub repeated: Option<ColumnId>,
}

impl Sequence {
    /// `turns` are in the order of the run, and `findings` are what the values alone would say.
    pub fn find(strata: &Strata, turns: &[Turn], findings: &[Finding]) -> Option<Sequence> {
        let counts = |turn: &&Turn| {
            strata.suite.cases()[turn.case].is_valid() && strata.passed[turn.case].is_some()
        };
        let order: Vec<usize> = turns.iter().filter(counts).map(|turn| turn.case).collect();
        let repetitions = strata.suite.model.ids().filter_map(|id| repetition(strata, &order, id));
        let best = repetitions.chain(ending(strata, &order)).max_by_key(|it| it.failed.len())?;
        let failed: HashSet<usize> = best.failed.iter().copied().collect();
        // Cases are sorted by a column, so a bug in its last values looks like one of order.
        let has_plain_cause = findings.iter().any(|finding| {
            finding.conditions.len() == 1
                && finding.failed.iter().filter(|case| failed.contains(case)).count()
                    == failed.len()
        });
        let is_told = turns.iter().filter(|it| failed.contains(&it.case)).all(|it| it.has_sign);
        // Where most cases fail anyway, so may all those that repeat a value.
        let others = order.iter().filter(|case| !failed.contains(case));
        let (passes, failures): (Vec<usize>, Vec<usize>) =
            others.partition(|&&case| strata.passed[case] == Some(true));
        let is_likely =
            order.len() >= FEWEST_CASES && !has_plain_cause && passes.len() > failures.len();
        (failed.len() >= FEWEST_FAILURES && (is_told || is_likely)).then_some(best)
    }

    pub fn sentence(&self, strata: &Strata) -> String {
        let count = self.failed.len();
        match self.repeated {
            Some(id) => format!(
                "{count} failures repeat a value of {} that passed before, and no such case passes; \
                 the subject may take each only once",
                strata.suite.model.column(id).path
            ),
            None => format!(
                "the last {count} valid cases to run failed, and all before them passed; \
                 an earlier test may have changed or used up something"
            ),
        }
    }
}

/// The cases that repeat a passing case's value of the column, if all of them fail.
fn repetition(strata: &Strata, order: &[usize], id: ColumnId) -> Option<Sequence> {
    let (mut used, mut failed) = (HashSet::new(), Vec::new());
    for &case in order {
        let value = strata.rows[case][id.0];
        if !matches!(strata.picks[id.0][value], Pick::Value(Value::String(_) | Value::Number(_))) {
            continue;
        }
        match (used.contains(&value), strata.passed[case]?) {
            (true, true) => return None,
            (true, false) => failed.push(case),
            (false, true) => drop(used.insert(value)),
            (false, false) => {}
        }
    }
    (used.len() > 1).then_some(Sequence { failed, repeated: Some(id) })
}

/// The failures, if they all come after the last pass.
fn ending(strata: &Strata, order: &[usize]) -> Option<Sequence> {
    let has_failed = |case: &usize| strata.passed[*case] == Some(false);
    let rest = &order[order.iter().position(has_failed).filter(|&first| first > 0)?..];
    rest.iter().all(has_failed).then(|| Sequence { failed: rest.to_vec(), repeated: None })
}

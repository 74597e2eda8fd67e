//! Chooses the inputs of the cases that would tell most about one subject's failures.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::Group;
use super::causes::{Finding, Unresolved};
use super::conditions::{End, Measure, ValueClass, steps_by};
use super::evidence::{Row, holds};
use super::interpolate;
use super::separate::Separator;
use crate::expr::ColumnId;
use crate::model::Pick;
use crate::value::Value;

/// The most values that one follow-up tries at one end of a range.
const MOST_AT_AN_END: usize = 12;

impl Group {
    /// At most `most` inputs: first those that tell causes apart, then those that narrow a range.
    pub(super) fn follow_up(&self, most: usize) -> Vec<Value> {
        let shadowed = self.findings.iter().filter(|it| it.is_shadowed && it.suspect.is_best());
        let mut inputs: Vec<Value> =
            shadowed.filter_map(|it| self.out_of_shadow(it)).take(most / 4).collect();
        for Unresolved { faults, evidence, suspects } in &self.unresolved {
            let moves = self.strata.moves(evidence);
            let allows = |row: &_| self.strata.inputs(row, faults).is_some();
            let rows =
                Separator::new(evidence, suspects, &moves, &allows).rows(most - inputs.len());
            inputs.extend(rows.iter().filter_map(|row| self.strata.inputs(row, faults)));
        }
        inputs.extend(self.at_the_ends_of_ranges(most - inputs.len()));
        inputs
    }

    /// A passing valid case with a finding's faults put in. If it fails, they are the reason.
    fn out_of_shadow(&self, finding: &Finding) -> Option<Value> {
        let strata = &self.strata;
        let failure = &strata.rows[finding.failed[0]];
        let own = finding.conditions.iter().map(|condition| condition.column);
        let columns: Vec<usize> = own.chain(strata.ruled_columns(&finding.faults)).collect();
        let others =
            || self.findings.iter().filter(|it| it.faults.count() < finding.faults.count());
        strata.passing().filter(|&at| strata.suite.cases()[at].is_valid()).find_map(|at| {
            let mut row = strata.rows[at].clone();
            columns.iter().for_each(|&column| row[column] = failure[column]);
            let is_clear = !others().any(|other| holds(&row, &other.conditions));
            is_clear.then(|| strata.inputs(&row, &finding.faults))?
        })
    }

    /// Failing cases with other values where a settled range ends: if 2 passes and 15 fails, then
    /// 3 to 14 show where the threshold is.
    fn at_the_ends_of_ranges(&self, most: usize) -> Vec<Value> {
        let mut ends = Vec::new();
        for finding in self.findings.iter().filter(|finding| finding.suspect.is_settled()) {
            for condition in &finding.conditions {
                if let ValueClass::Range { measure, low, high } = condition.class {
                    let each = [low, high].into_iter().flatten();
                    ends.extend(each.map(|end| (finding, condition.column, measure, end)));
                }
            }
        }
        let mut inputs = Vec::new();
        for (at, &(finding, column, measure, end)) in ends.iter().enumerate() {
            let room = (most - inputs.len()).div_ceil(ends.len() - at).min(MOST_AT_AN_END);
            let starts = self.own_failures(finding);
            for pick in self.values_to_try(finding, column, measure, end, room) {
                let changed =
                    |row| self.strata.inputs_with(row, Some((column, &pick)), &finding.faults);
                inputs.extend(starts.iter().copied().find_map(changed));
            }
        }
        inputs
    }

    /// The failing rows that no other cause accounts for. Only a change to those shows anything.
    fn own_failures(&self, finding: &Finding) -> Vec<&Row> {
        let others =
            self.findings.iter().filter(|it| it.suspect.is_best() && !std::ptr::eq(*it, finding));
        let own =
            finding.failed.iter().filter(|at| others.clone().all(|it| !it.failed.contains(at)));
        own.map(|&at| &self.strata.rows[at]).collect()
    }

    /// The passing rows that would have a finding's cause, but for one column.
    fn near_misses(&self, finding: &Finding, column: usize) -> impl Iterator<Item = &Row> {
        let strata = &self.strata;
        let passing =
            strata.by_faults[&finding.faults].iter().filter(|&&at| strata.passed[at] == Some(true));
        passing.map(|&at| &strata.rows[at]).filter(move |row| {
            let mut rest = finding.conditions.iter().filter(|it| it.column != column);
            rest.all(|condition| condition.values.contains(row[condition.column]))
        })
    }

    /// The values at which a range may end: those that cases have, and then some between them.
    ///
    /// The results only show that it ends between a value that fails for this cause alone, and one
    /// that passes. Either may be far from `end`, where other causes or columns hide the rest.
    fn values_to_try(
        &self,
        finding: &Finding,
        column: usize,
        measure: Measure,
        end: End,
        most: usize,
    ) -> Vec<Pick> {
        let strata = &self.strata;
        let field = &strata.suite.model.column(ColumnId(column)).field;
        let picks = &strata.picks[column];
        let seen = strata.by_faults[&finding.faults].iter().map(|&at| strata.rows[at][column]);
        let steps = steps_by(measure, field, picks, seen.unique());
        let fails = self.own_failures(finding).iter().map(|row| row[column]).collect();
        let passes = self.near_misses(finding, column).map(|row| row[column]).collect();
        let (inward, failing) = walk(&steps, end.inside, end.outside, &fails);
        let (outward, passing) = walk(&steps, end.outside, end.inside, &passes);
        let unshown = inward.into_iter().interleave(outward);
        let mut tried = unshown.map(|value| picks[value].clone()).take(most).collect_vec();
        if let [Some(failing), Some(passing)] = [failing, passing].map(|value| picks[value].cell())
        {
            let between =
                interpolate::between(field, measure, [failing, passing], most - tried.len());
            tried.extend(between.into_iter().flatten().map(Pick::Value));
        }
        tried
    }
}

/// Goes along `steps` from one value, away from another, until a step has one of the `goals`.
/// Gives a value of each step before that one, and of the step where it stopped.
fn walk(
    steps: &[Vec<usize>],
    from: usize,
    away_from: usize,
    goals: &FixedBitSet,
) -> (Vec<usize>, usize) {
    let place = |value| steps.iter().position(|step| step.contains(&value));
    let mut path = steps.iter().collect_vec();
    if place(from) < place(away_from) {
        path.reverse();
    }
    let mut crossed = Vec::new();
    for step in path.into_iter().skip_while(|step| !step.contains(&from)) {
        if step.iter().any(|&value| goals.contains(value)) {
            return (crossed, step[0]);
        }
        crossed.push(step[0]);
    }
    let last = crossed.last().copied().unwrap_or(from);
    (crossed, last)
}

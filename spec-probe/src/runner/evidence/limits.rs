//! Finds the limits that a tool's schema allows, and the tool does not.

use std::collections::{BTreeMap, BTreeSet};

use super::parts::{Part, Standing};
use super::record::{ToolHistory, Trial};
use super::wording::Wording;

/// The limits that were never accepted, unlike most values inside them.
pub(super) struct BrokenLimits<'a> {
    /// By path and keyword: the patterns of the errors that the next value inside got by itself.
    limits: BTreeMap<(&'a str, Standing), BTreeSet<&'a str>>,
    rejections: BTreeSet<&'a str>,
}

impl<'a> BrokenLimits<'a> {
    pub fn new(record: &'a ToolHistory) -> BrokenLimits<'a> {
        let mut met = BTreeMap::new();
        for part in record.trials.iter().flat_map(|trial| &trial.parts) {
            if let Standing::Limit(_) = part.standing {
                let (_, is_met) = met.entry((&*part.path, part.standing)).or_insert((part, false));
                *is_met |= record.accepts(part);
            }
        }
        let unmet = met.into_iter().filter(|(_, (_, is_met))| !is_met);
        let limits = unmet.filter_map(|(key, (limit, _))| {
            let inside = inside(limit, record);
            mostly_works(limit, &inside, record).then(|| (key, next_errors(limit, &inside, record)))
        });
        let rejections = record.rejections.iter().map(String::as_str).collect();
        BrokenLimits { limits: limits.collect(), rejections }
    }

    pub fn has(&self, part: &Part) -> bool {
        self.limits.contains_key(&(&*part.path, part.standing))
    }

    /// Whether the error is about this limit, and not about a thing that the value stands for.
    pub fn explains(&self, part: &Part, error: &Wording) -> bool {
        let Some(next_errors) = self.limits.get(&(&*part.path, part.standing)) else {
            return false;
        };
        let is_about_data = part.is_id() || error.reports_absence() || error.denies(part);
        if is_about_data && !error.speaks_of_bounds() {
            return false;
        }
        // If the next value fares alike, either the data ends early or the check is far off.
        let is_check = error.speaks_of_bounds() || self.rejections.contains(&*error.pattern);
        !next_errors.contains(&*error.pattern) || (is_check && !part.is_id() && !part.is_position())
    }
}

/// The other values at a limit's path, from the trials that do not reach it.
fn inside<'a>(limit: &'a Part, record: &'a ToolHistory) -> BTreeSet<&'a Part> {
    let reaches = |trial: &Trial| trial.at(&limit.path).any(|it| it.standing == limit.standing);
    let apart = record.trials.iter().filter(|trial| !reaches(trial));
    let values = apart.flat_map(|trial| trial.at(&limit.path));
    values.filter(|part| part.standing == Standing::Guess).collect()
}

/// If most values do not work, they stand for things, and the limit is one more that is not there.
fn mostly_works(limit: &Part, inside: &BTreeSet<&Part>, record: &ToolHistory) -> bool {
    if inside.is_empty() {
        return !matches!(limit.standing, Standing::Limit("minLength" | "maxLength"));
    }
    2 * inside.iter().filter(|part| record.accepts(part)).count() > inside.len()
}

fn next_errors<'a>(
    limit: &Part,
    inside: &BTreeSet<&Part>,
    record: &'a ToolHistory,
) -> BTreeSet<&'a str> {
    let edge = limit.measure();
    let distances = inside.iter().map(|&part| (part, (part.measure() - edge).abs()));
    let Some((next, _)) = distances.min_by(|(_, a), (_, b)| a.total_cmp(b)) else {
        return BTreeSet::new();
    };
    let is_alone = |trial: &&Trial| {
        trial.holds(next) && record.unproven(trial).all(|part| part.is_related_to(next))
    };
    let alone = record.trials.iter().filter(|_| !record.accepts(next)).filter(is_alone);
    alone.filter_map(|trial| Some(trial.error.as_ref()?.pattern.as_str())).collect()
}

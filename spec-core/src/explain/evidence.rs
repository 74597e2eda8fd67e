//! Rows of value numbers that passed or failed, and the conditions that they meet.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::conditions::Condition;

/// A value number for each column.
pub(super) type Row = Vec<usize>;

/// Columns with a value each, in the order of the columns.
pub(super) type Cells = Vec<(usize, usize)>;

/// Conditions on different columns, in the order of the columns.
pub(super) type Conditions = Vec<Arc<Condition>>;

pub(super) fn holds(row: &Row, conditions: &Conditions) -> bool {
    conditions.iter().all(|condition| condition.values.contains(row[condition.column]))
}

pub(super) struct Evidence {
    pub passed: Vec<Row>,
    pub failed: Vec<Row>,
    /// The columns that are not the same in every row.
    pub varying: Vec<usize>,
    /// Every condition that a cause may have, in the order of the columns.
    pub conditions: Conditions,
    /// For each of those, the rows that meet it.
    pub holders: Vec<Holders>,
}

/// Some of the passing rows, and some of the failing ones.
#[derive(Clone)]
pub(super) struct Holders {
    pub passed: FixedBitSet,
    pub failed: FixedBitSet,
}

impl Evidence {
    /// `catalogue` gives a column's conditions, from its values in all rows and in the failing ones.
    pub fn new(
        passed: Vec<Row>,
        failed: Vec<Row>,
        catalogue: impl Fn(usize, &FixedBitSet, &FixedBitSet) -> Vec<Condition>,
    ) -> Evidence {
        let (mut varying, mut conditions, mut holders) = (Vec::new(), Vec::new(), Vec::new());
        for column in 0..failed.first().map_or(0, Vec::len) {
            let seen: FixedBitSet = passed.iter().chain(&failed).map(|row| row[column]).collect();
            if seen.count_ones(..) == 1 {
                continue;
            }
            varying.push(column);
            let failing = failed.iter().map(|row| row[column]).collect();
            for condition in catalogue(column, &seen, &failing) {
                holders.push(Holders {
                    passed: rows_meeting(&passed, &condition),
                    failed: rows_meeting(&failed, &condition),
                });
                conditions.push(Arc::new(condition));
            }
        }
        Evidence { passed, failed, varying, conditions, holders }
    }

    /// The rows that meet all of the conditions with these numbers.
    pub fn holders_of(&self, numbers: &[usize]) -> Holders {
        let all = |rows: &[Row]| {
            let mut set = FixedBitSet::with_capacity(rows.len());
            set.insert_range(..);
            set
        };
        let mut rows = Holders { passed: all(&self.passed), failed: all(&self.failed) };
        numbers.iter().for_each(|&number| rows.narrow(&self.holders[number]));
        rows
    }
}

fn rows_meeting(rows: &[Row], condition: &Condition) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(rows.len());
    set.extend((0..rows.len()).filter(|&at| condition.values.contains(rows[at][condition.column])));
    set
}

impl Holders {
    pub fn narrow(&mut self, other: &Holders) {
        self.passed.intersect_with(&other.passed);
        self.failed.intersect_with(&other.failed);
    }
}

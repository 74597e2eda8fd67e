//! Orders rows by what they add.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::cover::{FOREIGN, Group, Row};
use crate::logic::Index;

/// Some columns, each with a value.
pub(crate) type Combination = Vec<(usize, Index)>;

/// The combinations of these groups that a row holds.
pub(crate) fn combinations(row: &Row, groups: &[Group]) -> impl Iterator<Item = Combination> {
    groups.iter().flat_map(move |group| {
        let cells = group.columns.iter().map(move |&column| (column, row[column]));
        cells.filter(|cell| cell.1 != FOREIGN).combinations(group.strength)
    })
}

/// The position of each row, with how many combinations it adds. The first `fixed` rows come
/// first, and after them always the row that adds most.
pub(crate) fn best_first(
    rows: &[Row],
    groups: &[Group],
    fixed: usize,
) -> impl Iterator<Item = (usize, usize)> {
    let mut held = FxHashSet::<Combination>::default();
    // A row's gain only shrinks, so one that is still the best when it is counted anew is the best.
    let mut queue: BinaryHeap<_> = (0..rows.len()).map(|at| (usize::MAX, Reverse(at))).collect();
    std::iter::from_fn(move || {
        loop {
            let (_, Reverse(at)) = queue.pop()?;
            let new = combinations(&rows[at], groups).filter(|it| !held.contains(it)).collect_vec();
            let entry = (new.len(), Reverse(at));
            if at < fixed || queue.peek().is_none_or(|next| entry >= *next) {
                held.extend(new);
                return Some((at, entry.0));
            }
            queue.push(entry);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_that_adds_most_comes_next() {
        let rows = [vec![0, 0, 0], vec![0, 0, 1], vec![1, 1, 1], vec![0, 0, 0]];
        let groups = [Group { columns: vec![0, 1, 2], strength: 2 }];
        assert_eq!(best_first(&rows, &groups, 0).collect_vec(), [(0, 3), (2, 3), (1, 2), (3, 0)]);
        assert_eq!(best_first(&rows, &groups, 2).collect_vec(), [(0, 3), (1, 2), (2, 3), (3, 0)]);
    }
}

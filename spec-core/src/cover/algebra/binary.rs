//! The smallest arrays for pairs of two-valued columns.

use itertools::Itertools;

use crate::cover::Row;
use crate::cover::bound::binary_rows;

/// Each column has its ones in a different half of the rows, and none in the first. This is
/// optimal (Kleitman and Spencer, and Katona, 1973).
pub(super) fn binary(columns: usize) -> Vec<Row> {
    let height = binary_rows(columns);
    let mut rows = vec![vec![0; columns]; height];
    for (column, ones) in (1..height).combinations(height.div_ceil(2)).take(columns).enumerate() {
        for row in ones {
            rows[row][column] = 1;
        }
    }
    rows
}

//! The result of a recount.

use crate::logic::Index;

/// The counts are over the union of the groups, and saturate.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Recount {
    pub covered: u64,
    pub impossible: u64,
    pub missed: u64,
    /// The first missed combinations, as columns and values.
    pub missing: Vec<Vec<(usize, Index)>>,
    /// Owed values that no allowed row can hold.
    pub dead: Vec<(usize, Index)>,
}

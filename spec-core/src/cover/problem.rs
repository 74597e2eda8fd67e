//! What the search is asked, and what it answers.

use std::time::Instant;

use crate::logic::{Circuit, Domain, Gate, Index, OutOfBudget, Solver};
use crate::options::{Effort, Monitor};

/// The index of a value for each column.
pub(crate) type Row = Vec<Index>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Problem {
    pub columns: Vec<Column>,
    pub circuit: Circuit,
    /// Gates that hold on every row.
    pub constraints: Vec<Gate>,
    /// What to cover. Groups may overlap.
    pub groups: Vec<Group>,
    /// Rows that the answer starts with, in this order. Their open cells are filled in.
    pub seeds: Vec<Vec<Cell>>,
}

impl Problem {
    /// A new solver for the constraints.
    pub fn solver(&self) -> Solver<'_> {
        let domains = self.columns.iter().map(|&Column { size, owed, .. }| Domain { size, owed });
        Solver::new(&self.circuit, &self.constraints, domains.collect())
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Column {
    /// The number of values, at least one.
    pub size: Index,
    /// The values below this owe combinations. The rest are auxiliary values, there to satisfy constraints.
    pub owed: Index,
    /// Empty, or how often each owed value should be picked where any of them would do.
    pub weights: Vec<u32>,
}

/// Every allowed combination of owed values in `strength` of these columns must be in a row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Group {
    /// Sorted, and each with at least one owed value.
    pub columns: Vec<usize>,
    /// From 1 to the number of columns. It is above 6 only where it equals that number.
    pub strength: usize,
}

impl Group {
    /// Whether it asks for every combination of all its columns.
    pub fn is_exhaustive(&self) -> bool {
        self.strength == self.columns.len()
    }

    /// Whether it asks for each of the other's sets of columns.
    pub fn includes(&self, other: &Group) -> bool {
        self.strength == other.strength
            && other.columns.iter().all(|column| self.columns.binary_search(column).is_ok())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Cell {
    Open,
    Value(Index),
    /// A value from outside the column, which covers nothing. Every column that a chain of
    /// constraints links to this one is then set too, and those constraints are known to hold.
    Foreign,
}

impl Cell {
    /// The cell that holds a seed to what a row has there.
    pub fn of(index: Index) -> Cell {
        if index == FOREIGN { Cell::Foreign } else { Cell::Value(index) }
    }
}

/// Stands in a row where its seed has [`Cell::Foreign`].
pub(crate) const FOREIGN: Index = Index::MAX;

pub(crate) struct Settings<'a> {
    pub effort: Effort,
    pub seed: u64,
    /// Threads schedule the work and never change the rows. `None` is one for each core.
    pub threads: Option<usize>,
    /// Search until then, in place of the effort's step budget.
    pub deadline: Option<Instant>,
    /// The steps after which to give up with [`CoverError::TooManySteps`].
    pub step_limit: Option<u64>,
    pub monitor: Option<&'a dyn Monitor>,
}

impl Settings<'_> {
    /// For when any complete array will do.
    pub const QUICK: Settings<'static> = Settings {
        effort: Effort::Fast,
        seed: 0,
        threads: Some(1),
        deadline: None,
        step_limit: None,
        monitor: None,
    };
}

#[derive(Debug, Clone)]
pub(crate) struct Array {
    pub rows: Vec<Row>,
    /// Where the search would stop. It counts the seeds, unlike the bound that users are shown.
    #[cfg(test)]
    pub lower_bound: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum CoverError {
    /// No row satisfies the constraints.
    Contradiction,
    /// No allowed row completes this seed.
    Seed(usize),
    /// The count, saturating, is above [`MAX_COMBINATIONS`].
    TooManyCombinations(u128),
    /// At least this many rows are needed, which is above [`MAX_ROWS`].
    TooManyRows(u128),
    SolverBudget,
    TooManySteps,
    /// The monitor asked to stop before any complete array existed.
    Stopped,
}

impl From<OutOfBudget> for CoverError {
    fn from(_: OutOfBudget) -> Self {
        CoverError::SolverBudget
    }
}

pub(crate) const MAX_COMBINATIONS: u128 = 500_000_000;
pub(crate) const MAX_ROWS: u128 = 1_000_000;

//! A decision diagram: the allowed rows of one part, as paths through its columns.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ANY_OWED, Domain, Index, OPEN};

pub(super) const NO: u32 = 0;
pub(super) const YES: u32 = 1;

/// A node's column and ordinal precede its children.
const HEADER: usize = 2;
/// The edges that counting may follow at one level before it settles for a lower bound.
const COUNT_BUDGET: usize = 500_000;

pub(super) struct Diagram {
    /// Nodes end to end, each named by its offset. Every node but [`NO`] leads to [`YES`].
    words: Vec<u32>,
    root: u32,
    nodes: usize,
}

/// Remembers the dead ends of one search, so that no node is tried twice.
#[derive(Default)]
pub(super) struct Trail {
    last_visits: Vec<u64>,
    search: u64,
    pub steps: u64,
}

struct Search<'a> {
    words: &'a [u32],
    domains: &'a [Domain],
    pattern: &'a [Index],
    row: &'a mut [Index],
    last_visits: &'a mut [u64],
    search: u64,
    steps: u64,
}

impl Diagram {
    /// Copies what `root` reaches. `read` gives a node's level and children.
    pub fn new<'a>(root: u32, columns: &[usize], read: impl Fn(u32) -> (usize, &'a [u32])) -> Self {
        let mut offsets = FxHashMap::from_iter([(NO, NO), (YES, YES)]);
        let mut order = Vec::new();
        let mut end = HEADER;
        let mut place = |node: u32, order: &mut Vec<u32>| {
            *offsets.entry(node).or_insert_with(|| {
                order.push(node);
                let offset = end;
                end += HEADER + read(node).1.len();
                offset as u32
            })
        };
        let root = place(root, &mut order);
        let mut words = vec![0; HEADER];
        let mut nodes = 0;
        while let Some(&node) = order.get(nodes) {
            let (level, children) = read(node);
            words.extend([columns[level] as u32, nodes as u32]);
            words.extend(children.iter().map(|&child| place(child, &mut order)));
            nodes += 1;
        }
        Diagram { words, root, nodes }
    }

    pub fn holds(&self, row: &[Index]) -> bool {
        let words = &self.words[..];
        let mut node = self.root as usize;
        while node > YES as usize {
            node = words[node + HEADER + row[words[node] as usize] as usize] as usize;
        }
        node == YES as usize
    }

    /// Finds a path that fits `pattern`, keeping to `row` where it can, and writes the values of
    /// the open cells on that path to `row`.
    pub fn find_path(
        &self,
        domains: &[Domain],
        pattern: &[Index],
        row: &mut [Index],
        trail: &mut Trail,
    ) -> bool {
        if trail.last_visits.len() < self.nodes {
            trail.last_visits.resize(self.nodes, 0);
        }
        trail.search += 1;
        let mut search = Search {
            words: &self.words,
            domains,
            pattern,
            row,
            last_visits: &mut trail.last_visits,
            search: trail.search,
            steps: 0,
        };
        let found = search.descend(self.root);
        trail.steps += search.steps;
        found
    }

    /// Counts the allowed combinations of owed values in the columns that `counted` picks from
    /// the part's `columns`. Past a budget, the count is a lower bound.
    pub fn count(
        &self,
        columns: &[usize],
        domains: &[Domain],
        counted: impl Fn(usize) -> bool,
    ) -> u128 {
        // The nodes that a combination so far may have led to, and how many combinations do that.
        let mut frontiers = BTreeMap::from([(vec![self.root], 1_u128)]);
        for &column in columns {
            let Domain { size, owed } = domains[column];
            let (choices, span) = if counted(column) { (owed, 1) } else { (1, size) };
            let mut next: BTreeMap<Vec<u32>, u128> = BTreeMap::new();
            let mut work = 0;
            for (nodes, count) in frontiers {
                for first in 0..choices {
                    let edges = itertools::iproduct!(&nodes, first..first + span);
                    let children = edges.map(|(&node, value)| self.child(node, column, value));
                    let mut children: Vec<u32> = children.filter(|&child| child != NO).collect();
                    children.sort_unstable();
                    children.dedup();
                    if !children.is_empty() {
                        let total = next.entry(children).or_default();
                        *total = total.saturating_add(count);
                    }
                }
                work += nodes.len() * usize::from(size);
                if work > COUNT_BUDGET {
                    break;
                }
            }
            frontiers = next;
        }
        frontiers.get(&[YES][..]).copied().unwrap_or(0)
    }

    fn child(&self, node: u32, column: usize, value: Index) -> u32 {
        let tests_column = node > YES && self.words[node as usize] as usize == column;
        if tests_column { self.words[node as usize + HEADER + usize::from(value)] } else { node }
    }
}

impl Search<'_> {
    fn descend(&mut self, mut node: u32) -> bool {
        while node > YES {
            let at = node as usize;
            let ordinal = self.words[at + 1] as usize;
            if self.last_visits[ordinal] == self.search {
                return false;
            }
            self.last_visits[ordinal] = self.search;
            self.steps += 1;
            let column = self.words[at] as usize;
            match self.pattern[column] {
                OPEN | ANY_OWED => return self.branch(at + HEADER, column),
                value => node = self.words[at + HEADER + value as usize],
            }
        }
        node == YES
    }

    /// Tries the owed values in a circle from the row's own, and then the spares.
    fn branch(&mut self, children: usize, column: usize) -> bool {
        let Domain { size, owed } = self.domains[column];
        let end = if self.pattern[column] == OPEN { size } else { owed };
        let first = if self.row[column] < owed { self.row[column] } else { 0 };
        let mut turn = 0;
        while turn < end {
            let value = if turn < owed { (first + turn) % owed } else { turn };
            let child = self.words[children + value as usize];
            if child != NO && self.descend(child) {
                self.row[column] = value;
                return true;
            }
            turn += 1;
        }
        self.steps += u64::from(end);
        false
    }
}

//! A decision diagram: the allowed rows of one part, as paths through its columns.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{ANY_OWED, Domain, Index, OPEN};

pub(super) const NO: u32 = 0;
pub(super) const YES: u32 = 1;

/// A node's column and ordinal precede its children.
const HEADER: usize = 2;
/// The edges that counting may follow, shared among the levels, before it settles for a lower bound.
const COUNT_BUDGET: usize = 10_000_000;

pub(super) struct Diagram {
    /// Nodes end to end, each named by its offset. Every node but [`NO`] leads to [`YES`].
    words: Vec<u32>,
    root: u32,
    /// Each node's level, by its ordinal.
    levels: Vec<usize>,
}

/// Remembers the dead ends of one search, so that no node is tried twice.
#[derive(Default)]
pub(super) struct Visits {
    latest: Vec<u64>,
    search: u64,
    pub steps: u64,
}

impl Visits {
    /// Takes two marks: `search` for a dead end, and the next for a node that leads on.
    fn begin(&mut self, nodes: usize) {
        if self.latest.len() < nodes {
            self.latest.resize(nodes, 0);
        }
        self.search += 2;
    }
}

/// A search for every path that fits a pattern.
struct Survey<'a> {
    diagram: &'a Diagram,
    domains: &'a [Domain],
    pattern: &'a [Index],
    visits: &'a mut Visits,
    /// For each level, the values that a path takes there.
    taken: Vec<Vec<bool>>,
    /// For each level, the furthest level to which a path jumps on reaching it.
    jumps: Vec<usize>,
}

struct PathSearch<'a> {
    words: &'a [u32],
    domains: &'a [Domain],
    pattern: &'a [Index],
    row: &'a mut [Index],
    latest: &'a mut [u64],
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
        let mut levels = Vec::new();
        while let Some(&node) = order.get(levels.len()) {
            let (level, children) = read(node);
            words.extend([columns[level] as u32, levels.len() as u32]);
            words.extend(children.iter().map(|&child| place(child, &mut order)));
            levels.push(level);
        }
        Diagram { words, root, levels }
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
        visits: &mut Visits,
    ) -> bool {
        visits.begin(self.levels.len());
        let mut search = PathSearch {
            words: &self.words,
            domains,
            pattern,
            row,
            latest: &mut visits.latest,
            search: visits.search,
            steps: 0,
        };
        let found = search.descend(self.root);
        visits.steps += search.steps;
        found
    }

    /// The values of the open cells that lie on no path that fits `pattern`.
    pub fn refusals(
        &self,
        columns: &[usize],
        domains: &[Domain],
        pattern: &[Index],
        visits: &mut Visits,
    ) -> Vec<(usize, Index)> {
        visits.begin(self.levels.len());
        let taken =
            columns.iter().map(|&column| vec![false; domains[column].size.into()]).collect();
        let jumps = vec![0; columns.len() + 1];
        let mut survey = Survey { diagram: self, domains, pattern, visits, taken, jumps };
        survey.follow(self.root, 0);
        let mut refusals = Vec::new();
        let mut jumped_to = 0;
        for (level, &column) in columns.iter().enumerate() {
            jumped_to = survey.jumps[level].max(jumped_to);
            if pattern[column] == OPEN && jumped_to <= level {
                let refused = (0..).zip(&survey.taken[level]).filter(|(_, taken)| !**taken);
                refusals.extend(refused.map(|(value, _)| (column, value)));
            }
        }
        visits.steps += 8 * columns.len() as u64 + refusals.len() as u64;
        refusals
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
                if work > COUNT_BUDGET / columns.len() {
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

impl Survey<'_> {
    /// Whether an edge to `node`, from just above `from_level`, is on a path.
    fn follow(&mut self, node: u32, from_level: usize) -> bool {
        let (live, level) = match node {
            NO => return false,
            YES => (true, self.taken.len()),
            _ => {
                let ordinal = self.diagram.words[node as usize + 1] as usize;
                let level = self.diagram.levels[ordinal];
                if self.visits.latest[ordinal] < self.visits.search {
                    let live = self.explore(node as usize, level);
                    self.visits.latest[ordinal] = self.visits.search + u64::from(live);
                }
                (self.visits.latest[ordinal] > self.visits.search, level)
            }
        };
        if live && level > self.jumps[from_level] {
            self.jumps[from_level] = level;
        }
        live
    }

    fn explore(&mut self, node: usize, level: usize) -> bool {
        let column = self.diagram.words[node] as usize;
        let values = match self.pattern[column] {
            OPEN => 0..self.domains[column].size as usize,
            value => value as usize..value as usize + 1,
        };
        self.visits.steps += 2 * values.len() as u64;
        let mut live = false;
        for value in values {
            if self.follow(self.diagram.words[node + HEADER + value], level + 1) {
                self.taken[level][value] = true;
                live = true;
            }
        }
        live
    }
}

impl PathSearch<'_> {
    fn descend(&mut self, mut node: u32) -> bool {
        while node > YES {
            let at = node as usize;
            let ordinal = self.words[at + 1] as usize;
            if self.latest[ordinal] == self.search {
                return false;
            }
            self.latest[ordinal] = self.search;
            self.steps += 1;
            let column = self.words[at] as usize;
            match self.pattern[column] {
                OPEN | ANY_OWED => return self.branch(at + HEADER, column),
                value => node = self.words[at + HEADER + value as usize],
            }
        }
        node == YES
    }

    /// Tries the owed values in a circle from the row's own, and then the auxiliary values.
    fn branch(&mut self, children: usize, column: usize) -> bool {
        let Domain { size, owed } = self.domains[column];
        let end = if self.pattern[column] == OPEN { size } else { owed };
        let first = if self.row[column] < owed { self.row[column] } else { 0 };
        let mut turn = 0;
        while turn < end {
            let mut value = turn;
            if turn < owed {
                value = if turn < owed - first { first + turn } else { turn - (owed - first) };
            }
            let child = self.words[children + value as usize];
            if child != NO && self.descend(child) {
                self.row[column] = value;
                return true;
            }
            turn += 1;
            self.steps += 1;
        }
        false
    }
}

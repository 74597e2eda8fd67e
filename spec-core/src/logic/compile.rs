//! Turns a part's gates into one reduced decision diagram, by Bryant's `apply` (1986).

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::diagram::{Diagram, NO, YES};
use super::parts::{Part, gates_under};
use super::{Circuit, Domain, Gate, Node};

/// The work allowed before a part is left to the SAT solver, in edges: a base, and a multiple of
/// the size of its gates, since a long sum is large without being hard.
const BASE_BUDGET: usize = 1_500_000;
const BUDGET_FACTOR: usize = 30;
const MAX_BUDGET: usize = 16_000_000;
/// What looking up a node costs beside its edges.
const NODE_COST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Operator {
    And,
    Or,
    Xor,
}

struct Compiler {
    /// The number of values at each level.
    sizes: Vec<usize>,
    /// A node is its level, then one child for each value. The two leaves come first.
    nodes: IndexSet<Box<[u32]>, FxBuildHasher>,
    results: FxHashMap<(Operator, u32, u32), u32>,
    budget: usize,
}

/// The diagram, unless it grows too large, and the work that it took.
pub(super) fn compile(
    circuit: &Circuit,
    part: &Part,
    domains: &[Domain],
) -> (Option<Diagram>, usize) {
    let gates = gates_under(circuit, &part.constraints);
    let edges = gates.iter().map(|&gate| match circuit.node(gate) {
        Node::In { column, .. } | Node::Switch { column, .. } => domains[*column].size.into(),
        _ => 0_usize,
    });
    let budget = MAX_BUDGET.min(BASE_BUDGET + edges.sum::<usize>().saturating_mul(BUDGET_FACTOR));
    let bottom = part.columns.len() as u32;
    let mut compiler = Compiler {
        sizes: part.columns.iter().map(|&column| usize::from(domains[column].size)).collect(),
        nodes: [NO, YES].into_iter().map(|leaf| Box::from([bottom, leaf])).collect(),
        results: FxHashMap::default(),
        budget,
    };
    let root = compiler.conjoin(circuit, part, &gates);
    let diagram = root.map(|root| {
        Diagram::new(root, &part.columns, |node| {
            let node = &compiler.nodes[node as usize];
            (node[0] as usize, &node[1..])
        })
    });
    (diagram, budget - compiler.budget)
}

impl Compiler {
    fn conjoin(&mut self, circuit: &Circuit, part: &Part, gates: &[Gate]) -> Option<u32> {
        let levels: FxHashMap<usize, u32> = part.columns.iter().copied().zip(0..).collect();
        let mut built: FxHashMap<Gate, u32> = FxHashMap::default();
        for &gate in gates {
            let nodes_of = |gates: &[Gate]| gates.iter().map(|gate| built[gate]).collect();
            let node = match circuit.node(gate) {
                Node::Constant(value) => u32::from(*value),
                Node::In { column, values } => {
                    self.test(levels[column], values.iter().map(|&value| usize::from(value)))?
                }
                Node::Not(inner) => self.apply(Operator::Xor, built[inner], YES)?,
                Node::And(gates) => self.fold(Operator::And, nodes_of(gates))?,
                Node::Or(gates) => self.fold(Operator::Or, nodes_of(gates))?,
                Node::Switch { column, branches } => {
                    self.switch(levels[column], nodes_of(branches))?
                }
            };
            built.insert(gate, node);
        }
        self.fold(Operator::And, part.constraints.iter().map(|gate| built[gate]).collect())
    }

    fn level(&self, node: u32) -> u32 {
        self.nodes[node as usize][0]
    }

    fn intern(&mut self, node: Vec<u32>) -> Option<u32> {
        self.budget = self.budget.checked_sub(node.len() + NODE_COST)?;
        if node[2..].iter().all(|&child| child == node[1]) {
            return Some(node[1]);
        }
        Some(self.nodes.insert_full(node.into()).0 as u32)
    }

    fn test(&mut self, level: u32, values: impl Iterator<Item = usize>) -> Option<u32> {
        let mut node = vec![NO; 1 + self.sizes[level as usize]];
        node[0] = level;
        for value in values {
            node[1 + value] = YES;
        }
        self.intern(node)
    }

    fn switch(&mut self, level: u32, mut branches: Vec<u32>) -> Option<u32> {
        if branches.iter().all(|&branch| self.level(branch) > level) {
            branches.insert(0, level);
            return self.intern(branches);
        }
        for (value, branch) in branches.iter_mut().enumerate() {
            let selected = self.test(level, std::iter::once(value))?;
            *branch = self.apply(Operator::And, selected, *branch)?;
        }
        self.fold(Operator::Or, branches)
    }

    /// Joins neighbours in rounds, so that most joins are between small diagrams.
    fn fold(&mut self, operator: Operator, mut nodes: Vec<u32>) -> Option<u32> {
        nodes.sort_by_key(|&node| self.level(node));
        while nodes.len() > 1 {
            let joined = nodes.chunks(2).map(|pair| match *pair {
                [left, right] => self.apply(operator, left, right),
                _ => Some(pair[0]),
            });
            nodes = joined.collect::<Option<_>>()?;
        }
        nodes.pop()
    }

    fn apply(&mut self, operator: Operator, left: u32, right: u32) -> Option<u32> {
        let (left, right) = if left < right { (left, right) } else { (right, left) };
        match (operator, left) {
            (Operator::Xor, _) if left == right => return Some(NO),
            (Operator::And, NO) | (Operator::Or, YES) => return Some(left),
            (Operator::And, YES) | (_, NO) => return Some(right),
            _ if left == right => return Some(left),
            _ => {}
        }
        if let Some(&known) = self.results.get(&(operator, left, right)) {
            return Some(known);
        }
        let level = self.level(left).min(self.level(right));
        let size = self.sizes[level as usize];
        let mut node = Vec::with_capacity(1 + size);
        node.push(level);
        for value in 0..size {
            let [left, right] = [left, right].map(|side| {
                let node = &self.nodes[side as usize];
                if node[0] == level { node[1 + value] } else { side }
            });
            node.push(self.apply(operator, left, right)?);
        }
        let result = self.intern(node)?;
        self.results.insert((operator, left, right), result);
        Some(result)
    }
}

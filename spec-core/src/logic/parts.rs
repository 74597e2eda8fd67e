//! Splits constraints into parts that share no column.

use rustc_hash::FxHashMap;

use super::{Circuit, Gate, Node};

/// Constraints that are linked through the columns they read.
pub(super) struct Part {
    /// In an order that keeps linked columns close, which keeps a decision diagram narrow.
    pub columns: Vec<usize>,
    pub constraints: Vec<Gate>,
}

pub(super) fn split(circuit: &Circuit, constraints: &[Gate], width: usize) -> Vec<Part> {
    let constraints = conjuncts(circuit, constraints);
    let scopes: Vec<Vec<usize>> = constraints.iter().map(|&gate| scope(circuit, gate)).collect();
    let mut readers = vec![Vec::new(); width];
    for (constraint, scope) in scopes.iter().enumerate() {
        for &column in scope {
            readers[column].push(constraint);
        }
    }

    // The widest constraint goes first: a sum's own column order is the cheapest to compile.
    let mut starts: Vec<usize> = (0..constraints.len()).collect();
    starts.sort_by_key(|&constraint| std::cmp::Reverse(scopes[constraint].len()));
    let mut taken = vec![false; constraints.len()];
    let mut parts = Vec::new();
    for start in starts {
        let mut part = Part { columns: Vec::new(), constraints: Vec::new() };
        let mut pending = vec![start];
        while let Some(constraint) = pending.pop() {
            if std::mem::replace(&mut taken[constraint], true) {
                continue;
            }
            part.constraints.push(constraints[constraint]);
            for &column in &scopes[constraint] {
                if !readers[column].is_empty() {
                    part.columns.push(column);
                    pending.append(&mut readers[column]);
                }
            }
        }
        if !part.constraints.is_empty() {
            parts.push(part);
        }
    }
    parts
}

/// The gates that `roots` are made of, themselves included, with inputs first.
pub(super) fn gates_under(circuit: &Circuit, roots: &[Gate]) -> Vec<Gate> {
    let mut seen: rustc_hash::FxHashSet<Gate> = roots.iter().copied().collect();
    let mut gates = roots.to_vec();
    let mut next = 0;
    while let Some(&gate) = gates.get(next) {
        gates.extend(inputs(circuit.node(gate)).iter().filter(|&&input| seen.insert(input)));
        next += 1;
    }
    gates.sort_unstable();
    gates
}

fn inputs(node: &Node) -> &[Gate] {
    match node {
        Node::Constant(_) | Node::In { .. } => &[],
        Node::Not(inner) => std::slice::from_ref(inner),
        Node::And(gates) | Node::Or(gates) => gates,
        Node::Switch { branches, .. } => branches,
    }
}

fn conjuncts(circuit: &Circuit, constraints: &[Gate]) -> Vec<Gate> {
    let mut pending = std::collections::BTreeSet::from_iter(constraints.iter().copied());
    let mut conjuncts = Vec::new();
    while let Some(gate) = pending.pop_last() {
        match circuit.node(gate) {
            Node::And(gates) => pending.extend(gates),
            Node::Constant(true) => {}
            _ => conjuncts.push(gate),
        }
    }
    conjuncts.reverse();
    conjuncts
}

/// The columns that a gate reads, from the top of its longest chain of switches down.
fn scope(circuit: &Circuit, root: Gate) -> Vec<usize> {
    let mut heights: FxHashMap<Gate, usize> = FxHashMap::default();
    let mut reads = Vec::new();
    for gate in gates_under(circuit, &[root]) {
        let node = circuit.node(gate);
        let height = inputs(node).iter().map(|input| heights[input] + 1).max().unwrap_or(0);
        heights.insert(gate, height);
        if let Node::In { column, .. } | Node::Switch { column, .. } = node {
            reads.push((*column, std::cmp::Reverse(height)));
        }
    }
    reads.sort_unstable();
    reads.dedup_by_key(|&mut (column, _)| column);
    reads.sort_by_key(|&(_, height)| height);
    reads.into_iter().map(|(column, _)| column).collect()
}

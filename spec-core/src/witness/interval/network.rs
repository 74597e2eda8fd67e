//! Expressions as a graph of operations on integers, in which equal parts are one node.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::value::arithmetic::{quotient, times};
use crate::witness::linear::Bounds;

/// A node's inputs come before it.
pub(super) type Node = usize;

/// The constant 1, which is also true.
pub(super) const ONE: Node = 0;

/// No bound is larger, which leaves room to add and compare bounds without checks.
const LARGEST: i128 = 1 << 110;

/// A node that is 0 or 1, or its opposite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Literal {
    pub node: Node,
    pub is_positive: bool,
}

impl Literal {
    pub const TRUE: Literal = Literal { node: ONE, is_positive: true };
    pub const FALSE: Literal = Literal { node: ONE, is_positive: false };

    /// Its truth, if the bounds settle that.
    pub fn truth(self, bounds: &[Bounds]) -> Option<bool> {
        let Bounds { low, high } = bounds[self.node];
        (low == high).then_some((low == 1) == self.is_positive)
    }

    /// The bounds that give it this truth.
    pub fn making(self, truth: bool) -> Bounds {
        Bounds::at((truth == self.is_positive).into())
    }
}

impl std::ops::Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal { is_positive: !self.is_positive, ..self }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// The search chooses its value.
    Free,
    /// Of multiples of nodes.
    Sum(Rc<[(Node, i128)]>),
    Product(Node, Node),
    Max(Node, Node),
    /// Rounded down. The divisor is positive.
    Quotient(Node, Node),
    If(Literal, Node, Node),
    AtMost(Node, i128),
    All(Rc<[Literal]>),
    /// Whether the node's value is the position of a mark.
    Marked(Node, Rc<[bool]>),
}

impl Operation {
    pub fn for_each_input(&self, mut visit: impl FnMut(Node)) {
        match self {
            Operation::Free => {}
            Operation::Sum(terms) => terms.iter().for_each(|&(node, _)| visit(node)),
            Operation::Product(a, b) | Operation::Max(a, b) | Operation::Quotient(a, b) => {
                [*a, *b].into_iter().for_each(visit);
            }
            Operation::If(condition, a, b) => [condition.node, *a, *b].into_iter().for_each(visit),
            Operation::AtMost(node, _) | Operation::Marked(node, _) => visit(*node),
            Operation::All(parts) => parts.iter().for_each(|part| visit(part.node)),
        }
    }

    /// What working it out costs, in steps.
    pub fn cost(&self) -> usize {
        match self {
            Operation::Sum(terms) => terms.len(),
            Operation::All(parts) => 1 + parts.len() / 4,
            Operation::Marked(_, marks) => 1 + marks.len() / 16,
            _ => 1,
        }
    }

    /// The bounds of its result, given those of its inputs. `None` if it is free, or overflows.
    pub fn apply(&self, bounds: &[Bounds]) -> Option<Bounds> {
        let truth = |is_sure: bool, is_possible: bool| Bounds {
            low: is_sure.into(),
            high: is_possible.into(),
        };
        Some(match *self {
            Operation::Free => return None,
            Operation::Sum(ref terms) => {
                let mut sum = Bounds::at(0);
                for &(node, factor) in terms.iter() {
                    let term = scaled(bounds[node], factor)?;
                    (sum.low, sum.high) =
                        (sum.low.checked_add(term.low)?, sum.high.checked_add(term.high)?);
                }
                sum
            }
            Operation::Product(a, b) => {
                let [low, high] = [bounds[b].low, bounds[b].high].map(|it| scaled(bounds[a], it));
                let hull = low?.hull(high?);
                if a == b { Bounds { low: hull.low.max(0), ..hull } } else { hull }
            }
            Operation::Max(a, b) => Bounds {
                low: bounds[a].low.max(bounds[b].low),
                high: bounds[a].high.max(bounds[b].high),
            },
            Operation::Quotient(a, b) => {
                let (Bounds { low, high }, by) = (bounds[a], bounds[b]);
                Bounds {
                    low: quotient(low, if low < 0 { by.low } else { by.high }),
                    high: quotient(high, if high < 0 { by.high } else { by.low }),
                }
            }
            Operation::If(condition, a, b) => match condition.truth(bounds) {
                Some(holds) => bounds[if holds { a } else { b }],
                None => bounds[a].hull(bounds[b]),
            },
            Operation::AtMost(node, limit) => {
                truth(bounds[node].high <= limit, bounds[node].low <= limit)
            }
            Operation::All(ref parts) => {
                let mut is_sure = true;
                for part in parts.iter() {
                    match part.truth(bounds) {
                        Some(false) => return Some(Bounds::at(0)),
                        known => is_sure &= known.is_some(),
                    }
                }
                truth(is_sure, true)
            }
            Operation::Marked(node, ref marks) => {
                let left = &marks[bounds[node].low as usize..=bounds[node].high as usize];
                truth(!left.contains(&false), left.contains(&true))
            }
        })
    }
}

pub(super) fn scaled(Bounds { low, high }: Bounds, factor: i128) -> Option<Bounds> {
    let (low, high) = (times(low, factor)?, times(high, factor)?);
    Some(if factor < 0 { Bounds { low: high, high: low } } else { Bounds { low, high } })
}

pub(super) struct Network {
    pub operations: Vec<Operation>,
    /// What each node can be before anything is asked of it.
    pub bounds: Vec<Bounds>,
    known: FxHashMap<Operation, Node>,
    /// Some number is too large, so the network says nothing.
    pub has_overflowed: bool,
}

impl Network {
    pub fn new() -> Network {
        let (operations, bounds) = (vec![Operation::Free], vec![Bounds::at(1)]);
        Network { operations, bounds, known: FxHashMap::default(), has_overflowed: false }
    }

    pub fn free(&mut self, bounds: Bounds) -> Node {
        self.push(Operation::Free, Some(bounds))
    }

    pub fn add(&mut self, operation: Operation) -> Node {
        if let Some(&node) = self.known.get(&operation) {
            return node;
        }
        let bounds = (!self.has_overflowed).then(|| operation.apply(&self.bounds)).flatten();
        let node = self.push(operation.clone(), bounds);
        self.known.insert(operation, node);
        node
    }

    fn push(&mut self, operation: Operation, bounds: Option<Bounds>) -> Node {
        let bounds = bounds.filter(|it| -LARGEST <= it.low && it.high <= LARGEST);
        self.has_overflowed |= bounds.is_none();
        self.operations.push(operation);
        self.bounds.push(bounds.unwrap_or(Bounds::at(1)));
        self.operations.len() - 1
    }

    /// An operation that gives a truth. One that is settled already is a constant.
    pub fn test(&mut self, operation: Operation) -> Literal {
        match (!self.has_overflowed).then(|| operation.apply(&self.bounds)).flatten() {
            Some(Bounds { low, high }) if low == high => {
                Literal { node: ONE, is_positive: low == 1 }
            }
            _ => Literal { node: self.add(operation), is_positive: true },
        }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Literal>) -> Literal {
        let mut parts: Vec<Literal> = parts.into_iter().filter(|it| *it != Literal::TRUE).collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => Literal::TRUE,
            [only] => only,
            _ if parts.windows(2).any(|pair| pair[0].node == pair[1].node) => Literal::FALSE,
            _ => self.test(Operation::All(parts.into())),
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Literal>) -> Literal {
        !self.all(parts.into_iter().map(|part| !part))
    }

    /// Narrows the free nodes that the literal limits by itself. It must be part of the goal. Much of
    /// what is added afterwards is then settled at once, such as the other rows of a decision table.
    pub fn rely_on(&mut self, Literal { node, is_positive }: Literal) {
        let (free, within) = match self.operations[node].clone() {
            Operation::All(parts) if is_positive => {
                return parts.iter().for_each(|&it| self.rely_on(it));
            }
            Operation::Free => (node, Bounds::at(is_positive.into())),
            Operation::AtMost(free, high) if is_positive => (free, Bounds { high, ..Bounds::OPEN }),
            Operation::AtMost(free, limit) => (free, Bounds { low: limit + 1, ..Bounds::OPEN }),
            Operation::Marked(free, marks) => {
                let fitting = marks.iter().zip(0..).filter(|(mark, _)| **mark == is_positive);
                let hull = fitting.map(|(_, at)| Bounds::at(at)).reduce(Bounds::hull);
                (free, hull.unwrap_or(Bounds::OPEN))
            }
            _ => return,
        };
        let narrowed = self.bounds[free].within(within);
        if self.operations[free] == Operation::Free && !narrowed.is_empty() {
            self.bounds[free] = narrowed;
        }
    }

    /// Opposite marks give one node.
    pub fn marked(&mut self, node: Node, marks: impl IntoIterator<Item = bool>) -> Literal {
        let marks: Vec<bool> = marks.into_iter().collect();
        let is_flipped = marks[0];
        let literal = match marks[..] {
            [first, second]
                if first != second && self.bounds[node] == Bounds { low: 0, high: 1 } =>
            {
                Literal { node, is_positive: true }
            }
            _ => self
                .test(Operation::Marked(node, marks.iter().map(|it| *it != is_flipped).collect())),
        };
        if is_flipped { !literal } else { literal }
    }
}

//! Narrows the bounds of a network's nodes by what their neighbours can be, and takes that back.

use std::collections::VecDeque;

use super::network::{Literal, Network, Node, Operation, scaled};
use super::totals::Totals;
use crate::value::arithmetic::quotient;
use crate::witness::linear::Bounds;

/// Bounds can creep, as under `x < y and y < x`. Narrowing stops after this many turns a node.
const TURNS: usize = 12;

/// Operations on words that take about as long as one step.
const WORDS_IN_STEP: usize = 16;

/// Some node has no value left.
pub(super) struct Conflict;

type Narrowed = Result<(), Conflict>;

pub(super) struct Narrowing<'n> {
    pub operations: &'n [Operation],
    pub bounds: Vec<Bounds>,
    /// For each node that matters, the nodes that read it.
    pub readers: Vec<Vec<Node>>,
    /// The nodes that the goal is made of, inputs first.
    pub live: Vec<Node>,
    /// The work so far.
    pub steps: usize,
    /// Each change, with the bounds before it.
    trail: Vec<(Node, Bounds)>,
    queue: VecDeque<Node>,
    is_queued: Vec<bool>,
}

impl<'n> Narrowing<'n> {
    pub fn new(network: &'n Network, goal: Literal) -> Self {
        let count = network.operations.len();
        let (mut readers, mut live) = (vec![Vec::new(); count], Vec::new());
        for (node, operation) in network.operations.iter().enumerate().rev() {
            if node == goal.node || !readers[node].is_empty() {
                live.push(node);
                operation.for_each_input(|input| readers[input].push(node));
            }
        }
        live.reverse();
        Narrowing {
            operations: &network.operations,
            bounds: network.bounds.clone(),
            readers,
            live,
            steps: 0,
            trail: Vec::new(),
            queue: VecDeque::new(),
            is_queued: vec![false; count],
        }
    }

    /// A state to [go back](Self::undo) to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (node, before) in self.trail.drain(mark..).rev() {
            self.bounds[node] = before;
        }
    }

    /// Holds the node within the bounds, and narrows the others by what follows.
    pub fn assume(&mut self, node: Node, within: Bounds) -> Narrowed {
        let mut result = self.narrow(node, within);
        let mut turns = TURNS * self.live.len();
        while let Some(node) = self.queue.pop_front() {
            self.is_queued[node] = false;
            if result.is_ok() && turns > 0 {
                turns -= 1;
                result = self.revise(node);
            }
        }
        result
    }

    fn narrow(&mut self, node: Node, within: Bounds) -> Narrowed {
        let before = self.bounds[node];
        let after = before.within(within);
        if after.is_empty() {
            return Err(Conflict);
        }
        if after != before {
            self.trail.push((node, before));
            self.bounds[node] = after;
            for &touched in self.readers[node].iter().chain([&node]) {
                if !std::mem::replace(&mut self.is_queued[touched], true) {
                    self.queue.push_back(touched);
                }
            }
        }
        Ok(())
    }

    fn settle(&mut self, literal: Literal, truth: bool) -> Narrowed {
        self.narrow(literal.node, literal.making(truth))
    }

    /// Narrows the node by its inputs, and then those by the node.
    fn revise(&mut self, node: Node) -> Narrowed {
        let operations = self.operations;
        self.steps += 2 * operations[node].cost();
        let Some(reach) = operations[node].apply(&self.bounds) else { return Ok(()) };
        self.is_queued[node] = true;
        let narrowed = self.narrow(node, reach);
        self.is_queued[node] = false;
        let own = narrowed.map(|()| self.bounds[node])?;
        if own == reach {
            return Ok(());
        }
        match operations[node] {
            Operation::Free => Ok(()),
            Operation::Sum(ref terms) => {
                self.skip_gaps(node, terms, reach)?;
                self.terms(terms, self.bounds[node], reach)
            }
            Operation::Product(a, b) => {
                self.factor(a, b, own).and_then(|()| self.factor(b, a, own))
            }
            Operation::Max(a, b) => [(a, b), (b, a)].into_iter().try_for_each(|(one, other)| {
                let is_needed = self.bounds[other].high < own.low;
                self.narrow(one, if is_needed { own } else { Bounds { low: i128::MIN, ..own } })
            }),
            Operation::Quotient(over, under) => self.division(over, under, own),
            Operation::If(condition, a, b) => self.branches(condition, [a, b], own),
            Operation::AtMost(input, limit) if own.low == 1 => {
                self.narrow(input, Bounds { high: limit, ..Bounds::OPEN })
            }
            Operation::AtMost(input, limit) => {
                self.narrow(input, Bounds { low: limit + 1, ..Bounds::OPEN })
            }
            Operation::All(ref parts) if own.low == 1 => {
                parts.iter().try_for_each(|&part| self.settle(part, true))
            }
            Operation::All(ref parts) => {
                let mut open = parts.iter().filter(|part| part.truth(&self.bounds).is_none());
                match (open.next(), open.next()) {
                    (Some(&last), None) => self.settle(last, false),
                    _ => Ok(()),
                }
            }
            Operation::Marked(input, ref marks) => {
                let Bounds { low, high } = self.bounds[input];
                let mut fitting = (low..=high).filter(|&at| marks[at as usize] == (own.low == 1));
                let low = fitting.next().ok_or(Conflict)?;
                self.narrow(input, Bounds { low, high: fitting.next_back().unwrap_or(low) })
            }
        }
    }

    /// Narrows a sum to totals that it can have, where its bounds are closer together than its
    /// smallest term is large.
    fn skip_gaps(&mut self, node: Node, terms: &[(Node, i128)], reach: Bounds) -> Narrowed {
        let own = self.bounds[node];
        let open = terms
            .iter()
            .map(|&(node, factor)| (factor.abs(), self.bounds[node].high - self.bounds[node].low));
        let open = open.filter(|&(_, count)| count > 0);
        if open.clone().count() < 3 || open.clone().any(|(size, _)| size <= own.high - own.low + 1)
        {
            return Ok(());
        }
        let open: Vec<_> = open.collect();
        let Some(totals) = Totals::of(&open, own.high - reach.low) else { return Ok(()) };
        self.steps += totals.work / WORDS_IN_STEP;
        let moved = |Bounds { low, high }, by| Bounds { low: low + by, high: high + by };
        let found = totals.within(moved(own, -reach.low)).ok_or(Conflict)?;
        self.narrow(node, moved(found, reach.low))
    }

    /// No term may rise above its least, or fall below its most, by more than the sum may.
    fn terms(&mut self, terms: &[(Node, i128)], own: Bounds, reach: Bounds) -> Narrowed {
        let (rise, fall) = (own.high - reach.low, reach.high - own.low);
        for &(node, factor) in terms {
            let Bounds { low, high } = self.bounds[node];
            if (high - low).saturating_mul(factor.abs()) > rise.min(fall) {
                let (up, down) = if factor > 0 { (rise, fall) } else { (fall, rise) };
                let [up, down] = [up, down].map(|room| quotient(room, factor.abs()));
                self.narrow(node, Bounds { low: high - down, high: low + up })?;
            }
        }
        Ok(())
    }

    /// Narrows one factor of a product by the other.
    fn factor(&mut self, node: Node, other: Node, product: Bounds) -> Narrowed {
        let by = self.bounds[other];
        if product.contains(0) && by.contains(0) {
            return Ok(());
        }
        // The other is not zero, or the product would be.
        let signs = [(by, 1), (Bounds { low: -by.high, high: -by.low }, -1)];
        let for_sign = |(by, sign): (Bounds, i128)| {
            let (by, Bounds { low, high }) =
                (Bounds { low: by.low.max(1), ..by }, scaled(product, sign)?);
            let reach = Bounds {
                low: -quotient(-low, if low < 0 { by.low } else { by.high.max(1) }),
                high: quotient(high, if high < 0 { by.high.max(1) } else { by.low }),
            };
            (!by.is_empty() && !reach.is_empty()).then_some(reach)
        };
        self.narrow(
            node,
            signs.into_iter().filter_map(for_sign).reduce(Bounds::hull).ok_or(Conflict)?,
        )
    }

    /// `whole * under <= over < (whole + 1) * under`
    fn division(&mut self, over: Node, under: Node, whole: Bounds) -> Narrowed {
        let by = self.bounds[under];
        let (least, most) = (scaled(by, whole.low), scaled(by, whole.high + 1));
        let (low, high) =
            (least.map_or(i128::MIN, |it| it.low), most.map_or(i128::MAX, |it| it.high - 1));
        self.narrow(over, Bounds { low, high })?;
        let Bounds { low, high } = self.bounds[over];
        let low = if low > 0 && whole.high >= 0 { quotient(low, whole.high + 1) + 1 } else { 1 };
        let high = if whole.low > 0 { quotient(high, whole.low) } else { i128::MAX };
        self.narrow(under, Bounds { low, high })
    }

    fn branches(&mut self, condition: Literal, [a, b]: [Node; 2], own: Bounds) -> Narrowed {
        for (branch, truth) in [(a, true), (b, false)] {
            let Bounds { low, high } = self.bounds[branch];
            if condition.truth(&self.bounds) == Some(truth) {
                self.narrow(branch, own)?;
            } else if high < own.low || own.high < low {
                self.settle(condition, !truth)?;
            }
        }
        Ok(())
    }
}

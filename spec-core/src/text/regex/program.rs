//! A pattern as operations for the automaton.
//!
//! Backreferences, lookbehinds of several characters and very large counts have no small automaton.
//! They are loosened, so that the program accepts everything that the pattern does, and perhaps more.

use super::{CharSet, Kind, Node, UNBOUNDED};

/// Each value of a count costs a state.
const MAX_COUNT: usize = 1024;

/// The same for the product of counts that are inside each other.
const MAX_NESTED_COUNT: usize = 20_000;

pub(super) type OpId = usize;

#[derive(Debug)]
pub(super) enum Op {
    Empty,
    /// Takes a character of the set with this index.
    Char(usize),
    Start,
    End,
    Behind {
        set: usize,
        negated: bool,
    },
    Ahead {
        body: OpId,
        negated: bool,
    },
    Then(OpId, OpId),
    Choice(Vec<OpId>),
    Repeat {
        body: OpId,
        min: usize,
        max: usize,
    },
}

/// Bounds on the characters that something takes up.
#[derive(Debug, Clone, Copy)]
pub(super) struct Extent {
    pub min: usize,
    pub max: usize,
    /// It always passes a `$`, so whatever follows takes up nothing.
    pub ends: bool,
}

impl Extent {
    pub const NONE: Self = Self { min: 0, max: 0, ends: false };

    pub fn then(self, next: Self) -> Self {
        Self {
            min: self.min.saturating_add(next.min),
            max: if self.ends { self.max } else { self.max.saturating_add(next.max) },
            ends: self.ends || next.ends,
        }
    }

    fn or(self, other: Self) -> Self {
        let ends = self.ends && other.ends;
        Self { min: self.min.min(other.min), max: self.max.max(other.max), ends }
    }
}

#[derive(Debug, Default)]
pub(super) struct Program {
    pub ops: Vec<Op>,
    extents: Vec<Extent>,
    pub sets: Vec<CharSet>,
    pub root: OpId,
    pub looks_behind: bool,
    pub is_loosened: bool,
}

impl Program {
    pub fn new(root: &Node) -> Self {
        let mut program = Self::default();
        program.root = program.compile(root, root, true);
        if !root.always_passes(|kind| matches!(kind, Kind::Start)) {
            let skip = program.run_of(&CharSet::any());
            program.root = program.add(Op::Then(skip, program.root));
        }
        program
    }

    /// The extent of an operation; for a repeat, of what is left after `done` rounds.
    pub fn extent(&self, op: OpId, done: usize) -> Extent {
        let Op::Repeat { body, min, max } = self.ops[op] else { return self.extents[op] };
        let (body, needed) = (self.extents[body], min.saturating_sub(done));
        let allowed = if max == UNBOUNDED { max } else { max - done };
        Extent {
            min: body.min.saturating_mul(needed),
            max: body.max.saturating_mul(allowed),
            ends: body.ends && needed > 0,
        }
    }

    fn add(&mut self, op: Op) -> OpId {
        let id = self.ops.len();
        self.ops.push(op);
        let extent = match &self.ops[id] {
            Op::Char(_) => Extent { min: 1, max: 1, ends: false },
            Op::End => Extent { ends: true, ..Extent::NONE },
            Op::Then(first, second) => self.extents[*first].then(self.extents[*second]),
            Op::Choice(ops) => {
                ops.iter().map(|&op| self.extents[op]).reduce(Extent::or).unwrap_or(Extent::NONE)
            }
            Op::Repeat { .. } => self.extent(id, 0),
            Op::Empty | Op::Start | Op::Behind { .. } | Op::Ahead { .. } => Extent::NONE,
        };
        self.extents.push(extent);
        id
    }

    fn set(&mut self, set: &CharSet) -> usize {
        self.sets.iter().position(|known| known == set).unwrap_or_else(|| {
            self.sets.push(set.clone());
            self.sets.len() - 1
        })
    }

    fn run_of(&mut self, set: &CharSet) -> OpId {
        let set = self.set(set);
        let body = self.add(Op::Char(set));
        self.add(Op::Repeat { body, min: 0, max: UNBOUNDED })
    }

    /// `widen` is the direction in which to loosen; each negative lookahead reverses it.
    fn compile(&mut self, root: &Node, node: &Node, widen: bool) -> OpId {
        let op = match &node.kind {
            Kind::Set(set) => Op::Char(self.set(set)),
            Kind::Start => Op::Start,
            Kind::End => Op::End,
            Kind::WordBoundary { negated } => self.word_boundary(*negated),
            Kind::Capture { body, .. } => return self.compile(root, body, widen),
            Kind::Sequence(nodes) => {
                let ops: Vec<_> =
                    nodes.iter().map(|node| self.compile(root, node, widen)).collect();
                let chain = ops.into_iter().rev().reduce(|rest, op| self.add(Op::Then(op, rest)));
                return chain.unwrap_or_else(|| self.add(Op::Empty));
            }
            Kind::Choice(nodes) => {
                Op::Choice(nodes.iter().map(|node| self.compile(root, node, widen)).collect())
            }
            Kind::Repeat { body, min, max, .. } => {
                let (body, min, max) = (self.compile(root, body, widen), *min, *max);
                let is_nested = node.children().iter().any(|body| body.rounds(|_| true) > 1);
                let is_too_deep = is_nested && node.rounds(|_| true) > MAX_NESTED_COUNT;
                if min > MAX_COUNT || is_too_deep {
                    self.loosen(widen, Op::Repeat { body, min: min.min(1), max: UNBOUNDED })
                } else if max > MAX_COUNT && max != UNBOUNDED {
                    self.loosen(widen, Op::Repeat { body, min, max: UNBOUNDED })
                } else {
                    Op::Repeat { body, min, max }
                }
            }
            Kind::Look { body, behind: false, negated } => {
                Op::Ahead { body: self.compile(root, body, widen != *negated), negated: *negated }
            }
            Kind::Look { body, behind: true, negated } => match &body.kind {
                Kind::Set(set) => self.behind(set, *negated),
                _ => self.loosen(widen, Op::Empty),
            },
            Kind::Backreference(number) => {
                let characters = root.capture(*number).map_or_else(CharSet::any, Node::characters);
                let wider = Op::Choice(vec![self.run_of(&characters)]);
                self.loosen(widen, wider)
            }
        };
        self.add(op)
    }

    fn loosen(&mut self, widen: bool, wider: Op) -> Op {
        self.is_loosened = true;
        if widen { wider } else { Op::Choice(Vec::new()) }
    }

    fn behind(&mut self, set: &CharSet, negated: bool) -> Op {
        self.looks_behind = true;
        Op::Behind { set: self.set(set), negated }
    }

    fn word_boundary(&mut self, negated: bool) -> Op {
        let word = CharSet::word();
        let set = self.set(&word);
        let body = self.add(Op::Char(set));
        let sides = [false, true].map(|after_word| {
            let behind = self.behind(&word, !after_word);
            let behind = self.add(behind);
            let ahead = self.add(Op::Ahead { body, negated: after_word != negated });
            self.add(Op::Then(behind, ahead))
        });
        Op::Choice(sides.into())
    }
}

//! What is left of a program at some point of a match, as shared stacks of operations.

use rustc_hash::FxHashMap;

use super::UNBOUNDED;
use super::program::{Extent, Op, OpId, Program};

pub(super) type StackId = usize;

/// The empty stack: the match is complete.
pub(super) const DONE: StackId = 0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub op: OpId,
    /// The rounds that a repeat has made.
    pub count: usize,
    pub below: StackId,
    /// Bounds on the rest of the text.
    pub extent: Extent,
    /// The same stack with no count above its repeat's minimum.
    pub family: StackId,
}

#[derive(Debug)]
pub(super) struct Stacks {
    pub frames: Vec<Frame>,
    ids: FxHashMap<(OpId, usize, StackId), StackId>,
}

impl Stacks {
    pub fn new() -> Self {
        let extent = Extent { max: UNBOUNDED, ..Extent::NONE };
        let done = Frame { op: 0, count: 0, below: DONE, extent, family: DONE };
        Self { frames: vec![done], ids: FxHashMap::default() }
    }

    pub fn push(&mut self, program: &Program, op: OpId, count: usize, below: StackId) -> StackId {
        let fresh = self.frames.len();
        let id = *self.ids.entry((op, count, below)).or_insert(fresh);
        if id == fresh {
            let Frame { extent: rest, family, .. } = self.frames[below];
            let extent = program.extent(op, count).then(rest);
            self.frames.push(Frame { op, count, below, extent, family: id });
            let needed = match program.ops[op] {
                Op::Repeat { min, .. } => count.min(min),
                _ => count,
            };
            if needed != count || family != below {
                self.frames[id].family = self.push(program, op, needed, family);
            }
        }
        id
    }

    /// Whether `first` accepts all that `second` does, by having as many spare rounds everywhere.
    pub fn subsumes(&self, mut first: StackId, mut second: StackId) -> bool {
        while first != second {
            let (one, other) = (&self.frames[first], &self.frames[second]);
            if one.family != other.family || one.count > other.count {
                return false;
            }
            (first, second) = (one.below, other.below);
        }
        true
    }
}

//! The limit on the work for one question.

use crate::stack::checkpoint;

/// The steps between two checkpoints.
const STRIDE: usize = 4_096;

/// The parts of a goal from which it gets less than the whole budget, and from which it gets none.
const SMALL_GOAL: usize = 2_000;
const LARGEST_GOAL: usize = 200_000;

/// There may be an answer, but none was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GaveUp;

/// The steps that are left.
#[derive(Clone, Copy)]
pub(super) struct Budget(usize);

impl Budget {
    /// For a first try, after which the search by bounds has its turn.
    pub const BRIEF: Budget = Budget(8_000);
    pub const FULL: Budget = Budget(400_000);

    /// Each step may walk the whole goal, so a large one gets fewer, and a huge one none.
    pub fn for_goal(self, size: impl FnOnce(usize) -> usize) -> Result<Budget, GaveUp> {
        let size = size(LARGEST_GOAL);
        (size < LARGEST_GOAL).then_some(Budget(self.0 / (1 + size / SMALL_GOAL))).ok_or(GaveUp)
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        if self.0 % STRIDE < steps {
            checkpoint();
        }
        self.0 = self.0.checked_sub(steps).ok_or(GaveUp)?;
        Ok(())
    }
}

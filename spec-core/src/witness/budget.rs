//! The limit on the work for one question.

/// The steps that one question may take.
const STEP_BUDGET: usize = 400_000;

/// There may be an answer, but none was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct GaveUp;

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > STEP_BUDGET { Err(GaveUp) } else { Ok(()) }
    }
}

//! The limit on the work for one question.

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

    pub fn spend(&mut self, steps: usize) -> Result<(), GaveUp> {
        self.0 = self.0.checked_sub(steps).ok_or(GaveUp)?;
        Ok(())
    }
}

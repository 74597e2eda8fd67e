//! How long a search may go on.

use std::time::Instant;

use super::meter::POLL_INTERVAL;

pub(super) struct Budget<'a> {
    steps: u64,
    deadline: Option<Instant>,
    is_called_off: &'a dyn Fn() -> bool,
    until_poll: u64,
}

impl<'a> Budget<'a> {
    pub fn new(steps: u64, deadline: Option<Instant>, is_called_off: &'a dyn Fn() -> bool) -> Self {
        Budget { steps, deadline, is_called_off, until_poll: 0 }
    }

    /// Returns whether the search may go on.
    pub fn spend(&mut self, steps: u64) -> bool {
        self.steps = self.steps.saturating_sub(steps);
        self.until_poll = self.until_poll.saturating_sub(steps);
        if self.until_poll == 0 {
            self.until_poll = POLL_INTERVAL;
            if (self.is_called_off)() || self.deadline.is_some_and(|end| Instant::now() >= end) {
                self.steps = 0;
            }
        }
        self.steps > 0
    }
}

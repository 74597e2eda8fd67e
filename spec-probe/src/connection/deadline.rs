//! Waiting that ends at a time limit, or when the user says so.

use std::time::{Duration, Instant};

use casewise::Monitor;

use super::CallError;

/// How often a monitor is asked while nothing happens. A reply ends the wait at once.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Deadline<'a> {
    start: Instant,
    pub timeout: Duration,
    monitor: &'a dyn Monitor,
}

impl<'a> Deadline<'a> {
    pub fn after(timeout: Duration, monitor: &'a dyn Monitor) -> Deadline<'a> {
        Deadline { start: Instant::now(), timeout, monitor }
    }

    /// The time that is left, if there is any.
    pub fn remaining(&self) -> Result<Duration, CallError> {
        if self.monitor.should_stop() {
            return Err(CallError::Cancelled);
        }
        self.timeout.checked_sub(self.start.elapsed()).ok_or(CallError::Timeout)
    }

    pub async fn limit<T>(
        &self,
        work: impl Future<Output = Result<T, CallError>>,
    ) -> Result<T, CallError> {
        let mut work = std::pin::pin!(work);
        loop {
            if let Ok(result) = tokio::time::timeout(self.remaining()?.min(TICK), &mut work).await {
                return result;
            }
        }
    }
}

//! When to try a failed request again.

use std::io::ErrorKind;
use std::time::Duration;

/// No wait is longer.
pub const LONGEST: Duration = Duration::from_secs(60);

/// How long to wait, if trying again may help. Each wait is `growth` times the last.
pub fn next_wait(error: ErrorKind, last: Duration, growth: f64) -> Option<Duration> {
    match error {
        ErrorKind::Interrupted => Some(Duration::ZERO),
        ErrorKind::TimedOut | ErrorKind::ConnectionReset => {
            let wait = Duration::try_from_secs_f64(last.as_secs_f64() * growth);
            Some(wait.unwrap_or(LONGEST).min(LONGEST))
        }
        _ => None,
    }
}

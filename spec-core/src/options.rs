//! What a caller may choose about generation.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Error;
use crate::value::Value;

/// The highest strength short of every combination.
pub(crate) const MAX_STRENGTH: u8 = 6;

/// About 15 seconds of unoptimised work. A step is one look at one combination, or its like.
pub(crate) const MACRO_STEP_LIMIT: u64 = 500_000_000;

/// Settings for [`Spec::generate`](crate::Spec::generate).
///
/// What is left unset comes from the lock, then from the spec, then from the defaults.
///
/// ```
/// use casewise::{Negatives, Options, Strength};
///
/// let options = Options::default().strength(Strength::Of(3)).negatives(Negatives::None).seed(7);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) choices: Choices,
    pub(crate) max_cases: Option<usize>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) threads: Option<usize>,
    pub(crate) step_limit: Option<u64>,
    /// The lock is about to be checked or written, so a stale one needs no warning.
    pub(crate) expects_stale_lock: bool,
    pub(crate) writes_lock: bool,
    pub(crate) is_pairwise_by_default: bool,
    pub(crate) monitor: Option<Arc<dyn Monitor>>,
    pub(crate) earlier: Arc<[EarlierCase]>,
}

/// A case of the test file that is about to be replaced.
#[derive(Debug, Clone)]
pub(crate) struct EarlierCase {
    pub id: String,
    pub inputs: Value,
    /// The spec had stopped giving it by then.
    pub is_leftover: bool,
    /// The runner has a snapshot of it.
    pub is_recorded: bool,
}

/// The settings that decide which cases there are. A spec and a lock hold them too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Choices {
    pub strength: Option<Strength>,
    pub negatives: Option<Negatives>,
    pub effort: Option<Effort>,
    pub seed: Option<u64>,
}

impl Choices {
    /// Each with its key, as a spec writes it.
    pub fn entries(self) -> [(&'static str, Option<Value>); 4] {
        [
            ("strength", self.strength.map(Strength::to_value)),
            ("negatives", self.negatives.map(|word| Value::text(word.as_str()))),
            ("effort", self.effort.map(|word| Value::text(word.as_str()))),
            ("seed", self.seed.map(Value::number)),
        ]
    }

    pub fn or(self, fallback: Choices) -> Choices {
        Choices {
            strength: self.strength.or(fallback.strength),
            negatives: self.negatives.or(fallback.negatives),
            effort: self.effort.or(fallback.effort),
            seed: self.seed.or(fallback.seed),
        }
    }
}

impl Options {
    /// Sets how many columns' values must meet in a case.
    pub fn strength(mut self, strength: Strength) -> Self {
        self.choices.strength = Some(strength);
        self
    }

    /// Sets how invalid values are combined.
    pub fn negatives(mut self, negatives: Negatives) -> Self {
        self.choices.negatives = Some(negatives);
        self
    }

    /// Sets how hard to search for a small suite.
    pub fn effort(mut self, effort: Effort) -> Self {
        self.choices.effort = Some(effort);
        self
    }

    /// Picks another suite with the same coverage.
    pub fn seed(mut self, seed: u64) -> Self {
        self.choices.seed = Some(seed);
        self
    }

    /// Keeps only the cases that cover most, best first, after those of the spec's `include`.
    pub fn max_cases(mut self, most: usize) -> Self {
        self.max_cases = Some(most.max(1));
        self
    }

    /// Searches for this long instead of a fixed number of steps, so runs may differ.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Caps the threads, which never change the result. The default is every core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads.max(1));
        self
    }

    /// Asks the monitor whether to stop.
    pub(crate) fn stop_signal(&self) -> impl Fn() -> bool + Send + Sync + 'static {
        let monitor = self.monitor.clone();
        move || monitor.as_deref().is_some_and(Monitor::should_stop)
    }

    /// Reports progress to `monitor`, which may also end the search early.
    pub fn monitor(mut self, monitor: Arc<dyn Monitor>) -> Self {
        self.monitor = Some(monitor);
        self
    }

    /// Says that the lock is about to be checked, so a stale one needs no warning.
    #[doc(hidden)]
    pub fn for_check(mut self) -> Self {
        self.expects_stale_lock = true;
        self
    }

    /// Says that the lock is about to be written, so it gains the telling values that it lacks.
    #[doc(hidden)]
    pub fn for_lock(mut self) -> Self {
        self.writes_lock = true;
        self.for_check()
    }

    /// Refuses a long search. For the macro, which runs unoptimised.
    #[doc(hidden)]
    pub fn for_macro(mut self) -> Self {
        self.step_limit = Some(MACRO_STEP_LIMIT);
        self
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("choices", &self.choices)
            .field("max_cases", &self.max_cases)
            .field("time_limit", &self.time_limit)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

/// Cancels a search. It may be asked from any thread.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// struct Cancelled(AtomicBool);
///
/// impl casewise::Monitor for Cancelled {
///     fn should_stop(&self) -> bool {
///         self.0.load(Ordering::Relaxed)
///     }
/// }
///
/// let cancelled = Arc::new(Cancelled(false.into()));
/// let options = casewise::Options::default().monitor(cancelled.clone());
/// ```
pub trait Monitor: Send + Sync {
    /// One search found `cases` rows, and none with its seed rows has fewer than `lower_bound`.
    #[doc(hidden)]
    fn improved(&self, cases: usize, lower_bound: usize) {
        let _ = (cases, lower_bound);
    }

    /// A stage before the search for rows has begun. `doing` is like "finding boundaries".
    #[doc(hidden)]
    fn began(&self, doing: &'static str) {
        let _ = doing;
    }

    /// Return `true` to end the search with the best complete suite so far, or with an error if
    /// there is none yet. From then on it must go on returning `true`.
    fn should_stop(&self) -> bool {
        false
    }
}

/// How many columns' values must meet in a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strength {
    /// Every combination of values in this many columns, from 1 to 6. Two is pairwise.
    Of(u8),
    /// Every combination of all the columns.
    All,
}

impl Strength {
    /// As a spec writes it.
    pub(crate) fn to_value(self) -> Value {
        match self {
            Strength::Of(count) => Value::number(count),
            Strength::All => Value::text("all"),
        }
    }

    /// `usize::MAX` for every combination.
    pub(crate) fn count(self) -> usize {
        match self {
            Strength::Of(count) => count.into(),
            Strength::All => usize::MAX,
        }
    }
}

impl FromStr for Strength {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.parse() {
            Ok(number @ 1..=MAX_STRENGTH) => Ok(Strength::Of(number)),
            _ if text == "all" => Ok(Strength::All),
            _ => Err(Error::plain(
                format!("`{text}` is not a strength"),
                format!("use a number from 1 to {MAX_STRENGTH}, or `all`"),
            )),
        }
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strength::Of(number) => write!(f, "{number}"),
            Strength::All => f.write_str("all"),
        }
    }
}

keywords! {
    /// How invalid values are combined.
    pub enum Negatives("a kind of negatives") {
        /// No invalid values. A rule is still broken once.
        None = "none",
        /// One case for each invalid value.
        Single = "single",
        /// Each invalid value meets every valid value of the other columns.
        Pairwise = "pairwise",
        /// Every combination, with several faults at once too.
        All = "all",
    }
}

keywords! {
    /// How hard to search for a small suite. Coverage is complete at every effort.
    pub enum Effort("an effort") {
        /// Build a suite and stop.
        Fast = "fast",
        /// Shrink it for a moment. This is the default.
        Normal = "normal",
        /// Shrink it for some seconds, on every core.
        Max = "max",
    }
}

//! The flags that steer the search, and the parsers of their values.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use casewise::{Effort, Error, Negatives, Options, Strength};
use clap::Args;

#[derive(Args)]
#[command(next_help_heading = "Cases (unset flags come from the lock, then from the spec)")]
pub struct Search {
    /// How many columns' values must meet in a case: 1 to 6, or all
    #[arg(long, value_name = "N", value_parser = word::<Strength>)]
    strength: Option<Strength>,

    /// How invalid values are combined: none, single, pairwise or all
    #[arg(long, value_name = "KIND", value_parser = word::<Negatives>)]
    negatives: Option<Negatives>,

    /// How hard to search for a small suite: fast, normal or max
    #[arg(long, value_parser = word::<Effort>)]
    effort: Option<Effort>,

    /// Search for this long, so runs may differ; without --effort it means max
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,

    /// Pick another suite with the same coverage
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Use at most this many threads, which never changes the result
    #[arg(long, value_name = "N", value_parser = count)]
    threads: Option<NonZeroUsize>,
}

impl Search {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        if let Some(strength) = self.strength {
            options = options.strength(strength);
        }
        if let Some(negatives) = self.negatives {
            options = options.negatives(negatives);
        }
        if let Some(limit) = self.seconds {
            options = options.time_limit(limit).effort(Effort::Max);
        }
        if let Some(effort) = self.effort {
            options = options.effort(effort);
        }
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        if let Some(threads) = self.threads {
            options = options.threads(threads.get());
        }
        options
    }
}

/// Parses one of the library's words. Only the hint is kept, as clap names the bad value itself.
pub fn word<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Error| {
        error.diagnostics().iter().map(|diagnostic| diagnostic.hint()).collect()
    })
}

pub fn count(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "use a whole number, from 1")
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    /// A year, which no clock overflows on.
    const MOST: f64 = 365.0 * 24.0 * 3600.0;
    match text.parse() {
        Ok(seconds @ 0.0..=MOST) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("use a number of seconds from 0 to {MOST}, such as 10 or 0.5")),
    }
}

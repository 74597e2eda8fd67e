//! The valid cases as a matrix for GitHub Actions, on one line so that a step can output it.

use crate::error::Error;
use crate::suite::Suite;
use crate::value::Value;

/// The most that GitHub runs of one matrix.
const MOST_JOBS: usize = 256;

pub(super) fn emit(suite: &Suite) -> Result<String, Error> {
    let valid = suite.cases().iter().filter(|case| case.is_valid());
    let jobs: Vec<Value> = valid.map(|case| case.inputs().clone()).collect();
    if jobs.len() > MOST_JOBS {
        return Err(Error::plain(
            format!("the matrix has {} jobs, and GitHub runs {MOST_JOBS}", jobs.len()),
            format!("keep the best with `--max-cases {MOST_JOBS}`, or lower `--strength`"),
        ));
    }
    Ok(format!("{}\n", Value::object([("include", Value::Array(jobs))])))
}

/// Whether `old` is a matrix, and `new` has all its jobs. A matrix has no room for a checksum.
#[cfg(feature = "_output")]
pub(crate) fn keeps_jobs(old: &str, new: &str) -> bool {
    let jobs = |text: &str| match text.parse::<Value>().ok()?.entries() {
        [(key, Value::Array(jobs))] if key == "include" => Some(jobs.clone()),
        _ => None,
    };
    jobs(old).zip(jobs(new)).is_some_and(|(old, new)| old.iter().all(|job| new.contains(job)))
}

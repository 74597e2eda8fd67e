//! Gathers the failures that have one cause.

use indexmap::IndexMap;

use crate::{Outcome, TestResult};

/// How emitted tests say that their subject crashed.
const CRASHES: [&str; 3] = ["the application failed", "make the server fail", "crashed"];

impl TestResult {
    /// The first line of the exception that ended the test, or of the reason to skip it.
    pub fn headline(&self) -> &str {
        let lines: Vec<_> = self.error.as_deref().unwrap_or_default().lines().collect();
        let first = lines.first().copied().unwrap_or_default();
        // In a traceback, pytest marks the lines of each exception with an E.
        let is_marked = |line: &str| line.starts_with("E   ");
        let raised = lines.windows(2).rfind(|pair| !is_marked(pair[0]) && is_marked(pair[1]));
        first.strip_prefix("Failed: ").or(raised.map(|pair| pair[1][1..].trim())).unwrap_or(first)
    }

    /// Whether its headline says that the subject crashed.
    pub fn is_crash(&self) -> bool {
        let headline = self.headline().to_lowercase();
        CRASHES.iter().any(|words| headline.contains(words))
    }
}

/// The tests with this outcome, in groups that have one key. Crashes come first, and in a group the
/// test with the shortest error, which shows the smallest input.
pub fn by_cause(
    tests: &[TestResult],
    outcome: Outcome,
    key: impl Fn(&TestResult) -> String,
) -> Vec<Vec<&TestResult>> {
    let mut by_key = IndexMap::<_, Vec<_>>::new();
    for test in tests.iter().filter(|test| test.outcome == outcome) {
        by_key.entry(key(test)).or_default().push(test);
    }
    let mut groups: Vec<_> = by_key.into_values().collect();
    for group in &mut groups {
        group.sort_by_key(|test| test.error.as_ref().map(String::len));
    }
    groups.sort_by_cached_key(|group| !group[0].is_crash());
    groups
}

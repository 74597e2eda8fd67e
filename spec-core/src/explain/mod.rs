//! From test results to the values that cause the failures.

mod causes;
mod evidence;
#[cfg(feature = "_output")]
pub(crate) mod pairs;
mod possible;
mod results;
mod separate;
mod strata;
mod weigh;
mod wording;

use std::fmt;

use causes::{Doubt, Finding};
use separate::Separator;
use strata::Strata;

use crate::error::{Diagnostic, Error};
use crate::stack::with_room;
use crate::suite::Suite;

/// The most cases in one follow-up.
const MOST_FOLLOW_UPS: usize = 20;

/// The smallest sets of values that account for the failures of a suite's tests.
///
/// `Display` is a report for people.
pub struct Explanation {
    strata: Strata,
    findings: Vec<Finding>,
    doubts: Vec<Doubt>,
    warnings: Vec<Diagnostic>,
}

impl Suite {
    /// Explains the results of this suite's tests, each given as its name and whether it passed.
    ///
    /// A name must have its case's id in it. An id that matches no case is an error, unless it is
    /// in a file or module of emitted tests in which none matches.
    ///
    /// ```
    /// let spec = casewise::Spec::from_str("zone: home, eu\nexpress: yes, no")?;
    /// let suite = spec.generate(&Default::default())?;
    /// let passes = |case: &casewise::Case| case.inputs().get("zone").unwrap().as_str() != Some("eu");
    /// let explanation = suite.explain(suite.cases().iter().map(|case| (case.id(), passes(case))))?;
    /// assert!(explanation.to_string().contains("both failures have zone = eu"));
    /// # Ok::<(), casewise::Error>(())
    /// ```
    pub fn explain(
        &self,
        results: impl IntoIterator<Item = (impl AsRef<str>, bool)>,
    ) -> Result<Explanation, Error> {
        let results: Vec<_> = results.into_iter().collect();
        let results = results.iter().map(|(name, has_passed)| (name.as_ref(), *has_passed));
        let (suite, earlier) = self.with_earlier_cases();
        let (passed, warnings) = results::assign(&suite, results)?;
        let passed = passed.into_iter().zip(earlier).map(|(now, before)| now.or(before)).collect();
        Ok(with_room(|| {
            let strata = Strata::new(suite, passed);
            let (findings, doubts) = causes::find(&strata);
            Explanation { strata, findings, doubts, warnings }
        }))
    }
}

impl Explanation {
    /// Whether other sets of values account for the failures about as well.
    pub fn is_ambiguous(&self) -> bool {
        self.findings.iter().any(|finding| !finding.suspect.is_sure())
    }

    /// What was odd about the results.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// At most 20 cases whose results will tell the candidates apart, or confirm the causes.
    ///
    /// It has none if there is no doubt, or if the spec allows no case that would help. It keeps
    /// the results so far, and its [`explain`](Suite::explain) adds the new ones to them.
    pub fn follow_up(&self) -> Result<Suite, Error> {
        with_room(|| {
            let mut inputs = Vec::new();
            for Doubt { faults, evidence, suspects } in &self.doubts {
                let moves = self.strata.moves(evidence);
                let allows = |row: &_| self.strata.inputs(row, faults).is_some();
                let rows = Separator::new(evidence, suspects, &moves, &allows)
                    .rows(MOST_FOLLOW_UPS - inputs.len());
                inputs.extend(rows.iter().filter_map(|row| self.strata.inputs(row, faults)));
            }
            self.strata.suite.follow_up(inputs, &self.strata.passed)
        })
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

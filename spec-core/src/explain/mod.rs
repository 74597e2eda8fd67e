//! From test results to the values that cause the failures.
//!
//! 1. `results` picks the spec's tests out of a run, and keeps each subject's apart.
//! 2. `strata` sorts the cases by their faults. Only cases with the same faults are compared, and
//!    those of one *stratum* are its `evidence`.
//! 3. `conditions` lists what may be said of each column, such as `zone = eu` or `days above 3`.
//! 4. `candidates` finds the sets of conditions that some failures meet, and no passing case. Those
//!    that the very same failures meet are one *class*.
//! 5. `accounts` finds the sets of classes that together cover every failure.
//! 6. `weigh` gives each candidate its chance, which makes it a *suspect*. One that is far likelier
//!    than its rivals is *settled*.
//! 7. `causes` keeps the suspects that are worth naming as *findings*, and `wording` reports them.
//!
//! Where doubt remains, `follow_up` chooses the cases that would remove it.

mod accounts;
mod candidates;
mod causes;
mod conditions;
mod evidence;
mod follow_up;
mod interpolate;
mod names;
#[cfg(feature = "_output")]
mod pairs;
mod phrases;
mod possible;
mod results;
mod separate;
mod sequence;
mod sorts;
mod strata;
mod weigh;
mod wording;

use std::fmt;
use std::sync::Arc;

use causes::{Finding, Unresolved};
use itertools::Itertools;
#[cfg(feature = "_output")]
pub use pairs::{PairState, Pairs, pairs};
pub use results::{FileReader, Reported};
use sequence::Sequence;
use strata::Strata;

use crate::error::{Diagnostic, Error};
use crate::stack::with_room;
use crate::suite::Suite;

/// The most cases in one follow-up.
const MOST_FOLLOW_UPS: usize = 20;

/// The values, classes and ranges of values that account for the failures of a suite's tests.
///
/// `Display` is a report for people.
pub struct Explanation {
    suite: Arc<Suite>,
    /// At least one.
    groups: Vec<Group>,
    warnings: Vec<Diagnostic>,
}

/// The explanation of one subject's results.
struct Group {
    title: String,
    strata: Strata,
    /// The cases that both passed and failed.
    flaky: Vec<usize>,
    /// The failures that order or repetition explains. They count for no value.
    sequence: Option<Sequence>,
    findings: Vec<Finding>,
    unresolved: Vec<Unresolved>,
}

impl Suite {
    /// Explains the results of this suite's tests, each given as its name and whether it passed.
    ///
    /// A name must have its case's id in it. The rest of the name says which file, module or
    /// `describe` block the test is in. Those of another spec are left out, and if several remain,
    /// each is explained on its own. An id that matches no case is an error in this spec's tests.
    ///
    /// ```
    /// let spec = casewise::Spec::from_str("zone: home, eu\nexpress: yes, no")?;
    /// let suite = spec.generate(&Default::default())?;
    /// let passes = |case: &casewise::Case| case.inputs().get("zone").unwrap().as_str() != Some("eu");
    /// let explanation = suite.explain(suite.cases().iter().map(|case| (case.id(), passes(case))))?;
    /// assert!(explanation.to_string().contains("both failures have zone = eu"));
    /// # Ok::<(), casewise::Error>(())
    /// ```
    #[cfg(feature = "explain")]
    pub fn explain(
        &self,
        results: impl IntoIterator<Item = (impl AsRef<str>, bool)>,
    ) -> Result<Explanation, Error> {
        let results: Vec<_> = results.into_iter().collect();
        let reported = results.iter().map(|(name, has_passed)| Reported {
            name: name.as_ref(),
            passed: Some(*has_passed),
            message: "",
        });
        explain(self, &reported.collect_vec(), &|_, _| None, false)
    }
}

/// Like [`Suite::explain`], with the tests' messages and files to say which spec each is of.
/// They are in the order in which they ran, which may itself explain their failures.
pub fn explain_run(
    suite: &Suite,
    reported: &[Reported],
    read_file: FileReader,
) -> Result<Explanation, Error> {
    explain(suite, reported, read_file, true)
}

fn explain(
    suite: &Suite,
    reported: &[Reported],
    read_file: FileReader,
    is_in_order: bool,
) -> Result<Explanation, Error> {
    let (suite, earlier) = suite.with_earlier_cases();
    let suite = Arc::new(suite);
    let (all, warnings) = results::assign(&suite, reported, read_file)?;
    // One subject is the same in both rounds, even if its new tests stand elsewhere.
    let is_one_subject = all.len() == 1 && earlier.iter().flatten().map(|it| &it.0).all_equal();
    let mut groups = Vec::new();
    for results::Results { title, mut passed, flaky, turns } in all {
        for (at, before) in earlier.iter().enumerate().filter(|(at, _)| !flaky.contains(at)) {
            let own = before.iter().find(|(other, _)| is_one_subject || *other == title);
            passed[at] = passed[at].or(own.map(|it| it.1));
        }
        groups.push(with_room(|| {
            let mut strata = Strata::new(suite.clone(), passed.clone());
            let (mut findings, mut unresolved) = causes::find(&strata);
            let sequence = Sequence::find(&strata, &turns, &findings).filter(|_| is_in_order);
            if let Some(sequence) = &sequence {
                sequence.failed.iter().for_each(|&at| passed[at] = None);
                strata = Strata::new(suite.clone(), passed);
                (findings, unresolved) = causes::find(&strata);
            }
            Group { title, strata, flaky, sequence, findings, unresolved }
        }));
    }
    Ok(Explanation { suite, groups, warnings })
}

impl Group {
    fn is_ambiguous(&self) -> bool {
        self.findings.iter().any(|finding| !finding.suspect.is_settled())
    }
}

impl Explanation {
    /// Whether other causes account for the failures about as well.
    pub fn is_ambiguous(&self) -> bool {
        self.groups.iter().any(Group::is_ambiguous)
    }

    /// What was odd about the results.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// At most 20 cases whose results will tell the candidates apart, confirm the causes, or show
    /// where a range of failing values ends.
    ///
    /// It has none if there is no doubt, or if the spec allows no case that would help. It keeps
    /// the results so far, and its [`explain`](Suite::explain) adds the new ones to them.
    pub fn follow_up(&self) -> Result<Suite, Error> {
        with_room(|| {
            let failing = self.groups.iter().filter(|it| !it.findings.is_empty()).collect_vec();
            let mut inputs = Vec::new();
            for (at, group) in failing.iter().enumerate() {
                let room = (MOST_FOLLOW_UPS - inputs.len()).div_ceil(failing.len() - at);
                inputs.extend(group.follow_up(room));
            }
            let results_of = |case: usize| {
                let result = |it: &Group| Some((it.title.clone(), it.strata.passed[case]?));
                self.groups.iter().filter_map(result).collect()
            };
            let results = (0..self.suite.cases().len()).map(results_of).collect();
            self.suite.follow_up(inputs.into_iter().unique().collect(), results)
        })
    }
}

impl fmt::Debug for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

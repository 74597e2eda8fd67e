//! Matches test results to cases, by the ids in the tests' names.

use std::collections::HashMap;

use crate::error::{Diagnostic, Error, Note};
use crate::suite::Suite;

const HASH_DIGITS: usize = 12;

/// Whether each case passed, if it has a result, and the warnings on the way.
pub(super) fn assign<'a>(
    suite: &Suite,
    results: impl IntoIterator<Item = (&'a str, bool)>,
) -> Result<(Vec<Option<bool>>, Vec<Diagnostic>), Error> {
    let cases = suite.cases();
    let by_hash: HashMap<&str, usize> =
        cases.iter().enumerate().filter_map(|(at, case)| Some((hash_of(case.id())?, at))).collect();
    let mut passed = vec![None; cases.len()];
    let (mut unknown, mut failed_without_id, mut wavering) = (Vec::new(), Vec::new(), Vec::new());
    for (name, has_passed) in results {
        // An id is one word, in any framework's name for a test.
        let words = || name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        match words().find_map(|word| by_hash.get(hash_of(word).unwrap_or(word))) {
            Some(&at) => {
                wavering.extend((passed[at] == Some(!has_passed)).then(|| cases[at].id()));
                passed[at] = Some(has_passed && passed[at] != Some(false));
            }
            None => match words().find(|word| hash_of(word).is_some()) {
                Some(id) => unknown.push(id),
                None => failed_without_id.extend((!has_passed).then_some(name)),
            },
        }
    }
    if !unknown.is_empty() {
        let hint = "the tests were written from other cases: give those as `cases`, which `generate -f json` \
                    writes with the same options; or, if they belong to another spec, choose this one's by \
                    name with `tests`";
        return Err(Error::plain(
            format!("no case of {} has the id {}", suite.name(), some(&unknown)),
            hint,
        ));
    }
    if passed.iter().all(Option::is_none) {
        let message =
            format!("no test that ran has the id of a case of {} in its name", suite.name());
        return Err(Error::plain(
            message,
            match failed_without_id.as_slice() {
                [] => "give the results of tests that Casewise wrote from this spec".to_owned(),
                names => format!("they may not have started: see the error of {}", some(names)),
            },
        ));
    }

    // Such a test is expected to fail, so its result says the opposite of the others', or nothing.
    let known = cases.iter().zip(&mut passed).filter(|(case, _)| case.known().is_some());
    let mended: Vec<_> = known
        .filter_map(|(case, passed)| (passed.take() == Some(false)).then(|| case.id()))
        .collect();
    let warnings = [
        (failed_without_id, "failed, but has no case's id", "its failure is not explained here"),
        (wavering, "both passed and failed", "it counts as failed; is the test flaky?"),
        (
            mended,
            "is marked as a known bug, but its test failed",
            "if the bug is mended, remove it from `known`",
        ),
    ];
    let warnings =
        warnings.into_iter().filter(|(names, ..)| !names.is_empty()).map(|(names, what, hint)| {
            Note::unplaced(format!("{} {what}", some(&names)), hint)
                .into_warning()
                .locate(&suite.model.source)
        });
    Ok((passed, warnings.collect()))
}

fn hash_of(id: &str) -> Option<&str> {
    let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    let (_, hash) = id.rsplit_once('_')?;
    (hash.len() == HASH_DIGITS && hash.bytes().all(is_digit)).then_some(hash)
}

fn some(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{only}`"),
        [first, rest @ ..] => format!("`{first}` (and {} more)", rest.len()),
    }
}

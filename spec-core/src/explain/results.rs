//! Matches test results to cases, by the ids in the tests' names.

use std::collections::{HashMap, HashSet};

use crate::error::{Diagnostic, Error, Note};
use crate::suite::Suite;

const HASH_DIGITS: usize = 12;

/// In the name of an emitted test, what comes before one of these is the same for a whole spec.
const KINDS: [&str; 6] = ["accepts", "rejects", "test_accepts", "test_rejects", "valid", "invalid"];

/// Whether each case passed, if it has a result, and the warnings on the way.
pub(super) fn assign<'a>(
    suite: &Suite,
    results: impl Iterator<Item = (&'a str, bool)> + Clone,
) -> Result<(Vec<Option<bool>>, Vec<Diagnostic>), Error> {
    let cases = suite.cases();
    let by_hash: HashMap<&str, usize> =
        cases.iter().enumerate().filter_map(|(at, case)| Some((hash_of(case.id())?, at))).collect();
    let mut passed = vec![None; cases.len()];
    let (mut unknown, mut failed_without_id, mut wavering) = (Vec::new(), Vec::new(), Vec::new());
    let mut homes = HashSet::new();
    let is_shared = results.clone().any(|(name, _)| operation(name) == Some(suite.name()));
    for (name, has_passed) in results {
        // Another operation may have a case with the same inputs, and so the same hash.
        if is_shared && operation(name).is_some_and(|other| other != suite.name()) {
            continue;
        }
        match words(name).find_map(|word| by_hash.get(hash_of(word).unwrap_or(word))) {
            Some(&at) => {
                homes.extend(home(name));
                wavering.extend((passed[at] == Some(!has_passed)).then(|| cases[at].id()));
                passed[at] = Some(has_passed && passed[at] != Some(false));
            }
            None => match words(name).find(|word| hash_of(word).is_some()) {
                Some(id) => unknown.push((id, home(name), has_passed)),
                None => failed_without_id.extend((!has_passed).then_some(name)),
            },
        }
    }
    // Tests that stand apart from all of this spec's are another spec's.
    let (mut strays, mut foreign_failures) = (Vec::new(), Vec::new());
    for (id, home, has_passed) in unknown {
        if homes.is_empty() || home.is_none_or(|home| homes.contains(home)) {
            strays.push(id);
        } else if !has_passed {
            foreign_failures.push(id);
        }
    }
    if !strays.is_empty() {
        let hint = if passed.iter().all(Option::is_none) {
            "none of these results is from this spec's tests: run those, or name the spec of these"
        } else {
            "if the spec has changed since, generate and run the tests again; if they were \
             written with `--extend` or other flags and no lock, give their cases with \
             `--cases FILE`; `--tests TEXT` keeps the tests whose names contain the text"
        };
        return Err(Error::plain(
            format!("no case of {} has the id {}", suite.name(), some(&strays)),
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
        (foreign_failures, "failed, but is a case of another spec", "explain it with that spec"),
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

/// An id is one word, in any framework's name for a test.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
}

/// The start of an emitted test's name, which says where it stands: its file, module or group.
fn home(name: &str) -> Option<&str> {
    let kind = words(name).find(|word| KINDS.contains(word))?;
    Some(&name[..kind.as_ptr().addr() - name.as_ptr().addr()])
}

/// In a pytest file of several operations, a test is named like `test_accepts[OPERATION-ID]`.
fn operation(name: &str) -> Option<&str> {
    let (_, label) = name.split_once("test_accepts[").or(name.split_once("test_rejects["))?;
    Some(label.rsplit_once('-')?.0)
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

#[cfg(test)]
mod tests {
    use super::home;

    #[test]
    fn a_specs_valid_and_invalid_tests_share_a_home_in_each_framework() {
        let id = "age_17_3fa91c07be52";
        for (start, valid, invalid) in [
            ("t/test_fee.py::", "test_accepts[", "test_rejects["),
            ("fee.test.ts::Fee > ", "accepts: a valid age [", "rejects: too young ["),
            ("shop::fees::", "valid::", "invalid::"),
            ("shop::invalid_fees::", "valid::", "invalid::"),
        ] {
            for kind in [valid, invalid] {
                assert_eq!(home(&format!("{start}{kind}{id}")), Some(start));
            }
        }
        assert_eq!(home(id), None);
    }
}

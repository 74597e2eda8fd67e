//! Invalid strings that are one small step from a valid one, so that widening a limit fails a test.

use itertools::Itertools;

use super::alphabet::is_plain;
use super::mutations::{Priority, mutations};
use super::probe::{Prober, places, quote};
use super::query::{MODEST_BUDGET, Query};
use super::{MAX_TESTED_LENGTH, Sample, Shape, TextFault, lengths};

const MAX_ATTEMPTS: usize = 48;
const MAX_SEARCHES: usize = 16;

/// A mutation is tried only while the pattern has fewer near misses than this.
fn room(priority: Priority) -> usize {
    match priority {
        Priority::Rule | Priority::Count => 16,
        Priority::Part => 12,
        Priority::Detail => 10,
        Priority::Letter => 5,
    }
}

/// Strings whose only fault is that they fail the pattern with this index.
pub(super) fn of_pattern(shape: &Shape, index: usize, ordinary: &str) -> Vec<Sample> {
    let pattern = &shape.patterns[index];
    let mut query = Query::valid(shape);
    query.demands[index].1 = false;
    let mut searches = MAX_SEARCHES;
    if shape.format.is_some() {
        // Most mutations break the format too, and a search would only confirm it.
        (query.budget, searches) = (MODEST_BUDGET, 0);
    }
    let places = places(pattern.root());
    let mut prober = Prober::new(&query, pattern, ordinary, searches);
    let mut samples: Vec<Sample> = Vec::new();
    for mutation in mutations(pattern, &places).into_iter().take(MAX_ATTEMPTS) {
        if samples.len() < room(mutation.priority)
            && let Some(text) = prober.force(mutation.place, &mutation.replacement)
            && samples.iter().all(|sample| sample.text != text)
        {
            samples.push(Sample::new(text, mutation.reason));
        }
    }
    if samples.is_empty() {
        // What is left may be a rule against white space, which the mutations avoid.
        let padded = [
            (format!(" {ordinary}"), "starts with a space"),
            (format!("{ordinary} "), "ends with a space"),
            (format!("{ordinary}\n{ordinary}"), "has a line break"),
        ];
        let padded = padded.into_iter().filter(|(text, _)| query.admits(text));
        samples.extend(padded.map(|(text, reason)| Sample::new(text, reason)));
    }
    if samples.is_empty() {
        let text = query.ordinary().text().filter(|text| !text.ends_with('\n'));
        let reason = format!("does not match {}", quote(pattern, pattern.root()));
        samples.extend(text.map(|text| Sample::new(text, reason)));
    }
    if samples.is_empty() {
        samples = edits(shape, ordinary, TextFault::Pattern(index));
    }
    samples
}

/// Malformed strings that every validator of the format refuses.
pub(super) fn of_format(shape: &Shape, ordinary: &str) -> Vec<Sample> {
    let Some(format) = shape.format else { return Vec::new() };
    let listed = format.invalid_examples().iter();
    let listed = listed.map(|&(text, reason)| Sample::new(text, reason)).collect_vec();
    let spoiled = format.spoiled(ordinary);
    // A pattern that restates the format, as Zod's do, leaves no string that breaks the format alone.
    let tests: [fn(&[TextFault]) -> bool; 2] = [
        |faults| faults == [TextFault::Format],
        |faults| matches!(faults, [TextFault::Pattern(_), .., TextFault::Format]),
    ];
    let mut choices = tests.into_iter().cartesian_product([(&listed, usize::MAX), (&spoiled, 1)]);
    choices
        .find_map(|(test, (samples, most))| {
            let passing = samples.iter().filter(|sample| test(&shape.faults(&sample.text)));
            Some(passing.take(most).cloned().collect_vec()).filter(|found| !found.is_empty())
        })
        .unwrap_or_default()
}

/// Edits of a valid string that each have exactly one fault.
pub(super) fn by_editing(shape: &Shape, valid: &str) -> Vec<Sample> {
    let below = shape.min_length.and_then(|min| min.checked_sub(1));
    let above = shape.max_length.and_then(|max| max.checked_add(1));
    let mut samples = Vec::new();
    for (length, fault) in [(below, TextFault::TooShort), (above, TextFault::TooLong)] {
        let length = length.filter(|&length| length <= MAX_TESTED_LENGTH + 1);
        let mut texts = length.into_iter().flat_map(|length| lengths::resized(valid, length));
        let text = texts.find(|text| shape.faults(text) == [fault]);
        samples.extend(text.and_then(|text| lengths::labelled(shape, text)));
    }
    let malformed = of_format(shape, valid).into_iter();
    samples.extend(malformed.filter(|sample| shape.faults(&sample.text).len() == 1));
    for index in 0..shape.patterns.len() {
        samples.extend(edits(shape, valid, TextFault::Pattern(index)));
    }
    samples.into_iter().unique_by(|sample| sample.text.clone()).collect()
}

/// For each kind of edit of one character, the first that has just this fault.
fn edits(shape: &Shape, valid: &str, fault: TextFault) -> Vec<Sample> {
    let strangers = || "!x1A".chars();
    let spots =
        || valid.char_indices().take(32).map(|(at, c)| (&valid[..at], &valid[at + c.len_utf8()..]));
    let first = |texts: &mut dyn Iterator<Item = String>, reason| {
        let mut tidy = texts.filter(|text| is_plain(text) || !is_plain(valid));
        tidy.find(|text| shape.faults(text) == [fault]).map(|text| Sample::new(text, reason))
    };
    let before = &mut strangers().map(|c| format!("{c}{valid}"));
    let after = &mut strangers().map(|c| format!("{valid}{c}"));
    let dropped = &mut spots().map(|(head, tail)| format!("{head}{tail}"));
    let changed = &mut strangers().flat_map(|c| spots().map(move |(a, b)| format!("{a}{c}{b}")));
    let found = [
        first(before, "has an extra character at its start, and fails the pattern"),
        first(after, "has an extra character at its end, and fails the pattern"),
        first(dropped, "lacks a character that the pattern asks for"),
        first(changed, "has a character that the pattern does not allow there"),
    ];
    found.into_iter().flatten().collect()
}

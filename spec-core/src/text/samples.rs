//! Makes up strings for a shape: those that test it, and those that a condition calls for.

use itertools::Itertools;

use super::query::Query;
use super::{
    Found, MAX_TESTED_LENGTH, Pattern, Sample, Shape, distinct, lengths, near_misses, variety,
};

impl Shape {
    /// The values to test, valid and invalid, without repeats. The first is the ordinary valid one.
    ///
    /// An invalid value has one fault, with two exceptions. Where the patterns refuse every malformed
    /// example of the format, those examples break both. And where no search settles whether a length
    /// limit can be broken alone, its value may break a pattern or the format too.
    ///
    /// The error says that no valid string exists, or that none was found.
    pub fn samples(&self) -> Result<Vec<Sample>, String> {
        all(self)
    }

    /// Edits of a valid string that have exactly one fault, for where [`Self::samples`] fails.
    pub fn near_misses(&self, valid: &str) -> Vec<Sample> {
        near_misses::by_editing(self, valid)
    }

    /// A valid string, of exactly this length if one is given, that also matches (`true`) or fails
    /// (`false`) each extra pattern.
    pub fn find(&self, length: Option<usize>, extra: &[(&Pattern, bool)]) -> Found {
        let mut query = Query::valid(self);
        query.demands.extend(extra);
        match length {
            Some(length) => query.within(length, length).shortest(),
            None => query.ordinary(),
        }
    }

    /// Why the length is worth a test, if it is on a limit or next to one.
    pub fn length_reason(&self, length: usize) -> Option<String> {
        lengths::reason(self, length)
    }

    /// Up to `count` different plain valid strings.
    pub fn distinct(&self, count: usize) -> Vec<String> {
        distinct::strings(self, count)
    }
}

fn all(shape: &Shape) -> Result<Vec<Sample>, String> {
    let query = Query::valid(shape);
    let ordinary = match query.ordinary() {
        Found::Text(text) => text,
        found => return Err(explain(shape, &found)),
    };
    let mut samples = vec![first(shape, &ordinary)];
    let on_limits = lengths::valid(shape).into_iter();
    samples
        .extend(on_limits.filter(|sample| sample.text.chars().count() != ordinary.chars().count()));
    let examples = shape.format.iter().flat_map(|format| format.valid_examples());
    let examples = examples.filter(|example| query.admits(example.0));
    samples.extend(examples.map(|&(text, reason)| Sample::new(text, reason)));
    for pattern in &shape.patterns {
        samples.extend(variety::samples(&query, pattern, &ordinary));
    }

    samples.extend(lengths::invalid(shape, &ordinary));
    samples.extend(near_misses::of_format(shape, &ordinary));
    for index in 0..shape.patterns.len() {
        samples.extend(near_misses::of_pattern(shape, index, &ordinary));
    }
    Ok(samples.into_iter().unique_by(|sample| sample.text.clone()).collect())
}

/// The ordinary string also stands for its length, where that is one to test.
fn first(shape: &Shape, ordinary: &str) -> Sample {
    lengths::labelled(shape, ordinary.to_owned()).unwrap_or_else(|| {
        let reason = match shape.format {
            Some(format) => format.valid_examples()[0].1,
            None if shape.patterns.is_empty() => "is an ordinary string",
            None => "is an ordinary match for the pattern",
        };
        Sample::new(ordinary, reason)
    })
}

fn explain(shape: &Shape, found: &Found) -> String {
    let (min, max) = shape.lengths();
    if min > max {
        return format!("the minimum length {min} is above the maximum {max}");
    }
    let mut limits = Vec::new();
    limits.extend(shape.patterns.iter().map(|p| format!("matches `{}`", p.source())));
    limits.extend(shape.format.map(|format| format!("has the format `{format}`")));
    limits.extend(shape.min_length.map(|min| format!("has a length of at least {min}")));
    limits.extend(shape.max_length.map(|max| format!("has a length of at most {max}")));
    let limits = limits.join(" and ");
    if *found == Found::Impossible {
        format!("no string {limits}")
    } else if Query::valid(shape).lengths().0 > MAX_TESTED_LENGTH {
        format!("a string that {limits} is over the limit of {MAX_TESTED_LENGTH} characters")
    } else {
        format!("could not generate a string that {limits}")
    }
}

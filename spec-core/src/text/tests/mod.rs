//! Tests of the module through its front.

mod formats;
mod matching;
mod properties;
mod samples;

use super::{Pattern, Shape, TextFault};

fn pattern(source: &str) -> Pattern {
    Pattern::parse(source).unwrap_or_else(|problem| panic!("{source}: {problem}"))
}

fn matching(source: &str) -> Shape {
    Shape { patterns: vec![pattern(source)], ..Shape::default() }
}

fn limited(min: usize, max: usize, shape: Shape) -> Shape {
    Shape { min_length: Some(min), max_length: Some(max), ..shape }
}

/// The samples that have exactly these faults.
fn texts_with(shape: &Shape, faults: &[TextFault]) -> Vec<String> {
    let texts = shape.samples().unwrap().into_iter().map(|sample| sample.text);
    texts.filter(|text| shape.faults(text) == faults).collect()
}

fn lengths_with(shape: &Shape, faults: &[TextFault]) -> Vec<usize> {
    let mut lengths: Vec<_> = texts_with(shape, faults).iter().map(|t| t.chars().count()).collect();
    lengths.sort_unstable();
    lengths.dedup();
    lengths
}

//! Random patterns and limits, checked against `regress` reading the same source.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use super::pattern;
use crate::text::{Found, Shape, TextFault};

fn sources() -> impl Strategy<Value = String> {
    let atoms = select(&["a", "b", "1", "-", " ", ".", "[ab]", "[^a]", r"\d", r"\w", r"\S"][..]);
    let assertions = select(&["^", "$", r"\b", r"\B", "(?<!a)", "(?<=ab)"][..]);
    let leaf = prop_oneof![8 => atoms, 1 => assertions].prop_map(str::to_owned);
    let body = leaf.prop_recursive(3, 12, 3, |inner| {
        let counts = select(&["*", "+", "?", "+?", "{2}", "{1,3}", "{0,2}", "{2,}"][..]);
        let looks = select(&["(?=", "(?!", "(?=.*", "(?!.*"][..]);
        prop_oneof![
            4 => prop::collection::vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            2 => (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
            4 => (inner.clone(), counts).prop_map(|(body, count)| format!("(?:{body}){count}")),
            1 => (looks, inner).prop_map(|(look, body)| format!("{look}{body})")),
        ]
    });
    let frames = select(&["^_$", "^_$", "^_$", "^_", "_$", "_", r"^(_)\1$"][..]);
    (frames, body).prop_map(|(frame, body)| frame.replace('_', &body))
}

fn shapes() -> impl Strategy<Value = Shape> {
    let limits = (prop::option::of(0..5usize), prop::option::of(3..9usize));
    (prop::collection::vec(sources(), 1..3), limits).prop_map(|(sources, limits)| Shape {
        min_length: limits.0,
        max_length: limits.1,
        patterns: sources.iter().map(|source| pattern(source)).collect(),
        format: None,
    })
}

fn reference(source: &str) -> impl Fn(&str) -> bool + use<> {
    let regex = regress::Regex::with_flags(source, "u").unwrap();
    move |text| regex.find(text).is_some()
}

fn reference_faults(shape: &Shape) -> impl Fn(&str) -> Vec<TextFault> {
    let matchers = shape.patterns.iter().map(|p| reference(p.source())).collect_vec();
    move |text| {
        let length = text.chars().count();
        let short = shape.min_length.filter(|&min| length < min).map(|_| TextFault::TooShort);
        let long = shape.max_length.filter(|&max| length > max).map(|_| TextFault::TooLong);
        let failed = matchers.iter().positions(|matches| !matches(text)).map(TextFault::Pattern);
        short.into_iter().chain(long).chain(failed).collect()
    }
}

/// Every text of up to four characters from a small alphabet.
fn small_texts() -> impl Iterator<Item = String> {
    (0..=4).flat_map(|length| {
        std::iter::repeat_n("ab1- ".chars(), length)
            .multi_cartesian_product()
            .map(String::from_iter)
    })
}

fn is_regular(shape: &Shape) -> bool {
    shape.patterns.iter().all(|pattern| pattern.is_regular())
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn matching_agrees_with_a_backtracker(source in sources()) {
        let (ours, theirs) = (pattern(&source), reference(&source));
        for text in small_texts() {
            prop_assert_eq!(ours.is_match(&text), theirs(&text), "{:?}", text);
        }
    }

    #[test]
    fn samples_are_labelled_rightly_and_have_one_fault_at_most(shape in shapes()) {
        let faults = reference_faults(&shape);
        let possible = small_texts().map(|text| faults(&text)).dedup().collect_vec();
        let Ok(samples) = shape.samples() else {
            prop_assert!(!is_regular(&shape) || !possible.contains(&vec![]));
            return Ok(());
        };
        prop_assert_eq!(faults(&samples[0].text), []);
        prop_assert!(samples.iter().map(|sample| &sample.text).all_unique());
        prop_assert_eq!(&samples, &shape.samples().unwrap(), "warm automata changed the result");
        let found = samples.iter().map(|sample| faults(&sample.text)).collect_vec();
        for (sample, found) in samples.iter().zip(&found) {
            prop_assert_eq!(&shape.faults(&sample.text), found, "{:?}", sample);
            prop_assert!(found.len() <= 1 || !is_regular(&shape), "{:?}", sample);
        }
        for alone in possible.iter().filter(|faults| faults.len() == 1 && is_regular(&shape)) {
            prop_assert!(found.contains(alone), "no sample is only {:?}", alone);
        }
    }

    #[test]
    fn find_is_right_about_what_exists(
        shape in shapes(), extra in sources(), wanted: bool, length in 0..5usize,
    ) {
        let (faults, matches) = (reference_faults(&shape), reference(&extra));
        let fits = |text: &str| {
            text.chars().count() == length && faults(text).is_empty() && matches(text) == wanted
        };
        match shape.find(Some(length), &[(&pattern(&extra), wanted)]) {
            Found::Text(text) => prop_assert!(fits(&text), "{:?}", text),
            Found::Impossible => prop_assert_eq!(small_texts().find(|text| fits(text)), None),
            Found::Unknown => prop_assert!(!is_regular(&shape) || !pattern(&extra).is_regular()),
        }
    }

    #[test]
    fn no_source_causes_a_panic(source in r"[ab1é()\[\]{}|*+?^$.,\\=!<>:kpuxP-]{0,12}") {
        if let Ok(parsed) = crate::text::Pattern::parse(&source) {
            let shape = Shape { patterns: vec![parsed], ..Shape::default() };
            if let Ok(samples) = shape.samples() {
                prop_assert_eq!(shape.faults(&samples[0].text), []);
            }
        }
    }
}

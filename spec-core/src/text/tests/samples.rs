//! The values proposed for lengths and patterns.

use itertools::Itertools;

use super::{lengths_with, limited, matching, pattern, texts_with};
use crate::text::{Found, MAX_TESTED_LENGTH, Shape, TextFault};

const PASSWORD: &str = r"^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?!.*\s).{8,}$";

#[test]
fn an_unconstrained_shape_gives_an_ordinary_string_and_the_empty_one() {
    assert_eq!(texts_with(&Shape::default(), &[]), ["abcdefgh", ""]);
}

#[test]
fn each_limit_is_tested_from_both_sides() {
    let shape = limited(3, 20, Shape::default());
    assert_eq!(lengths_with(&shape, &[]), [3, 4, 8, 19, 20]);
    assert_eq!(lengths_with(&shape, &[TextFault::TooShort]), [2]);
    assert_eq!(lengths_with(&shape, &[TextFault::TooLong]), [21]);
    assert_eq!(limited(0, 0, Shape::default()).samples().unwrap().len(), 2);
}

#[test]
fn a_length_that_the_pattern_lacks_gives_way_to_the_nearest() {
    let shape = limited(5, 11, matching("^(abc)+$"));
    assert_eq!(lengths_with(&shape, &[]), [6, 9]);
    assert_eq!(lengths_with(&shape, &[TextFault::TooShort]), [3]);
    assert_eq!(lengths_with(&shape, &[TextFault::TooLong]), [12]);
}

#[test]
fn a_limit_that_the_pattern_implies_gets_no_value() {
    for source in [r"^\d{3}$", r"^(?:a(?!a))+$"] {
        let shape = limited(1, 20, matching(source));
        for sample in shape.samples().unwrap() {
            assert!(
                matches!(shape.faults(&sample.text)[..], [] | [TextFault::Pattern(0)]),
                "{sample:?}"
            );
        }
    }
}

#[test]
fn the_longest_strings_are_runs_that_still_match() {
    let shape = limited(8, MAX_TESTED_LENGTH, matching(PASSWORD));
    let too_long = texts_with(&shape, &[TextFault::TooLong]);
    assert_eq!(too_long.iter().map(String::len).collect_vec(), [MAX_TESTED_LENGTH + 1]);
    assert!(too_long[0].starts_with(&"a".repeat(MAX_TESTED_LENGTH - 10)));

    let beyond = limited(1, usize::MAX, Shape::default());
    assert_eq!(lengths_with(&beyond, &[]), [1, 2, 8]);
}

#[test]
fn each_rule_of_a_password_fails_alone() {
    let samples = matching(PASSWORD).samples().unwrap();
    let rules = ["[a-z]", "[A-Z]", r"\d", r"^\S*$", ".{8}"].map(pattern);
    let parts = ["(?=.*[a-z])", "(?=.*[A-Z])", r"(?=.*\d)", r"(?!.*\s)", "too few for .{8,}"];
    for (index, part) in parts.into_iter().enumerate() {
        let text = &samples.iter().find(|sample| sample.reason.contains(part)).unwrap().text;
        assert_eq!(rules.iter().positions(|rule| !rule.is_match(text)).collect_vec(), [index]);
    }
}

#[test]
fn a_rule_with_a_backreference_fails_alone() {
    let misses = texts_with(&matching(r"^(?=.*\d)(?!.*(.)\1\1).{8,}$"), &[TextFault::Pattern(0)]);
    let other_rules = pattern(r"^(?=.*\d).{8,}$");
    assert!(misses.iter().any(|text| other_rules.is_match(text)), "{misses:?}");
}

#[test]
fn samples_tell_a_pattern_from_its_mutants() {
    let table: [(&str, &[(&str, &str)]); 4] = [
        (
            r"^[A-Z]{2,3}-\d{4}(\.[a-f]+)?$",
            &[
                ("^", ""),
                ("$", ""),
                ("2,", "1,"),
                ("2,", "3,"),
                (",3", ",2"),
                (",3", ",4"),
                ("{4}", "{3,4}"),
                ("{4}", "{4,}"),
                ("A-Z", "B-Z"),
                ("A-Z", "A-Y"),
                ("a-f", "a-g"),
                (r"\d", "[1-9]"),
                (r"\d", "."),
                (r"\.", "."),
                ("+", "*"),
                ("+", ""),
                (")?", ")"),
            ],
        ),
        (PASSWORD, &[("a-z", "a-y"), ("A-Z", "B-Z"), (r"\d", "[1-9]"), ("8", "9"), ("8,", "8")]),
        ("^(GET|POST|PUT)$", &[("GET|", ""), ("|POST", ""), ("|PUT", ""), ("$", "")]),
        (r"^[^\s@]+@[^\s@]+$", &[("^[", "["), ("+$", "+"), ("+@", "*@")]),
    ];
    for (source, mutations) in table {
        let (original, samples) = (pattern(source), matching(source).samples().unwrap());
        for (from, to) in mutations {
            let mutant = pattern(&source.replacen(from, to, 1));
            let is_caught =
                samples.iter().any(|s| mutant.is_match(&s.text) != original.is_match(&s.text));
            assert!(is_caught, "{mutant:?} survives {samples:#?}");
        }
    }
}

#[test]
fn irregular_and_foreign_patterns_get_both_kinds_of_value() {
    for source in [r"^(\w+) \1$", "(?<=ab)c", "^.{1,5000}$", "^[а-я]+$", r"^\p{Script=Han}{2}$"] {
        assert!(!texts_with(&matching(source), &[]).is_empty(), "{source}");
        assert!(!texts_with(&matching(source), &[TextFault::Pattern(0)]).is_empty(), "{source}");
    }
}

#[test]
fn a_shape_without_strings_is_an_error() {
    let problem = |shape: Shape| shape.samples().unwrap_err();
    assert_eq!(problem(matching("^(?=.*a)b+$")), "no string matches `^(?=.*a)b+$`");
    assert_eq!(
        problem(limited(9, 3, Shape::default())),
        "the minimum length 9 is above the maximum 3"
    );
    assert!(problem(limited(usize::MAX, usize::MAX, Shape::default())).contains("over the limit"));
}

#[test]
fn edits_of_a_listed_value_have_one_fault_each() {
    let shape = limited(5, 9, matching(r"^(\d)[a-z]+\1$"));
    let faults =
        shape.near_misses("7abcde7").iter().map(|s| shape.faults(&s.text)).dedup().collect_vec();
    assert_eq!(faults, [[TextFault::TooShort], [TextFault::TooLong], [TextFault::Pattern(0)]]);
}

#[test]
fn find_honours_extra_patterns_and_proves_what_it_can() {
    let (shape, digit, letter) = (matching("^[a-z0-9]+$"), pattern(r"\d"), pattern("[a-z]"));
    assert_eq!(shape.find(Some(3), &[(&letter, false)]), Found::Text("111".to_owned()));
    assert_eq!(shape.find(None, &[(&digit, false), (&letter, false)]), Found::Impossible);
    assert_eq!(shape.find(None, &[(&digit, false), (&digit, true)]), Found::Impossible);
    assert_eq!(matching("^(ab)+$").find(Some(7), &[]), Found::Impossible);
    assert_eq!(shape.find(Some(usize::MAX), &[]), Found::Unknown);
}

#[test]
fn distinct_gives_as_many_as_there_are() {
    let table = [(PASSWORD, 3000), ("^[ab]{2,3}$", 12), ("^[!-~]$", 94), ("^[а-я]$", 32)];
    for (source, expected) in table {
        let (shape, strings) = (matching(source), matching(source).distinct(3000));
        assert_eq!(strings.len(), expected, "{source}");
        assert!(strings.iter().all_unique() && strings.iter().all(|s| shape.faults(s).is_empty()));
    }
}

//! Formats, alone and with other limits.

use itertools::Itertools;

use super::{lengths_with, limited, matching, texts_with};
use crate::text::{Found, Shape, TextFault, TextFormat};

fn formatted(format: TextFormat, shape: Shape) -> Shape {
    Shape { format: Some(format), ..shape }
}

#[test]
fn the_tables_agree_with_the_rfcs() {
    for &format in TextFormat::ALL {
        let shape = formatted(format, Shape::default());
        assert_eq!(texts_with(&shape, &[]).len(), format.valid_examples().len());
        assert_eq!(texts_with(&shape, &[TextFault::Format]).len(), format.invalid_examples().len());
        for text in (0..300).filter_map(|length| Some((length, format.of_length(length)?))) {
            assert!(text.1.len() == text.0 && format.accepts(&text.1), "{text:?}");
        }
        let strings = shape.distinct(400);
        assert_eq!(strings.iter().unique().filter(|text| format.accepts(text)).count(), 400);
    }
}

#[test]
fn listed_values_are_labelled_by_the_rfcs() {
    use TextFormat::*;
    let table: [(TextFormat, &[&str], &[&str]); 7] = [
        (
            Email,
            &["o'neil@a.b", r#""a b"@a.b"#, "a@[192.0.2.1]"],
            &["a@", "@a", "a..b@c.d", "a@b@c"],
        ),
        (Uri, &["mailto:a@b.c", "http://[::1]:80/%2F?a#b"], &["/a", "http://a:b", "a:%2", "a:é"]),
        (Uuid, &["00000000-0000-0000-0000-000000000000"], &["00000000000000000000000000000000"]),
        (Date, &["2000-02-29"], &["1900-02-29", "2024-1-011", "+024-01-01"]),
        (
            Time,
            &["23:59:60Z", "15:59:60.5-08:00"],
            &["12:00:60Z", "12:00:00.000", "12:00:00+24:00"],
        ),
        (DateTime, &["2024-01-01t00:00:00z"], &["2024-01-01 00:00:00Z", "2024-01-01T00:00:00.Z"]),
        (Hostname, &["localhost", "1a.b-c"], &["a_b", "a-.b", &"a".repeat(64)]),
    ];
    for (format, valid, invalid) in table {
        valid.iter().for_each(|text| assert!(format.accepts(text), "{text}"));
        invalid.iter().for_each(|text| assert!(!format.accepts(text), "{text}"));
    }
}

#[test]
fn strings_at_and_beyond_the_limits_keep_the_format() {
    let email = limited(10, 100, formatted(TextFormat::Email, Shape::default()));
    assert_eq!(lengths_with(&email, &[]), [10, 11, 16, 31, 99, 100]);
    assert_eq!(lengths_with(&email, &[TextFault::TooShort]), [9]);
    assert_eq!(lengths_with(&email, &[TextFault::TooLong]), [101]);

    let unlimited = formatted(TextFormat::Email, Shape::default());
    assert_eq!(unlimited.find(Some(255), &[]), Found::Impossible);
    assert_eq!(unlimited.find(Some(3), &[]), Found::Unknown);
}

#[test]
fn a_uri_is_for_the_web_unless_a_pattern_forbids_it() {
    for shape in [limited(1, 2083, Shape::default()), matching(r"\.png$")] {
        let uris = texts_with(&formatted(TextFormat::Uri, shape), &[]);
        assert!(uris.iter().all(|uri| uri.starts_with("http")), "{uris:?}");
    }
    assert!(texts_with(&formatted(TextFormat::Uri, matching("^s3:")), &[])[0].starts_with("s3://"));
}

#[test]
fn a_pattern_and_a_format_are_each_broken_alone() {
    let shape = limited(1, 254, formatted(TextFormat::Email, matching(r"company\.io$")));
    assert!(lengths_with(&shape, &[]).contains(&254));
    assert!(!texts_with(&shape, &[TextFault::Format]).is_empty());
    assert!(!texts_with(&shape, &[TextFault::Pattern(0)]).is_empty());
}

#[test]
fn a_pattern_that_restates_the_format_leaves_it_its_malformed_examples() {
    let shape = formatted(TextFormat::Email, matching(r"^[a-z]+@[a-z]+\.com$"));
    assert_eq!(
        texts_with(&shape, &[TextFault::Pattern(0), TextFault::Format]),
        ["user.example.com"]
    );
}

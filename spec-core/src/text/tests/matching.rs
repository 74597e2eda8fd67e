//! Parsing and matching.

use super::{Pattern, pattern};

#[test]
fn patterns_mean_what_they_do_in_ecmascript() {
    let table = [
        ("b", "abc", "ac"),
        ("^a$", "a", "a\n"),
        (r"^\d$", "7", "٣"),
        ("^.$", "😀", "\u{2028}"),
        (r"^\uD83D\uDE00\u{e9}\x41\cJ\0$", "😀éA\n\0", "x"),
        (r"\bcat\b", "a cat.", "cats"),
        (r"a\B", "ab", "a b"),
        (r"^\p{Lu}\P{Lu}[^\p{L}]$", "Éé1", "Ééé"),
        (r"^(?<x>[ab])\k<x>\1$", "bbb", "bba"),
        (r"^\2(a)(b)$", "ab", "bab"),
        (r"(?<=ab)c", "abc", "bbc"),
        (r"(?<=\1(a+))b", "aab", "ab"),
        (r"^(?=(a+))\1a?b", "aab", "b"),
        (r"^(?=(a+?))\1b", "ab", "aab"),
        (r"^(?:(a)|b)+\1$", "ab", "ba"),
        (r"(?<!-)$", "a", "a-"),
        (r"^(?!.*(.)\1)", "abab", "abba"),
        (r"^a+?b??$", "aab", "b"),
        (r"^[^][]?$", "\n", ""),
        (r"^(?:(?!ab).)*$", "ba", "bab"),
    ];
    for (source, good, bad) in table {
        assert!(pattern(source).is_match(good), "{source} on {good:?}");
        assert!(!pattern(source).is_match(bad), "{source} on {bad:?}");
    }
}

#[test]
fn lax_forms_of_other_dialects_are_read() {
    let table = [
        (r"^\-\_\@\ $", "-_@ "),
        (r"^[\w-.]+$", "a-."),
        (r"^(?P<n>a)(?P=n)$", "aa"),
        (r"\Aa\Z", "a"),
        (r"^\p{Greek}$", "α"),
        ("^{a}]x{1$", "{a}]x{1"),
    ];
    for (source, text) in table {
        assert!(pattern(source).is_match(text), "{source}");
        assert!(!pattern(source).is_match(&format!("{text}!")), "{source}");
    }
}

#[test]
fn mistakes_are_named_with_their_place() {
    let table = [
        ("a(b", "`(` at character 2 is never closed"),
        ("é[a", "`[` at character 2 is never closed"),
        ("a)", "`)` at character 2 closes no group"),
        ("a**", "`*` at character 3 has nothing to repeat"),
        ("^*", "takes up no characters"),
        ("a{3,2}", "wrong way round"),
        ("a{,2}", "is a count in Python"),
        ("[z-a]", "`z-a` at character 2 is a range that runs backwards"),
        ("[[:alpha:]]", "POSIX"),
        ("(?i)a", "sets a flag"),
        (r"\q", "not a valid escape"),
        ("a\\", "ends the pattern"),
        (r"(a)\2", "does not exist"),
        (r"\k<x>", "must name exactly one group"),
        (r"\p{Nope}", "not a Unicode property"),
        ("((a?){999}){999}", "may be empty"),
        (&"(".repeat(5000), "more than 64 deep"),
    ];
    for (source, expected) in table {
        let problem = Pattern::parse(source).unwrap_err();
        assert!(problem.contains(expected), "{source}: {problem}");
    }
}

#[test]
fn patterns_that_ruin_a_backtracker_are_decided() {
    let text = format!("{}!", "a".repeat(2000));
    for source in ["^(a+)+$", "^(a|aa)*$", r"^(\w{1,50} ?){1,50}$", r"^(a+)+\1$", "^(?=(a*)*$)"] {
        assert!(!pattern(source).is_match(&text), "{source}");
    }
}

#[test]
fn nested_repeats_before_a_backreference_are_decided() {
    for source in [r"^((?:(?:.?)*)?)\1$", r"^((?:(?:[a-z]+)+)+?)\1$"] {
        assert!(!pattern(source).is_match(&format!("{}b", "a".repeat(29))), "{source}");
        assert!(pattern(source).is_match(&"a".repeat(30)), "{source}");
    }
}

#[test]
fn large_counts_are_exact() {
    let counted = pattern("^a{2000,70000}$");
    let matches = [1999, 2000, 70_000, 70_001].map(|count| counted.is_match(&"a".repeat(count)));
    assert_eq!(matches, [false, true, true, false]);
}

//! What is said of sources that cannot be read.

use casewise::Spec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn errors(sources: &[&str]) -> String {
    let error = |source: &&str| Spec::from_str(source).unwrap_err().to_string();
    sources.iter().map(error).collect::<Vec<_>>().join("\n\n")
}

#[test]
fn in_parameters() {
    insta::assert_snapshot!(errors(&["\
OS: win, linux
os: mac
Lonely
Bad: ~a, ~b
Both: a, ~a
Names: a | x, b | x
$Result: pass, fail
Cores @ 3: 1, 2
: 1
{ OS, Corse }
{ OS, Cores } @ x
"]));
}

#[test]
fn in_the_meaning_of_constraints() {
    insta::assert_snapshot!(errors(&[r#"OS: windows | win, linux
Cores: 1, 2
IF [SO] = "linux" THEN [Core] = 1 ELSE IsNegative(Disk);
IF [OS] = "linx" THEN [Cores] = 3;
[OS] IN {"windows", "lnux"};
[OS] = "win";
[OS] = 1 OR [Cores] = "1" OR [OS] = [Cores];
[Cores] LIKE "1*" OR [OS] = [os];
"#]));
}

#[test]
fn in_the_syntax_of_constraints() {
    insta::assert_snapshot!(errors(&[r#"A: 1, 2
B: Orange, x
IF A = 1 THEN B IN {"x", "Orange"};
[A] != 1;
[A] == 1;
[B] = Orange;
[B] = 'x';
IF [A] = 1 THEN IF [B] = "x" THEN [A] = 2;
[A] = 1 ELSE [A] = 2;
IF [A] = 1 THEN [B] = "x"
IF [A] = 2 THEN [B] = "x"; # why
C: 1, 2
{ A, B }
IF [B] = "x THEN [A] = 1;
IF [B] = "x" THEN [A] = 1;
"#]));
}

#[test]
fn a_late_parameter_is_one_mistake_however_often_it_is_named() {
    let model = "A: 1, 2\n{ A, B } @ 2\nIF [B] = 0 THEN [A] = 1;\nB: 0, 1\n[B] <= [A];";
    let error = Spec::from_str(model).unwrap_err();
    let messages: Vec<_> = error.diagnostics().iter().map(|each| each.message()).collect();
    assert_eq!(messages, ["this parameter comes after a constraint"]);
}

#[test]
fn in_telling_the_format() {
    insta::assert_snapshot!(errors(&[
        "{name: \"Age\",\n\"columns\": []}",
        "// Ages\n{\"name\": \"Age\"\n\"columns\": []}",
        "\"name\": \"Age\",\n\"columns\": []}",
        "name: Age\ncolumns:\n  - name: age\n",
        "Please test my function, which takes an age.\nIt is a number.",
        "<html>\n<a href=\"https://example.com\">",
        "# Only a comment",
        "",
        "A: caf\0",
    ]));
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let nested = |depth| {
        let open = "[A] = 1 OR [B] = 1 AND (".repeat(depth);
        format!("A: 1.0, 2\nB: 1, 2\nIF {open}[A] <= [B]{} THEN [B] = 1;", ")".repeat(depth))
    };
    Spec::from_str(&nested(30)).unwrap();
    for model in [nested(31), format!("A: 1, 2\n{}[A] = 1;", "NOT (".repeat(100_000))] {
        assert!(errors(&[&model]).contains("nests more than 30 deep"));
    }
    Spec::from_str(&format!("A: 1, 2\n{}[A] = 1;", "[A] = 2 OR ".repeat(5_000))).unwrap();
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "IF ", " THEN ", " ELSE ", " AND ", "NOT ", " IN ", " LIKE ", "IsNegative", "(", ")", "{", "}",
    "[A]", "[é]", "[", "]", "\"", "\"é\"", "\\", "=", "<", ">", "1", "-", ";", ",", ":", "|", "~", "@",
    "#", "\n", "\r", "\t", "é", "\u{a0}", "<A>",
];

proptest! {
    #![proptest_config(Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_text_is_read_or_has_a_mistake_with_a_place(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..12),
        start in prop::sample::select(&["", "[A] = 1;", "IF [é] "][..]),
    ) {
        if let Err(error) = Spec::from_str(&format!("A: 1, 2\né: é, x\n{start}{}", pieces.concat())) {
            prop_assert!(error.diagnostics().iter().all(|each| each.place().is_some()), "{}", error);
        }
    }
}

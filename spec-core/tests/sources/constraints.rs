//! PICT's constraints.

use serde_json::json;

use super::{allowed, converted, warnings};

fn kept(values: &str, term: &str) -> String {
    allowed(&format!("A: {values}\n{term};")).join(",")
}

#[test]
fn numbers_compare_as_strtod_reads_them() {
    let values = "2, 10, 1e3, 0x10, inf, -1.50";
    assert_eq!(kept(values, "[A] > 10"), "0x10,1e3,inf");
    assert_eq!(kept(values, "[A] <= 2"), "-1.50,2");
    assert_eq!(kept(values, "[A] IN {16, 1000.0, -1.5}"), "-1.50,0x10,1e3");
    assert_eq!(kept("1, 2, NaN", "[A] <> 1"), "2,NaN");
}

#[test]
fn strings_compare_by_character_code_in_any_letter_case() {
    assert_eq!(kept("2, 10, x", r#"[A] < "2""#), "10");
    assert_eq!(kept("a, A, b", r#"[a] = "A""#), "A,a");
    assert_eq!(kept("a, B, _", r#"[A] >= "b""#), "B,_");
    assert_eq!(kept("a, b, c", r#"[A] not in {"A", "c"}"#), "b");
}

#[test]
fn like_matches_whole_strings() {
    let values = "ab, abc, xab, a.c";
    assert_eq!(kept(values, r#"[A] LIKE "AB*""#), "ab,abc");
    assert_eq!(kept(values, r#"[A] LIKE "a?c""#), "a.c,abc");
    assert_eq!(kept(values, r#"[A] NOT LIKE "*b""#), "a.c,abc");
    assert_eq!(allowed("A: ab, cd\nB: a*, ?d\n[A] LIKE [B];"), ["ab a*", "cd ?d"]);
}

#[test]
fn parameters_compare_with_each_other() {
    assert_eq!(allowed("A: 1, 2\nB: 2, 10\n[A] >= [B];"), ["2 2"]);
    assert_eq!(allowed("A: 1.0, 2\nB: 1, 3\n[A] = [B];"), ["1.0 1"]);
    assert_eq!(allowed("A: a, b\nB: A, c\n[A] = [B];"), ["a A"]);
    assert_eq!(allowed("A: a, c\nB: B\n[A] < [B];"), ["a B"]);
    assert_eq!(converted("A: x, y\nB: <A>\n[A] <> [B];")["constraints"], json!(["A != B"]));
}

#[test]
fn not_binds_tightest_and_or_loosest() {
    let rows = |constraint| allowed(&format!("A: 0, 1\nB: 0, 1\nC: 0, 1\n{constraint};"));
    assert_eq!(
        rows("NOT [A] = 0 AND [B] = 0 OR [A] = 0 AND [B] = 1 AND [C] = 1"),
        ["0 1 1", "1 0 0", "1 0 1"]
    );
    assert_eq!(rows("([A] = 0 OR [B] = 0) AND NOT ([A] = 0 OR [C] = 0)"), ["1 0 1"]);
    assert_eq!(rows("if [A] = 0 then [B] = 0 and [C] = 0 else [B] > [C]"), ["0 0 0", "1 1 0"]);
}

#[test]
fn constraints_see_the_first_name_without_its_prefix() {
    let model = "A: 1 | one, ~-1\nB: x, y\nIF [A] < 0 THEN [B] = \"x\" ELSE [B] = \"y\";";
    assert_eq!(allowed(model), ["1 y", "~-1 x"]);
}

#[test]
fn functions_ask_whether_values_are_negative() {
    let rows = |test| {
        allowed(&format!(
            "A b: 1, ~2\nC: 3, ~4\nD: x, y\nIF {test} THEN [D] = \"x\" ELSE [D] = \"y\";"
        ))
    };
    assert_eq!(rows("IsNegative(A b)"), ["1 3 y", "1 ~4 y", "~2 3 x", "~2 ~4 x"]);
    assert_eq!(rows("ispositive( c )"), ["1 3 x", "1 ~4 y", "~2 3 x", "~2 ~4 y"]);
    assert_eq!(rows("IsNegative()"), ["1 3 y", "1 ~4 x", "~2 3 x", "~2 ~4 x"]);
    assert_eq!(rows("IsPositive()"), ["1 3 x", "1 ~4 y", "~2 3 y", "~2 ~4 y"]);
}

#[test]
fn awkward_names_and_values_survive() {
    let model = r#"a]`.b: "q", it's, c:\d
if: 1, 2
IF [a\]`.b] IN {"\"q\"", "c:\\d"} THEN [if] = 1;
IF [a\]`.b] = "it's" THEN [if] = 2;"#;
    assert_eq!(allowed(model), ["\"q\" 1", "c:\\d 1", "it's 2"]);
}

#[test]
fn lines_are_joined_with_nothing_between() {
    assert_eq!(
        allowed("A: ab, c\nB: 1, 2\nIF\n[A] = \"a\nb\"\n# why\nTHEN\nNOT\n[B]=1\nELSE[B]=1;"),
        ["ab 2", "c 1"]
    );
}

#[test]
fn a_term_that_decides_nothing_is_a_warning() {
    assert_eq!(warnings("A: 1, 2\n[A] < 5;"), ["every value of `A` meets this term"]);
    assert_eq!(warnings("A: a, b\nNOT [A] LIKE \"x*\";"), ["no value of `A` meets this term"]);
}

#[test]
fn a_parameter_may_be_cut_down_where_the_model_shows_its_wider_list() {
    let constraint = "IF [OS] = \"mac\" THEN [B] = 1;";
    for model in [
        format!("OS: win\nB: 1, 2\n[OS] IN {{\"win\", \"mac\"}};\n{constraint}"),
        format!("# OS: win, Mac (2)\nOS: win\nB: 1, 2\n{constraint}"),
    ] {
        assert_eq!(warnings(&model), ["constraints name values that `OS` lacks: `mac`"]);
        assert_eq!(allowed(&model), ["win 1", "win 2"]);
    }
}

#[test]
fn an_alias_stands_for_its_value_with_a_warning_where_pict_would_differ() {
    let differs = ["`WIN` stands for `windows` here, and for nothing in PICT"];
    for (term, rows, expected) in [
        (r#"[A] IN {"win", "windows"}"#, "windows", &[][..]),
        (r#"[A] = "WIN""#, "windows", &differs),
        (r#"[A] <> "WIN""#, "linux", &differs),
    ] {
        assert_eq!(kept("windows | win, linux", term), rows);
        assert_eq!(warnings(&format!("A: windows | win, linux\n{term};")), expected);
    }
    assert_eq!(kept("1 | one, 2", r#"[A] <> "one""#), "2");
}

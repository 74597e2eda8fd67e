//! Each condition gets cases on its sides, in which the code reaches it.

use serde_json::{Value, json};

use crate::{assert_among, cases, document, numbers, read, try_read, warnings};

const TWINS: [(&str, &str); 4] = [
    (
        "a.py:price",
        r#"
LIMIT = 40
def is_bulk(n): return n >= 12
def price(qty: int, unit: int, kind: str):
    if qty < 1:
        raise ValueError("none")
    total = qty * unit
    match kind:
        case "book" | "map" if total > LIMIT: return total - 5
        case "toy": return 1 if is_bulk(qty) else 2
    return total
"#,
    ),
    (
        "a.ts:price",
        r#"
const LIMIT = 40;
const isBulk = (n: number) => n >= 12;
export function price(qty: number, unit: number, kind: string) {
  if (qty < 1) throw new Error("none");
  const total = qty * unit;
  switch (kind) {
    case "book":
    case "map": if (total > LIMIT) return total - 5; break;
    case "toy": return isBulk(qty) ? 1 : 2;
  }
  return total;
}"#,
    ),
    (
        "a.cjs:price",
        r#"
const LIMIT = 40;
exports.price = function (qty, unit, kind) {
  if (qty < 1) throw new Error("none");
  var total = qty * unit;
  if (["book", "map"].includes(kind) && total > LIMIT) return total - 5;
  else if (kind === "toy") return isBulk(qty) ? 1 : 2;
  return total;
};
function isBulk(n) { return n >= 12; }"#,
    ),
    (
        "a.rs:price",
        r#"
const LIMIT: i32 = 40;
fn is_bulk(n: i32) -> bool { matches!(n, 12..) }
pub fn price(qty: i32, unit: i32, kind: &str) -> i32 {
    assert!(qty >= 1, "none");
    let total = qty * unit;
    match kind {
        "book" | "map" if total > LIMIT => total - 5,
        "toy" => if is_bulk(qty) { 1 } else { 2 },
        _ => total,
    }
}"#,
    ),
];

#[test]
fn every_language_is_followed_through_variables_constants_arms_and_helpers() {
    for (address, source) in TWINS {
        let spec = read(address, source);
        assert_eq!(warnings(&spec), "", "{address}");
        let cases = cases(&spec);
        assert_among(&numbers(&cases, "qty", |_| true), &[0.0, 1.0]);
        assert_among(&numbers(&cases, "qty", |it| it["kind"] == "toy"), &[11.0, 12.0, 13.0]);
        let is_reached = |it: &&Value| {
            it["qty"].as_i64() >= Some(1) && (it["kind"] == "book" || it["kind"] == "map")
        };
        let total = |it: &Value| it["qty"].as_f64().unwrap() * it["unit"].as_f64().unwrap();
        assert_among(
            &Vec::from_iter(cases.iter().filter(is_reached).map(total)),
            &[39.0, 40.0, 41.0],
        );
    }
}

#[test]
fn a_total_over_a_list_is_a_sum_however_it_is_written() {
    let python = |body: &str| format!("def f(prices: list[int]):\n{body}\n    return total >= 500");
    for (address, source) in [
        ("a.py:f", python("    total = 7\n    for it in prices:\n        total += 2 * it + 1")),
        ("a.py:f", python("    total = 7 + sum(2 * it + 1 for it in prices)")),
        ("a.ts:f", "export const f = (prices: number[]) => prices.reduce((a, it) => a + 2 * it + 1, 7) >= 500;".into()),
        ("a.rs:f", "pub fn f(prices: &[i64]) -> bool { 7 + prices.iter().map(|it| 2 * it + 1).sum::<i64>() >= 500 }".into()),
    ] {
        let total = |case: &Value| {
            let prices = case["prices"].as_array().unwrap().iter();
            7.0 + prices.map(|it| 2.0 * it.as_f64().unwrap() + 1.0).sum::<f64>()
        };
        let totals = Vec::from_iter(cases(&read(address, &source)).iter().map(total));
        assert_among(&totals, &[499.0, 500.0, 501.0]);
    }
}

#[test]
fn a_variable_has_what_the_branch_before_gave_it() {
    let source = "def f(n: int, gold: bool):\n    if gold:\n        n = n + 30\n    if not gold: return 0\n    return n > 100";
    let cases = cases(&read("a.py:f", source));
    assert_among(&numbers(&cases, "n", |it| it["gold"] == true), &[69.0, 70.0, 71.0]);
    // An inner `let` hides the parameter, and does not change it.
    let source =
        "pub fn f(n: i32, gold: bool) -> bool { if gold { let n = n + 30; g(n); } n > 100 }";
    assert_eq!(document(&read("a.rs:f", source))["boundaries"], json!(["gold", "n > 100"]));
}

#[test]
fn lengths_patterns_and_dates_are_boundaries() {
    let source = r#"
import re
def f(code: str, day: date):
    if len(code) > 40: return 0
    if re.fullmatch(r"[A-Z]{2}\d{4}", code): return 1
    if code.startswith("x."): return 2
    return day >= date(2030, 5, 17)
"#;
    let cases = cases(&read("a.py:f", source));
    let texts =
        |column| Vec::from_iter(cases.iter().map(|it: &Value| it[column].as_str().unwrap()));
    let (codes, days) = (texts("code"), texts("day"));
    assert_among(&Vec::from_iter(codes.iter().map(|it| it.len() as f64)), &[39.0, 40.0, 41.0]);
    let is_match =
        |it: &&str| it.len() == 6 && it.bytes().take(2).all(|it| it.is_ascii_uppercase());
    assert!(codes.iter().any(is_match) && codes.iter().any(|it| it.starts_with("x.")), "{codes:?}");
    assert!(["2030-05-16", "2030-05-17"].iter().all(|it| days.contains(it)), "{days:?}");
}

#[test]
fn what_cannot_be_followed_is_listed_by_its_line_and_is_no_boundary() {
    let source = "def f(n: int, text: str):\n    if hash(text) > 99:\n        n = len(text.split())\n    if n > 5:\n        return 1";
    let spec = read("a.py:f", source);
    assert_eq!(document(&spec).get("boundaries"), None);
    let listed = warnings(&spec);
    assert!(
        listed.contains("line 2: hash(text) > 99") && listed.contains("line 4: n > 5"),
        "{listed}"
    );
    // The spec's language has no such pattern, which costs only that one boundary.
    let spec = read(
        "a.py:f",
        "import re\ndef f(s: str, n: int):\n    if n > 5: return 0\n    return re.search('(?#x)a++', s)",
    );
    assert_eq!(document(&spec)["boundaries"], json!(["n > 5"]));
    assert!(warnings(&spec).contains("line 4"));
}

#[test]
fn moving_the_code_or_saving_it_another_way_changes_nothing() {
    for (address, source) in TWINS {
        let wanted = document(&read(address, source));
        let utf16 = [0xfeff].into_iter().chain(source.encode_utf16()).flat_map(u16::to_le_bytes);
        let moved = format!("\u{feff}\n\n\n{}\n", source.replace('\n', "\r\n"));
        for bytes in [moved.into_bytes(), utf16.collect()] {
            assert_eq!(document(&try_read(address, bytes).unwrap()), wanted, "{address}");
        }
    }
}

#[test]
fn the_converted_spec_gives_the_same_cases() {
    for (address, source) in TWINS {
        let spec = read(address, source);
        assert_eq!(cases(&spec.to_json().unwrap().parse().unwrap()), cases(&spec));
    }
}

#[test]
fn numbers_fit_their_type_where_the_solver_has_an_open_range() {
    let source = "pub fn f(x: i32, y: i32) -> i32 { if y < x || (y == x && y % 2 == 1) { return 0 } if y % 2 == 1 { 1 } else { 2 } }";
    let found = numbers(&cases(&read("a.rs:f", source)), "y", |_| true);
    assert!(found.iter().all(|it| it.abs() < 1_000.0), "{found:?}");
}

#[test]
fn the_data_of_a_variant_or_of_a_tagged_union_is_followed() {
    let rust = "pub enum S { Dot, Circle { r: i32 }, Rect(u32, u32) }
        pub fn f(s: &S) -> u8 {
            match s { S::Circle { r } if *r > 125 => 1, S::Rect(_, h @ ..400) => 2, S::Rect(..) => 3, _ => 4 }
        }";
    let script = "type S = { kind: 'dot' } | { kind: 'circle'; r: number } | { kind: 'rect'; h: number };
        export const f = (s: S) => s.kind === 'circle' ? s.r > 125 : s.kind === 'rect' && s.h < 400;";
    for (address, source, [radius, height]) in
        [("a.rs:f", rust, ["/s/Circle/r", "/s/Rect/1"]), ("a.ts:f", script, ["/s/r", "/s/h"])]
    {
        let spec = read(address, source);
        assert_eq!(warnings(&spec), "", "{address}");
        let cases = cases(&spec);
        let at = |path| Vec::from_iter(cases.iter().filter_map(|it| it.pointer(path)?.as_f64()));
        assert_among(&at(radius), &[124.0, 125.0, 126.0]);
        assert_among(&at(height), &[399.0, 400.0, 401.0]);
    }
}

#[test]
fn a_number_that_may_be_text_is_followed_through_its_conversion() {
    let source = "
def f(value: float | str, style: str = '%d'):
    try:
        if not math.isfinite(float(value)): return '?'
        value = int(value)
    except ValueError:
        return value
    return style % value if value > -340 else ''";
    let spec = read("a.py:f", source);
    assert_eq!(warnings(&spec), "");
    let cases = cases(&spec);
    // Any other style would raise, and hide the boundary.
    let is_styled = |it: &Value| it.get("style").is_none_or(|style| style == "%d");
    let whole = Vec::from_iter(numbers(&cases, "value", is_styled).into_iter().map(f64::trunc));
    assert_among(&whole, &[-341.0, -340.0, -339.0]);
    for wanted in ["NaN", "Infinity", "-Infinity", ""] {
        assert!(cases.iter().any(|it| it["value"] == wanted), "{wanted}");
    }
    assert!(!cases.iter().all(is_styled));
}

#[test]
fn a_handler_that_goes_on_leaves_a_variable_unknown() {
    let source = "def f(n: int):\n    try:\n        g()\n        n = n + 9\n    except E:\n        pass\n    return n > 50";
    assert!(warnings(&read("a.py:f", source)).contains("line 7: n > 50"));
}

#[test]
fn a_variable_of_the_file_is_a_constant_unless_something_sets_it() {
    let source = "var s = 1000, m = s * 60, sizes = { kb: Math.pow(2, 10) };\nlet calls = 5;
        exports.f = function (n) { calls++; n = typeof n === 'string' ? g(n) : n;
            return n >= m ? 1 : n >= sizes.kb ? 2 : n > calls; };";
    let spec = read("a.js:f", source);
    assert_among(&numbers(&cases(&spec), "n", |_| true), &[1023.0, 1024.0, 59_999.0, 60_000.0]);
    assert!(warnings(&spec).contains("n > calls"));
}

#[test]
fn a_pattern_that_ignores_case_gets_a_match_in_each_case() {
    for (address, source) in [
        ("a.py:f", "import re\ndef f(s: str): return bool(re.fullmatch(r'id-\\d', s, re.I))"),
        (
            "a.py:f",
            "import re\nID = re.compile(r'^ID-\\d$', flags=re.IGNORECASE)\ndef f(s: str):\n    if ID.match(s): return 1",
        ),
        ("a.js:f", "export const f = (s) => /^id-\\d$/i.test(s) ? 1 : 2;"),
        (
            "a.rs:f",
            "pub fn f(s: &str) -> bool { Regex::new(r\"(?i)^id-\\d$\").unwrap().is_match(s) }",
        ),
    ] {
        let spec = read(address, source);
        assert_eq!(warnings(&spec), "", "{source}");
        let cases = cases(&spec);
        for start in ["id-", "ID-"] {
            let is_match = |text: &str| {
                text.strip_prefix(start).is_some_and(|it| it.len() == 1 && it.parse::<u8>().is_ok())
            };
            assert!(cases.iter().any(|it| is_match(it["s"].as_str().unwrap())), "{source}");
        }
    }
}

#[test]
fn a_logarithm_does_not_keep_its_number_small() {
    let source =
        "def f(n: int):\n    if n < 4096: return n\n    return n / 1024 ** int(math.log(n, 1024))";
    assert_among(&numbers(&cases(&read("a.py:f", source)), "n", |_| true), &[4095.0, 4096.0]);
}

#[test]
fn a_condition_is_followed_past_a_replacement() {
    let source =
        r#"export function f(s) { s = s.replace(/\s+/g, ""); return s.endsWith("||") ? 1 : 0; }"#;
    let spec = read("a.js:f", source);
    assert_eq!(warnings(&spec), "");
    assert!(cases(&spec).iter().any(|it| it["s"].as_str().unwrap().ends_with("||")));
}

#[test]
fn a_condition_in_a_method_or_in_a_function_that_is_handed_on_is_listed() {
    let source = "pub fn f(s: &str) -> bool { Parser::new().check(s.trim_matches(is_blank)) }
        fn is_blank(c: char) -> bool { c == '\\t' }
        struct Parser;
        impl Parser { fn check(&self, s: &str) -> bool { s.len() > 3 } }";
    let listed = warnings(&read("a.rs:f", source));
    assert!(listed.contains("line 2: c == ") && listed.contains("line 4: s.len() > 3"), "{listed}");
}

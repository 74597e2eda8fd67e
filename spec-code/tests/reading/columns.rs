//! Where the columns come from.

use serde_json::{Value, json};

use crate::{assert_among, cases, document, numbers, read, warnings};

/// Each column's `type`, or else the first key of its `values`.
fn kinds(address: &str, source: &str) -> Vec<String> {
    let kind = |column: &Value| match column["type"].as_str() {
        Some(kind) => kind.to_owned(),
        None => ["items", "columns", "valid", "anyOf"]
            .into_iter()
            .find(|key| column["values"].get(key).is_some())
            .unwrap()
            .into(),
    };
    document(&read(address, source))["columns"].as_array().unwrap().iter().map(kind).collect()
}

#[test]
fn without_types_the_uses_tell() {
    let source = "def f(a, b, c, d, e, g, h):\n    if e and g == 'x': return a * 1.5 + b % 2\n    d.append(h['id'])\n    return c.strip()";
    assert_eq!(
        kinds("a.py:f", source),
        ["number", "integer", "string", "items", "boolean", "valid", "columns"]
    );
    let source = "/** @param {string[]} d */ export const f = (a, { size }, c, d) => Math.round(a) + size * 2 + c.trim().length + g(d);";
    assert_eq!(kinds("a.js:f", source), ["number", "columns", "string", "items"]);
}

#[test]
fn the_calls_in_a_doc_comment_are_cases_and_tell_the_types() {
    let wanted = json!({ "words": ["it's", "a)"], "by": -2.5 });
    for (address, source) in [
        (
            "a.py:f",
            "def f(words, by):\n    '''\n    >>> f([\"it's\", 'a)'], by=-2.5)\n    '''\n    return g(words, by)",
        ),
        (
            "a.py:f",
            "def f(words, by):\n    '''For words = [\"it's\", 'a)'] and by = -2.5.'''\n    return g(words, by)",
        ),
        (
            "a.js:f",
            "/**\n * @example f([\"it's\", 'a)'], -2.5)\n */\nexport const f = (words, by) => g(words, by);",
        ),
        (
            "a.rs:f",
            "/// assert!(f(vec![\"it's\".to_string(), \"a)\".into()], -2.5));\n#[inline]\npub fn f(words: Vec<String>, by: f64) -> bool { true }",
        ),
    ] {
        assert!(cases(&read(address, source)).contains(&wanted), "{source}");
    }
}

#[test]
fn enums_records_and_defaults_of_the_file_are_columns() {
    let source = "enum Size { S, M = 5, L }\ninterface Base { id?: string }\ninterface Box extends Base { size: Size; lid: 'on' | 'off' | null }\nexport function f(box: Box, count = 12) {}";
    let columns = &document(&read("a.ts:f", source))["columns"];
    let fields = &columns[0]["values"]["columns"];
    assert_eq!(fields[0], json!({ "name": "id", "type": "string", "optional": true }));
    assert_eq!(fields[1]["values"]["valid"], json!([0, 5, 6]));
    assert_eq!(
        (&fields[2]["values"]["valid"], &fields[2]["nullable"]),
        (&json!(["on", "off"]), &json!(true))
    );
    assert_eq!(
        (&columns[1]["values"]["examples"], &columns[1]["optional"]),
        (&json!([12]), &json!(true))
    );
}

#[test]
fn a_type_that_holds_itself_ends() {
    let source = "class Node:\n    def __init__(self, value: int, next: 'Node | None' = None):\n        self.next = next\ndef f(head: Node): return head.next";
    assert!(
        cases(&read("a.py:f", source)).iter().any(|it| it["head"]["next"]["value"].is_number())
    );
}

#[test]
fn made_up_calls_use_what_the_code_looks_for() {
    let source = "def f(text):\n    depth = 0\n    for c in text:\n        depth += {'<': 1, '>': -1}.get(c, 0)\n    return depth";
    let is_nested = |it: &Value| it["text"].as_str().unwrap().contains("<<");
    assert!(cases(&read("a.py:f", source)).iter().any(is_nested));
}

#[test]
fn a_parameter_that_nothing_describes_gets_a_warning() {
    assert!(
        warnings(&read("a.py:f", "def f(x): return g(x)"))
            .contains("nothing shows the type of `x`")
    );
    let spec = read("a.py:f", "def f(n: int, key: Callable = None): return n");
    assert!(warnings(&spec).contains("`key` is always left out"));
}

#[test]
fn options_that_are_spread_over_defaults_are_fields_that_may_be_left_out() {
    let source = "export function f(n, options) {
        options = { unit: 'kg', ...options };
        return options.short ? n * 2 : options.unit.trim();
    }";
    let cases = cases(&read("a.js:f", source));
    assert!(cases.iter().any(|it| it.get("options").is_none()));
    assert!(cases.iter().any(|it| it["options"]["unit"].is_string()));
    for short in [true, false] {
        assert!(cases.iter().any(|it| it["options"] == json!({ "short": short })), "{cases:?}");
    }
}

#[test]
fn a_parameter_has_each_type_that_the_code_asks_for() {
    for (address, source) in [
        (
            "a.js:f",
            "export const f = (x) => typeof x === 'string' ? x.trim() : typeof x === 'number' && x > 40;",
        ),
        ("a.py:f", "def f(x): return x == 'all' or x > 40"),
    ] {
        let cases = cases(&read(address, source));
        assert!(cases.iter().any(|it| it["x"].is_string()), "{source}");
        assert!([40, 41].iter().all(|&x| cases.iter().any(|it| it["x"] == x)), "{source}");
    }
}

#[test]
fn made_up_calls_take_each_alternative_of_a_pattern() {
    let source = r"export function f(text) {
        const unit = /^\d+(days|hours|weeks)$/.exec(text.trim())[1];
        return unit === 'days' ? 1 : unit === 'hours' ? 2 : 3;
    }";
    let cases = cases(&read("a.js:f", source));
    for unit in ["days", "hours", "weeks"] {
        let is_match =
            |text: &str| text.strip_suffix(unit).is_some_and(|it| it.parse::<u64>().is_ok());
        assert!(cases.iter().any(|it| is_match(it["text"].as_str().unwrap())), "{unit}");
    }
}

#[test]
fn names_of_an_enum_and_calls_in_the_files_comment_are_cases() {
    let source = "'''\n>>> f('DAY', range(3))\n'''\nclass Unit(Enum):\n    DAY = 1\n    WEEK = 7\ndef f(unit: str, items): return g(Unit[unit], items)";
    let cases = cases(&read("a.py:f", source));
    assert!(cases.contains(&json!({ "unit": "DAY", "items": [0, 1, 2] })));
    assert!(cases.iter().any(|it| it["unit"] == "WEEK"));
}

#[test]
fn text_that_is_handed_on_is_more_than_the_one_word_that_the_code_names() {
    let source = "pub fn f(s: &str) -> u8 { if s == \"0\" { 0 } else { P { rest: s }.run() } }
        impl P { fn run(self) -> u8 { 1 } }";
    assert_eq!(kinds("a.rs:f", source), ["string"]);
}

#[test]
fn a_number_that_is_divided_into_units_reaches_each_of_them() {
    for (address, source, edges, large) in [
        ("a.js:f", "export const f = (n) => n / 3_600_000 % 24;", [3_599_999.0, 3_600_000.0], 5e7),
        (
            "a.py:f",
            "def f(n: int):\n    m, s = divmod(n, 60)\n    return divmod(m, 60)",
            [59.0, 60.0],
            3600.0,
        ),
        ("a.py:f", "def f(n: int):\n    while n: n //= 10", [99.0, 100.0], 1e12),
        ("a.ts:f", "export const f = (n: number) => Math.log10(n);", [1023.0, 1024.0], 1e12),
        ("a.rs:f", "pub fn f(n: u32) -> u32 { n >> 16 }", [65_535.0, 65_536.0], 1e5),
    ] {
        let found = numbers(&cases(&read(address, source)), "n", |_| true);
        assert_among(&found, &edges);
        assert!(found.iter().any(|&it| it > large), "{source}: {found:?}");
    }
}

#[test]
fn a_divided_number_stays_within_its_type_and_small_where_it_drives_a_loop() {
    for (address, source, most) in [
        ("a.rs:f", "pub fn f(mut n: i32) { while n > 0 { n /= 10; } }", f64::from(i32::MAX)),
        ("a.rs:f", "pub fn f(n: u8) -> u32 { n.ilog2() }", 255.0),
        ("a.py:f", "def f(n: int):\n    return [i for i in range(n // 5000)]", 201.0),
        ("a.py:f", "def f(n: int):\n    while n > 1:\n        n //= 2\n        n -= 1", 201.0),
        ("a.py:f", "def f(n: int, count: int):\n    return n / count", 1000.0),
    ] {
        let found = numbers(&cases(&read(address, source)), "n", |_| true);
        assert!(found.iter().all(|&it| it <= most), "{source}: {found:?}");
    }
}

#[test]
fn an_example_shows_what_a_type_from_another_file_is() {
    let source = "from .types import Pair\ndef f(p: Pair):\n    '>>> f((3, 4))'\n    return p";
    assert!(cases(&read("a.py:f", source)).contains(&json!({ "p": [3, 4] })));
}

#[test]
fn each_entry_of_a_table_that_a_text_is_looked_up_in_is_a_text_of_its_own() {
    let source = "const WORTH: [(char, u32); 3] = [('I', 1), ('V', 5), ('X', 10)];
        pub fn f(s: &str) -> u32 {
            s.chars().filter_map(|c| WORTH.iter().find(|it| it.0 == c)).map(|it| it.1).sum()
        }";
    let cases = cases(&read("a.rs:f", source));
    assert!(["I", "V", "X"].iter().all(|it| cases.contains(&json!({ "s": it }))), "{cases:?}");
}

#[test]
fn a_length_that_cannot_be_followed_still_gets_texts_around_it() {
    let source = "export const f = (s) => s.split('.').every((label) => label.length < 64);";
    let cases = cases(&read("a.js:f", source));
    assert!([63, 64].iter().all(|&it| cases.contains(&json!({ "s": "a".repeat(it) }))));
}

#[test]
fn a_number_that_is_compared_with_a_quotient_has_fractions() {
    let source = "def f(x):\n    low, high = g()\n    mid = (low + high) / 2\n    return x > mid";
    assert_eq!(kinds("a.py:f", source), ["number"]);
}

#[test]
fn a_loop_over_a_remainder_does_not_keep_its_number_small() {
    let source = "def f(n: int):\n    return ['x' for _ in range(n % 1000 // 400)]";
    assert_among(&numbers(&cases(&read("a.py:f", source)), "n", |_| true), &[399.0, 400.0, 1000.0]);
}

#[test]
fn a_rust_parameter_that_takes_any_text_is_text() {
    for signature in
        ["(s: impl AsRef<str>)", "<T: AsRef<[u8]>>(s: T)", "<T>(s: T) where T: Into<String>"]
    {
        assert_eq!(kinds("a.rs:f", &format!("pub fn f{signature} {{}}")), ["string"]);
    }
}

#[test]
fn most_of_many_made_up_calls_keep_what_the_documented_ones_start_with() {
    let guards: String = (1..30).map(|at| format!("    if g(s, {at}): return {at}\n")).collect();
    let source = format!("def f(s: str):\n    '>>> f(\"bytes=10-200, 300-\")'\n{guards}");
    let cases = cases(&read("a.py:f", &source));
    let kept = cases.iter().filter(|it| it["s"].as_str().unwrap().starts_with("bytes="));
    assert!(kept.count() >= 12, "{cases:?}");
}

#[test]
fn a_tuple_struct_with_a_private_field_is_made_by_its_new() {
    for (field, class) in [("pub u8", "Code"), ("pub(crate) u8", "Code::new"), ("u8", "Code::new")]
    {
        let source = format!(
            "pub struct Code({field});
            impl Code {{ pub fn new(n: u8) -> Self {{ Code(n) }} pub fn f(&self) {{}} }}"
        );
        assert_eq!(document(&read("a.rs:Code.f", &source))["columns"][0]["class"], class);
    }
}

#[test]
fn a_text_gets_what_its_comment_mentions_and_the_codes_separators() {
    let source = "/// Like `Version::parse`, it refuses `1.0.01`.
        pub fn f(s: &str) -> usize { s.split('.').count() }";
    let cases = cases(&read("a.rs:f", source));
    let has = |text: &str| cases.contains(&json!({ "s": text }));
    assert!(["1.0.01", "ab.cd", "1.20.3"].into_iter().all(has) && !has("Version::parse"));
}

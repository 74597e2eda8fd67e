//! Where the columns come from.

use serde_json::{Value, json};

use crate::{cases, document, read, warnings};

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

//! What cannot be read is an error that says where, and what to do.

use std::path::Path;

use casewise_code::Address;

use crate::{read, try_read, warnings};

#[test]
fn each_mistake_has_its_line_and_a_hint() {
    for (address, source, line, words) in [
        ("a.py:f", "def f(n):\n    return (n +\n\ndef g(): pass", None, "does not parse"),
        (
            "a.ts:f",
            "export function f(n: number) {\n  return n +* 2;\n}",
            Some(2),
            "does not parse",
        ),
        ("a.rs:f", "pub fn f(n: u8) {\n    let x = 1\n    x\n}", Some(2), "does not parse"),
        ("a.py:fees", "def fee(n): pass", None, "did you mean `fee`?"),
        ("a.py:add", "class Cart:\n    def add(self, n): pass", None, "did you mean `Cart.add`?"),
        ("a.py", "def fee(n): pass", None, "a.py:fee`"),
        (
            "a.py:f",
            "def f(n: int,\n      db: Session): pass",
            Some(2),
            "no value can be made for `db`",
        ),
        (
            "a.js:f",
            "export function f(\n  done) { done(1); }",
            Some(2),
            "no value can be made for `done`",
        ),
        ("a.rs:f", "pub struct S { n: u8 }\npub fn f(s: S) {}", Some(2), "has private fields"),
        ("a.py:f", "\ndef f(): pass", Some(2), "has no parameter"),
    ] {
        let error = try_read(address, source).err().unwrap_or_else(|| panic!("{source}"));
        let first = &error.diagnostics()[0];
        assert!(error.to_string().contains(words) && !first.hint().is_empty(), "{error}");
        assert!(line.is_none() || first.place().map(|it| it.0) == line, "{error}");
    }
}

#[test]
fn a_function_that_tests_cannot_import_is_a_warning() {
    assert!(warnings(&read("a.rs:f", "fn f(n: u8) {}")).contains("make it `pub`"));
    assert!(warnings(&read("a.ts:f", "function f(n: number) {}")).contains("export it"));
    assert_eq!(warnings(&read("a.ts:f", "function f(n: number) {}\nexport { f as g };")), "");
}

#[test]
fn further_arguments_that_get_no_values_are_a_warning() {
    for (address, source) in [
        ("a.py:f", "def f(n: int, *more: int): pass"),
        ("a.ts:f", "export function f(n: number, ...more: number[]) {}"),
    ] {
        assert!(warnings(&read(address, source)).contains("always left out"), "{source}");
    }
}

#[test]
fn code_that_nests_deeply_or_multiplies_its_calls_is_read_or_refused() {
    let nested =
        |depth| format!("def f(n: int): return {}n{} > 1", "(".repeat(depth), ")".repeat(depth));
    read("a.py:f", &nested(900));
    assert!(try_read("a.py:f", nested(5_000)).err().unwrap().to_string().contains("nests"));
    let level = |at: usize| {
        format!("def f{at}(n: int): return {}\n", vec![format!("f{}(n)", at + 1); 9].join(" + "))
    };
    read("a.py:f0", &(0..30).map(level).collect::<String>());
}

#[test]
fn only_a_source_file_is_an_address() {
    let file = |argument: &str| Address::parse(Path::new(argument)).map(|it| it.file);
    assert_eq!(file("src/lib.rs:Cart::total"), Some("src/lib.rs".into()));
    assert_eq!(file(r"C:\shop\fee.py:fee"), Some(r"C:\shop\fee.py".into()));
    for spec in ["fee.json", "a:b.pict", "old.py:x/fee.json"] {
        assert_eq!(file(spec), None, "{spec}");
    }
}

#[test]
fn a_function_that_leaves_all_to_another_file_is_a_warning() {
    let source = "from .parser import scan\ndef f(text: str):\n    return scan(text)";
    assert!(warnings(&read("a.py:f", source)).contains("`text` goes to code in another file"));
    assert_eq!(warnings(&read("a.py:f", "def f(text: str):\n    return text.upper()")), "");
}

#[test]
fn a_method_of_a_trait_needs_no_pub() {
    let source =
        "pub struct Age(pub u8);\nimpl From<u8> for Age { fn from(n: u8) -> Age { Age(n) } }";
    assert_eq!(warnings(&read("a.rs:Age.from", source)), "");
}

//! The tests do no harm, and end.

use crate::{assert_among, cases, numbers, read, try_read, warnings};

#[test]
fn a_function_that_reaches_outside_is_refused_at_that_line() {
    for (address, source, deed) in [
        ("a.py:f", "def f(p: str):\n    return open(p)", "reaches files"),
        (
            "a.py:f",
            "from os import remove as drop\ndef g(p): drop(p)\ndef f(p: str): g(p)",
            "reaches files",
        ),
        ("a.py:f", "def f(p: str):\n    import shutil as s; s.rmtree(p)\ndef s(): pass", "files"),
        ("a.py:f", "def logged(g):\n    open('log')\n@logged\ndef f(p: str): pass", "files"),
        ("a.py:f", "from shutil import *\ndef f(p: str): rmtree(p)", "reaches files"),
        ("a.py:f", "def f(p: str):\n    Path(p).unlink()", "reaches files"),
        (
            "a.py:f",
            "def f(p: str):\n    import subprocess as sp; return f'{sp.run(p)}'",
            "processes",
        ),
        (
            "a.py:f",
            "import requests\nWEB = requests.Session()\ndef f(p: str): WEB.get(p)",
            "network",
        ),
        (
            "a.py:A.f",
            "class A:\n    def __init__(self): self.log = open('x')\n    def f(self, n: int): pass",
            "files",
        ),
        (
            "a.ts:f",
            "import { rm } from 'node:fs/promises';\nexport const f = (p: string) => rm(p);",
            "files",
        ),
        (
            "a.js:f",
            "const { exec } = require('child_process');\nexports.f = (p) => exec(p);",
            "processes",
        ),
        ("a.js:f", "export async function f(p) {\n  return `${await fetch(p)}`; }", "network"),
        (
            "a.rs:f",
            "use std::{fs, io};\npub fn f(p: &str) { match fs::remove_file(p) { Ok(_) => {} Err(_) => {} } }",
            "files",
        ),
        (
            "a.rs:f",
            "pub fn f(p: &str) {\n    println!(\"{:?}\", std::process::Command::new(p).status()); }",
            "processes",
        ),
    ] {
        let error = try_read(address, source).err().unwrap_or_else(|| panic!("{source}"));
        let first = &error.diagnostics()[0];
        assert!(first.message().contains(deed) && first.hint().contains("force it"), "{error}");
        assert_eq!(first.place().unwrap().0, 2, "{error}");
    }
}

#[test]
fn a_harmless_name_or_another_function_is_no_reason_to_refuse() {
    for (address, source) in [
        (
            "a.py:f",
            "import os\ndef f(p: str): return os.path.join(p, os.sep)\ndef g(p): os.remove(p)",
        ),
        ("a.py:f", "def f(open: bool, requests: list[int]): return open and requests.count(1)"),
        (
            "a.ts:f",
            "export function f(net: number) { const request = { net }; return request.net; }",
        ),
        ("a.rs:f", "pub fn f(a: u8) -> bool { std::net::Ipv4Addr::new(a, 0, 0, 1).is_private() }"),
    ] {
        let listed = warnings(&read(address, source));
        assert!(listed.is_empty() || listed.starts_with("warning: no condition"), "{listed}");
    }
}

#[test]
fn a_clock_and_random_numbers_are_warnings() {
    for (address, source, deed) in [
        (
            "a.py:f",
            "from datetime import date\ndef f(n: int): return date.today()",
            "reads a clock",
        ),
        (
            "a.py:f",
            "from random import choice\ndef f(n: list[int]): return choice(n)",
            "draws random",
        ),
        ("a.js:f", "export const f = (n) => n * new Date();", "reads a clock"),
        ("a.js:f", "export const f = (n) => n * Math.random();", "draws random"),
        ("a.rs:f", "pub fn f(n: u8) { Instant::now(); }", "reads a clock"),
    ] {
        assert!(warnings(&read(address, source)).contains(deed), "{source}");
    }
}

#[test]
fn what_drives_a_loop_or_a_recursion_stays_where_it_ends() {
    for (body, column, least, most) in [
        ("return 1 if n == 0 else n * f(n - 1, base)", "n", 0.0, 20.0),
        ("while n != 1: n = n // 2 if n % 2 == 0 else 3 * n + 1", "n", 1.0, 201.0),
        ("while n > 0: n //= base", "base", 2.0, 201.0),
        ("return [0] * n if n < 10**9 else base", "n", -201.0, 201.0),
        ("return base ** n", "n", -1.0, 20.0),
        (
            "return [(a, b, c) for a in range(n) for b in range(n) for c in range(n)]",
            "n",
            -201.0,
            31.0,
        ),
    ] {
        let source = format!("def f(n: int, base: int):\n    {body}");
        let found = numbers(&cases(&read("a.py:f", &source)), column, |_| true);
        assert!(
            found.len() > 2 && found.iter().all(|it| (least..=most).contains(it)),
            "{body}: {found:?}"
        );
    }
}

#[test]
fn a_guard_before_the_loop_is_still_pinned() {
    let source = "def f(n: int):\n    if n < 0 or n > 500: raise ValueError\n    while n: n -= 1";
    assert_among(
        &numbers(&cases(&read("a.py:f", source)), "n", |_| true),
        &[-1.0, 0.0, 500.0, 501.0],
    );
}

#[test]
fn a_function_that_calls_itself_gets_short_lists() {
    let source = "def f(all: list[int]):\n    return [[x] + r for x in all for r in f([y for y in all if y != x])]";
    assert!(
        cases(&read("a.py:f", source)).iter().all(|it| it["all"].as_array().unwrap().len() <= 6)
    );
}

#[test]
fn code_that_tries_each_subset_of_a_grid_gets_small_grids() {
    let source = "def f(grid: list[list[int]]):\n    width = len(grid[0])\n    return range(1 << (len(grid) * width))";
    for case in cases(&read("a.py:f", source)) {
        let rows = case["grid"].as_array().unwrap();
        assert!(rows.iter().map(|it| it.as_array().unwrap().len()).sum::<usize>() <= 16, "{case}");
    }
}

#[test]
fn a_loop_that_may_miss_its_end_is_named() {
    for (body, is_named) in [
        ("while n != 0: n -= 2", true),
        ("while n > 2: n -= len(g(n))", true),
        (
            "while True:\n        for i in g(n):\n            if n > 9: break\n            n += 1",
            true,
        ),
        ("while n != 0: n -= 1", false),
        ("while True:\n        if next(g(n)): break", false),
        ("while n > 0: n -= 2", false),
        ("while True:\n        if n > 9: break\n        n += 1", false),
    ] {
        let listed = warnings(&read("a.py:f", &format!("def f(n: int):\n    {body}")));
        assert_eq!(listed.contains("this loop may not end"), is_named, "{body}");
    }
}

#[test]
fn a_loop_over_a_constant_does_not_count_as_nesting() {
    let source = "STEPS = [1000, 10, 1]\ndef f(n: int):\n    if n > 3999: return\n    for step in STEPS:\n        while n >= step: n -= step";
    assert_among(&numbers(&cases(&read("a.py:f", source)), "n", |_| true), &[3999.0, 4000.0]);
}

#[test]
fn a_limit_that_is_too_far_for_a_loop_is_named() {
    let source = "def f(n: int):\n    if n > 10**6: return\n    return list(range(n))";
    assert!(warnings(&read("a.py:f", source)).contains("up to 200 and not at its limit 1000000"));
}

#[test]
fn a_call_of_itself_for_the_sign_does_not_keep_a_number_small() {
    let source =
        "def f(n: int):\n    if n < 0: return '-' + f(-n)\n    return 'k' if n >= 1000 else ''";
    assert_among(&numbers(&cases(&read("a.py:f", source)), "n", |_| true), &[-1.0, 999.0, 1000.0]);
}

//! Every form of function that the macro takes, and the errors for those that it refuses.
//!
//! The core's `emitted` tests run the macro on wrong subjects.

#![deny(warnings)]

mod forms;
mod parameters;

use std::collections::BTreeSet;

/// What this program prints when it is run again with these arguments.
fn output_of(arguments: &[&str]) -> String {
    let mut tests = std::process::Command::new(std::env::current_exe().unwrap());
    String::from_utf8(tests.args(arguments).output().unwrap().stdout).unwrap()
}

/// The names of a function's tests, such as `valid::ID`.
fn tests_of(function: &str) -> BTreeSet<String> {
    let (listing, start) = (output_of(&["--list"]), format!("{function}::"));
    let names = listing.lines().filter_map(|it| it.strip_prefix(&start)?.strip_suffix(": test"));
    names.map(str::to_owned).collect()
}

#[test]
fn mistakes_are_compile_errors() {
    // The trial crate has a manifest of its own, from which the specs' paths must lead.
    let specs = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/specs");
    let target = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let copies = target.join("tests/trybuild/casewise-macros/specs");
    std::fs::create_dir_all(&copies).unwrap();
    for spec in std::fs::read_dir(specs).unwrap().map(Result::unwrap) {
        std::fs::copy(spec.path(), copies.join(spec.file_name())).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn a_value_that_the_type_cannot_hold_is_an_ignored_test_that_says_so() {
    let output = output_of(&["forms::types::"]);
    for reason in [
        "ignored, the type of `_2fa` cannot hold -1",
        "ignored, the type of `_2fa` cannot hold 256",
        "ignored, the type of `type` cannot hold 1",
        "ignored, the type of `sizes` cannot hold [\"big\"]",
        "ignored, `home` is taken apart",
    ] {
        assert!(output.contains(reason), "{reason} is not in {output}");
    }
}

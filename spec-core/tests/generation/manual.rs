//! The manual shows what Casewise does.

use casewise::{Format, Options, Spec, Suite};

use crate::warnings;

const README: &str = include_str!("../../../README.md");

fn block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
}

fn suite(page: &str) -> Suite {
    Spec::from_str(block(page, "jsonc")).unwrap().generate(&Options::default()).unwrap()
}

#[test]
fn its_specs_have_no_warnings() {
    for page in [README, include_str!("../../../docs/spec.md")] {
        assert_eq!(warnings(&suite(page)), [""; 0]);
    }
}

#[test]
fn the_readmes_spec_gives_the_cases_beside_it() {
    let code = suite(README).emit(Format::Pytest).unwrap();
    for line in block(README, "python").lines() {
        assert!(code.lines().any(|own| own == line), "{line}\n{code}");
    }
}

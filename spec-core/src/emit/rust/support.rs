//! The support code of Rust tests, and the checks in it that need no result.

use super::literal::{RUST, quote};
use crate::emit::code::Support;
use crate::suite::{Case, Suite};

const FILES: [&str; 11] = [
    include_str!("../../../support/rust/calls.rs"),
    include_str!("../../../support/rust/outcomes.rs"),
    include_str!("../../../support/rust/runs.rs"),
    include_str!("../../../support/rust/any_type.rs"),
    include_str!("../../../support/rust/values.rs"),
    include_str!("../../../support/rust/arguments.rs"),
    include_str!("../../../support/rust/deserialize.rs"),
    include_str!("../../../support/rust/results.rs"),
    include_str!("../../../support/rust/observations.rs"),
    include_str!("../../../support/rust/declarations.rs"),
    include_str!("../../../support/rust/sources.rs"),
];

pub(super) fn new_support() -> Support {
    Support::new(&RUST, &FILES)
}

/// Whether a test could mean an item of the support code by this name, or a variant of `Value`.
pub(super) fn defines(name: &str) -> bool {
    let lines = FILES.iter().flat_map(|file| file.lines());
    let variants = lines.skip_while(|line| !line.starts_with("pub enum Value"));
    let mut variants = variants.take_while(|line| *line != "}");
    variants.any(|line| line.trim().split(['(', ',']).next() == Some(name))
        || new_support().defines(name)
}

/// The contents of the support module, with an item of the emitter's own before the rest.
pub(super) fn items(support: &Support, own: Option<String>) -> String {
    let items = [vec![support.imports().join("\n")], Vec::from_iter(own), support.definitions()];
    items.concat().join("\n\n")
}

/// Whether any result will do, because there are outcomes and nothing to reject.
pub(super) fn takes_plain_results(suite: &Suite) -> bool {
    let cases = suite.cases();
    cases.iter().any(Case::has_outcome) && cases.iter().all(Case::is_valid)
}

/// Whether the spec itself says anything of the case. Beside a reference, a worked example does.
pub(super) fn is_judged_by_spec(case: &Case) -> bool {
    case.oracle().is_none() || case.returns().is_some()
}

/// What `assert_agrees` takes for the case. With `has_single`, a parameter is an `f32`.
pub(super) fn tolerance(case: &Case, has_single: bool) -> String {
    match case.tolerance.map(|tolerance| tolerance.parts()) {
        Some([absolute, relative]) => format!("Tolerance::Given({absolute:?}, {relative:?})"),
        None if has_single => "Tolerance::RoundingOfSingles".into(),
        None => "Tolerance::Rounding".into(),
    }
}

/// The function that judges a case without a result, and what it takes between the outcome and the
/// reason.
pub(super) fn verdict_check(case: &Case, may_have_text: bool) -> (&'static str, String) {
    match case.error().filter(|_| may_have_text) {
        Some(error) => ("assert_error", format!("{}, ", quote(error))),
        None if case.is_valid() => ("assert_accepts", String::new()),
        None => ("assert_rejects", String::new()),
    }
}

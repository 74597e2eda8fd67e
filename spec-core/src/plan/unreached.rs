//! Says what keeps every valid case from an outcome.

use itertools::Itertools;

use super::decisions::matches;
use crate::expr::{Cond, Walk};
use crate::grid::{Context, Law, minimise};
use crate::model::Pins;

#[derive(Clone)]
enum Cause<'a> {
    /// An earlier outcome, and the condition that it does not match.
    Outcome(usize, Cond),
    Law(&'a Law),
}

/// The hint for an outcome that is proved to be out of reach.
pub(super) fn why_unreached(context: &Context, at: usize) -> String {
    let model = context.model;
    let own = matches(&model.outcomes[at]);
    let earlier =
        model.outcomes[..at].iter().map(|outcome| matches(outcome).negated()).collect_vec();
    let laws = context.laws.around(earlier.iter().chain([&own]).flat_map(Walk::columns));
    let earlier = earlier.into_iter().enumerate().map(|(at, misses)| Cause::Outcome(at, misses));
    let is_impossible = |causes: &[Cause]| {
        let conds = causes.iter().map(|cause| match cause {
            Cause::Outcome(_, misses) => misses,
            Cause::Law(law) => &law.cond,
        });
        context.witness.find(&conds.chain([&own]).collect_vec(), &Pins::new()) == Ok(None)
    };
    if is_impossible(&[]) {
        return "no values within the columns' limits meet its `when`".into();
    }
    let (mut names, mut blamed) = (Vec::new(), Vec::new());
    for cause in minimise(earlier.chain(laws.into_iter().map(Cause::Law)).collect(), is_impossible)
    {
        match cause {
            Cause::Outcome(at, _) => names.push(match &model.outcomes[at].when {
                Some(when) => format!("the earlier outcome for {}", model.quote(when)),
                None => "the earlier outcome without a `when`".into(),
            }),
            Cause::Law(law) => blamed.push(law),
        }
    }
    names.extend((!blamed.is_empty()).then(|| context.name_laws(&blamed)));
    format!("all its inputs are taken by {}", names.join(" and "))
}

//! Chooses the columns whose values are paired. Two lists of 500 values each would take 250,000
//! cases, so the widest columns get each value once.

use itertools::Itertools;

use super::translator::{Leaf, Size};
use crate::model::Kind;
use crate::value::Value;

/// The most pairs that two columns may have, in a small schema and in a large one.
const MOST_PAIRS: [usize; 2] = [2_000, 200];

/// The most values that the paired columns may have in all.
const MOST_VALUES: [usize; 2] = [2_000, 600];

/// In a large schema, a column with more inside it than this is not worth counting.
const MOST_BULK: usize = 40;

/// About how many valid values a number or a string has.
const PLAIN_COUNT: usize = 5;

/// The spec's `groups`, under strength 1, unless every column is paired.
pub(super) fn groups(leaves: &[Leaf], size: Size) -> Option<Value> {
    let limit = |limits: [usize; 2]| limits[usize::from(size == Size::Large)];
    let is_candidate = |at: &usize| size == Size::Small || leaves[*at].bulk <= MOST_BULK;
    let counted = (0..leaves.len()).filter(is_candidate).map(|at| (count(&leaves[at]), at));
    let (mut paired, mut total, mut widest) = (Vec::new(), 0, 0);
    for (count, at) in counted.sorted() {
        total += count;
        if total > limit(MOST_VALUES) || widest * count > limit(MOST_PAIRS) {
            break;
        }
        widest = count;
        paired.push(at);
    }
    let columns = paired.iter().sorted().map(|&at| Value::text(&leaves[at].path)).collect();
    let group = Value::object([("columns", Value::Array(columns)), ("strength", Value::number(2))]);
    let groups = Value::Array(Vec::from_iter((paired.len() > 1).then_some(group)));
    (paired.len() < leaves.len() && leaves.len() > 1).then_some(groups)
}

/// About how many valid values the column has.
fn count(Leaf { draft, .. }: &Leaf) -> usize {
    let is_optional = draft.get_value("optional") == Some(Value::Bool(true));
    let own = match (draft.listed(), draft.kind) {
        (Some(listed), _) => listed.len(),
        (_, Some(Kind::Integer | Kind::Number | Kind::String)) => PLAIN_COUNT,
        _ => draft.valid_values().len(),
    };
    own + usize::from(is_optional)
}

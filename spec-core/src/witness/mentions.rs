//! The values and points that a spec's expressions hold up to each column.

use indexmap::IndexSet;

use crate::expr::{ColumnId, Cond, Num, Part, Test, Walk};
use crate::model::{Kind, Model, Pick};
use crate::partition::{Values, all_values};
use crate::value::{Exact, Value};

#[derive(Debug, Clone, Default)]
pub(super) struct Mentions {
    /// Values that the column is tested for, and those of the columns that it is compared with.
    pub values: IndexSet<Value>,
    /// Written numbers that the column is compared with. They may lie between its steps.
    pub marks: Vec<Exact>,
}

/// The mentions of each column, by its id.
pub(super) fn collect<'m>(model: &'m Model, values: &[Values]) -> Vec<Mentions> {
    let mut mentions = vec![Mentions::default(); model.columns.len()];
    let mut related = Vec::new();
    let mut visit = |part: Part<'m>| match part {
        Part::Cond(Cond::Test(_, id, Test::OneOf(listed, _))) => {
            mentions[id.0].values.extend(listed.iter().cloned())
        }
        Part::Cond(Cond::Test(_, id, Test::Sorts(_, text))) => {
            let shorter = text.char_indices().last().map_or("", |(at, _)| &text[..at]);
            mentions[id.0]
                .values
                .extend([text.clone(), format!("{text}a"), shorter.into()].map(Value::String));
        }
        Part::Cond(Cond::Test(_, id, Test::Fits(at, _))) => {
            let others = Kind::JSON.into_iter().flat_map(Kind::samples);
            mentions[id.0]
                .values
                .extend(all_values(&model.definitions[*at]).into_iter().chain(others));
        }
        Part::Cond(Cond::Relate(_, _, [a, b], _)) => related.extend([(*a, *b), (*b, *a)]),
        Part::Cond(Cond::Compare(_, _, sides)) => {
            let (mut columns, mut marks) = (Vec::new(), Vec::new());
            sides.iter().for_each(|side| summands(side, &mut columns, &mut marks));
            columns.iter().for_each(|id| mentions[id.0].marks.extend(&marks));
            if let [Num::Column(id, _), Num::Wide(wide)] | [Num::Wide(wide), Num::Column(id, _)] =
                &**sides
            {
                // No step reaches such a number, so it stands for its place with one to each side.
                let factors = [Exact::new(1, 1), Exact::new(1, 2), Exact::new(3, 2)];
                let near = factors.map(|factor| wide.times(&factor.into()).to_value());
                mentions[id.0].values.extend(near.into_iter().flatten());
            }
        }
        _ => {}
    };
    for condition in model.conditions() {
        condition.cond.walk(&mut visit);
    }
    for (_, formula) in model.outcomes.iter().flat_map(|outcome| outcome.formulas()) {
        formula.term.walk(&mut visit);
    }
    for (id, other) in related {
        let theirs = values[other.0].valid.keys().filter(|pick| matches!(pick, Pick::Value(_)));
        let theirs: Vec<Value> =
            theirs.filter_map(Pick::cell).chain(&mentions[other.0].values).cloned().collect();
        mentions[id.0].values.extend(theirs);
    }
    mentions
}

fn summands(number: &Num, columns: &mut Vec<ColumnId>, marks: &mut Vec<Exact>) {
    match number {
        Num::Constant(mark) => marks.extend(*mark),
        Num::Column(id, _) => columns.push(*id),
        Num::Negative(inner) => summands(inner, columns, marks),
        Num::Sum(terms) => terms.iter().for_each(|term| summands(term, columns, marks)),
        Num::Extreme(_, _, sides) => sides.iter().for_each(|side| summands(side, columns, marks)),
        _ => {}
    }
}

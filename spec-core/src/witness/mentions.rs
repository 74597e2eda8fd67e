//! The values and points that a spec's expressions hold up to each column.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::expr::{Cond, Num, Part, Test};
use crate::model::{Kind, Model, Pick};
use crate::partition::{Values, all_values};
use crate::value::{Exact, Value};

#[derive(Debug, Clone, Default)]
pub(super) struct Mentions {
    /// Values that the column is tested for, and those of the columns that it is compared with.
    pub values: IndexSet<Value>,
    /// Written numbers that the column is compared with. They may lie between its steps.
    pub marks: Vec<Exact>,
    /// The same for its items and their fields, each with the name of the nearest field.
    pub inner_marks: Vec<(Option<Arc<str>>, Exact)>,
}

/// The mentions of each column, by its id.
pub(super) fn collect(model: &Model, values: &[Values]) -> Vec<Mentions> {
    collect_from(model, values, expressions(model))
}

/// The model's conditions, and the formulas of its outcomes.
pub(super) fn expressions(model: &Model) -> impl Iterator<Item = Part<'_>> {
    let formulas = model.outcomes.iter().flat_map(|outcome| outcome.formulas());
    let conditions = model.conditions().map(|condition| Part::Cond(&condition.cond));
    conditions.chain(formulas.map(|(_, formula)| Part::Term(&formula.term)))
}

pub(super) fn collect_from<'m>(
    model: &Model,
    values: &[Values],
    expressions: impl Iterator<Item = Part<'m>>,
) -> Vec<Mentions> {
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
            let (mut read, mut marks) = (Vec::new(), Vec::new());
            sides.iter().for_each(|side| summands(side, &mut read, &mut marks));
            for number in read {
                match number {
                    Num::Column(id, _) => mentions[id.0].marks.extend(&marks),
                    Num::Inside(access, _) => {
                        let keyed =
                            marks.iter().map(|&it| (access.keys().next_back().cloned(), it));
                        mentions[access.column.0].inner_marks.extend(keyed);
                    }
                    _ => {}
                }
            }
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
    expressions.for_each(|expression| expression.walk(&mut visit));
    for (id, other) in related {
        let theirs = values[other.0].valid.keys().filter(|pick| matches!(pick, Pick::Value(_)));
        let theirs: Vec<Value> =
            theirs.filter_map(Pick::cell).chain(&mentions[other.0].values).cloned().collect();
        mentions[id.0].values.extend(theirs);
    }
    mentions
}

fn summands<'n>(number: &'n Num, read: &mut Vec<&'n Num>, marks: &mut Vec<Exact>) {
    match number {
        Num::Constant(mark) => marks.extend(*mark),
        Num::Column(..) | Num::Inside(..) => read.push(number),
        Num::Negative(inner) => summands(inner, read, marks),
        Num::Total(fold) => summands(&fold.body, read, marks),
        Num::Shared(shared) if shared.if_affordable().is_some() => summands(shared, read, marks),
        Num::Sum(terms) => terms.iter().for_each(|term| summands(term, read, marks)),
        Num::Extreme(_, _, sides) => sides.iter().for_each(|side| summands(side, read, marks)),
        _ => {}
    }
}

//! Makes up models.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::Union;

use super::expression::{Cond, Num, PATTERNS};
use super::model::{Column, Model, WIDTH};
use super::scale::Scale;

/// Days of the calendar: the last but one of 2023, and the last but one before the leap day.
const ORIGINS: [i64; 2] = [29, 88];

/// A third have only integers, which the most arithmetic links.
pub fn models() -> impl Strategy<Value = Model> {
    let mixed = select(&ORIGINS[..]).prop_flat_map(|origin| vec(scales(origin), WIDTH));
    let scales = prop_oneof![1 => Just(vec![Scale::Integer; WIDTH]), 2 => mixed];
    let columns = scales.prop_flat_map(|all| Vec::from_iter(all.into_iter().map(columns)));
    columns.prop_flat_map(models_with)
}

fn scales(origin: i64) -> impl Strategy<Value = Scale> {
    prop_oneof![
        1 => Just(Scale::Integer),
        3 => select(&[1, 10, 25][..]).prop_map(Scale::Decimal),
        3 => Just(Scale::Date(origin)),
        2 => Just(Scale::Word),
        2 => Just(Scale::Text),
    ]
}

fn columns(scale: Scale) -> impl Strategy<Value = Column> {
    let optional = prop::option::weighted(0.3, any::<bool>());
    (-3..3_i64, 0..9_i64, any::<bool>(), optional).prop_map(move |(min, width, coin, optional)| {
        let is_listed = scale == Scale::Word || (coin && scale != Scale::Text);
        // With four lengths at most, the ordinary string has one that is tested in any case.
        let (min, width) = match scale {
            Scale::Text => (min + 4, width % 4),
            _ if is_listed => (min, width % 4),
            _ => (min, width),
        };
        Column { scale, min, max: min + width, is_listed, optional, when: None }
    })
}

fn models_with(columns: Vec<Column>) -> impl Strategy<Value = Model> {
    let whens = vec(prop::option::weighted(0.15, conds(&columns[..1])), WIDTH - 1);
    let some = |most| vec(conds(&columns), 0..=most);
    let negatives = select(&["none", "single", "single", "pairwise", "all"][..]);
    (whens, some(1), some(2), some(2), 1..=WIDTH, negatives).prop_map(
        move |(whens, constraints, rules, outcomes, strength, negatives)| {
            let mut columns = columns.clone();
            for (column, when) in columns[1..].iter_mut().zip(whens) {
                column.when = when;
            }
            Model { columns, constraints, rules, outcomes, strength, negatives }
        },
    )
}

fn conds(columns: &[Column]) -> BoxedStrategy<Cond> {
    let of_each = (0..columns.len()).map(|at| conds_on(columns, at));
    let present = (0..columns.len()).prop_map(Cond::Present);
    let joined =
        prop_oneof![9 => Union::new(of_each), 1 => present].prop_recursive(2, 4, 2, |cond| {
            let parts = (select(&["or", "or", "and"][..]), cond.clone(), cond.clone());
            prop_oneof![
                4 => parts.prop_map(|(op, a, b)| Cond::Join(op, a.into(), b.into())),
                1 => cond.prop_map(|inner| Cond::Not(inner.into())),
            ]
        });
    joined.boxed()
}

/// Conditions without `and`, `or` or `not` that suit the column's kind.
fn conds_on(columns: &[Column], at: usize) -> BoxedStrategy<Cond> {
    let Column { scale, min, max, .. } = columns[at];
    let own = Num::Column(at, scale);
    let (dates, numbers): (Vec<Num>, Vec<Num>) = (columns.iter().enumerate())
        .map(|(at, column)| Num::Column(at, column.scale))
        .partition(|num| matches!(num, Num::Column(_, Scale::Date(_))));
    match scale {
        Scale::Date(origin) => {
            let day =
                prop_oneof![(origin - 2..origin + 9).prop_map(Num::Day), select(dates.clone())];
            let later = (0..4_i64).prop_map(move |days| op("+", own.clone(), Num::Constant(days)));
            let apart = (select(dates.clone()), select(dates)).prop_map(|(a, b)| op("-", a, b));
            prop_oneof![compared(later, day), compared(apart, constants(Scale::Integer))].boxed()
        }
        Scale::Word => {
            let points = subsequence(Vec::from_iter(min..=max), 1..=2.min(max - min + 1) as usize);
            prop_oneof![
                points.prop_map(move |points| Cond::Among(at, points)),
                (0..PATTERNS.len()).prop_map(move |pattern| Cond::Matches(at, pattern)),
                compared(Just(own), constants(Scale::Integer)),
            ]
            .boxed()
        }
        _ => {
            // The solver may leave the steps of a decimal to meet a finer number, and the oracle
            // knows no values between them. So numbers meet only those with the same step.
            let step = |scale: Scale| if let Scale::Decimal(step) = scale { step } else { 100 };
            let mut alike = numbers;
            alike.retain(|num| matches!(num, Num::Column(_, other) if step(*other) == step(scale)));
            let right = prop_oneof![constants(scale), select(alike.clone())];
            compared(arithmetic(alike, scale), right).boxed()
        }
    }
}

fn compared(
    left: impl Strategy<Value = Num>,
    right: impl Strategy<Value = Num>,
) -> impl Strategy<Value = Cond> {
    let relations = select(&["<", "<=", ">", ">=", "==", "!=", "!="][..]);
    (left, relations, right).prop_map(|(a, relation, b)| Cond::Compare(a, relation, b))
}

fn arithmetic(columns: Vec<Num>, scale: Scale) -> impl Strategy<Value = Num> {
    let first = columns[0].clone();
    let small = (1..5_i64).prop_map(move |point| constant(scale, point));
    let any = prop_oneof![3 => select(columns), 1 => small].prop_recursive(2, 4, 2, |num| {
        let operators = select(&["+", "+", "-", "*", "%", "min", "max"][..]);
        let roundings = select(&["floor", "ceil", "round", "round_even"][..]);
        let rounded = (roundings, num.clone(), 2..5_i64);
        prop_oneof![
            6 => (operators, num.clone(), num).prop_map(|(operator, a, b)| op(operator, a, b)),
            1 => rounded.prop_map(|(function, inner, by)| Num::Rounded(function, inner.into(), by)),
        ]
    });
    any.prop_map(move |num| match num {
        Num::Constant(_) | Num::Hundredths(_) => first.clone(),
        _ => num,
    })
}

/// The sum with zero keeps `==` from being a misspelt value of a listed column.
fn constants(scale: Scale) -> impl Strategy<Value = Num> {
    (-2..9_i64).prop_map(move |point| op("+", Num::Constant(0), constant(scale, point)))
}

fn constant(scale: Scale, point: i64) -> Num {
    match scale {
        Scale::Decimal(step) => Num::Hundredths(point * step),
        _ => Num::Constant(point),
    }
}

fn op(operator: &'static str, a: Num, b: Num) -> Num {
    Num::Op(operator, a.into(), b.into())
}

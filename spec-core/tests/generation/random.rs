//! Random specs over small integers, with an evaluator that shares nothing with the library's.

use std::fmt::{self, Display};

use itertools::Itertools;
use proptest::prelude::*;
use serde_json::{Value, json};

/// `None` is absent.
pub type Row = Vec<Option<i64>>;

pub const WIDTH: usize = 4;

#[derive(Debug, Clone)]
pub struct Column {
    pub min: i64,
    pub max: i64,
    /// Listed, with 99 as the invalid value, rather than a range.
    pub is_listed: bool,
    pub optional: Option<bool>,
    /// Reads only the first column.
    pub when: Option<Cond>,
}

#[derive(Debug, Clone)]
pub enum Num {
    Constant(i64),
    Column(usize),
    Op(&'static str, Box<Num>, Box<Num>),
    Rounded(&'static str, Box<Num>, i64),
}

#[derive(Debug, Clone)]
pub enum Cond {
    Compare(Num, &'static str, Num),
    Present(usize),
    Not(Box<Cond>),
    Join(&'static str, Box<Cond>, Box<Cond>),
}

#[derive(Debug, Clone)]
pub struct Model {
    pub columns: Vec<Column>,
    pub constraints: Vec<Cond>,
    pub rules: Vec<Cond>,
    /// Each returns its position.
    pub outcomes: Vec<Cond>,
    pub strength: usize,
    pub negatives: &'static str,
}

impl Column {
    pub fn valid(&self) -> Row {
        let (min, max) = (self.min, self.max);
        let boundaries = [min, min + 1, (min + max).div_euclid(2), max - 1, max];
        let values = (min..=max).filter(|value| self.is_listed || boundaries.contains(value));
        values
            .map(Some)
            .chain((self.optional == Some(true) || self.when.is_some()).then_some(None))
            .collect()
    }

    pub fn invalid(&self) -> Row {
        let values = if self.is_listed { vec![99] } else { vec![self.min - 1, self.max + 1] };
        values.into_iter().map(Some).chain((self.optional == Some(false)).then_some(None)).collect()
    }

    fn applies(&self, row: &Row) -> bool {
        self.when.as_ref().is_none_or(|when| when.eval(row) == Some(true))
    }
}

impl Num {
    fn eval(&self, row: &Row) -> Option<i64> {
        Some(match self {
            Num::Constant(number) => *number,
            Num::Column(at) => row[*at]?,
            Num::Op(op, a, b) => {
                let (a, b) = (a.eval(row)?, b.eval(row)?);
                match *op {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "%" => a.checked_rem(b)?,
                    "min" => a.min(b),
                    _ => a.max(b),
                }
            }
            Num::Rounded(function, inner, divisor) => {
                let quotient = inner.eval(row)? as f64 / *divisor as f64;
                match *function {
                    "floor" => quotient.floor() as i64,
                    "ceil" => quotient.ceil() as i64,
                    "round" => quotient.round() as i64,
                    _ => quotient.round_ties_even() as i64,
                }
            }
        })
    }
}

impl Cond {
    pub fn eval(&self, row: &Row) -> Option<bool> {
        match self {
            Cond::Compare(a, op, b) => Some(
                op.contains(["<", "=", ">"][(a.eval(row)?.cmp(&b.eval(row)?) as i8 + 1) as usize])
                    != (*op == "!="),
            ),
            Cond::Present(at) => Some(row[*at].is_some()),
            Cond::Not(inner) => inner.eval(row).map(|truth| !truth),
            Cond::Join(op, a, b) => {
                let decisive = Some(*op == "or");
                let (a, b) = (a.eval(row), b.eval(row));
                if a == decisive || b == decisive { decisive } else { a.and(b) }
            }
        }
    }

    fn reads(&self, column: usize) -> bool {
        self.to_string().contains(&format!("c{column}"))
    }

    /// Each copy in which one boundary is misplaced by one, or by a wrong operator.
    pub fn mutants(&self) -> Vec<Cond> {
        match self {
            Cond::Compare(a, op, b) => {
                let moved = [-1, 1].map(|by| {
                    Cond::Compare(
                        a.clone(),
                        op,
                        Num::Op("+", b.clone().into(), Num::Constant(by).into()),
                    )
                });
                let swapped = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")]
                    .into_iter()
                    .filter(|pair| pair.0 == *op);
                swapped
                    .map(|(_, other)| Cond::Compare(a.clone(), other, b.clone()))
                    .chain(moved)
                    .collect()
            }
            Cond::Present(_) => vec![Cond::Not(self.clone().into())],
            Cond::Not(inner) => {
                inner.mutants().into_iter().map(|mutant| Cond::Not(mutant.into())).collect()
            }
            Cond::Join(op, a, b) => {
                let left =
                    a.mutants().into_iter().map(|mutant| Cond::Join(op, mutant.into(), b.clone()));
                left.chain(
                    b.mutants().into_iter().map(|mutant| Cond::Join(op, a.clone(), mutant.into())),
                )
                .collect()
            }
        }
    }
}

impl Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Num::Constant(number) => write!(f, "{number}"),
            Num::Column(at) => write!(f, "c{at}"),
            Num::Op(function @ ("min" | "max"), a, b) => write!(f, "{function}({a}, {b})"),
            Num::Op(op, a, b) => write!(f, "({a} {op} {b})"),
            Num::Rounded(function, inner, divisor) => write!(f, "{function}({inner} / {divisor})"),
        }
    }
}

impl Display for Cond {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cond::Compare(a, op, b) => write!(f, "{a} {op} {b}"),
            Cond::Present(at) => write!(f, "present(c{at})"),
            Cond::Not(inner) => write!(f, "not ({inner})"),
            Cond::Join(op, a, b) => write!(f, "({a} {op} {b})"),
        }
    }
}

/// What is wrong with a row.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    pub columns: Vec<usize>,
    pub rules: Vec<usize>,
    pub cannot_occur: bool,
    pub is_waived: bool,
}

impl Model {
    pub fn label(&self, row: &Row) -> Label {
        let mut label = Label::default();
        for (at, (column, cell)) in self.columns.iter().zip(row).enumerate() {
            if !column.applies(row) {
                label.cannot_occur |= cell.is_some();
            } else if !cell.map_or(column.optional == Some(true), |value| {
                (column.min..=column.max).contains(&value)
            }) {
                label.columns.push(at);
            }
        }
        let conditions = self
            .constraints
            .iter()
            .map(|cond| (None, cond))
            .chain(self.rules.iter().enumerate().map(|(at, cond)| (Some(at), cond)));
        for (rule, cond) in conditions.filter(|(_, cond)| cond.eval(row) == Some(false)) {
            match rule {
                _ if label.columns.iter().any(|&column| cond.reads(column)) => {
                    label.is_waived = true
                }
                Some(at) => label.rules.push(at),
                None => label.cannot_occur = true,
            }
        }
        label
    }

    pub fn outcome(&self, row: &Row) -> usize {
        self.outcomes
            .iter()
            .position(|when| when.eval(row) == Some(true))
            .unwrap_or(self.outcomes.len())
    }

    /// Every row over the columns' whole ranges, with one column's values replaced if given.
    pub fn rows(&self, given: Option<(usize, Option<i64>)>) -> Vec<Row> {
        let cells = |(at, column): (usize, &Column)| match given {
            Some((own, cell)) if own == at => vec![cell],
            _ => (column.min..=column.max)
                .map(Some)
                .chain(column.valid().into_iter().filter(Option::is_none))
                .collect(),
        };
        self.columns.iter().enumerate().map(cells).multi_cartesian_product().collect()
    }

    pub fn to_spec(&self) -> Value {
        let column = |(at, column): (usize, &Column)| {
            let values = if column.is_listed {
                json!({ "valid": (column.min..=column.max).collect_vec(), "invalid": [99] })
            } else {
                json!({ "min": column.min, "max": column.max })
            };
            let mut spec = json!({ "name": format!("c{at}"), "type": "integer", "values": values, "error": format!("c{at}") });
            column.optional.inspect(|optional| spec["optional"] = json!(optional));
            column.when.as_ref().inspect(|when| spec["when"] = json!(when.to_string()));
            spec
        };
        let outcomes = self
            .outcomes
            .iter()
            .enumerate()
            .map(|(at, when)| json!({ "when": when.to_string(), "returns": at }));
        json!({
            "name": "Random",
            "columns": self.columns.iter().enumerate().map(column).collect_vec(),
            "constraints": self.constraints.iter().map(Cond::to_string).collect_vec(),
            "rules": self.rules.iter().enumerate().map(|(at, rule)| json!({ "require": rule.to_string(), "error": format!("rule {at}") })).collect_vec(),
            "outcomes": outcomes.chain([json!({ "returns": self.outcomes.len() })]).collect_vec(),
            "strength": self.strength,
            "negatives": self.negatives,
        })
    }
}

fn one_of(words: &'static [&'static str]) -> impl Strategy<Value = &'static str> + Clone {
    prop::sample::select(words)
}

fn conds(columns: usize) -> impl Strategy<Value = Cond> + Clone {
    let leaf = prop_oneof![3 => (0..columns).prop_map(Num::Column), 1 => (1..5_i64).prop_map(Num::Constant)];
    let num = leaf.prop_recursive(2, 4, 2, |num| {
        prop_oneof![
            6 => (one_of(&["+", "+", "-", "*", "%", "min", "max"]), num.clone(), num.clone()).prop_map(|(op, a, b)| Num::Op(op, a.into(), b.into())),
            1 => (one_of(&["floor", "ceil", "round", "round_even"]), num, 2..5_i64).prop_map(|(function, inner, by)| Num::Rounded(function, inner.into(), by)),
        ]
    });
    // The sum with zero keeps `==` from being a misspelt value of a listed column.
    let right = prop_oneof![
        (-2..9_i64).prop_map(|number| Num::Op(
            "+",
            Num::Constant(0).into(),
            Num::Constant(number).into()
        )),
        (0..columns).prop_map(Num::Column)
    ];
    let compare =
        (num, one_of(&["<", "<=", ">", ">=", "==", "!=", "!="]), right).prop_map(|(a, op, b)| {
            match a {
                Num::Constant(_) => Cond::Compare(Num::Column(0), op, b),
                _ => Cond::Compare(a, op, b),
            }
        });
    prop_oneof![9 => compare, 1 => (0..columns).prop_map(Cond::Present)].prop_recursive(2, 4, 2, |cond| {
        prop_oneof![
            4 => (one_of(&["or", "or", "and"]), cond.clone(), cond.clone()).prop_map(|(op, a, b)| Cond::Join(op, a.into(), b.into())),
            1 => cond.prop_map(|inner| Cond::Not(inner.into())),
        ]
    })
}

pub fn models() -> impl Strategy<Value = Model> {
    let column = (
        -3..3_i64,
        0..9_i64,
        any::<bool>(),
        prop::option::weighted(0.3, any::<bool>()),
        prop::option::weighted(0.15, conds(1)),
    );
    let column = column.prop_map(|(min, width, is_listed, optional, when)| Column {
        min,
        max: min + if is_listed { width % 4 } else { width },
        is_listed,
        optional,
        when,
    });
    let some = || prop::collection::vec(conds(WIDTH), 0..3);
    (
        prop::collection::vec(column, WIDTH),
        prop::collection::vec(conds(WIDTH), 0..2),
        some(),
        some(),
        1..=WIDTH,
        one_of(&["none", "single", "single", "pairwise", "all"]),
    )
        .prop_map(|(mut columns, constraints, rules, outcomes, strength, negatives)| {
            columns[0].when = None;
            Model { columns, constraints, rules, outcomes, strength, negatives }
        })
}

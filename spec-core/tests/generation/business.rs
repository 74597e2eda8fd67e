//! Random business specs over wide ranges, against a search that shares nothing with the library.
//!
//! That search draws a case, and halves its way along one column to where a comparison turns.

use std::fmt;

use itertools::Itertools;
use num_rational::Ratio;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::{generate, inputs_where};

type Exact = Ratio<i128>;

/// A count of steps for each column.
type Row = [i128; COLUMNS.len()];

/// The name, the least and the most steps, and the steps in 1.
const COLUMNS: [(&str, i128, i128, i128); 6] = [
    ("price", 1, 999_999, 100),
    ("fee", 0, 25_000, 100),
    ("qty", 1, 999, 1),
    ("discount", 0, 100, 1),
    ("nights", 1, 60, 1),
    ("age", 0, 120, 1),
];

const SPECS: usize = 40;
const LINES: usize = 150;

#[derive(Clone)]
enum Num {
    Cents(i128),
    Column(usize),
    Join(&'static str, Box<[Num; 2]>),
    Round(Box<Num>),
    /// So many cents where the column is above a whole number.
    Bonus(usize, i128, i128),
}

#[derive(Clone)]
struct Comparison {
    number: Num,
    relation: &'static str,
    cents: i128,
}

/// Outcomes that each return their position, and match where all their comparisons hold.
type Tiers = Vec<Vec<Comparison>>;

fn value(column: usize, row: &Row) -> Exact {
    Exact::new(row[column], COLUMNS[column].3)
}

impl Num {
    fn eval(&self, row: &Row) -> Exact {
        match self {
            Num::Cents(cents) => Exact::new(*cents, 100),
            Num::Column(at) => value(*at, row),
            Num::Round(inner) => (inner.eval(row) * 100).round() / 100,
            Num::Bonus(at, above, cents) => {
                Exact::new(if value(*at, row) > (*above).into() { *cents } else { 0 }, 100)
            }
            Num::Join(operator, sides) => {
                let (a, b) = (sides[0].eval(row), sides[1].eval(row));
                match *operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "/" => a / b,
                    "min" => a.min(b),
                    _ => a.max(b),
                }
            }
        }
    }
}

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Num::Cents(cents) => write!(f, "{}", *cents as f64 / 100.0),
            Num::Column(at) => f.write_str(COLUMNS[*at].0),
            Num::Round(inner) => write!(f, "round({inner}, 2)"),
            Num::Bonus(at, above, cents) => {
                write!(f, "(if {} > {above} then {} else 0)", COLUMNS[*at].0, Num::Cents(*cents))
            }
            Num::Join(name @ ("min" | "max"), it) => write!(f, "{name}({}, {})", it[0], it[1]),
            Num::Join(operator, it) => write!(f, "({} {operator} {})", it[0], it[1]),
        }
    }
}

impl Comparison {
    fn holds(&self, row: &Row) -> bool {
        let order = self.number.eval(row).cmp(&Exact::new(self.cents, 100));
        match self.relation {
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        }
    }

    /// With each other relation, and with the limit a cent or a whole unit away.
    fn mutants(&self) -> impl Iterator<Item = Comparison> {
        let relations = ["<", "<=", ">", ">="].into_iter().filter(|it| *it != self.relation);
        let moved =
            [-100, -1, 1, 100].map(|by| Comparison { cents: self.cents + by, ..self.clone() });
        relations.map(|relation| Comparison { relation, ..self.clone() }).chain(moved)
    }
}

struct Draw(TestRng);

impl Draw {
    fn between(&mut self, low: i128, high: i128) -> i128 {
        low + i128::from(self.0.next_u64()) % (high - low + 1)
    }

    /// Small values are as likely as large ones.
    fn row(&mut self) -> Row {
        COLUMNS.map(|(_, low, high, _)| {
            let reach = (high - low) >> self.between(-12, 12).max(0);
            self.between(low, low + reach)
        })
    }

    fn amount(&mut self, depth: usize) -> Num {
        let join = |operator, a, b| Num::Join(operator, Box::new([a, b]));
        if depth == 0 {
            return Num::Column(self.between(0, 1) as usize);
        }
        let inner = self.amount(depth - 1);
        let count = Num::Column(if self.between(0, 1) == 0 { 2 } else { 4 });
        match self.between(0, 7) {
            0 | 1 => join("*", inner, count),
            2 => {
                let off = join("/", Num::Column(3), Num::Cents(10_000));
                Num::Round(join("*", inner, join("-", Num::Cents(100), off)).into())
            }
            3 => Num::Round(join("*", inner, Num::Cents(self.between(101, 125))).into()),
            4 => join("min", inner, join("*", Num::Cents(self.between(100, 90_000)), count)),
            5 => join("max", join("-", inner, Num::Column(1)), Num::Cents(self.between(0, 900))),
            6 => Num::Round(join("/", inner, count).into()),
            _ => (2..6).fold(inner, |sum, at| {
                let above = self.between(COLUMNS[at].1, COLUMNS[at].2 - 1);
                join("+", sum, Num::Bonus(at, above, self.between(1, 50) * 100 - 1))
            }),
        }
    }

    /// Its limit is a round number near a value that it takes.
    fn comparison(&mut self) -> Comparison {
        let depth = self.between(1, 3) as usize;
        let number = self.amount(depth);
        let cents = (number.eval(&self.row()) / 10).ceil().to_integer().max(1) * 1_000;
        Comparison { number, relation: ["<", "<=", ">", ">="][self.between(0, 3) as usize], cents }
    }

    /// The cases on both sides of where the comparison turns along one column.
    fn turn(&mut self, comparison: &Comparison) -> Option<[Row; 2]> {
        let (start, at) = (self.row(), self.between(-2, 4).max(0) as usize);
        let with = |steps| std::array::from_fn(|own| if own == at { steps } else { start[own] });
        let (_, mut low, mut high, _) = COLUMNS[at];
        let below = comparison.holds(&with(low));
        (below != comparison.holds(&with(high))).then_some(())?;
        while high - low > 1 {
            let middle = (low + high) / 2;
            *(if comparison.holds(&with(middle)) == below { &mut low } else { &mut high }) = middle;
        }
        Some([with(low), with(high)])
    }
}

fn tier(tiers: &Tiers, row: &Row) -> Option<usize> {
    tiers.iter().position(|all| all.iter().all(|comparison| comparison.holds(row)))
}

fn suite_of(tiers: &Tiers) -> (Vec<Row>, serde_json::Value) {
    let columns = COLUMNS.map(|(name, low, high, scale)| {
        let [min, max, step] = [low, high, 1].map(|steps| steps as f64 / scale as f64);
        let kind = if scale == 1 { "integer" } else { "decimal" };
        json!({ "name": name, "type": kind, "values": { "min": min, "max": max, "step": step } })
    });
    let text = |it: &Comparison| format!("{} {} {}", it.number, it.relation, Num::Cents(it.cents));
    let outcomes = tiers.iter().zip(0..).map(
        |(all, at): (_, u8)| json!({ "when": all.iter().map(text).join(" and "), "returns": at }),
    );
    let outcomes = outcomes.chain([json!({ "returns": -1 })]).collect_vec();
    let rest = json!({ "outcomes": outcomes, "strength": 1, "negatives": "none" });
    let row = |inputs: &serde_json::Value| {
        COLUMNS.map(|(name, .., scale)| {
            (inputs[name].as_f64().unwrap() * scale as f64).round() as i128
        })
    };
    (inputs_where(&generate(json!(columns), rest.clone()), true).iter().map(row).collect(), rest)
}

#[test]
fn a_suite_tells_nearly_every_mutant_that_a_long_search_can() {
    let mut draw = Draw(TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    let (mut told, mut missed) = (0, Vec::new());
    for _ in 0..SPECS {
        let mut some = |most| (0..draw.between(1, most)).map(|_| draw.comparison()).collect_vec();
        let tiers: Tiers = vec![some(2), some(1)];
        let (suite, spec) = suite_of(&tiers);
        for (at, place) in (0..2).flat_map(|at| (0..tiers[at].len()).map(move |place| (at, place)))
        {
            let own = &tiers[at][place];
            let searched = (0..LINES).filter_map(|_| draw.turn(own)).flatten().collect_vec();
            for mutant in own.mutants() {
                let mut changed = tiers.clone();
                changed[at][place] = mutant;
                let tells = |row: &&Row| tier(&tiers, row) != tier(&changed, row);
                match suite.iter().find(tells).ok_or_else(|| searched.iter().find(tells)) {
                    Ok(_) => told += 1,
                    Err(Some(row)) => missed.push(format!("{row:?} for {at}.{place} of {spec}")),
                    Err(None) => {}
                }
            }
        }
    }
    assert!(told > 500 && missed.len() * 200 <= told, "{told} told, but not {missed:#?}");
}

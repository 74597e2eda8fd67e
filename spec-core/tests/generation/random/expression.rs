//! Expressions, their text and their values.

use std::fmt::{self, Display};

use num_rational::Rational64;

use super::scale::{Scale, date, word};

/// Each column's point. `None` is absent.
pub type Row = Vec<Option<i64>>;

type Matcher = fn(&str) -> bool;

/// Patterns, each with what it means.
pub const PATTERNS: [(&str, Matcher); 3] = [
    ("[0-9]", |text| text.contains(|c: char| c.is_ascii_digit())),
    ("^a", |text| text.starts_with('a')),
    ("b$", |text| text.ends_with('b')),
];

#[derive(Debug, Clone)]
pub enum Num {
    Constant(i64),
    Hundredths(i64),
    /// A date, as a day of the calendar.
    Day(i64),
    /// The length, for a column of strings.
    Column(usize, Scale),
    Op(&'static str, Box<Num>, Box<Num>),
    Rounded(&'static str, Box<Num>, i64),
}

#[derive(Debug, Clone)]
pub enum Cond {
    Compare(Num, &'static str, Num),
    Present(usize),
    /// The column has one of the words at these points.
    Among(usize, Vec<i64>),
    /// The column's word matches one of [`PATTERNS`].
    Matches(usize, usize),
    Not(Box<Cond>),
    Join(&'static str, Box<Cond>, Box<Cond>),
}

impl Num {
    /// In hundredths: the finest step of the columns that it reads, unless it rounds them.
    fn step(&self) -> i64 {
        match self {
            Num::Column(_, Scale::Decimal(step)) => *step,
            Num::Op(_, a, b) => a.step().min(b.step()),
            _ => 100,
        }
    }

    fn eval(&self, row: &Row) -> Option<Rational64> {
        Some(match self {
            Num::Constant(number) | Num::Day(number) => (*number).into(),
            Num::Hundredths(count) => Rational64::new(*count, 100),
            Num::Column(at, scale) => scale.measure(row[*at]?),
            Num::Op(op, a, b) => {
                let (a, b) = (a.eval(row)?, b.eval(row)?);
                match *op {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "%" if *b.numer() == 0 => return None,
                    "%" => a % b,
                    "min" => a.min(b),
                    _ => a.max(b),
                }
            }
            Num::Rounded(function, inner, divisor) => {
                let quotient = inner.eval(row)? / divisor;
                match *function {
                    "floor" => quotient.floor(),
                    "ceil" => quotient.ceil(),
                    "round_even" if *quotient.denom() == 2 => (quotient / 2).round() * 2,
                    _ => quotient.round(),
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
            Cond::Among(at, points) => Some(points.contains(&row[*at]?)),
            Cond::Matches(at, pattern) => Some(PATTERNS[*pattern].1(word(row[*at]?))),
            Cond::Not(inner) => inner.eval(row).map(|truth| !truth),
            Cond::Join(op, a, b) => {
                let decisive = Some(*op == "or");
                let (a, b) = (a.eval(row), b.eval(row));
                if a == decisive || b == decisive { decisive } else { a.and(b) }
            }
        }
    }

    pub fn reads(&self, column: usize) -> bool {
        self.to_string().contains(&format!("c{column}"))
    }

    /// Each copy in which one boundary is misplaced by one step, or by a wrong operator.
    pub fn mutants(&self) -> Vec<Cond> {
        match self {
            Cond::Compare(a, op, b) => {
                let step = a.step().min(b.step());
                let moved = [-1, 1].map(|by| {
                    Cond::Compare(
                        a.clone(),
                        op,
                        Num::Op("+", b.clone().into(), Num::Hundredths(by * step).into()),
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
            Cond::Present(_) | Cond::Among(..) | Cond::Matches(..) => {
                vec![Cond::Not(self.clone().into())]
            }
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
            Num::Hundredths(count) => write!(f, "{}", *count as f64 / 100.0),
            Num::Day(day) => write!(f, "'{}'", date(*day)),
            Num::Column(at, Scale::Word | Scale::Text) => write!(f, "len(c{at})"),
            Num::Column(at, _) => write!(f, "c{at}"),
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
            Cond::Among(at, points) => {
                write!(f, "c{at} in {:?}", Vec::from_iter(points.iter().copied().map(word)))
            }
            Cond::Matches(at, pattern) => write!(f, "matches(c{at}, '{}')", PATTERNS[*pattern].0),
            Cond::Not(inner) => write!(f, "not ({inner})"),
            Cond::Join(op, a, b) => write!(f, "({a} {op} {b})"),
        }
    }
}

//! Conditions that simplify as they are put together, and their text as an expression.

use itertools::Itertools;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Logic {
    Constant(bool),
    Atom(String),
    Not(Box<Logic>),
    /// With `and` if true, else with `or`.
    Joined(bool, Vec<Logic>),
    If(Box<[Logic; 2]>),
}

impl Logic {
    pub fn not(self) -> Logic {
        match self {
            Logic::Constant(truth) => Logic::Constant(!truth),
            Logic::Not(inner) => *inner,
            other => Logic::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Logic>) -> Logic {
        Logic::joined(true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Logic>) -> Logic {
        Logic::joined(false, parts)
    }

    /// Says that so many of the parts hold, or more.
    pub fn at_least(count: usize, parts: impl Iterator<Item = Logic>) -> Logic {
        let (sure, open): (Vec<_>, Vec<_>) = parts.partition(|part| *part == Logic::Constant(true));
        match count.saturating_sub(sure.len()) {
            0 => Logic::Constant(true),
            1 => Logic::any(open),
            needed if needed > open.len() => Logic::Constant(false),
            needed if needed == open.len() => Logic::all(open),
            needed => {
                let parts = open.iter().map(Logic::write).join(", ");
                Logic::Atom(format!("at_least({needed}, {parts})"))
            }
        }
    }

    fn joined(needs_all: bool, parts: impl IntoIterator<Item = Logic>) -> Logic {
        let flat = parts.into_iter().flat_map(|part| match part {
            Logic::Joined(own, inner) if own == needs_all => inner,
            other => vec![other],
        });
        let mut parts: Vec<Logic> =
            flat.filter(|part| *part != Logic::Constant(needs_all)).unique().collect();
        match parts.len() {
            _ if parts.contains(&Logic::Constant(!needs_all)) => Logic::Constant(!needs_all),
            0 => Logic::Constant(needs_all),
            1 => parts.remove(0),
            _ => Logic::Joined(needs_all, parts),
        }
    }

    pub fn implies(self, then: Logic) -> Logic {
        match (&self, &then) {
            (Logic::Constant(_), _) | (_, Logic::Constant(_)) => Logic::any([self.not(), then]),
            _ => Logic::If(Box::new([self, then])),
        }
    }

    pub fn write(&self) -> String {
        let operand = |part: &Logic| match part {
            Logic::Joined(..) | Logic::If(_) => format!("({})", part.write()),
            _ => part.write(),
        };
        match self {
            Logic::Constant(truth) => truth.to_string(),
            Logic::Atom(text) => text.clone(),
            Logic::Not(inner) => format!("not {}", operand(inner)),
            Logic::Joined(needs_all, parts) => {
                parts.iter().map(operand).join(if *needs_all { " and " } else { " or " })
            }
            Logic::If(parts) => {
                let [condition, then] = [0, 1].map(|at| {
                    if let Logic::If(_) = parts[at] {
                        operand(&parts[at])
                    } else {
                        parts[at].write()
                    }
                });
                format!("if {condition} then {then}")
            }
        }
    }
}

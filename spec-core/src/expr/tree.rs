//! Expressions that have passed the type check.

use std::fmt;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Relation, Type};
use crate::error::Span;
use crate::text::Pattern;
use crate::value::{Exact, Real, Scale, Value};

/// A column's position in the spec, where an object comes just before its fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColumnId(pub usize);

/// A place where an expression makes a choice. Copies of one choice share its id.
#[derive(Debug, Clone, Default)]
pub(crate) struct Site {
    pub id: u32,
    pub span: Span,
    pub text: Arc<str>,
}

/// True, false, or unknown where it depends on an absent, null or wrongly typed value.
#[derive(Debug, Clone)]
pub(crate) enum Cond {
    Constant(Option<bool>),
    Not(Box<Cond>),
    /// False where the inner condition is unknown. Copies share it.
    Surely(Arc<Cond>),
    All(Vec<Cond>),
    Any(Vec<Cond>),
    Compare(Site, Relation, Box<[Num; 2]>),
    Test(Site, ColumnId, Test),
    /// Compares two columns of this type that are not numbers.
    Relate(Site, Relation, [ColumnId; 2], Type),
}

/// A question about one column's value.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Test {
    Present,
    IsNull,
    IsObject,
    /// Unknown for a value that is not of the type.
    OneOf(Vec<Value>, Type),
    Matches(Pattern),
    Contains(Value),
    Sorts(Relation, String),
    /// Is valid for the definition at this position.
    Fits(usize, Predicate),
}

/// A verdict on values that a later stage supplies. It is equal only to itself.
#[derive(Clone)]
pub(crate) struct Predicate(pub Arc<dyn Fn(&Value) -> bool + Send + Sync>);

impl Predicate {
    /// A search asks about a column's few values again and again, and each may be a deep object.
    pub fn remembering(accepts: impl Fn(&Value) -> bool + Send + Sync + 'static) -> Predicate {
        const MOST_KEPT: usize = 2_048;
        let kept = Mutex::<FxHashMap<Value, bool>>::default();
        Predicate(Arc::new(move |value| {
            let Ok(mut kept) = kept.lock() else { return accepts(value) };
            if let Some(&verdict) = kept.get(value) {
                return verdict;
            }
            if kept.len() == MOST_KEPT {
                kept.clear();
            }
            *kept.entry(value.clone()).or_insert(accepts(value))
        }))
    }
}

impl PartialEq for Predicate {
    fn eq(&self, other: &Predicate) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Predicate")
    }
}

/// A number, or the point of a date or time.
#[derive(Debug, Clone)]
pub(crate) enum Num {
    Constant(Option<Exact>),
    /// A written number that is wide, infinite or NaN.
    Wide(Real),
    Column(ColumnId, Measure),
    Negative(Box<Num>),
    Sum(Vec<Num>),
    Binary(Operator, Box<[Num; 2]>),
    /// To a multiple of the unit.
    Round(Site, Rounding, Exact, Box<Num>),
    /// The first of the two where it stands in this relation to the second: `min`, `max`, `abs`.
    Extreme(Site, Relation, Box<[Num; 2]>),
    If(Box<Cond>, Box<[Num; 2]>),
}

/// An expression of any type.
#[derive(Debug, Clone)]
pub(crate) enum Term {
    Literal(Option<Value>),
    Column(ColumnId),
    Cond(Cond),
    Num(Num, Scale),
    If(Cond, Box<[Term; 2]>),
    Concat(Vec<Term>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    Point(Scale),
    Characters,
    Items,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operator {
    Times,
    Over,
    /// Takes the sign of the dividend.
    Remainder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    Down,
    Up,
    HalfAway,
    HalfEven,
}

impl Measure {
    pub const NUMBER: Measure = Measure::Point(Scale::Number);
}

impl Cond {
    pub const TRUE: Cond = Cond::Constant(Some(true));

    pub fn compare(left: Num, relation: Relation, right: Num) -> Cond {
        Cond::Compare(Site::default(), relation, Box::new([left, right]))
    }

    pub fn test(column: ColumnId, test: Test) -> Cond {
        Cond::Test(Site::default(), column, test)
    }

    pub fn negated(self) -> Cond {
        match self {
            Cond::Not(inner) => *inner,
            other => Cond::Not(Box::new(other)),
        }
    }

    /// As a `when` reads it: unknown does not hold.
    pub fn surely(self) -> Cond {
        match self {
            Cond::Surely(_) => self,
            _ => Cond::Surely(Arc::new(self)),
        }
    }

    /// As a rule or constraint reads it: unknown does not apply.
    pub fn unbroken(self) -> Cond {
        self.negated().surely().negated()
    }

    pub fn implies(self, then: Cond) -> Cond {
        Cond::Any(vec![self.negated(), then])
    }

    pub fn choose(self, then: Cond, otherwise: Cond) -> Cond {
        Cond::All(vec![self.clone().implies(then), Cond::Any(vec![self, otherwise])])
    }

    pub fn differs(self, other: Cond) -> Cond {
        self.choose(other.clone().negated(), other)
    }
}

impl Num {
    pub fn constant(number: impl Into<Exact>) -> Num {
        Num::Constant(Some(number.into()))
    }

    pub fn negated(self) -> Num {
        Num::Negative(Box::new(self))
    }

    pub fn minus(self, other: Num) -> Num {
        Num::Sum(vec![self, other.negated()])
    }

    pub fn times(self, factor: Exact) -> Num {
        Num::Binary(Operator::Times, Box::new([self, Num::constant(factor)]))
    }
}

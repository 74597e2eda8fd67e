//! Expressions that have passed the type check.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use crate::error::Span;
use crate::text::Pattern;
use crate::value::{Exact, Scale, Value};

/// A column's position in the spec, where an object comes just before its fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ColumnId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Number(Precision),
    /// A date, a time or both.
    Moment(Scale),
    Text,
    Array,
    Object,
    Null,
    /// Values of several types, which can only be tested for equality.
    Mixed,
}

/// How a subject is likely to compute a number. The later one wins in arithmetic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precision {
    Integer,
    Float,
    Decimal,
    /// A quotient of decimals, exact again once it is rounded.
    Quotient,
}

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
    /// False where the inner condition is unknown.
    Surely(Box<Cond>),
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Relation::Equal => order.is_eq(),
            Relation::Unequal => order.is_ne(),
            Relation::Less => order.is_lt(),
            Relation::AtMost => order.is_le(),
            Relation::Greater => order.is_gt(),
            Relation::AtLeast => order.is_ge(),
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Relation::Equal | Relation::Unequal)
    }

    pub fn negated(self) -> Relation {
        match self {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::Less => Relation::AtLeast,
            Relation::AtMost => Relation::Greater,
            Relation::Greater => Relation::AtMost,
            Relation::AtLeast => Relation::Less,
        }
    }

    /// The same relation with its sides exchanged.
    pub fn mirrored(self) -> Relation {
        match self {
            Relation::Less => Relation::Greater,
            Relation::AtMost => Relation::AtLeast,
            Relation::Greater => Relation::Less,
            Relation::AtLeast => Relation::AtMost,
            symmetric => symmetric,
        }
    }
}

impl Type {
    pub fn of(value: &Value) -> Type {
        match value {
            Value::Null => Type::Null,
            Value::Bool(_) => Type::Bool,
            Value::Number(number) if number.as_i128().is_some() => Type::Number(Precision::Integer),
            Value::Number(_) => Type::Number(Precision::Float),
            Value::String(_) => Type::Text,
            Value::Array(_) => Type::Array,
            Value::Object(_) => Type::Object,
        }
    }

    /// The type that holds the values of both.
    pub fn or(self, other: Type) -> Type {
        match (self, other) {
            (Type::Null, only) | (only, Type::Null) => only,
            (Type::Number(a), Type::Number(b)) => Type::Number(a.max(b)),
            (Type::Moment(a), Type::Moment(b)) if a.is_like(b) => self,
            _ if self == other => self,
            _ => Type::Mixed,
        }
    }

    pub fn admits(self, value: &Value) -> bool {
        match self {
            Type::Moment(scale) => scale.point(value).is_some(),
            Type::Number(_) => matches!(value, Value::Number(_)),
            Type::Mixed => !matches!(value, Value::Null),
            _ => Type::of(value) == self,
        }
    }

    pub fn scale(self) -> Option<Scale> {
        match self {
            Type::Number(_) => Some(Scale::Number),
            Type::Moment(scale) => Some(scale),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Type::Bool => "true or false",
            Type::Number(_) => "a number",
            Type::Moment(scale) => scale.noun(),
            Type::Text => "a string",
            Type::Array => "an array",
            Type::Object => "an object",
            Type::Null => "null",
            Type::Mixed => "of several types",
        }
    }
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
        Cond::Surely(Box::new(self))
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

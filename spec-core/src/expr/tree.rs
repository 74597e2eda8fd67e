//! Expressions that have passed the type check.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Relation, Type};
use crate::error::Span;
use crate::text::Pattern;
use crate::value::{DAY, Exact, Real, Scale, Value};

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

/// Where a choice was written is no part of its meaning, so all sites are equal.
impl PartialEq for Site {
    fn eq(&self, _: &Site) -> bool {
        true
    }
}

/// The way to something inside a column's value, such as `items[0].price`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Access {
    pub column: ColumnId,
    pub steps: Vec<Step>,
    /// Of what it leads to.
    pub ty: Type,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Step {
    Key(Arc<str>),
    /// The item at this position. A negative one counts from the end.
    At(Num),
    /// The item that the [`Fold`] of this name has come to.
    Each(u32),
}

/// Something that is worked out for each item of a list.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fold<T> {
    pub list: Access,
    /// What [`Step::Each`] calls it.
    pub name: u32,
    pub body: T,
    /// An item that is left out, since it stands beside the fold on its own.
    pub skips: Option<End>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    First,
    Last,
}

/// A large named term, which its uses have in common. It is equal only to itself, and has no
/// [`Step::Each`] of a fold around it.
#[derive(Debug)]
pub(crate) struct Shared<T> {
    term: Arc<T>,
    /// How many parts it would have if nothing were shared.
    pub size: usize,
}

/// True, false, or unknown where it depends on an absent, null or wrongly typed value.
#[derive(Debug, Clone, PartialEq)]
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
    TestInside(Site, Box<Access>, Test),
    /// Like [`Cond::Relate`], where at least one side is inside a column.
    RelateInside(Site, Relation, Box<[Access; 2]>, Type),
    /// `all`. `any` is the opposite of "all are not".
    Every(Box<Fold<Cond>>),
    Shared(Shared<Cond>),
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
#[derive(Debug, Clone, PartialEq)]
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
    Inside(Box<Access>, Measure),
    /// `sum`, and `count` as a sum of ones.
    Total(Box<Fold<Num>>),
    /// Of the day that is this many days after 1 January 1970.
    Calendar(DatePart, Box<Num>),
    Shared(Shared<Num>),
}

/// An expression of any type.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Term {
    Literal(Option<Value>),
    Column(ColumnId),
    Inside(Access),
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
    /// The days since 1970 to a date and time, in the zone that it is written in.
    Day,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DatePart {
    Year,
    Month,
    Day,
    /// Monday is 1.
    Weekday,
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

impl End {
    pub fn index(self) -> Num {
        Num::constant(if self == End::First { 0 } else { -1 })
    }
}

impl Step {
    /// The name of the fold whose item it is.
    pub fn fold(&self) -> Option<u32> {
        if let Step::Each(name) = *self { Some(name) } else { None }
    }
}

impl Access {
    pub fn measured(self, measure: Measure) -> Num {
        if self.steps.is_empty() {
            Num::Column(self.column, measure)
        } else {
            Num::Inside(Box::new(self), measure)
        }
    }

    pub fn tested(self, site: Site, test: Test) -> Cond {
        if self.steps.is_empty() {
            Cond::Test(site, self.column, test)
        } else {
            Cond::TestInside(site, Box::new(self), test)
        }
    }

    /// The names of the fields on the way.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &Arc<str>> {
        self.steps.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key),
            _ => None,
        })
    }
}

impl<T> Fold<T> {
    pub fn new(list: Access, name: u32, body: T) -> Box<Fold<T>> {
        Box::new(Fold { list, name, body, skips: None })
    }
}

impl<T> Shared<T> {
    pub fn new(term: T, size: usize) -> Shared<T> {
        Shared { term: Arc::new(term), size }
    }

    /// What to remember work on it by.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.term).addr()
    }

    /// The term, if work that goes through each use of each part can afford it.
    pub fn if_affordable(&self) -> Option<&T> {
        const MOST_PARTS: usize = 2_000;
        (self.size <= MOST_PARTS).then_some(&self.term)
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared { term: self.term.clone(), size: self.size }
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.term, &other.term)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.term
    }
}

impl Term {
    /// The way to a column, or to something inside one. `ty` is the term's type.
    pub fn access(&self, ty: Type) -> Option<Access> {
        match self {
            Term::Column(column) => Some(Access { column: *column, steps: Vec::new(), ty }),
            Term::Inside(access) => Some(access.clone()),
            _ => None,
        }
    }
}

impl Measure {
    pub const NUMBER: Measure = Measure::Point(Scale::Number);
}

impl Cond {
    pub const TRUE: Cond = Cond::Constant(Some(true));
    pub const FALSE: Cond = Cond::Constant(Some(false));

    pub fn compare(left: Num, relation: Relation, right: Num) -> Cond {
        Cond::Compare(Site::default(), relation, Box::new([left, right]))
    }

    pub fn test(column: ColumnId, test: Test) -> Cond {
        Cond::Test(Site::default(), column, test)
    }

    /// Where it is written, if it is a choice.
    pub fn site(&self) -> Option<&Site> {
        match self {
            Cond::Compare(site, ..)
            | Cond::Test(site, ..)
            | Cond::Relate(site, ..)
            | Cond::TestInside(site, ..)
            | Cond::RelateInside(site, ..) => Some(site),
            _ => None,
        }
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
        self.multiplied_by(Num::constant(factor))
    }

    pub fn multiplied_by(self, factor: Num) -> Num {
        Num::Binary(Operator::Times, Box::new([self, factor]))
    }

    pub fn choose(condition: Cond, then: Num, otherwise: Num) -> Num {
        Num::If(Box::new(condition), Box::new([then, otherwise]))
    }

    /// How many times the divisor fits, rounded down.
    pub fn floor_over(self, divisor: i128) -> Num {
        let quotient = Box::new(self.times(Exact::new(1, divisor)));
        Num::Round(Site::default(), Rounding::Down, 1.into(), quotient)
    }

    /// Takes a date and time as seconds, and gives the [`Measure::Day`] in the scale's zone.
    pub fn day_in(self, scale: Scale) -> Num {
        Num::Sum(vec![self, Num::constant(i128::from(scale.offset()))]).floor_over(DAY.into())
    }
}

//! What is known of a value, and the operators on it.

use casewise::Value;

use super::cond::{Atom, Cond, holds};
use super::term::{ITEM, Rank, Sort, Term, escape, literal, quote};
use crate::module::{Language, fold};
use crate::shape::Form;
use crate::tree::{Node, Operator};

/// A longer term is too hard to read, and to solve.
const LONGEST: usize = 400;

#[derive(Debug, Clone, Default)]
pub enum Known<'m> {
    #[default]
    Unknown,
    Term(Term<'m>),
    Truth(Cond),
    /// A tuple or a list that is written out.
    Parts(Vec<Known<'m>>),
    /// The character of a text at a position, or its last one at -1.
    Character(Term<'m>, i64),
    Items(Box<Items<'m>>),
    Pattern(String),
    Closure(&'m Node),
}

/// A list of the inputs, filtered and mapped. `keep` and `item` are in terms of [`ITEM`].
#[derive(Debug, Clone)]
pub struct Items<'m> {
    pub list: Term<'m>,
    pub keep: Cond,
    pub item: Known<'m>,
}

impl<'m> From<Option<Term<'m>>> for Known<'m> {
    fn from(term: Option<Term<'m>>) -> Self {
        term.filter(|term| term.text.len() <= LONGEST).map_or(Known::Unknown, Known::Term)
    }
}

impl<'m> Known<'m> {
    pub fn constant(value: impl Into<Value>) -> Self {
        Known::Term(Term::constant(value.into()))
    }

    pub fn term(&self) -> Option<&Term<'m>> {
        if let Known::Term(term) = self { Some(term) } else { None }
    }

    pub fn number(&self) -> Option<&Term<'m>> {
        self.term().filter(|term| term.sort.is_number())
    }

    pub fn text(&self) -> Option<&Term<'m>> {
        self.term().filter(|term| term.sort == Sort::Text)
    }

    pub fn value(&self) -> Option<Value> {
        match self {
            Known::Term(term) => term.value.clone(),
            Known::Parts(parts) => {
                parts.iter().map(Known::value).collect::<Option<_>>().map(Value::Array)
            }
            _ => None,
        }
    }

    pub fn is_boolean(&self) -> bool {
        matches!(self, Known::Truth(_)) || self.term().is_some_and(|term| term.sort == Sort::Bool)
    }

    pub fn items(&self) -> Option<Items<'m>> {
        if let Known::Items(items) = self {
            return Some((**items).clone());
        }
        // One `it` would hide the other.
        let list = self
            .term()
            .filter(|list| !list.text.starts_with(&format!("{ITEM}[")) && list.text != ITEM)?;
        let Form::List(item, _) = &list.shape?.form else { return None };
        let item = Known::Term(Term::input(ITEM.into(), item, &[]));
        Some(Items { list: list.clone(), keep: Cond::Always(true), item })
    }

    pub fn at(&self, position: i64) -> Known<'m> {
        match self {
            Known::Parts(parts) => usize::try_from(position)
                .ok()
                .and_then(|at| parts.get(at))
                .cloned()
                .unwrap_or_default(),
            Known::Term(Term { value: Some(Value::Array(items)), .. }) => usize::try_from(position)
                .ok()
                .and_then(|at| items.get(at))
                .cloned()
                .map(Term::constant)
                .into(),
            Known::Term(text)
                if text.sort == Sort::Text && text.value.is_none() && position >= -1 =>
            {
                Known::Character(text.clone(), position)
            }
            Known::Term(list) => list.item(position).into(),
            _ => Known::Unknown,
        }
    }

    pub fn length(&self) -> Known<'m> {
        match (self, self.value()) {
            (_, Some(Value::Array(items))) => Known::constant(items.len()),
            (_, Some(Value::String(text))) => Known::constant(text.chars().count()),
            (Known::Term(term), _) if matches!(term.sort, Sort::Text | Sort::List) => {
                Known::Term(Term::call("len", Sort::Whole, &[term]))
            }
            (Known::Items(items), _) if items.keep == Cond::Always(true) => {
                Known::Term(items.list.clone()).length()
            }
            (Known::Items(items), _) => items.over("count", &items.keep).into(),
            _ => Known::Unknown,
        }
    }

    /// What it counts as in a condition.
    pub fn truth(&self, language: Language) -> Cond {
        let term = match self {
            Known::Truth(cond) => return cond.clone(),
            Known::Term(term) => term,
            _ => return Cond::Unknown,
        };
        let differs =
            |known: &Known, from: Value| compare(Operator::Unequal, known, &Known::constant(from));
        let is_enum = term.shape.is_some_and(|shape| shape.class.is_some());
        let own = match term.sort {
            _ if term.value == Some(Value::Null) => Cond::Always(false),
            Sort::Bool => match term.value.as_ref().and_then(Value::as_bool) {
                Some(truth) => Cond::Always(truth),
                None => Cond::test(term.within(Rank::Atom), term.needs.clone()),
            },
            Sort::Whole | Sort::Fraction => differs(self, 0.into()),
            Sort::Text if !is_enum => differs(self, "".into()),
            Sort::List if language == Language::Python => differs(&self.length(), 0.into()),
            Sort::Other if !matches!(term.shape.map(|it| &it.form), Some(Form::Record(_))) => {
                Cond::Unknown
            }
            _ => Cond::Always(true),
        };
        Cond::all([is_null(term).negated(), own])
    }

    /// `if cond then self else other`.
    pub fn or_else(self, cond: &Cond, other: Known<'m>) -> Known<'m> {
        match (&self, &other, cond) {
            (.., Cond::Always(true)) => self,
            (.., Cond::Always(false)) => other,
            (Known::Term(a), Known::Term(b), _) if a.text == b.text && a.needs == b.needs => self,
            (Known::Closure(a), Known::Closure(b), _) if a.span == b.span => self,
            (Known::Pattern(a), Known::Pattern(b), _) if a == b => self,
            (Known::Character(a, at), Known::Character(b, other), _)
                if a.text == b.text && at == other =>
            {
                self
            }
            (Known::Items(a), Known::Items(b), _)
                if a.list.text == b.list.text && a.keep == b.keep =>
            {
                let item = a.item.clone().or_else(&Cond::Unknown, b.item.clone());
                Known::Items(Items { item, ..(**a).clone() }.into())
            }
            (Known::Parts(a), Known::Parts(b), _) if a.len() == b.len() => Known::Parts(
                a.iter().zip(b).map(|(a, b)| a.clone().or_else(cond, b.clone())).collect(),
            ),
            _ if self.is_boolean() && other.is_boolean() => {
                Known::Truth(cond.choose(self.truth(Language::Rust), other.truth(Language::Rust)))
            }
            (Known::Term(a), Known::Term(b), _) if cond.is_exact() => {
                let sort = a.sort.or(b.sort).filter(|it| it.is_number() || *it == Sort::Text);
                let text =
                    format!("if {} then {} else {}", cond.text(true), a.within(Rank::Sum), b.text);
                let term = sort.map(|sort| Term::new(text, Rank::Choice, sort, &[a, b]));
                term.map(|term| cond.needs().into_iter().fold(term, Term::needing)).into()
            }
            _ => Known::Unknown,
        }
    }
}

impl<'m> Items<'m> {
    /// `count`, `all` or `any` of a condition on each item.
    pub fn over(&self, name: &str, cond: &Cond) -> Option<Term<'m>> {
        let text = format!("{name}({}, {})", self.list.text, cond.text(true));
        let term = Term::new(
            text,
            Rank::Atom,
            if name == "count" { Sort::Whole } else { Sort::Bool },
            &[&self.list],
        );
        (cond.is_exact() && !matches!(cond, Cond::Always(_)))
            .then(|| self.needing_of_each(term, cond.needs()))
    }

    pub fn sum(&self) -> Option<Term<'m>> {
        let each = self.item.clone().or_else(&self.keep, Known::constant(0));
        let each = each.number()?;
        let text = match &*each.text {
            ITEM => format!("sum({})", self.list.text),
            body => format!("sum({}, {body})", self.list.text),
        };
        let term = Term::new(text, Rank::Atom, each.sort, &[&self.list]);
        Some(self.needing_of_each(term, each.needs.clone()))
    }

    fn needing_of_each(&self, term: Term<'m>, needs: Vec<String>) -> Term<'m> {
        needs
            .into_iter()
            .fold(term, |term, need| term.needing(format!("all({}, {need})", self.list.text)))
    }
}

pub fn is_null(term: &Term) -> Cond {
    let atom = |text: String, opposite: String| {
        Cond::Atom(Atom { text, opposite, needs: term.needs.clone(), comparison: None }.into())
    };
    let own = &term.text;
    match term.shape {
        Some(shape) if shape.is_nullable && term.may_be_absent => Cond::any([
            Cond::test(format!("present({own})"), Vec::new()).negated(),
            atom(format!("{own} == null"), format!("{own} != null")),
        ]),
        Some(shape) if shape.is_nullable => {
            atom(format!("{own} == null"), format!("{own} != null"))
        }
        _ if term.may_be_absent => Cond::test(format!("present({own})"), Vec::new()).negated(),
        _ => Cond::Always(term.value == Some(Value::Null)),
    }
}

pub fn matches(text: &Term, pattern: &str) -> Cond {
    if text.value.is_some() {
        return Cond::Unknown;
    }
    Cond::test(format!("matches({}, {})", text.text, quote(pattern)), text.needs.clone())
}

/// Whether the character at the position matches the pattern.
pub fn matches_at(text: &Term, at: i64, pattern: &str) -> Cond {
    match at {
        -1 => matches(text, &format!("{pattern}$")),
        0 => matches(text, &format!("^{pattern}")),
        _ => matches(text, &format!("^.{{{at}}}{pattern}")),
    }
}

/// Each comparison, with its sign, its opposite's, and what it is with its sides swapped.
const COMPARISONS: [(Operator, &str, &str, Operator); 6] = [
    (Operator::Equal, "==", "!=", Operator::Equal),
    (Operator::Unequal, "!=", "==", Operator::Unequal),
    (Operator::Less, "<", ">=", Operator::Greater),
    (Operator::AtMost, "<=", ">", Operator::AtLeast),
    (Operator::Greater, ">", "<=", Operator::Less),
    (Operator::AtLeast, ">=", "<", Operator::AtMost),
];

pub fn compare(operator: Operator, left: &Known, right: &Known) -> Cond {
    if let (Some(a), Some(b)) = (left.value(), right.value()) {
        return holds(operator, &a, &b).map_or(Cond::Unknown, Cond::Always);
    }
    let special = equality(left, right).or_else(|| equality(right, left));
    match (special, left, right) {
        (Some(equal), ..) if operator == Operator::Equal => equal,
        (Some(equal), ..) if operator == Operator::Unequal => equal.negated(),
        (None, Known::Term(a), Known::Term(b)) => {
            compare_terms(operator, a, b).unwrap_or(Cond::Unknown)
        }
        _ => Cond::Unknown,
    }
}

/// Equality with a constant, where the spec's `==` does not say it.
fn equality(known: &Known, constant: &Known) -> Option<Cond> {
    Some(match (known, constant.value()?) {
        (Known::Term(term), Value::Null) => is_null(term),
        (_, Value::Bool(truth)) if known.is_boolean() => {
            let own = known.truth(Language::Rust);
            if truth { own } else { own.negated() }
        }
        (_, Value::Array(items)) if items.is_empty() => {
            compare(Operator::Equal, &known.length(), &Known::constant(0))
        }
        (Known::Character(text, at), Value::String(one)) if one.chars().count() == 1 => {
            matches_at(text, *at, &escape(&one))
        }
        _ => return None,
    })
}

fn compare_terms(operator: Operator, a: &Term, b: &Term) -> Option<Cond> {
    let &(_, sign, opposite, swapped) = COMPARISONS.iter().find(|it| it.0 == operator)?;
    let sort = a.sort.or(b.sort)?;
    if !(sort.is_number() || sort == Sort::Date || (sort == Sort::Text && !operator.is_order())) {
        return None;
    }
    if a.text == b.text {
        return holds(operator, &0.into(), &0.into()).map(Cond::Always);
    }
    let comparison = match (&a.value, &b.value) {
        (_, Some(constant)) => Some((a.text.clone(), operator, constant.clone())),
        (Some(constant), _) => Some((b.text.clone(), swapped, constant.clone())),
        _ => None,
    };
    let text = |sign: &str| format!("{} {sign} {}", a.within(Rank::Sum), b.within(Rank::Sum));
    let needs = Term::new(String::new(), Rank::Atom, sort, &[a, b]).needs;
    Some(Cond::Atom(Atom { text: text(sign), opposite: text(opposite), needs, comparison }.into()))
}

/// Whether `part` is an item, a key or a piece of `whole`.
pub fn contains(whole: &Known, part: &Known) -> Cond {
    let members = match whole.value() {
        Some(Value::Array(items)) => Some(items),
        Some(Value::Object(entries)) => {
            Some(entries.into_iter().map(|(key, _)| key.into()).collect())
        }
        Some(Value::String(text))
            if matches!(part, Known::Character(..)) || part.term().is_some_and(is_char) =>
        {
            Some(text.chars().map(|c| c.to_string().into()).collect())
        }
        _ => None,
    };
    let atom = |part: &Term, whole: String, needs: &[String]| {
        let text = |sign: &str| format!("{} {sign} {whole}", part.within(Rank::Sum));
        let needs = [&part.needs, needs].concat();
        Cond::Atom(
            Atom { text: text("in"), opposite: text("not in"), needs, comparison: None }.into(),
        )
    };
    match (members, whole, part) {
        (Some(all), _, Known::Term(term))
            if term.sort == Sort::Text && term.value.is_none() && !all.is_empty() =>
        {
            atom(term, literal(&Value::Array(all)), &[])
        }
        (Some(all), ..) => Cond::any(
            all.into_iter().map(|it| compare(Operator::Equal, part, &Known::constant(it))),
        ),
        (None, Known::Parts(all), _) => {
            Cond::any(all.iter().map(|it| compare(Operator::Equal, part, it)))
        }
        (None, Known::Term(text), Known::Term(piece)) if text.sort == Sort::Text => {
            piece.as_str().map_or(Cond::Unknown, |piece| matches(text, &escape(piece)))
        }
        (None, Known::Term(list), Known::Term(item))
            if list.sort == Sort::List && item.value.is_some() =>
        {
            atom(item, list.text.clone(), &list.needs)
        }
        _ => Cond::Unknown,
    }
}

fn is_char(term: &Term) -> bool {
    term.shape.is_some_and(|shape| match &shape.form {
        Form::Text { is_char, .. } => *is_char,
        Form::Words(words) => {
            words.iter().all(|word| word.as_str().is_some_and(|it| it.chars().count() == 1))
        }
        _ => false,
    })
}

pub fn arithmetic<'m>(
    operator: Operator,
    a: &Term<'m>,
    b: &Term<'m>,
    language: Language,
) -> Option<Term<'m>> {
    let truncates = operator == Operator::Divide
        && language == Language::Rust
        && a.sort.or(b.sort) == Some(Sort::Whole);
    if let Some(value) =
        a.value.as_ref().zip(b.value.as_ref()).and_then(|(a, b)| fold(operator, a, b))
    {
        return Some(Term::constant(value));
    }
    let sort = a.sort.or(b.sort).filter(|sort| sort.is_number())?;
    let joined = |sign: &str, rank: Rank, sort: Sort| {
        let tighter = if rank == Rank::Sum { Rank::Product } else { Rank::Atom };
        Term::new(format!("{} {sign} {}", a.within(rank), b.within(tighter)), rank, sort, &[a, b])
    };
    let unless_negative = |term: Term<'m>| match a.may_be_negative() {
        true => term.needing(format!("{} >= 0", a.within(Rank::Sum))),
        false => term,
    };
    let quotient =
        || Term::call("floor", Sort::Whole, &[&joined("/", Rank::Product, Sort::Fraction)]);
    Some(match (operator, a.as_i64(), b.as_i64()) {
        (Operator::Add | Operator::Subtract, _, Some(0)) | (Operator::Multiply, _, Some(1)) => {
            a.clone()
        }
        (Operator::Add, Some(0), _) | (Operator::Multiply, Some(1), _) => b.clone(),
        (Operator::Add, ..) => joined("+", Rank::Sum, sort),
        (Operator::Subtract, ..) => joined("-", Rank::Sum, sort),
        (Operator::Multiply, ..) => joined("*", Rank::Product, sort),
        (Operator::Divide, ..) if truncates => unless_negative(quotient()),
        (Operator::Divide, ..) => joined("/", Rank::Product, Sort::Fraction),
        (Operator::FloorDivide, ..) => quotient(),
        (Operator::Remainder, ..) if language == Language::Python => {
            unless_negative(joined("%", Rank::Product, sort))
        }
        (Operator::Remainder, ..) => joined("%", Rank::Product, sort),
        (Operator::Power, _, Some(2)) => return arithmetic(Operator::Multiply, a, a, language),
        _ => return None,
    })
}

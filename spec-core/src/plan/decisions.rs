//! The places where a spec's expressions choose, and when each choice decides the result.

use std::borrow::Cow;
use std::collections::HashSet;

use super::dependence::{depends_on, site_of};
use super::ends::AtEnd;
use super::seeds::Status;
use crate::expr::{
    ColumnId, Cond, Edit, Measure, Num, Part, Relation, Site, Term, Test, Type, Walk,
};
use crate::model::{Model, Outcome, Tolerance};
use crate::value::{Value, to_exact};

/// How many later outcomes are compared with one. Past them, results are taken to differ.
const LOOKAHEAD: usize = 64;

/// One expression of the spec.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    Constraint(usize),
    Rule(usize),
    Presence(ColumnId),
    /// One of the spec's `boundaries`.
    Boundary(usize),
    /// The `when` of this outcome.
    Match(usize),
    /// The formulas of this outcome.
    Result(usize),
}

/// When a choice matters.
pub(super) struct Effect {
    /// A subject that chose the other way would be caught.
    pub decides: Cond,
    /// The choice is made, though both ways may give the same result here.
    pub is_reached: Option<Cond>,
}

impl Decision {
    /// What the cases for its choices may be, in the order to try.
    pub fn statuses(self, model: &Model, tests_missing: bool) -> Vec<Status> {
        match self {
            Decision::Rule(at) => vec![Status::Valid, Status::Rule(at)],
            Decision::Presence(id)
                if tests_missing && model.column(id).field.optional == Some(false) =>
            {
                vec![Status::Value(id), Status::Valid]
            }
            _ => vec![Status::Valid],
        }
    }

    /// Each choice in it, once. Site 0 is that of what Casewise itself put in, which is no choice.
    pub fn choices<'m>(self, model: &'m Model) -> Vec<(&'m Site, Part<'m>)> {
        let (mut choices, mut seen) = (Vec::new(), HashSet::new());
        let is_shallow = matches!(self, Decision::Boundary(at) if model.boundaries[at].is_shallow);
        let mut visit = |part: Part<'m>| {
            if let Some(site) = site_of(part)
                && site.id != 0
                && seen.insert(site.id)
            {
                choices.push((site, part));
            }
            if let (true, Part::Cond(Cond::Compare(_, _, sides))) = (is_shallow, part) {
                let mut hide = |inner: Part| {
                    let is_rounding = matches!(inner, Part::Num(Num::Round(..)));
                    seen.extend(site_of(inner).filter(|_| !is_rounding).map(|site| site.id));
                };
                sides.iter().for_each(|side| side.walk(&mut hide));
            }
        };
        match (self, self.cond(model)) {
            (_, Some(cond)) => cond.walk(&mut visit),
            (Decision::Result(at), _) => model.outcomes[at]
                .formulas()
                .iter()
                .for_each(|(_, formula)| formula.term.walk(&mut visit)),
            _ => {}
        }
        choices
    }

    fn cond(self, model: &Model) -> Option<&Cond> {
        match self {
            Decision::Constraint(at) => Some(&model.constraints[at].cond),
            Decision::Rule(at) => Some(&model.rules[at].require.cond),
            Decision::Presence(id) => model.column(id).when.as_ref().map(|when| &when.cond),
            Decision::Boundary(at) => Some(&model.boundaries[at].test.cond),
            Decision::Match(at) => model.outcomes[at].when.as_ref().map(|when| &when.cond),
            Decision::Result(_) => None,
        }
    }

    /// When the choice at the site matters: where forcing it one way and then the other gives two
    /// different results. In `age < 18 and member`, the comparison decides only where `member`
    /// holds. In an outcome's `when`, no earlier outcome may match either, and the one that would
    /// match next must return something else.
    ///
    /// With `at_end`, the choice is forced for that item alone.
    pub fn effect(self, model: &Model, site: u32, at_end: Option<&AtEnd>) -> Effect {
        let flips = |read: fn(Cond) -> Cond| {
            let cond = apart(self.cond(model).unwrap_or(&Cond::TRUE), at_end);
            read(cond.forced(site, true)).differs(read(cond.forced(site, false)))
        };
        match self {
            Decision::Constraint(_) | Decision::Rule(_) => {
                Effect { decides: flips(Cond::unbroken).surely(), is_reached: None }
            }
            Decision::Boundary(at) => {
                let when = model.boundaries[at].when.clone();
                Effect { decides: Cond::All(vec![flips(Cond::surely), when]), is_reached: None }
            }
            Decision::Presence(id) => {
                let inside = model
                    .column(id)
                    .parent
                    .map_or(Cond::TRUE, |parent| Cond::test(parent, Test::IsObject));
                Effect { decides: Cond::All(vec![flips(Cond::surely), inside]), is_reached: None }
            }
            Decision::Match(at) => {
                let reached = Cond::All(vec![flips(Cond::surely), none_before(model, at)]).surely();
                Effect {
                    decides: Cond::All(vec![
                        reached.clone(),
                        differs_from_next(model, at).surely(),
                    ]),
                    is_reached: Some(reached),
                }
            }
            Decision::Result(at) => {
                let outcome = &model.outcomes[at];
                let changes = outcome.formulas().into_iter().map(|(_, formula)| {
                    match (&*apart(&formula.term, at_end), outcome.tolerance) {
                        (Term::Num(number, _), tolerance)
                            if !matches!(tolerance, Some(Tolerance::Absolute(_))) =>
                        {
                            depends_on(number, site)
                        }
                        (term, tolerance) => {
                            differ(&term.forced(site, true), &term.forced(site, false), tolerance)
                        }
                    }
                });
                let reached = is_first_match(model, at);
                Effect {
                    decides: Cond::All(vec![
                        reached.clone(),
                        Cond::Any(changes.collect()).surely(),
                    ]),
                    is_reached: Some(reached),
                }
            }
        }
    }
}

fn apart<'e, T: Edit>(expression: &'e T, at_end: Option<&AtEnd>) -> Cow<'e, T> {
    at_end.map_or(Cow::Borrowed(expression), |at_end| Cow::Owned(at_end.apart(expression)))
}

pub(super) fn matches(outcome: &Outcome) -> Cond {
    outcome.when.as_ref().map_or(Cond::TRUE, |when| when.cond.clone().surely())
}

fn none_before(model: &Model, at: usize) -> Cond {
    Cond::All(model.outcomes[..at].iter().map(|outcome| matches(outcome).negated()).collect())
}

pub(super) fn is_first_match(model: &Model, at: usize) -> Cond {
    Cond::All(vec![matches(&model.outcomes[at]), none_before(model, at)]).surely()
}

/// Says that the outcome's result is not that of the first later outcome to match.
pub(super) fn differs_from_next(model: &Model, at: usize) -> Cond {
    let own = &model.outcomes[at];
    let later = model.outcomes[at + 1..].iter().take(LOOKAHEAD).rev();
    later.fold(Cond::TRUE, |rest, other| match (results_differ(own, other), rest) {
        (Cond::Constant(Some(true)), Cond::Constant(Some(true))) => Cond::TRUE,
        (differs, rest) => matches(other).choose(differs.unbroken(), rest),
    })
}

fn results_differ(own: &Outcome, other: &Outcome) -> Cond {
    let (ours, theirs) = (own.formulas(), other.formulas());
    if own.oracle().is_some() {
        return Cond::TRUE;
    }
    let mut parts = Vec::new();
    for (key, formula) in &ours {
        let same_key = theirs.iter().find(|(theirs, _)| theirs == key);
        match same_key.map(|(_, theirs)| {
            differ(&formula.term, &theirs.term, own.tolerance.or(other.tolerance))
        }) {
            None | Some(Cond::Constant(Some(true))) => return Cond::TRUE,
            Some(differs) => parts.push(differs),
        }
    }
    Cond::Any(parts)
}

/// Says that two terms have different values. Where that cannot be said, it is assumed.
fn differ(a: &Term, b: &Term, tolerance: Option<Tolerance>) -> Cond {
    match (a, b) {
        (Term::Literal(a), Term::Literal(b)) => Cond::Constant(Some(a != b)),
        (Term::Column(a), Term::Column(b)) if a == b => Cond::Constant(Some(false)),
        (Term::Inside(a), Term::Inside(b)) if a == b => Cond::FALSE,
        (Term::If(condition, branches), other) | (other, Term::If(condition, branches)) => {
            let [then, otherwise] = [0, 1].map(|at| differ(&branches[at], other, tolerance));
            condition.clone().choose(then, otherwise)
        }
        (Term::Cond(a), Term::Cond(b)) => a.clone().differs(b.clone()),
        (Term::Cond(cond), Term::Literal(Some(Value::Bool(truth))))
        | (Term::Literal(Some(Value::Bool(truth))), Term::Cond(cond)) => {
            if *truth {
                cond.clone().negated()
            } else {
                cond.clone()
            }
        }
        (Term::Num(_, scale), _) | (_, Term::Num(_, scale)) => {
            let [a, b] = [a, b].map(|term| term.clone().measured(Measure::Point(*scale)));
            let Some(Tolerance::Absolute(size)) = tolerance else {
                return Cond::compare(a, Relation::Unequal, b);
            };
            let beyond = |a: &Num, b: &Num| {
                Cond::compare(
                    a.clone().minus(b.clone()),
                    Relation::Greater,
                    Num::constant(to_exact(size)),
                )
            };
            Cond::Any(vec![beyond(&a, &b), beyond(&b, &a)])
        }
        (Term::Column(id), Term::Literal(Some(value)))
        | (Term::Literal(Some(value)), Term::Column(id)) => {
            Cond::test(*id, Test::OneOf(vec![value.clone()], Type::Mixed)).negated()
        }
        (Term::Inside(access), Term::Literal(Some(value)))
        | (Term::Literal(Some(value)), Term::Inside(access)) => {
            let test = Test::OneOf(vec![value.clone()], Type::Mixed);
            access.clone().tested(Site::default(), test).negated()
        }
        _ => Cond::TRUE,
    }
}

//! When a number depends on one of the choices in it.

use crate::expr::{Cond, Edit, Num, Operator, Part, Relation, Site, Walk};

pub(super) fn site_of(part: Part<'_>) -> Option<&Site> {
    match part {
        Part::Cond(cond) => cond.site(),
        Part::Num(Num::Extreme(site, ..) | Num::Round(site, ..)) => Some(site),
        _ => None,
    }
}

pub(super) fn has_site(expression: &impl Walk, site: u32) -> bool {
    expression.has_part(|part| site_of(part).is_some_and(|own| own.id == site))
}

/// Says that the number has two different values for the two ways of the choice.
///
/// What both ways share is cancelled first. `nights * (rate + surcharge)` depends on the surcharge
/// where `nights` is not zero, which the solver settles exactly; it could only sample the products.
pub(super) fn depends_on(number: &Num, site: u32) -> Cond {
    if !has_site(number, site) {
        return Cond::Constant(Some(false));
    }
    let to_zero = |other: &Num, relation| Cond::compare(other.clone(), relation, Num::constant(0));
    let has_value = |other: &Num| {
        Cond::Any(vec![to_zero(other, Relation::AtLeast), to_zero(other, Relation::Less)])
    };
    let cancelled = match number {
        Num::Negative(inner) => Some(depends_on(inner, site)),
        Num::Shared(shared) => shared.if_affordable().map(|inner| depends_on(inner, site)),
        Num::Sum(terms) => cancel(terms, site, has_value),
        Num::Binary(Operator::Times, sides) => {
            cancel(&sides[..], site, |other| to_zero(other, Relation::Unequal))
        }
        Num::If(condition, branches) if !has_site(&**condition, site) => {
            let [then, otherwise] = [0, 1].map(|at| depends_on(&branches[at], site));
            Some(condition.clone().choose(then, otherwise))
        }
        _ => None,
    };
    cancelled.unwrap_or_else(|| {
        Cond::compare(number.forced(site, true), Relation::Unequal, number.forced(site, false))
    })
}

/// Where just one operand holds the choice, it must change, and each other must let that through.
fn cancel(operands: &[Num], site: u32, lets_through: impl Fn(&Num) -> Cond) -> Option<Cond> {
    let (holders, others): (Vec<&Num>, Vec<&Num>) =
        operands.iter().partition(|operand| has_site(*operand, site));
    let [holder] = holders[..] else { return None };
    let others = others.into_iter().map(lets_through);
    Some(Cond::All([depends_on(holder, site)].into_iter().chain(others).collect()))
}

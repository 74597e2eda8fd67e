//! Exact arithmetic on the nodes of a network.
//!
//! A number is a linear form of nodes for as long as it can be, so that `x - x` is 0, and so that
//! `x + y < 5` and `x + y > 9` are limits on one node.

use num_traits::{CheckedDiv, One, Signed, Zero};

use super::network::{Literal, Network, Node, ONE, Operation};
use crate::expr::{Relation, Rounding};
use crate::value::Exact;
use crate::value::arithmetic::{product, quotient};
use crate::witness::linear::Linear;
use crate::witness::space::common_unit;

/// A form over another, which is positive.
#[derive(Clone)]
pub(super) struct Fraction {
    pub over: Linear,
    pub under: Linear,
}

impl From<Linear> for Fraction {
    fn from(over: Linear) -> Fraction {
        Fraction { over, under: Linear::constant(Exact::one()) }
    }
}

/// A form as `factor * node + constant`.
struct Scaled {
    factor: Exact,
    node: Node,
    constant: Exact,
}

/// Each gives `None` on overflow.
impl Network {
    fn factored(&mut self, form: &Linear) -> Option<Scaled> {
        let constant = form.constant;
        let (factor, node) = match form.terms[..] {
            [] => (Exact::zero(), ONE),
            [(node, factor)] => (factor, node),
            [(_, first), ..] => {
                let size = common_unit(form.terms.iter().map(|term| term.1))?;
                let factor = if first.is_negative() { -size } else { size };
                let terms = form.terms.iter().map(|&(node, own)| Some((node, units(own, factor)?)));
                (factor, self.add(Operation::Sum(terms.collect::<Option<_>>()?)))
            }
        };
        Some(Scaled { factor, node, constant })
    }

    /// Nodes that count the forms in one unit, and that unit.
    fn in_units<const N: usize>(&mut self, forms: [&Linear; N]) -> Option<([Node; N], Exact)> {
        let all: Vec<Scaled> =
            forms.iter().map(|form| self.factored(form)).collect::<Option<_>>()?;
        let parts = all.iter().flat_map(|it| [it.factor, it.constant]);
        let unit =
            if parts.clone().all(|it| it.is_zero()) { Exact::one() } else { common_unit(parts)? };
        let mut nodes = [ONE; N];
        for (own, Scaled { factor, node, constant }) in nodes.iter_mut().zip(all) {
            let terms = [(ONE, units(constant, unit)?), (node, units(factor, unit)?)];
            *own = match terms {
                [(_, 0), (_, 1)] => node,
                _ => self.add(Operation::Sum(terms.into_iter().filter(|it| it.1 != 0).collect())),
            };
        }
        Some((nodes, unit))
    }

    fn form(&mut self, operation: Operation, unit: Exact) -> Option<Linear> {
        let node = self.add(operation);
        match self.bounds[node] {
            only if only.low == only.high => product(unit, only.low.into()).map(Linear::constant),
            _ => Some(Linear::variable(node, unit)),
        }
    }

    /// Whether the form stands in this relation to zero.
    pub fn relates(&mut self, form: &Linear, relation: Relation) -> Option<Literal> {
        let Scaled { factor, node, constant } = self.factored(form)?;
        if factor.is_zero() {
            return Some(Literal {
                node: ONE,
                is_positive: relation.accepts(constant.cmp(&0.into())),
            });
        }
        let relation = if factor.is_negative() { relation.mirrored() } else { relation };
        let mark = constant.checked_div(&-factor)?;
        let below = quotient(*mark.numer(), *mark.denom());
        let at_most = |network: &mut Self| network.test(Operation::AtMost(node, below));
        let less = |network: &mut Self| {
            network.test(Operation::AtMost(node, below.saturating_sub(mark.is_integer().into())))
        };
        Some(match relation {
            Relation::AtMost => at_most(self),
            Relation::Greater => !at_most(self),
            Relation::Less => less(self),
            Relation::AtLeast => !less(self),
            Relation::Equal | Relation::Unequal => {
                let sides = [at_most(self), !less(self)];
                let is_equal = self.all(sides);
                if relation == Relation::Equal { is_equal } else { !is_equal }
            }
        })
    }

    /// The form with one node for all its terms. What is known of `x + y` then still counts in
    /// `0.4 * (x + y) - z`.
    fn as_one(&mut self, form: &Linear) -> Option<Linear> {
        let Scaled { factor, node, constant } = self.factored(form)?;
        let terms = if factor.is_zero() { Vec::new() } else { vec![(node, factor)] };
        Some(Linear { terms, constant })
    }

    pub fn times(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        match (a.as_constant(), b.as_constant()) {
            (_, Some(factor)) if factor.is_one() => Some(a.clone()),
            (_, Some(factor)) => self.as_one(a)?.times(factor),
            (Some(factor), _) => self.as_one(b)?.times(factor),
            (None, None) => {
                let (([a], of_a), ([b], of_b)) = (self.in_units([a])?, self.in_units([b])?);
                self.form(Operation::Product(a.min(b), a.max(b)), product(of_a, of_b)?)
            }
        }
    }

    pub fn max(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        let ([first, second], unit) = self.in_units([a, b])?;
        match (self.bounds[first], self.bounds[second]) {
            (own, other) if own.low >= other.high || first == second => Some(a.clone()),
            (own, other) if own.high <= other.low => Some(b.clone()),
            _ => self.form(Operation::Max(first.min(second), first.max(second)), unit),
        }
    }

    pub fn choose(&mut self, condition: Literal, a: &Linear, b: &Linear) -> Option<Linear> {
        let (a, b) = if condition.is_positive { (a, b) } else { (b, a) };
        if condition.node == ONE {
            return Some(a.clone());
        }
        match a.minus(b)?.as_constant() {
            Some(gap) => b.plus(&Linear::variable(condition.node, Exact::one()).times(gap)?),
            None => {
                let ([a, b], unit) = self.in_units([a, b])?;
                self.form(Operation::If(Literal { is_positive: true, ..condition }, a, b), unit)
            }
        }
    }

    /// The two numerators over one denominator, and that denominator.
    pub fn over_one(&mut self, a: Fraction, b: Fraction) -> Option<[Linear; 3]> {
        if a.under == b.under {
            return Some([a.over, b.over, a.under]);
        }
        let pairs = [(&a.over, &b.under), (&b.over, &a.under), (&a.under, &b.under)];
        let [a, b, under] = pairs.map(|(a, b)| self.times(a, b));
        Some([a?, b?, under?])
    }

    /// One over the number, and whether there is such a number. For zero it is any.
    pub fn reciprocal(
        &mut self,
        Fraction { over, under }: Fraction,
    ) -> Option<(Fraction, Literal)> {
        let exists = self.relates(&over, Relation::Unequal)?;
        if let Some(divisor) = over.as_constant() {
            let factor = if divisor.is_zero() { divisor } else { divisor.recip() };
            return Some((under.times(factor)?.into(), exists));
        }
        let is_negative = self.relates(&over, Relation::Less)?;
        let size = self.max(&over, &over.negated()?)?;
        let least = Linear::constant(self.in_units([&size])?.1);
        let over = self.choose(is_negative, &under.negated()?, &under)?;
        Some((Fraction { over, under: self.max(&size, &least)? }, exists))
    }

    fn floor(&mut self, over: &Linear, under: &Linear) -> Option<Linear> {
        if let Some(whole) = under.as_constant().and_then(|it| over.times(it.recip()))
            && whole.denominator() == Some(1)
        {
            return Some(whole);
        }
        let ([over, under], _) = self.in_units([over, under])?;
        (self.bounds[under].low > 0).then_some(())?;
        self.form(Operation::Quotient(over, under), Exact::one())
    }

    /// To a whole number.
    pub fn round(&mut self, number: &Fraction, rounding: Rounding) -> Option<Linear> {
        let Fraction { over, under } = number;
        let half = under.times(Exact::new(1, 2))?;
        match rounding {
            Rounding::Down => self.floor(over, under),
            Rounding::Up => self.floor(&over.negated()?, under)?.negated(),
            Rounding::HalfAway => {
                self.by_size(over, |it, size| it.floor(&size.plus(&half)?, under))
            }
            Rounding::HalfEven => {
                let raised = over.plus(&half)?;
                let up = self.floor(&raised, under)?;
                let cut_off = raised.minus(&self.times(&up, under)?)?;
                let pairs = self.floor(&up, &Linear::constant(2.into()))?;
                let is_tie = self.relates(&cut_off, Relation::AtMost)?;
                let is_odd =
                    self.relates(&up.minus(&pairs.times(2.into())?)?, Relation::Greater)?;
                let goes_down = self.all([is_tie, is_odd]);
                self.choose(goes_down, &up.minus(&Linear::constant(Exact::one()))?, &up)
            }
        }
    }

    /// To the whole number towards zero.
    pub fn truncate(&mut self, Fraction { over, under }: &Fraction) -> Option<Linear> {
        self.by_size(over, |network, size| network.floor(size, under))
    }

    /// What `work` makes of the number's size, with the number's sign.
    fn by_size(
        &mut self,
        number: &Linear,
        work: impl Fn(&mut Self, &Linear) -> Option<Linear>,
    ) -> Option<Linear> {
        let is_negative = self.relates(number, Relation::Less)?;
        let positive = work(self, number)?;
        if is_negative == Literal::FALSE {
            return Some(positive);
        }
        let negative = work(self, &number.negated()?)?.negated()?;
        self.choose(is_negative, &negative, &positive)
    }
}

/// How many units make up the number, of which it is a whole multiple.
fn units(number: Exact, unit: Exact) -> Option<i128> {
    product(number, unit.recip()).map(|count| *count.numer())
}

//! Turns conditions into a network.

use itertools::Itertools;
use num_traits::One;
use rustc_hash::FxHashMap;

use super::algebra::Fraction;
use super::network::{Literal, Network, Node, Operation};
use crate::expr::{ColumnId, Cond, Measure, Num, Operator, Relation, Test, Type};
use crate::model::Pick;
use crate::value::Exact;
use crate::witness::encoder::Encoder;
use crate::witness::goal::Slot;
use crate::witness::linear::{Bounds, Linear};
use crate::witness::space::Common;

/// How many steps an open side of a range is searched for.
const REACH: i128 = 1 << 32;

/// Whether a condition is true, and whether it is false. Where it is unknown, it is neither.
type Truth = [Literal; 2];

/// A number, and whether it has a value.
type Quantity = (Fraction, Literal);

/// Each method gives `None` for what a network cannot say.
pub(super) struct Wiring<'a> {
    /// It keeps the columns that are read, and the node of each one's measure.
    pub encoder: Encoder<'a>,
    pub network: Network,
    /// For each slot, the node of its option.
    pub options: Vec<Node>,
    /// What a made-up value answers to a test.
    pub wishes: Vec<(Slot, &'a Test, Node)>,
    /// What must hold: the conditions, and what ties each measure to its column's option.
    pub required: Vec<Literal>,
    /// It has every valid value, so that a search which finds none is a proof.
    pub is_complete: bool,
    /// What each shared term has come to, by its address.
    shared: (FxHashMap<usize, Truth>, FxHashMap<usize, Quantity>),
    /// The same for tests. Each condition that is required may narrow the columns, and clears this.
    tests: FxHashMap<(ColumnId, Common), Truth>,
    /// A column of alternatives has one more option, for all the values that it does not list. No
    /// case can be made of that, so such a network serves only for proofs.
    pub has_others: bool,
}

impl<'a> Wiring<'a> {
    pub fn new(encoder: Encoder<'a>) -> Self {
        let (options, wishes, required, shared, tests) = Default::default();
        Wiring {
            encoder,
            network: Network::new(),
            options,
            wishes,
            required,
            is_complete: true,
            shared,
            tests,
            has_others: false,
        }
    }

    pub fn slot(&mut self, id: ColumnId) -> Slot {
        let slot = self.encoder.slot(id);
        if slot == self.options.len() {
            let last = self.count(slot) as i128 - 1;
            self.options.push(self.network.free(Bounds { low: 0, high: last }));
        }
        slot
    }

    fn has_other(&self, slot: Slot) -> bool {
        self.has_others && self.encoder.lacks_values(slot)
    }

    fn count(&self, slot: Slot) -> usize {
        self.encoder.views[slot].space.len() + usize::from(self.has_other(slot))
    }

    /// Whether the column takes an option that is marked. The made-up one has no pick.
    fn takes(&mut self, slot: Slot, marks: impl FnMut(Option<&Pick>) -> bool) -> Literal {
        let options = &self.encoder.views[slot].space.options;
        let picks = (0..self.count(slot)).map(|at| options.get_index(at));
        self.network.marked(self.options[slot], picks.map(marks))
    }

    fn takes_nth(&mut self, slot: Slot, option: usize) -> Literal {
        let count = self.count(slot);
        self.network.marked(self.options[slot], (0..count).map(|at| at == option))
    }

    pub fn require(&mut self, cond: &'a Cond) -> Option<()> {
        match cond {
            _ if self.required.last() == Some(&Literal::FALSE) => {}
            Cond::All(parts) => return parts.iter().try_for_each(|part| self.require(part)),
            Cond::Surely(inner) => return self.require(inner),
            _ => {
                let [holds, _] = self.cond(cond)?;
                self.network.rely_on(holds);
                self.tests.clear();
                self.required.push(holds);
            }
        }
        Some(())
    }

    fn cond(&mut self, cond: &'a Cond) -> Option<Truth> {
        let constant = |holds: bool| if holds { Literal::TRUE } else { Literal::FALSE };
        Some(match cond {
            Cond::Constant(result) => [true, false].map(|truth| constant(*result == Some(truth))),
            Cond::Not(inner) => self.cond(inner).map(|[holds, fails]| [fails, holds])?,
            Cond::Surely(inner) => self.cond(inner).map(|[holds, _]| [holds, !holds])?,
            Cond::All(parts) | Cond::Any(parts) => {
                // The side of the verdict that needs every part.
                let joint = usize::from(matches!(cond, Cond::Any(_)));
                let mut all = Vec::with_capacity(parts.len());
                for part in parts {
                    all.push(self.cond(part)?);
                    if all[all.len() - 1][1 - joint] == Literal::TRUE {
                        break;
                    }
                }
                let mut verdict = [self.network.all(all.iter().map(|it| it[joint])); 2];
                verdict[1 - joint] = match all.iter().all(|it| it[0] == !it[1]) {
                    true => !verdict[joint],
                    false => self.network.any(all.iter().map(|it| it[1 - joint])),
                };
                verdict
            }
            Cond::Compare(_, relation, sides) => {
                let ([left, right, _], is_known) = self.pair(sides)?;
                let holds = self.network.relates(&left.minus(&right)?, *relation)?;
                [holds, !holds].map(|side| self.network.all([is_known, side]))
            }
            Cond::Test(_, id, test) => {
                let key = Common::of(test).map(|test| (*id, test));
                let known = key.and_then(|key| self.tests.get(&key).copied());
                let verdict = known.unwrap_or_else(|| self.test(*id, test));
                self.tests.extend(key.map(|key| (key, verdict)));
                verdict
            }
            Cond::Relate(_, relation, ids, ty) => self.relate(*relation, *ids, *ty)?,
            Cond::TestInside(..) | Cond::RelateInside(..) | Cond::Every(_) => return None,
            Cond::Shared(shared) => {
                let known = self.shared.0.get(&shared.address()).copied();
                let verdict = known.or_else(|| self.cond(shared))?;
                *self.shared.0.entry(shared.address()).or_insert(verdict)
            }
        })
    }

    fn test(&mut self, id: ColumnId, test: &'a Test) -> Truth {
        let slot = self.slot(id);
        let space = &self.encoder.views[slot].space;
        let answers = space.answers(test);
        let (has_other, has_stretches) = (self.has_other(slot), !space.stretches.is_empty());
        let made_up = match test {
            Test::Present => Literal::TRUE,
            _ if has_other => self.wish(slot, test),
            // Every value that is tested for is an option of its own.
            Test::IsNull | Test::IsObject | Test::OneOf(..) => Literal::FALSE,
            _ if !has_stretches => {
                self.is_complete &= !self.encoder.lacks_values(slot);
                Literal::FALSE
            }
            _ => self.wish(slot, test),
        };
        // The other value may be of any type, and so leave the test unknown.
        let fails = match Common::of(test) {
            None if has_other => {
                let node = self.network.free(Bounds { low: 0, high: 1 });
                self.network.all([!made_up, Literal { node, is_positive: true }])
            }
            _ => !made_up,
        };
        [(true, made_up), (false, fails)].map(|(truth, made_up)| {
            let mut answers = answers.iter();
            let mut marks = |_: Option<&Pick>| match answers.next() {
                Some(answer) => *answer == Some(truth),
                None => made_up == Literal::TRUE,
            };
            let listed = self.takes(slot, &mut marks);
            if [Literal::TRUE, Literal::FALSE].contains(&made_up) {
                return listed;
            }
            let is_made_up = self.takes(slot, |pick| pick.is_none());
            let wished = self.network.all([is_made_up, made_up]);
            self.network.any([listed, wished])
        })
    }

    fn wish(&mut self, slot: Slot, test: &'a Test) -> Literal {
        let known = self.wishes.iter().find(|it| it.0 == slot && it.1 == test).map(|it| it.2);
        let node = known.unwrap_or_else(|| {
            let node = self.network.free(Bounds { low: 0, high: 1 });
            self.wishes.push((slot, test, node));
            node
        });
        Literal { node, is_positive: true }
    }

    fn relate(&mut self, relation: Relation, ids: [ColumnId; 2], ty: Type) -> Option<Truth> {
        let [left, right] = ids.map(|id| self.slot(id));
        let views = &self.encoder.views;
        (!self.has_other(left) && !self.has_other(right)).then_some(())?;
        [left, right].iter().all(|&slot| views[slot].space.stretches.is_empty()).then_some(())?;
        let options = views[left].space.options.clone();
        Some([true, false].map(|truth| {
            let ways = options.iter().enumerate().map(|(at, own)| {
                let suits = |other: Option<&Pick>| {
                    relation.between(own.cell(), other.and_then(Pick::cell), ty) == Some(truth)
                };
                let both = [self.takes_nth(left, at), self.takes(right, suits)];
                self.network.all(both)
            });
            let ways = ways.collect_vec();
            self.network.any(ways)
        }))
    }

    /// The two numbers over one denominator, and whether both have values.
    fn pair(&mut self, sides: &'a [Num; 2]) -> Option<([Linear; 3], Literal)> {
        let ((a, has_a), (b, has_b)) = (self.num(&sides[0])?, self.num(&sides[1])?);
        Some((self.network.over_one(a, b)?, self.network.all([has_a, has_b])))
    }

    pub fn num(&mut self, num: &'a Num) -> Option<Quantity> {
        Some(match num {
            Num::Constant(number) => {
                let is_known = if number.is_some() { Literal::TRUE } else { Literal::FALSE };
                (Linear::constant(number.unwrap_or_default()).into(), is_known)
            }
            Num::Wide(_) | Num::Inside(..) | Num::Total(_) | Num::Calendar(..) => return None,
            Num::Shared(shared) => {
                let known = self.shared.1.get(&shared.address()).cloned();
                let number = known.or_else(|| self.num(shared))?;
                self.shared.1.entry(shared.address()).or_insert(number).clone()
            }
            Num::Column(id, measure) => self.measure(*id, *measure)?,
            Num::Negative(inner) => {
                let (Fraction { over, under }, is_known) = self.num(inner)?;
                (Fraction { over: over.negated()?, under }, is_known)
            }
            Num::Sum(terms) => {
                let (mut sum, mut known) = (Fraction::from(Linear::default()), Vec::new());
                for term in terms {
                    let (term, is_known) = self.num(term)?;
                    let [a, b, under] = self.network.over_one(sum, term)?;
                    sum = Fraction { over: a.into_sum(&b)?, under };
                    known.push(is_known);
                }
                (sum, self.network.all(known))
            }
            Num::Binary(operator, sides) => self.binary(*operator, sides)?,
            Num::Round(_, rounding, unit, inner) => {
                let (Fraction { over, under }, is_known) = self.num(inner)?;
                let units = Fraction { over: over.times(unit.recip())?, under };
                (self.network.round(&units, *rounding)?.times(*unit)?.into(), is_known)
            }
            Num::Extreme(_, relation, sides) => {
                let ([a, b, under], is_known) = self.pair(sides)?;
                let over = match relation {
                    Relation::Greater | Relation::AtLeast => self.network.max(&a, &b)?,
                    _ => self.network.max(&a.negated()?, &b.negated()?)?.negated()?,
                };
                (Fraction { over, under }, is_known)
            }
            Num::If(condition, branches) => {
                let [holds, fails] = self.cond(condition)?;
                let ((a, has_a), (b, has_b)) = (self.num(&branches[0])?, self.num(&branches[1])?);
                let [a, b, under] = self.network.over_one(a, b)?;
                let ways = [[holds, has_a], [fails, has_b]].map(|way| self.network.all(way));
                let over = self.network.choose(holds, &a, &b)?;
                (Fraction { over, under }, self.network.any(ways))
            }
        })
    }

    fn binary(&mut self, operator: Operator, sides: &'a [Num; 2]) -> Option<Quantity> {
        let ((a, has_a), (b, has_b)) = (self.num(&sides[0])?, self.num(&sides[1])?);
        let network = &mut self.network;
        let times = |network: &mut Network, a: &Fraction, b: &Fraction| {
            let over = network.times(&a.over, &b.over)?;
            Some(Fraction { over, under: network.times(&a.under, &b.under)? })
        };
        if operator == Operator::Times {
            return Some((times(network, &a, &b)?, network.all([has_a, has_b])));
        }
        let (reciprocal, exists) = network.reciprocal(b.clone())?;
        let mut result = times(network, &a, &reciprocal)?;
        if operator == Operator::Remainder {
            let count = network.truncate(&result)?.into();
            let taken = times(network, &count, &b)?;
            let [a, taken, under] = network.over_one(a, taken)?;
            result = Fraction { over: a.minus(&taken)?, under };
        }
        Some((result, network.all([has_a, has_b, exists])))
    }

    fn measure(&mut self, id: ColumnId, measure: Measure) -> Option<Quantity> {
        let slot = self.slot(id);
        (!self.has_other(slot)).then_some(())?;
        let point = |pick: &Pick| measure.of(pick.cell()?);
        let is_known = self.takes(slot, |pick| pick.is_none_or(|pick| point(pick).is_some()));
        let view = &self.encoder.views[slot];
        // An infinity is taken for unknown here, which it is not.
        self.is_complete &= !view.space.has_extremes;
        let (unit, var) = (view.space.unit, view.var);
        let form = match (view.space.len(), view.space.options.first()) {
            (1, Some(only)) => Linear::constant(point(only).unwrap_or_default()),
            _ if is_known == Literal::FALSE => Linear::default(),
            _ if view.space.measure != Some(measure) => return None,
            _ => Linear::variable(var.or_else(|| self.tie(slot))?, unit),
        };
        Some((form.into(), is_known))
    }

    /// A node for the column's measure, which is that of its option or lies in a stretch.
    fn tie(&mut self, slot: Slot) -> Option<Node> {
        let space = &self.encoder.views[slot].space;
        let reach = REACH.checked_mul(space.step.ceil().to_integer())?;
        let closed = |stretch: &Bounds| {
            let start = stretch.nearest(0);
            let low = if stretch.low == i128::MIN { start - reach } else { stretch.low };
            Bounds {
                low,
                high: if stretch.high == i128::MAX { start + reach } else { stretch.high },
            }
        };
        self.is_complete &= space.stretches.iter().all(|stretch| closed(stretch) == *stretch);
        let reaches = space.picks().map(|pick| match pick {
            Some(pick) => {
                pick.cell().and_then(|it| space.units_of(it)).map(Bounds::at).into_iter().collect()
            }
            None => space.stretches.iter().map(closed).collect_vec(),
        });
        let reaches = reaches.collect_vec();
        let node = self.network.free(reaches.iter().flatten().copied().reduce(Bounds::hull)?);
        self.encoder.views[slot].var = Some(node);
        let mut ways = Vec::new();
        for (option, reach) in reaches.iter().enumerate() {
            let is_taken = self.takes_nth(slot, option);
            ways.extend(reach.is_empty().then_some(is_taken));
            for &Bounds { low, high } in reach {
                let [is_below, is_within] =
                    [low - 1, high].map(|limit| self.network.test(Operation::AtMost(node, limit)));
                ways.push(self.network.all([is_taken, !is_below, is_within]));
            }
        }
        self.required.push(self.network.any(ways));
        Some(node)
    }

    /// The least that the number can change when its columns move by whole steps.
    pub fn steps(&self, number: &Fraction) -> Option<Vec<Exact>> {
        number.under.as_constant().filter(Exact::is_one)?;
        let step = |&(node, factor): &(Node, Exact)| {
            let view = self.encoder.views.values().find(|view| view.var == Some(node));
            view.map_or(factor, |view| factor * view.space.step)
        };
        Some(number.over.terms.iter().map(step).collect())
    }
}

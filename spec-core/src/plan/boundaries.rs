//! Comparisons are boundaries too: cases on each one and a step to each side, where it decides.

use num_traits::{CheckedAdd, CheckedMul, Signed, Zero as _};

use super::decisions::{Decision, Effect, differs_from_next, is_first_match};
use super::required::{Need, Required};
use super::rules::break_rule;
use super::seeds::Status;
use crate::error::{Note, Notes};
use crate::expr::{
    Cells, ColumnId, Cond, Measure, Num, Operator, Part, Precision, Relation, Rounding, Site, Test,
    Type, Walk,
};
use crate::grid::{Context, not_found};
use crate::judge::{Verdict, describe_cells};
use crate::model::Pins;
use crate::options::Negatives;
use crate::partition::all_values;
use crate::value::{Exact, Value, to_decimal};

/// Halvings enough for any range that a test could tell apart.
const MOST_HALVINGS: usize = 48;

/// Rounding mostly hides a choice for just a few steps, so this many are searched before the rest.
const NEARBY_STEPS: i128 = 16;

/// The questions without an answer after which the nearest case so far will do.
const MOST_DOUBTS: usize = 2;

/// Where a case lies, for reasons and warnings.
const ON: &str = "on the boundary of";
const BELOW: &str = "just below the boundary of";
const ABOVE: &str = "just above the boundary of";

/// A reason that valid cases can have.
pub(crate) struct Boundary {
    goal: Cond,
    pub columns: Vec<ColumnId>,
    /// Completes a sentence that starts with the columns' values.
    pub reason: String,
}

impl Boundary {
    pub fn explains(&self, cells: &Cells, verdict: &Verdict) -> bool {
        verdict.is_valid() && self.goal.holds(cells)
    }
}

/// What a choice does right on its boundary.
#[derive(Clone, Copy, PartialEq)]
enum Zero {
    Decides,
    /// Both ways give the same there, as in `max(2, 2)` and `floor(2)`.
    Agrees,
    Untested,
}

/// One choice in one expression.
struct Choice<'a> {
    site: &'a Site,
    effect: Effect,
    statuses: Vec<Status>,
    /// Whether to try every status, rather than the first that can be had.
    needs_each: bool,
}

/// Requires cases for every outcome and rule, and around every comparison in an expression.
pub(super) fn require(required: &mut Required, notes: &mut Notes) -> Vec<Boundary> {
    let context = required.context;
    let mut finder =
        BoundaryFinder { context, required, boundaries: Vec::new(), missed: Vec::new() };
    // It is common for one part of a schema to settle another, and its author wrote no such rule.
    let mut unheard = Notes::default();
    finder.test_decisions(if context.model.policies.has_implied_rules {
        &mut unheard
    } else {
        notes
    });
    finder.test_stated(notes);
    finder.boundaries
}

struct BoundaryFinder<'r, 'c> {
    context: &'c Context<'c>,
    required: &'r mut Required<'c>,
    boundaries: Vec<Boundary>,
    /// Where the last choice has neither a case nor a proof, such as [`ON`] it, with the
    /// nearest case that was found.
    missed: Vec<(&'static str, Option<Pins>)>,
}

impl BoundaryFinder<'_, '_> {
    fn test_decisions(&mut self, notes: &mut Notes) {
        let model = self.context.model;
        for id in model.ids() {
            self.test_decision(Decision::Presence(id), Some(notes));
        }
        // What is out of reach has its warning already. It is still tested, since a subject with
        // a misplaced boundary may reach it.
        for at in 0..model.outcomes.len() {
            let is_reached = self.reach_outcome(at, notes);
            self.test_decision(Decision::Match(at), is_reached.then_some(&mut *notes));
            self.test_decision(Decision::Result(at), is_reached.then_some(&mut *notes));
        }
        for at in 0..model.rules.len() {
            let is_broken = break_rule(self.required, at, notes);
            self.test_decision(Decision::Rule(at), is_broken.then_some(&mut *notes));
        }
        for at in 0..model.constraints.len() {
            self.test_decision(Decision::Constraint(at), None);
        }
    }

    /// Tests each of the spec's `boundaries`, and notes one that has valid cases on one side only.
    fn test_stated(&mut self, notes: &mut Notes) {
        let model = self.context.model;
        for (at, stated) in model.boundaries.iter().enumerate() {
            let holds = stated.cond.clone().surely();
            let mut is_reached = true;
            for (side, verb) in [(holds.clone(), "meets"), (holds.negated(), "fails")] {
                if self.required.find(&Need::ordinary(side, Status::Valid)).is_none() {
                    let message =
                        format!("no valid case was found that {verb} {}", model.quote(stated));
                    notes.warn(stated.span, message, "check it against the columns' limits");
                    is_reached = false;
                }
            }
            self.test_decision(Decision::Boundary(at), is_reached.then_some(&mut *notes));
        }
    }

    /// Notes each choice that decides the result in no case.
    fn test_decision(&mut self, decision: Decision, mut notes: Option<&mut Notes>) {
        let (context, model) = (self.context, self.context.model);
        let negatives = self.required.completer.combinations.criterion.negatives;
        let reads_a_range =
            |cond: &Cond| cond.columns().iter().any(|&id| context.has_unlisted_values(id));
        let choices = decision.choices(model).into_iter();
        for (site, part) in choices.take_while(|_| context.check_is_going().is_ok()) {
            // The combinations cover the rest of what a constraint allows.
            let is_in_a_range =
                || matches!(part, Part::Cond(cond @ Cond::Compare(..)) if reads_a_range(cond));
            if matches!(decision, Decision::Constraint(_)) && !is_in_a_range() {
                continue;
            }
            let choice = Choice {
                site,
                effect: decision.effect(model, site.id),
                statuses: decision.statuses(model, negatives != Negatives::None),
                needs_each: matches!(decision, Decision::Presence(_)),
            };
            let doubts = context.witness.doubts();
            let has_decided = self.test_choice(&choice, part);
            let missed = std::mem::take(&mut self.missed);
            let Some(notes) = &mut notes else { continue };
            if !has_decided {
                let of = if matches!(part, Part::Num(_)) { "the choice in " } else { "" };
                let sought = format!("in which {of}`{}` decides the result", site.text);
                let hint = "the rest of the spec already settles it: check it, or remove it";
                let proved = Note::error(site.span, format!("there is no case {sought}"), hint);
                notes.push(context.unless_in_doubt(doubts, proved, &sought));
            } else if let Some((place, nearest)) = missed.first() {
                let nearest = nearest.as_ref().map(|pins| {
                    let columns = pins.keys().copied();
                    format!(
                        "; the nearest has {}",
                        describe_cells(model, columns, &model.cells(pins))
                    )
                });
                let mut note = not_found(site.span, &format!("{place} `{}`", site.text));
                note.message.extend(nearest);
                notes.push(note);
            }
        }
    }

    /// Adds a case with ordinary values, in which a formula cannot hide behind a zero.
    fn reach_outcome(&mut self, at: usize, notes: &mut Notes) -> bool {
        let model = self.context.model;
        let outcome = &model.outcomes[at];
        let reached = is_first_match(model, at);
        let read = outcome.formulas().into_iter().flat_map(|(_, formula)| formula.term.columns());
        let numbers = read
            .filter_map(|id| Some(Num::Column(id, Measure::Point(model.column(id).ty.scale()?))));
        let telling = numbers.flat_map(|number| {
            [0, 1].map(|n| Cond::compare(number.clone(), Relation::Unequal, Num::constant(n)))
        });
        let telling = Cond::All(
            [reached.clone(), differs_from_next(model, at)].into_iter().chain(telling).collect(),
        );
        let mut doubts = 0;
        if [telling, reached].into_iter().any(|goal| {
            doubts = self.context.witness.doubts();
            self.required.meet(&Need::ordinary(goal, Status::Valid))
        }) {
            return true;
        }
        let hint = "an earlier outcome, a rule or the columns' limits may take all its inputs";
        let proved = Note::error(outcome.span, "no valid case reaches this outcome", hint);
        notes.push(self.context.unless_in_doubt(doubts, proved, "that reaches this outcome"));
        false
    }

    /// Whether the choice was made to decide the result in some case.
    fn test_choice(&mut self, choice: &Choice, part: Part) -> bool {
        match part {
            Part::Cond(Cond::Compare(_, _, sides)) => {
                let distance = sides[0].clone().minus(sides[1].clone());
                let has_decided = self.test_around(choice, &distance, Zero::Decides);
                self.test_short_of_multiple(choice, sides);
                has_decided
            }
            Part::Num(Num::Extreme(_, _, sides)) => {
                self.test_around(choice, &sides[0].clone().minus(sides[1].clone()), Zero::Agrees)
            }
            Part::Num(Num::Round(_, rounding, unit, inner)) => {
                self.test_rounding(choice, *rounding, *unit, inner);
                true
            }
            Part::Cond(cond) => {
                let mut ways = vec![cond.clone(), cond.clone().negated()];
                if let Cond::Test(_, id, test) = cond {
                    let values = match test {
                        Test::OneOf(values, _) if values.len() > 1 => values.clone(),
                        Test::Fits(at, _) => all_values(&self.context.model.definitions[*at]),
                        _ => Vec::new(),
                    };
                    ways.extend(values.into_iter().map(|value| match value {
                        Value::Null => Cond::test(*id, Test::IsNull),
                        _ => Cond::test(*id, Test::OneOf(vec![value], Type::Mixed)),
                    }));
                }
                let met = ways
                    .into_iter()
                    .filter(|way| self.test(choice, way, &choice.effect.decides, None));
                met.count() > 0
            }
            _ => true,
        }
    }

    /// A remainder goes round, so just below `x % 10 == 0` lies the remainder 9.
    fn test_short_of_multiple(&mut self, choice: &Choice, sides: &[Num; 2]) {
        let ([rest, Num::Constant(Some(zero))] | [Num::Constant(Some(zero)), rest]) = sides else {
            return;
        };
        let Num::Binary(Operator::Remainder, parts) = rest else { return };
        let step = self.context.witness.step_of(rest).filter(|_| zero.is_zero());
        let (Num::Constant(Some(divisor)), Some(step)) = (&parts[1], step) else { return };
        let last = Num::constant(divisor.abs()).minus(Num::constant(step));
        let way = Cond::compare(rest.clone(), Relation::Equal, last);
        // Where there are two remainders, the last one is just above it too.
        if divisor.abs() / 2 > step && self.test(choice, &way, &choice.effect.decides, Some(BELOW))
        {
            self.missed.retain(|(place, _)| *place != BELOW);
        }
    }

    /// The boundary is where the rounded value jumps. `floor` and `ceil` jump at each whole unit,
    /// so the distance is that to the nearest one. `round` jumps halfway between two.
    fn test_rounding(&mut self, choice: &Choice, rounding: Rounding, unit: Exact, inner: &Num) {
        let to = |rounding| Num::Round(Site::default(), rounding, unit, Box::new(inner.clone()));
        if matches!(rounding, Rounding::Down | Rounding::Up) {
            self.test_around(choice, &inner.clone().minus(to(Rounding::HalfAway)), Zero::Agrees);
            return;
        }
        let past_half = inner.clone().minus(to(Rounding::Down)).minus(Num::constant(unit / 2));
        self.test_around(choice, &past_half, Zero::Untested);
        // A binary float is seldom exactly a half, so a right subject may round it either way.
        let is_exact =
            |id: &ColumnId| self.context.model.column(*id).ty != Type::Number(Precision::Float);
        if inner.columns().iter().all(is_exact) {
            for relation in [Relation::Unequal, Relation::Equal] {
                let ties = Cond::compare(to(Rounding::HalfAway), relation, to(Rounding::HalfEven));
                let on = Cond::All(vec![
                    Cond::compare(past_half.clone(), Relation::Equal, Num::constant(0)),
                    ties,
                ]);
                self.test(choice, &on, &choice.effect.decides, Some(ON));
            }
        }
    }

    /// Tests where the distance is zero, and one step above and below that.
    ///
    /// For `weight < 2` the distance is `weight - 2`, and the cases have 2, 1.99 and 2.01. Where no
    /// case is exactly one step away, as for `size < 50` among the sizes 10 and 100, the nearest on
    /// that side is taken.
    fn test_around(&mut self, choice: &Choice, distance: &Num, zero: Zero) -> bool {
        let at =
            |number: Exact| Cond::compare(distance.clone(), Relation::Equal, Num::constant(number));
        let step = self.context.witness.step_of(distance).unwrap_or_default();
        let decides = &choice.effect.decides;
        let witness = &self.context.witness;
        let (mut undecided, mut unsettled, mut near_cases) = (Vec::new(), Vec::new(), Vec::new());
        let mut has_decided = false;
        for (sign, reason) in [(0, ON), (-1, BELOW), (1, ABOVE)] {
            if sign == 0 && zero == Zero::Untested {
                continue;
            }
            let (near, doubts) = (at(step * sign), witness.doubts());
            let may_decide = if sign == 0 { zero == Zero::Decides } else { !step.is_zero() };
            if may_decide && self.test(choice, &near, decides, Some(reason)) {
                has_decided = true;
                near_cases.push((step * sign.abs(), near));
                continue;
            }
            undecided.push((near, reason));
            let outwards = distance.clone().times(sign.into());
            let is_tested = sign != 0
                && match self.nearest(choice, &outwards, step) {
                    Some((nearest, pins)) => {
                        let way = at(nearest * sign);
                        near_cases.push((nearest, way.clone()));
                        self.test_with(choice, (&way, Some(pins)), decides, Some(reason))
                    }
                    None => self.test_extreme(choice, distance, sign),
                };
            has_decided |= is_tested;
            if !is_tested && witness.doubts() > doubts {
                unsettled.push(reason);
            }
        }
        let nearest = near_cases.iter().min_by_key(|it| it.0).filter(|_| !unsettled.is_empty());
        let nearest = nearest.and_then(|(_, way)| self.required.values_for(way, decides));
        self.missed.extend(unsettled.into_iter().map(|place| (place, nearest.clone())));
        // Two tax brackets agree where they meet, but a subject can still fail there.
        if let Some(is_reached) = choice.effect.is_reached.as_ref().filter(|_| has_decided) {
            for (near, reason) in undecided {
                self.test(choice, &near, is_reached, Some(reason));
            }
        }
        has_decided
    }

    /// Tests a side of the boundary that may hold only extreme numbers, which are no steps away.
    fn test_extreme(&mut self, choice: &Choice, distance: &Num, sign: i128) -> bool {
        let relation = if sign < 0 { Relation::Less } else { Relation::Greater };
        let side = Cond::compare(distance.clone(), relation, Num::constant(0));
        self.context.witness.reads_extremes(distance)
            && self.test(choice, &side, &choice.effect.decides, None)
    }

    /// The least distance above zero at which the choice decides the result, with such a case.
    ///
    /// The witness finds some case but not the best, so this is a bisection on its answers: `best`
    /// has a case, and nothing up to `low` has one.
    fn nearest(&self, choice: &Choice, distance: &Num, step: Exact) -> Option<(Exact, Pins)> {
        let find = |low: Exact, high: Option<(Relation, Exact)>| {
            let bound =
                |relation, number| Cond::compare(distance.clone(), relation, Num::constant(number));
            let below = high.map_or(Cond::TRUE, |(relation, high)| bound(relation, high));
            let goal = Cond::All(vec![
                bound(Relation::Greater, low),
                below,
                choice.effect.decides.clone(),
            ]);
            let pins = choice
                .statuses
                .iter()
                .find_map(|&status| self.required.find(&Need::ordinary(goal.clone(), status)))?;
            let found = distance.eval(&self.context.model.cells(&pins)).ok()?.to_exact()?;
            (found.is_positive() && to_decimal(found).is_some()).then_some((found, pins))
        };
        let nearby = step.checked_mul(&NEARBY_STEPS.into()).unwrap_or_default();
        let mut low = Exact::zero();
        let mut best = find(low, Some((Relation::AtMost, nearby))).or_else(|| find(low, None))?;
        let patience = self.context.witness.doubts() + MOST_DOUBTS;
        for _ in (0..MOST_HALVINGS).take_while(|_| self.context.witness.doubts() < patience) {
            let Some(nearer) = find(low, Some((Relation::Less, best.0))) else { break };
            best = nearer;
            let Some(middle) =
                low.checked_add(&best.0).and_then(|sum| sum.checked_mul(&Exact::new(1, 2)))
            else {
                break;
            };
            match find(low, Some((Relation::AtMost, middle))) {
                Some(nearer) => best = nearer,
                None => low = middle,
            }
        }
        Some(best)
    }

    /// Whether a case goes this way where `effect` holds. With a `reason`, it is a boundary.
    fn test(&mut self, choice: &Choice, way: &Cond, effect: &Cond, reason: Option<&str>) -> bool {
        self.test_with(choice, (way, None), effect, reason)
    }

    /// The same, where some values are known to go that way.
    fn test_with(
        &mut self,
        choice: &Choice,
        (way, found): (&Cond, Option<Pins>),
        effect: &Cond,
        reason: Option<&str>,
    ) -> bool {
        let goal = Cond::All(vec![way.clone(), effect.clone()]);
        let mut is_met = false;
        for &status in &choice.statuses {
            if !is_met || choice.needs_each {
                let mut need = Need::varied(goal.clone(), status);
                need.found.clone_from(&found);
                is_met |= self.required.meet(&need);
            }
        }
        if let Some(reason) = reason.filter(|_| is_met) {
            let columns = way.columns().into_iter().collect();
            self.boundaries.push(Boundary {
                goal,
                columns,
                reason: format!("is {reason} `{}`", choice.site.text),
            });
        }
        is_met
    }
}

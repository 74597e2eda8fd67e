//! Comparisons are boundaries too: cases on each one and a step to each side, where it decides.

use std::collections::{BTreeSet, HashSet};

use num_traits::{CheckedAdd, CheckedMul, Signed, Zero as _};

use super::completer::Completer;
use super::decisions::{Decision, Effect, differs_from_next, is_first_match};
use super::ends::AtEnd;
use super::remainders::Remainder;
use super::required::{Need, Required};
use super::rules::break_rule;
use super::seeds::Status;
use super::unreached::why_unreached;
use crate::error::{Note, Notes};
use crate::expr::{
    Cells, ColumnId, Cond, End, Measure, Num, Part, Precision, Relation, Rounding, Site, Term,
    Test, Type, Walk,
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

/// Where an expression has more parts than this, the many values of a definition are put into a case
/// that is there, and the witness is not asked about each.
const MOST_ASKED_SIZE: usize = 200;

/// Where a case lies, for reasons and warnings.
const ON: &str = "on the boundary of";
const BELOW: &str = "just below the boundary of";
const ABOVE: &str = "just above the boundary of";

/// For the cases that tell one divisor from another.
const ROUND_AGAIN: &str = "on a later boundary of";
const PART_WAY: &str = "between two boundaries of";

/// Each cause takes several questions to the witness.
const MOST_EXPLAINED: usize = 8;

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
    /// The item that it is made for, where a fold makes it for each.
    end: Option<End>,
}

/// Requires cases for every outcome and rule, and around every comparison in an expression.
///
/// Without `adds_extras`, the cases that tell divisors apart are kept but not added.
pub(super) fn require(
    required: &mut Required,
    adds_extras: bool,
    notes: &mut Notes,
) -> Vec<Boundary> {
    let context = required.context;
    let mut finder = BoundaryFinder::new(required, adds_extras);
    // It is common for one part of a schema to settle another, and its author wrote no such rule.
    let mut unheard = Notes::default();
    finder.test_decisions(if context.model.policies.has_implied_rules {
        &mut unheard
    } else {
        notes
    });
    finder.idle.retain(|_| !context.model.policies.has_implied_rules);
    finder.test_stated(notes);
    finder.idle.retain(|_| !context.model.policies.is_from_code);
    // A named term is worth its place if it decides in any of its uses.
    let idle = finder.idle.into_iter().filter(|(site, _)| !finder.decided.contains(site));
    notes.extend(idle.map(|(_, note)| note));
    finder.boundaries
}

/// What cases must meet in order to pin the spec's `boundaries`.
pub(crate) fn goals(completer: &Completer, notes: &mut Notes) -> Vec<Goal> {
    let mut required = Required { context: completer.context, completer, seeds: Vec::new() };
    let mut finder = BoundaryFinder::new(&mut required, false);
    finder.goals = Some(Vec::new());
    finder.test_stated(notes);
    finder.goals.unwrap_or_default()
}

/// One way for a comparison in `boundaries` to decide.
pub(crate) struct Goal {
    pub cond: Cond,
    pub columns: BTreeSet<ColumnId>,
    /// Its position in `boundaries`.
    pub boundary: usize,
    pub comparison: String,
    /// Such as [`ON`] it. A test that has no sides, such as `matches`, has none.
    pub place: Option<String>,
    pub example: Pins,
}

struct BoundaryFinder<'r, 'c> {
    context: &'c Context<'c>,
    required: &'r mut Required<'c>,
    adds_extras: bool,
    boundaries: Vec<Boundary>,
    /// Where the last choice has neither a case nor a proof, such as [`ON`] it, with the
    /// nearest case that was found.
    missed: Vec<(&'static str, Option<Pins>)>,
    /// The sites that decide the result somewhere, and the warning for each use in which one cannot.
    decided: HashSet<u32>,
    idle: Vec<(u32, Note)>,
    /// How many outcomes have been told why nothing reaches them.
    explained: usize,
    /// The position of the one of `boundaries` that is being tested, and what has been met for those.
    stated: Option<usize>,
    goals: Option<Vec<Goal>>,
}

impl<'r, 'c> BoundaryFinder<'r, 'c> {
    fn new(required: &'r mut Required<'c>, adds_extras: bool) -> Self {
        let (boundaries, missed, decided, idle, explained, stated, goals) = Default::default();
        BoundaryFinder {
            context: required.context,
            required,
            adds_extras,
            boundaries,
            missed,
            decided,
            idle,
            explained,
            stated,
            goals,
        }
    }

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
            let (holds, span) = (stated.test.cond.clone().surely(), stated.test.span);
            let mut is_reached = true;
            for (side, verb) in [(holds.clone(), "meets"), (holds.negated(), "fails")] {
                let side = Cond::All(vec![side, stated.when.clone()]);
                if self.required.find(&Need::ordinary(side, Status::Valid)).is_none() {
                    let test = model.quote(&stated.test);
                    let message = format!("no valid case was found that {verb} {test}");
                    notes.warn(span, message, "check it against the columns' limits");
                    is_reached = false;
                }
            }
            self.stated = Some(at);
            self.test_decision(Decision::Boundary(at), is_reached.then_some(&mut *notes));
        }
    }

    /// Notes each choice that decides the result in no case.
    fn test_decision(&mut self, decision: Decision, mut notes: Option<&mut Notes>) {
        let (context, model) = (self.context, self.context.model);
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
            let doubts = context.witness.doubts();
            let has_decided = self.test_site(decision, site, part);
            self.decided.extend(has_decided.then_some(site.id));
            let missed = std::mem::take(&mut self.missed);
            let Some(notes) = &mut notes else { continue };
            if !has_decided {
                let of = if matches!(part, Part::Num(_)) { "the choice in " } else { "" };
                let sought = format!("in which {of}`{}` decides the result", site.text);
                let hint = "the rest of the spec already settles it: check it, or remove it";
                let proved = Note::error(site.span, format!("there is no case {sought}"), hint);
                let note = context.unless_in_doubt(doubts, proved, &sought);
                if context.witness.doubts() > doubts {
                    notes.push(note);
                } else {
                    self.idle.push((site.id, note));
                }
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

    /// Whether the choice was made to decide the result in some case.
    fn test_site(&mut self, decision: Decision, site: &Site, part: Part) -> bool {
        let model = self.context.model;
        let negatives = self.required.completer.combinations.criterion.negatives;
        let choice = |at_end: Option<&AtEnd>| Choice {
            site,
            effect: decision.effect(model, site.id, at_end),
            statuses: decision.statuses(model, negatives != Negatives::None),
            needs_each: matches!(decision, Decision::Presence(_)),
            end: at_end.map(|it| it.end),
        };
        let ends = [End::First, End::Last].into_iter().map(|end| AtEnd::of(site, part, end));
        let Some(ends) = ends.collect::<Option<Vec<AtEnd>>>() else {
            return self.test_choice(&choice(None), part);
        };
        let mut test = |at_end: &AtEnd, among: Cond| {
            let mut choice = choice(Some(at_end));
            let Effect { decides, is_reached } = &mut choice.effect;
            for effect in [decides].into_iter().chain(is_reached) {
                *effect = Cond::All(vec![among.clone(), effect.clone()]);
            }
            match &at_end.choice(part) {
                Term::Cond(cond) => self.test_choice(&choice, Part::Cond(cond)),
                Term::Num(number, _) => self.test_choice(&choice, Part::Num(number)),
                _ => false,
            }
        };
        let among_others = ends.iter().filter(|at_end| test(at_end, at_end.has_others(part)));
        // Failing that, it may decide for a lone item, or only for one in the middle.
        among_others.count() > 0 || test(&ends[0], Cond::TRUE) || {
            let choice = choice(None);
            self.test(&choice, &Cond::TRUE, &choice.effect.decides, None)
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
        if self.context.witness.doubts() > doubts {
            notes.push(not_found(outcome.span, "that reaches this outcome"));
            return false;
        }
        self.explained += 1;
        let hint = match self.explained <= MOST_EXPLAINED {
            true => why_unreached(self.context, at),
            false => "an earlier outcome, a rule or the columns' limits take all its inputs".into(),
        };
        notes.warn(outcome.span, "no valid case reaches this outcome", hint);
        false
    }

    /// Like [`Self::test_site`], for a choice that is made once.
    fn test_choice(&mut self, choice: &Choice, part: Part) -> bool {
        match part {
            Part::Cond(Cond::Compare(_, relation, sides)) => {
                // In `2 <= weight`, it is the weight that is above or below.
                let at = usize::from(self.stated.is_some() && sides[0].columns().is_empty());
                let distance = sides[at].clone().minus(sides[1 - at].clone());
                let has_decided = self.test_around(choice, &distance, Zero::Decides);
                if let Some(remainder) = Remainder::of(sides) {
                    self.test_short_of_multiple(choice, &remainder);
                    if has_decided {
                        self.test_larger_divisors(choice, &remainder);
                    }
                    if has_decided && relation.is_equality() {
                        self.test_smaller_divisors(choice, &remainder);
                    }
                }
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
                let is_fits = matches!(cond, Cond::Test(_, _, Test::Fits(..)));
                let tested = match cond {
                    Cond::Test(_, id, test) => {
                        Term::Column(*id).access(Type::Mixed).zip(Some(test))
                    }
                    Cond::TestInside(_, access, test) => Some(((**access).clone(), test)),
                    _ => None,
                };
                let is_large = || choice.effect.decides.full_size() > MOST_ASKED_SIZE;
                if let Some((access, test)) = tested.filter(|_| !(is_fits && is_large())) {
                    let values = match test {
                        Test::OneOf(values, _) if values.len() > 1 => values.clone(),
                        Test::Fits(at, _) => all_values(&self.context.model.definitions[*at]),
                        _ => Vec::new(),
                    };
                    let tests = values.into_iter().map(|value| match value {
                        Value::Null => Test::IsNull,
                        _ => Test::OneOf(vec![value], Type::Mixed),
                    });
                    ways.extend(tests.map(|test| access.clone().tested(Site::default(), test)));
                }
                let met = ways
                    .into_iter()
                    .filter(|way| self.test(choice, way, &choice.effect.decides, None));
                let has_decided = met.count() > 0;
                if let Cond::Test(_, id, Test::Fits(at, _)) = cond
                    && is_large()
                {
                    let values = all_values(&self.context.model.definitions[*at]);
                    self.required.vary(&choice.effect.decides, &choice.statuses, *id, values);
                }
                has_decided
            }
            _ => true,
        }
    }

    /// A remainder goes round, so just below `x % 10 == 0` lies the remainder 9.
    fn test_short_of_multiple(&mut self, choice: &Choice, remainder: &Remainder) {
        let Remainder { rest, divisor, mark, .. } = *remainder;
        let Some(step) = self.context.witness.step_of(rest).filter(|_| mark.is_zero()) else {
            return;
        };
        let last = Num::constant(divisor).minus(Num::constant(step));
        let way = Cond::compare(rest.clone(), Relation::Equal, last);
        // Where there are two remainders, the last one is just above it too.
        if divisor / 2 > step && self.test_telling(choice, way, BELOW) {
            self.missed.retain(|(place, _)| *place != BELOW);
        }
    }

    /// The numbers 10 to 12 do not tell `n % 100 >= 11` from the same with `% 1000`, but 111 does.
    fn test_larger_divisors(&mut self, choice: &Choice, remainder: &Remainder) {
        let multiples = remainder.against_multiples();
        let is_met = self.test_telling(choice, Cond::All(multiples.clone()), ROUND_AGAIN);
        if !is_met || !self.adds_extras {
            for way in multiples {
                self.test_telling(choice, way, ROUND_AGAIN);
            }
        }
    }

    /// The remainders 0, 1 and 3 do not tell `n % 4 == 0` from `n % 2 == 0`, but 2 does.
    fn test_smaller_divisors(&mut self, choice: &Choice, remainder: &Remainder) {
        let step = self.context.witness.step_of(remainder.rest);
        for way in step.map(|step| remainder.against_parts(step)).unwrap_or_default() {
            self.test_telling(choice, way, PART_WAY);
        }
    }

    /// Like [`Self::test`], for a case that a lock need not have.
    fn test_telling(&mut self, choice: &Choice, way: Cond, reason: &str) -> bool {
        let effect = &choice.effect.decides;
        let need = |&status| Need::varied(Cond::All(vec![way.clone(), effect.clone()]), status);
        if self.adds_extras {
            return self.test(choice, &way, effect, Some(reason));
        }
        let met = choice.statuses.iter().map(need).filter(|need| self.required.is_met(need));
        let is_met = met.count() > 0;
        if is_met {
            self.add_reason(choice, &way, effect, reason);
        }
        is_met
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
        const FLOAT: Type = Type::Number(Precision::Float);
        let is_exact = |id: &ColumnId| self.context.model.column(*id).ty != FLOAT;
        if inner.columns().iter().all(is_exact)
            && !inner.has_part(|part| matches!(part, Part::Access(access) if access.ty == FLOAT))
        {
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
            self.add_reason(choice, way, effect, reason);
        }
        if let (Some(goals), Some(boundary), true) = (&mut self.goals, self.stated, is_met) {
            let example = self
                .required
                .find(&Need::ordinary(goal.clone(), Status::Valid))
                .unwrap_or_default();
            let (comparison, place) = (choice.site.text.to_string(), reason.map(str::to_owned));
            goals.push(Goal {
                columns: goal.columns(),
                cond: goal,
                boundary,
                comparison,
                place,
                example,
            });
        }
        is_met
    }

    fn add_reason(&mut self, choice: &Choice, way: &Cond, effect: &Cond, place: &str) {
        let item = match choice.end {
            Some(End::First) => " in the first item",
            Some(End::Last) => " in the last item",
            None => "",
        };
        self.boundaries.push(Boundary {
            goal: Cond::All(vec![way.clone(), effect.clone()]),
            columns: way.columns().into_iter().collect(),
            reason: format!("is {place} `{}`{item}", choice.site.text),
        });
    }
}

//! Finds a point at which a goal holds.
//!
//! This is DPLL with the Omega test as its theory. It keeps a candidate point near the wanted
//! one and branches only on what that point fails, so answers stay close to what was wanted.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::budget::{Budget, GaveUp};
use super::goal::{Goal, Slot};
use super::linear::{Bounds, Inequality};
use super::omega;
use crate::expr::Test;

const MAX_DEPTH: usize = 500;

/// An option for each column, and a value for each variable.
#[derive(Debug, Clone, Default)]
pub(super) struct Point {
    pub options: Vec<usize>,
    pub variables: Vec<i128>,
}

pub(super) type Wishes<'g> = [(Slot, &'g Test, bool)];

/// What has been settled on the way down one branch.
#[derive(Clone)]
struct State<'g> {
    /// `None` allows every option.
    allowed: Vec<Option<Rc<[bool]>>>,
    bounds: Vec<Bounds>,
    rows: Vec<&'g Inequality>,
    wishes: Vec<(Slot, &'g Test, bool)>,
    /// The disjunctions of which no part has been taken yet.
    open: Vec<&'g [Goal<'g>]>,
}

/// Makes real values of a point. `Ok(None)` says that there are none for its wishes.
pub(super) type Realise<'r, T> = dyn Fn(&Point, &Wishes) -> Result<Option<T>, GaveUp> + 'r;

struct PointSearch<'s, T> {
    wanted: &'s Point,
    realise: &'s Realise<'s, T>,
    budget: Budget,
    /// How often each disjunction has failed. Trying those first avoids thrashing on the others.
    failures: FxHashMap<*const Goal<'s>, usize>,
    is_exhaustive: bool,
}

/// `Ok(None)` is a proof that there is no such point.
pub(super) fn search<'s, T>(
    goal: &'s Goal<'s>,
    wanted: &'s Point,
    realise: &'s Realise<'s, T>,
    budget: Budget,
) -> Result<Option<T>, GaveUp> {
    let mut search = PointSearch {
        wanted,
        realise,
        budget,
        failures: FxHashMap::default(),
        is_exhaustive: true,
    };
    let state = State {
        allowed: vec![None; wanted.options.len()],
        bounds: vec![Bounds::OPEN; wanted.variables.len()],
        rows: Vec::new(),
        wishes: Vec::new(),
        open: Vec::new(),
    };
    match search.descend(state, goal, 0)? {
        None if !search.is_exhaustive => Err(GaveUp),
        found => Ok(found),
    }
}

impl<'s, T> PointSearch<'s, T> {
    /// Takes on the goal, and picks a point within the bounds and inequalities so far. If that point
    /// meets every open disjunction, it is the answer. Otherwise each part of one that it fails is
    /// tried in turn, the nearest to being true first. Under `x < 3 or x > 90` and with 80 wanted,
    /// that is `x > 90`, and the answer is 91.
    fn descend(
        &mut self,
        mut state: State<'s>,
        goal: &'s Goal<'s>,
        depth: usize,
    ) -> Result<Option<T>, GaveUp> {
        if depth > MAX_DEPTH {
            return Err(GaveUp);
        }
        if !self.take(&mut state, goal) || !self.propagate(&mut state)? {
            return Ok(None);
        }
        let Some(point) = self.candidate(&state)? else { return Ok(None) };
        let unmet = state.open.iter().enumerate();
        let unmet = unmet.filter(|(_, parts)| !parts.iter().any(|part| state.holds(part, &point)));
        let urgency = |parts: &[Goal<'s>]| {
            (std::cmp::Reverse(self.failures.get(&parts.as_ptr()).copied()), parts.len())
        };
        let Some((at, _)) = unmet.min_by_key(|(_, parts)| urgency(parts)) else {
            let realised = (self.realise)(&point, &state.wishes);
            self.is_exhaustive &= realised.is_ok();
            return Ok(realised.unwrap_or(None));
        };
        let parts = state.open.remove(at);
        let mut possible: Vec<&Goal> =
            parts.iter().filter(|part| state.status(part) != Some(false)).collect();
        possible.sort_by_cached_key(|part| state.shortfall(part, &point));
        for part in possible {
            if let Some(found) = self.descend(state.clone(), part, depth + 1)? {
                return Ok(Some(found));
            }
        }
        self.blame(parts);
        Ok(None)
    }

    fn blame(&mut self, parts: &'s [Goal<'s>]) {
        *self.failures.entry(parts.as_ptr()).or_default() += 1;
    }

    /// Settles that the goal holds. False if it cannot.
    fn take(&mut self, state: &mut State<'s>, goal: &'s Goal<'s>) -> bool {
        match goal {
            Goal::Constant(truth) => return *truth,
            Goal::Beyond => {
                self.is_exhaustive = false;
                return false;
            }
            Goal::Choice(slot, marks) => {
                let left: Rc<[bool]> = match &state.allowed[*slot] {
                    Some(allowed) => allowed.iter().zip(&**marks).map(|(a, b)| *a && *b).collect(),
                    None => marks.clone(),
                };
                return state.allowed[*slot].insert(left).contains(&true);
            }
            Goal::AtMost(row) => match row.terms[..] {
                [(var, factor)] => {
                    state.bounds[var].narrow(factor, row.limit);
                    return !state.bounds[var].is_empty();
                }
                _ => state.rows.push(row),
            },
            Goal::Wish(slot, test, answer) => match state.status(goal) {
                Some(truth) => return truth,
                None => state.wishes.push((*slot, test, *answer)),
            },
            Goal::All(parts) => return parts.iter().all(|part| self.take(state, part)),
            Goal::Any(parts) => state.open.push(parts),
        }
        true
    }

    /// Takes the last possible part of each disjunction, until none is left with just one.
    fn propagate(&mut self, state: &mut State<'s>) -> Result<bool, GaveUp> {
        loop {
            let mut has_changed = false;
            for parts in std::mem::take(&mut state.open) {
                self.budget.spend(parts.len())?;
                let mut possible = parts
                    .iter()
                    .map(|part| (part, state.status(part)))
                    .filter(|(_, status)| *status != Some(false));
                match (possible.next(), possible.next()) {
                    (Some((_, Some(true))), _) | (_, Some((_, Some(true)))) => {}
                    (Some(_), Some(_)) => state.open.push(parts),
                    (Some((only, _)), None) if self.take(state, only) => has_changed = true,
                    _ => {
                        self.blame(parts);
                        return Ok(false);
                    }
                }
            }
            if !has_changed {
                return Ok(true);
            }
        }
    }

    /// The point nearest to the wanted one that meets what is settled.
    fn candidate(&mut self, state: &State) -> Result<Option<Point>, GaveUp> {
        self.budget.spend(1 + state.allowed.len() + state.bounds.len())?;
        let mut point = self.wanted.clone();
        for (option, allowed) in point.options.iter_mut().zip(&state.allowed) {
            if let Some(allowed) = allowed.as_ref().filter(|allowed| !allowed[*option]) {
                *option = allowed.iter().position(|&is_allowed| is_allowed).unwrap_or(0);
            }
        }
        let is_solved =
            omega::solve(&state.rows, &state.bounds, &mut point.variables, &mut self.budget)?;
        Ok(is_solved.then_some(point))
    }
}

impl State<'_> {
    /// Whether the goal is already sure to hold, or sure not to.
    fn status(&self, goal: &Goal) -> Option<bool> {
        match goal {
            Goal::Constant(truth) => Some(*truth),
            Goal::Beyond => None,
            Goal::Choice(slot, marks) => {
                let allowed = self.allowed[*slot].as_ref()?.iter().zip(&**marks);
                let mut left =
                    allowed.filter(|(is_allowed, _)| **is_allowed).map(|(_, &mark)| mark);
                left.next().filter(|&first| left.all(|mark| mark == first))
            }
            Goal::AtMost(row) => row.within(&self.bounds),
            Goal::Wish(slot, test, answer) => {
                let is_same = |wish: &&(Slot, &Test, bool)| wish.0 == *slot && wish.1 == *test;
                self.wishes.iter().find(is_same).map(|wish| wish.2 == *answer)
            }
            Goal::All(parts) | Goal::Any(parts) => {
                let decisive = matches!(goal, Goal::Any(_));
                let mut status = Some(!decisive);
                for part in parts.iter() {
                    match self.status(part) {
                        Some(truth) if truth == decisive => return Some(decisive),
                        Some(_) => {}
                        None => status = None,
                    }
                }
                status
            }
        }
    }

    /// Whether the shortfall is zero, found without adding it up.
    fn holds(&self, goal: &Goal, point: &Point) -> bool {
        match goal {
            Goal::All(parts) => parts.iter().all(|part| self.holds(part, point)),
            Goal::Any(parts) => parts.iter().any(|part| self.holds(part, point)),
            _ => self.shortfall(goal, point) == 0,
        }
    }

    /// Roughly how much would have to change for the goal to hold at the point. Zero if it does.
    fn shortfall(&self, goal: &Goal, point: &Point) -> usize {
        const HOPELESS: usize = 1 << 16;
        match goal {
            Goal::Constant(true) => 0,
            Goal::Constant(false) | Goal::Beyond => HOPELESS,
            Goal::Choice(slot, marks) => usize::from(!marks[point.options[*slot]]),
            Goal::AtMost(row) => usize::from(!row.holds_at(&point.variables)),
            Goal::Wish(..) => usize::from(self.status(goal) != Some(true)),
            Goal::All(parts) => {
                parts.iter().map(|part| self.shortfall(part, point)).sum::<usize>().min(HOPELESS)
            }
            Goal::Any(parts) => {
                let mut least = HOPELESS;
                for part in parts.iter() {
                    least = least.min(self.shortfall(part, point));
                    if least == 0 {
                        break;
                    }
                }
                least
            }
        }
    }
}

//! Searches the product of several automata for strings of a given length.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::alphabet::{Class, Repertoire, classes};
use super::regex::{Lease, Pattern, StateId, UNBOUNDED};

/// A long string is one run, up to this many characters before what it needs at its end.
const TAIL: usize = 24;

/// A pattern, and whether it must match.
pub(super) type Demand<'a> = (&'a Pattern, bool);

/// The budget ran out.
#[derive(Debug)]
pub(super) struct Exhausted;

/// A set of strings that all meet the demands: runs of characters, each from one class.
pub(super) type Path<'a> = [(&'a Class, usize)];

type JointId = usize;

/// The index of a class, and how many characters to take from it.
type Run = (usize, usize);

/// One state of each automaton.
struct Joint {
    accepts: bool,
    min: usize,
    max: usize,
    size: usize,
    next: Vec<Option<JointId>>,
}

/// A point on the path that is being tried.
struct Visit {
    joint: JointId,
    remaining: usize,
    /// The run that led here.
    run: Run,
    moves_tried: usize,
    is_fruitful: bool,
}

pub(super) struct StringSearch {
    automata: Vec<(Lease, bool)>,
    classes: Vec<Class>,
    allows_padding: bool,
    ids: IndexSet<Vec<StateId>, FxBuildHasher>,
    joints: Vec<Joint>,
    /// Joints, with lengths of which they accept no string.
    barren: FxHashSet<(JointId, usize)>,
    /// Counts work as if no automaton had been used before, so that results do not depend on that.
    budget: usize,
}

impl StringSearch {
    const START: JointId = 0;

    pub fn new(demands: &[Demand], repertoire: Repertoire, budget: usize) -> Self {
        let sets: Vec<_> = demands.iter().flat_map(|(pattern, _)| pattern.sets()).collect();
        let mut search = Self {
            automata: demands.iter().map(|(pattern, wanted)| (pattern.lease(), *wanted)).collect(),
            classes: classes(&sets, repertoire),
            allows_padding: repertoire != Repertoire::Plain,
            ids: IndexSet::default(),
            joints: Vec::new(),
            barren: FxHashSet::default(),
            budget,
        };
        let starts = search.automata.iter_mut().map(|(lease, _)| lease.automaton().start());
        let starts = starts.collect();
        search.intern(starts);
        search
    }

    /// Bounds on the lengths that have strings.
    pub fn lengths(&self) -> (usize, usize) {
        (self.joints[Self::START].min, self.joints[Self::START].max)
    }

    /// Shows `visit` the paths of this length, plainest first, until it breaks.
    pub fn paths<T>(
        &mut self,
        length: usize,
        mut visit: impl FnMut(&Path) -> ControlFlow<T>,
    ) -> Result<Option<T>, Exhausted> {
        let arrive = |joint, remaining, run| Visit {
            joint,
            remaining,
            run,
            moves_tried: 0,
            is_fruitful: false,
        };
        let mut trail = vec![arrive(Self::START, length, (0, 0))];
        let mut least_remaining = length;
        while let Some(here) = trail.last_mut() {
            if here.remaining == 0 && self.joints[here.joint].accepts {
                here.is_fruitful = true;
                let runs = trail[1..].iter().map(|step| (&self.classes[step.run.0], step.run.1));
                if let ControlFlow::Break(found) = visit(&runs.collect::<Vec<_>>()) {
                    return Ok(Some(found));
                }
                self.spend(trail.len())?;
            } else if let Some((joint, run)) = self.next_move(here, length)? {
                let remaining = here.remaining - run.1;
                // Getting further than ever is free, so that any length is within the budget.
                if remaining >= least_remaining {
                    self.spend(1)?;
                }
                least_remaining = least_remaining.min(remaining);
                trail.push(arrive(joint, remaining, run));
                continue;
            }
            if let (Some(left), Some(parent)) = (trail.pop(), trail.last_mut()) {
                parent.is_fruitful |= left.is_fruitful;
                if !left.is_fruitful {
                    self.barren.insert((left.joint, left.remaining));
                    self.spend(1)?;
                }
            }
        }
        Ok(None)
    }

    /// Whether no string of any length meets the demands.
    pub fn is_empty(&mut self) -> Result<bool, Exhausted> {
        let mut seen = FxHashSet::default();
        let mut pending = VecDeque::from([(Self::START, true)]);
        while let Some((joint, is_first)) = pending.pop_front() {
            for class in 0..self.classes.len() {
                let fits_edge = self.fits_edge(class);
                if is_first && !fits_edge {
                    continue;
                }
                let next = self.step(joint, class)?;
                let Joint { accepts, min, max, .. } = self.joints[next];
                if accepts && fits_edge {
                    return Ok(false);
                }
                if min <= max && seen.insert(next) {
                    pending.push_back((next, false));
                }
            }
        }
        Ok(!self.joints[Self::START].accepts)
    }

    /// Whether so many lengths in a row without a string rule out all greater ones. By the pumping
    /// lemma, a longer string could be cut down in steps no larger than the number of joints.
    pub fn rules_out_longer(&mut self, gap: usize) -> Result<bool, Exhausted> {
        for joint in Self::START.. {
            // The two extra keep the first and last characters out of the cuts.
            if gap <= self.joints.len() + 2 {
                return Ok(false);
            }
            let Some(&Joint { min, max, .. }) = self.joints.get(joint) else { break };
            for class in (0..self.classes.len()).filter(|_| min <= max) {
                self.step(joint, class)?;
            }
        }
        Ok(true)
    }

    /// Whether a string may start or end with the class.
    fn fits_edge(&self, class: usize) -> bool {
        self.allows_padding || self.classes[class][0] != ' '
    }

    /// Each class gives two moves: a long run where it leads back to the same joint, and one step.
    fn next_move(
        &mut self,
        here: &mut Visit,
        length: usize,
    ) -> Result<Option<(JointId, Run)>, Exhausted> {
        while here.remaining > 0 && here.moves_tried < 2 * self.classes.len() {
            let class = here.moves_tried / 2;
            let next = self.step(here.joint, class)?;
            let Joint { min, max, .. } = self.joints[next];
            let slack = here.remaining.saturating_sub(min.saturating_add(TAIL));
            let is_run = here.moves_tried.is_multiple_of(2) && next == here.joint && slack > TAIL;
            here.moves_tried = if is_run { 2 * class + 1 } else { 2 * class + 2 };
            let count = if is_run { slack } else { 1 };
            let remaining = here.remaining - count;
            let is_at_edge = here.remaining == length || remaining == 0;
            if min <= remaining
                && remaining <= max
                && (!is_at_edge || self.fits_edge(class))
                && !self.barren.contains(&(next, remaining))
            {
                return Ok(Some((next, (class, count))));
            }
        }
        Ok(None)
    }

    fn step(&mut self, joint: JointId, class: usize) -> Result<JointId, Exhausted> {
        if let Some(next) = self.joints[joint].next[class] {
            return Ok(next);
        }
        self.spend(self.joints[joint].size)?;
        let mut states = self.ids[joint].clone();
        for (state, (lease, _)) in states.iter_mut().zip(&mut self.automata) {
            *state = lease.automaton().step(*state, self.classes[class][0]);
        }
        let next = self.intern(states);
        self.joints[joint].next[class] = Some(next);
        Ok(next)
    }

    fn intern(&mut self, states: Vec<StateId>) -> JointId {
        let (id, is_new) = self.ids.insert_full(states);
        if is_new {
            let next = vec![None; self.classes.len()];
            let mut joint = Joint { accepts: true, min: 0, max: UNBOUNDED, size: 1, next };
            for (&state, (lease, wanted)) in self.ids[id].iter().zip(&mut self.automata) {
                let outlook = lease.automaton().outlook(state);
                joint.accepts &= outlook.accepts_empty == *wanted;
                joint.size += outlook.size;
                if *wanted {
                    joint.min = joint.min.max(outlook.min);
                    joint.max = joint.max.min(outlook.max);
                } else if outlook.accepts_all {
                    (joint.min, joint.max) = (UNBOUNDED, 0);
                }
            }
            self.joints.push(joint);
        }
        id
    }

    pub fn spend(&mut self, cost: usize) -> Result<(), Exhausted> {
        self.budget = self.budget.checked_sub(cost).ok_or(Exhausted)?;
        Ok(())
    }
}

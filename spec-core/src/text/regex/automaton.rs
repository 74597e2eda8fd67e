//! A deterministic automaton, built on demand, for patterns with lookaheads.
//!
//! A state is a set of threads, as in the subset construction. A thread that has passed a lookahead
//! carries it along as a guard: another state, which must accept (or refuse) the rest of the text.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::program::{Op, Program};
use super::stack::{DONE, Frame, StackId, Stacks};
use super::{UNBOUNDED, ascii_members, partition_ascii};

pub(crate) type StateId = usize;

const NOTHING: StateId = 0;
const EVERYTHING: StateId = 1;
/// Accepts only the empty text: the guard that `$` leaves.
const AT_END: StateId = 2;
const NOT_BUILT: StateId = usize::MAX;

/// A state, and whether it must accept.
type Guard = (StateId, bool);
type GuardsId = usize;
const UNGUARDED: GuardsId = 0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Thread {
    guards: GuardsId,
    /// Empty, or with a character to take on top.
    stack: StackId,
}

/// What is known of the texts that a state accepts.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Outlook {
    pub accepts_empty: bool,
    pub accepts_all: bool,
    /// Bounds on their lengths; `min > max` if there are no such texts.
    pub min: usize,
    pub max: usize,
    /// A measure of the work that a step from this state takes.
    pub size: usize,
}

#[derive(Debug)]
pub(crate) struct Automaton {
    program: Arc<Program>,
    stacks: Stacks,
    guards: IndexSet<Vec<Guard>, FxBuildHasher>,
    states: IndexSet<Vec<Thread>, FxBuildHasher>,
    outlooks: Vec<Outlook>,
    closures: FxHashMap<(StackId, Option<char>), StateId>,
    /// ASCII characters that the program cannot tell apart share a column of `table`.
    columns: [u8; 128],
    width: usize,
    table: Vec<StateId>,
    beyond_ascii: FxHashMap<(StateId, char), StateId>,
}

impl Automaton {
    pub(super) fn new(program: Arc<Program>) -> Self {
        let groups = partition_ascii(u128::MAX, program.sets.iter().map(|set| set.ascii()));
        let mut columns = [0; 128];
        for (&group, column) in groups.iter().zip(0..) {
            ascii_members(group).for_each(|c| columns[c as usize] = column);
        }
        let at_end = Outlook { accepts_empty: true, accepts_all: false, min: 0, max: 0, size: 1 };
        let everything = Outlook { accepts_all: true, max: UNBOUNDED, ..at_end };
        let nothing = Outlook { accepts_empty: false, min: UNBOUNDED, ..at_end };
        let done = |guards| vec![Thread { guards, stack: DONE }];
        Self {
            program,
            stacks: Stacks::new(),
            guards: [vec![], vec![(AT_END, true)]].into_iter().collect(),
            states: [vec![], done(UNGUARDED), done(1)].into_iter().collect(),
            outlooks: vec![nothing, everything, at_end],
            closures: FxHashMap::default(),
            columns,
            width: groups.len(),
            table: [NOTHING, EVERYTHING, NOTHING].map(|next| vec![next; groups.len()]).concat(),
            beyond_ascii: FxHashMap::default(),
        }
    }

    pub fn start(&mut self) -> StateId {
        let stack = self.stacks.push(&self.program, self.program.root, 0, DONE);
        self.closure(stack, None)
    }

    pub fn outlook(&self, state: StateId) -> Outlook {
        self.outlooks[state]
    }

    /// A measure of the memory in use.
    pub(super) fn size(&self) -> usize {
        self.table.len() + self.beyond_ascii.len()
    }

    pub(super) fn accepts(&mut self, text: &str) -> bool {
        let mut state = self.start();
        let mut rest = text;
        while state > EVERYTHING
            && let Some(c) = rest.chars().next()
        {
            let next = self.step(state, c);
            let taken = if next == state { run_length(rest, c) } else { c.len_utf8() };
            (state, rest) = (next, &rest[taken..]);
        }
        self.outlooks[state].accepts_empty
    }

    pub fn step(&mut self, state: StateId, c: char) -> StateId {
        if state <= AT_END {
            return if state == EVERYTHING { EVERYTHING } else { NOTHING };
        }
        if c.is_ascii() {
            let cell = state * self.width + self.columns[c as usize] as usize;
            if self.table[cell] == NOT_BUILT {
                self.table[cell] = self.build_step(state, c);
            }
            return self.table[cell];
        }
        self.beyond_ascii.get(&(state, c)).copied().unwrap_or_else(|| {
            let next = self.build_step(state, c);
            self.beyond_ascii.insert((state, c), next);
            next
        })
    }

    fn build_step(&mut self, state: StateId, c: char) -> StateId {
        let previous = Some(if self.program.looks_behind { c } else { '\0' });
        let mut threads = Vec::new();
        for Thread { guards, stack } in self.states[state].clone() {
            let Frame { op, below, .. } = self.stacks.frames[stack];
            let after = match self.program.ops[op] {
                _ if stack == DONE => EVERYTHING,
                Op::Char(set) if self.program.sets[set].contains(c) => {
                    self.closure(below, previous)
                }
                _ => continue,
            };
            if guards == UNGUARDED {
                threads.extend_from_slice(&self.states[after]);
                continue;
            }
            let mut stepped = self.guards[guards].clone();
            stepped.iter_mut().for_each(|guard| guard.0 = self.step(guard.0, c));
            for Thread { guards, stack } in self.states[after].clone() {
                threads.extend(self.join(guards, &stepped).map(|guards| Thread { guards, stack }));
            }
        }
        self.intern(threads)
    }

    /// Runs a stack up to the characters that it can take next.
    fn closure(&mut self, start: StackId, previous: Option<char>) -> StateId {
        if let Some(&state) = self.closures.get(&(start, previous)) {
            return state;
        }
        let program = Arc::clone(&self.program);
        let mut threads = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![Thread { guards: UNGUARDED, stack: start }];
        while let Some(thread @ Thread { guards, stack }) = pending.pop() {
            let Frame { op, count, below, .. } = self.stacks.frames[stack];
            if stack == DONE || matches!(program.ops[op], Op::Char(_)) {
                threads.push(thread);
                continue;
            }
            if !seen.insert(thread) {
                continue;
            }
            let mut push = |op, count, below| self.stacks.push(&program, op, count, below);
            let mut go = |guards, stack| pending.push(Thread { guards, stack });
            let guard = match program.ops[op] {
                Op::Then(first, second) => {
                    let rest = push(second, 0, below);
                    go(guards, push(first, 0, rest));
                    continue;
                }
                Op::Choice(ref branches) => {
                    branches.iter().for_each(|&branch| go(guards, push(branch, 0, below)));
                    continue;
                }
                Op::Repeat { body, min, max } => {
                    if count < max {
                        let counted = if max == UNBOUNDED { min.min(count + 1) } else { count + 1 };
                        let again = push(op, counted, below);
                        go(guards, push(body, 0, again));
                    }
                    (EVERYTHING, count >= min)
                }
                Op::Empty | Op::Char(_) => (EVERYTHING, true),
                Op::Start => (EVERYTHING, previous.is_none()),
                Op::End => (AT_END, true),
                Op::Behind { set, negated } => {
                    (EVERYTHING, previous.is_some_and(|c| program.sets[set].contains(c)) != negated)
                }
                Op::Ahead { body, negated } => {
                    let stack = push(body, 0, DONE);
                    (self.closure(stack, previous), !negated)
                }
            };
            if let Some(guards) = self.join(guards, &[guard]) {
                go(guards, below);
            }
        }
        let state = self.intern(threads);
        self.closures.insert((start, previous), state);
        state
    }

    /// Adds guards, dropping those that are met. `None` if one can no longer be.
    fn join(&mut self, known: GuardsId, more: &[Guard]) -> Option<GuardsId> {
        let mut open = Vec::new();
        for &(state, wanted) in more {
            if state > EVERYTHING {
                open.push((state, wanted));
            } else if (state == EVERYTHING) != wanted {
                return None;
            }
        }
        if open.is_empty() {
            return Some(known);
        }
        open.extend_from_slice(&self.guards[known]);
        open.sort_unstable();
        open.dedup();
        Some(self.guards.insert_full(open).0)
    }

    fn intern(&mut self, mut threads: Vec<Thread>) -> StateId {
        if threads.is_empty() {
            return NOTHING;
        }
        if threads.contains(&Thread { guards: UNGUARDED, stack: DONE }) {
            return EVERYTHING;
        }
        if threads.len() > 1 {
            threads = self.without_subsumed(threads);
        }
        let (state, is_new) = self.states.insert_full(threads);
        if is_new {
            self.outlooks.push(self.survey(state));
            self.table.resize(self.table.len() + self.width, NOT_BUILT);
        }
        state
    }

    /// Sorts threads and drops those that add nothing. Without this, the states of nested counts
    /// such as `(\w{1,50} ?){1,50}` would hold a thread for every pair of values.
    fn without_subsumed(&self, mut threads: Vec<Thread>) -> Vec<Thread> {
        let kin = |thread: &Thread| (thread.guards, self.stacks.frames[thread.stack].family);
        threads.sort_unstable_by_key(|thread| (kin(thread), thread.stack));
        threads.dedup();
        let mut kept = Vec::with_capacity(threads.len());
        for family in threads.chunk_by(|a, b| kin(a) == kin(b)) {
            kept.extend(family.iter().filter(|thread| {
                let is_better = |other: &Thread| self.stacks.subsumes(other.stack, thread.stack);
                !family.iter().any(|other| other != *thread && is_better(other))
            }));
        }
        kept
    }

    fn survey(&self, state: StateId) -> Outlook {
        let mut whole = self.outlooks[NOTHING];
        for thread in &self.states[state] {
            let extent = self.stacks.frames[thread.stack].extent;
            let (mut min, mut max, mut accepts) = (extent.min, extent.max, thread.stack == DONE);
            for &(guard, wanted) in &self.guards[thread.guards] {
                let guard = self.outlooks[guard];
                accepts &= guard.accepts_empty == wanted;
                if wanted {
                    (min, max) = (min.max(guard.min), max.min(guard.max));
                }
                whole.size += 1;
            }
            whole.size += 1;
            whole.accepts_empty |= accepts;
            if min <= max {
                (whole.min, whole.max) = (whole.min.min(min), whole.max.max(max));
            }
        }
        whole
    }
}

/// The bytes in the run of `c` that starts the text. Comparing the text with itself, shifted, skips
/// a long run at the speed of `memcmp`, even in a build without optimisation.
fn run_length(text: &str, c: char) -> usize {
    let bytes = text.as_bytes();
    let (mut length, mut stride) = (c.len_utf8(), c.len_utf8());
    while bytes[length..].starts_with(&bytes[..stride]) {
        length += stride;
        stride = length;
    }
    length
}

//! Searches a network for a point, by splitting bounds and narrowing the rest.
//!
//! It keeps a candidate point near the wanted one, and splits only a node that the candidate gets
//! wrong. Short runs from other wanted points escape a bad first choice. Any run that ends with
//! nothing left to try is a proof.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::narrowing::Narrowing;
use super::network::{Node, ONE, Operation};
use crate::stack::checkpoint;
use crate::witness::budget::GaveUp;
use crate::witness::linear::Bounds;

/// The dead ends after which a short run is given up, at first. It grows with each run.
const PATIENCE: usize = 24;

/// The steps for one question: a base, and as many as working out the network this often.
const BASE_STEPS: usize = 400_000;
const EVALUATIONS: usize = 4_000;

/// A sum of this many columns is [shifted](Splitting::shift), this often in a run.
const LONG_SUM: usize = 12;
const SHIFTS: usize = 6;

/// Makes real values of each node's value.
pub(super) type Realise<'r, T> = dyn Fn(&[Bounds]) -> Result<Option<T>, GaveUp> + 'r;

pub(super) struct Splitting<'s, 'n, T> {
    state: &'s mut Narrowing<'n>,
    realise: &'s Realise<'s, T>,
    /// What each free node would like to be in this run.
    wanted: Vec<i128>,
    /// Each node's value at the candidate point.
    candidate: Vec<Bounds>,
    random: Pcg32,
    /// For each node, the last walk that met it.
    visits: Vec<usize>,
    walks: usize,
}

/// How one run goes about it.
#[derive(Clone, Copy)]
struct Manner {
    /// It mends the wrong node that is nearest to the goal first, and not the one nearest to the
    /// columns. That finds a proof about a shared part once, and not for each way to make it.
    is_top_down: bool,
    is_random: bool,
    dead_ends: usize,
    step_limit: usize,
}

/// A node, the state before it was split, and its parts that are yet to be tried, the next last.
struct Split {
    node: Node,
    mark: usize,
    parts: Vec<Bounds>,
}

/// `Ok(None)` says that no point is within the state's bounds. The budget is divided by `divisor`.
pub(super) fn search<T>(
    state: &mut Narrowing,
    wanted: &[i128],
    divisor: usize,
    realise: &Realise<T>,
) -> Result<Option<T>, GaveUp> {
    let size: usize = state.live.iter().map(|&node| state.operations[node].cost()).sum();
    let (start, budget) = (state.steps, (BASE_STEPS + EVALUATIONS * size) / divisor);
    let mut search = Splitting {
        wanted: wanted.to_vec(),
        candidate: state.bounds.clone(),
        random: Pcg32::new(0, 0),
        visits: vec![0; wanted.len()],
        walks: 0,
        state,
        realise,
    };
    let mut run = 0;
    while search.state.steps < start + budget / 2 {
        let manner = Manner {
            is_top_down: run % 2 == 0,
            is_random: run % 4 == 3,
            dead_ends: PATIENCE + run * run / 2,
            step_limit: start + budget / 2,
        };
        if let Ok(answer) = search.run(manner) {
            return Ok(answer);
        }
        search.draw_wanted(run, wanted);
        run += 1;
    }
    search.wanted.copy_from_slice(wanted);
    let step_limit = start + budget;
    search.run(Manner { is_top_down: true, is_random: false, dead_ends: usize::MAX, step_limit })
}

impl<T> Splitting<'_, '_, T> {
    /// Picks the point that the next run starts from. After the first run every node is at its
    /// least, and after the second at its most. Then each is by chance near an end, as `asked`, or
    /// anywhere.
    fn draw_wanted(&mut self, run: usize, asked: &[i128]) {
        for at in 0..self.state.live.len() {
            let node = self.state.live[at];
            let Bounds { low, high } = self.state.bounds[node];
            let anywhere = i128::from(self.random.next_u64() >> 1) % (high - low + 1);
            let near =
                anywhere >> (self.random.next_u32() % (128 - anywhere.leading_zeros()).max(1));
            self.wanted[node] = match (run, self.random.next_u32() % 6) {
                (0, _) => low,
                (1, _) => high,
                (_, 0) => low + near,
                (_, 1) => high - near,
                (_, 2) => asked[node],
                _ => low + anywhere,
            };
        }
        self.state.steps += self.state.live.len();
    }

    fn run(&mut self, manner: Manner) -> Result<Option<T>, GaveUp> {
        let start = self.state.mark();
        let answer = self.descend(manner);
        self.state.undo(start);
        answer
    }

    fn descend(&mut self, manner: Manner) -> Result<Option<T>, GaveUp> {
        let mut splits: Vec<Split> = Vec::new();
        let (mut dead_ends, mut shifts, mut is_exhaustive) = (0, 0, true);
        loop {
            checkpoint();
            match self.wrong_node(manner) {
                Some(wrong) if shifts < SHIFTS && self.shift(wrong) => {
                    shifts += 1;
                    continue;
                }
                Some(wrong) => splits.extend(self.split(wrong, manner)),
                None => {
                    // Making up a string may take as long as a whole run.
                    self.state.steps += BASE_STEPS / 50;
                    match (self.realise)(&self.candidate) {
                        Ok(Some(found)) => return Ok(Some(found)),
                        _ => is_exhaustive = false,
                    }
                }
            }
            loop {
                let Some(Split { node, mark, parts }) = splits.last_mut() else {
                    return if is_exhaustive { Ok(None) } else { Err(GaveUp) };
                };
                if dead_ends > manner.dead_ends || self.state.steps > manner.step_limit {
                    return Err(GaveUp);
                }
                self.state.undo(*mark);
                match parts.pop() {
                    Some(part) if self.state.assume(*node, part).is_ok() => break,
                    Some(_) => dead_ends += 1,
                    None => drop(splits.pop()),
                }
            }
        }
    }

    /// Works out the candidate, and finds a node whose value there is outside its bounds. The nodes
    /// after a wrong one go on from the nearest value within them.
    fn wrong_node(&mut self, manner: Manner) -> Option<Node> {
        let Narrowing { operations, bounds, live, steps, .. } = &mut *self.state;
        let mut wrong = None;
        for &node in live.iter() {
            *steps += operations[node].cost();
            let value = operations[node].apply(&self.candidate).map(|it| it.low);
            let nearest = bounds[node].nearest(value.unwrap_or(self.wanted[node]));
            self.candidate[node] = Bounds::at(nearest);
            if value.is_some_and(|value| value != nearest) {
                wrong = Some(node);
                if !manner.is_top_down {
                    break;
                }
            }
        }
        wrong
    }

    /// Moves what the columns of a long sum would like to be, so that the sum is about right. Splits
    /// would do that one column at a time. Says whether anything moved.
    fn shift(&mut self, wrong: Node) -> bool {
        let Narrowing { operations, bounds, .. } = &*self.state;
        let Operation::Sum(terms) = &operations[wrong] else { return false };
        let free = terms.iter().filter(|(node, _)| operations[*node] == Operation::Free);
        let free: Vec<_> =
            free.filter(|(node, _)| bounds[*node].low < bounds[*node].high).collect();
        let Some(total) =
            operations[wrong].apply(&self.candidate).filter(|_| free.len() >= LONG_SUM)
        else {
            return false;
        };
        let whole_gap = self.candidate[wrong].low - total.low;
        let (first, mut gap) = (self.random.next_u32() as usize % free.len(), whole_gap);
        for &&(node, factor) in free[first..].iter().chain(&free[..first]) {
            let before = self.candidate[node].low;
            self.wanted[node] = bounds[node].nearest(before + gap / factor);
            gap -= (self.wanted[node] - before) * factor;
        }
        gap != whole_gap
    }

    /// A split that may mend the node. There is none where all that it is made of is settled.
    fn split(&mut self, wrong: Node, manner: Manner) -> Option<Split> {
        let mark = self.state.mark();
        if let Operation::All(parts) = &self.state.operations[wrong]
            && self.state.bounds[wrong].high == 0
        {
            let open: Vec<_> =
                parts.iter().filter(|it| it.truth(&self.state.bounds).is_none()).collect();
            let first = if manner.is_random { self.random.next_u32() as usize } else { 0 };
            let part = *open.get(first % open.len().max(1))?;
            return Some(Split {
                node: part.node,
                mark,
                parts: vec![part.making(true), part.making(false)],
            });
        }
        let node = self.narrowest_within(wrong, manner)?;
        let (Bounds { low, high }, at) = (self.state.bounds[node], self.candidate[node].low);
        // The candidate's value comes first. From an end, the nearer half comes next.
        let (below, above) = (Bounds { low, high: at - 1 }, Bounds { low: at + 1, high });
        let middle = low + (high - low) / 2;
        let rest = match at {
            _ if at == low => [Bounds { low: middle + 1, high }, Bounds { high: middle, ..above }],
            _ if at == high => [Bounds { low, high: middle }, Bounds { low: middle + 1, ..below }],
            _ => [above, below],
        };
        let parts = rest.into_iter().filter(|it| !it.is_empty()).chain([Bounds::at(at)]).collect();
        Some(Split { node, mark, parts })
    }

    /// Of the unsettled nodes that the wrong one is made of, the one with the fewest values. It is a
    /// column, a truth, or a part that is read more than once.
    fn narrowest_within(&mut self, wrong: Node, manner: Manner) -> Option<Node> {
        let Narrowing { operations, bounds, readers, steps, .. } = &mut *self.state;
        self.walks += 1;
        let (mut best, mut pending) = (None, vec![wrong]);
        while let Some(node) = pending.pop() {
            *steps += operations[node].cost();
            operations[node].for_each_input(|input| {
                let width = bounds[input].high - bounds[input].low;
                if input == ONE || width == 0 || self.visits[input] == self.walks {
                    return;
                }
                self.visits[input] = self.walks;
                pending.push(input);
                if operations[input] == Operation::Free || width == 1 || readers[input].len() > 1 {
                    let rank = if manner.is_random { self.random.next_u32().into() } else { width };
                    best = best.into_iter().chain([(rank, input)]).min();
                }
            });
        }
        best.map(|(_, node)| node)
    }
}

//! Looks for many pairs that exclude each other, since each of them needs a row of its own.
//!
//! In an array of just so many rows, every such pair is in one row alone. So each row is a *seat* for
//! one of the pairs that it alone holds, and a search fills as many seats as it can. A seat that stays
//! empty gains weight, until its best pair may drive out those that it does not exclude.

use super::bits::{self, BITS, Sets};
use super::sample::{Pair, lone_pairs};
use super::universe::Universe;
use crate::cover::budget::Budget;
use crate::logic::Propagator;
use crate::options::Effort;
use crate::random::Random;

/// The candidates for one seat. Those that rule out most are kept.
const MAX_CANDIDATES: usize = 400;
/// The steps without progress after which the search ends: for each candidate, and at most.
const PATIENCE: (u64, u64) = (1_000, 15_000_000);

/// A pair's two items, and then those that follow from both together and from neither alone.
pub(super) type Candidate = Vec<u32>;

/// For each row of a complete array, the pairs that it alone holds, if there are any.
pub(super) fn candidates(
    universe: &Universe,
    mut state: Propagator,
    held: &Sets,
) -> Vec<Vec<Candidate>> {
    let Universe { items, allowed, .. } = universe;
    let holders = held.transposed(items.len());
    let partners: Vec<usize> = (0..items.len()).map(|item| bits::len(&allowed[item])).collect();
    let mut by_row: Vec<Vec<Pair>> = vec![Vec::new(); held.len()];
    lone_pairs(universe, held, &holders).into_iter().for_each(|(pair, row)| by_row[row].push(pair));
    let implies = |item: u32, other: usize| {
        holders[item as usize].iter().zip(&holders[other]).all(|(own, others)| own & !others == 0)
    };
    let mut with_consequences = |(first, second): Pair| {
        state.assume(items.literals[first as usize]);
        let start = state.trail().len();
        state.assume(items.literals[second as usize]);
        let implied = state.trail()[start..].iter().filter_map(|&literal| items.of(literal));
        let joint = implied.filter(|&item| !implies(first, item) && !implies(second, item));
        let candidate = [first, second].into_iter().chain(joint.map(|item| item as u32)).collect();
        state.back_to(0);
        candidate
    };
    let best_of = |mut pairs: Vec<Pair>| {
        pairs.sort_by_key(|&(first, second)| partners[first as usize] + partners[second as usize]);
        pairs.into_iter().take(MAX_CANDIDATES).map(&mut with_consequences).collect()
    };
    by_row.into_iter().filter(|pairs| !pairs.is_empty()).map(best_of).collect()
}

/// The most candidates that were found of which no row can hold two. Unless they come to more than
/// `known` soon, the search is short.
pub(super) fn largest_clique<'c>(
    universe: &Universe,
    candidates: &'c [Vec<Candidate>],
    (known, effort): (usize, Effort),
    budget: &mut Budget,
) -> Vec<&'c Candidate> {
    let mut search = Seating {
        seats: Seats::new(universe, candidates.len()),
        candidates,
        empty: (0..candidates.len()).collect(),
        weights: vec![1; candidates.len()],
        seated: candidates.iter().map(|own| vec![0; own.len()]).collect(),
        latest: candidates.iter().map(|own| &own[0]).collect(),
        moves: 0,
    };
    let random = &mut Random::new(0, 0);
    let count: u64 = candidates.iter().map(|own| own.len() as u64).sum();
    let patience =
        (count * PATIENCE.0).min(PATIENCE.1) * if effort == Effort::Max { 10 } else { 1 };
    let (mut best, mut idle) = (Vec::new(), 0);
    while !search.empty.is_empty() && idle < patience {
        let steps = search.try_to_fill(random.below(search.empty.len()));
        idle += if best.len() > known { steps } else { 16 * steps };
        if candidates.len() - search.empty.len() > best.len() {
            best = bits::members(&search.seats.taken).map(|seat| search.latest[seat]).collect();
            idle = 0;
        }
        if !budget.spend(steps) {
            break;
        }
    }
    best
}

/// Pairs that exclude each other, each on a numbered seat.
pub(super) struct Seats<'a> {
    universe: &'a Universe,
    taken: Vec<u64>,
    /// For each seat, the items that its latest pair rules out. For each item, those seats.
    ruled_out: Sets,
    opponents: Sets,
}

impl<'a> Seats<'a> {
    pub fn new(universe: &'a Universe, seats: usize) -> Self {
        let items = universe.items.len();
        let (ruled_out, opponents) = (Sets::new(seats, items), Sets::new(items, seats));
        Seats { universe, taken: bits::empty(seats), ruled_out, opponents }
    }

    /// The taken seats whose pairs are not known to exclude this one.
    #[inline(always)]
    pub fn rivals(&self, candidate: &[u32]) -> impl Iterator<Item = usize> {
        self.taken.iter().enumerate().flat_map(move |(place, &taken)| {
            let spare = |rivals: u64, &item: &u32| rivals & !self.opponents[item as usize][place];
            bits::in_word(place, candidate.iter().fold(taken, spare))
        })
    }

    /// Returns the steps that it took.
    pub fn sit(&mut self, seat: usize, candidate: &[u32]) -> u64 {
        let Universe { items, allowed, .. } = self.universe;
        let mut possible = bits::full(items.len());
        for &item in candidate {
            bits::update(&mut possible, &allowed[item as usize], |all, allowed| all & allowed);
        }
        candidate.iter().for_each(|&item| bits::insert(&mut possible, item as usize));
        let mut ruled_out = bits::full(items.len());
        bits::update(&mut ruled_out, &possible, |all, possible| all & !possible);
        let mut steps = 50 + 4 * possible.len() as u64;
        for (place, (old, new)) in self.ruled_out[seat].iter_mut().zip(ruled_out).enumerate() {
            for item in bits::in_word(place, std::mem::replace(old, new) ^ new) {
                self.opponents[item][seat / BITS] ^= 1 << (seat % BITS);
                steps += 2;
            }
        }
        bits::insert(&mut self.taken, seat);
        steps
    }
}

struct Seating<'a, 'c> {
    seats: Seats<'a>,
    candidates: &'c [Vec<Candidate>],
    empty: Vec<usize>,
    weights: Vec<u64>,
    /// For each seat, the move in which each candidate last sat there, and the latest of them.
    seated: Vec<Vec<u64>>,
    latest: Vec<&'c Candidate>,
    moves: u64,
}

impl Seating<'_, '_> {
    /// Takes a place in `empty`, and returns the steps that it took.
    fn try_to_fill(&mut self, at: usize) -> u64 {
        let seat = self.empty[at];
        // The lightest rivals, and among equals the pair that has waited longest.
        let (mut best, mut steps) = ((u64::MAX, 0, 0), 0);
        for (number, candidate) in self.candidates[seat].iter().enumerate() {
            let add =
                |cost, rival: usize| Some(cost + self.weights[rival]).filter(|&it| it <= best.0);
            if let Some(cost) = self.seats.rivals(candidate).try_fold(0, add) {
                best = best.min((cost, self.seated[seat][number], number));
            }
            steps += (8 + candidate.len() * self.seats.taken.len()) as u64;
        }
        let (cost, _, number) = best;
        if let Some(excess) = cost.checked_sub(self.weights[seat]) {
            self.weights[seat] = (self.weights[seat] + 1 + excess / 4).min(u32::MAX.into());
            return steps;
        }
        let candidate = &self.candidates[seat][number];
        self.empty.swap_remove(at);
        for rival in Vec::from_iter(self.seats.rivals(candidate)) {
            bits::remove(&mut self.seats.taken, rival);
            self.empty.push(rival);
        }
        self.moves += 1;
        (self.seated[seat][number], self.latest[seat]) = (self.moves, candidate);
        steps + self.seats.sit(seat, candidate)
    }
}

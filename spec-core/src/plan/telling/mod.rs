//! Gives cases to the telling values: those that owe no combinations.

mod fit;

use std::collections::HashMap;

use itertools::Itertools;

use super::negatives;
use super::required::Required;
use super::seeds::{Seed, Status};
use crate::expr::ColumnId;
use crate::judge::allows;
use crate::model::{Pick, Pins, Telling};
use crate::options::Negatives;
use crate::telling::{DRAWN, Drawer, Proposals, Proposer};
use crate::value::Value;
use fit::{Fitter, Urgency, Wish};

/// Invalid values never share a case, so only this many more are tried in all the columns together.
const MOST_INVALID: usize = 24;

/// Why each telling value is tested.
pub(crate) type TellingReasons = HashMap<ColumnId, Proposals>;

/// Gives each telling value a case, where the laws allow one. Without `adds_cases` it adds only
/// those that the spec lists, and keeps the locked cases that have any, so that a lock stays current
/// until it is written again.
///
/// It also gives the [cases at the edges](edge_cases), which stay out of the combinations.
pub(super) fn require(
    required: &mut Required,
    seed: u64,
    adds_cases: bool,
) -> (TellingReasons, Vec<Value>) {
    let (context, criterion) = (required.context, required.completer.combinations.criterion);
    let model = context.model;
    let strength = if criterion.is_all_by_default { 2 } else { criterion.strength };
    let proposers = model
        .ids()
        .map(|id| Proposer::new(model, id, &context.values[id.0], criterion.is_all_by_default))
        .collect_vec();
    let mut turns = Turns::default();
    let (mut listed_invalid, mut more_invalid) = (Vec::new(), Vec::new());
    for (id, proposer) in model.ids().zip(&proposers) {
        let field = &model.column(id).field;
        let (valid, invalid): (Proposals, Proposals) =
            proposer.listed().into_iter().partition(|(value, _)| allows(field, value));
        listed_invalid.extend(invalid.into_keys().map(|value| (id, Pick::Value(value))));
        more_invalid
            .extend(proposer.invalid().into_iter().enumerate().map(|(at, it)| (at, id, it)));
        let arranged = proposer.arranged(strength);
        if strength > 2 {
            turns
                .triples
                .extend(arranged.keys().flat_map(|it| with_other_columns(required, id, it)));
        }
        turns.add(id, valid, Urgency::Listed);
        turns.add(id, arranged, Urgency::Promised);
        turns.add(id, proposer.named(), Urgency::Wanted);
    }
    let drawers = model.ids().zip(&proposers).filter_map(|(id, proposer)| {
        Some((id, proposer, proposer.drawer(&model.column(id).path, seed)?))
    });
    let combined = context.values.iter().map(|it| it.valid.len()).k_largest(2).product();
    let count = turns.fill(&drawers.collect_vec(), combined);

    let Turns { turns, triples, mut reasons } = turns;
    turns.iter().flatten().for_each(|wish| required.vouch_for(&wish.pins));
    let mut turns = triples.into_iter().chain(turns.into_iter().take(count)).collect_vec();
    for wishes in &mut turns {
        wishes.retain(|wish| adds_cases || wish.urgency == Urgency::Listed);
    }
    // The wishes are fitted without regard to the cases that are there, so that a lock which is
    // written twice does not grow by those that had no room the first time.
    let mut lacking = turns.iter().flatten().map(|wish| wish.pins.clone()).collect_vec();
    lacking.retain(|pins| !required.has(pins));
    turns.retain(|_| !lacking.is_empty());
    for seed in Fitter::new(required.completer).seeds(turns) {
        let count = lacking.len();
        lacking.retain(|pins| !seed.has(pins));
        required.seeds.extend((lacking.len() < count).then_some(Seed { is_telling: true, ..seed }));
    }

    if criterion.negatives != Negatives::None {
        more_invalid.sort_by_key(|&(turn, ..)| turn);
        let more = more_invalid.into_iter().take(MOST_INVALID);
        let more = more.map(|(_, id, value)| (id, Pick::Value(value), adds_cases));
        for (id, pick, adds) in
            listed_invalid.into_iter().map(|(id, it)| (id, it, true)).chain(more)
        {
            negatives::require_telling(required, id, &pick, adds);
        }
    }
    let edges = edge_cases(required, &proposers, &mut reasons);
    (reasons, edges)
}

/// Against a live system, the cases with a value that it is likely to refuse, such as one at an
/// edge of 32 or 64 bits. Those that a locked case has are left out.
///
/// Each has one such value among ordinary values. The system may refuse it, so it must neither hide
/// another value nor be counted on for a combination.
fn edge_cases(
    required: &mut Required,
    proposers: &[Proposer],
    reasons: &mut TellingReasons,
) -> Vec<Value> {
    let (context, completer) = (required.context, required.completer);
    let (model, mut cases) = (context.model, Vec::new());
    // A form's spec asks for no telling values, since each costs a page load. The edges are few.
    let is_wanted = model.policies.is_live || model.telling != Some(Telling::None);
    for id in model.ids().filter(|_| model.is_live() && is_wanted) {
        for (edge, reason) in proposers[id.0].edges() {
            reasons.entry(id).or_default().insert(edge.clone(), reason);
            let pins = Pins::from([(id, Pick::Value(edge))]);
            required.vouch_for(&pins);
            if !required.has(&pins) {
                let seed = completer.among_ordinary(id, &pins[&id], Status::Valid);
                cases.extend(seed.and_then(|seed| completer.ordinary_inputs(&seed)));
            }
        }
    }
    cases
}

/// The columns' first values share a case, and so do their second ones.
#[derive(Default)]
struct Turns {
    turns: Vec<Vec<Wish>>,
    triples: Vec<Vec<Wish>>,
    reasons: TellingReasons,
}

impl Turns {
    /// Puts the values after those that the column has. Each column starts at another of them, so
    /// that two of a kind differ in every case, and code that swaps them fails.
    fn add(&mut self, id: ColumnId, proposals: Proposals, urgency: Urgency) {
        let mut proposals = Vec::from_iter(proposals);
        let start = id.0 % proposals.len().max(1);
        proposals.rotate_left(start);
        for (value, reason) in proposals {
            let own = self.reasons.entry(id).or_default();
            let turn = own.len();
            if !own.contains_key(&value) {
                own.insert(value.clone(), reason);
                self.put(turn, id, value, urgency);
            }
        }
    }

    fn put(&mut self, turn: usize, id: ColumnId, value: Value, urgency: Urgency) {
        self.turns.resize_with(self.turns.len().max(turn + 1), Vec::new);
        self.turns[turn].push(Wish { pins: Pins::from([(id, Pick::Value(value))]), urgency });
    }

    /// Draws a value for each column in each turn that it has none for, and in more turns. Gives how
    /// many turns should get a case, beside the `combined` cases that the pairs take.
    ///
    /// The later turns are only vouched for, so that locked cases stay when other columns grow.
    fn fill(&mut self, drawers: &[(ColumnId, &Proposer, Drawer)], combined: usize) -> usize {
        let taken = drawers.iter().map(|(id, ..)| self.reasons.get(id).map_or(0, Proposals::len));
        let (taken, named) = (taken.collect_vec(), self.turns.len());
        let turns = |combined| {
            let each = drawers.iter().zip(&taken);
            each.map(|((.., drawer), &taken)| drawer.turns(taken, combined)).max().unwrap_or(0)
        };
        for turn in 0..Some(turns(0)).filter(|&it| it > 0).map_or(0, |it| it.max(named)) {
            let wishes = self.turns.get(turn).into_iter().flatten();
            let values = wishes.flat_map(|wish| wish.pins.values()).filter_map(Pick::cell);
            let mut earlier = values.filter(|value| value.is_scalar()).cloned().collect();
            for ((id, proposer, drawer), &taken) in drawers.iter().zip(&taken) {
                let Some(own_turn) = turn.checked_sub(taken) else { continue };
                let Some(value) = drawer.draw(own_turn, &mut earlier) else { continue };
                if proposer.is_new(&value) {
                    self.reasons.entry(*id).or_default().entry(value.clone()).or_insert(DRAWN);
                    self.put(turn, *id, value, Urgency::Drawn);
                }
            }
        }
        turns(combined).max(named)
    }
}

/// The list with each value of each other column, in groups that may share a case. An arranged list
/// holds pairs, so this makes triples of them.
fn with_other_columns(required: &Required, own: ColumnId, list: &Value) -> Vec<Vec<Wish>> {
    let context = required.context;
    let others = context.model.ids().filter(|&id| id != own).collect_vec();
    let with_nth = |id: ColumnId, turn| {
        let (pick, _) = context.values[id.0].valid.get_index(turn)?;
        let pins = Pins::from([(own, Pick::Value(list.clone())), (id, pick.clone())]);
        Some(Wish { pins, urgency: Urgency::Promised })
    };
    let turn = |turn| others.iter().filter_map(|&id| with_nth(id, turn)).collect_vec();
    (0..).map(turn).take_while(|wishes| !wishes.is_empty()).collect()
}

impl Required<'_> {
    /// Vouches for the locked cases that have the pins. One may hold several columns' values.
    fn vouch_for(&mut self, pins: &Pins) {
        for seed in self.seeds.iter_mut().filter(|seed| !seed.stale.is_empty() && seed.has(pins)) {
            let linked = self.context.laws.linked(pins.keys().copied());
            seed.stale.retain(|id| !linked.contains(id));
        }
    }

    /// Whether a valid case that stays has the pins.
    fn has(&self, pins: &Pins) -> bool {
        self.seeds
            .iter()
            .any(|it| it.status == Status::Valid && it.stale.is_empty() && it.has(pins))
    }
}

//! The cases with invalid values.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::combinations::Combinations;
use super::completer::Isolated;
use super::required::Required;
use super::seeds::{Seed, Status};
use crate::cover::{CoverError, MAX_ROWS, Problem, Settings, cover, forecast};
use crate::error::{Note, Notes};
use crate::expr::{ColumnId, Walk};
use crate::grid::{Context, Grid, Law, LawKind};
use crate::judge::applies;
use crate::logic::Index;
use crate::model::{Model, Pick, Pins};
use crate::options::{Effort, Negatives, Strength};

/// Refuses too many invalid cases before any search has run.
pub(super) fn refuse_too_many(combinations: &Combinations) -> Result<(), Note> {
    let context = combinations.context;
    match combinations.criterion.negatives {
        Negatives::All if context.invalid_values().next().is_some() => {
            forecast(&every_combination(context)?.1).map_err(|error| context.refusal(error))
        }
        Negatives::Pairwise => {
            // Each invalid value needs a case for each value of the widest other free column.
            let free = context.model.ids().filter(|&id| context.laws.around([id]).is_empty());
            let widest =
                free.map(|id| (context.values[id.0].valid.len(), id)).k_largest(2).collect_vec();
            let cases = |own: ColumnId| {
                widest.iter().find(|other| other.1 != own).map_or(1, |other| other.0)
            };
            let rows: u128 = context.invalid_values().map(|(id, _)| cases(id) as u128).sum();
            if rows > MAX_ROWS {
                Err(context.refusal(CoverError::TooManyRows(rows)))
            } else {
                Ok(())
            }
        }
        _ => Ok(()),
    }
}

/// Requires a case in which each invalid value is the only fault, and more where the criterion asks.
pub(super) fn require(
    required: &mut Required,
    settings: &Settings,
    notes: &mut Notes,
) -> Result<(), Note> {
    let (context, completer) = (required.context, required.completer);
    let negatives = completer.combinations.criterion.negatives;
    if negatives == Negatives::None || context.invalid_values().next().is_none() {
        return Ok(());
    }
    if negatives == Negatives::All {
        let (grid, problem) = every_combination(context)?;
        let rows = cover(&problem, &context.quick_settings())
            .map_err(|error| context.refusal(error))?
            .rows;
        let seeds = rows
            .iter()
            .filter_map(|row| completer.judged(completer.settle(to_pins(&grid, row))).ok());
        let seeds: Vec<Seed> = seeds.filter(|seed| seed.status != Status::Valid).collect();
        required.seeds.extend(seeds);
    }
    let mut holders: HashMap<(ColumnId, Pick), Vec<usize>> = HashMap::new();
    for (at, seed) in required.seeds.iter().enumerate() {
        if let Status::Value(id) = seed.status {
            holders.entry((id, seed.pins[&id].clone())).or_default().push(at);
        }
    }
    for (id, pick) in context.invalid_values() {
        context.check_is_going()?;
        let holders = holders.remove(&(id, pick.clone())).unwrap_or_default();
        let is_tested = require_one(required, id, pick, holders, settings, notes)?;
        if !is_tested && !context.model.policies.drops_impossible_invalid_values {
            let column = context.model.column(id);
            let message =
                format!("no case can have {} {} as its only fault", column.path, pick.brief());
            let hint = "a `when`, a constraint or a rule leaves no room for it";
            notes.warn(column.field.span, message, hint);
        }
    }
    Ok(())
}

/// For an invalid telling value, which gets one case and no pairs. Keeps the locked cases whose only
/// fault it is, or else, if it `adds`, requires one.
pub(super) fn require_telling(required: &mut Required, id: ColumnId, pick: &Pick, adds: bool) {
    let (context, completer) = (required.context, required.completer);
    let is_holder = |seed: &Seed| seed.status == Status::Value(id) && seed.pins[&id] == *pick;
    let mut holders = required.seeds.iter().positions(is_holder).collect();
    vouch_for(required, id, &mut holders);
    let is_tested =
        !context.model.lineage(id).any(|id| context.model.column(id).field.skips_invalid);
    if holders.is_empty() && adds && is_tested {
        let seed = completer.among_ordinary(id, pick, Status::Value(id));
        required.seeds.extend(seed.filter(is_holder));
    }
}

/// Vouches for the seeds whose fault is in this column, and keeps those that then stay.
fn vouch_for(required: &mut Required, id: ColumnId, holders: &mut Vec<usize>) {
    let context = required.context;
    if !holders.is_empty() {
        let linked: BTreeSet<ColumnId> =
            context.laws.linked(applies(context.model, id).columns().into_iter().chain([id]));
        holders.iter().for_each(|&at| required.seeds[at].vouch(&linked));
        holders.retain(|&at| required.seeds[at].stale.is_empty());
    }
}

/// With pairwise negatives, each rule is broken alone beside each value that it can be broken with.
pub(super) fn pair_rules(required: &mut Required, settings: &Settings) -> Result<(), Note> {
    let (context, completer) = (required.context, required.completer);
    if completer.combinations.criterion.negatives != Negatives::Pairwise {
        return Ok(());
    }
    for law in context.laws.all() {
        let LawKind::Rule(at) = law.kind else { continue };
        context.check_is_going()?;
        let broken = Law::new(law.kind, law.cond.clone().negated(), law.span);
        let mut kept = context.laws.around(law.columns.iter().copied());
        kept.retain(|other| other.kind != law.kind);
        kept.push(&broken);
        let Ok(Some(pins)) = context.witness.find(&Law::conds(&kept), &Pins::new()) else {
            continue;
        };
        let is_holder = |seed: &Seed| seed.status == Status::Rule(at) && seed.stale.is_empty();
        let holders = required.seeds.iter().positions(is_holder).collect_vec();
        let (isolated, unheard) = (Isolated { pins, kept }, &mut Notes::default());
        let rows =
            pair_with_others(required, &Pins::new(), &isolated, &holders, settings, unheard)?;
        let seeds = rows.into_iter().filter_map(|pins| completer.judged(pins).ok());
        required.seeds.extend(seeds.filter(is_holder));
    }
    Ok(())
}

/// `holders` are the seeds that have the value as their only fault already.
fn require_one(
    required: &mut Required,
    id: ColumnId,
    pick: &Pick,
    mut holders: Vec<usize>,
    settings: &Settings,
    notes: &mut Notes,
) -> Result<bool, Note> {
    let completer = required.completer;
    vouch_for(required, id, &mut holders);
    let is_pairwise = completer.combinations.criterion.negatives == Negatives::Pairwise;
    if !holders.is_empty() && !is_pairwise {
        return Ok(true);
    }
    let held = completer.settle(Pins::from([(id, pick.clone())]));
    let Some(isolated) = completer.isolate(&held, &[id]) else { return Ok(!holders.is_empty()) };
    let rows = if is_pairwise {
        pair_with_others(required, &held, &isolated, &holders, settings, notes)?
    } else {
        vec![isolated.pins]
    };
    let seeds = rows.into_iter().filter_map(|pins| completer.judged(pins).ok());
    let seeds: Vec<Seed> = seeds.filter(|seed| seed.status == Status::Value(id)).collect();
    let is_tested = !seeds.is_empty() || !holders.is_empty();
    required.seeds.extend(seeds.into_iter().map(|seed| seed.without_absent(id)));
    Ok(is_tested)
}

/// New rows in which the held value meets the valid values of the other columns.
///
/// This is a covering problem of its own: the invalid value's column is held at that value, and
/// the laws are those that [isolating](super::Completer::isolate) it could keep.
fn pair_with_others(
    required: &Required,
    held: &Pins,
    isolated: &Isolated,
    holders: &[usize],
    settings: &Settings,
    notes: &mut Notes,
) -> Result<Vec<Pins>, Note> {
    let Combinations { context, criterion, grid, .. } = required.completer.combinations;
    let (model, mut grid) = (context.model, grid.clone());
    let is_combined = model.policies.combines_invalid_values;
    let strength = if is_combined { criterion.strength - 1 } else { 1 };
    held.iter().for_each(|(&id, pick)| grid.hold(id, pick));
    grid.add_auxiliary_values(&isolated.pins);
    context.find_auxiliary_values(&mut grid, &isolated.kept, strength, notes)?;
    let linked = context.laws.linked(isolated.pins.keys().copied());
    let mut laws = context.laws.all();
    laws.retain(|law| law.columns.is_disjoint(&linked));
    laws.extend(&isolated.kept);
    let applying = applying_laws(model, held);
    laws.extend(&applying);

    let mut problem = grid.problem(model, &laws)?;
    problem.groups = grid.groups(grid.combined(model, model.ids()), strength);
    for submodel in model.submodels.iter().filter(|_| is_combined) {
        // The held value takes one place in its own sub-model's combinations.
        let own = submodel.strength.map_or(criterion.strength, Strength::count);
        let is_member = submodel.columns.iter().any(|id| held.contains_key(id));
        let columns = grid.combined(model, submodel.columns.iter().copied());
        let size = match (is_member, strength) {
            (true, _) => own - 1,
            (false, 0) => 0,
            (false, _) => own,
        };
        problem.groups.extend(grid.groups(columns, size));
    }
    let keeps_laws = |pins: &&Pins| laws.iter().all(|law| law.cond.holds(&model.cells(pins)));
    problem.seeds = holders
        .iter()
        .map(|&at| &required.seeds[at].pins)
        .filter(keeps_laws)
        .map(|pins| grid.seed(pins))
        .collect();
    let effort =
        if strength > 1 && settings.effort != Effort::Fast { Effort::Normal } else { Effort::Fast };
    let settings = Settings { effort, deadline: None, monitor: None, ..*settings };
    let rows = cover(&problem, &settings).map_err(|error| context.refusal(error))?.rows;
    Ok(rows[problem.seeds.len()..].iter().map(|row| to_pins(&grid, row)).collect())
}

/// Rules may be broken here, and a constraint is waived where it reads an invalid value.
fn every_combination(context: &Context) -> Result<(Grid, Problem), Note> {
    let model = context.model;
    let grid = Grid::of_all(context.values);
    let mut laws = context.laws.all();
    laws.retain(|law| match law.kind {
        LawKind::Rule(_) => false,
        LawKind::Required(id) => !context.values[id.0].invalid.contains_key(&Pick::Absent),
        _ => true,
    });
    let mut problem = grid.problem(model, &laws)?;
    for (law, gate) in laws.iter().zip(&mut problem.constraints) {
        if matches!(law.kind, LawKind::Constraint(_)) && !model.policies.constrains_invalid_values {
            let invalid = law.columns.iter().map(|&id| {
                let picks = context.values[id.0].invalid.keys();
                problem.circuit.is_in(id.0, picks.map(|pick| grid.index(id, pick)))
            });
            let ways: Vec<_> = invalid.chain([*gate]).collect();
            *gate = problem.circuit.or(ways);
        }
    }
    problem.groups = grid.groups(grid.combined(model, model.ids()), usize::MAX);
    Ok((grid, problem))
}

/// Says that each column that is held absent applies, since only there is that a fault.
fn applying_laws(model: &Model, held: &Pins) -> Vec<Law> {
    let is_opened = |object: ColumnId| held.get(&object) == Some(&Pick::Opened);
    let is_missing =
        |id: &ColumnId| held[id] == Pick::Absent && model.column(*id).parent.is_none_or(is_opened);
    let law = |id| Law::new(LawKind::Allowed(id), applies(model, id), model.column(id).field.span);
    held.keys().copied().filter(is_missing).map(law).collect()
}

fn to_pins(grid: &Grid, row: &[Index]) -> Pins {
    grid.pins(&row.iter().copied().enumerate().collect::<Vec<_>>())
}

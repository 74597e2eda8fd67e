//! Runs the stages, and checks the result before it is returned.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::label::Labeller;
use super::{Case, Suite};
use crate::audit::Coverage;
use crate::cover::Settings;
use crate::error::{Error, Note, Notes};
use crate::grid::Context;
use crate::lock::{Lock, LockedCase};
use crate::options::{Choices, Effort, Options};
use crate::partition::Values;
use crate::plan::Planner;
use crate::read::Rows;
use crate::spec::Model;
use crate::value::Value;

/// What there is before generation starts.
pub(crate) struct Start<'a> {
    pub lock_path: Option<&'a Path>,
    /// Rows to extend.
    pub table: Option<&'a Rows>,
    /// The spec's warnings.
    pub notes: &'a Notes,
}

pub(crate) fn generate(
    model: &Arc<Model>,
    values: &Arc<[Values]>,
    start: Start,
    options: &Options,
) -> Result<Suite, Error> {
    let lock = start.lock_path.map(Lock::read).transpose()?.flatten();
    let choices = options.choices.or(lock.as_ref().map(|lock| lock.choices).unwrap_or_default());
    let effective = choices.or(model.choices);
    let settings = settings(effective, options);
    // Warnings from a run that could not finish would only mislead.
    let fail = |note: Note| {
        let mut notes = start.notes.clone();
        notes.push(note);
        notes.into_error(&model.source)
    };

    let context = Context::new(model, values);
    let mut notes = start.notes.clone();
    if let Some(lock) = &lock {
        overrides(lock.choices, options.choices, model.choices).for_each(|note| notes.push(note));
    }
    let mut planner = Planner::new(&context, effective, &mut notes).map_err(fail)?;
    log::debug!("{}: {} columns, {:?}", model.name, model.columns.len(), planner.scheme);
    if start.table.is_some() {
        planner.check_is_possible().map_err(fail)?;
    }
    let table_warnings = planner.start_from(lock.as_ref(), start.table)?;
    let made = make_cases(&mut planner, &settings, &mut notes);
    let (cases, coverage) =
        made.map_err(|note| fail(planner.check_is_possible().err().unwrap_or(note)))?;

    let mut suite = Suite {
        model: model.clone(),
        values: values.clone(),
        cases,
        coverage,
        warnings: Vec::new(),
        choices,
    };
    if let (Some(old), Some(path), false) = (lock, start.lock_path, options.is_for_lock) {
        staleness(&old, &suite.to_lock(), path).into_iter().for_each(|note| notes.push(note));
    }
    suite.warnings = [notes.finish(&model.source)?, table_warnings].concat();
    Ok(suite)
}

fn settings(choices: Choices, options: &Options) -> Settings<'_> {
    Settings {
        effort: choices.effort.unwrap_or(Effort::Normal),
        seed: choices.seed.unwrap_or(0),
        threads: options
            .threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)),
        deadline: options.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        step_limit: options.step_limit,
        monitor: options.monitor.as_deref(),
    }
}

fn make_cases(
    planner: &mut Planner,
    settings: &Settings,
    notes: &mut Notes,
) -> Result<(Vec<Case>, Coverage), Note> {
    let planned = planner.plan(settings, notes)?;
    log::debug!("planned {} cases", planned.len());
    let (cases, coverage) = label_and_count(planner, planned, notes)?;
    match coverage.missed {
        0 => Ok((cases, coverage)),
        missed => {
            Err(Note::own_fault(format!("the recount found {missed} combinations in no case")))
        }
    }
}

fn label_and_count(
    planner: &Planner,
    planned: impl IntoIterator<Item = (String, LockedCase)>,
    notes: &mut Notes,
) -> Result<(Vec<Case>, Coverage), Note> {
    let Context { model, values, .. } = *planner.context;
    let mut labeller =
        Labeller { model, values, boundaries: &planner.boundaries, notes, reported: Vec::new() };
    let mut cases: Vec<Case> = planned
        .into_iter()
        .map(|(hash, case)| labeller.label(&hash, case))
        .collect::<Result<_, _>>()?;
    cases.sort_by_key(|case| !case.is_valid);

    let valid = cases.iter().filter(|case| case.is_valid);
    let rows: Vec<_> = valid.map(|case| planner.row_of(&case.inputs)).collect();
    let (coverage, _) = planner.recount(&rows, 0, notes)?;
    log::debug!("recounted: {coverage}");
    Ok((cases, coverage))
}

impl Suite {
    /// A suite of the same spec with just these inputs, and so with gaps in its coverage.
    pub(crate) fn with_inputs(&self, inputs: Vec<Value>) -> Result<Suite, Error> {
        let Suite { model, values, choices, .. } = self;
        let context = Context::new(model, values);
        let mut notes = Notes::default();
        let given = inputs
            .into_iter()
            .map(|inputs| (inputs.identity(), LockedCase { inputs, is_extended: true }));
        let (cases, coverage) = Planner::new(&context, choices.or(model.choices), &mut notes)
            .and_then(|planner| label_and_count(&planner, given, &mut notes))
            .map_err(|note| note.into_error(&model.source))?;
        notes.finish(&model.source)?;
        let (model, values) = (model.clone(), values.clone());
        Ok(Suite { model, values, cases, coverage, warnings: Vec::new(), choices: *choices })
    }
}

/// A flag from long ago would otherwise undo an edit to the spec without a word.
fn overrides(locked: Choices, given: Choices, written: Choices) -> impl Iterator<Item = Note> {
    let each = locked.entries().into_iter().zip(given.entries()).zip(written.entries());
    each.filter_map(|(((key, locked), (_, given)), (_, written))| {
        let (locked, written) = locked.zip(written).filter(|(a, b)| a != b && given.is_none())?;
        let message =
            format!("the lock's `{key}` is {locked}, which overrides the spec's {written}");
        Some(Note::unplaced(message, "remove it from the lock's `options`").into_warning())
    })
}

fn staleness(old: &Lock, new: &Lock, path: &Path) -> Option<Note> {
    let [before, after] =
        [old, new].map(|lock| lock.cases.iter().map(|case| &case.inputs).collect::<HashSet<_>>());
    let (added, dropped) = (after.difference(&before).count(), before.difference(&after).count());
    let message = format!(
        "{} is stale (cases added for this run: {added}, dropped: {dropped})",
        path.display()
    );
    (added + dropped > 0).then(|| {
        Note::unplaced(message, "run `casewise generate` with `--lock` to keep them").into_warning()
    })
}

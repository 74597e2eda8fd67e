//! Runs the stages, and checks the result before it is returned.

use std::sync::Arc;
use std::time::Instant;

use super::label::Labeller;
use super::recorded::Recorded;
use super::{Case, Start, Suite};
use crate::cover::Settings;
use crate::coverage::Coverage;
use crate::error::{Error, Note, Notes};
use crate::grid::Context;
use crate::lock::{Lock, LockedCase};
use crate::model::Model;
use crate::options::{Choices, Effort, Options};
use crate::partition::Values;
use crate::plan::{Combinations, Completer, Given, Plan, plan};
use crate::read::TableRows;
use crate::stack::interruptible;
use crate::value::Value;

const ALL_BY_DEFAULT: &str = "; every combination, the default for up to 3 columns";

pub(crate) fn generate(
    model: &Arc<Model>,
    values: &Arc<[Values]>,
    start: &Start,
    table: Option<&TableRows>,
    options: &Options,
) -> Result<Suite, Error> {
    let recorded = Recorded::new(model, &options.earlier);
    let search = |lock, holds| {
        let work = || search(model, values, start, table, options, (lock, holds));
        interruptible(options.stop_signal(), work)
    };
    // The best few cases are no suite to go on from.
    let earlier = recorded.as_lock().filter(|_| options.max_cases.is_none());
    let mut suite = match (start.lock(), &earlier) {
        // Like a lock, the file gains telling values only when it must change anyway.
        (None, Some(earlier)) => match search(Some(earlier), true)? {
            held if held.cases.iter().map(Case::inputs).eq(recorded.current()) => held,
            _ => search(Some(earlier), false)?,
        },
        (lock, _) => search(lock, lock.is_some() && !options.writes_lock)?,
    };
    recorded.restore(&mut suite);
    Ok(suite)
}

/// Starts from the lock's cases. With `holds_to_lock`, it adds only what the spec asks for.
fn search(
    model: &Arc<Model>,
    values: &Arc<[Values]>,
    start: &Start,
    table: Option<&TableRows>,
    options: &Options,
    (lock, holds_to_lock): (Option<&Lock>, bool),
) -> Result<Suite, Error> {
    let settings = settings(start.effective, options);
    // Warnings from a run that could not finish would only mislead.
    let fail = |note: Note| {
        let mut notes = start.notes.clone();
        notes.push(note);
        notes.into_error(&model.source)
    };

    let context = Context::watched(model, values, settings.monitor);
    let mut notes = start.notes.clone();
    start.warn_of_overrides(&mut notes);
    let combinations = Combinations::find(&context, start.effective, &mut notes).map_err(fail)?;
    log::debug!("{}: {} columns, {:?}", model.name, model.columns.len(), combinations.criterion);
    if table.is_some() {
        combinations.check_is_possible().map_err(fail)?;
    }
    let completer = Completer::new(&combinations);
    let mut given = Given::locked(&completer, lock, &mut notes);
    given.holds_to_lock = holds_to_lock;
    let table_warnings = table.map(|table| given.extend(table)).transpose()?.unwrap_or_default();
    let (cases, coverage) = plan(given, &settings, &mut notes)
        .and_then(|plan| finish(&combinations, plan, &mut notes))
        .and_then(refuse_missed)
        .map_err(|note| {
            let is_going = context.check_is_going();
            fail(is_going.and_then(|()| combinations.check_is_possible()).err().unwrap_or(note))
        })?;

    let is_surprising = combinations.criterion.is_all_by_default && coverage.strength() > 1;
    let remark = if is_surprising { ALL_BY_DEFAULT } else { "" };
    let mut suite = Suite {
        remark: remark.into(),
        model: model.clone(),
        values: values.clone(),
        cases,
        coverage,
        warnings: Vec::new(),
        choices: start.recorded,
        earlier: Vec::new(),
    };
    if !options.expects_stale_lock {
        start.warn_if_stale(&suite.cases, &mut notes);
    }
    if let Some(most) = options.max_cases {
        suite.keep_best(&combinations, most).map_err(fail)?;
    }
    suite.warnings = [notes.finish(&model.source)?, table_warnings].concat();
    Ok(suite)
}

fn settings(choices: Choices, options: &Options) -> Settings<'_> {
    Settings {
        effort: choices.effort.unwrap_or(Effort::Normal),
        seed: choices.seed.unwrap_or(0),
        threads: options.threads,
        deadline: options.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        step_limit: options.step_limit,
        monitor: options.monitor.as_deref(),
    }
}

fn refuse_missed((cases, coverage): (Vec<Case>, Coverage)) -> Result<(Vec<Case>, Coverage), Note> {
    match coverage.missed {
        0 => Ok((cases, coverage)),
        missed => Err(Note::bug(format!("the recount found {missed} combinations in no case"))),
    }
}

/// Labels the cases, and counts afresh what they cover.
fn finish(
    combinations: &Combinations,
    plan: Plan,
    notes: &mut Notes,
) -> Result<(Vec<Case>, Coverage), Note> {
    log::debug!("planned {} cases", plan.cases.len());
    let Context { model, values, .. } = *combinations.context;
    let mut labeller = Labeller {
        model,
        values,
        boundaries: &plan.boundaries,
        telling: &plan.telling,
        notes,
        reported: Vec::new(),
        has_reported_stale: false,
    };
    let mut cases: Vec<Case> = plan
        .cases
        .into_iter()
        .map(|(hash, case)| labeller.label(&hash, case))
        .collect::<Result<_, _>>()?;
    cases.sort_by_key(|case| !case.is_valid);

    let valid = cases.iter().filter(|case| case.is_valid);
    let rows: Vec<_> = valid.map(|case| combinations.row_of(&case.inputs)).collect();
    let (coverage, _) = combinations.recount(&rows, 0, notes)?;
    log::debug!("recounted: {coverage}");
    Ok((cases, coverage))
}

impl Suite {
    /// The suite with just these inputs, and so with gaps in its coverage.
    pub(crate) fn of_inputs(
        model: &Arc<Model>,
        values: &Arc<[Values]>,
        choices: Choices,
        inputs: impl IntoIterator<Item = Value>,
    ) -> Result<Suite, Error> {
        let context = Context::new(model, values);
        let mut notes = Notes::default();
        let given = inputs.into_iter().map(|inputs| {
            (inputs.identity(), LockedCase { inputs, is_extended: true, examples: Vec::new() })
        });
        let plan =
            Plan { cases: given.collect(), boundaries: Vec::new(), telling: Default::default() };
        let (cases, coverage) = Combinations::find(&context, choices.or(model.choices), &mut notes)
            .and_then(|combinations| finish(&combinations, plan, &mut notes))
            .map_err(|note| note.into_error(&model.source))?;
        notes.finish(&model.source)?;
        Ok(Suite {
            model: model.clone(),
            values: values.clone(),
            cases,
            coverage,
            warnings: Vec::new(),
            remark: String::new(),
            choices,
            earlier: Vec::new(),
        })
    }

    /// A suite of the same spec with just these inputs.
    ///
    /// `passed` has the results of this suite's cases.
    pub(crate) fn follow_up(
        &self,
        inputs: Vec<Value>,
        passed: Vec<super::CaseResults>,
    ) -> Result<Suite, Error> {
        let suite = Suite::of_inputs(&self.model, &self.values, self.choices, inputs)?;
        let is_other = |old: &Case| suite.cases.iter().all(|new| new.inputs != old.inputs);
        let results = self.cases.iter().zip(passed).filter(|(old, _)| is_other(old));
        let earlier = results.map(|(old, passed)| (old.clone(), passed)).collect();
        Ok(Suite { earlier, ..suite })
    }

    /// This suite with the cases that it follows up, and each case's result so far.
    pub(crate) fn with_earlier_cases(&self) -> (Suite, Vec<super::CaseResults>) {
        let (mut suite, mut results) = (self.clone(), vec![Vec::new(); self.cases.len()]);
        for (case, passed) in std::mem::take(&mut suite.earlier) {
            suite.cases.push(case);
            results.push(passed);
        }
        (suite, results)
    }
}

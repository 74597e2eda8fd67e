//! Makes cases of inputs, by asking the judge.

use itertools::Itertools;

use super::Results;
use super::case::{Case, make_id, words};
use crate::error::{Note, Notes, Span};
use crate::expr::{Cells, ColumnId};
use crate::judge::{self, Expected, Fault, Verdict};
use crate::lock::LockedCase;
use crate::model::{Example, Form, Home, Model, Oracle};
use crate::partition::Values;
use crate::plan::{Boundary, TellingReasons, undefined_note};
use crate::stack::checkpoint;
use crate::telling::{DOUBTFUL, DRAWN, EDGE};
use crate::value::Value;

/// The values that a valid case's reason names.
const MOST_NAMED: usize = 3;

pub(super) struct Labeller<'a> {
    pub model: &'a Model,
    pub values: &'a [Values],
    pub boundaries: &'a [Boundary],
    pub telling: &'a TellingReasons,
    pub notes: &'a mut Notes,
    /// The places that have been reported, so that each is named with one case.
    pub reported: Vec<Span>,
    /// A warning has said that a table's results are worked out anew.
    pub has_reported_stale: bool,
}

/// The readable part of a snapshot's id. That is its key, so it depends on the inputs alone.
fn phrases_of(inputs: &Value) -> Vec<String> {
    let phrases = inputs.entries().iter().flat_map(|(name, value)| match value {
        Value::Object(_) => phrases_of(value),
        _ => vec![format!("{name} {}", words(Some(value)))],
    });
    phrases.take(MOST_NAMED).collect()
}

impl Labeller<'_> {
    pub fn label(
        &mut self,
        hash: &str,
        LockedCase { inputs, is_extended, mut examples }: LockedCase,
    ) -> Result<Case, Note> {
        checkpoint();
        let model = self.model;
        let cells = judge::cells(model, &inputs);
        let verdict = judge::judge(model, &cells);
        if let Some(impossibility) = verdict.impossibilities.first() {
            return Err(Note::bug(format!(
                "the case {inputs} was made, but {}",
                impossibility.describe(model)
            )));
        }
        if let Some(schema) = &model.policies.validator
            && (schema.0)(&inputs) != verdict.is_valid()
        {
            let message = format!(
                "this schema cannot be served: the case {inputs} would get the wrong label"
            );
            let hint = "recursion is followed only so deep; keep cases shallower, or keep it out of `not`, `oneOf` and `if`";
            return Err(Note::unplaced(message, hint));
        }
        let boundary = self.boundaries.iter().find(|boundary| boundary.explains(&cells, &verdict));
        let outcome = judge::first_match(model, &cells).filter(|_| verdict.is_valid());
        let outcome = outcome.map(|at| &model.outcomes[at]);
        let oracle = outcome.and_then(|outcome| outcome.oracle());
        // What Casewise wrote into a table came from an outcome that is gone.
        examples.retain(|example| oracle.is_none() || !example.gives_way());
        // A worked example says more than a snapshot could.
        let has_example = examples.iter().any(|example| example.returns.is_some());
        let oracle = oracle.filter(|&oracle| oracle != Oracle::Snapshot || !has_example);
        let id = match oracle {
            Some(Oracle::Snapshot) => make_id(phrases_of(&inputs), hash),
            _ => make_id(self.phrases(&cells, &verdict, boundary), hash),
        };
        let known = model.known.iter().find(|known| known.when.cond.holds(&cells));
        // A case with a worked example is checked without an outcome.
        let needs_outcome = examples.is_empty() || outcome.is_some();
        let expected = (verdict.is_valid() && needs_outcome).then(|| self.expected(&id, &cells));
        let mut results =
            Results::new(model, verdict.is_valid(), expected.flatten(), verdict.error(model));
        let examples = self.apply(examples, &mut results, &cells);
        let lead = if examples.is_empty() { "" } else { Example::REASON };
        let mut reason = format!("{lead}{}", self.reason(&cells, &verdict, boundary));
        let mut known = known.map(|known| known.reason.clone());
        // A snapshot records a known bug, and so already fails once that is mended.
        if let Some(bug) = known.take_if(|_| oracle == Some(Oracle::Snapshot)) {
            reason += &format!(" (known bug: {bug})");
        }
        Ok(Case {
            is_valid: verdict.is_valid(),
            reason,
            expected: results.expected,
            oracle,
            tolerance: oracle.and(outcome).and_then(|outcome| outcome.tolerance),
            is_leftover: false,
            error: results.error,
            examples,
            known,
            invalid_columns: verdict.invalid_columns().collect(),
            telling_columns: model.ids().filter(|&id| self.tells(id, &cells).is_some()).collect(),
            may_be_refused: model.is_live()
                && verdict.is_valid()
                && model.ids().any(|id| self.tests_unstated_limit(id, &cells)),
            id,
            inputs,
            is_extended,
        })
    }

    /// Adds the examples to a case's results, and gives those that the spec does not keep.
    fn apply(
        &mut self,
        mut all: Vec<Example>,
        results: &mut Results,
        cells: &Cells,
    ) -> Vec<Example> {
        let mut kept: Vec<Example> = Vec::new();
        all.sort_by_key(Example::gives_way);
        for example in all {
            let is_kept = match results.add(&example) {
                Ok(is_new) if example.gives_way() => is_new,
                Ok(_) => !matches!(example.home, Home::Include(_)),
                Err(contradiction) => {
                    self.report(&example, &contradiction, cells);
                    false
                }
            };
            if is_kept && !kept.iter().any(|other| other.has_same_results(&example)) {
                kept.push(example);
            }
        }
        kept
    }

    fn report(&mut self, example: &Example, contradiction: &str, cells: &Cells) {
        let inputs = judge::describe_cells(self.model, self.model.top_level(), cells);
        let mut message = format!("{} ({inputs}) {contradiction}", example.place());
        let verdict = judge::judge(self.model, cells);
        if !verdict.is_valid() {
            message += &format!(": {}", verdict.describe(self.model, cells));
        }
        let note = match example.home {
            Home::Include(span) => Note::error(span, message, "mend the example, or the spec"),
            Home::Row(_) => Note::unplaced(message, "mend the row, or the spec"),
            Home::Lock => Note::unplaced(message, "mend the spec, or the lock's `examples`"),
            Home::OwnRow(_) if std::mem::replace(&mut self.has_reported_stale, true) => return,
            Home::OwnRow(_) => {
                let hint = "the rows that Casewise wrote are worked out anew; without its id, a row is a worked example";
                Note::unplaced(message, hint).into_warning()
            }
        };
        self.notes.push(note);
    }

    /// The columns that tell one valid case from another.
    fn varying(&self) -> impl Iterator<Item = ColumnId> {
        let any_varies = self.values.iter().any(|values| values.valid.len() > 1);
        self.model.ids().filter(move |id| !any_varies || self.values[id.0].valid.len() > 1)
    }

    /// Why the column's value is tested, if it is a telling one.
    fn tells(&self, id: ColumnId, cells: &Cells) -> Option<&'static str> {
        self.telling.get(&id)?.get(cells[id.0]?).copied()
    }

    /// Few systems state every limit on their integers and on the characters of their texts.
    fn tests_unstated_limit(&self, id: ColumnId, cells: &Cells) -> bool {
        let field = &self.model.column(id).field;
        let is_listed = cells[id.0].is_some_and(|value| field.also.contains(value));
        let has_text = field.has_part(|part| matches!(part.form, Form::Text(_)));
        self.tells(id, cells)
            .is_some_and(|why| why == EDGE || (has_text && !is_listed && why != DOUBTFUL))
    }

    fn phrases(
        &self,
        cells: &Cells,
        verdict: &Verdict,
        boundary: Option<&Boundary>,
    ) -> Vec<String> {
        let model = self.model;
        let phrase = |id: ColumnId| format!("{} {}", model.column(id).path, words(cells[id.0]));
        let fault_phrases = |fault: &Fault| match fault {
            Fault::Value(id, fault) if cells[id.0].is_none() => {
                vec![format!("{} {}", model.column(*id).path, fault.slug)]
            }
            Fault::Value(id, fault) if fault.is_inside => {
                vec![format!("{} has one {}", model.column(*id).path, fault.slug)]
            }
            Fault::Value(id, fault) => vec![format!("{} {}", phrase(*id), fault.slug)],
            Fault::Rule(at) => {
                let rule = &model.rules[*at];
                let name = rule.name.clone().unwrap_or_else(|| format!("rule {}", at + 1));
                [format!("breaks {name}")]
                    .into_iter()
                    .chain(rule.as_written.columns.iter().map(|&id| phrase(id)))
                    .collect()
            }
        };
        if !verdict.faults.is_empty() {
            return verdict.faults.iter().take(MOST_NAMED).flat_map(fault_phrases).collect();
        }
        let first = boundary.into_iter().flat_map(|boundary| boundary.columns.iter().copied());
        let edges =
            model.ids().filter(|&id| matches!(self.tells(id, cells), Some(EDGE | DOUBTFUL)));
        first.chain(edges).chain(self.varying()).unique().take(MOST_NAMED).map(phrase).collect()
    }

    fn reason(&self, cells: &Cells, verdict: &Verdict, boundary: Option<&Boundary>) -> String {
        let model = self.model;
        if !verdict.faults.is_empty() {
            return verdict.describe(model, cells);
        }
        if let Some(id) = model.ids().find(|&id| self.tells(id, cells) == Some(EDGE)) {
            let values = judge::describe_cells(model, [id], cells);
            return format!("{values} {EDGE}");
        }
        if let Some(boundary) = boundary {
            let values = judge::describe_cells(model, boundary.columns.iter().copied(), cells);
            return format!("{values} {}", boundary.reason);
        }
        let describe = |id: ColumnId| {
            let column = model.column(id);
            let values = &self.values[id.0];
            let own = values.valid.get(&column.field.pick(cells[id.0]));
            let own = own.or_else(|| values.doubtful.get(cells[id.0]?));
            match (cells[id.0], own.and_then(Option::as_deref).or(self.tells(id, cells))) {
                (None, _) => format!("{} is left out", column.path),
                (Some(value), Some(reason)) => {
                    format!("{} {} {reason}", column.path, value.brief())
                }
                (Some(value), None) => format!("{} is {}", column.path, value.brief()),
            }
        };
        let more = if self.varying().nth(MOST_NAMED).is_some() { "; …" } else { "" };
        let rank = |&id: &ColumnId| self.tells(id, cells).map_or(2, |why| u8::from(why == DRAWN));
        self.varying().sorted_by_key(rank).take(MOST_NAMED).map(describe).join("; ") + more
    }

    fn expected(&mut self, id: &str, cells: &Cells) -> Option<Expected> {
        let model = self.model;
        let last = model.outcomes.last()?;
        let case = || {
            format!("the case {id} ({})", judge::describe_cells(model, model.top_level(), cells))
        };
        let note = match judge::first_match(model, cells)
            .map(|at| judge::expect(model, &model.outcomes[at], cells))
        {
            Some(Ok(expected)) => return expected,
            Some(Err((span, undefined))) => undefined_note(span, undefined, &case()),
            None => {
                let message =
                    format!("no outcome matches {}, so its result is not checked", case());
                Note::error(last.span, message, "end the outcomes with one that has no `when`")
                    .into_warning()
            }
        };
        // The first error is never dropped, even where its place has had a warning.
        let is_first_error = note.is_error && !self.notes.has_errors();
        if let Some(span) = note.span.filter(|span| is_first_error || !self.reported.contains(span))
        {
            self.reported.push(span);
            self.notes.push(note);
        }
        None
    }
}

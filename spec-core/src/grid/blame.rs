//! Names the laws that contradict each other, or that leave no room for a value.

use itertools::Itertools;

use super::{Context, Grid, Law};
use crate::cover::Problem;
use crate::error::{Note, Notes, Span};
use crate::expr::ColumnId;
use crate::logic::{Answer, Circuit, Gate, Index, Sat};
use crate::model::{Kind, Pick, Pins};

const MOST_NAMED: usize = 8;

/// Each explanation takes several questions to the solver.
const MOST_EXPLAINED: usize = 40;

/// Drops what is not needed for `is_impossible` to hold, in halves and then one by one.
pub(crate) fn minimise<T: Clone>(
    mut blamed: Vec<T>,
    mut is_impossible: impl FnMut(&[T]) -> bool,
) -> Vec<T> {
    let mut size = blamed.len();
    while size > 1 {
        size = size.div_ceil(2);
        let mut at = 0;
        while at < blamed.len() {
            let rest = [&blamed[..at], &blamed[blamed.len().min(at + size)..]].concat();
            if is_impossible(&rest) { blamed = rest } else { at += size }
        }
    }
    blamed
}

/// Asks about a problem's constraints one by one, on the listed values.
struct Inquiry<'p> {
    problem: &'p Problem,
    circuit: Circuit,
    sat: Sat,
}

impl<'p> Inquiry<'p> {
    fn new(problem: &'p Problem) -> Self {
        let mut sat = Sat::default();
        for column in &problem.columns {
            sat.add_column(column.size.into());
        }
        Inquiry { problem, circuit: problem.circuit.clone(), sat }
    }

    /// The positions of some constraints that no row with this value satisfies.
    fn blame(&mut self, value: Option<(usize, Index)>) -> Vec<usize> {
        let given = value.map_or(Gate::TRUE, |(column, index)| self.circuit.is(column, index));
        let gates = &self.problem.constraints;
        let mut core =
            |among: &[Gate]| match self.sat.solve(&self.circuit, &[&[given], among].concat()) {
                Answer::No(core) => Some(core),
                _ => None,
            };
        let suspects = core(gates).unwrap_or_else(|| gates.clone());
        let suspects = suspects.into_iter().filter(|gate| *gate != given || gates.contains(gate));
        let suspects = suspects.unique().collect();
        let blamed = minimise(suspects, |among| core(among).is_some());
        blamed.into_iter().filter_map(|gate| gates.iter().position(|&each| each == gate)).collect()
    }
}

impl Context<'_> {
    pub(crate) fn blame_over_ranges<'l>(&self, laws: &[&'l Law], pins: &Pins) -> Vec<&'l Law> {
        minimise(laws.to_vec(), |among| self.witness.find(&Law::conds(among), pins) == Ok(None))
    }

    /// The error for a problem of all the laws that has no row.
    pub(super) fn contradiction_in(&self, problem: &Problem) -> Note {
        let laws = self.laws.all();
        self.contradiction(
            Inquiry::new(problem).blame(None).into_iter().map(|at| laws[at]).collect(),
        )
    }

    pub(super) fn contradiction(&self, blamed: Vec<&Law>) -> Note {
        let verb = if blamed.len() == 1 { "cannot hold" } else { "contradict each other" };
        let columns = blamed.iter().flat_map(|law| &law.columns).sorted().dedup();
        let columns = columns.take(MOST_NAMED).map(|&id| &self.model.column(id).path).join(", ");
        let room = if columns.is_empty() {
            String::new()
        } else {
            format!(": no values of {columns} are left")
        };
        let message = format!("{} {verb}{room}", self.name_laws(&blamed));
        let span = blamed.last().map_or(Span::default(), |law| law.span);
        Note::error(
            span,
            message,
            "change or remove what is named here, or widen the columns' values",
        )
    }

    pub(crate) fn name_laws(&self, laws: &[&Law]) -> String {
        let mut names: Vec<String> =
            laws.iter().map(|law| law.describe(self.model)).unique().collect();
        if names.len() > MOST_NAMED {
            let rest = names.split_off(MOST_NAMED - 1);
            names.push(format!("{} more", rest.len()));
        }
        match names.split_last() {
            Some((last, [])) => last.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
            None => "the constraints".into(),
        }
    }

    /// Warns of the valid values that are in no case, with the laws that keep them out.
    pub fn warn_of_dead(
        &self,
        grid: &Grid,
        problem: &Problem,
        dead: &[(usize, Index)],
        notes: &mut Notes,
    ) {
        let all = self.laws.all();
        let mut inquiry = None;
        // The values of a column that allows anything are samples, which nobody asked for.
        let is_asked_for = |&&(column, _): &&(usize, Index)| {
            let id = ColumnId(column);
            self.model.combines(id) && self.model.column(id).field.kind != Some(Kind::Any)
        };
        let dead = dead.iter().filter(is_asked_for).collect_vec();
        // Of many warnings only the first is shown.
        let are_many = Notes::would_merge(dead.iter().map(|value| value.0).dedup().count());
        let most = if are_many { 1 } else { MOST_EXPLAINED };
        let explained = dead.into_iter().enumerate().map(|(number, &value)| {
            let id = ColumnId(value.0);
            let is_listed = |&id: &ColumnId| !self.has_unlisted_values(id);
            let blamed = if number >= most {
                Vec::new()
            } else if self.laws.linked([id]).iter().all(is_listed) {
                let blamed =
                    inquiry.get_or_insert_with(|| Inquiry::new(problem)).blame(Some(value));
                blamed.into_iter().map(|at| all[at]).collect()
            } else {
                self.blame_over_ranges(&self.laws.around([id]), &grid.pins(&[value]))
            };
            ((id, self.name_laws(&blamed)), grid.pick(id, value.1))
        });
        let explained: Vec<((ColumnId, String), &Pick)> = explained.collect();
        for same in explained.chunk_by(|a, b| a.0 == b.0) {
            let ((id, names), _) = &same[0];
            let column = self.model.column(*id);
            let picks = same.iter().take(MOST_NAMED).map(|(_, pick)| pick.brief()).join(", ");
            let more = if same.len() > MOST_NAMED { ", …" } else { "" };
            let message =
                format!("no valid case can have {} {picks}{more}, because of {names}", column.path);
            notes.warn(
                column.field.span,
                message,
                "narrow the column's values, or loosen what rules them out",
            );
        }
    }
}

//! Finds new rows whose results will tell suspects apart.
//!
//! This is group testing in one round. Whichever suspect is the cause, the new rows that have it
//! fail. If they agree in no other column, they name it, even without the earlier results. So each
//! suspect asks for rows that have it and differ in every other column, and each new row is a
//! failing one, changed step by step to meet as much of that as it can.

use std::collections::HashSet;

use fixedbitset::FixedBitSet;

use super::evidence::{Cells, Evidence, Row, holds};
use super::weigh::Suspect;

/// A suspect with less than this share of the likeliest one's chance gets no rows.
const LEAST_SHARE: f64 = 0.002;

/// A row that gains less than this share of what all rows could is not worth running.
const LEAST_GAIN: f64 = 0.001;

/// A failing row is asked for again if it would still gain this share. That is so where the spec
/// has too few other rows, and the next suite need not keep it.
const REPEAT_GAIN: f64 = 0.02;

/// The failing rows that each new row is sought from, and the steps that each search may take.
const MOST_STARTS: usize = 6;
const STEPS: usize = 10_000_000;

/// What the rows so far leave unknown about one suspect.
struct Question<'a> {
    suspect: &'a Suspect,
    /// The first new row that has it.
    first: Option<usize>,
    /// The columns in which all new rows that have it agree.
    open: FixedBitSet,
}

pub(super) struct Separator<'a> {
    evidence: &'a Evidence,
    /// Changes that can be made to a row.
    moves: &'a [Cells],
    allows: &'a dyn Fn(&Row) -> bool,
    sure: Vec<&'a Suspect>,
    questions: Vec<Question<'a>>,
    known: HashSet<&'a Row>,
    rows: Vec<Row>,
}

impl<'a> Separator<'a> {
    pub fn new(
        evidence: &'a Evidence,
        suspects: &'a [Suspect],
        moves: &'a [Cells],
        allows: &'a dyn Fn(&Row) -> bool,
    ) -> Self {
        let (sure, unsure): (Vec<_>, Vec<_>) =
            suspects.iter().partition(|suspect| suspect.is_certain());
        let least = unsure.first().map_or(0.0, |top| top.chance * LEAST_SHARE);
        let question = |suspect: &'a Suspect| {
            let mut open = FixedBitSet::with_capacity(evidence.failed[0].len());
            open.extend(evidence.varying.iter().copied());
            // Within a class or a range, other values are worth trying too.
            let fixed = suspect.conditions.iter().filter(|it| it.only_value().is_some());
            fixed.for_each(|condition| open.remove(condition.column));
            Question { suspect, first: None, open }
        };
        let likely = unsure.into_iter().filter(|suspect| suspect.chance >= least);
        let questions = likely.map(question).collect();
        let known = evidence.passed.iter().chain(&evidence.failed).collect();
        Separator { evidence, moves, allows, sure, questions, known, rows: Vec::new() }
    }

    pub fn rows(mut self, most: usize) -> Vec<Row> {
        let worth =
            |question: &Question| question.suspect.chance * question.open.count_ones(..) as f64;
        let all: f64 = self.questions.iter().map(worth).sum();
        let is_unexplained =
            |row: &&Row| !self.sure.iter().any(|sure| holds(row, &sure.conditions));
        let starts: Vec<&Row> =
            self.evidence.failed.iter().filter(is_unexplained).take(MOST_STARTS).collect();
        while self.rows.len() < most {
            let found = starts.iter().map(|&start| (self.climb(start), start));
            match found.min_by(|((a, _), _), ((b, _), _)| b.total_cmp(a)) {
                Some(((gain, row), start)) if gain > LEAST_GAIN * all => self.keep(row, start),
                _ => break,
            }
        }
        for start in starts {
            if (1..most).contains(&self.rows.len()) && self.gain(start, start) > REPEAT_GAIN * all {
                self.keep(start.clone(), start);
            }
        }
        self.rows
    }

    fn climb(&self, start: &Row) -> (f64, Row) {
        let (mut gain, mut row) = (0.0, start.clone());
        let cost = (self.rows.len() + 1) * row.len() + self.questions.len() * (row.len() / 64 + 1);
        // Each search begins at another move, so that those cut short still reach every column.
        let first = self.rows.len() * self.moves.len() / 7 + self.rows.len();
        let mut idle = 0;
        for change in self.moves.iter().cycle().skip(first).take(STEPS / cost) {
            idle += 1;
            if idle > self.moves.len() {
                break;
            }
            let mut changed = row.clone();
            change.iter().for_each(|&(column, value)| changed[column] = value);
            if changed == row || self.known.contains(&changed) || self.rows.contains(&changed) {
                continue;
            }
            let more = self.gain(&changed, start);
            if more > gain && (self.allows)(&changed) {
                (gain, row, idle) = (more, changed, 0);
            }
        }
        (gain, row)
    }

    fn differences(&self, row: &Row) -> Vec<FixedBitSet> {
        let differing = |other: &Row| (0..row.len()).filter(|&at| row[at] != other[at]).collect();
        self.rows.iter().map(differing).collect()
    }

    fn gain(&self, row: &Row, start: &Row) -> f64 {
        if self.sure.iter().any(|sure| holds(row, &sure.conditions)) {
            return 0.0;
        }
        let differences = self.differences(row);
        // The chance that another bug makes the row fail, so that it says nothing of this one.
        let (mut gain, mut masked) = (0.0, 0.0);
        for question in self.questions.iter().filter(|q| holds(row, &q.suspect.conditions)) {
            let Question { suspect, first, open } = question;
            if !holds(start, &suspect.conditions) {
                masked += suspect.chance;
                continue;
            }
            let settled = first
                .map_or(open.count_ones(..), |first| open.intersection_count(&differences[first]));
            gain += suspect.chance * settled as f64;
        }
        gain / (1.0 + 4.0 * masked)
    }

    fn keep(&mut self, row: Row, start: &Row) {
        let differences = self.differences(&row);
        for Question { suspect, first, open } in &mut self.questions {
            if holds(&row, &suspect.conditions) && holds(start, &suspect.conditions) {
                match first {
                    Some(first) => open.difference_with(&differences[*first]),
                    None => *first = Some(self.rows.len()),
                }
            }
        }
        self.rows.push(row);
    }
}

//! The grid of value pairs: a triangle, with each pair once.

use askama::Template;
use casewise::explain::{PairState, Pairs};

const STATES: [PairState; 5] = [
    PairState::Covered,
    PairState::Failing,
    PairState::Mixed,
    PairState::Impossible,
    PairState::Untested,
];

/// How many characters of a long label are shown, from each of its ends.
const START: usize = 9;
const END: usize = 17;

#[derive(Template)]
#[template(path = "grid.html")]
pub(super) struct Grid {
    pairs: Pairs,
    values: Vec<Label>,
}

struct Label {
    column: String,
    value: String,
    /// For a column's first value, how many it has.
    span: Option<usize>,
}

/// A state's class, its mark for those who cannot see colour, and its meaning.
struct CellStyle {
    class: &'static str,
    mark: &'static str,
    meaning: &'static str,
}

fn style(state: &PairState) -> CellStyle {
    let (class, mark, meaning) = match state {
        PairState::Covered => ("covered", "", "covered: its cases pass"),
        PairState::Failing => ("failing", "×", "failing: all its cases fail"),
        PairState::Mixed => ("mixed", "·", "covered: some of its cases fail"),
        PairState::Impossible => ("impossible", "–", "impossible"),
        PairState::Untested => ("untested", "?", "in no case that ran"),
    };
    CellStyle { class, mark, meaning }
}

/// Long labels often differ only at their ends, which give a text's length or a path's last key.
fn short(label: &str) -> String {
    let chars: Vec<char> = label.chars().collect();
    if chars.len() <= START + END + 1 {
        return label.to_owned();
    }
    chars[..START].iter().chain(&['…']).chain(&chars[chars.len() - END..]).collect()
}

impl Grid {
    /// Nothing for a spec without two columns to pair.
    pub fn new(pairs: Pairs) -> Option<Grid> {
        let labels = pairs.columns.iter().flat_map(|(column, values)| {
            values.iter().enumerate().map(|(at, value)| Label {
                column: column.clone(),
                value: value.clone(),
                span: (at == 0).then_some(values.len()),
            })
        });
        let values = labels.collect();
        (pairs.columns.len() > 1).then_some(Grid { pairs, values })
    }

    /// The values along the bottom, which are those of every column but the last.
    fn across(&self) -> &[Label] {
        &self.values[..self.pairs.states.last().map_or(0, Vec::len)]
    }

    fn legend(&self) -> Vec<(CellStyle, usize)> {
        let count =
            |state| self.pairs.states.iter().flatten().filter(|&each| each == state).count();
        STATES.iter().map(|state| (style(state), count(state))).collect()
    }
}

//! How a table writes numbers and dates. One cell `1,5` shows that `1,234` in another is a
//! fraction.

use itertools::Itertools;

use super::dates::{self, DayOrder};
use super::numbers::{self, DecimalMark};

/// What other cells show of how the table writes numbers and dates.
#[derive(Clone, Copy, Default)]
pub(super) struct Conventions {
    pub decimal_mark: Option<DecimalMark>,
    pub day_order: Option<DayOrder>,
    /// The decimal mark for `returns`, whose JSON has a point in any table.
    pub result_mark: Option<DecimalMark>,
    pub has_numeric_results: bool,
}

/// The ways of writing numbers and dates that a table's cells have shown so far.
#[derive(Default)]
pub(super) struct Shown {
    marks: Vec<DecimalMark>,
    orders: Vec<DayOrder>,
    result_marks: Vec<DecimalMark>,
    has_numeric_results: bool,
}

impl Shown {
    pub fn note_result(&mut self, text: &str) {
        self.has_numeric_results |= numbers::is_quantity(text);
        if text.contains('.') {
            // It may be JSON, which says nothing of how the inputs are written.
            let new = numbers::shown_mark(text).filter(|mark| !self.result_marks.contains(mark));
            self.result_marks.extend(new);
        } else {
            self.note_number(text);
        }
    }

    pub fn note_number(&mut self, text: &str) {
        let mark = text.contains(['.', ',']).then(|| numbers::shown_mark(text.trim())).flatten();
        let new = mark.filter(|mark| !self.marks.contains(mark));
        self.marks.extend(new);
    }

    pub fn note_date(&mut self, text: &str) {
        let new = dates::shown_order(text).filter(|order| !self.orders.contains(order));
        self.orders.extend(new);
    }

    /// A convention counts where some cell shows it and none shows another.
    pub fn conventions(self) -> Conventions {
        let all_marks = self.marks.iter().chain(&self.result_marks);
        Conventions {
            result_mark: all_marks.copied().all_equal_value().ok(),
            has_numeric_results: self.has_numeric_results,
            decimal_mark: self.marks.into_iter().exactly_one().ok(),
            day_order: self.orders.into_iter().exactly_one().ok(),
        }
    }
}

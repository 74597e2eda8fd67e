//! Which of the two searches to ask first.

use crate::expr::{Cond, Num, Operator, Part, Test, Walk};

/// The linear encoding stays small up to this many comparisons, and this many places where a
/// number bends or jumps.
const MOST_COMPARISONS: usize = 40;
const MOST_BENDS: usize = 6;

/// With more tests of definitions than this, a question is one of logic, as a schema's `oneOf` is.
const MOST_FITS: usize = 60;

/// What some expressions are made of.
#[derive(Default, Clone, Copy)]
pub(super) struct Difficulty {
    comparisons: usize,
    bends: usize,
    fits: usize,
    /// Of two columns, or a division by one.
    has_product: bool,
}

impl Difficulty {
    pub fn of<'a>(expressions: impl IntoIterator<Item = &'a (impl Walk + 'a)>) -> Difficulty {
        let mut found = Difficulty::default();
        for expression in expressions {
            expression.walk(&mut |part| match part {
                Part::Cond(Cond::Compare(..)) => found.comparisons += 1,
                // The linear encoding would write it out in each of its uses.
                Part::Cond(Cond::Shared(_)) | Part::Num(Num::Shared(_)) => {
                    found.bends += MOST_BENDS + 1
                }
                Part::Cond(Cond::Test(_, _, Test::Fits(..))) => found.fits += 1,
                Part::Num(Num::Round(..) | Num::Extreme(..) | Num::If(..)) => found.bends += 1,
                Part::Num(Num::Binary(operator, sides)) if !found.has_product => {
                    found.bends += usize::from(*operator == Operator::Remainder);
                    found.has_product =
                        varies(&sides[1]) && (*operator != Operator::Times || varies(&sides[0]));
                }
                _ => {}
            });
        }
        found
    }

    /// Whether it is mostly logic. Narrowing settles that sooner, and where it cannot, a long linear
    /// search would end without a proof too.
    pub fn is_logic(self) -> bool {
        self.fits > MOST_FITS
    }

    /// Whether the linear search is likely to settle it at once.
    pub fn is_plain(self) -> bool {
        !self.has_product && self.bends <= MOST_BENDS && self.comparisons <= MOST_COMPARISONS
    }
}

fn varies(number: &Num) -> bool {
    number.has_part(|part| matches!(part, Part::Num(Num::Column(..) | Num::If(..))))
}

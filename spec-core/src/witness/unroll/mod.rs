//! Answers questions about lists and the calendar, by turning them into plain ones.
//!
//! A list with room for three items becomes a length and three sets of variables, so that
//! `sum(xs) > 9` is `(if len > 0 then x0 else 0) + (if len > 1 then x1 else 0) + … > 9`. A date
//! gets a year, a month and a day beside it. The searches then see only columns and arithmetic.
//!
//! Most questions have an answer among short lists. Where there is none, the lists get more room.

mod calendar;
mod expand;
mod extent;
mod lists;
mod variables;

use std::collections::BTreeMap;

use super::answer::{Answer, Want};
use super::budget::GaveUp;
use super::mentions;
use super::spaces::Spaces;
use crate::expr::{ColumnId, Cond, Edit, Num, Part, Test, Walk};
use crate::judge::is_usable;
use crate::model::{Pick, Pins};
use expand::Expander;
use lists::{Middle, Room};
use variables::Variables;

/// The items that a list has room for at first, and then.
const SHORT: usize = 3;
const MEDIUM: usize = 8;

/// Lists that end here are searched whole in the end.
const MOST_SEARCHED_WHOLE: usize = 20;

/// The most items that get variables of their own.
const LONG: usize = 128;

/// The most items of a list that repeats one, unless it is known to need more.
const MOST_REPEATED: usize = 1_000;

/// Answers a plain question about other columns than the model's.
pub(super) type Solve<'s> = &'s dyn for<'a> Fn(Spaces<'a>, &[&'a Cond], Want<'a, '_>) -> Answer;

/// Whether the searches can take this part as it is.
pub(super) fn is_plain(part: Part) -> bool {
    !matches!(part, Part::Access(_) | Part::Num(Num::Calendar(..)))
}

pub(super) struct Unrolling<'a, 'w> {
    pub spaces: &'a Spaces<'a>,
    pub conditions: &'w [&'a Cond],
    pub fixed: &'a Pins,
    pub want: Want<'a, 'w>,
    pub solve: Solve<'w>,
}

/// What an attempt that settles nothing has learnt.
#[derive(Default)]
struct Unsettled {
    /// The most items of a list that had too little room.
    allowed: usize,
    /// The length of the longest list in a point that was no real answer.
    needed: usize,
    /// The search gave up.
    is_hard: bool,
}

/// An attempt stops the search with an answer, or lets it go on.
type Attempt = std::ops::ControlFlow<Option<Pins>, Unsettled>;

impl Unrolling<'_, '_> {
    pub fn answer(&self) -> Answer {
        self.attempts().break_value().ok_or(GaveUp)
    }

    fn attempts(&self) -> Attempt {
        let apart = |heads| self.attempt(Room { heads, middle: Middle::None }, self.fixed);
        let alike =
            |most| self.attempt(Room { heads: SHORT, middle: Middle::Alike { most } }, self.fixed);
        let Unsettled { allowed, is_hard, .. } = apart(SHORT)?;
        if (1..=MEDIUM).contains(&allowed) {
            apart(MEDIUM)?;
        }
        if allowed > MEDIUM && is_hard {
            // What is too hard for short lists is not proved for all, nor found among many items.
            alike(MOST_REPEATED)?;
        } else if allowed > 0 && !is_hard {
            let room = Room { heads: 1, middle: Middle::Any { samples: self.count_every() } };
            let Unsettled { needed, .. } = self.attempt(room, self.fixed)?;
            if allowed > MEDIUM {
                alike(if needed > 0 { 2 * needed + MEDIUM } else { MOST_REPEATED })?;
                let is_complete = allowed <= MOST_SEARCHED_WHOLE;
                apart(if is_complete { allowed } else { (needed + SHORT).clamp(MEDIUM, LONG) })?;
            }
        }
        self.with_wanted_lists()
    }

    /// What is made up may miss a limit that variables cannot say, such as a `not`.
    fn with_wanted_lists(&self) -> Attempt {
        let opened = Expander::opened(self.conditions.iter().copied());
        let mut fixed: Pins = opened.into_iter().map(|id| (id, (self.want)(id).clone())).collect();
        fixed.extend(self.fixed.clone());
        if fixed.len() > self.fixed.len()
            && let found @ Attempt::Break(Some(_)) =
                self.attempt(Room { heads: 0, middle: Middle::None }, &fixed)
        {
            return found;
        }
        Attempt::Continue(Unsettled::default())
    }

    /// How many different things the question asks of every item, or of any.
    fn count_every(&self) -> usize {
        let mut different = Vec::new();
        for condition in self.conditions {
            condition.walk(&mut |part| {
                let asked = match part {
                    Part::Cond(Cond::Every(fold)) => &fold.body,
                    Part::Cond(
                        cond @ (Cond::Test(.., Test::Contains(_))
                        | Cond::TestInside(.., Test::Contains(_))),
                    ) => cond,
                    _ => return,
                };
                if !different.contains(&asked) {
                    different.push(asked);
                }
            });
        }
        different.len()
    }

    fn attempt(&self, room: Room, fixed: &Pins) -> Attempt {
        let mut expander =
            Expander::new(self.spaces, self.conditions.iter().copied(), fixed, self.want, room);
        let mut conditions: Vec<Cond> =
            self.conditions.iter().map(|cond| Cond::edited(cond, &mut expander)).collect();
        let Some((mut variables, columns)) = expander.finish() else {
            return Attempt::Continue(Unsettled::default());
        };
        conditions.append(&mut variables.definitions);
        let answer = in_plain_model(&variables, &conditions, |spaces| {
            (self.solve)(spaces, &Vec::from_iter(&conditions), &|id| variables.wanted(id))
        });
        let mut unsettled =
            Unsettled { allowed: variables.most_cut_off, needed: 0, is_hard: answer.is_err() };
        match answer {
            Ok(None) if variables.is_complete && unsettled.allowed == 0 => {
                return Attempt::Break(None);
            }
            Ok(Some(point)) if matches!(room.middle, Middle::Any { .. }) => {
                unsettled.needed = variables.longest_list(&point);
            }
            Ok(Some(point)) => {
                if let Some(pins) = self.checked(&variables, &columns, &point, fixed) {
                    return Attempt::Break(Some(pins));
                }
            }
            _ => {}
        }
        Attempt::Continue(unsettled)
    }

    /// The real values of a point, if they are valid and meet the conditions.
    fn checked(
        &self,
        variables: &Variables,
        columns: &BTreeMap<ColumnId, ColumnId>,
        point: &Pins,
        fixed: &Pins,
    ) -> Option<Pins> {
        let (model, mut pins) = (self.spaces.model, fixed.clone());
        for (&id, &variable) in columns {
            let pick = variables.assemble(variable, point)?;
            if let Pick::Value(value) = &pick
                && !value.is_scalar()
            {
                let field = &model.column(id).field;
                is_usable(field, value).then_some(())?;
            }
            pins.insert(id, pick);
        }
        let cells = model.cells(&pins);
        self.conditions.iter().all(|cond| cond.holds(&cells)).then_some(pins)
    }
}

/// Hands `work` the number as plain arithmetic over short lists.
pub(super) fn with_plain_number<T>(
    spaces: &Spaces,
    number: &Num,
    work: impl FnOnce(Spaces, &Num) -> Option<T>,
) -> Option<T> {
    let (fixed, room) = (Pins::new(), Room { heads: SHORT, middle: Middle::Alike { most: LONG } });
    let want = |id: ColumnId| spaces.values[id.0].ordinary();
    let mut expander = Expander::new(spaces, [number].into_iter(), &fixed, &want, room);
    let number = number.edited(&mut expander);
    in_plain_model(&expander.finish()?.0, &[], |spaces| work(spaces, &number))
}

/// The numbers that a column is compared with come from the spec alone. Those of a question would
/// make its steps finer with each halving.
fn in_plain_model<T>(
    variables: &Variables,
    conditions: &[Cond],
    work: impl FnOnce(Spaces) -> T,
) -> T {
    let (model, values, mut mentions) = variables.to_model();
    let asked = mentions::collect_from(&model, &values, conditions.iter().map(Part::Cond));
    mentions.iter_mut().zip(asked).for_each(|(own, asked)| own.values.extend(asked.values));
    work(Spaces::with_mentions(&model, &values, mentions))
}

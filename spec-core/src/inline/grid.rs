//! The values that some columns can have together, as rows to ask the user's code about.

use indexmap::{IndexMap, IndexSet};

use crate::cover::Row;
use crate::error::Error;
use crate::expr::{ColumnId, Cond, Test, Type};
use crate::logic::Index;
use crate::model::{Condition, Model, Pick};
use crate::plan::picks_of;
use crate::random::Random;
use crate::suite::{Case, Suite};
use crate::value::Value;

/// The first pick of every column.
const ABSENT: Index = 0;

/// Asks whether a filter allows each of some rows.
#[derive(Debug)]
pub struct Question<'a> {
    /// The filter's position.
    pub filter: usize,
    /// The names of its columns.
    pub columns: Vec<&'a str>,
    /// The values of each column.
    pub values: Vec<IndexSet<Value>>,
    /// Each has a position among the values of each column, or none where that is absent.
    pub rows: Vec<Vec<Option<usize>>>,
    /// The rows that are invalid, and that the user's code may not be ready for.
    pub invalid: Vec<usize>,
}

impl Question<'_> {
    /// Each row as an object.
    pub fn inputs(&self) -> impl Iterator<Item = Value> {
        self.rows.iter().map(|row| {
            let cells = self.columns.iter().zip(&self.values).zip(row);
            cells.filter_map(|((&name, own), &at)| Some((name, own[at?].clone()))).collect()
        })
    }
}

/// Says of each row whether it is allowed.
pub type Ask<'a> = &'a mut dyn FnMut(&Question) -> Result<Vec<bool>, Error>;

/// The top-level columns that a filter reads. A row has a pick for each, and for each field within.
pub(super) struct FilterGrid<'m> {
    model: &'m Model,
    roots: Vec<ColumnId>,
    columns: Vec<Column>,
}

struct Column {
    id: ColumnId,
    /// The position in a row of the object around it.
    parent: Option<usize>,
    picks: IndexSet<Pick>,
    /// The picks that it may have where the object around it is there.
    valid: Vec<Index>,
    invalid: Vec<Index>,
}

impl Column {
    fn add(&mut self, pick: &Pick, is_valid: bool) {
        let index = self.picks.insert_full(pick.clone()).0 as Index;
        let list = if is_valid { &mut self.valid } else { &mut self.invalid };
        if !list.contains(&index) {
            list.push(index);
        }
    }

    fn pick(&self, index: Index) -> &Pick {
        &self.picks[usize::from(index)]
    }

    /// Says that the column has one of these picks.
    fn has(&self, indices: &[Index]) -> Cond {
        let (mut ways, mut values) = (Vec::new(), Vec::new());
        for &index in indices {
            match self.pick(index) {
                Pick::Absent => ways.push(Cond::test(self.id, Test::Present).negated()),
                Pick::Opened | Pick::Derived => ways.push(Cond::test(self.id, Test::IsObject)),
                Pick::Value(Value::Null) => ways.push(Cond::test(self.id, Test::IsNull)),
                Pick::Value(value) => values.push(value.clone()),
            }
        }
        if !values.is_empty() {
            ways.push(Cond::test(self.id, Test::OneOf(values, Type::Mixed)).surely());
        }
        Cond::Any(ways)
    }
}

impl<'m> FilterGrid<'m> {
    /// The columns' own values, with any others that `suite` gives them, such as the boundaries of
    /// a rule. A telling value is in its own case's row, and in no other.
    pub fn new(suite: &'m Suite, roots: &[ColumnId]) -> FilterGrid<'m> {
        let model = &*suite.model;
        let is_within = |&id: &ColumnId| model.lineage(id).any(|id| roots.contains(&id));
        let ids: Vec<ColumnId> = model.ids().filter(is_within).collect();
        let mut columns = Vec::new();
        for &id in &ids {
            let own = model.column(id);
            let parent = own.parent.and_then(|parent| ids.binary_search(&parent).ok());
            let picks = IndexSet::from([Pick::Absent]);
            let mut column = Column { id, parent, picks, valid: Vec::new(), invalid: Vec::new() };
            let may_lapse = own.field.optional == Some(true) || own.when.is_some();
            for pick in suite.values[id.0].valid.keys() {
                if *pick != Pick::Absent || may_lapse {
                    column.add(pick, true);
                }
            }
            columns.push(column);
        }
        for case in suite.cases() {
            let picks = picks_of(model, case.inputs());
            for column in &mut columns {
                let is_valid = !case.invalid_columns.contains(&column.id);
                if case.telling_columns.contains(&column.id) {
                    column.picks.insert(picks[column.id.0].clone());
                } else if picks[column.id.0] != Pick::Absent || !is_valid {
                    column.add(&picks[column.id.0], is_valid);
                }
            }
        }
        FilterGrid { model, roots: roots.to_vec(), columns }
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The row of a case of the suite that the grid was made from.
    pub fn row_of(&self, case: &Case) -> Row {
        let picks = picks_of(self.model, case.inputs());
        let index = |column: &Column| column.picks.get_index_of(&picks[column.id.0]).unwrap_or(0);
        self.columns.iter().map(|column| index(column) as Index).collect()
    }

    /// Every row with at most one invalid value, unless there are more than `most`.
    pub fn all_rows(&self, most: usize) -> Option<Vec<Row>> {
        let mut rows: Vec<(Row, bool)> = vec![(Row::new(), true)];
        for column in &self.columns {
            let mut longer = Vec::new();
            for (row, is_valid) in &rows {
                let mut add =
                    |index, is_valid| longer.push(([row, &[index][..]].concat(), is_valid));
                if self.is_shut_out(column, row) {
                    add(ABSENT, *is_valid);
                } else {
                    column.valid.iter().for_each(|&index| add(index, *is_valid));
                    column.invalid.iter().filter(|_| *is_valid).for_each(|&it| add(it, false));
                }
                if longer.len() > most {
                    return None;
                }
            }
            rows = longer;
        }
        Some(rows.into_iter().map(|(row, _)| row).collect())
    }

    /// A row of valid values, which has those that are `wanted` and random ones elsewhere.
    pub fn random_row(&self, wanted: impl Fn(usize) -> Option<Index>, random: &mut Random) -> Row {
        let mut row = Row::new();
        for (at, column) in self.columns.iter().enumerate() {
            row.push(match wanted(at).filter(|index| column.valid.contains(index)) {
                _ if self.is_shut_out(column, &row) || column.valid.is_empty() => ABSENT,
                Some(index) => index,
                None => column.valid[random.below(column.valid.len())],
            });
        }
        row
    }

    /// Whether the cell is one that combines with others, as a telling value does not.
    pub fn combines(&self, (at, index): (usize, Index)) -> bool {
        index == ABSENT || self.columns[at].valid.contains(&index)
    }

    /// Whether the object around the column is not there.
    fn is_shut_out(&self, column: &Column, row: &[Index]) -> bool {
        column.parent.is_some_and(|at| *self.columns[at].pick(row[at]) != Pick::Opened)
    }

    /// Whether one of the conditions reads only these columns, and is false of the row.
    fn breaks<'c>(&self, mut conditions: impl Iterator<Item = &'c Condition>, row: &Row) -> bool {
        let is_own = |id: &ColumnId| self.columns.iter().any(|column| column.id == *id);
        conditions.any(|condition| {
            condition.columns.iter().all(is_own) && {
                let mut cells = vec![None; self.model.columns.len()];
                for (column, &index) in self.columns.iter().zip(row) {
                    cells[column.id.0] = column.pick(index).cell();
                }
                condition.cond.is_broken(&cells)
            }
        })
    }

    pub fn is_valid(&self, row: &Row) -> bool {
        let is_invalid = |(column, index): (&Column, &Index)| {
            column.invalid.contains(index) && !self.is_shut_out(column, row)
        };
        let rules = self.model.rules.iter().map(|rule| &rule.require);
        !self.columns.iter().zip(row).any(is_invalid) && !self.breaks(rules, row)
    }

    /// Keeps the rows that the filter allows. It is not asked about those that `constraints` rule
    /// out, so `b != 0` can guard a filter that divides by `b`.
    pub fn allowed(
        &self,
        mut rows: Vec<Row>,
        (filter, constraints): (usize, &[Condition]),
        ask: Ask,
    ) -> Result<Vec<Row>, Error> {
        rows.retain(|row| !self.is_valid(row) || !self.breaks(constraints.iter(), row));
        if rows.is_empty() {
            return Ok(rows);
        }
        let mut answers = ask(&self.question(filter, &rows))?.into_iter();
        rows.retain(|_| answers.next() == Some(true));
        Ok(rows)
    }

    fn question(&self, filter: usize, rows: &[Row]) -> Question<'m> {
        let mut values = vec![IndexSet::new(); self.roots.len()];
        let mut positions = |row: &Row| {
            let each = self.roots.iter().zip(&mut values);
            each.map(|(&id, own)| Some(own.insert_full(self.value(id, row)?).0)).collect()
        };
        Question {
            filter,
            columns: self.roots.iter().map(|&id| &*self.model.column(id).path).collect(),
            invalid: (0..rows.len()).filter(|&at| !self.is_valid(&rows[at])).collect(),
            rows: rows.iter().map(&mut positions).collect(),
            values,
        }
    }

    fn value(&self, id: ColumnId, row: &Row) -> Option<Value> {
        let at = self.columns.binary_search_by_key(&id, |column| column.id).ok()?;
        let field = |&child: &ColumnId| {
            Some((self.model.column(child).field.name.clone(), self.value(child, row)?))
        };
        match self.columns[at].pick(row[at]) {
            Pick::Opened => Some(Value::Object(
                self.model.column(id).children.iter().filter_map(field).collect(),
            )),
            pick => pick.cell().cloned(),
        }
    }

    /// Names some cells of a row, for a message.
    pub fn describe(&self, cells: &[(usize, Index)]) -> String {
        let describe = |&(at, index): &(usize, Index)| {
            let column = &self.columns[at];
            format!("{} {}", self.model.column(column.id).path, column.pick(index).brief())
        };
        cells.iter().map(describe).collect::<Vec<_>>().join(" with ")
    }

    /// The constraint that holds of these rows and of nothing else.
    pub fn only(&self, mut rows: Vec<Row>, name: &str) -> Condition {
        rows.sort_unstable();
        rows.dedup();
        Condition {
            cond: ends_in(&self.columns, &rows.iter().map(Vec::as_slice).collect::<Vec<_>>()),
            columns: self.columns.iter().map(|column| column.id).collect(),
            text: name.to_owned(),
            span: Default::default(),
        }
    }
}

/// Says that the columns have one of the sorted `tails`. Values that allow the same tails after
/// them share one branch, so the condition is about as large as the logic behind the rows.
fn ends_in(columns: &[Column], tails: &[&[Index]]) -> Cond {
    let Some((first, rest)) = columns.split_first() else {
        return Cond::Constant(Some(!tails.is_empty()));
    };
    let mut branches: IndexMap<Vec<&[Index]>, Vec<Index>> = IndexMap::new();
    for same in tails.chunk_by(|a, b| a[0] == b[0]) {
        branches.entry(same.iter().map(|tail| &tail[1..]).collect()).or_default().push(same[0][0]);
    }
    let branch = |(tails, heads): (&Vec<&[Index]>, &Vec<Index>)| {
        Cond::All(vec![first.has(heads), ends_in(rest, tails)])
    };
    Cond::Any(branches.iter().map(branch).collect())
}

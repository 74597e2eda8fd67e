//! Turns conditions on values into gates on their indices.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::expr::{ColumnId, Cond, Walk};
use crate::logic::{Circuit, Gate};
use crate::model::Pick;
use crate::value::Value;

/// The evaluations and branches that one problem may take to build.
const BUDGET: usize = 6_000_000;

pub(super) struct Lowering<'a> {
    pub lists: &'a [IndexSet<Pick>],
    pub circuit: &'a mut Circuit,
    /// Scratch space for evaluating.
    pub cells: Vec<Option<&'a Value>>,
    budget: usize,
    /// The gates of shared conditions, by their address and by what is asked of them.
    shared: FxHashMap<(usize, bool, bool), Gate>,
}

impl<'a> Lowering<'a> {
    pub fn new(lists: &'a [IndexSet<Pick>], circuit: &'a mut Circuit) -> Self {
        Lowering {
            lists,
            circuit,
            cells: vec![None; lists.len()],
            budget: BUDGET,
            shared: FxHashMap::default(),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(steps)?;
        Some(())
    }

    /// The gate for the condition being `truth`, or else unknown if `is_lenient`.
    /// There is none once the budget is spent.
    pub fn cond(&mut self, cond: &Cond, truth: bool, is_lenient: bool) -> Option<Gate> {
        let suits = |result: Option<bool>| {
            Gate::constant(result.map_or(is_lenient, |result| result == truth))
        };
        Some(match cond {
            Cond::Constant(result) => suits(*result),
            Cond::Not(inner) => self.cond(inner, !truth, is_lenient)?,
            // Unknown is false here, so it suits just where false is asked for.
            Cond::Surely(inner) => self.cond(inner, truth, !truth)?,
            Cond::All(parts) | Cond::Any(parts) => {
                let gates = parts.iter().map(|part| self.cond(part, truth, is_lenient));
                let gates: Vec<Gate> = gates.collect::<Option<_>>()?;
                if matches!(cond, Cond::All(_)) == truth {
                    self.circuit.and(gates)
                } else {
                    self.circuit.or(gates)
                }
            }
            Cond::Compare(_, relation, sides) => self.comparison(*relation, sides, suits)?,
            Cond::Test(_, id, test) => {
                let branches = self.lists[id.0].iter().map(|pick| suits(test.eval(pick.cell())));
                self.circuit.switch(id.0, branches.collect())
            }
            Cond::Relate(_, _, ids, _) if ids[0] != ids[1] => {
                let table = self.tabulate(ids, |cells| suits(cond.eval(cells)))?;
                self.select(ids, table)
            }
            Cond::Relate(..) | Cond::TestInside(..) | Cond::RelateInside(..) | Cond::Every(_) => {
                let ids = Vec::from_iter(cond.columns());
                let table = self.tabulate(&ids, |cells| suits(cond.eval(cells)))?;
                self.select(&ids, table)
            }
            Cond::Shared(shared) => {
                let key = (shared.address(), truth, is_lenient);
                let known = self.shared.get(&key).copied();
                let gate = known.or_else(|| self.cond(shared, truth, is_lenient))?;
                *self.shared.entry(key).or_insert(gate)
            }
        })
    }

    /// The result for each combination of the columns' values, the last changing fastest.
    fn tabulate<T>(
        &mut self,
        ids: &[ColumnId],
        eval: impl Fn(&[Option<&Value>]) -> T,
    ) -> Option<Vec<T>> {
        let lists = self.lists;
        let count =
            ids.iter().try_fold(1_usize, |count, id| count.checked_mul(lists[id.0].len()))?;
        self.spend(count)?;
        let row = |mut number: usize| {
            for id in ids.iter().rev() {
                let list = &lists[id.0];
                self.cells[id.0] = list[number % list.len()].cell();
                number /= list.len();
            }
            eval(&self.cells)
        };
        Some((0..count).map(row).collect())
    }

    /// The gate that goes on to the table's entry for the columns' values.
    fn select(&mut self, ids: &[ColumnId], mut table: Vec<Gate>) -> Gate {
        for id in ids.iter().rev() {
            let rows = table.chunks(self.lists[id.0].len());
            table = rows.map(|branches| self.circuit.switch(id.0, branches.to_vec())).collect();
        }
        table[0]
    }
}

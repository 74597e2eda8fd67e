//! Answers which partial rows can be completed, one independent part at a time.
//!
//! A part is compiled to a decision diagram, which answers in about a step a column. Where the
//! diagram would be too large, the part goes to the SAT solver.

use std::sync::Arc;

use super::compile::compile;
use super::diagram::{Diagram, Trail};
use super::parts::{self, Part};
use super::{ANY_OWED, Circuit, Domain, Gate, Index, OPEN, OutOfBudget, Sat};
/// What a SAT propagation, or evaluating a constraint, costs in steps.
const SAT_STEPS: u64 = 16;
/// The steps of all SAT calls together after which the solver gives up: a minute or two.
const SAT_BUDGET: u64 = 50_000_000_000;
/// What compiling an edge costs, in steps.
const COMPILE_STEPS: u64 = 4;

struct Compiled {
    domains: Vec<Domain>,
    parts: Vec<(Part, Option<Diagram>)>,
    part_of: Vec<Option<usize>>,
    /// For each column and for the end, the values in the constrained columns before it.
    first_bits: Vec<usize>,
}

/// A *pattern* is a row whose cells may be [`OPEN`] or [`ANY_OWED`].
pub(crate) struct Solver<'a> {
    circuit: &'a Circuit,
    compiled: Arc<Compiled>,
    /// One for each part, made when first needed.
    sats: Vec<Option<Box<Sat>>>,
    sat_steps: u64,
    trail: Trail,
    scratch: Vec<Index>,
}

impl<'a> Solver<'a> {
    pub fn new(circuit: &'a Circuit, constraints: &[Gate], domains: Vec<Domain>) -> Self {
        Self::with_diagrams(circuit, constraints, domains, true)
    }

    /// Without diagrams, tests reach the SAT solver with problems small enough for brute force.
    pub(super) fn with_diagrams(
        circuit: &'a Circuit,
        constraints: &[Gate],
        domains: Vec<Domain>,
        diagrams: bool,
    ) -> Self {
        let mut part_of = vec![None; domains.len()];
        let mut parts = Vec::new();
        let mut steps = 0;
        for part in parts::split(circuit, constraints, domains.len()) {
            for &column in &part.columns {
                part_of[column] = Some(parts.len());
            }
            let (diagram, work) =
                if diagrams { compile(circuit, &part, &domains) } else { (None, 0) };
            steps += work as u64 * COMPILE_STEPS;
            parts.push((part, diagram));
        }
        let mut first_bits = vec![0];
        for (column, domain) in domains.iter().enumerate() {
            first_bits
                .push(first_bits[column] + part_of[column].map_or(0, |_| usize::from(domain.size)));
        }
        let mut solver =
            Self::over(circuit, Arc::new(Compiled { domains, parts, part_of, first_bits }));
        solver.trail.steps = steps;
        solver
    }

    /// Makes solvers on any thread. Their answers do not depend on what this one was asked.
    pub fn forks(&self) -> impl Fn() -> Solver<'a> + Sync {
        let (circuit, compiled) = (self.circuit, &self.compiled);
        move || Self::over(circuit, Arc::clone(compiled))
    }

    fn over(circuit: &'a Circuit, compiled: Arc<Compiled>) -> Self {
        let sats = compiled.parts.iter().map(|_| None).collect();
        let scratch = vec![0; compiled.domains.len()];
        Solver { circuit, compiled, sats, sat_steps: 0, trail: Trail::default(), scratch }
    }

    pub fn domains(&self) -> &[Domain] {
        &self.compiled.domains
    }

    pub fn parts(&self) -> usize {
        self.compiled.parts.len()
    }

    /// `None` for a column that no constraint reads.
    pub fn part_of(&self, column: usize) -> Option<usize> {
        self.compiled.part_of[column]
    }

    pub fn columns(&self, part: usize) -> &[usize] {
        &self.compiled.parts[part].0.columns
    }

    pub(super) fn diagram(&self, part: usize) -> Option<&Diagram> {
        self.compiled.parts[part].1.as_ref()
    }

    pub(super) fn first_bit(&self, column: usize) -> usize {
        self.compiled.first_bits[column]
    }

    /// The values that the open cells of `pattern` cannot take, if the part has a diagram.
    pub(super) fn refusals(&mut self, part: usize, pattern: &[Index]) -> Vec<(usize, Index)> {
        let Compiled { domains, parts, .. } = &*self.compiled;
        let (Part { columns, .. }, Some(diagram)) = &parts[part] else { return Vec::new() };
        diagram.refusals(columns, domains, pattern, &mut self.trail)
    }

    /// The work done since this was last asked.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.trail.steps)
    }

    /// Whether a row with a value in each of the part's columns satisfies it.
    pub fn holds(&mut self, part: usize, row: &[Index]) -> bool {
        let (Part { columns, constraints }, diagram) = &self.compiled.parts[part];
        if let Some(diagram) = diagram {
            self.trail.steps += columns.len() as u64;
            return diagram.holds(row);
        }
        self.trail.steps += SAT_STEPS * constraints.len() as u64;
        constraints.iter().all(|&gate| self.circuit.holds(gate, row))
    }

    /// Whether any row satisfies every part.
    pub fn is_satisfiable(&mut self) -> Result<bool, OutOfBudget> {
        let pattern = vec![OPEN; self.scratch.len()];
        for part in 0..self.parts() {
            if !self.allows(part, &pattern)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn allows(&mut self, part: usize, pattern: &[Index]) -> Result<bool, OutOfBudget> {
        let Compiled { domains, parts, .. } = &*self.compiled;
        match &parts[part].1 {
            Some(diagram) => {
                Ok(diagram.find_path(domains, pattern, &mut self.scratch, &mut self.trail))
            }
            None => self.ask_sat(part, pattern, Vec::new()),
        }
    }

    /// Changes the part's cells of `row` to fit `pattern` and the constraints, keeping its owed
    /// values where that is easy. Leaves it alone and returns `false` if nothing fits.
    pub fn complete(
        &mut self,
        part: usize,
        pattern: &[Index],
        row: &mut [Index],
    ) -> Result<bool, OutOfBudget> {
        let Compiled { domains, parts, .. } = &*self.compiled;
        let (Part { columns, .. }, diagram) = &parts[part];
        let Some(diagram) = diagram else {
            return self.complete_by_sat(part, pattern, row);
        };
        if !diagram.find_path(domains, pattern, row, &mut self.trail) {
            return Ok(false);
        }
        for &column in columns {
            row[column] = match pattern[column] {
                OPEN if row[column] < domains[column].size => row[column],
                ANY_OWED if row[column] < domains[column].owed => row[column],
                OPEN | ANY_OWED => 0,
                value => value,
            };
        }
        Ok(true)
    }

    fn complete_by_sat(
        &mut self,
        part: usize,
        pattern: &[Index],
        row: &mut [Index],
    ) -> Result<bool, OutOfBudget> {
        let kept = |&&column: &&usize| {
            pattern[column] >= ANY_OWED && row[column] < self.domains()[column].owed
        };
        let wishes = self.columns(part).iter().filter(kept).map(|&column| (column, row[column]));
        let found = self.ask_sat(part, pattern, wishes.collect())?;
        if let (true, Some(sat)) = (found, &self.sats[part]) {
            for &column in self.columns(part) {
                row[column] = sat.value(column);
            }
        }
        Ok(found)
    }

    fn ask_sat(
        &mut self,
        part: usize,
        pattern: &[Index],
        wishes: Vec<(usize, Index)>,
    ) -> Result<bool, OutOfBudget> {
        let Compiled { domains, parts, part_of, .. } = &*self.compiled;
        let Part { columns, constraints } = &parts[part].0;
        let sat = self.sats[part].get_or_insert_with(|| {
            let mut sat = Box::<Sat>::default();
            for (domain, &owner) in domains.iter().zip(part_of) {
                sat.add_column(if owner == Some(part) { usize::from(domain.size) } else { 1 });
            }
            for &gate in constraints {
                sat.require(self.circuit, gate);
            }
            sat
        });
        let ranges = columns.iter().filter_map(|&column| match pattern[column] {
            OPEN => None,
            ANY_OWED => Some((column, 0..domains[column].owed)),
            value => Some((column, value..value + 1)),
        });
        let before = sat.propagations();
        let found = sat.solve_within(ranges, &wishes);
        let steps = SAT_STEPS * (sat.propagations() - before + columns.len() as u64);
        self.trail.steps += steps;
        self.sat_steps += steps;
        if self.sat_steps > SAT_BUDGET { Err(OutOfBudget) } else { found }
    }
}

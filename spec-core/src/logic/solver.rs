//! Answers which partial rows can be completed, one independent part at a time.
//!
//! A part is compiled to a decision diagram, which answers in about a step a column. Where the
//! diagram would be too large, the part becomes a formula of clauses.

use std::sync::Arc;

use super::compile::compile;
use super::diagram::{Diagram, Visits};
use super::parts::{self, Part};
use super::{ANY_OWED, Circuit, Domain, Formula, Gate, Index, Literal, OPEN, OutOfBudget};

/// What evaluating a constraint costs, in steps.
const GATE_STEPS: u64 = 16;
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
    /// One for each part without a diagram, made when first needed.
    formulas: Vec<Option<Box<Formula>>>,
    visits: Visits,
    scratch: Vec<Index>,
}

impl<'a> Solver<'a> {
    pub fn new(circuit: &'a Circuit, constraints: &[Gate], domains: Vec<Domain>) -> Self {
        Self::with_diagrams(circuit, constraints, domains, true)
    }

    /// Without diagrams, tests reach the formulas with problems small enough for brute force.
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
            let (diagram, work) = if diagrams && part.is_narrow {
                compile(circuit, &part, &domains)
            } else {
                (None, 0)
            };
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
        solver.visits.steps = steps;
        solver
    }

    /// Makes solvers on any thread. Their answers do not depend on what this one was asked.
    pub fn forks(&self) -> impl Fn() -> Solver<'a> + Sync {
        let (circuit, compiled) = (self.circuit, &self.compiled);
        move || Self::over(circuit, Arc::clone(compiled))
    }

    fn over(circuit: &'a Circuit, compiled: Arc<Compiled>) -> Self {
        let formulas = compiled.parts.iter().map(|_| None).collect();
        let scratch = vec![0; compiled.domains.len()];
        Solver { circuit, compiled, formulas, visits: Visits::default(), scratch }
    }

    /// All the constraints as one formula.
    pub fn formula(&self) -> Formula {
        let gates = self.compiled.parts.iter().flat_map(|(part, _)| &part.constraints);
        let sizes = self.domains().iter().map(|domain| usize::from(domain.size));
        Formula::new(self.circuit, &Vec::from_iter(gates.copied()), sizes)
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

    /// Whether every part has one.
    pub fn has_diagrams(&self) -> bool {
        self.compiled.parts.iter().all(|(_, diagram)| diagram.is_some())
    }

    pub(super) fn diagram(&self, part: usize) -> Option<&Diagram> {
        self.compiled.parts[part].1.as_ref()
    }

    pub(super) fn first_bit(&self, column: usize) -> usize {
        self.compiled.first_bits[column]
    }

    /// Values that the open cells of `pattern` cannot take: all of them, if the part has a diagram.
    pub(super) fn refusals(&mut self, part: usize, pattern: &[Index]) -> Vec<(usize, Index)> {
        let Compiled { domains, parts, .. } = &*self.compiled;
        if let (Part { columns, .. }, Some(diagram)) = &parts[part] {
            return diagram.refusals(columns, domains, pattern, &mut self.visits);
        }
        self.with_formula(part, pattern, |formula, columns, assumed| {
            formula.propagator.back_to(0);
            let is_possible = assumed.iter().all(|&literal| formula.propagator.assume(literal));
            let mut refusals = Vec::new();
            for &column in columns.iter().filter(|&&column| pattern[column] == OPEN) {
                let values = (0..).zip(formula.literals(column));
                let refused = values.filter(|it| !is_possible || formula.propagator.holds(!*it.1));
                refusals.extend(refused.map(|(value, _)| (column, value)));
            }
            refusals
        })
    }

    /// The work done since this was last asked.
    pub fn take_steps(&mut self) -> u64 {
        std::mem::take(&mut self.visits.steps)
    }

    /// Whether a row with a value in each of the part's columns satisfies it.
    pub fn holds(&mut self, part: usize, row: &[Index]) -> bool {
        let (Part { columns, constraints, .. }, diagram) = &self.compiled.parts[part];
        if let Some(diagram) = diagram {
            self.visits.steps += columns.len() as u64;
            return diagram.holds(row);
        }
        self.visits.steps += GATE_STEPS * constraints.len() as u64;
        constraints.iter().all(|&gate| self.circuit.holds(gate, row))
    }

    /// Whether it is plain that the part holds, whatever the row's open cells get.
    pub(super) fn surely_holds(&mut self, part: usize, row: &[Index]) -> bool {
        self.compiled.parts[part].0.constraints.iter().all(|&gate| {
            self.visits.steps += GATE_STEPS;
            self.circuit.is_surely(gate, true, row)
        })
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
                Ok(diagram.find_path(domains, pattern, &mut self.scratch, &mut self.visits))
            }
            None => self.with_formula(part, pattern, |formula, _, assumed| {
                formula.solve(assumed, 0, |_, _| None)
            }),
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
            return self.complete_by_formula(part, pattern, row);
        };
        if !diagram.find_path(domains, pattern, row, &mut self.visits) {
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

    fn complete_by_formula(
        &mut self,
        part: usize,
        pattern: &[Index],
        row: &mut [Index],
    ) -> Result<bool, OutOfBudget> {
        let compiled = Arc::clone(&self.compiled);
        self.with_formula(part, pattern, |formula, columns, assumed| {
            let kept = columns.iter().filter(|&&at| row[at] < compiled.domains[at].owed);
            let wishes: Vec<Literal> = kept.map(|&at| formula.literal(at, row[at])).collect();
            let is_found = formula.solve(assumed, wishes.len(), |_, turn| Some(wishes[turn]))?;
            for &column in columns.iter().filter(|_| is_found) {
                row[column] = formula.value(column, |literal| formula.propagator.holds(literal));
            }
            Ok(is_found)
        })
    }

    /// Hands `ask` the part's formula, its columns, and the literals that say the pattern.
    fn with_formula<T>(
        &mut self,
        part: usize,
        pattern: &[Index],
        ask: impl FnOnce(&mut Formula, &[usize], &[Literal]) -> T,
    ) -> T {
        let Compiled { domains, parts, part_of, .. } = &*self.compiled;
        let Part { columns, constraints, .. } = &parts[part].0;
        let formula = self.formulas[part].get_or_insert_with(|| {
            let size = |(domain, &owner): (&Domain, _)| {
                if owner == Some(part) { usize::from(domain.size) } else { 1 }
            };
            Box::new(Formula::new(self.circuit, constraints, domains.iter().zip(part_of).map(size)))
        });
        let mut assumed = Vec::new();
        for &column in columns {
            match pattern[column] {
                OPEN => {}
                ANY_OWED => {
                    let auxiliary = &formula.literals(column)[domains[column].owed.into()..];
                    assumed.extend(auxiliary.iter().map(|&literal| !literal));
                }
                value => assumed.push(formula.literal(column, value)),
            }
        }
        let answer = ask(formula, columns, &assumed);
        self.visits.steps += formula.take_steps() + columns.len() as u64;
        answer
    }
}

//! Decides whether gates can hold together, with a SAT solver.

use std::ops::Range;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, lbool};

use super::{Circuit, Gate, Index, Node};

/// The SAT solver gave up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct OutOfBudget;

/// The conflicts that one question may cost.
const CONFLICT_BUDGET: u32 = 200_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Answer {
    Yes,
    /// These of the assumed gates are enough to make it impossible.
    No(Vec<Gate>),
    OutOfBudget,
}

#[derive(Default)]
struct Budget {
    conflicts: u32,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        self.conflicts += u32::from(kind == ClauseKind::Learnt);
    }

    fn stop(&self) -> bool {
        self.conflicts > CONFLICT_BUDGET
    }
}

/// Gates are encoded when first used, so the circuit may grow between questions.
pub(crate) struct Sat {
    solver: Solver<Budget>,
    truth: Lit,
    /// For each column, one literal a value, of which exactly one holds.
    columns: Vec<Vec<Lit>>,
    gates: Vec<Option<Lit>>,
}

impl Default for Sat {
    fn default() -> Self {
        let mut solver = Solver::new(Default::default(), Budget::default());
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Sat { solver, truth, columns: Vec::new(), gates: Vec::new() }
    }
}

impl Sat {
    /// Declares the next column and returns its number.
    pub fn add_column(&mut self, size: usize) -> usize {
        let literals = if size == 2 {
            let second = self.fresh();
            vec![!second, second]
        } else {
            let literals: Vec<Lit> = (0..size).map(|_| self.fresh()).collect();
            self.clause(literals.clone());
            self.at_most_one(&literals);
            literals
        };
        self.columns.push(literals);
        self.columns.len() - 1
    }

    /// Makes the gate hold in every later answer.
    pub fn require(&mut self, circuit: &Circuit, gate: Gate) {
        let literal = self.literal(circuit, gate);
        self.clause(vec![literal]);
    }

    pub fn solve(&mut self, circuit: &Circuit, assumed: &[Gate]) -> Answer {
        let literals: Vec<Lit> = assumed.iter().map(|&g| self.literal(circuit, g)).collect();
        self.solver.cb_mut().conflicts = 0;
        let result = self.solver.solve_limited(&literals);
        if result == lbool::TRUE {
            Answer::Yes
        } else if result == lbool::FALSE {
            let core = self.solver.unsat_core();
            let blamed = assumed.iter().zip(&literals);
            let blamed = blamed.filter(|&(_, &literal)| core.contains(&!literal));
            Answer::No(blamed.map(|(&gate, _)| gate).collect())
        } else {
            Answer::OutOfBudget
        }
    }

    /// Whether the columns can keep within these ranges. A wish for a value is dropped if it
    /// stands in the way.
    pub(super) fn solve_within(
        &mut self,
        ranges: impl Iterator<Item = (usize, Range<Index>)>,
        wishes: &[(usize, Index)],
    ) -> Result<bool, OutOfBudget> {
        let mut assumed = Vec::new();
        for (column, range) in ranges {
            let literals = &self.columns[column];
            if range.len() == 1 {
                assumed.push(literals[usize::from(range.start)]);
            } else {
                let outside = (0..).zip(literals).filter(|(value, _)| !range.contains(value));
                assumed.extend(outside.map(|(_, &literal)| !literal));
            }
        }
        let required = assumed.len();
        assumed.extend(wishes.iter().map(|&(column, value)| self.columns[column][value as usize]));
        self.solver.cb_mut().conflicts = 0;
        loop {
            let result = self.solver.solve_limited(&assumed);
            if result == lbool::TRUE {
                return Ok(true);
            } else if result != lbool::FALSE {
                return Err(OutOfBudget);
            }
            let core = self.solver.unsat_core();
            match assumed[required..].iter().rposition(|&wish| core.contains(&!wish)) {
                Some(blamed) => assumed.remove(required + blamed),
                None => return Ok(false),
            };
        }
    }

    pub(super) fn propagations(&self) -> u64 {
        self.solver.num_propagations()
    }

    /// The column's value in the last `Yes`.
    pub fn value(&self, column: usize) -> Index {
        let chosen = |&literal: &Lit| self.solver.value_lit(literal) == lbool::TRUE;
        self.columns[column].iter().position(chosen).unwrap_or(0) as Index
    }

    fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    fn clause(&mut self, mut literals: Vec<Lit>) {
        self.solver.add_clause_reuse(&mut literals);
    }

    /// Pairwise for a few literals, else Sinz's sequential counter (CP 2005).
    fn at_most_one(&mut self, literals: &[Lit]) {
        if literals.len() <= 8 {
            for (at, &first) in literals.iter().enumerate() {
                for &second in &literals[at + 1..] {
                    self.clause(vec![!first, !second]);
                }
            }
            return;
        }
        let mut any_before = literals[0];
        for &literal in &literals[1..] {
            let any = self.fresh();
            self.clause(vec![!any_before, !literal]);
            self.clause(vec![!any_before, any]);
            self.clause(vec![!literal, any]);
            any_before = any;
        }
    }

    /// Tseitin's encoding, without recursion: a sum is as deep as it has columns.
    fn literal(&mut self, circuit: &Circuit, root: Gate) -> Lit {
        self.gates.resize(circuit.len(), None);
        let mut pending = vec![root];
        while let Some(&gate) = pending.last() {
            if self.gates[gate.position()].is_some() {
                pending.pop();
                continue;
            }
            let node = circuit.node(gate);
            let inputs = node.inputs();
            let encoded = inputs.iter().map(|input| self.gates[input.position()]);
            match encoded.collect::<Option<Vec<Lit>>>() {
                Some(inputs) => self.gates[gate.position()] = Some(self.define(node, inputs)),
                None => pending.extend(inputs),
            }
        }
        self.gates[root.position()].unwrap_or(self.truth)
    }

    fn define(&mut self, node: &Node, inputs: Vec<Lit>) -> Lit {
        match node {
            Node::Constant(true) => self.truth,
            Node::Constant(false) => !self.truth,
            Node::In { column, values } => {
                let column = &self.columns[*column];
                self.any(values.iter().map(|&v| column[usize::from(v)]).collect())
            }
            Node::Not(_) => !inputs[0],
            Node::And(_) => !self.any(inputs.into_iter().map(|input| !input).collect()),
            Node::Or(_) => self.any(inputs),
            Node::Switch { column, .. } => {
                let output = self.fresh();
                for (value, &branch) in inputs.iter().enumerate() {
                    let selected = self.columns[*column][value];
                    self.clause(vec![!selected, !branch, output]);
                    self.clause(vec![!selected, branch, !output]);
                }
                output
            }
        }
    }

    fn any(&mut self, mut inputs: Vec<Lit>) -> Lit {
        if let [only] = inputs[..] {
            return only;
        }
        let output = self.fresh();
        for &input in &inputs {
            self.clause(vec![!input, output]);
        }
        inputs.push(!output);
        self.clause(inputs);
        output
    }
}

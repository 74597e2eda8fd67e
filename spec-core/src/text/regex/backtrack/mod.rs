//! Decides the patterns that the automaton only approximates.
//!
//! It backtracks in the order of the ECMAScript specification, but never enters the same state
//! twice, so nested repeats cost polynomial time and not exponential.

mod run;

use std::ops::Range;

use super::{CharSet, Kind, Node};

#[derive(Debug, Clone, Copy)]
struct Counts {
    min: usize,
    max: usize,
    lazy: bool,
}

#[derive(Debug)]
enum Instruction {
    /// Takes a number of characters from a set.
    Run {
        set: CharSet,
        counts: Counts,
        backward: bool,
    },
    /// Goes on, and if that fails, goes to the address.
    Fork(usize),
    Jump(usize),
    Start,
    End,
    WordBoundary {
        negated: bool,
    },
    /// Matches what follows on its own, then goes to `after`.
    Look {
        negated: bool,
        after: usize,
    },
    /// Keeps the position in a register.
    Mark(usize),
    Clear(Range<usize>),
    /// Takes the text between the positions in this register and the next.
    Backreference {
        register: usize,
        backward: bool,
    },
    /// Starts a round or leaves. The register counts rounds; the next has the start of this one.
    Loop {
        register: usize,
        counts: Counts,
        after: usize,
    },
    EndRound {
        register: usize,
        counts: Counts,
        head: usize,
    },
    Accept,
}

#[derive(Debug)]
pub(super) struct Backtracker {
    code: Vec<Instruction>,
    /// The groups that backreferences read, in order. They own the first registers, two each.
    groups: Vec<usize>,
    registers: usize,
}

impl Backtracker {
    pub fn new(root: &Node) -> Self {
        let mut groups = root.numbers(|kind| match kind {
            Kind::Backreference(number) => Some(*number),
            _ => None,
        });
        groups.sort_unstable();
        groups.dedup();
        let mut this = Self { code: Vec::new(), registers: 2 * groups.len(), groups };
        this.compile(root, false);
        this.code.push(Instruction::Accept);
        this
    }

    fn register_of(&self, group: usize) -> Option<usize> {
        self.groups.binary_search(&group).ok().map(|index| 2 * index)
    }

    /// Leaves room for an instruction that needs an address not yet known.
    fn reserve(&mut self) -> usize {
        self.code.push(Instruction::Accept);
        self.code.len() - 1
    }

    fn compile(&mut self, node: &Node, backward: bool) {
        match node.kind {
            Kind::Set(ref set) => {
                let counts = Counts { min: 1, max: 1, lazy: false };
                self.code.push(Instruction::Run { set: set.clone(), counts, backward });
            }
            Kind::Start => self.code.push(Instruction::Start),
            Kind::End => self.code.push(Instruction::End),
            Kind::WordBoundary { negated } => self.code.push(Instruction::WordBoundary { negated }),
            Kind::Sequence(ref nodes) if backward => {
                nodes.iter().rev().for_each(|node| self.compile(node, backward));
            }
            Kind::Sequence(ref nodes) => nodes.iter().for_each(|node| self.compile(node, backward)),
            Kind::Choice(ref nodes) => {
                let Some((last, others)) = nodes.split_last() else { return };
                let mut exits = Vec::new();
                for node in others {
                    let fork = self.reserve();
                    self.compile(node, backward);
                    exits.push(self.reserve());
                    self.code[fork] = Instruction::Fork(self.code.len());
                }
                self.compile(last, backward);
                for exit in exits {
                    self.code[exit] = Instruction::Jump(self.code.len());
                }
            }
            Kind::Repeat { ref body, min, max, lazy } => {
                self.compile_repeat(body, Counts { min, max, lazy }, backward);
            }
            Kind::Look { ref body, behind, negated } => {
                let head = self.reserve();
                self.compile(body, behind);
                self.code.push(Instruction::Accept);
                self.code[head] = Instruction::Look { negated, after: self.code.len() };
            }
            Kind::Capture { ref body, number } => {
                let register = self.register_of(number);
                self.code.extend(register.map(|r| Instruction::Mark(r + usize::from(backward))));
                self.compile(body, backward);
                self.code.extend(register.map(|r| Instruction::Mark(r + usize::from(!backward))));
            }
            Kind::Backreference(number) => {
                let register = self.register_of(number);
                self.code.extend(
                    register.map(|register| Instruction::Backreference { register, backward }),
                );
            }
        }
    }

    fn compile_repeat(&mut self, body: &Node, counts: Counts, backward: bool) {
        if let Kind::Set(set) = &body.kind {
            return self.code.push(Instruction::Run { set: set.clone(), counts, backward });
        }
        let register = self.registers;
        self.registers += 2;
        let head = self.reserve();
        let inner = body.numbers(|kind| match kind {
            Kind::Capture { number, .. } => Some(*number),
            _ => None,
        });
        for group in inner {
            self.code.extend(self.register_of(group).map(|r| Instruction::Clear(r..r + 2)));
        }
        self.compile(body, backward);
        self.code.push(Instruction::EndRound { register, counts, head });
        self.code[head] = Instruction::Loop { register, counts, after: self.code.len() };
    }
}

//! Runs the instructions on a text.

use rustc_hash::FxHashSet;

use super::{Backtracker, Instruction};
use crate::text::regex::UNBOUNDED;

/// The value of a register that holds no position.
const UNSET: usize = usize::MAX;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct State {
    address: usize,
    position: usize,
    registers: Vec<usize>,
}

impl Backtracker {
    pub(in crate::text::regex) fn is_match(&self, text: &str) -> bool {
        let text: Vec<char> = text.chars().collect();
        let start = State { address: 0, position: 0, registers: vec![UNSET; self.registers] };
        self.run(&text, start, text.len()).is_some()
    }

    /// The first state that accepts, starting from each position from the state's own to `last`.
    fn run(&self, text: &[char], start: State, last: usize) -> Option<State> {
        let mut seen = FxHashSet::default();
        let mut choices = vec![(start, last)];
        while let Some((mut state, last)) = choices.pop() {
            if state.position != last {
                let position =
                    if last > state.position { state.position + 1 } else { state.position - 1 };
                choices.push((State { position, ..state.clone() }, last));
            }
            loop {
                let is_branching = match &self.code[state.address] {
                    Instruction::Accept => return Some(state),
                    Instruction::Run { counts, .. } => counts.min < counts.max,
                    other => matches!(other, Instruction::Fork(_) | Instruction::Loop { .. }),
                };
                if is_branching && !seen.insert(state.clone())
                    || !self.step(text, &mut state, &mut choices)
                {
                    break;
                }
            }
        }
        None
    }

    /// Carries out one instruction. `false` means to go on with the last of the choices.
    fn step(&self, text: &[char], state: &mut State, choices: &mut Vec<(State, usize)>) -> bool {
        let at = state.position;
        let (before, ahead) = text.split_at(at);
        state.address += 1;
        match self.code[state.address - 1] {
            Instruction::Run { ref set, counts, backward } => {
                let fits = |c: &&char| set.contains(**c);
                let most = if backward {
                    before.iter().rev().take(counts.max).take_while(fits).count()
                } else {
                    ahead.iter().take(counts.max).take_while(fits).count()
                };
                if most >= counts.min {
                    let order = if counts.lazy { [counts.min, most] } else { [most, counts.min] };
                    let [position, last] = order.map(|n| if backward { at - n } else { at + n });
                    choices.push((State { position, ..state.clone() }, last));
                }
                return false;
            }
            Instruction::Fork(address) => choices.push((State { address, ..state.clone() }, at)),
            Instruction::Jump(address) => state.address = address,
            Instruction::Start => return before.is_empty(),
            Instruction::End => return ahead.is_empty(),
            Instruction::WordBoundary { negated } => {
                let is_word =
                    |c: Option<&char>| c.is_some_and(|&c| c.is_ascii_alphanumeric() || c == '_');
                return (is_word(before.last()) != is_word(ahead.first())) != negated;
            }
            Instruction::Look { negated, after } => {
                match (self.run(text, state.clone(), at), negated) {
                    (Some(found), false) => state.registers = found.registers,
                    (None, true) => {}
                    _ => return false,
                }
                state.address = after;
            }
            Instruction::Mark(register) => state.registers[register] = at,
            Instruction::Clear(ref registers) => state.registers[registers.clone()].fill(UNSET),
            Instruction::Backreference { register, backward } => {
                let span = state.registers[register]..state.registers[register + 1];
                let group = text.get(span).unwrap_or_default();
                if !(if backward { before.ends_with(group) } else { ahead.starts_with(group) }) {
                    return false;
                }
                state.position = if backward { at - group.len() } else { at + group.len() };
            }
            Instruction::Loop { register, counts, after } => {
                let done =
                    if state.registers[register] == UNSET { 0 } else { state.registers[register] };
                let mut leave = State { address: after, ..state.clone() };
                leave.registers[register] = UNSET;
                state.registers[register..register + 2].copy_from_slice(&[done, at]);
                let mut ways = [
                    (done >= counts.min).then_some(leave),
                    (done < counts.max).then(|| state.clone()),
                ];
                if counts.lazy {
                    ways.reverse();
                }
                choices.extend(ways.into_iter().flatten().map(|way| (way, at)));
                return false;
            }
            Instruction::EndRound { register, counts, head } => {
                let (done, start) = (state.registers[register], state.registers[register + 1]);
                let counted =
                    if counts.max == UNBOUNDED { counts.min.min(done + 1) } else { done + 1 };
                state.registers[register..register + 2].copy_from_slice(&[counted, UNSET]);
                state.address = head;
                // Only a round that is required may be empty.
                return at != start || done < counts.min;
            }
            Instruction::Accept => {}
        }
        true
    }
}

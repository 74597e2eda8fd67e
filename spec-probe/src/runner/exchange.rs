//! The calls of one case: its own, its control if it is refused, and both again with fresh values
//! where the refusal may be for a value that was used before.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use super::obstacle::Obstacle;
use super::outcome::{Diagnostic, Outcome, Status};
use super::phrases;
use super::reply::Reply;
use crate::suite::{Case, Input, Masks};

/// After this many tries in which fresh values did not help, a tool gets no more.
const MOST_FUTILE_TRIES: usize = 3;

/// Makes one call. The error is the outcome of a call that got no reply.
pub(super) type CallTool<'s> = dyn FnMut(&Input) -> Result<Reply, Box<Outcome>> + 's;

pub(super) struct Exchange {
    pub reply: Reply,
    /// What was sent, if it had fresh values.
    pub renewed: Option<Input>,
    /// None if the case lists no control, or was not refused.
    pub control: Option<ControlReply>,
}

pub(super) enum ControlReply {
    Accepted,
    Refused(Reply),
    /// It crashed the tool, or got no reply.
    Crashed(Box<Diagnostic>),
}

/// What the calls so far have shown of one tool.
#[derive(Default)]
pub(super) struct ToolMemory {
    /// Fresh values have helped once, so every later call gets them from the start.
    needs_fresh: bool,
    futile_tries: usize,
    /// How often each text that could be renewed was accepted, by pointer and text.
    uses: HashMap<(String, String), usize>,
    /// The controls that got no reply, which are not worth another restart.
    fatal_controls: HashSet<Input>,
}

impl ToolMemory {
    pub fn exchange(&mut self, case: &Case, send: &mut CallTool) -> Result<Exchange, Box<Outcome>> {
        let first = self.attempt(case, self.needs_fresh, send)?;
        if !self.may_be_for_repetition(case, &first) {
            return Ok(first);
        }
        let second = self.attempt(case, true, send)?;
        // Fresh values helped if the case is now accepted, or if they got its control accepted or
        // ended a conflict. An invalid case is then refused for its own sake.
        let is_unblocked = first.control.as_ref().is_some_and(|it| !it.is_accepted())
            || is_conflict(&first.reply) && !is_conflict(&second.reply);
        if !second.reply.is_error()
            || is_unblocked && second.control.as_ref().is_some_and(ControlReply::is_accepted)
        {
            self.needs_fresh = true;
            return Ok(second);
        }
        self.futile_tries += 1;
        Ok(first)
    }

    fn attempt(
        &mut self,
        case: &Case,
        is_fresh: bool,
        send: &mut CallTool,
    ) -> Result<Exchange, Box<Outcome>> {
        let empty = Input::new();
        let (tool, listed) = case.call().unwrap_or(("", &empty));
        let renewed = is_fresh.then(|| case.fresh.renew(listed, new_seed()));
        let input = renewed.as_ref().unwrap_or(listed);
        let reply = send(input)?;
        if !reply.is_error() {
            self.note_use(&case.fresh, input);
        }
        let is_refused = reply.is_error() && phrases::inner_failure(&reply, tool, input).is_none();
        let control = match &case.control {
            Some(control) if is_refused && control.input == *listed => {
                Some(ControlReply::Refused(reply.clone()))
            }
            Some(control) if is_refused && self.fatal_controls.contains(&control.input) => {
                let (message, hint) = ("it got no reply before", "see the first such case");
                Some(ControlReply::Crashed(Diagnostic::new("CASE_SPARED", message, hint).into()))
            }
            Some(control) if is_refused => {
                let renewed = is_fresh.then(|| control.fresh.renew(&control.input, new_seed()));
                let input = renewed.as_ref().unwrap_or(&control.input);
                let answer = send(input);
                match &answer {
                    Ok(reply) if !reply.is_error() => self.note_use(&control.fresh, input),
                    Ok(_) => {}
                    Err(_) => drop(self.fatal_controls.insert(control.input.clone())),
                }
                Some(ControlReply::new(answer, tool, input)?)
            }
            _ => None,
        };
        Ok(Exchange { reply, renewed, control })
    }

    fn note_use(&mut self, masks: &Masks, input: &Input) {
        if !self.needs_fresh {
            masks.texts(input).into_iter().for_each(|it| *self.uses.entry(it).or_default() += 1);
        }
    }

    /// Whether the case or its control may be refused only because a value was used before.
    fn may_be_for_repetition(&self, case: &Case, exchange: &Exchange) -> bool {
        let (Some((_, input)), Some(control)) = (case.call(), &case.control) else { return false };
        if self.needs_fresh || self.futile_tries >= MOST_FUTILE_TRIES || exchange.control.is_none()
        {
            return false;
        }
        let is_own_suspect = (case.asserts_accepted() || is_conflict(&exchange.reply))
            && self.repeats(&case.fresh, input, &exchange.reply);
        is_own_suspect
            || matches!(&exchange.control, Some(ControlReply::Refused(reply))
                if self.repeats(&control.fresh, &control.input, reply))
    }

    /// Whether a text of the input may be refused for having been used before: the reply speaks of
    /// a conflict, or the text was accepted just once, as a unique name would be.
    fn repeats(&self, masks: &Masks, input: &Input, reply: &Reply) -> bool {
        masks.texts(input).iter().any(|text| is_conflict(reply) || self.uses.get(text) == Some(&1))
    }
}

impl ControlReply {
    /// The error is that of a run that was interrupted.
    fn new(
        answer: Result<Reply, Box<Outcome>>,
        tool: &str,
        input: &Input,
    ) -> Result<ControlReply, Box<Outcome>> {
        match answer {
            Ok(reply) if !reply.is_error() => Ok(ControlReply::Accepted),
            Ok(reply) => Ok(match phrases::inner_failure(&reply, tool, input) {
                Some(crash) => ControlReply::Crashed(crash.into()),
                None => ControlReply::Refused(reply),
            }),
            Err(outcome) if outcome.status() == Status::Cancelled => Err(outcome),
            Err(outcome) => {
                Ok(ControlReply::Crashed(outcome.operation.diagnostic.unwrap_or_default()))
            }
        }
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self, ControlReply::Accepted)
    }
}

fn is_conflict(reply: &Reply) -> bool {
    reply.is_error() && Obstacle::in_words(&reply.text()) == Some(Obstacle::Conflict)
}

/// Each `RandomState` has keys of its own, which start from the system's randomness.
fn new_seed() -> u64 {
    RandomState::new().hash_one(0)
}

//! What a call shows of its arguments: by following the file's own functions, and by knowing others.

use casewise::Value;
use itertools::Itertools;

use super::Walker;
use crate::module::{Function, Language};
use crate::tree::{Kind, Node, Operator, is_among};
use crate::uses::calls::{self, Call};
use crate::uses::facts::{Drive, Uses};
use crate::uses::origins::Origins;

impl<'m> Walker<'m> {
    pub(super) fn call(&mut self, node: &'m Node) -> Origins {
        let Some((callee, arguments)) = node.parts.split_first() else { return Origins::default() };
        if let Some(&lambda) = callee.name().and_then(|name| self.closures.get(name)) {
            let arguments = self.visit_all(arguments);
            return self.apply(lambda, &arguments);
        }
        if let Some(function) =
            self.module.function(callee, self.function).or_else(|| self.method(callee))
        {
            // As in `Parser::new(text).parse()`.
            if let Some(receiver) = callee.parts.first().filter(|it| it.kind == Kind::Call) {
                self.visit(receiver);
            }
            if self.only_flips_sign(function, arguments) {
                return self.visit_all(arguments).into_iter().collect();
            }
            let ordered = function.arguments(arguments).into_iter();
            let arguments =
                ordered.map(|it| it.map(|it| self.visit(it)).unwrap_or_default()).collect();
            return self.enter(function, arguments);
        }
        let called = callee.name().and_then(|name| self.variables.get(name)).cloned();
        self.note(&called.unwrap_or_default(), |facts| facts.strange_use = Some(node.span.clone()));
        let Some((name, operands)) = node.as_call() else {
            self.visit_all(&node.parts);
            return Origins::default();
        };
        let call = calls::meaning(name);
        if call == Call::Message {
            self.message(arguments);
            return Origins::default();
        }
        let (lambdas, plain): (Vec<&Node>, Vec<&Node>) =
            operands.iter().partition(|it| it.kind == Kind::Lambda);
        let origins: Vec<Origins> = plain.iter().map(|operand| self.visit(operand)).collect();
        let first = origins.first().cloned().unwrap_or_default();
        let is_method = plain.len() + lambdas.len() > arguments.len();
        if is_method {
            let is_python = self.module.language == Language::Python;
            self.note(&first, |facts| calls::note_method(name, call, is_python, &node.span, facts));
        }
        let is_own = name == "Self" || self.module.types.contains_key(name);
        if call == Call::Other && !self.is_in_message && !name.ends_with('!') && !is_own {
            let given = origins.iter().skip(is_method.into()).cloned().collect();
            self.note(&given, |facts| facts.is_handed_on = true);
        }
        if calls::special_floats(name).is_some() {
            self.note_numeric(&first, |facts| facts.may_be_special = true);
        }
        let takes_pattern = "re.compile re.match re.fullmatch re.search RegExp Regex.new";
        if callee.path().is_some_and(|path| is_among(&path, takes_pattern))
            && let Some(Value::String(written)) = arguments.first().and_then(|it| self.value(it))
        {
            self.add_pattern(&written, name);
            if name.ends_with("match") || written.contains('^') {
                // Its matches are like the inputs, and its own text is not.
                self.uses.constants.shift_remove(&Value::String(written));
            }
        }
        let mut mapped = Origins::default();
        for lambda in lambdas {
            self.note(&first, |facts| facts.is_sequence = true);
            let arguments = match call {
                Call::Fold => vec![Origins::default(), first.item()],
                Call::Reorder => vec![first.item(), first.item()],
                _ => vec![first.item()],
            };
            let rounds =
                if first.exact().next().is_none() { first.computed() } else { Origins::default() };
            mapped = self.repeat(rounds, |walker| walker.apply(lambda, &arguments)).held();
        }
        if call == Call::Map { mapped } else { self.builtin(call, &plain, &origins) }
    }

    /// As in `if n < 0: return "-" + f(-n)`, which is a recursion of one step.
    fn only_flips_sign(&self, function: &Function, arguments: &[Node]) -> bool {
        let flips = |it: &Node| match it.as_call() {
            Some((name, operands)) => {
                name == "abs" && operands.iter().all(|it| it.name().is_some())
            }
            None => it.kind == Kind::Negate && it.parts[0].name().is_some(),
        };
        self.frames.iter().any(|frame| frame.id == function.body.id())
            && arguments.iter().any(flips)
            && arguments.iter().all(|it| flips(it) || it.name().is_some())
    }

    /// A constructor of the file's, or its only method of this name.
    fn method(&self, callee: &Node) -> Option<&'m Function> {
        let Kind::Field(name) = &callee.kind else {
            return self.module.constructor(callee.name()?);
        };
        let is_other =
            |it: &&Function| it.takes_self && it.name == *name && it.owner != self.function.owner;
        let is_input = callee.parts[0]
            .name()
            .and_then(|it| self.variables.get(it))
            .is_some_and(|it| it.numeric().next().is_some());
        self.module.functions.values().filter(is_other).exactly_one().ok().filter(|_| !is_input)
    }

    fn builtin(&mut self, call: Call, operands: &[&'m Node], origins: &[Origins]) -> Origins {
        let Some((first, rest)) = origins.split_first() else { return Origins::default() };
        let all: Origins = origins.iter().cloned().collect();
        let values: Vec<Option<Value>> =
            operands.iter().map(|operand| self.value(operand)).collect();
        match call {
            Call::Same | Call::Tidy => return first.clone(),
            Call::Slice => {
                let bound = |at: usize| usize::try_from(values.get(at)?.as_ref()?.as_i64()?).ok();
                self.note(first, |facts| {
                    facts.add_slice(bound(1).zip(bound(2)).map(|(start, end)| start..end))
                });
                return first.clone();
            }
            Call::Reorder => {
                self.note(first, |facts| facts.is_sequence = true);
                return first.clone();
            }
            Call::Length | Call::Fold => self.note(first, |facts| facts.is_sequence = true),
            Call::Split => {
                values[1..].iter().flatten().for_each(|value| self.compare(&first.item(), value));
                self.note(&first.item(), |facts| facts.is_text = true);
                return first.item().held();
            }
            Call::Search => {
                let second = rest.first().cloned().unwrap_or_default();
                self.membership(&second, first, values.get(1).unwrap_or(&None), &values[0]);
            }
            Call::Take => {
                let table = values[0].as_ref().filter(|it| matches!(it, Value::Object(_)));
                table.zip(rest.first()).into_iter().for_each(|(table, key)| self.among(key, table));
                return match values.get(1) {
                    Some(Some(Value::String(name))) => {
                        self.note(&first.member(name), |_| {});
                        first.member(name)
                    }
                    _ => first.item(),
                };
            }
            Call::Put => rest.iter().for_each(|item| self.store(operands[0], item.held())),
            Call::Merge => {
                self.note(&all, |facts| {
                    (facts.is_map, facts.is_merged, facts.has_fallback) = (true, true, true);
                });
                for defaults in values.iter().flatten() {
                    let Value::Object(entries) = defaults else { continue };
                    entries.iter().for_each(|(key, value)| self.meet(&all.member(key), value));
                }
                return all;
            }
            Call::Extreme if rest.is_empty() => {
                self.note(first, |facts| facts.is_list = true);
                return first.item();
            }
            Call::Extreme => return all,
            Call::Range => {
                self.note(&all, |facts| facts.is_number = true);
                self.count(&all);
                return all.computed();
            }
            Call::Size => self.count(origins.last().unwrap_or(first)),
            Call::Explosive => {
                self.drive(origins.last().unwrap_or(first), Drive::EXPONENTIAL, None);
                if origins.len() == 1 {
                    self.uses.limit_items(Uses::FEW_ITEMS);
                }
                return all.computed();
            }
            Call::Number | Call::Round => {
                self.note(first, |facts| facts.is_number = true);
                self.note(first, |facts| facts.has_fraction |= call == Call::Round);
                return first.computed();
            }
            Call::Divide => {
                self.note(first, |facts| facts.is_number = true);
                if let ([_, divisor], [_, by]) = (origins, operands) {
                    self.divide(Operator::FloorDivide, &[first.clone(), divisor.clone()], by);
                }
                return first.computed();
            }
            Call::Logarithm => {
                self.note(first, |facts| facts.is_number = true);
                self.note_numeric(first, |facts| facts.scale.is_open = true);
            }
            Call::Parse => {
                self.note(first, |facts| facts.is_parsed = true);
                return first.computed();
            }
            Call::Code => self.note(first, |facts| facts.is_text = true),
            Call::Match => {
                self.note(&all, |facts| (facts.is_text, facts.is_inspected) = (true, true))
            }
            Call::TypeTest => {
                let types =
                    operands[1..].iter().flat_map(|it| it.descendants().filter_map(Node::name));
                types.for_each(|name| self.note(first, |facts| calls::note_type(name, facts)));
            }
            Call::Map | Call::Message | Call::Other => {}
        }
        Origins::default()
    }
}

//! What a `while` loop needs in order to end.

use super::calls::{Call, meaning};
use crate::tree::{Kind, Node, Operator, is_among};

#[derive(Default)]
pub struct Ending<'n> {
    /// The larger these are, the longer it runs.
    pub limits: Vec<&'n Node>,
    /// Those that each round divides, so that their size hardly matters.
    pub shrinking: Vec<&'n Node>,
    /// It may never end unless each of these starts at that number or above.
    pub floors: Vec<(&'n Node, i64)>,
    /// Nothing counts it down: it has no condition, or works on a queue that it adds to.
    pub is_open: bool,
    /// It may go on for ever, even from small values that are above those floors.
    pub is_doubtful: bool,
}

/// `n = n / base`, taken apart.
struct Update<'n> {
    variable: &'n str,
    operator: Operator,
    by: &'n Node,
}

pub fn ending(cycle: &Node) -> Ending<'_> {
    let updates: Vec<Update> = cycle.parts[1].descendants().filter_map(update).collect();
    let mut ending = Ending::default();
    let mut steps = Vec::new();
    for test in exits(cycle).into_iter().flat_map(tests) {
        let is_order = matches!(test.kind, Kind::Binary(operator) if operator.is_order());
        for name in operands(test) {
            let own = updates.iter().filter(|update| name.name() == Some(update.variable));
            let shrinks = own.clone().all(|update| update.operator.divides());
            for update in own {
                match shrinks {
                    true => ending.shrinking.push(name),
                    false => ending.limits.extend(operands(test)),
                }
                let scales = !matches!(update.operator, Operator::Add | Operator::Subtract);
                steps.push(scales || is_sure_step(update.by, is_order));
                let others = operands(update.by).into_iter().filter(|by| by.name() != name.name());
                ending.floors.extend(others.map(|by| (by, 1 + i64::from(scales))));
                // `n != 0` is missed by a negative `n`, and `n *= 2` never leaves 0.
                if !is_order || update.operator == Operator::Multiply {
                    ending.floors.push((name, 1));
                }
            }
        }
    }
    let is_refilled = |name: &str| {
        let mut calls = cycle.parts[1].descendants().filter_map(Node::as_call);
        calls.any(|(call, operands)| {
            meaning(call) == Call::Put && operands.first().and_then(|it| it.name()) == Some(name)
        })
    };
    let is_endless = matches!(cycle.parts[0].kind, Kind::Literal(_));
    ending.is_open = steps.is_empty()
        && (is_endless || cycle.parts[0].descendants().filter_map(Node::name).any(is_refilled));
    let mut calls = cycle.parts[1].descendants().filter_map(Node::as_call);
    let uses_up = calls.any(|(call, _)| is_among(call, "heappop next pop pop_front popleft shift"));
    ending.is_doubtful = !steps.contains(&true) && !uses_up && (is_endless || !steps.is_empty());
    ending
}

/// `n -= 2` may step over the end of `while n != 0`, and `n -= len(rest)` may stand still.
fn is_sure_step(by: &Node, is_order: bool) -> bool {
    match &by.kind {
        Kind::Literal(step) => is_order || step.as_i64() == Some(1),
        _ => is_order && by.as_call().is_none_or(|(name, _)| name != "len"),
    }
}

fn update(node: &Node) -> Option<Update<'_>> {
    let [target, value] = &node.parts[..] else { return None };
    let variable = target.name().filter(|_| node.kind == Kind::Assign)?;
    // It may stand inside a call, as in `n = Math.floor(n / 2)`.
    value.descendants().find_map(|part| {
        let Kind::Binary(operator) = part.kind else { return None };
        let at = part.parts.iter().position(|side| side.name() == Some(variable))?;
        let is_arithmetic = !(operator.is_comparison() || operator.is_logic());
        is_arithmetic.then(|| Update { variable, operator, by: &part.parts[1 - at] })
    })
}

/// The loop's condition. If that is a mere `true`, those of the choices that may leave it.
fn exits(cycle: &Node) -> Vec<&Node> {
    if !matches!(cycle.parts[0].kind, Kind::Literal(_)) {
        return vec![&cycle.parts[0]];
    }
    let mut found = Vec::new();
    add_exits(&cycle.parts[1], false, &mut found);
    found
}

/// Gives whether the code may leave the loop. A `break` in an inner loop leaves only that one.
fn add_exits<'n>(code: &'n Node, is_nested: bool, found: &mut Vec<&'n Node>) -> bool {
    let is_nested = is_nested || matches!(code.kind, Kind::For | Kind::While);
    let leaves: Vec<bool> = code.parts.iter().map(|it| add_exits(it, is_nested, found)).collect();
    if code.kind == Kind::Choice {
        let arms = code.parts.chunks_exact(2).zip(leaves.chunks_exact(2));
        found.extend(arms.filter(|(_, leaves)| leaves[1]).map(|(arm, _)| &arm[0]));
    }
    code.kind == Kind::Return || (code.kind == Kind::Jump && !is_nested) || leaves.contains(&true)
}

/// The conditions that `and`, `or` and `not` join.
fn tests(condition: &Node) -> Vec<&Node> {
    match condition.kind {
        Kind::Not | Kind::Binary(Operator::And | Operator::Or) => {
            condition.parts.iter().flat_map(tests).collect()
        }
        _ => vec![condition],
    }
}

/// The variables in some arithmetic. What a call or an index reads is none of them.
fn operands(node: &Node) -> Vec<&Node> {
    match (&node.kind, node.as_call()) {
        (Kind::Name(_) | Kind::Field(_), _) => vec![node],
        (Kind::Binary(_) | Kind::Negate, _) => node.parts.iter().flat_map(operands).collect(),
        (_, Some(("abs" | "as_integer" | "float" | "floor" | "int" | "min" | "sqrt", inner))) => {
            inner.into_iter().flat_map(operands).collect()
        }
        _ => Vec::new(),
    }
}

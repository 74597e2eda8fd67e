//! What can be read off a piece of code without following it.

use indexmap::IndexSet;

use super::builtins::is_mutating;
use crate::tree::{Kind, Node, Operator, Span};

/// The variables that it may change.
pub fn changed(code: &Node) -> IndexSet<String> {
    let own = |node: &Node| match (&node.kind, node.as_call()) {
        (Kind::Assign | Kind::For, _) => node.parts[0].variables(),
        (_, Some((name, operands))) if is_mutating(name) => {
            operands.first().and_then(|first| first.variable()).into_iter().collect()
        }
        _ => Vec::new(),
    };
    code.descendants().flat_map(own).collect()
}

/// Whether the code reads the variable only to add to it.
pub fn only_adds_to(code: &Node, variable: &str) -> bool {
    let is_own = |node: &Node| node.path().as_deref() == Some(variable);
    let adds = |node: &&Node| {
        let [target, value] = &node.parts[..] else { return false };
        let is_sum = matches!(value.kind, Kind::Binary(Operator::Add | Operator::Subtract));
        node.kind == Kind::Assign && is_own(target) && is_sum && is_own(&value.parts[0])
    };
    code.descendants().filter(|node| is_own(node)).count()
        == 2 * code.descendants().filter(adds).count()
}

pub fn has(code: &Node, kind: &Kind) -> bool {
    code.descendants().any(|node| node.kind == *kind)
}

/// Every comparison, and whatever else a choice or a loop asks.
pub fn conditions(code: &Node) -> Vec<Span> {
    let mut found = Vec::new();
    for node in code.descendants() {
        match node.kind {
            Kind::Binary(operator) if operator.is_comparison() || operator == Operator::In => {
                found.push(node.span.clone());
            }
            Kind::Choice | Kind::While => {
                node.parts.chunks_exact(2).for_each(|arm| add_tests(&arm[0], &mut found));
            }
            _ => {}
        }
    }
    found
}

fn add_tests(condition: &Node, found: &mut Vec<Span>) {
    match condition.kind {
        Kind::Not | Kind::Binary(Operator::And | Operator::Or) => {
            condition.parts.iter().for_each(|part| add_tests(part, found));
        }
        Kind::Block => condition.parts.last().into_iter().for_each(|last| add_tests(last, found)),
        Kind::Literal(_) => {}
        _ => found.push(condition.span.clone()),
    }
}

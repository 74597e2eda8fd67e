//! Reads what valid cases return.

use super::Reader;
use super::expressions::Expressions;
use crate::error::Notes;
use crate::expr::{Term, Type, Walk};
use crate::model::{Condition, Formula, Oracle, Outcome, Returns, Tolerance};
use crate::read::{Data, Node};

const RESULTS: [&str; 5] = ["returns", "formula", "contains", "snapshot", "reference"];
const EXAMPLE: &str =
    r#"an outcome is {"when": "express", "returns": 12} or {"formula": "weight * 1.5"}"#;

impl Expressions<'_> {
    pub fn outcome(&self, reader: &mut Reader, node: &Node) -> Option<Outcome> {
        let keys = [&["when", "tolerance"][..], &RESULTS].concat();
        reader.object(node, &keys, EXAMPLE).then_some(())?;
        let when = node.get("when").map(|when| self.condition(reader, when, ""));
        let tolerance = node.get("tolerance").and_then(|node| tolerance(reader, node));
        let returns = match RESULTS.map(|key| node.get(key)) {
            [Some(value), None, None, None, None] => {
                if self.looks_like_a_formula(value) {
                    let hint = "to work it out, write `formula` in place of `returns`";
                    reader.notes.warn(value.span, "the subject must return this very text", hint);
                }
                Returns::Whole(literal(reader, value)?)
            }
            [None, Some(formula), None, None, None] if !matches!(formula.data, Data::Object(_)) => {
                Returns::Whole(self.formula(reader, formula, "")?)
            }
            [None, formulas, literals, None, None] if formulas.or(literals).is_some() => {
                let mut keys = each_key(reader, literals, literal);
                keys.extend(each_key(reader, formulas, |reader, node| {
                    self.formula(reader, node, "")
                }));
                Returns::Keys(keys)
            }
            [None, None, None, Some(flag), None] => {
                if let Some(tolerance) = node.get("tolerance") {
                    let hint = "remove it, or round the result in an adapter";
                    reader.notes.error(tolerance.span, "a snapshot is compared exactly", hint);
                }
                oracle(reader, flag, Oracle::Snapshot)?
            }
            [None, None, None, None, Some(flag)] => oracle(reader, flag, Oracle::Reference)?,
            _ => {
                let message = "an outcome needs one of `returns`, `formula`, `contains`, \
                               `snapshot` and `reference`";
                reader.notes.error(node.span, message, EXAMPLE);
                return None;
            }
        };
        let when = match when {
            // It is only ever asked whether it surely holds, and so its many copies are shared.
            Some(checked) => checked.map(|it| Some(Condition { cond: it.cond.surely(), ..it }))?,
            None => None,
        };
        Some(Outcome { when, returns, tolerance, span: node.span })
    }

    /// Whether it is arithmetic on columns. A column's bare name is often meant as text.
    fn looks_like_a_formula(&self, node: &Node) -> bool {
        let reader = &mut Reader { notes: &mut Notes::default() };
        node.as_str()
            .is_some_and(|text| text.contains(['+', '*', '/', '(']) || text.contains(" - "))
            && self.formula(reader, node, "").is_some_and(|it| !it.term.columns().is_empty())
    }
}

fn oracle(reader: &mut Reader, flag: &Node, oracle: Oracle) -> Option<Returns> {
    let hint = match oracle {
        Oracle::Snapshot => r#"write {"snapshot": true}, or remove the outcome"#,
        Oracle::Reference => {
            r#"write {"reference": true}, and "reference": "MODULE:FUNCTION" in the target"#
        }
    };
    match flag.data {
        Data::Bool(true) => Some(Returns::Oracle(oracle)),
        _ => reader.refuse(flag, "`true`", hint),
    }
}

fn literal(reader: &mut Reader, node: &Node) -> Option<Formula> {
    let value = reader.value(node)?;
    Some(Formula { ty: Type::of(&value), term: Term::Literal(Some(value)), span: node.span })
}

fn each_key(
    reader: &mut Reader,
    object: Option<&Node>,
    read: impl Fn(&mut Reader, &Node) -> Option<Formula>,
) -> Vec<(String, Formula)> {
    let Some(object) = object else { return Vec::new() };
    if object.entries().is_empty() {
        let hint = r#"write {"status": "ok"}; `returns` compares a whole result"#;
        reader.notes.error(object.span, "expected an object with the keys to compare", hint);
    }
    let keys = object.entries().iter();
    keys.filter_map(|entry| Some((entry.key.clone(), read(reader, &entry.value)?))).collect()
}

fn tolerance(reader: &mut Reader, node: &Node) -> Option<Tolerance> {
    let hint = r#"write the largest difference, such as 0.005, or {"relative": 1e-6}"#;
    let is_relative =
        matches!(node.data, Data::Object(_)) && reader.object(node, &["relative"], hint);
    let amount = if is_relative { reader.required(node, "relative", hint)? } else { node };
    let size = reader.decimal(amount)?;
    if size.is_sign_negative() {
        reader.notes.error(amount.span, "a tolerance cannot be negative", hint);
    }
    Some(if is_relative { Tolerance::Relative(size) } else { Tolerance::Absolute(size) })
}

//! Gives each rule a case that breaks it alone.

use rust_decimal::Decimal;

use super::required::{Need, Required};
use super::seeds::Status;
use crate::error::{Note, Notes};
use crate::expr::Type;
use crate::model::Pick;
use crate::value::Value;

/// Whether the columns' own values can break the rule.
pub(super) fn break_rule(required: &mut Required, at: usize, notes: &mut Notes) -> bool {
    let rule = &required.context.model.rules[at];
    let doubts = required.context.witness.doubts();
    if required.meet(&Need::ordinary(rule.require.cond.clone().negated(), Status::Rule(at))) {
        return true;
    }
    if !break_by_formula(required, at) {
        let sought = format!("that breaks the rule {} alone", rule.title());
        let hint = "the columns' limits, a constraint or another rule already see to it";
        let proved = Note::error(rule.require.span, format!("there is no case {sought}"), hint);
        notes.push(required.context.unless_in_doubt(doubts, proved, &sought));
    }
    false
}

/// A rule such as `confirm == password` checks a derived column, so a wrong one breaks it.
fn break_by_formula(required: &mut Required, at: usize) -> bool {
    let model = required.context.model;
    let read = &model.rules[at].as_written.columns;
    let linked = required.context.laws.linked(read.iter().copied());
    let mut is_met = false;
    for seed in required.seeds.iter_mut().filter(|seed| seed.status == Status::Rule(at)) {
        seed.vouch(&linked);
        is_met |= seed.stale.is_empty();
    }
    if is_met {
        return true;
    }
    let row = required.completer.ordinary_row();
    let wrong_rows = read.iter().flat_map(|&id| {
        let right = required
            .completer
            .assembler()
            .derive(id, &row.values().collect::<Vec<_>>())
            .ok()
            .flatten();
        let wrong = right.map_or_else(Vec::new, |right| near_misses(model.column(id).ty, &right));
        wrong
            .into_iter()
            .map(move |wrong| row.clone().into_iter().chain([(id, Pick::Value(wrong))]).collect())
    });
    let seeds = wrong_rows.filter_map(|pins| required.completer.judged(pins).ok());
    let seeds: Vec<_> = seeds.filter(|seed| seed.status == Status::Rule(at)).collect();
    let is_met = !seeds.is_empty();
    required.seeds.extend(seeds);
    is_met
}

fn near_misses(ty: Type, right: &Value) -> Vec<Value> {
    match (right, ty.scale().and_then(|scale| Some((scale, scale.point(right)?)))) {
        (_, Some((scale, point))) => {
            let step = if let Type::Moment(_) = ty {
                scale.unit()
            } else {
                Decimal::new(1, point.scale())
            };
            [step, -step]
                .into_iter()
                .filter_map(|step| scale.value(point.checked_add(step)?))
                .collect()
        }
        (Value::String(text), _) => {
            let mut changed = text.clone();
            let last = changed.pop();
            changed.push(if last == Some('x') { 'y' } else { 'x' });
            let recased =
                [text.to_uppercase(), text.to_lowercase()].into_iter().find(|other| other != text);
            [changed, format!("{text}x")].into_iter().chain(recased).map(Value::String).collect()
        }
        (Value::Bool(truth), _) => vec![Value::Bool(!truth)],
        _ => Vec::new(),
    }
}

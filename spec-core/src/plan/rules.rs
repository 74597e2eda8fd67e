//! Gives each rule a case that breaks it alone.

use rust_decimal::Decimal;

use super::Planner;
use super::needs::Need;
use super::seeds::Status;
use crate::error::Notes;
use crate::expr::{ColumnId, Type};
use crate::spec::Pick;
use crate::value::Value;

impl Planner<'_> {
    /// Whether the columns' own values can break the rule.
    pub(super) fn break_rule(&mut self, at: usize, notes: &mut Notes) -> bool {
        let rule = &self.context.model.rules[at];
        if self.meet(&Need::ordinary(rule.require.cond.clone().negated(), Status::Rule(at))) {
            return true;
        }
        if !self.break_by_formula(at) {
            let message = format!("no case was found that breaks the rule {} alone", rule.title());
            notes.warn(
                rule.require.span,
                message,
                "the columns' limits, a constraint or another rule may already see to it",
            );
        }
        false
    }

    /// A rule such as `confirm == password` checks a derived column, so a wrong one breaks it.
    fn break_by_formula(&mut self, at: usize) -> bool {
        let model = self.context.model;
        let read = &model.rules[at].as_written.columns;
        let linked = self.context.laws.linked(read.iter().copied());
        let mut is_met = false;
        for seed in self.seeds.iter_mut().filter(|seed| seed.status == Status::Rule(at)) {
            seed.vouch(&linked);
            is_met |= seed.doubtful.is_empty();
        }
        if is_met {
            return true;
        }
        let row = self.ordinary_row();
        let wrong_rows = read.iter().flat_map(|&id| {
            let right =
                self.assembler().derive(id, &row.values().collect::<Vec<_>>()).ok().flatten();
            let wrong = right.map_or_else(Vec::new, |right| self.near_misses(id, &right));
            wrong.into_iter().map(move |wrong| {
                row.clone().into_iter().chain([(id, Pick::Value(wrong))]).collect()
            })
        });
        let seeds = wrong_rows.filter_map(|pins| self.judged(pins).ok());
        let seeds: Vec<_> = seeds.filter(|seed| seed.status == Status::Rule(at)).collect();
        let is_met = !seeds.is_empty();
        self.seeds.extend(seeds);
        is_met
    }

    fn near_misses(&self, id: ColumnId, right: &Value) -> Vec<Value> {
        let ty = self.context.model.column(id).ty;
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
                let recased = [text.to_uppercase(), text.to_lowercase()]
                    .into_iter()
                    .find(|other| other != text);
                [changed, format!("{text}x")]
                    .into_iter()
                    .chain(recased)
                    .map(Value::String)
                    .collect()
            }
            (Value::Bool(truth), _) => vec![Value::Bool(!truth)],
            _ => Vec::new(),
        }
    }
}

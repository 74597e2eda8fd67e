//! What an operator shows of the values on its two sides.

use casewise::Value;

use super::Walker;
use crate::tree::{Kind, Node, Operator};
use crate::uses::calls;
use crate::uses::facts::{Drive, Uses};
use crate::uses::origins::Origins;

/// A loop of up to this many rounds is short.
const SMALL_MODULUS: i64 = 10_000;

impl<'m> Walker<'m> {
    pub(super) fn compare(&mut self, origins: &Origins, value: &Value) {
        match value {
            Value::Null => self.note(origins, |facts| facts.is_nullable = true),
            Value::Array(_) => self.note(origins, |facts| facts.is_list = true),
            Value::Object(_) => self.note(origins, |facts| facts.is_map = true),
            _ => self.note(origins, |facts| facts.compared.extend([value.clone()])),
        }
        self.meet(origins, value);
    }

    /// Notes that the value is sought among the items, keys or characters of a constant.
    pub(super) fn among(&mut self, origins: &Origins, collection: &Value) {
        let members: Vec<Value> = match collection {
            Value::Array(items) => items.clone(),
            Value::Object(entries) => entries.iter().map(|(key, _)| key.as_str().into()).collect(),
            Value::String(text) => text.chars().map(|c| c.to_string().into()).collect(),
            _ => Vec::new(),
        };
        members.iter().for_each(|member| self.compare(origins, member));
    }

    /// Notes what a constant on the other side of an operator says of the value's type.
    pub(super) fn meet(&mut self, origins: &Origins, other: &Value) {
        match other {
            Value::String(_) => self.note(origins, |facts| facts.is_text = true),
            Value::Number(number) if number.as_i128().is_none() => {
                self.note_numeric(origins, |facts| facts.has_fraction = true);
            }
            Value::Number(_) => self.note(origins, |facts| facts.is_number = true),
            _ => {}
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &'m Node,
        right: &'m Node,
    ) -> Origins {
        if operator.is_logic() {
            let sides = [self.test(left), self.test(right)];
            if let Some(constant) = self.value(right).filter(|_| operator == Operator::Or) {
                self.fall_back(&sides[0], &constant);
            }
            return sides.into_iter().collect();
        }
        let sides = [self.visit(left), self.visit(right)];
        let values = [self.value(left), self.value(right)];
        let both: Origins = sides.iter().cloned().collect();
        let facing =
            || sides.iter().zip(values.iter().rev()).filter_map(|(a, b)| Some((a, b.as_ref()?)));
        if operator.is_comparison() {
            facing().for_each(|(origins, value)| self.compare(origins, value));
            for (origins, other) in sides.iter().zip([right, left]) {
                self.table_around(other).into_iter().for_each(|table| self.among(origins, &table));
            }
            self.face((left, &sides[0]), right);
            self.face((right, &sides[1]), left);
            self.note(&both, |facts| facts.is_inspected |= operator.is_order());
            self.frames.last_mut().into_iter().for_each(|frame| frame.decisive.add(both.clone()));
            // As in `typeof x === "string"`.
            if let (Some(("typeof", inner)), Some(Value::String(name))) =
                (left.as_call(), &values[1])
            {
                let origins = self.visit(inner[0]);
                self.note(&origins, |facts| calls::note_type(name, facts));
            }
            return Origins::default();
        }
        let is_sequence = |at: usize| {
            [left, right][at].kind == Kind::List || matches!(values[at], Some(Value::String(_)))
        };
        match operator {
            Operator::In => {
                self.membership(&sides[0], &sides[1], &values[0], &values[1]);
                return Origins::default();
            }
            Operator::OrElse => {
                self.note(&sides[0], |facts| facts.is_nullable = true);
                values[1].iter().for_each(|value| self.fall_back(&sides[0], value));
                return both;
            }
            Operator::Multiply if is_sequence(0) || is_sequence(1) => {
                let times = &sides[usize::from(is_sequence(0))];
                self.note(times, |facts| facts.is_number = true);
                self.count(times);
                return Origins::default();
            }
            Operator::Add | Operator::Remainder if is_sequence(0) || is_sequence(1) => {
                return [&sides[0], &sides[1]]
                    .into_iter()
                    .filter(|it| it.exact().next().is_none())
                    .cloned()
                    .collect();
            }
            Operator::Power | Operator::ShiftLeft => {
                self.drive(&sides[1], Drive::EXPONENTIAL, None);
                // As in `1 << len(items)` and `1 << (row * width + column)`, which count subsets.
                if operator == Operator::ShiftLeft && values[1].is_none() {
                    let is_area = |it: &Node| {
                        it.kind == Kind::Binary(Operator::Multiply)
                            && it.parts.iter().all(|side| self.value(side).is_none())
                    };
                    let is_grid = right.descendants().any(is_area);
                    self.uses.limit_items(if is_grid { Uses::FEW_ROWS } else { Uses::FEW_ITEMS });
                }
            }
            _ => {}
        }
        if operator.divides() || operator == Operator::Remainder {
            self.divide(operator, &sides, right);
        }
        if operator != Operator::Power {
            facing().for_each(|(origins, value)| self.meet(origins, value));
        }
        self.note(&both, |facts| facts.is_number |= operator != Operator::Add);
        let is_small = |it: &Value| it.as_i64().is_some_and(|it| (1..=SMALL_MODULUS).contains(&it));
        match operator == Operator::Remainder && values[1].as_ref().is_some_and(is_small) {
            true => both.bounded(),
            false => both.computed(),
        }
    }

    /// Notes what a comparison with `other` says beyond its constant: a length to try, or that the
    /// value meets fractions.
    fn face(&mut self, (own, origins): (&'m Node, &Origins), other: &Node) {
        if self.is_quotient(other) {
            self.note(origins, |facts| facts.has_fraction = true);
        }
        let length = self.value(other).and_then(|it| usize::try_from(it.as_i64()?).ok());
        if let (Some(("len", measured)), Some(length)) = (own.as_call(), length) {
            let measured: Origins = measured.iter().map(|it| self.visit(it)).collect();
            for place in measured.exact() {
                // A text as long as that is also one word as long as that.
                for end in 1..=place.len() {
                    self.uses.places.entry(place[..end].into()).or_default().lengths.insert(length);
                }
            }
        }
    }

    pub(super) fn is_quotient(&self, node: &Node) -> bool {
        node.kind == Kind::Binary(Operator::Divide)
            || node.name().is_some_and(|name| self.quotients.contains(name))
    }

    /// Notes the unit that a number is cut into. Another input is none, as in `total / count`.
    pub(super) fn divide(
        &mut self,
        operator: Operator,
        [number, divisor]: &[Origins; 2],
        by: &Node,
    ) {
        let is_repeated = operator.divides() && !self.loops.is_empty();
        let unit = match self.value(by).as_ref().and_then(Value::as_f64) {
            Some(bits) if operator == Operator::ShiftRight => Some(bits.exp2() as i64),
            Some(unit) => Some(unit.abs() as i64),
            None if divisor.numeric().next().is_some() || by.kind == Kind::Call => return,
            None => None,
        };
        if unit.is_none_or(|it| it > 1) {
            self.note_numeric(number, |facts| facts.add_unit(by.span.start, unit, is_repeated));
        }
    }

    pub(super) fn membership(
        &mut self,
        part: &Origins,
        whole: &Origins,
        sought: &Option<Value>,
        within: &Option<Value>,
    ) {
        self.note(whole, |facts| facts.is_sequence = true);
        sought.iter().for_each(|value| self.compare(&whole.item(), value));
        within.iter().for_each(|collection| self.among(part, collection));
    }
}

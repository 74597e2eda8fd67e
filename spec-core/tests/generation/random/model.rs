//! A spec, and what it says of any row.

use itertools::Itertools;
use serde_json::{Value, json};

use super::expression::{Cond, Row};
use super::scale::{Scale, UNLISTED};

pub const WIDTH: usize = 4;

#[derive(Debug, Clone)]
pub struct Column {
    pub scale: Scale,
    pub min: i64,
    pub max: i64,
    /// Listed, with one invalid value, rather than a range.
    pub is_listed: bool,
    pub optional: Option<bool>,
    /// Reads only the first column.
    pub when: Option<Cond>,
}

#[derive(Debug, Clone)]
pub struct Model {
    pub columns: Vec<Column>,
    pub constraints: Vec<Cond>,
    pub rules: Vec<Cond>,
    /// Each returns its position.
    pub outcomes: Vec<Cond>,
    pub strength: usize,
    pub negatives: &'static str,
}

impl Column {
    pub fn valid(&self) -> Row {
        let (min, max) = (self.min, self.max);
        let boundaries = [min, min + 1, (min + max).div_euclid(2), max - 1, max];
        let values = (min..=max).filter(|value| self.is_listed || boundaries.contains(value));
        values
            .map(Some)
            .chain((self.optional == Some(true) || self.when.is_some()).then_some(None))
            .collect()
    }

    pub fn invalid(&self) -> Row {
        let mut values =
            if self.is_listed { vec![UNLISTED] } else { vec![self.min - 1, self.max + 1] };
        // An optional string is also tested empty.
        if self.scale == Scale::Text && self.optional == Some(true) {
            values.push(0);
        }
        values.into_iter().map(Some).chain((self.optional == Some(false)).then_some(None)).collect()
    }

    /// Its `values` in a spec.
    fn values(&self) -> Value {
        let Column { scale, min, max, .. } = *self;
        if self.is_listed {
            let valid = (min..=max).map(|point| scale.value(point)).collect_vec();
            return json!({ "valid": valid, "invalid": [scale.value(UNLISTED)] });
        }
        let (low, high) = (scale.value(min), scale.value(max));
        match scale {
            Scale::Text => json!({ "minLength": min, "maxLength": max }),
            Scale::Decimal(_) => json!({ "min": low, "max": high, "step": scale.value(1) }),
            _ => json!({ "min": low, "max": high }),
        }
    }

    fn applies(&self, row: &Row) -> bool {
        self.when.as_ref().is_none_or(|when| when.eval(row) == Some(true))
    }
}

/// What is wrong with a row.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    pub columns: Vec<usize>,
    pub rules: Vec<usize>,
    pub cannot_occur: bool,
    pub is_waived: bool,
}

impl Model {
    pub fn row_of(&self, inputs: &Value) -> Row {
        let columns = self.columns.iter().enumerate();
        columns.map(|(at, it)| Some(it.scale.point(inputs.get(format!("c{at}"))?))).collect()
    }

    pub fn label(&self, row: &Row) -> Label {
        let mut label = Label::default();
        for (at, (column, cell)) in self.columns.iter().zip(row).enumerate() {
            if !column.applies(row) {
                label.cannot_occur |= cell.is_some();
            } else if !cell.map_or(column.optional == Some(true), |value| {
                (column.min..=column.max).contains(&value)
            }) {
                label.columns.push(at);
            }
        }
        let conditions = self
            .constraints
            .iter()
            .map(|cond| (None, cond))
            .chain(self.rules.iter().enumerate().map(|(at, cond)| (Some(at), cond)));
        for (rule, cond) in conditions.filter(|(_, cond)| cond.eval(row) == Some(false)) {
            match rule {
                _ if label.columns.iter().any(|&column| cond.reads(column)) => {
                    label.is_waived = true
                }
                Some(at) => label.rules.push(at),
                None => label.cannot_occur = true,
            }
        }
        label
    }

    pub fn outcome(&self, row: &Row) -> usize {
        self.outcomes
            .iter()
            .position(|when| when.eval(row) == Some(true))
            .unwrap_or(self.outcomes.len())
    }

    /// Every row over the columns' whole ranges, with one column's values replaced if given.
    pub fn rows(&self, given: Option<(usize, Option<i64>)>) -> Vec<Row> {
        let cells = |(at, column): (usize, &Column)| match given {
            Some((own, cell)) if own == at => vec![cell],
            _ => (column.min..=column.max)
                .map(Some)
                .chain(column.valid().into_iter().filter(Option::is_none))
                .collect(),
        };
        self.columns.iter().enumerate().map(cells).multi_cartesian_product().collect()
    }

    pub fn to_spec(&self) -> Value {
        let column = |(at, column): (usize, &Column)| {
            let name = format!("c{at}");
            let mut spec = json!({ "name": name, "values": column.values(), "error": name });
            spec["type"] = json!(match column.scale {
                Scale::Integer => "integer",
                Scale::Decimal(10) => "number",
                Scale::Decimal(_) => "decimal",
                Scale::Date(_) => "date",
                Scale::Word | Scale::Text => "string",
            });
            column.optional.inspect(|optional| spec["optional"] = json!(optional));
            column.when.as_ref().inspect(|when| spec["when"] = json!(when.to_string()));
            spec
        };
        let outcomes = self
            .outcomes
            .iter()
            .enumerate()
            .map(|(at, when)| json!({ "when": when.to_string(), "returns": at }));
        json!({
            "name": "Random",
            "columns": self.columns.iter().enumerate().map(column).collect_vec(),
            "constraints": self.constraints.iter().map(Cond::to_string).collect_vec(),
            "rules": self.rules.iter().enumerate().map(|(at, rule)| json!({ "require": rule.to_string(), "error": format!("rule {at}") })).collect_vec(),
            "outcomes": outcomes.chain([json!({ "returns": self.outcomes.len() })]).collect_vec(),
            "strength": self.strength,
            "negatives": self.negatives,
        })
    }
}

//! Reads the cases that must be there.

use super::Reader;
use super::settings::find_column;
use crate::expr::{ColumnId, Scope};
use crate::model::{Column, Example, Form, Home, Included, Pick, Pins};
use crate::read::{Data, Node};
use crate::value::Value;

const EXAMPLE: &str = r#"a worked example is {"inputs": {"age": 18}, "returns": "adult"}"#;

/// The key and the value of a worked example's inputs. A column of the spec wins over the key.
fn inputs_of<'n>(case: &'n Node, scope: &Scope) -> Option<(&'static str, &'n Node)> {
    let keys = ["inputs", "case_inputs"].into_iter().filter(|key| scope.find(key, "").is_none());
    keys.filter_map(|key| Some((key, case.get(key)?))).next()
}

impl Reader<'_> {
    pub(super) fn include(
        &mut self,
        list: Option<&Node>,
        columns: &[Column],
        scope: &Scope,
    ) -> Vec<Included> {
        let mut cases = self.each(list, |reader, node| {
            if !matches!(node.data, Data::Object(_)) {
                return reader.refuse(node, "an object", r#"write a case as {"age": 18}"#);
            }
            let inputs = inputs_of(node, scope);
            let example = inputs.and_then(|(key, _)| reader.example(node, key));
            let inputs = inputs.map_or(node, |(_, inputs)| inputs);
            if !matches!(inputs.data, Data::Object(_)) {
                return reader.refuse(inputs, "an object", EXAMPLE);
            }
            let mut pins = Pins::new();
            reader.pin_entries(inputs, "", columns, scope, &mut pins);
            Some(Included { span: node.span, pins, example })
        });
        // A whole object that is listed as valid is a case too, since its fields combine apart.
        for (at, column) in columns.iter().enumerate() {
            let whole = column.field.valid.iter().filter(|value| matches!(value, Value::Object(_)));
            for value in whole.filter(|_| matches!(column.field.form, Form::Object(_))) {
                let mut pins = Pins::new();
                pin_whole(ColumnId(at), Some(value), columns, &mut pins);
                cases.push(Included { span: column.field.span, pins, example: None });
            }
        }
        cases
    }

    fn example(&mut self, case: &Node, inputs_key: &str) -> Option<Example> {
        self.object(case, &[inputs_key, "returns", "case_returns", "error", "case_error"], EXAMPLE);
        let returns = case.get("case_returns").or(case.get("returns"));
        let returns = returns.and_then(|node| self.value(node));
        let error = self.text_at(case, "case_error").or_else(|| self.text_at(case, "error"));
        Example::new(returns, error, Home::Include(case.span))
    }

    fn pin_entries(
        &mut self,
        object: &Node,
        prefix: &str,
        columns: &[Column],
        scope: &Scope,
        pins: &mut Pins,
    ) {
        for entry in object.entries() {
            let path = format!("{prefix}{}", entry.key);
            let id = self.notes.keep(find_column(scope, &path, entry.key_span));
            let (Some(id), Some(value)) = (id, self.value(&entry.value)) else { continue };
            let pick = match columns[id.0].field.pick(Some(&value)) {
                Pick::Derived => Pick::Value(value),
                pick => pick,
            };
            if pick == Pick::Opened {
                self.pin_entries(&entry.value, &format!("{path}."), columns, scope, pins);
            }
            pins.insert(id, pick);
        }
    }
}

fn pin_whole(id: ColumnId, cell: Option<&Value>, columns: &[Column], pins: &mut Pins) {
    pins.insert(id, columns[id.0].field.pick(cell));
    for &child in &columns[id.0].children {
        let cell = cell.and_then(|object| object.get(&columns[child.0].field.name));
        pin_whole(child, cell, columns, pins);
    }
}

//! Reads the cases that must be there.

use super::Reader;
use super::settings::find_column;
use crate::error::Span;
use crate::expr::{ColumnId, Scope};
use crate::read::{Data, Node};
use crate::spec::{Column, Form, Pick, Pins};
use crate::value::Value;

impl Reader<'_> {
    pub(super) fn include(
        &mut self,
        list: Option<&Node>,
        columns: &[Column],
        scope: &Scope,
    ) -> Vec<(Span, Pins)> {
        let mut cases = self.each(list, |reader, node| {
            if !matches!(node.data, Data::Object(_)) {
                return reader.refuse(node, "an object", r#"write a case as {"age": 18}"#);
            }
            let mut pins = Pins::new();
            reader.pin_entries(node, "", columns, scope, &mut pins);
            Some((node.span, pins))
        });
        // A whole object that is listed as valid is a case too, since its fields combine apart.
        for (at, column) in columns.iter().enumerate() {
            let whole = column.field.valid.iter().filter(|value| matches!(value, Value::Object(_)));
            for value in whole.filter(|_| matches!(column.field.form, Form::Object(_))) {
                let mut pins = Pins::new();
                pin_whole(ColumnId(at), Some(value), columns, &mut pins);
                cases.push((column.field.span, pins));
            }
        }
        cases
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

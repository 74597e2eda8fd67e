//! Columns, and the values that they allow.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Condition, Formula, Ranges};
use crate::error::Span;
use crate::expr::{ColumnId, Type};
use crate::text::Shape;
use crate::value::Value;

/// A field that combines with the others: any but one inside an array's items.
#[derive(Debug, Clone)]
pub(crate) struct Column {
    pub field: Arc<Field>,
    /// The names from the outermost object down, joined by dots.
    pub path: String,
    pub parent: Option<ColumnId>,
    pub children: Vec<ColumnId>,
    pub ty: Type,
    pub when: Option<Condition>,
    pub formula: Option<Formula>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Field {
    pub name: String,
    pub span: Span,
    pub kind: Option<Kind>,
    pub form: Form,
    /// Listed values, which win over the form.
    pub valid: IndexSet<Value>,
    pub invalid: IndexSet<Value>,
    /// `None` is invalid but not tested.
    pub optional: Option<bool>,
    pub nullable: Option<bool>,
    pub skips_invalid: bool,
    pub error: Option<String>,
    /// Each is a listed value, followed by the other names that cases give it in turn.
    pub aliases: Vec<Vec<Value>>,
    /// Empty, or one for each valid value.
    pub weights: Vec<u32>,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Form {
    /// Only the listed values.
    #[default]
    Listed,
    Ranges(Ranges),
    Text(Shape),
    Array(ArrayForm),
    Object(Vec<Arc<Field>>),
    Formula,
}

#[derive(Debug, Clone)]
pub(crate) struct ArrayForm {
    pub min_items: usize,
    pub max_items: Option<usize>,
    pub is_unique: bool,
    pub items: Arc<Field>,
}

keywords! {
    /// A column's declared `type`.
    pub(crate) enum Kind("a type") {
        Number = "number",
        Integer = "integer",
        Decimal = "decimal",
        String = "string",
        Boolean = "boolean",
        Date = "date",
        Time = "time",
        DateTime = "datetime",
        Array = "array",
        Object = "object",
    }
}

/// What a case holds in one column, before the case is put together.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Pick {
    Absent,
    Value(Value),
    /// An object made of the picks of its fields.
    Opened,
    /// Whatever the column's formula gives.
    Derived,
}

/// The picks of some of the columns.
pub(crate) type Pins = std::collections::BTreeMap<ColumnId, Pick>;

impl Pick {
    /// The pick as expressions see it. They read nothing of an object or a derived column but
    /// its presence, so any object can stand in for those.
    pub fn cell(&self) -> Option<&Value> {
        static STAND_IN: Value = Value::Object(Vec::new());
        match self {
            Pick::Absent => None,
            Pick::Value(value) => Some(value),
            Pick::Opened | Pick::Derived => Some(&STAND_IN),
        }
    }

    pub fn brief(&self) -> String {
        match self {
            Pick::Absent => "absent".into(),
            Pick::Value(value) => value.brief(),
            Pick::Opened | Pick::Derived => "present".into(),
        }
    }
}

impl Field {
    /// The listed value that an alias stands for. Any other value stands for itself.
    pub fn unaliased<'a>(&'a self, value: &'a Value) -> &'a Value {
        self.aliases.iter().find(|names| names.contains(value)).map_or(value, |names| &names[0])
    }

    /// The pick that gives this value.
    pub fn pick(&self, cell: Option<&Value>) -> Pick {
        match (cell, &self.form) {
            (None, _) => Pick::Absent,
            (Some(value), _) if self.invalid.contains(value) => Pick::Value(value.clone()),
            (Some(Value::Object(_)), Form::Object(_)) => Pick::Opened,
            (Some(value), Form::Formula)
                if *value != Value::Null && !self.valid.contains(value) =>
            {
                Pick::Derived
            }
            (Some(value), _) => Pick::Value(value.clone()),
        }
    }
}

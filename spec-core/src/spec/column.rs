//! Columns, and the values that they allow.

use std::sync::Arc;

use indexmap::IndexSet;
use rust_decimal::Decimal;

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
    /// More values to test. The judge labels them, and the first valid one is the ordinary value.
    pub examples: Vec<Value>,
    /// Values that are never proposed, valid or not.
    pub untested: Vec<Value>,
    /// The types whose every value is valid. They are tested only for want of anything else.
    pub other_types: Vec<Kind>,
    /// A value that is valid for one of these is invalid here.
    pub excluded: Vec<Arc<Field>>,
    /// What the keys beyond an object's fields may hold. `None` allows anything.
    pub other_keys: Option<Arc<Field>>,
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
    /// Valid for any of these.
    AnyOf(Vec<Arc<Field>>),
    Formula,
}

#[derive(Debug, Clone)]
pub(crate) struct ArrayForm {
    pub min_items: usize,
    pub max_items: Option<usize>,
    pub is_unique: bool,
    /// The first items, one by one.
    pub prefix: Vec<Arc<Field>>,
    /// The items after those.
    pub items: Arc<Field>,
}

impl ArrayForm {
    pub fn field_at(&self, position: usize) -> &Field {
        self.prefix.get(position).unwrap_or(&self.items)
    }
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
        Any = "any",
    }
}

impl Kind {
    /// JSON's types, but for null.
    pub const JSON: [Kind; 5] =
        [Kind::String, Kind::Number, Kind::Boolean, Kind::Array, Kind::Object];

    pub fn of(value: &Value) -> Option<Kind> {
        match value {
            Value::Null => None,
            Value::Bool(_) => Some(Kind::Boolean),
            Value::Number(_) => Some(Kind::Number),
            Value::String(_) => Some(Kind::String),
            Value::Array(_) => Some(Kind::Array),
            Value::Object(_) => Some(Kind::Object),
        }
    }

    /// Whether a value is null, or written as this type's values are.
    pub fn admits(self, value: &Value) -> bool {
        Kind::of(value).is_none_or(|found| match self {
            Kind::Any => true,
            Kind::Integer => value.as_number().is_some_and(|number| number.as_i128().is_some()),
            Kind::Decimal => found == Kind::Number,
            Kind::Date | Kind::Time | Kind::DateTime => found == Kind::String,
            _ => found == self,
        })
    }

    /// Some plain values of a JSON type.
    pub fn samples(self) -> Vec<Value> {
        match self {
            Kind::Number => vec![Value::number(7), Value::number(Decimal::new(-25, 1))],
            Kind::Boolean => vec![Value::Bool(true), Value::Bool(false)],
            Kind::Array => vec![Value::Array(Vec::new()), Value::Array(vec![Value::text("text")])],
            Kind::Object => vec![Value::Object(Vec::new())],
            _ => vec![Value::text("text")],
        }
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
    /// Every value but null is valid.
    pub fn any() -> Field {
        Field { kind: Some(Kind::Any), other_types: Kind::JSON.into(), ..Field::default() }
    }

    /// Whether it has no valid values but the listed ones.
    pub fn is_category(&self) -> bool {
        matches!(self.form, Form::Listed) && self.other_types.is_empty()
    }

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

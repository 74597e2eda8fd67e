//! Columns, and the values that they allow.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Condition, Formula, Keys, Kind, Pick, Ranges};
use crate::error::Span;
use crate::expr::{ColumnId, Precision, Type};
use crate::text::Shape;
use crate::value::{NonFinite, Scale, Value};

/// A field that combines with the others: any but one inside a value that is judged whole.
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

/// The values that one place allows: a column, an item of an array, an alternative.
#[derive(Debug, Clone, Default)]
pub(crate) struct Field {
    pub name: String,
    pub span: Span,
    /// The written `type`. Without one, a field of numbers has [`Kind::Number`].
    pub kind: Option<Kind>,
    pub is_kind_inferred: bool,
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
    pub keys: Keys,
    /// `None` is invalid but not tested.
    pub optional: Option<bool>,
    pub nullable: Option<bool>,
    pub skips_invalid: bool,
    /// It stands for any key that its object does not name, so it is no function's parameter.
    pub is_extra_key: bool,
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

impl Column {
    /// The written `type`, or else the one that its values show.
    pub fn kind(&self) -> Kind {
        match self.ty {
            _ if let Some(kind) = self.field.kind.filter(|_| !self.field.is_kind_inferred) => kind,
            Type::Bool => Kind::Boolean,
            Type::Number(Precision::Integer) => Kind::Integer,
            Type::Number(_) => Kind::Number,
            Type::Moment(Scale::Date) => Kind::Date,
            Type::Moment(Scale::Time(_)) => Kind::Time,
            Type::Moment(_) => Kind::DateTime,
            Type::Text => Kind::String,
            Type::Array => Kind::Array,
            Type::Object => Kind::Object,
            Type::Null | Type::Mixed => Kind::Any,
        }
    }
}

impl ArrayForm {
    pub fn field_at(&self, position: usize) -> &Field {
        self.prefix.get(position).unwrap_or(&self.items)
    }
}

impl Field {
    /// Every value but null is valid.
    pub fn any() -> Field {
        Field { kind: Some(Kind::Any), other_types: Kind::JSON.into(), ..Field::default() }
    }

    /// The float that a string stands for, which it does only in a field of numbers.
    pub fn non_finite(&self, value: &Value) -> Option<NonFinite> {
        NonFinite::of(value).filter(|_| self.kind.is_some_and(Kind::is_numeric))
    }

    /// Whether the value is listed with -0.0 where it has 0.
    pub fn lists_with_negative_zero(&self, value: &Value) -> bool {
        let mut listed = self.valid.iter().chain(&self.invalid).chain(&self.examples);
        listed.any(|listed| listed != value && listed.with_plain_zeros() == *value)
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

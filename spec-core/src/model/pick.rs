//! What a case holds in each column.

use std::collections::BTreeMap;

use crate::expr::ColumnId;
use crate::value::Value;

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
pub(crate) type Pins = BTreeMap<ColumnId, Pick>;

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

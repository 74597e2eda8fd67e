//! The cases of a test, from either kind of source.

use std::collections::HashMap;

use casewise::{Suite, Value};
use syn::Expr;

pub(crate) struct Chosen {
    pub suite: Suite,
    /// For each parameter that lists its values, by its name.
    pub expressions: HashMap<String, Expressions>,
    /// Where there is no spec file, what `casewise explain` needs in its place.
    pub record: Option<String>,
}

pub(crate) struct Expressions {
    /// By what stands for each in the suite.
    pub values: HashMap<Value, Expr>,
    /// They are the items of a list.
    pub is_list: bool,
}

impl Chosen {
    pub fn has_spec_file(&self) -> bool {
        self.record.is_none()
    }
}

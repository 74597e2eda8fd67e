//! Arguments whose columns name their `class`, such as `shop::Order { express: true }`.
//!
//! The types inside are not looked up, so the columns say how each part is written, and the
//! compiler infers the rest.

use itertools::Itertools;

use super::literal::{RUST, character, quote};
use super::types::{Borrow, Type};
use crate::emit::code::item_field;
use crate::judge::allows;
use crate::model::{Field, Form, Kind};
use crate::value::Value;

/// Writes the expressions that make such arguments.
pub(super) struct Constructors {
    /// The path of the module that has the classes, with `::` at its end.
    pub module: String,
}

impl Constructors {
    /// None for a value that no such type has.
    pub fn argument(
        &self,
        ty: Option<&Type>,
        cell: Option<&Value>,
        field: &Field,
    ) -> Option<String> {
        match (ty, cell) {
            (Some(Type::Option(inner)), Some(value)) if *value != Value::Null => {
                Some(format!("Some({}{})", lending(inner), self.plain(value, field)?))
            }
            _ => Some(format!("{}{}", ty.map_or("", lending), self.write(cell, field)?)),
        }
    }

    fn write(&self, cell: Option<&Value>, field: &Field) -> Option<String> {
        let is_option = field.nullable == Some(true) || field.optional == Some(true);
        match cell {
            None | Some(Value::Null) => is_option.then(|| "None".into()),
            Some(value) if is_option => Some(format!("Some({})", self.plain(value, field)?)),
            Some(value) => self.plain(value, field),
        }
    }

    fn plain(&self, value: &Value, field: &Field) -> Option<String> {
        let is_parsed =
            matches!(field.kind, Some(Kind::Decimal | Kind::Date | Kind::Time | Kind::DateTime));
        Some(match (value, &field.form, field.class.as_deref()) {
            (_, Form::AnyOf(all), _) => {
                self.plain(value, all.iter().find(|it| allows(it, value))?)?
            }
            (Value::Array(items), _, class) => {
                let write = |(at, item)| self.write(Some(item), item_field(Some(field), at)?);
                self.list(&items.iter().enumerate().map(write).collect::<Option<Vec<_>>>()?, class)
            }
            (Value::Object(_), Form::Object(fields), Some(class)) => {
                let write =
                    |it: &Field| Some((name(&it.name)?, self.write(value.get(&it.name), it)?));
                self.record(&fields.iter().map(|it| write(it)).collect::<Option<Vec<_>>>()?, class)
            }
            (Value::Object(entries), _, Some(class)) if entries.is_empty() => {
                self.record(&[], class)
            }
            // A variant with data, under its name.
            (Value::Object(_), Form::Object(fields), None) => {
                let only = fields.iter().exactly_one().ok()?;
                self.write(value.get(&only.name), only)?
            }
            (Value::String(text), _, Some("char")) => character(text),
            (Value::String(text), _, Some(class)) => {
                format!("{}{class}::{}", self.module, name(text)?)
            }
            (Value::String(text), ..) if is_parsed => format!("{}.parse().unwrap()", quote(text)),
            (Value::String(text), ..) => format!("{}.into()", quote(text)),
            (Value::Number(number), ..) if is_parsed => format!("\"{number}\".parse().unwrap()"),
            (Value::Number(number), ..)
                if field.kind == Some(Kind::Number) && !field.is_kind_inferred =>
            {
                format!("{:?}", number.to_f64())
            }
            (Value::Number(_) | Value::Bool(_), ..) => value.to_string(),
            _ => return None,
        })
    }

    fn list(&self, items: &[String], class: Option<&str>) -> String {
        let all = items.join(", ");
        match class {
            None => format!("vec![{all}]"),
            Some("array") => format!("[{all}]"),
            Some("tuple") => format!("({all}{})", if items.len() == 1 { "," } else { "" }),
            Some("collect") if items.is_empty() => "Default::default()".into(),
            Some("collect") => format!("[{all}].into_iter().collect()"),
            Some(class) => format!("{}{class}({all})", self.module),
        }
    }

    /// A class that ends in a function's name, such as `Cart::new`, is called with the fields.
    fn record(&self, fields: &[(String, String)], class: &str) -> String {
        let path = class.trim_end_matches('?');
        if !path.rsplit("::").next().is_some_and(|last| last.starts_with(char::is_lowercase)) {
            let fields = fields.iter().map(|(name, value)| format!("{name}: {value}"));
            return format!("{}{path} {{ {} }}", self.module, fields.format(", "));
        }
        let unwrap = if class.ends_with('?') { ".unwrap()" } else { "" };
        format!("{}{path}({}){unwrap}", self.module, fields.iter().map(|it| &it.1).format(", "))
    }
}

fn lending(ty: &Type) -> &'static str {
    match ty {
        Type::Reference(Borrow::Mutable, _) => "&mut ",
        Type::Reference(..) => "&",
        _ => "",
    }
}

fn name(text: &str) -> Option<String> {
    RUST.is_identifier(text).then(|| (RUST.spell)(text))
}

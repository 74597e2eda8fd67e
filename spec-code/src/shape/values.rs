//! A set of values, as a column can describe it.

use casewise::Value;

use crate::tree::Span;
use crate::uses::Facts;

#[derive(Debug, Clone)]
pub struct Shape {
    pub form: Form,
    /// What makes the argument from the plain value.
    pub class: Option<String>,
    pub is_nullable: bool,
    pub facts: Facts,
    /// What else it may be. Only made-up calls have these, and boundaries keep to `form`.
    pub others: Vec<Shape>,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// All the values that there are, as of a boolean or an enum.
    Listed(Vec<Value>),
    /// Any text, of which the code only asks whether it is one of these. The last is none of them.
    Words(Vec<Value>),
    Number(Number),
    /// With the characters and words that the code looks for in it.
    Text {
        pieces: Vec<String>,
        is_char: bool,
        has_digits: bool,
    },
    Moment(&'static str),
    /// With its size, if that is fixed.
    List(Box<Shape>, Option<usize>),
    Tuple(Vec<Shape>),
    Map(Box<Shape>),
    Record(Vec<Member>),
    AnyOf(Vec<Shape>),
}

#[derive(Debug, Clone, Copy)]
pub struct Number {
    /// `integer`, `number` or `decimal`.
    pub kind: &'static str,
    /// The limits of its type.
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Number {
    pub fn is_whole(self) -> bool {
        self.kind == "integer"
    }
}

/// A parameter, or a field of a record.
#[derive(Debug, Clone)]
pub struct Member {
    pub name: String,
    pub shape: Shape,
    pub is_optional: bool,
    /// Most cases leave it out. One wrong setting among many would make nearly every call throw.
    pub is_rare: bool,
    pub default: Option<Value>,
    pub span: Span,
}

impl Member {
    /// Most texts are wrong for a setting such as `format="%.1f"`, and the error would hide what the
    /// rest of a case tests. So other texts are left to made-up calls.
    pub fn keep_to_default(&mut self) {
        if let (Form::Text { .. }, Some(default @ Value::String(_))) =
            (&self.shape.form, &self.default)
        {
            let form = Form::Listed(vec![default.clone()]);
            self.shape = Shape { form, others: vec![self.shape.clone()], ..self.shape.clone() };
        }
    }
}

impl Shape {
    pub fn new(form: Form, facts: Facts) -> Shape {
        Shape { form, class: None, is_nullable: false, facts, others: Vec::new() }
    }

    /// Whether NaN and the infinities are tested. A loop up to one would never end.
    pub fn has_special_floats(&self) -> bool {
        matches!(self.form, Form::Number(it) if it.kind == "number")
            && self.facts.may_be_special
            && self.facts.drive.is_none()
    }

    /// The least and the greatest number to test: those of its type, or those at which calls end.
    pub fn limits(&self) -> (Option<i64>, Option<i64>) {
        let Form::Number(number) = &self.form else { return (None, None) };
        let Some(drive) = self.facts.drive else { return (number.min, number.max) };
        let min = number.min.max(drive.floor);
        let Some((usual, utmost)) = drive.ceilings() else { return (min, number.max) };
        let named = self.facts.compared.iter().filter_map(Value::as_f64).map(|it| it as i64);
        let ceiling = named.filter(|&it| it <= utmost).fold(usual, |most, it| most.max(it + 1));
        (min, Some(number.max.map_or(ceiling, |max| max.min(ceiling))))
    }

    /// The size of a list that the code takes apart as it would a tuple.
    pub fn tuple_size(&self) -> Option<usize> {
        self.facts.arity.filter(|_| !self.facts.is_indexed).map(|size| size.max(2))
    }

    /// The shapes that are directly inside this one.
    pub fn parts(&self) -> Vec<&Shape> {
        match &self.form {
            Form::List(item, _) | Form::Map(item) => vec![item],
            Form::Tuple(parts) | Form::AnyOf(parts) => parts.iter().collect(),
            Form::Record(members) => members.iter().map(|member| &member.shape).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether this shape, or one at any depth inside it, is of that sort.
    pub fn has(&self, is_sought: fn(&Shape) -> bool) -> bool {
        is_sought(self) || self.parts().into_iter().chain(&self.others).any(|it| it.has(is_sought))
    }

    /// Whether its type can hold the value.
    pub fn holds(&self, value: &Value) -> bool {
        match (&self.form, value) {
            (_, Value::Null) if self.is_nullable => true,
            _ if self.others.iter().any(|other| other.holds(value)) => true,
            (Form::Listed(values), _) => values.contains(value),
            (Form::Words(_) | Form::Moment(_), Value::String(_)) => true,
            (Form::Text { is_char, .. }, Value::String(text)) => {
                !is_char || text.chars().count() == 1
            }
            (Form::Number(number), Value::Number(_)) => match value.as_i64() {
                Some(it) => {
                    number.min.is_none_or(|min| min <= it) && number.max.is_none_or(|max| it <= max)
                }
                None => !number.is_whole(),
            },
            (Form::List(item, size), Value::Array(items)) => {
                size.is_none_or(|size| size == items.len()) && items.iter().all(|it| item.holds(it))
            }
            (Form::Tuple(parts), Value::Array(items)) => {
                parts.len() == items.len()
                    && parts.iter().zip(items).all(|(part, it)| part.holds(it))
            }
            (Form::Map(item), Value::Object(entries)) => {
                entries.iter().all(|(_, it)| item.holds(it))
            }
            (Form::Record(members), Value::Object(entries)) => {
                let fits = |it: &Member| {
                    value.get(&it.name).map_or(it.is_optional, |own| it.shape.holds(own))
                };
                let is_known =
                    |(key, _): &(String, Value)| members.iter().any(|it| it.name == *key);
                members.iter().all(fits) && entries.iter().all(is_known)
            }
            (Form::AnyOf(alternatives), _) => alternatives.iter().any(|it| it.holds(value)),
            _ => false,
        }
    }
}

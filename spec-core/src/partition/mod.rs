//! Proposes each column's values, with reasons. The judge says which of them are valid.

mod arrays;
mod objects;
mod ranges;

use indexmap::IndexMap;

pub(crate) use arrays::array_of;

use crate::error::{Note, Notes};
use crate::expr::ColumnId;
use crate::judge::flaws;
use crate::spec::{Field, Form, MAX_VALUES, Model, Pick};
use crate::text::{MAX_TESTED_LENGTH, Shape};
use crate::value::Value;

/// One column's values, each with the reason that it is tested.
#[derive(Debug, Clone, Default)]
pub(crate) struct Values {
    pub valid: IndexMap<Pick, Reason>,
    pub invalid: IndexMap<Pick, Reason>,
    /// The valid value that stands by while another column is wrong.
    ordinary: usize,
}

/// Completes a sentence that starts with the value. Listed values need none.
pub(crate) type Reason = Option<String>;

struct Proposal {
    value: Value,
    note: String,
    is_ordinary: bool,
}

impl Proposal {
    fn new(value: Value, note: impl Into<String>) -> Proposal {
        Proposal { value, note: note.into(), is_ordinary: false }
    }
}

impl Values {
    pub fn ordinary(&self) -> &Pick {
        self.valid.get_index(self.ordinary).map_or(&Pick::Absent, |(pick, _)| pick)
    }

    /// The valid values that are neither absent nor made from other columns, the ordinary first.
    fn valid_values(&self) -> impl Iterator<Item = &Value> {
        let others = self.valid.keys().filter(|&pick| pick != self.ordinary());
        [self.ordinary()].into_iter().chain(others).filter_map(|pick| match pick {
            Pick::Value(value) => Some(value),
            _ => None,
        })
    }

    fn add(&mut self, field: &Field, pick: Pick, reason: Reason) {
        if flaws(field, pick.cell()).is_empty() {
            self.valid.entry(pick).or_insert(reason);
        } else if !field.skips_invalid {
            self.invalid.entry(pick).or_insert(reason);
        }
    }
}

/// The values of each column, by its id.
pub(crate) fn partition(model: &Model, notes: &mut Notes) -> Vec<Values> {
    let values = |id: ColumnId| {
        let field = &model.column(id).field;
        let mut values = match field.form {
            Form::Object(_) => collect(field, Some(Pick::Opened), Vec::new()),
            Form::Formula => collect(field, Some(Pick::Derived), Vec::new()),
            _ => field_values(field, notes),
        };
        if model.may_not_apply(id) {
            values.valid.entry(Pick::Absent).or_default();
        }
        let ancestors = std::iter::successors(Some(id), |&id| model.column(id).parent);
        if ancestors.into_iter().any(|id| model.column(id).field.skips_invalid) {
            values.invalid.clear();
        }
        values
    };
    model.ids().map(values).collect()
}

/// The values of a field that stands alone, as an array's items do.
fn field_values(field: &Field, notes: &mut Notes) -> Values {
    let errors_before = notes.error_count();
    let proposals = match &field.form {
        Form::Listed | Form::Formula => Vec::new(),
        Form::Ranges(ranges) => ranges::propose(ranges),
        Form::Text(shape) => propose_texts(field, shape, notes),
        Form::Array(form) => arrays::propose(field, form, notes),
        Form::Object(fields) => objects::propose(fields, notes),
    };
    let values = collect(field, None, proposals);
    let count = values.valid.len() + values.invalid.len();
    if values.valid.is_empty() && notes.error_count() == errors_before {
        let hint = "widen its limits, use a smaller `step`, or list a value under `valid`";
        notes.error(field.span, "no valid value was found for this column", hint);
    } else if count > MAX_VALUES {
        let message = format!("this column has {count} values, and the limit is {MAX_VALUES}");
        notes.error(field.span, message, "list one value of each class, or use fewer ranges");
    }
    values
}

fn collect(field: &Field, own: Option<Pick>, proposals: Vec<Proposal>) -> Values {
    let mut values = Values::default();
    let is_opened = own == Some(Pick::Opened);
    values.valid.extend(own.map(|pick| (pick, None)));
    for value in &field.valid {
        if !(is_opened && matches!(value, Value::Object(_))) {
            values.valid.insert(Pick::Value(value.clone()), None);
        }
    }
    let mut has_ordinary = !values.valid.is_empty();
    for Proposal { value, note, is_ordinary } in proposals {
        let pick = Pick::Value(value);
        values.add(field, pick.clone(), Some(note));
        if is_ordinary
            && !has_ordinary
            && let Some(at) = values.valid.get_index_of(&pick)
        {
            (values.ordinary, has_ordinary) = (at, true);
        }
    }
    for value in &field.invalid {
        values.add(field, Pick::Value(value.clone()), None);
    }
    if field.nullable.is_some() {
        values.add(field, Pick::Value(Value::Null), Some("is allowed".into()));
    }
    if field.optional.is_some() {
        values.add(field, Pick::Absent, Some("is left out".into()));
    }
    values
}

fn propose_texts(field: &Field, shape: &Shape, notes: &mut Notes) -> Vec<Proposal> {
    if let Some(limit) = shape.max_length.or(shape.min_length).filter(|&n| n > MAX_TESTED_LENGTH) {
        notes.push(untested_length(field, limit, MAX_TESTED_LENGTH));
    }
    let samples =
        shape.samples().unwrap_or_else(|why| match field.valid.iter().find_map(Value::as_str) {
            Some(valid) => shape.near_misses(valid),
            None => {
                notes.error(
                    field.span,
                    why,
                    r#"list some strings beside it: "valid": ["…"], "invalid": ["…"]"#,
                );
                Vec::new()
            }
        });
    samples
        .into_iter()
        .map(|sample| Proposal::new(Value::String(sample.text), sample.note))
        .collect()
}

fn untested_length(field: &Field, limit: usize, most: usize) -> Note {
    let message = format!("the length limit {limit} is above {most}, so it is not tested");
    Note::error(field.span, message, "test it by hand, or remove it").into_warning()
}

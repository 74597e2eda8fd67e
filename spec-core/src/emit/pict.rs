//! The suite as PICT prints it: a header of names, then the values, unquoted.

use itertools::Itertools;

use super::table::fields;
use crate::error::{Error, Note};
use crate::read::plain;
use crate::suite::Suite;

pub(super) fn emit(suite: &Suite, negative_prefix: char) -> Result<String, Error> {
    let model = &*suite.model;
    let mut text = model.columns.iter().map(|column| &column.path).join("\t");
    for case in suite.cases() {
        for (id, cell) in fields(model, model.ids(), case.inputs()) {
            text.push(if id.0 == 0 { '\n' } else { '\t' });
            let (field, Some(value)) = (&model.column(id).field, cell) else { continue };
            let written = plain(value);
            if written.contains('\t') {
                let message = format!("the value {} has a tab, so it fits no cell", value.brief());
                let note = Note::error(field.span, message, "remove the tab, or use CSV or JSON");
                return Err(note.into_error(&model.source));
            }
            if field.invalid.contains(field.unaliased(value)) {
                text.push(negative_prefix);
            }
            text += &written;
        }
    }
    Ok(text + "\n")
}

//! The suite as PICT prints it.

use itertools::Itertools;

use super::table::fields;
use crate::error::{Error, Note};
use crate::read::plain;
use crate::suite::{Case, Suite};
use crate::value::{Value, quote};

/// A header of names, then the values, unquoted.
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

/// What PICT's `/f:json` prints. Every value is a string, and a negative one has no prefix.
pub fn pict_json(suite: &Suite) -> String {
    let pair = |(name, value): &(String, Value)| {
        let key = quote(name);
        let value = value.as_str().map_or_else(|| quote(&value.to_string()), quote);
        format!("    {{\n      \"key\": {key},\n      \"value\": {value}\n    }}")
    };
    let row =
        |case: &Case| format!("  [\n{}\n  ]", case.inputs().entries().iter().map(pair).join(",\n"));
    format!("[\n{}\n]\n", suite.cases().iter().map(row).join(",\n"))
}

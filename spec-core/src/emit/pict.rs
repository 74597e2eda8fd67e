//! The suite as PICT prints it.

use itertools::Itertools;

use super::table::fields;
use crate::error::{Error, Note};
use crate::model::BareTables;
use crate::read::{EXACT, could_run, defuse, plain};
use crate::suite::{Case, Suite};
use crate::value::{Value, quote};

/// What PICT prints, but that a cell which a spreadsheet could run is written as JSON.
pub(super) fn emit(suite: &Suite) -> Result<String, Error> {
    write(suite, |cell, value| {
        if could_run(&cell) { format!("{EXACT}{}", defuse(&value.to_string())) } else { cell }
    })
}

/// What PICT prints: a header of names, then the values, unquoted.
pub fn pict_text(suite: &Suite) -> Result<String, Error> {
    write(suite, |cell, _| cell)
}

/// `finish` takes each cell as PICT writes it, with the value that it stands for.
fn write(suite: &Suite, finish: fn(String, &Value) -> String) -> Result<String, Error> {
    let model = &*suite.model;
    let names = model.columns.iter().map(|column| &column.path);
    let mut text = names.map(|name| finish(name.clone(), &Value::text(name))).join("\t");
    for case in suite.cases() {
        for (id, cell) in fields(model, model.ids(), case.inputs()) {
            text.push(if id.0 == 0 { '\n' } else { '\t' });
            let (field, Some(value)) = (&model.column(id).field, cell) else { continue };
            let mut written = plain(value).into_owned();
            if written.contains('\t') {
                let message = format!("the value {} has a tab, so it fits no cell", value.brief());
                let note = Note::error(field.span, message, "remove the tab, or use CSV or JSON");
                return Err(note.into_error(&model.source));
            }
            if let Some(BareTables { negative_prefix, .. }) = model.policies.bare_tables
                && field.invalid.contains(field.unaliased(value))
            {
                written.insert(0, negative_prefix);
            }
            text += &finish(written, value);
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

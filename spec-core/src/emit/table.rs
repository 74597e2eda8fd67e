//! The suite as rows of text, which CSV, TSV and Markdown each lay out their own way.

use crate::expr::ColumnId;
use crate::model::{Model, Pick};
use crate::read::{ABSENT, Codec, PRESENT, defuse, inert, own_heading};
use crate::suite::{Case, Suite};
use crate::value::Value;

type Remark = (&'static str, fn(&Case) -> Option<String>);

/// The columns after the inputs. Each is written where any case has it.
const REMARKS: [Remark; 4] = [
    ("reason", |case| Some(inert(case.reason()))),
    ("returns", |case| case.returns().map(|value| defuse(&value.to_string()))),
    ("error", |case| case.error().map(inert)),
    ("known", |case| case.known().map(inert)),
];

/// The header, and then a row for each case. No cell has a line break or is a formula.
///
/// The last case's reason ends in `ending`.
pub(super) fn rows(suite: &Suite, ending: &str) -> Vec<Vec<String>> {
    let (model, cases) = (&*suite.model, suite.cases());
    let codecs: Vec<Codec> = model.ids().map(|id| Codec::new(model, id)).collect();
    let inputs: Vec<Vec<String>> = cases.iter().map(|case| cells(model, &codecs, case)).collect();
    // An object needs no column while its fields show that it is there.
    let is_implied = |id: ColumnId, cells: &[String]| {
        let is_filled = |child: &ColumnId| !matches!(&*cells[child.0], "" | ABSENT);
        cells[id.0] == PRESENT && model.column(id).children.iter().any(is_filled)
    };
    let is_shown = |&id: &ColumnId| {
        model.column(id).children.is_empty() || !inputs.iter().all(|cells| is_implied(id, cells))
    };
    let shown: Vec<ColumnId> = model.ids().filter(is_shown).collect();
    let is_used = |(_, remark): &Remark| cases.iter().any(|case| remark(case).is_some());
    let remarks: Vec<Remark> = REMARKS.into_iter().filter(is_used).collect();

    let mut header = vec![own_heading("id", model), own_heading("valid", model)];
    header.extend(shown.iter().map(|&id| inert(&model.column(id).path)));
    header.extend(remarks.iter().map(|(name, _)| own_heading(name, model)));
    let row = |(case, mut cells): (&Case, Vec<String>)| {
        let mut row = vec![case.id().to_owned(), case.is_valid().to_string()];
        row.extend(shown.iter().map(|id| std::mem::take(&mut cells[id.0])));
        row.extend(remarks.iter().map(|(_, remark)| remark(case).unwrap_or_default()));
        row
    };
    let mut rows: Vec<_> = [header].into_iter().chain(cases.iter().zip(inputs).map(row)).collect();
    if let (Some(case), Some(row)) = (cases.last(), rows.last_mut()) {
        row[2 + shown.len()] = inert(&format!("{}{ending}", case.reason()));
    }
    rows
}

/// The text of each column, by its id. The fields of an object that is not opened stay empty.
fn cells(model: &Model, codecs: &[Codec], case: &Case) -> Vec<String> {
    let mut cells = vec![String::new(); codecs.len()];
    let mut objects = vec![(model.top_level().collect::<Vec<_>>(), case.inputs())];
    while let Some((ids, object)) = objects.pop() {
        for (id, cell) in fields(model, ids, object) {
            let column = model.column(id);
            cells[id.0] = match cell {
                Some(inner) if column.field.pick(cell) == Pick::Opened => {
                    objects.push((column.children.clone(), inner));
                    PRESENT.to_owned()
                }
                _ => codecs[id.0].write(cell),
            };
        }
    }
    cells
}

/// What an object holds for each of these columns, with aliases as they are.
pub(super) fn fields<'a>(
    model: &'a Model,
    ids: impl IntoIterator<Item = ColumnId>,
    object: &'a Value,
) -> impl Iterator<Item = (ColumnId, Option<&'a Value>)> {
    // Keys are nearly always in the columns' order, which saves a search for each.
    let mut entries = object.entries().iter().peekable();
    ids.into_iter().map(move |id| {
        let name = &model.column(id).field.name;
        let next = entries.next_if(|(key, _)| key == name).map(|(_, value)| value);
        (id, next.or_else(|| object.get(name)))
    })
}

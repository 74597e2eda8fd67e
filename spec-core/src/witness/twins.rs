//! Strings that are made up for two items of one list come out the same. This tells them apart.

use std::sync::Arc;

use super::encoder::Encoder;
use crate::expr::ColumnId;
use crate::judge::allows;
use crate::model::{Model, Pick, Pins};
use crate::value::Value;

/// Whether the two stand for items of one list.
pub(super) fn are_twins(model: &Model, [a, b]: [ColumnId; 2]) -> bool {
    a != b && Arc::ptr_eq(&model.column(a).field, &model.column(b).field)
}

/// Changes the last character of each such string that another item has too. Says whether any changed.
pub(super) fn tell_apart(encoder: &Encoder, pins: &mut Pins) -> bool {
    let (model, mut has_changed) = (encoder.spaces.model, false);
    for (&id, view) in &encoder.views {
        let field = &model.column(id).field;
        let is_taken = |pick: &Pick| {
            pins.iter().any(|(&other, own)| own == pick && are_twins(model, [id, other]))
        };
        let Some(own @ Pick::Value(Value::String(text))) = pins.get(&id) else { continue };
        if view.space.options.contains(own) || !is_taken(own) {
            continue;
        }
        let start = text.char_indices().next_back().map_or("", |(at, _)| &text[..at]);
        let lasts = ('a'..='z').chain('A'..='Z').chain('0'..='9');
        let others = lasts.map(|last| Value::String(format!("{start}{last}")));
        let mut others = others.filter(|other| allows(field, other)).map(Pick::Value);
        if let Some(other) = others.find(|other| !is_taken(other)) {
            pins.insert(id, other);
            has_changed = true;
        }
    }
    has_changed
}

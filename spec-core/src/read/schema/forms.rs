//! Merges what a branch says of one type into one form of values.

use super::branches::Branch;
use super::draft::Draft;
use super::translator::{Place, Purpose, Translator};
use crate::model::Kind;
use crate::value::Value;

impl Translator<'_> {
    /// Gives nothing if no value of the type meets the branch.
    pub fn form(&mut self, kind: Kind, branch: &Branch, place: &Place) -> Option<Draft> {
        match kind {
            Kind::Number => self.number(branch),
            Kind::String => self.string(branch, place),
            Kind::Array => self.array(branch, place),
            _ => self.whole_object(branch, place),
        }
    }

    fn array(&mut self, branch: &Branch, place: &Place) -> Option<Draft> {
        let (tree, span) = (self.tree, self.span(&branch.facts));
        let schemas = || branch.schemas(tree);
        let min = schemas().map(|schema| schema.min_items).max().unwrap_or(0);
        let max = schemas().filter_map(|schema| schema.max_items).min();
        if max.is_some_and(|max| min > max) || !self.goes_on(branch, place) {
            return None;
        }
        let width = schemas().map(|schema| schema.prefix.len()).max().unwrap_or(0);
        let mut positions = Vec::new();
        for at in 0..=width {
            let ids = branch.item(tree, at);
            let arrays = place.arrays + u32::from(at == width && width == 0);
            let column = self.column(&ids, &Place { arrays, ..place.inside(branch, at >= min) });
            if at < min && !column.has_values {
                return None;
            }
            positions.push(column);
        }
        let mut draft = Draft::new(span, Some(Kind::Array));
        if min > 0 {
            draft.value("minItems", Value::number(min));
        }
        max.inspect(|&max| draft.value("maxItems", Value::number(max)));
        if schemas().any(|schema| schema.is_unique) {
            draft.value("uniqueItems", Value::Bool(true));
        }
        if place.purpose != Purpose::Judge {
            self.add_containing(&mut draft, branch);
        }
        let items = positions.pop()?;
        draft.nodes("prefixItems", positions);
        draft.node("items", items.into_node());
        Some(draft)
    }
}

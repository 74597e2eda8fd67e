//! Reads how values are to be combined.

use super::Reader;
use crate::error::{Note, Span, suggest};
use crate::expr::{ColumnId, Scope};
use crate::model::{Column, Group, MAX_CONSTRAINTS};
use crate::options::Choices;
use crate::read::Node;

impl Reader<'_> {
    pub fn choices(&mut self, object: &Node) -> Choices {
        Choices {
            strength: object.get("strength").and_then(|node| self.keyword(node)),
            negatives: object.get("negatives").and_then(|node| self.keyword(node)),
            effort: object.get("effort").and_then(|node| self.keyword(node)),
            seed: object.get("seed").and_then(|node| self.count(node)),
        }
    }

    pub(super) fn has_few_constraints(&mut self, list: &Node) -> bool {
        self.notes.check_count(
            list.items().iter().map(|constraint| constraint.span),
            MAX_CONSTRAINTS,
            |count| format!("there are {count} constraints"),
            "split the spec, or leave out constraints that others imply",
        )
    }

    pub(super) fn group(
        &mut self,
        node: &Node,
        needs_strength: bool,
        columns: &[Column],
        scope: &Scope,
    ) -> Option<Group> {
        let hint = r#"write {"columns": ["a", "b", "c"], "strength": 3}"#;
        self.object(node, &["columns", "strength"], hint).then_some(())?;
        let strength = if needs_strength {
            self.required(node, "strength", hint)
        } else {
            node.get("strength")
        };
        let strength = strength.and_then(|node| self.keyword(node));
        let list = self.required(node, "columns", hint)?;
        if self.list(list)?.is_empty() {
            self.notes.error(list.span, "this group has no columns", hint);
        }
        let mut members = self.each(Some(list), |reader, node| {
            let path = reader.string(node)?;
            let id = reader.notes.keep(find_column(scope, path, node.span))?;
            if columns[id.0].field.skips_combinations {
                let hint = r#"take it out of the group, or remove its "combine": false"#;
                reader.notes.error(node.span, format!("`{path}` does not combine"), hint);
            }
            Some(id)
        });
        // An object stands for its fields too.
        let mut at = 0;
        while let Some(member) = members.get(at) {
            members.extend(&columns[member.0].children);
            at += 1;
        }
        members.sort();
        members.dedup();
        Some(Group { columns: members, strength })
    }
}

pub(super) fn find_column(scope: &Scope, path: &str, span: Span) -> Result<ColumnId, Note> {
    scope.find(path, "").ok_or_else(|| {
        let hint = suggest(path, scope.symbols.keys().map(String::as_str));
        Note::error(span, format!("there is no column `{path}`"), hint)
    })
}

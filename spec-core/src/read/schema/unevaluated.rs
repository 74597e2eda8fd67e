//! Writes `unevaluatedProperties` as `additionalProperties`, which is exact where it does not depend
//! on the value which properties are evaluated.

use std::sync::Arc;

use super::branches::Branch;
use super::tree::{Choice, Id, Schema, Tree};
use super::vocabulary::unsupported;
use crate::error::Note;

/// Gives the schema one more part, which names all that it evaluates and limits the rest.
pub(super) fn spell_out(tree: &mut Tree, id: Id) -> Result<(), Note> {
    let Some(rest) = tree[id].unevaluated else { return Ok(()) };
    let (common, choices) = Branch::common(tree, &[id]);
    let takes_all = |schema: &Schema| schema.evaluates_all || schema.unevaluated.is_some();
    if tree[id].evaluates_all || common.schemas(tree).skip(1).any(takes_all) {
        return Ok(());
    }
    let (span, anything) = (tree[rest].span, tree.schemas.len());
    let mut part = Schema { span, additional: Some(rest), ..Schema::default() };
    for schema in common.schemas(tree) {
        part.properties.extend(schema.properties.iter().map(|(name, _)| (name.clone(), anything)));
        part.patterned
            .extend(schema.patterned.iter().map(|(pattern, _)| (pattern.clone(), anything)));
    }

    let evaluates_more = |schema: &Schema| {
        takes_all(schema)
            || schema.properties.iter().any(|(name, _)| part.property(name) == [rest])
            || schema
                .patterned
                .iter()
                .any(|(own, _)| part.patterned.iter().all(|(known, _)| known != own))
    };
    // What `not` evaluates never counts.
    let choices = choices.iter().filter(|(_, choice)| !matches!(choice, Choice::Not(_)));
    if choices.flat_map(|(_, choice)| choice.parts()).any(|id| tree.any_beside(id, &evaluates_more))
    {
        let message = "`unevaluatedProperties` is not supported where only a part of `anyOf`, \
                       `oneOf` or `if` names a property";
        return Err(unsupported(span, message.into()));
    }
    Arc::make_mut(&mut tree.schemas[id]).all_of.push(anything + 1);
    tree.schemas.extend([Schema { span, ..Schema::default() }, part].map(Arc::new));
    Ok(())
}

//! Writes parameters and sub-models as the nodes of a spec.

use itertools::Itertools;

use super::lines::Piece;
use super::parameter::{Parameter, Parameters};
use super::scalar::strtod;
use crate::error::{Note, Notes, Span};
use crate::options::MAX_STRENGTH;
use crate::read::Node;
use crate::value::Value;

pub(super) fn column(parameter: &Parameter) -> Node {
    let span = parameter.name.span();
    let (mut valid, mut invalid, mut aliases, mut weights) = (vec![], vec![], vec![], vec![]);
    for (choice, value) in parameter.choices.iter().zip(&parameter.values) {
        let node = Node::of(value, choice.name.span());
        if !choice.aliases.is_empty() {
            let other = |name: &Piece| Node::of(&parameter.alias_value(name.text), name.span());
            let names = [node.clone()].into_iter().chain(choice.aliases.iter().map(other));
            aliases.push(Node::list(node.span, names));
        }
        if choice.is_negative {
            invalid.push(node);
        } else {
            valid.push(node);
            weights.push(choice.weight);
        }
    }
    if weights.iter().all(|&weight| weight == 1) {
        weights.clear();
    }
    let values = if invalid.is_empty() && aliases.is_empty() && weights.is_empty() {
        Node::list(span, valid)
    } else {
        let weights =
            weights.into_iter().map(|weight| Node::of(&Value::number(weight), span)).collect();
        let lists =
            [("valid", valid), ("invalid", invalid), ("aliases", aliases), ("weights", weights)];
        let given = lists.into_iter().filter(|(_, items)| !items.is_empty());
        Node::object(span, given.map(|(key, items)| (key, Node::list(span, items))))
    };
    Node::object(span, [("name", Node::text(parameter.name.text, span)), ("values", values)])
}

/// Reads `{ A, B, C } @ 3`.
pub(super) fn submodel(line: Piece, parameters: &Parameters, notes: &mut Notes) -> Option<Node> {
    let span = line.span();
    let parts = line.strip_prefix('{').and_then(|rest| rest.split_once('}'));
    let parts = parts.filter(|(names, _)| !names.text.trim().is_empty());
    let (names, rest) = notes.keep(parts.ok_or_else(|| malformed(span)))?;
    // As in PICT, commas separate the names whatever separates values.
    let is_known = |name: Piece| parameters.position(name.text.trim()).is_some();
    let other = parameters.syntax.value_separator;
    let has_commas = names.split(',').all(is_known) || !names.text.trim().contains(other);
    let names = names.trim().split(if has_commas { ',' } else { other }).map(Piece::trim);
    let members = names.filter_map(|name| notes.keep(parameters.find(name.text, name.span())));
    let members =
        members.unique().map(|at| Node::text(parameters.all[at].name.text, span)).collect_vec();
    let strength = notes.keep(strength(rest.trim(), members.len()))?;
    let entries = [("columns", Node::list(span, members))].into_iter();
    Some(Node::object(span, entries.chain(strength.map(|node| ("strength", node)))))
}

fn strength(written: Piece, members: usize) -> Result<Option<Node>, Note> {
    if written.text.is_empty() {
        return Ok(None);
    }
    let span = written.span();
    let strength = written.strip_prefix('@').and_then(|digits| strtod(digits.text.trim()));
    let strength = strength.filter(|&n| n >= 1.0).ok_or_else(|| malformed(span))? as u32;
    let is_all = strength > MAX_STRENGTH.into() && strength as usize >= members;
    Ok(Some(Node::of(&if is_all { Value::text("all") } else { Value::number(strength) }, span)))
}

fn malformed(span: Span) -> Note {
    Note::error(span, "this sub-model cannot be read", "write `{ A, B, C } @ 2`, on one line")
}

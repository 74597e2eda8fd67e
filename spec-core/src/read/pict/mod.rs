//! Reads PICT models, by translating them into a spec document whose spans point into the model.

mod absent;
mod formula;
mod lex;
mod lines;
mod mistakes;
mod nodes;
mod parameter;
mod parse;
mod scalar;
mod syntax;
mod translate;

use std::path::Path;

pub use syntax::PictSyntax;

use super::{Node, Reading, read_document};
use crate::error::{Error, Notes, Source, Span};
use crate::model::{BareTables, Policies};
use crate::value::Value;
use lines::Lines;
use parameter::Parameters;

pub(crate) fn read(source: Source, syntax: PictSyntax, mut notes: Notes) -> Result<Reading, Error> {
    let document = to_document(&source, syntax, &mut notes);
    if notes.has_errors() {
        return Err(notes.into_error(&source));
    }
    let policies = Policies {
        is_pairwise_by_default: true,
        quotes_source: true,
        skips_impossible_rows: true,
        bare_tables: Some(BareTables {
            negative_prefix: syntax.negative_prefix,
            ignores_case: !syntax.is_case_sensitive,
        }),
        ..Policies::default()
    };
    read_document(source, policies, document, notes)
}

fn to_document(source: &Source, syntax: PictSyntax, notes: &mut Notes) -> Node {
    let span = Span::default();
    let lines = Lines::of(&source.text);
    if lines.parameters.is_empty() {
        notes.error(span, "this model has no parameters", "start with one, such as `Size: 1, 10`");
        return Node::object(span, []);
    }
    let (constraints, late) = parse::constraints(&lines.constraints, source, notes);
    // A late parameter is a mistake, but to name it is no second one.
    let parameters = Parameters::read(&[&lines.parameters[..], &late].concat(), syntax, notes);
    let submodels = lines.submodels.iter();
    let submodels: Vec<Node> =
        submodels.filter_map(|&line| nodes::submodel(line, &parameters, notes)).collect();
    let constraints = translate::translate(&constraints, &parameters, &lines.comments, notes);

    let mut entries = vec![
        ("name", Node::text(name(source), span)),
        ("strength", Node::of(&Value::number(2), span)),
        ("negatives", Node::text("pairwise", span)),
    ];
    if parameters.all.values().flat_map(|each| &each.choices).any(|choice| choice.is_negative) {
        entries.push(("dialect", Node::text("pict", span)));
    }
    entries.push(("columns", Node::list(span, parameters.all.values().map(nodes::column))));
    for (key, items) in [("submodels", submodels), ("constraints", constraints)] {
        if !items.is_empty() {
            entries.push((key, Node::list(span, items)));
        }
    }
    Node::object(span, entries)
}

/// A model has no name of its own, so it takes its file's.
fn name(source: &Source) -> &str {
    let stem = source.name.as_ref().and_then(|path| Path::new(path).file_stem()?.to_str());
    stem.filter(|stem| !stem.trim().is_empty()).unwrap_or("Model")
}

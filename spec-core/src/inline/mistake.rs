//! Says what is wrong in a test file's own words, since its user never sees the spec document.

use std::fmt;

use crate::error::{Diagnostic, Span};
use crate::read::{Data, Node};

/// An error or a warning.
#[derive(Debug, Clone)]
pub struct Mistake {
    /// What it is about.
    pub place: Place,
    /// The message, with its place and its hint.
    pub text: String,
}

/// A part of what the user wrote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// The column with this path.
    Column(String),
    /// An option such as `where`, and the position in its list.
    Option(String, usize),
    /// No part in particular, or a file, which the text then shows.
    Elsewhere,
}

impl Mistake {
    /// For a source that the user did write.
    pub(super) fn as_shown(diagnostic: &Diagnostic) -> Mistake {
        let text = diagnostic.to_string();
        let text = text.trim_start_matches("error: ").trim_start_matches("warning: ");
        Mistake { place: Place::Elsewhere, text: text.to_owned() }
    }

    /// For a `document` that stands for the user's code, and was read from `source`.
    pub(super) fn in_code(diagnostic: &Diagnostic, document: &Node, source: &str) -> Mistake {
        let span = diagnostic.span.unwrap_or_default();
        let place = place_of(document, span);
        let mut text = match &place {
            Place::Column(name) if diagnostic.message().contains(&format!("have {name} ")) => {
                String::new()
            }
            Place::Column(name) | Place::Option(name, _) => format!("{name}: "),
            Place::Elsewhere => String::new(),
        };
        text += diagnostic.message();
        if let Place::Option(..) = place {
            text.extend(underlined(document, span, source));
        }
        let shows_json = diagnostic.hint().contains("\": ");
        if !diagnostic.hint().is_empty() && !shows_json {
            text += &format!("\nhelp: {}", diagnostic.hint());
        }
        Mistake { place, text }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn holds(node: &Node, span: Span) -> bool {
    node.span.start <= span.start && span.end <= node.span.end
}

fn children(node: &Node) -> Vec<&Node> {
    match &node.data {
        Data::Array(items) => items.iter().collect(),
        _ => node.entries().iter().map(|entry| &entry.value).collect(),
    }
}

/// The nodes around the span, from the outermost.
fn nodes_around(root: &Node, span: Span) -> impl Iterator<Item = &Node> {
    std::iter::successors(Some(root), move |node| {
        children(node).into_iter().find(|child| holds(child, span))
    })
}

fn place_of(document: &Node, span: Span) -> Place {
    let Some(entry) = document.entries().iter().find(|entry| holds(&entry.value, span)) else {
        return Place::Elsewhere;
    };
    let position = children(&entry.value).iter().position(|item| holds(item, span)).unwrap_or(0);
    match entry.key.as_str() {
        "columns" => {
            let names = nodes_around(&entry.value, span).filter_map(|it| it.get("name")?.as_str());
            let path = names.collect::<Vec<_>>().join(".");
            if path.is_empty() { Place::Elsewhere } else { Place::Column(path) }
        }
        "constraints" => Place::Option("where".into(), position),
        key => Place::Option(key.into(), position),
    }
}

/// The expression that the span is a part of, with carets under that part.
fn underlined(document: &Node, span: Span, source: &str) -> Option<String> {
    let node = nodes_around(document, span).last()?;
    let expression = node.as_str()?;
    let mut text = format!("\n    {expression}");
    if span != node.span {
        let before = source.get(node.span.start + 1..span.start)?.chars().count();
        let width = source.get(span.start..span.end)?.chars().count().max(1);
        text += &format!("\n    {}{}", " ".repeat(before), "^".repeat(width));
    }
    Some(text)
}

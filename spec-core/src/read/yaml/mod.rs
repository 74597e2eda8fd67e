//! YAML 1.2, with merge keys.

mod anchors;
mod scalar;
mod spaces;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScanError, StrInput, StructureStyle, Tag};

use super::node::{Data, Entry, MAX_DEPTH, Node, repeated_key, too_deep};
use crate::error::{Note, Notes, Span};
use anchors::Anchors;

/// Gives nothing where the text is not YAML. A repeated key is noted, and the rest is read.
pub(super) fn parse_yaml(text: &str, notes: &mut Notes) -> Option<Node> {
    let events = Parser::new_from_str(text);
    let root = Composer { text, events, anchors: Anchors::default(), notes }.stream();
    notes.keep(root)
}

/// Makes nodes of the parser's events.
struct Composer<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    anchors: Anchors,
    notes: &'a mut Notes,
}

impl<'a> Composer<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Span), Note> {
        let event = self.events.next().ok_or_else(|| Note::bug("the YAML ends early"))?;
        let (event, span) = event.map_err(|error| syntax_error(self.text, &error))?;
        Ok((event, Span::from(offset(self.text, &span.start)..offset(self.text, &span.end))))
    }

    /// The one document. Empty ones, as after a closing `---`, do not count.
    fn stream(&mut self) -> Result<Node, Note> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => break,
                (Event::Scalar { style, .. }, _) if style.is_omitted() => {}
                (event, _) if !event.is_node() => {}
                (event, span) if root.is_none() => root = Some(self.node(event, span, 1)?),
                (_, span) => {
                    let message = "a second YAML document starts here";
                    return Err(Note::error(span, message, "give each one a file of its own"));
                }
            }
        }
        let hint = "a spec has a `name` and a list of `columns`";
        root.ok_or_else(|| Note::error(Span::default(), "there is nothing to read", hint))
    }

    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node, Note> {
        let anchor = event.anchor_id();
        check_tag(event.tag(), span)?;
        let node = match event {
            Event::Alias { anchor_id, .. } => return self.anchors.copy(anchor_id, span, depth),
            Event::Scalar { style, .. } if style.is_omitted() => Node { span, data: Data::Null },
            Event::Scalar { value, style, tag, .. } => {
                let is_typed = match &tag {
                    Some(tag) => {
                        matches!(tag.core_suffix(), Some("int" | "float" | "bool" | "null"))
                    }
                    None => style.is_plain(),
                };
                let typed = is_typed.then(|| scalar::resolve(&value, span, self.notes)).flatten();
                Node { span, data: typed.unwrap_or_else(|| Data::String(value.into_owned())) }
            }
            _ if depth > MAX_DEPTH => return Err(too_deep(span)),
            Event::SequenceStart { style, .. } => self.sequence(style, span, depth)?,
            Event::MappingStart { style, .. } => self.mapping(style, span, depth)?,
            _ => return Err(Note::bug("the YAML parser gave no value")),
        };
        if let Some(id) = anchor {
            self.anchors.define(id, &node)?;
        }
        Ok(node)
    }

    fn sequence(&mut self, style: StructureStyle, start: Span, depth: usize) -> Result<Node, Note> {
        let (mut items, mut last) = (Vec::new(), start);
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                items.shrink_to_fit();
                return Ok(Node {
                    span: extent(style, start, last, span),
                    data: Data::Array(items),
                });
            }
            let item = self.node(event, span, depth + 1)?;
            last = span.to(item.span);
            items.push(item);
        }
    }

    fn mapping(&mut self, style: StructureStyle, start: Span, depth: usize) -> Result<Node, Note> {
        let (mut entries, mut seen, mut last) = (Vec::new(), HashSet::new(), start);
        let mut merges = Vec::new();
        let end = loop {
            let (event, key_span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                break key_span;
            }
            let is_merge =
                event.scalar().is_some_and(|(key, style)| key == "<<" && style.is_plain());
            if event.scalar().is_some_and(|(_, style)| style.is_plain()) {
                spaces::check_key(self.text, key_span)?;
            }
            let key = self.key(event, key_span)?;
            let (event, span) = self.next()?;
            // A value that is left out has no text to point at.
            let is_omitted = event.scalar().is_some_and(|(_, style)| style.is_omitted());
            let value = self.node(event, if is_omitted { key_span } else { span }, depth + 1)?;
            last = value.span;
            if is_merge {
                merges.push((entries.len(), value));
            } else if seen.insert(key.clone()) {
                entries.push(Entry { key, key_span, value });
            } else {
                self.notes.push(repeated_key(&key, key_span));
            }
        };
        let mut entries = merge(entries, merges, seen)?;
        entries.shrink_to_fit();
        Ok(Node { span: extent(style, start, last, end), data: Data::Object(entries) })
    }

    /// A key is the text that was written, so `200:` and `"200":` are the same.
    fn key(&mut self, event: Event<'a>, span: Span) -> Result<String, Note> {
        let key = match (event.anchor_id(), event) {
            (anchor, Event::Scalar { value, .. }) => {
                let key = Node { span, data: Data::String(value.into_owned()) };
                anchor.map(|id| self.anchors.define(id, &key)).transpose()?;
                key.data
            }
            (_, Event::Alias { anchor_id, .. }) => self.anchors.copy(anchor_id, span, 1)?.data,
            _ => Data::Null,
        };
        match key {
            Data::String(text) | Data::Number(text) => Ok(text),
            _ => Err(Note::error(
                span,
                "a key must be text",
                "quote text that starts with `{` or `[`",
            )),
        }
    }
}

/// Puts the entries of each `<<` where it stood. Keys that are `taken` win, then earlier merges.
fn merge(
    own: Vec<Entry>,
    merges: Vec<(usize, Node)>,
    mut taken: HashSet<String>,
) -> Result<Vec<Entry>, Note> {
    if merges.is_empty() {
        return Ok(own);
    }
    let (mut entries, mut own, mut placed) = (Vec::new(), own.into_iter(), 0);
    for (at, value) in merges {
        entries.extend(own.by_ref().take(at - placed));
        placed = at;
        let objects = if let Data::Array(items) = value.data { items } else { vec![value] };
        for object in objects {
            let Data::Object(merged) = object.data else {
                return Err(object.mismatch("an object to merge", "write `<<: *name`"));
            };
            entries.extend(merged.into_iter().filter(|entry| taken.insert(entry.key.clone())));
        }
    }
    entries.extend(own);
    Ok(entries)
}

/// A block has no closing bracket: its end event stands at whatever comes next.
fn extent(style: StructureStyle, start: Span, last: Span, end: Span) -> Span {
    start.to(if matches!(style, StructureStyle::Flow) { end } else { last })
}

fn check_tag(tag: Option<&Tag>, span: Span) -> Result<(), Note> {
    let is_known = |tag: &&Tag| {
        tag.suffix_in_namespace("tag:yaml.org,2002:").is_some() || tag.original() == "!"
    };
    let Some(tag) = tag.filter(|tag| !is_known(tag)) else { return Ok(()) };
    let message = format!("the YAML tag `{}` is not understood", tag.original());
    Err(Note::error(span, message, "quote text that starts with `!`; include a file with `$ref`"))
}

fn offset(text: &str, marker: &Marker) -> usize {
    let by_count = || text.char_indices().nth(marker.index()).map_or(text.len(), |(at, _)| at);
    marker.byte_offset().unwrap_or_else(by_count)
}

fn syntax_error(text: &str, error: &ScanError) -> Note {
    let at = offset(text, error.marker());
    if let Some(note) = spaces::near(text, at) {
        return note;
    }
    let span = Span::from(at..at + 1);
    let hint = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return too_deep(span),
        ErrorKind::UnknownAnchor => {
            "define it further up with `&`, or quote text that starts with `*`"
        }
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation => "indent with spaces",
        _ if error.info().contains("escape") => {
            "use single quotes, which keep a backslash as it is"
        }
        _ => "this is read as YAML: check the indentation, and quote text that holds `: `",
    };
    Note::error(span, error.info(), hint)
}

//! No-break and other wide spaces, which pasted text brings along. To YAML they are letters.

use crate::error::{Note, Span};

/// The mistake of such a space on the line of a syntax error, or on the one before it.
pub(super) fn near(text: &str, at: usize) -> Option<Note> {
    let start_of_line = |end: usize| text[..end].rfind('\n').map_or(0, |at| at + 1);
    let own = start_of_line(text.floor_char_boundary(at));
    let previous = start_of_line(text[..own].trim_end_matches(['\r', '\n', ' ']).len());
    [previous, own].into_iter().find_map(|start| {
        let line = text[start..].lines().next()?;
        let after_colon =
            line.find(':').map(|at| at + 1).filter(|&at| line[at..].starts_with(is_odd));
        refusal(text, start + in_indentation(line).or(after_colon)?)
    })
}

/// A key that starts with such a space was meant to be indented.
pub(super) fn check_key(text: &str, key: Span) -> Result<(), Note> {
    let at = text.get(key.start..key.end).and_then(in_indentation);
    at.and_then(|at| refusal(text, key.start + at)).map_or(Ok(()), Err)
}

fn is_odd(c: char) -> bool {
    c.is_whitespace() && !c.is_ascii()
}

fn in_indentation(line: &str) -> Option<usize> {
    let rest = line.trim_start_matches([' ', '-']);
    rest.starts_with(is_odd).then_some(line.len() - rest.len())
}

fn refusal(text: &str, at: usize) -> Option<Note> {
    let space = text[at..].chars().next()?;
    let name = if space == '\u{a0}' { "a no-break space" } else { "an unusual space" };
    let message = format!("this is {name} (U+{:04X}), which YAML takes for text", u32::from(space));
    let span = Span::from(at..at + space.len_utf8());
    Some(Note::error(span, message, "replace each one with a plain space"))
}

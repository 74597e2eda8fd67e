//! What a tool answers, kept to a size that fits an assistant's context.

use std::fmt::Display;

use casewise::Diagnostic;
use casewise::error::error;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;

use super::quoting;

const MOST_BYTES: usize = 40_000;
const PREVIEW_BYTES: usize = 8_000;

pub type Reply = Result<Answer, ToolError>;

pub enum Answer {
    /// Items for an assistant to read. Each is cut at a size that fits its context.
    Texts(Vec<String>),
    /// An object for a program too, as the first item and as structured content. It is never cut.
    Json { object: Value, is_error: bool },
}

/// What went wrong and what to do about it, for an assistant to correct its call from.
pub struct ToolError(pub(super) String);

impl ToolError {
    pub fn new(message: impl Display, hint: impl Display) -> ToolError {
        error(message.to_string(), hint.to_string()).into()
    }
}

impl From<casewise::Error> for ToolError {
    fn from(error: casewise::Error) -> ToolError {
        ToolError(quoting::render(error.diagnostics()))
    }
}

pub fn to_result(reply: Reply) -> CallToolResult {
    let item = |text: String| ContentBlock::text(shorten(text));
    match reply {
        Ok(Answer::Texts(texts)) => CallToolResult::success(texts.into_iter().map(item).collect()),
        Ok(Answer::Json { object, is_error: false }) => CallToolResult::structured(object),
        Ok(Answer::Json { object, is_error: true }) => CallToolResult::structured_error(object),
        Err(ToolError(text)) => CallToolResult::error(vec![item(text)]),
    }
}

/// The items, and then one with all the warnings if there are any.
pub(super) fn with_warnings(items: impl Into<Vec<String>>, warnings: &[Diagnostic]) -> Reply {
    let mut items = items.into();
    if !warnings.is_empty() {
        items.push(quoting::render(warnings));
    }
    Ok(Answer::Texts(items))
}

/// Long code becomes a preview, marked at both ends so that nobody saves it as the whole.
pub(super) fn preview(code: String) -> String {
    if code.len() <= MOST_BYTES {
        return code;
    }
    format!(
        "PREVIEW ONLY: the whole text has {} bytes, too many for a reply. Do not save this. \
         Call again with `output`, the file to write.\n\n{}\n[The preview ends here.]",
        code.len(),
        first_lines(&code, PREVIEW_BYTES),
    )
}

fn shorten(text: String) -> String {
    const MARK: &str = "\n[The rest is too long to show.]";
    if text.len() <= MOST_BYTES {
        return text;
    }
    first_lines(&text, MOST_BYTES - MARK.len()).to_owned() + MARK
}

fn first_lines(text: &str, bytes: usize) -> &str {
    let start = &text[..text.floor_char_boundary(bytes)];
    start.rsplit_once('\n').map_or(start, |(lines, _)| lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_whole_up_to_the_limit_and_marked_past_it() {
        let fits = "x".repeat(MOST_BYTES);
        assert_eq!(preview(fits.clone()), fits);
        assert_eq!(shorten(fits.clone()), fits);
        let one_long_line = "名".repeat(MOST_BYTES / 3 + 1);
        assert!(preview(one_long_line.clone()).starts_with("PREVIEW ONLY"));
        let short = shorten(one_long_line);
        assert!(short.len() <= MOST_BYTES && short.ends_with("too long to show.]"));
    }
}

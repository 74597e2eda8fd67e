//! Keeps the content of a file that is no spec out of errors and warnings.
//!
//! An error shows the line that it is about. An assistant that names `.env` as its spec would get
//! the passwords in it that way, though no tool here is one for reading files.

use std::path::Path;

use casewise::Diagnostic;

/// Models and tables have no words of their own to be known by.
const EXTENSIONS: [&str; 3] = ["csv", "pict", "tsv"];
/// A spec, a schema, a list of cases or a PICT model with constraints has one of these.
const WORDS: [&str; 8] =
    ["columns", "openapi", "swagger", "properties", "inputSchema", "$ref", "\"cases\"", "THEN"];

/// Mistakes and warnings as an assistant may see them.
pub(super) fn render(diagnostics: &[Diagnostic]) -> String {
    let mut shown = Vec::new();
    for of_one_file in diagnostics.chunk_by(|one, next| one.file() == next.file()) {
        let foreign = of_one_file[0].file().and_then(text_if_foreign);
        shown.extend(of_one_file.iter().map(|diagnostic| match &foreign {
            Some(text) => without_content(diagnostic, text),
            None => diagnostic.to_string(),
        }));
    }
    shown.join("\n\n")
}

/// The text of a file, unless it is plainly meant for Casewise.
fn text_if_foreign(file: &str) -> Option<String> {
    let path = Path::new(file);
    let extension = path.extension().unwrap_or_default();
    if !path.is_file() || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return None;
    }
    let text = casewise::read::read_text(path).unwrap_or_default();
    (!WORDS.iter().any(|word| text.contains(word))).then_some(text)
}

fn without_content(diagnostic: &Diagnostic, text: &str) -> String {
    let level = if diagnostic.is_error() { "error" } else { "warning" };
    let mut shown = format!("{level}: {}", without_quotes(diagnostic.message(), text));
    if let (Some(file), Some((line, column))) = (diagnostic.file(), diagnostic.place()) {
        shown += &format!("\n --> {file}:{line}:{column}");
    }
    if !diagnostic.hint().is_empty() {
        shown += &format!("\n  = help: {}", without_quotes(diagnostic.hint(), text));
    }
    shown
}

/// The message with `…` for whatever it quotes from the text, between backticks or quotes.
fn without_quotes(message: &str, text: &str) -> String {
    let mut message = message.to_owned();
    for quote in ["`", "\""] {
        let mut parts: Vec<_> = message.split(quote).collect();
        for quoted in parts.iter_mut().skip(1).step_by(2) {
            // A long value is quoted by its start, and punctuation is the reader's own.
            if quoted.len() > 2 && text.contains(quoted.trim_end_matches('…')) {
                *quoted = "…";
            }
        }
        message = parts.join(quote);
    }
    message
}

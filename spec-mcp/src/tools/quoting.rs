//! Keeps the content of a file that is no spec out of errors and warnings.
//!
//! An error shows the line that it is about. An assistant that names `.env` as its spec would get
//! the passwords in it that way, though no tool here is one for reading files.

use std::path::Path;

use casewise::Diagnostic;

/// Models and tables have no words of their own to be known by.
const EXTENSIONS: [&str; 3] = ["csv", "pict", "tsv"];
/// A spec, a schema or a list of cases has one of these keys.
const KEYS: [&str; 7] =
    ["columns", "openapi", "swagger", "properties", "inputSchema", "$ref", "cases"];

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
    (!is_meant_for_casewise(&text)).then_some(text)
}

/// Whether the text has one of the [`KEYS`], or a PICT constraint. A part of a word or of a value
/// does not count, since a `.env` file may well have `AUTHENTICATION` or `/openapi.json`.
fn is_meant_for_casewise(text: &str) -> bool {
    let has_constraint = text.split_whitespace().any(|word| word == "THEN");
    has_constraint || KEYS.iter().any(|key| has_key(text, key))
}

/// Whether `key` stands before a colon, as in JSON or YAML.
fn has_key(text: &str, key: &str) -> bool {
    const QUOTES: [char; 2] = ['"', '\''];
    text.match_indices(key).any(|(at, _)| {
        let before = text[..at].trim_end_matches(QUOTES).trim_end_matches([' ', '\t']);
        let after = text[at + key.len()..].trim_start_matches(QUOTES).trim_start();
        (before.is_empty() || before.ends_with(['\n', '\r', '{', ','])) && after.starts_with(':')
    })
}

fn without_content(diagnostic: &Diagnostic, text: &str) -> String {
    let level = if diagnostic.is_error() { "error" } else { "warning" };
    let shows_names = diagnostic.file().is_some_and(is_source_code);
    let without_quotes = |message| without_quotes(message, text, shows_names);
    let mut shown = format!("{level}: {}", without_quotes(diagnostic.message()));
    if let (Some(file), Some((line, column))) = (diagnostic.file(), diagnostic.place()) {
        shown += &format!("\n --> {file}:{line}:{column}");
    }
    if !diagnostic.hint().is_empty() {
        shown += &format!("\n  = help: {}", without_quotes(diagnostic.hint()));
    }
    shown
}

/// The lines of such a file may hold secrets too, but the names of its functions and types do not.
#[cfg(feature = "code")]
fn is_source_code(file: &str) -> bool {
    casewise_code::Address::parse(Path::new(file)).is_some()
}

#[cfg(not(feature = "code"))]
fn is_source_code(_: &str) -> bool {
    false
}

/// The message with `…` for whatever it quotes from the text, between backticks or quotes.
fn without_quotes(message: &str, text: &str, shows_names: bool) -> String {
    let mut message = message.to_owned();
    for quote in ["`", "\""] {
        let mut parts: Vec<_> = message.split(quote).collect();
        for quoted in parts.iter_mut().skip(1).step_by(2) {
            let is_name =
                quote == "`" && quoted.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
            // A long value is quoted by its start, and punctuation is the reader's own.
            if quoted.len() > 2
                && !(shows_names && is_name)
                && text.contains(quoted.trim_end_matches('…'))
            {
                *quoted = "…";
            }
        }
        message = parts.join(quote);
    }
    message
}

#[cfg(test)]
mod tests {
    use super::is_meant_for_casewise;

    #[test]
    fn only_a_whole_key_or_keyword_shows_that_a_file_is_meant_for_casewise() {
        for text in [
            r#"{"name": "Age", "columns" : ["#,
            "{columns: []}",
            "openapi: 3.1.0",
            "type: object\r\n  'properties':",
            "IF [a] = 1\nTHEN [b] = 2;",
        ] {
            assert!(is_meant_for_casewise(text), "{text}");
        }
        for text in [
            "AUTHENTICATION_TOKEN=a",
            "DOCS=http://swagger:8080/openapi.json",
            "SETTINGS=app.properties",
            "TOKEN=a$refb",
            "image: swagger:latest",
            r#"{"table": "cases", "hidden_columns": 1}"#,
        ] {
            assert!(!is_meant_for_casewise(text), "{text}");
        }
    }
}

//! Tells a source's format from its content.

use itertools::Itertools;

use crate::error::{Notes, Span};

const FORMS: &str = r#"a spec looks like {"name": "Age", "columns": […]}, and a PICT model has lines like `Size: 1, 10, 100`"#;

pub(super) enum Language {
    Json,
    Pict,
}

/// Gives nothing for a text in no known format, and notes why.
pub(super) fn detect(text: &str, notes: &mut Notes) -> Option<Language> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines = || text.split(['\n', '\r']).filter(is_content);
    let Some(first) = lines().next().map(str::trim) else {
        return Some(if text.contains('#') { Language::Pict } else { Language::Json });
    };
    // No PICT model starts like this, so a mistake further on is one in JSON.
    let lacks_brace = first.starts_with('"') && text.contains(r#""columns""#);
    if ["{", "[", "//", "/*"].iter().any(|start| first.starts_with(start)) || lacks_brace {
        return Some(Language::Json);
    }
    let start = text.find(first).unwrap_or_default();
    let span = Span::from(start..start + first.len());
    if first == "---" || first.starts_with("%YAML") || lines().tuple_windows().any(opens_block) {
        notes.error(span, "this looks like YAML, which is not read yet", "write it as JSON");
        return None;
    }
    // What follows the parameters says nothing more.
    let head = || lines().take_while(|line| !line.contains('[') || line.contains(':'));
    let named = head().filter(|line| line.contains(':')).count();
    let is_markup = first.starts_with("```") || (first.starts_with('<') && first.ends_with('>'));
    if !is_markup && named > 0 && (first.contains([':', ',']) || 2 * named >= head().count()) {
        return Some(Language::Pict);
    }
    let is_list = |line: &str| line.contains(',') && !line.trim_end().ends_with(['.', '?', '!']);
    if !is_markup && is_list(first) && head().all(|line| is_list(line) || line.contains('{')) {
        let message = "this is read as a PICT model, each line a parameter and then its values";
        notes.warn(span, message, "put a colon after each name; a table of cases is no spec");
        return Some(Language::Pict);
    }
    notes.error(span, "this is neither a spec nor a PICT model", FORMS);
    None
}

/// Whether a key without a value has a list or a deeper line under it, as in YAML.
fn opens_block((line, next): (&str, &str)) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_nested = indent(next) > indent(line) && next.contains(':');
    let is_bare_key = line.trim_end().strip_suffix(':').is_some_and(|key| !key.contains(':'));
    (is_bare_key && (is_nested || next.trim_start().starts_with("- ")))
        || [line, next].iter().any(|line| line.starts_with("columns: ["))
}

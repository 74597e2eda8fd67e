//! Tells a source's format: from a known extension, and otherwise from its content.

use std::path::Path;

use itertools::Itertools;

use super::Node;
#[cfg(feature = "schema")]
pub(super) use super::yaml::parse_yaml;
use crate::error::{Note, Notes, Source, Span};

const FORMS: &str = r#"a spec looks like {"name": "Age", "columns": […]}, and a PICT model has lines like `Size: 1, 10, 100`"#;

const TYPES: &str = "string number integer boolean array object null";
/// What a JSON Schema without a nested block may hold.
const KEYWORDS: &str = "$id $comment title description default example examples deprecated type \
    nullable enum const format pattern minLength maxLength minimum maximum exclusiveMinimum \
    exclusiveMaximum multipleOf items prefixItems minItems maxItems uniqueItems required \
    additionalProperties patternProperties unevaluatedProperties propertyNames minProperties \
    maxProperties allOf anyOf oneOf not";

pub(super) enum Language {
    Json,
    Yaml,
    Pict,
}

/// The message and the hint for a document that is plainly no source that this build reads.
pub(super) fn other_kind(root: &Node) -> Option<(&'static str, &'static str)> {
    const SCHEMA_KEYS: [&str; 6] =
        ["properties", "type", "$ref", "openapi", "inputSchema", "tools"];
    let has = |key: &str| root.get(key).is_some();
    if has("formatVersion") && has("cases") {
        Some((
            "this is a lock or a list of cases, not a spec",
            "give the spec that it was written from",
        ))
    } else if has("schemaVersion") && has("cases") {
        Some(("this is a suite for an MCP server, not a spec", "run it with `casewise test`"))
    } else if !cfg!(feature = "schema") && !has("columns") && SCHEMA_KEYS.into_iter().any(has) {
        let hint = "turn on the Cargo feature `schema` of casewise";
        Some(("this looks like a schema, which this build does not read", hint))
    } else {
        None
    }
}

/// Gives nothing for a source in no known format, and notes why.
pub(super) fn detect(source: &Source, notes: &mut Notes) -> Option<Language> {
    // Python looks like YAML or PICT, so only its name tells that a file is code.
    if let (Some(name), Some("py" | "js" | "ts" | "rs")) = (&source.name, extension(source)) {
        notes.push(Note::unplaced(format!("{name} is source code, not a spec"), FORMS));
        return None;
    }
    let text = source.text.trim_start();
    match by_extension(source) {
        Some(Language::Json) if text.starts_with(|c| !"{[/\"".contains(c)) => {
            let start = source.text.len() - text.len();
            let hint = "start it with `{`; the name of YAML ends in .yaml, and of a model in .pict";
            notes.error((start..start + 1).into(), "this is named as JSON, but is not", hint);
            None
        }
        known => known.or_else(|| by_content(&source.text, notes)),
    }
}

/// Reads a source that is either JSON or YAML, such as the file of a `$ref`.
#[cfg(feature = "schema")]
pub(super) fn parse_tree(source: &Source, notes: &mut Notes) -> Option<Node> {
    match by_extension(source) {
        Some(Language::Json) => super::parse_json(&source.text, notes),
        None if starts_like_json(&source.text) => super::parse_json(&source.text, notes),
        _ => parse_yaml(&source.text, notes),
    }
}

#[cfg(not(feature = "schema"))]
pub(super) fn parse_yaml(_: &str, notes: &mut Notes) -> Option<Node> {
    let hint = "turn on the Cargo feature `schema` of casewise, or write it as JSON";
    notes.error(Default::default(), "this looks like YAML, which this build does not read", hint);
    None
}

fn by_extension(source: &Source) -> Option<Language> {
    match extension(source)?.to_ascii_lowercase().as_str() {
        "json" | "jsonc" => Some(Language::Json),
        "yaml" | "yml" => Some(Language::Yaml),
        "pict" => Some(Language::Pict),
        _ => None,
    }
}

fn extension(source: &Source) -> Option<&str> {
    Path::new(source.name.as_ref()?).extension()?.to_str()
}

fn by_content(text: &str, notes: &mut Notes) -> Option<Language> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let lines = || text.split(['\n', '\r']).filter(is_content);
    let Some(first) = lines().next().map(str::trim) else {
        return Some(if text.contains('#') { Language::Pict } else { Language::Json });
    };
    // No PICT model starts like this, so a mistake further on is one in JSON.
    let lacks_brace = first.starts_with('"') && text.contains(r#""columns""#);
    if starts_like_json(first) || lacks_brace {
        return Some(Language::Json);
    }
    if is_yaml(&lines().collect_vec()) {
        return Some(Language::Yaml);
    }
    let start = text.find(first).unwrap_or_default();
    let span = Span::from(start..start + first.len());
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

fn starts_like_json(text: &str) -> bool {
    ["{", "[", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Lines like `Size: 1, 10` are both YAML and PICT, so YAML has to show more than that.
fn is_yaml(lines: &[&str]) -> bool {
    let first = lines.first().map_or("", |line| without_comment(line));
    let entries = || {
        let outermost = lines.iter().filter(|line| indent(line) <= indent(lines[0]));
        let entries = outermost.filter_map(|line| without_comment(line).split_once(':'));
        entries.map(|(key, value)| (unquoted(key), unquoted(value)))
    };
    let is_telling = |(key, value): (&str, &str)| match key {
        "openapi" | "swagger" => value.starts_with(['2', '3']) && !value.contains(','),
        "$schema" | "$ref" => true,
        "columns" | "tools" => value.starts_with('[') && (value.contains('{') || value.len() <= 2),
        "properties" | "inputSchema" => value.starts_with('{'),
        _ => false,
    };
    let gives_a_type = |(key, value): (&str, &str)| match key {
        "type" => value.starts_with('[') || TYPES.split(' ').contains(&value),
        _ => value.starts_with(['[', '{']) || key == "const",
    };
    let is_keyword = |key: &str| key.starts_with("x-") || KEYWORDS.split(' ').contains(&key);
    matches!(first.split(' ').next(), Some("---" | "%YAML" | "%TAG"))
        || (first.starts_with("- ") && first.contains(": ") && !first.contains(','))
        || lines.iter().copied().tuple_windows().any(opens_block)
        || entries().any(is_telling)
        || (entries().any(gives_a_type) && entries().all(|(key, _)| is_keyword(key)))
}

/// Whether a key without a value has a list or a deeper line under it.
fn opens_block((line, next): (&str, &str)) -> bool {
    let is_nested = indent(next) > indent(line) && next.contains(':');
    let is_bare_key = without_comment(line).split_once(':').is_some_and(|(_, value)| {
        let is_anchor = value.starts_with(" &") && !value.contains(',');
        value.is_empty() || is_anchor
    });
    is_bare_key && (is_nested || next.split_whitespace().next() == Some("-"))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn without_comment(line: &str) -> &str {
    // In a PICT model, `Colour: #fff` has a value.
    line.split_once(" # ").map_or(line, |(content, _)| content).trim()
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(text: &str) -> Option<Language> {
        by_content(text, &mut Notes::default())
    }

    #[test]
    fn yaml_is_told_by_its_structure_or_its_keys() {
        for text in [
            "--- # a spec\nname: A",
            "name: A\ncolumns: &all\n  - name: x",
            "name: A\ncolumns:\n-\n  name: x",
            "name: A\ncolumns: [{name: x, type: boolean}]",
            "openapi: '3.1.0'\npaths: {}",
            "\"swagger\": \"2.0\"",
            "type: string\ndescription: short, plain text\nminLength: 3",
            "enum: [a, b]",
            "$ref: other.yaml",
            "- name: search\n  inputSchema: {type: object}",
        ] {
            assert!(matches!(language(text), Some(Language::Yaml)), "{text}");
        }
    }

    #[test]
    fn a_model_with_the_same_words_is_still_pict() {
        for text in [
            "type: string, number\nformat: date, uri",
            "type: string\nsize: 1, 2",
            "name: a, b\ncolumns: 1, 2",
            "openapi: 3.0, 3.1\nclient: go, java",
            "Colour: #fff, #000\n  Size: 1, 2",
            "Range: [0-9], [a-z]\nIF [Range] = \"a:\"\n  THEN [Range] = \"b:\";",
        ] {
            assert!(matches!(language(text), Some(Language::Pict)), "{text}");
        }
    }
}

//! Texts that match the code's patterns, so that made-up calls get past them.

use casewise::{Spec, Value};

use crate::columns::object;
use crate::pattern::Pattern;

const MOST_PATTERNS: usize = 6;

/// The patterns take turns. One without a `^` describes a piece of a text, and has no matches here.
pub fn of<'p>(patterns: impl Iterator<Item = &'p Pattern>) -> Vec<String> {
    let whole = patterns.filter(|it| it.text.starts_with('^')).take(MOST_PATTERNS);
    let each: Vec<Vec<String>> = whole.filter_map(matches).collect();
    let longest = each.iter().map(Vec::len).max().unwrap_or(0);
    (0..longest).flat_map(|at| each.iter().filter_map(move |it| it.get(at).cloned())).collect()
}

/// The valid values of a column that has the pattern. They go through its alternatives.
fn matches(pattern: &Pattern) -> Option<Vec<String>> {
    let values = object(vec![("pattern", pattern.text.as_str().into())]);
    let column = object(vec![("name", "text".into()), ("values", values)]);
    let document = object(vec![
        ("name", "matches".into()),
        ("columns", [column].into()),
        ("negatives", "none".into()),
        ("telling", "few".into()),
    ]);
    let suite = Spec::from_str(&document.to_string()).ok()?.generate(&Default::default()).ok()?;
    let text = |inputs: &Value| Some(inputs.get("text")?.as_str()?.to_owned());
    let mut texts: Vec<String> = suite.cases().iter().filter_map(|it| text(it.inputs())).collect();
    if pattern.ignores_case {
        texts.insert(0, other_case(texts.iter().max_by_key(|it| letter_count(it))?));
    }
    Some(texts)
}

fn letter_count(text: &str) -> usize {
    text.chars().filter(char::is_ascii_alphabetic).count()
}

pub fn other_case(text: &str) -> String {
    let other = |c: char| match c.is_ascii_lowercase() {
        true => c.to_ascii_uppercase(),
        false => c.to_ascii_lowercase(),
    };
    text.chars().map(other).collect()
}

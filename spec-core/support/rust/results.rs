//! Compares a result with the expected one through its `{:#?}` output, so any `Debug` will do.

use std::fmt;

use super::{Inputs, Outcome, Value, declarations, is_special};

/// A result as `{:#?}` prints it, the name of its type, and those of the arguments' types.
pub struct Printed(pub String, pub &'static str, pub &'static str);

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Fails unless the subject returned the expected value.
#[track_caller]
pub fn assert_matches(outcome: Outcome<Printed>, expected: Value<'_>, reason: &str) {
    assert_one_of(outcome, expected, &[], reason);
}

/// The same for a result that has its error in a field, and so may have its value in another.
#[track_caller]
pub fn assert_carries(outcome: Outcome<Printed>, expected: Value<'_>, reason: &str) {
    assert_one_of(outcome, expected, &["data", "value"], reason);
}

/// The whole result must match, or else one of these fields.
#[track_caller]
pub fn assert_one_of(outcome: Outcome<Printed>, expected: Value<'_>, fields: &[&str], why: &str) {
    let Ok(Printed(dump, result_type, argument_types)) = &outcome.answer else {
        return outcome.ensure(false, "must be accepted", why);
    };
    let is_single = names(result_type).chain(names(argument_types)).any(|name| name == "f32");
    let strict = Comparison { result_type, is_single, skips_variants: false };
    let nodes = Node::read(&mut dump.lines());
    let passes = |by: Comparison<'_>| {
        let carries = |node| fields.iter().any(|name| by.has(node, name, expected));
        nodes.iter().any(|node| by.matches(node, node.line, expected) || carries(node))
    };
    let hint = if passes(strict) {
        return;
    } else if passes(Comparison { skips_variants: true, ..strict }) {
        r#" (name a variant, or another crate's struct, as in {"variant": data})"#
    } else if passes(Comparison { is_single: true, ..strict }) {
        " (an `f32` inside another type needs a `tolerance`)"
    } else {
        ""
    };
    outcome.ensure(false, &format!("must return {expected}{hint}"), why);
}

/// A line of `{:#?}` output, with the lines inside it.
pub struct Node<'a> {
    line: &'a str,
    members: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    fn read(lines: &mut std::str::Lines<'a>) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        while let Some(line) = lines.next() {
            let line = line.trim().trim_end_matches(',');
            if matches!(line, ")" | "]" | "}") {
                break;
            }
            let members =
                if line.ends_with(['(', '[', '{']) { Node::read(lines) } else { Vec::new() };
            nodes.push(Node { line, members });
        }
        nodes
    }
}

/// How closely a result must match.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    result_type: &'a str,
    /// An `f32` is in play, so a result that is a float has the wider margin.
    is_single: bool,
    /// Only to find the hint for a failure.
    skips_variants: bool,
}

impl Comparison<'_> {
    /// `text` is the node's line without its key.
    fn matches(self, node: &Node<'_>, text: &str, expected: Value<'_>) -> bool {
        let (head, data) = text.split_at(text.find([' ', '(']).unwrap_or(text.len()));
        let is_named = head.starts_with(char::is_uppercase);
        // A variant with data is named as serde does: {"bike": {"minutes": 20}}.
        let is_right = match (expected, &node.members[..]) {
            (Value::Object([(tag, inner)]) | Value::Containing([(tag, inner)]), _)
                if is_named
                    && is_variant(head, tag)
                    && self.matches(node, data.trim_start(), *inner) =>
            {
                return true;
            }
            (_, [only]) if text.ends_with('(') && self.matches(only, only.line, expected) => true,
            _ => self.has_content(node, text, expected),
        };
        let is_wrapper = is_named && text.ends_with(['(', '{', ')']);
        is_right && (!is_wrapper || self.stands_for_its_content(head, text))
    }

    /// `Cents(5)` is 5 and `Refund(5)` is not, though they print alike. The result's type or the
    /// source code must show that the name is a struct's.
    fn stands_for_its_content(self, name: &str, line: &str) -> bool {
        // A wrapper on one line has a `Debug` written by hand, as serde_json's `Number(5)` has.
        let is_by_hand = line.ends_with(')');
        matches!(name, "Some" | "Ok")
            || self.skips_variants
            || (is_by_hand && matches!(name, "Bool" | "Number" | "String"))
            || line == "Object {"
            || names(self.result_type).any(|own| own == name)
            || declarations().has_struct(name, line.ends_with('{'))
            || (is_by_hand && declarations().siblings(name).is_empty())
    }

    fn has_content(self, node: &Node<'_>, text: &str, expected: Value<'_>) -> bool {
        let wrapped = text.strip_suffix(')').and_then(|text| text.split_once('('));
        let text = wrapped.map_or(text, |(_, inner)| inner);
        let has_all =
            |all: Inputs<'_>| all.iter().all(|(name, value)| self.has(node, name, *value));
        match expected {
            Value::Null => matches!(text, "None" | "Null" | ""),
            Value::Bool(truth) => text == truth.to_string(),
            // Only with numbers.
            Value::Number(number) => has_digits(text, number),
            // Only with margins.
            Value::Near(number, double, single) => {
                let margin =
                    if self.is_single && text.contains(['.', 'e']) { single } else { double };
                let distance = |(actual, number): (f64, f64)| (actual - number).abs();
                text.parse()
                    .ok()
                    .zip(number.parse().ok())
                    .is_some_and(|pair| distance(pair) <= margin)
            }
            // Only with amounts.
            Value::Amount(number) => self.has_content(node, text.trim_matches('"'), *number),
            // Only with strings.
            Value::Text(string) => has_text(text, string),
            // Only with lists.
            Value::List(items) => {
                (text.ends_with("[]") || text.ends_with(['[', '(']) || matches!(text, "{" | "{}"))
                    && node.members.len() == items.len()
                    && node
                        .members
                        .iter()
                        .zip(items)
                        .all(|(own, item)| self.matches(own, own.line, *item))
            }
            Value::Object(all) => {
                (text.ends_with('{') || text.ends_with("{}"))
                    && node.members.len() == all.len()
                    && has_all(all)
            }
            Value::Containing(all) => has_all(all),
            _ => false,
        }
    }

    /// A map's key must be the name. A field may spell it in another style, unless two do.
    fn has(self, node: &Node<'_>, name: &str, expected: Value<'_>) -> bool {
        let keys = [format!("{name:?}: "), format!("{name}: ")];
        let exact = node
            .members
            .iter()
            .find_map(|own| Some((own, keys.iter().find_map(|key| own.line.strip_prefix(key))?)));
        let mut alike = node.members.iter().filter_map(|own| {
            let (key, text) = own.line.split_once(": ")?;
            (!key.starts_with('"') && is_variant(key, name)).then_some((own, text))
        });
        let found = exact.or(alike.next().filter(|_| alike.next().is_none()));
        found.is_some_and(|(own, text)| self.matches(own, text, expected))
    }
}

/// The names in a type, as `Vec` and `f32` in `Vec<f32>`.
pub fn names(type_name: &str) -> impl Iterator<Item = &str> {
    type_name.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Whether a printed number is this very one.
pub fn has_digits(text: &str, number: &str) -> bool {
    let digits =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    // A large or small float prints with an exponent, and with just the digits that tell it apart.
    let float = text.parse::<f64>().ok().filter(|_| text.contains('e'));
    let is_float = |float: f64| {
        [float.to_string(), format!("{float:e}"), format!("{float:.0}")]
            .contains(&number.to_owned())
    };
    match number {
        "-0.0" => digits == "-0",
        "0" => digits == "0" || digits == "-0",
        _ => float.map_or(digits == number, is_float),
    }
}

/// Whether a printed value stands for this string.
pub fn has_text(text: &str, string: &str) -> bool {
    if text.starts_with('"') {
        return text == format!("{string:?}");
    }
    // A character, a variant of an enum, or a date or time that may lack its seconds.
    text == format!("'{string}'")
        || (text.starts_with(char::is_uppercase) && is_variant(text, string))
        || (is_special(string) && text == string.replace("Infinity", "inf"))
        || (text == string && text.parse::<f64>().is_err() && text.parse::<bool>().is_err())
        || (string.contains(':')
            && (text.replace(":00Z", "Z") == string || text.strip_suffix(":00") == Some(string)))
}

/// `DarkRed` is "dark_red" and "DARK-RED" too. But `MB` is neither "Mb" nor "mb" beside an `Mb`.
pub fn is_variant(name: &str, spelling: &str) -> bool {
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
    let is_alike = |other: &str| letters(other) == letters(spelling);
    if name == spelling || !is_alike(name) {
        return name == spelling;
    }
    if !name.starts_with(char::is_uppercase) {
        return true;
    }
    let siblings = declarations().siblings(name);
    // Where the enum is another crate's, a spelling that could be a variant's own is taken for one.
    let could_be_a_variant = spelling.starts_with(char::is_uppercase)
        && spelling.contains(char::is_lowercase)
        && spelling.chars().all(char::is_alphanumeric);
    match siblings.is_empty() {
        true => !could_be_a_variant,
        false => siblings.iter().all(|other| *other == name || !is_alike(other)),
    }
}

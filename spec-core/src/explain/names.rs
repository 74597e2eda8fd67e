//! Reads what the names of tests, their messages and their files say of where they come from.

use std::ops::Range;

use heck::ToSnakeCase;

use crate::value::Value;

const HASH_DIGITS: usize = 12;

/// The tests of one subject, such as `test_fee.py` or `shop::fees::legacy`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Home {
    /// The file, module or `describe` block.
    pub place: String,
    /// What else tells its tests from others there: an operation, or a fixture's parameter.
    pub label: String,
    pub style: Style,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Style {
    /// `FILE::SPEC > accepts: REASON [ID]`, as Casewise writes for Vitest and Jest. A snapshot's
    /// is `FILE::SPEC > as recorded > ID`.
    Described,
    /// `FILE::FUNCTION[LABEL-ID]` in pytest, or `MODULE::valid::ID` in Rust.
    Path,
    /// Any other name. Its label is all of its own text, which may differ from case to case.
    #[default]
    Free,
}

impl Home {
    /// The home of a test, and whether its name calls the case valid. `id` is where the id stands.
    pub fn of(name: &str, id: Range<usize>, reason: &str) -> (Home, Option<bool>) {
        let (before, after) = (&name[..id.start], without_repeat(&name[id.end..]));
        let home = |place: &str, label: &str, style| Home {
            place: place.trim_end_matches([' ', '>', ':']).to_owned(),
            label: label.trim_matches(['-', ' ']).to_owned(),
            style,
        };
        let titles = [("accepts: ", true), ("rejects: ", false), ("agrees: ", true)];
        let titles =
            titles.iter().filter_map(|(word, is_valid)| Some((before.find(word)?, is_valid)));
        if let Some((at, &is_valid)) = titles.min().filter(|_| before.ends_with(" [")) {
            // These runners list a test once, so a name that comes again is of another block.
            let repeat = name[id.end + after.len()..].trim_matches([' ', '(', ')']);
            return (home(&before[..at], repeat, Style::Described), Some(is_valid));
        }
        if let Some(place) = before.trim_end_matches([' ', '>']).strip_suffix("as recorded") {
            let repeat = name[id.end..].trim_matches([' ', '(', ')']);
            return (home(place, repeat, Style::Described), Some(true));
        }
        let (path, last) = split_last(before.strip_suffix("::").unwrap_or_default());
        if let "valid" | "invalid" = last {
            return (home(path, "", Style::Path), Some(last == "valid"));
        }
        if let Some((function, parameters)) = before.split_once('[')
            && let (file, last) = split_last(function)
            && last.starts_with("test")
            && !last.contains(' ')
        {
            let rest = after.rsplit_once(']').map_or(after, |(rest, _)| rest);
            let label = format!("{parameters}{rest}").replace(reason, "");
            return match last {
                "test_accepts" | "test_agrees" | "test_as_recorded" | "test_rejects" => {
                    (home(file, &label, Style::Path), Some(last != "test_rejects"))
                }
                _ => (home(function, &label, Style::Free), None),
            };
        }
        let own = format!("{before}{after}").replace(reason, "");
        let (place, title) = split_last(&own);
        (home(place, title.trim_matches([' ', '[', ']', '/', ':', '>']), Style::Free), None)
    }

    pub fn title(&self) -> String {
        match (self.place.as_str(), self.label.as_str()) {
            (only, "") | ("", only) => only.to_owned(),
            (place, label) => format!("{place}[{label}]"),
        }
    }

    /// Whether its `describe` block is that of this spec, if it has one.
    pub fn describes(&self, spec: &str) -> Option<bool> {
        let has_block = !self.place.is_empty() && file_stem(split_last(&self.place).1).is_none();
        let [place, spec] = [&self.place, spec].map(|it| it.split_whitespace().collect::<String>());
        let is_whole = |rest: &str| rest.is_empty() || rest.ends_with("::") || rest.ends_with('>');
        let is_its = place.strip_suffix(spec.trim_end_matches(['>', ':'])).is_some_and(is_whole);
        (self.style == Style::Described && (has_block || is_its)).then_some(is_its)
    }
}

/// How much a place is named like any of `names`: 2 by its own name, 1 by one around it, else 0.
pub(super) fn likeness(place: &str, names: &[&str]) -> u8 {
    let is_like = |part: &str| {
        let part = format!("_{}_", file_stem(part).unwrap_or(part).to_snake_case());
        names.iter().any(|name| part.contains(&format!("_{}_", name.to_snake_case())))
    };
    let mut parts = place.rsplit([':', '/', '\\']);
    match parts.next() {
        Some(own) if is_like(own) => 2,
        _ => u8::from(parts.any(is_like)),
    }
}

fn split_last(path: &str) -> (&str, &str) {
    path.rsplit_once("::").unwrap_or(("", path))
}

fn file_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    let extensions = ["py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];
    extensions.contains(&extension).then_some(stem)
}

/// A reader of results adds ` (2)` to a name that comes again.
fn without_repeat(end: &str) -> &str {
    let parts = end.strip_suffix(')').and_then(|end| end.rsplit_once(" ("));
    parts.filter(|(_, count)| count.parse::<usize>().is_ok()).map_or(end, |(rest, _)| rest)
}

/// The words of a name, with where each stands. An id is one word, in any framework.
pub(super) fn words(name: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(move |word| {
        let start = word.as_ptr().addr() - name.as_ptr().addr();
        (word, start..start + word.len())
    })
}

pub(super) fn hash_of(id: &str) -> Option<&str> {
    let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    let (_, hash) = id.rsplit_once('_')?;
    (hash.len() == HASH_DIGITS && hash.bytes().all(is_digit)).then_some(hash)
}

/// The specs that a failing test names, in lines `spec: NAME` beside one of `inputs: …`.
pub(super) fn specs_in_message(message: &str) -> Vec<String> {
    // pytest starts each line of an error with `E`.
    let lines = || message.lines().map(|line| line.strip_prefix("E ").unwrap_or(line).trim());
    if !lines().any(|line| line.starts_with("inputs: ")) {
        return Vec::new();
    }
    lines().filter_map(|line| line.strip_prefix("spec: ")).map(unquoted).collect()
}

/// The specs that an emitted file names, in the comments at its top.
pub(super) fn specs_in_file(text: &str) -> Vec<String> {
    let comments =
        text.lines().map_while(|line| line.strip_prefix("# ").or(line.strip_prefix("// ")));
    comments.filter_map(|comment| comment.strip_prefix("Spec: ")).map(unquoted).collect()
}

/// The function that an emitted pytest file tests.
pub(super) fn subject_in_file(text: &str) -> Option<&str> {
    text.lines().find_map(|line| Some(line.strip_suffix(" as subject")?.rsplit_once(' ')?.1))
}

fn unquoted(name: &str) -> String {
    match name.parse() {
        Ok(Value::String(text)) if name.starts_with('"') => text,
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "age_17_3fa91c07be52";

    fn title(name: &str) -> String {
        let name = name.replace("ID", ID);
        let at = name.find(ID).unwrap();
        Home::of(&name, at..at + ID.len(), "too young").0.title()
    }

    #[test]
    fn a_subjects_tests_share_a_home_in_each_framework() {
        for (valid, invalid, home) in [
            ("t/valid/a.py::test_accepts[ID]", "t/valid/a.py::test_rejects[ID]", "t/valid/a.py"),
            ("a.py::test_accepts[get-pet-ID]", "a.py::test_rejects[get-pet-ID]", "a.py[get-pet]"),
            ("a.ts::Fee > accepts: x [ID]", "a.ts::Fee > rejects: accepts: y [ID]", "a.ts::Fee"),
            ("a.ts::Fee > as recorded > ID", "a.ts::Fee > agrees: x [ID]", "a.ts::Fee"),
            ("Fee as recorded ID", "Fee rejects: c [ID]", "Fee"),
            ("a.py::test_as_recorded[ID]", "a.py::test_agrees[ID]", "a.py"),
            ("Fee accepts: a > b [ID]", "Fee rejects: c [ID]", "Fee"),
            ("Fee accepts: a [ID] (2)", "Fee rejects: c [ID] (2)", "Fee[2]"),
            ("shop::valid::fees::valid::ID", "shop::valid::fees::invalid::ID", "shop::valid::fees"),
            ("a.py::test_own[ID]", "a.py::test_own[too young-ID]", "a.py::test_own"),
            ("ID", "too young [ID]", ""),
        ] {
            assert_eq!([title(valid), title(invalid)], [home, home]);
        }
    }

    #[test]
    fn specs_are_read_plain_or_quoted() {
        let message = "    spec: not this\nE       spec: \"Caf\\u00e9: 1\"\nE       inputs: {}";
        assert_eq!(specs_in_message(message), ["not this", "Café: 1"]);
        assert!(specs_in_message("spec: of the subject's own").is_empty());
        let file = "# Generated\r\n# Spec: a b\r\n# Spec: 12\r\nx = 1\r\n# Spec: late";
        assert_eq!(specs_in_file(file), ["a b", "12"]);
    }
}

//! Fills in the files in `templates/`, so that a suite gets only the code that it needs.
//!
//! Lines between `@if FLAG`, `@else` and `@end` are kept or dropped, and so is a line that ends
//! in ` @if FLAG`. `!FLAG` is the opposite. `{{NAME}}` is replaced by a text, which is not read
//! again: nothing that a user wrote can act as a directive.

use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Template {
    flags: BTreeMap<&'static str, bool>,
    texts: BTreeMap<&'static str, String>,
}

impl Template {
    pub fn flag(mut self, name: &'static str, is_set: bool) -> Template {
        self.flags.insert(name, is_set);
        self
    }

    /// Also sets the flag of that name, unless the text is empty.
    pub fn text(mut self, name: &'static str, text: impl Into<String>) -> Template {
        let text = text.into();
        self.flags.insert(name, !text.is_empty());
        self.texts.insert(name, text);
        self
    }

    pub fn render(&self, source: &str) -> String {
        let mut out = String::new();
        let mut conditions = Vec::new();
        for line in source.lines() {
            if let Some(flag) = line.strip_prefix("@if ") {
                // A part that is dropped may name flags that nothing sets.
                conditions.push(!conditions.contains(&false) && self.holds(flag));
            } else if line == "@else" {
                let opposite = conditions.pop().map(|holds| !holds);
                conditions.extend(opposite);
            } else if line == "@end" {
                conditions.pop();
            } else if !conditions.contains(&false) {
                match line.rsplit_once(" @if ") {
                    Some((line, flag)) if self.holds(flag) => self.fill(line, &mut out),
                    Some(_) => {}
                    None => self.fill(line, &mut out),
                }
            }
        }
        out
    }

    fn holds(&self, flag: &str) -> bool {
        match flag.strip_prefix('!') {
            Some(flag) => !self.holds(flag),
            None => {
                debug_assert!(self.flags.contains_key(flag), "no flag `{flag}`");
                self.flags.get(flag) == Some(&true)
            }
        }
    }

    fn fill(&self, mut line: &str, out: &mut String) {
        while let Some((before, rest)) = line.split_once("{{")
            && let Some((name, after)) = rest.split_once("}}")
            && let Some(text) = self.texts.get(name)
        {
            out.extend([before, text]);
            line = after;
        }
        out.extend([line, "\n"]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_nest() {
        let template = Template::default().flag("yes", true).flag("no", false);
        let source = "@if no\n@if yes\na\n@end\n@else\nb\nc @if no\nd @if !no\n@end\n";
        assert_eq!(template.render(source), "b\nd\n");
    }

    #[test]
    fn a_text_is_not_read_again() {
        let template = Template::default().text("a", "{{b}} @if b\n@end").text("b", "");
        assert_eq!(template.render("<{{a}}{{b}}>"), "<{{b}} @if b\n@end>\n");
    }
}

//! Cuts a model into lines, and tells what each one is.

use crate::error::Span;

/// A piece of the model that knows its place.
#[derive(Debug, Clone, Copy)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Piece<'a> {
    pub fn span(self) -> Span {
        Span::from(self.start..self.start + self.text.len())
    }

    pub fn trim(self) -> Piece<'a> {
        let rest = self.text.trim_start();
        Piece { text: rest.trim_end(), start: self.start + self.text.len() - rest.len() }
    }

    /// Cuts at `separator`, which starts at byte `at`.
    fn around(self, at: usize, separator: char) -> (Piece<'a>, Piece<'a>) {
        let after = at + separator.len_utf8();
        let right = Piece { text: &self.text[after..], start: self.start + after };
        (Piece { text: &self.text[..at], ..self }, right)
    }

    pub fn split_once(self, separator: char) -> Option<(Piece<'a>, Piece<'a>)> {
        Some(self.around(self.text.find(separator)?, separator))
    }

    pub fn rsplit_once(self, separator: char) -> Option<(Piece<'a>, Piece<'a>)> {
        Some(self.around(self.text.rfind(separator)?, separator))
    }

    pub fn split(self, separator: char) -> impl Iterator<Item = Piece<'a>> {
        let mut next = self.start;
        self.text.split(separator).map(move |text| {
            let start = next;
            next += text.len() + separator.len_utf8();
            Piece { text, start }
        })
    }

    pub fn strip_prefix(self, prefix: char) -> Option<Piece<'a>> {
        self.text.starts_with(prefix).then(|| self.around(0, prefix).1)
    }
}

/// The lines of a model, by what they hold.
#[derive(Default)]
pub(super) struct Lines<'a> {
    pub parameters: Vec<Piece<'a>>,
    pub submodels: Vec<Piece<'a>>,
    /// Every line from the first constraint on.
    pub constraints: Vec<Piece<'a>>,
    /// Without their `#`.
    pub comments: Vec<Piece<'a>>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Lines<'a> {
        let mut lines = Lines::default();
        for line in (Piece { text, start: 0 }).split('\n').flat_map(|line| line.split('\r')) {
            let content = line.trim();
            if content.text.is_empty() {
                continue;
            }
            if let Some(comment) = content.strip_prefix('#') {
                lines.comments.push(comment);
            } else if !lines.constraints.is_empty() || starts_constraint(content.text) {
                lines.constraints.push(line);
            } else if content.text.starts_with('{') && !is_named(content.text, '}') {
                lines.submodels.push(content);
            } else {
                lines.parameters.push(line);
            }
        }
        lines
    }
}

/// Whether the line has a colon, and no `mark` before it.
pub(super) fn is_named(line: &str, mark: char) -> bool {
    line.split_once(':').is_some_and(|(name, _)| !name.contains(mark))
}

pub(super) fn strip_keyword<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// Unlike PICT, this lets the first constraint start with `NOT` or a function, and takes
/// `Iface: a[0]` for a parameter.
fn starts_constraint(line: &str) -> bool {
    let mut rest = line;
    while let Some(after) = ["IF", "NOT", "("].iter().find_map(|word| strip_keyword(rest, word)) {
        rest = after.trim_start();
    }
    let calls = |name| strip_keyword(rest, name).is_some_and(|r| r.trim_start().starts_with('('));
    if rest.is_empty() || rest.starts_with('[') || calls("IsNegative") || calls("IsPositive") {
        return true;
    }
    // A constraint with a mistake, which must not pass for a parameter because it has a comma.
    let is_conditional = ["IF ", "IF(", "ELSE "].iter().any(|w| strip_keyword(line, w).is_some());
    let has_term = line.contains(['[', '=', '<', '>', '{']);
    let is_parameter = ['[', '"', '='].iter().all(|&mark| is_named(line, mark));
    has_term && !is_parameter && (is_conditional || line.ends_with(';'))
}

//! The choices that PICT's options make about how a model is written.

/// How a PICT model is written, for [`Spec::from_pict`](crate::Spec::from_pict).
///
/// ```
/// let syntax = casewise::read::PictSyntax::default().value_separator(';').case_sensitive();
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct PictSyntax {
    pub(crate) value_separator: char,
    pub(crate) alias_separator: char,
    pub(crate) negative_prefix: char,
    pub(crate) is_case_sensitive: bool,
    pub(crate) allows_unknown_values: bool,
}

impl Default for PictSyntax {
    fn default() -> Self {
        PictSyntax {
            value_separator: ',',
            alias_separator: '|',
            negative_prefix: '~',
            is_case_sensitive: false,
            allows_unknown_values: false,
        }
    }
}

impl PictSyntax {
    /// Sets what stands between values, as PICT's `/d` does. The default is `,`.
    pub fn value_separator(self, value_separator: char) -> Self {
        PictSyntax { value_separator, ..self }
    }

    /// Sets what stands between the names of one value, as `/a` does. The default is `|`.
    pub fn alias_separator(self, alias_separator: char) -> Self {
        PictSyntax { alias_separator, ..self }
    }

    /// Sets what marks an invalid value, as `/n` does. The default is `~`.
    pub fn negative_prefix(self, negative_prefix: char) -> Self {
        PictSyntax { negative_prefix, ..self }
    }

    /// Makes letter case count in names and comparisons, as `/c` does.
    pub fn case_sensitive(self) -> Self {
        PictSyntax { is_case_sensitive: true, ..self }
    }

    /// Only warns of a value that a constraint names and its parameter lacks, as PICT does.
    pub fn allowing_unknown_values(self) -> Self {
        PictSyntax { allows_unknown_values: true, ..self }
    }

    /// The text as PICT compares it: in capitals, one character for one, unless case counts.
    pub(crate) fn fold(self, text: &str) -> String {
        if self.is_case_sensitive {
            return text.to_owned();
        }
        let capital = |c: char| match c.to_uppercase() {
            mut capitals if capitals.len() == 1 => capitals.next().unwrap_or(c),
            _ => c,
        };
        text.chars().map(capital).collect()
    }
}

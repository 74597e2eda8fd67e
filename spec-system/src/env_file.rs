//! Reads a `.env` file, which belongs to other programs and may be a stranger's.
//!
//! Their loaders differ, so this takes the syntax that they share and refuses nothing. The `dotenvy`
//! crate does not serve: it fills `$NAME` from our own environment, and rejects `KEY=two words`,
//! which Node and Python load. That credential would then not be hidden.

/// A line that sets a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Assignment<'a> {
    /// All that stands before the `=`, but for an `export`.
    pub name: &'a str,
    /// Without its quotes or a comment. No escape or `$NAME` in it is replaced.
    pub value: &'a str,
    /// Counted from 1.
    pub line: usize,
}

/// The assignments in a file's text, in order.
pub fn assignments(text: &str) -> impl Iterator<Item = Assignment<'_>> {
    let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
    lines.filter(|(text, _)| !text.trim_start().starts_with('#')).filter_map(|(text, line)| {
        let (head, written) = text.trim().split_once('=')?;
        let name = head.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t']));
        Some(Assignment { name: name.unwrap_or(head).trim(), value: value_of(written), line })
    })
}

/// The value in what follows the `=`.
fn value_of(written: &str) -> &str {
    for quote in ['"', '\'', '`'] {
        if let Some(rest) = written.trim_start().strip_prefix(quote) {
            return rest.split_once(quote).map_or(rest, |(value, _)| value);
        }
    }
    let comment = [" #", "\t#"].iter().filter_map(|start| written.find(start)).min();
    written[..comment.unwrap_or(written.len())].trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last(text: &str) -> Option<(&str, usize)> {
        assignments(text).filter(|it| it.name == "KEY").last().map(|it| (it.value, it.line))
    }

    #[test]
    fn every_usual_spelling_gives_the_value_and_its_line() {
        for (text, line) in [
            ("KEY=a$b c", 1),
            ("KEY=a$b c\r\nKEY_2=x\r\n", 1),
            ("A=1\rKEY=a$b c\r", 2),
            ("export KEY=\"a$b c\"\n", 1),
            ("  KEY = 'a$b c'  # mine\n", 1),
            ("KEY=`a$b c`", 1),
            ("KEY=a$b c\t# it's mine\n", 1),
            ("# KEY=old\nKEY=older\nKEY=a$b c\n// KEY=old", 3),
            ("TITLE=Ann's shop\nnot a setting\nKEY=a$b c\n", 3),
        ] {
            assert_eq!(last(text), Some(("a$b c", line)), "{text}");
        }
    }

    #[test]
    fn only_a_hash_after_a_space_starts_a_comment() {
        assert_eq!(last("KEY= # none yet"), Some(("", 1)));
        assert_eq!(last("KEY=#a#b\\c"), Some(("#a#b\\c", 1)));
        assert_eq!(last("KEY='a #b'"), Some(("a #b", 1)));
        assert_eq!(last("# KEY=old"), None);
    }
}

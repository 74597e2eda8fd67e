//! Reads a command as its user's own shell would, though no shell is run.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The words of a command line, unless a quote is left open.
pub fn split(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(line) } else { shlex::split(line) }
}

/// Double quotes count anywhere, and single ones only at a word's start: a path may have one.
fn split_keeping_backslashes(line: &str) -> Option<Vec<String>> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    for character in line.chars() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') if character == '"' || word.is_none() => {
                quote = Some(character);
                word.get_or_insert_default();
            }
            (None, _) if character.is_ascii_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}

/// What to start for `name`, in a child with this PATH and working folder, or else with ours.
///
/// Left to itself, Windows passes over batch files, which `npx` and its kin are, and takes a
/// relative path from our folder.
pub fn program(name: &OsStr, path: Option<&OsStr>, folder: Option<&Path>) -> OsString {
    if !cfg!(windows) {
        return name.to_owned();
    }
    let path = path.map(OsStr::to_owned).or_else(|| env::var_os("PATH"));
    let folder = std::path::absolute(folder.unwrap_or(Path::new("."))).ok();
    let found = folder.and_then(|folder| which::which_in(name, path, folder).ok());
    found.map_or_else(|| name.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::split_keeping_backslashes as split;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let line = r#" "C:\Program Files\node.exe"  C:\O'Neil\a.js --in="\\b\c d\" 'e "f"' "" "#;
        let words =
            [r"C:\Program Files\node.exe", r"C:\O'Neil\a.js", r"--in=\\b\c d\", r#"e "f""#, ""];
        assert_eq!(split(line).unwrap(), words);
        assert_eq!(split(" "), Some(Vec::new()));
        assert_eq!(split(r#"node "C:\a"#), None);
    }
}

//! Counts, and text from outside, as messages show them.

/// As in "1 case" and "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The start of some text, which need not be UTF-8. A cut is marked with `…`.
pub fn excerpt(bytes: &[u8], most_bytes: usize) -> String {
    if bytes.len() <= most_bytes {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let start = String::from_utf8_lossy(&bytes[..most_bytes]);
    format!("{}…", start.trim_end_matches(char::REPLACEMENT_CHARACTER))
}

/// The first words of a text, with one space for each run of spaces and control characters.
pub fn first_words(text: &str, most_chars: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    excerpt(line.as_bytes(), line.chars().take(most_chars).map(char::len_utf8).sum())
}

/// The text with escapes for the characters that would steer a terminal, or reorder its line.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && character != '\t') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`printable`], with spaces for line ends and tabs.
pub fn printable_line(text: &str) -> String {
    printable(&text.replace(['\t', '\n', '\r'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_marked_and_splits_no_character() {
        assert_eq!(excerpt("né".as_bytes(), 3), "né");
        assert_eq!(excerpt("né".as_bytes(), 2), "n…");
        assert_eq!(first_words(" né\n\u{1b} là ", 5), "né là");
        assert_eq!(first_words(" né\n\u{1b} là ", 2), "né…");
    }

    #[test]
    fn text_cannot_steer_a_terminal() {
        let text = "a\tb\n\u{1b}\u{202e}";
        assert_eq!(printable(text), "a\tb\\n\\u{1b}\\u{202e}");
        assert_eq!(printable_line(text), r"a b \u{1b}\u{202e}");
    }
}

//! Settings from a `.env` file, which other programs share and which may be a stranger's.

use std::path::Path;

use casewise::Error;
use casewise::error::error;
use casewise::read::read_text;

/// The text of a `.env` file. Only the lines that are asked for are parsed, so another program's
/// syntax does no harm.
pub(super) struct EnvFile {
    text: String,
}

impl EnvFile {
    /// A file that is not there is empty. So is a folder: `.env` is a common name for a virtualenv.
    pub fn read(path: &Path) -> Result<EnvFile, Error> {
        Ok(EnvFile { text: if path.is_file() { read_text(path)? } else { String::new() } })
    }

    /// The last value given to `name`. An error never shows the line, which may hold a key.
    pub fn get(&self, name: &str) -> Result<Option<String>, Error> {
        let lines = self.text.lines().flat_map(|line| line.split('\r')).zip(1..);
        let assignments = lines.filter_map(|(line, number)| Some((value_of(name, line)?, number)));
        let Some((written, number)) = assignments.last() else { return Ok(None) };

        // dotenvy fills `$NAME` from the environment, which could put any secret in a request.
        // So it gets NUL for `$`, which shows in the result unless it stands in a comment.
        let line = format!("{name}={}", written.replace('$', "\0"));
        let place = format!("{name} on line {number} of .env");
        match dotenvy::from_read_iter(line.as_bytes()).next() {
            Some(Ok((_, value))) if value.contains('\0') => Err(error(
                format!("{place} has a `$`, and variables are not filled in"),
                "write the value itself, or set it in the environment",
            )),
            Some(Ok((_, value))) => Ok(Some(value)),
            _ => Err(error(
                format!("{place} cannot be read"),
                format!("write {name}=value, with no spaces in the value and any quotes closed"),
            )),
        }
    }
}

/// What follows the `=`, if the line sets `name`.
fn value_of<'a>(name: &str, line: &'a str) -> Option<&'a str> {
    let line = line.trim();
    let line = line.strip_prefix("export").map_or(line, str::trim_start);
    Some(line.strip_prefix(name)?.trim_start().strip_prefix('=')?.trim())
}

#[cfg(test)]
impl From<&str> for EnvFile {
    fn from(text: &str) -> EnvFile {
        EnvFile { text: text.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_gives_the_value() {
        for text in [
            "KEY=abc",
            "KEY=abc\r\nKEY_2=x\r\n",
            "A=1\rKEY=abc\r",
            "export KEY=\"abc\"\n",
            "  KEY = 'abc'  # mine\n",
            "KEY=abc # it's mine\n",
            "# KEY=old\nKEY=older\nKEY=abc\n",
            "TITLE=Ann's shop\nnot a setting\nKEY=abc\n",
        ] {
            assert_eq!(EnvFile::from(text).get("KEY").unwrap().unwrap(), "abc", "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_placed_and_not_shown() {
        for value in
            ["\"secret", "secret word", "secret${PATH}", "\"secret$PATH\"", "secret\\$PATH"]
        {
            let file = EnvFile::from(format!("\nKEY={value}").as_str());
            let message = file.get("KEY").unwrap_err().to_string();
            assert!(message.contains("line 2 of .env") && !message.contains("secret"), "{message}");
        }
    }
}

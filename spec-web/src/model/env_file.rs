//! Settings from a `.env` file, which other programs share and which may be a stranger's.

use std::path::Path;

use casewise::Error;
use casewise::error::error;
use casewise::read::read_text;
use casewise_system::env_file::assignments;

/// The text of a `.env` file.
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
        match assignments(&self.text).filter(|each| each.name == name).last() {
            // To fill it in could put any secret of the environment in a request.
            Some(found) if found.value.contains('$') => Err(error(
                format!(
                    "{name} on line {} of .env has a `$`, and variables are not filled in",
                    found.line
                ),
                "write the value itself, or set it in the environment",
            )),
            found => Ok(found.map(|found| found.value.to_owned())),
        }
    }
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
    fn a_variable_in_a_value_is_placed_and_not_shown() {
        for value in ["secret${PATH}", "\"secret$PATH\"", "secret\\$PATH"] {
            let file = EnvFile::from(format!("\nKEY={value}").as_str());
            let message = file.get("KEY").unwrap_err().to_string();
            assert!(message.contains("line 2 of .env") && !message.contains("secret"), "{message}");
        }
    }
}

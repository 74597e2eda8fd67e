//! The secrets that are written out in a command line.

use serde_json::Value;
use url::Url;

use super::Secrets;
use crate::{command_line, secret_names};

impl Secrets {
    /// Also looks inside a word that is itself a command line, as after `sh -c`.
    pub(in crate::connection) fn add_command(&mut self, words: &[&str]) {
        self.add_words(words);
        for inner in words.iter().filter_map(|word| command_line::split(word)) {
            if inner.len() > 1 {
                self.add_words(&inner.iter().map(String::as_str).collect::<Vec<_>>());
            }
        }
    }

    fn add_words(&mut self, words: &[&str]) {
        for [flag, value] in words.array_windows() {
            let takes_value = flag.starts_with('-') && !flag.starts_with("--no-");
            if takes_value && !value.starts_with('-') {
                self.add_named(flag, value);
            }
        }
        for word in words {
            self.add_word(word);
            // As in `--env=API_KEY=VALUE`.
            if let Some((_, value)) = word.split_once('=') {
                self.add_word(value);
            }
        }
    }

    /// Finds `API_KEY=VALUE`, `Authorization: VALUE`, and the secrets in a URL or in JSON.
    fn add_word(&mut self, word: &str) {
        if let Ok(json) = serde_json::from_str(word) {
            return self.add_members(&json);
        }
        if let Some((name, value)) = word.split_once(['=', ':']) {
            self.add_named(name, value);
        }
        if let Ok(url) = Url::parse(word) {
            self.add_url(&url);
        }
    }

    fn add_members(&mut self, json: &Value) {
        for (name, value) in json.as_object().into_iter().flatten() {
            match value {
                Value::String(text) => self.add_named(name, text),
                other => self.add_members(other),
            }
        }
    }

    fn add_named(&mut self, name: &str, value: &str) {
        let is_secret = !name.contains([' ', '/', '='])
            && secret_names::argument(name).is_some()
            && !secret_names::is_count(name.as_bytes(), value.as_bytes());
        if is_secret {
            self.add(name, value);
        }
    }
}

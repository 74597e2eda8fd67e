//! Finds credentials by the names that they go under.

mod calls;
#[cfg(test)]
mod tests;
mod text;

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::placeholders::REDACTED;
use crate::connection::Secrets;
use crate::secret_names::{self, Secrecy};

/// Blanks fields, and remembers their values: an API may repeat one under any name.
#[derive(Default)]
pub struct Fields {
    pub found: BTreeSet<Vec<u8>>,
    /// The names whose values were blanked, so that a user can tell if one held ordinary data.
    pub names: BTreeSet<String>,
}

impl Fields {
    /// Starts from what the server was given, such as a token among its arguments.
    pub fn knowing(secrets: &Secrets) -> Fields {
        let mut fields = Fields::default();
        // Only likely, since `--sort-key created_at` looks the same.
        secrets.values().iter().for_each(|value| fields.note(value.as_bytes(), Secrecy::Likely));
        fields
    }

    /// Remembers a value, unless it could as well be an ordinary word.
    fn note(&mut self, value: &[u8], secrecy: Secrecy) {
        let is_word = value.iter().all(u8::is_ascii_lowercase);
        let shortest = if secrecy == Secrecy::Certain && !is_word { 8 } else { 16 };
        let is_prose = secrecy == Secrecy::Likely && value.contains(&b' ');
        if value.len() >= shortest && !is_prose && value != REDACTED.as_bytes() {
            self.found.insert(value.to_vec());
        }
    }

    fn note_name(&mut self, name: &[u8]) {
        self.names.insert(String::from_utf8_lossy(name).into_owned());
    }

    /// A header's value without its credentials. A cookie keeps its name and attributes.
    fn header(&mut self, name: &str, value: &str) -> String {
        let name = name.to_ascii_lowercase();
        let secrecy = secret_names::header(&name);
        let Some(secrecy) =
            secrecy.filter(|_| !secret_names::is_count(name.as_bytes(), value.as_bytes()))
        else {
            return self.string(value);
        };
        if name.ends_with("cookie") {
            let cookies = if name == "cookie" { usize::MAX } else { 1 };
            for (_, value) in value.split(';').take(cookies).filter_map(|one| one.split_once('=')) {
                self.note(value.trim().as_bytes(), Secrecy::Likely);
            }
            let (cookie, attributes) = value.split_at(value.find(';').unwrap_or(value.len()));
            return match cookie.split_once('=') {
                Some((own, _)) if name == "set-cookie" => format!("{own}={REDACTED}{attributes}"),
                _ => REDACTED.to_owned(),
            };
        }
        let (scheme, credential) = value.trim().split_once(' ').unwrap_or(("", value.trim()));
        if !name.ends_with("authenticate") {
            self.note(credential.as_bytes(), secrecy);
        }
        if scheme.eq_ignore_ascii_case("basic") {
            self.note_login(&STANDARD.decode(credential).unwrap_or_default());
        }
        REDACTED.to_owned()
    }

    /// Remembers `user:password`. Some APIs take their key as the user.
    fn note_login(&mut self, login: &[u8]) {
        let parts = login.splitn(2, |&byte| byte == b':');
        for (part, secrecy) in parts.zip([Secrecy::Likely, Secrecy::Certain]) {
            self.note(part, secrecy);
        }
    }

    /// Whether a decoded parameter of a query or form must be blanked.
    fn takes_parameter(&mut self, name: &[u8], value: &[u8]) -> bool {
        let secrecy =
            secret_names::parameter(name).filter(|_| !secret_names::is_count(name, value));
        let Some(secrecy) = secrecy else { return false };
        self.note(value, secrecy);
        self.note_name(name);
        true
    }
}

//! The credentials in the `.env` files that a server is likely to load for itself.
//!
//! They are read only to be hidden. The server is not given them.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use casewise::read::read_text;
use casewise_system::env_file::{Assignment, assignments};

use crate::secret_values::is_credential;

/// Loaders search upwards, as from `src/shop/server.py` to the project's folder.
const LEVELS: usize = 3;
const TEMPLATES: [&str; 4] = [".dist", ".example", ".sample", ".template"];

/// Each credential's name and value, from the files in and above a command's working folder and
/// the places that its arguments name.
pub(super) fn credentials(working: Option<&Path>, arguments: &[OsString]) -> Vec<(String, String)> {
    let texts = files(working.unwrap_or(Path::new(".")), arguments)
        .into_iter()
        .filter_map(|file| read_text(&file).ok());
    let mut found = Vec::new();
    for text in texts {
        for Assignment { name, value, .. } in assignments(&text) {
            // As in `set KEY=…`.
            let name = name.split_whitespace().last().unwrap_or(name);
            if !value.is_empty() && is_credential(name, value) {
                found.push((name.to_owned(), value.to_owned()));
            }
        }
    }
    found
}

fn files(working: &Path, arguments: &[OsString]) -> BTreeSet<PathBuf> {
    let mut places = vec![working.to_owned()];
    for argument in arguments.iter().filter_map(|argument| argument.to_str()) {
        // As in `--env-file=config/.env`.
        places.push(working.join(argument.rsplit('=').next().unwrap_or(argument)));
    }
    let mut folders = BTreeSet::new();
    for place in places.iter().filter_map(|place| place.canonicalize().ok()) {
        let above = place.ancestors().filter(|folder| folder.is_dir());
        folders.extend(above.take(LEVELS).map(Path::to_owned));
    }
    let entries = folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
    let named = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_env_name));
    // Reading a pipe would wait for ever, and `.env` may be a virtual environment.
    named.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

fn is_env_name(name: &str) -> bool {
    let is_template = TEMPLATES.iter().any(|ending| name.ends_with(ending));
    (name.starts_with(".env") || name.ends_with(".env")) && !is_template
}

//! How tests import and call the function.

use std::fs;
use std::path::{Component, Path, PathBuf};

use casewise::Value;

use crate::columns::object;
use crate::module::{Function, Language, Module, qualified};
use crate::rust_path::{Place, names_below};

/// The spec's `targets`, for tests in the folder `tests`.
pub fn targets(module: &Module, function: &Function, file: &Path, tests: &Path) -> Value {
    let (file, tests) = (absolute(file), absolute(tests));
    let owner = function.owner.as_deref();
    let (formats, path, name) = match module.language {
        Language::Python => {
            (vec!["pytest"], python_module(&file, &tests), qualified(owner, &function.name))
        }
        Language::Rust => {
            let (mut path, _) = rust_path(function, &file);
            let is_of_type = owner.is_some_and(|it| it.starts_with(char::is_uppercase));
            let name = path.split_off(path.len() - 1 - usize::from(is_of_type));
            (vec!["rust"], path.join("::"), name.join("::"))
        }
        _ => {
            let item = owner.unwrap_or(&function.name);
            let public = module.exports.get(item).map_or(item, String::as_str);
            let name = if owner.is_some() {
                qualified(Some(public), &function.name)
            } else {
                public.into()
            };
            (script_runners(&file), script_module(&file, &tests), name)
        }
    };
    let mut entries = vec![("module", path.into()), ("function", name.into())];
    if module.language.is_script() || function.parameters.iter().any(|it| it.is_positional_only) {
        entries.push(("arguments", "positional".into()));
    }
    entries.extend(function.takes_self.then(|| ("method", true.into())));
    formats.into_iter().map(|format| (format, object(entries.clone()))).collect()
}

/// What to do, if a test in another file cannot import the function.
pub fn obstacle(module: &Module, function: &Function, file: &Path) -> Option<String> {
    let owner = function.owner.as_deref();
    let is_exported = |name: &str| module.exports.contains_key(name);
    match module.language {
        Language::Python => None,
        Language::Rust if file.ends_with("src/main.rs") => {
            Some("move it to the crate's library, `src/lib.rs`".into())
        }
        Language::Rust if Place::of(&absolute(file)).is_first_edition => Some(
            "they need edition 2018 or later: run `cargo fix --edition`, and set `edition`".into(),
        ),
        Language::Rust if !is_exported(&qualified(owner, &function.name)) => {
            Some("make it `pub`, or test a `pub` function that calls it".into())
        }
        Language::Rust => {
            let hidden = rust_path(function, &absolute(file)).1?;
            Some(format!("export it with `pub use`, or make the module `{hidden}` `pub`"))
        }
        _ => (!is_exported(owner.unwrap_or(&function.name))).then(|| "export it".into()),
    }
}

/// From the crate's name to the function's, and the private module that hides it, if one does.
fn rust_path(function: &Function, file: &Path) -> (Vec<String>, Option<String>) {
    let own = qualified(function.owner.as_deref(), &function.name);
    let mut names = own.split('.').map(str::to_owned);
    let (place, item) = (Place::of(file), names.next().unwrap_or_default());
    let public = place.public_path(&item);
    let path = public.clone().unwrap_or_else(|_| place.plain_path(&item));
    (path.into_iter().chain(names).collect(), public.err())
}

/// Without `.` and `..`. Links stay, as they do in an import.
fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(path)).unwrap_or_default().components()
    {
        match component {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

/// From the folder above its packages. Outside a package, from the folder that it shares with the
/// tests, where `src` is no part of a name.
fn python_module(file: &Path, tests: &Path) -> String {
    let mut folders = file.ancestors().skip(1);
    let top = folders.clone().find(|folder| !folder.join("__init__.py").is_file());
    let is_root = |folder: &&Path| tests.starts_with(folder) || folder.ends_with("src");
    let shared = folders.find(is_root).filter(|_| top == file.parent());
    let is_name = |name: &String| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let shared = shared.filter(|folder| {
        folder.parent().is_some() && names_below(folder, file).iter().all(is_name)
    });
    let mut names = names_below(shared.or(top).unwrap_or(file), file);
    names.pop_if(|last| last == "__init__");
    names.join(".")
}

/// Its path from the tests. TypeScript's own extensions are left out, which both runners allow.
fn script_module(file: &Path, tests: &Path) -> String {
    let shared = tests.ancestors().find(|folder| file.starts_with(folder)).unwrap_or(tests);
    let way_up = "../".repeat(tests.components().count() - shared.components().count());
    let extension = match file.extension().and_then(|it| it.to_str()).unwrap_or_default() {
        "ts" | "tsx" if script_runners(file) == ["jest"] => "",
        "mts" | "mjs" => ".mjs",
        "cts" | "cjs" => ".cjs",
        "jsx" => ".jsx",
        _ => ".js",
    };
    let start = if way_up.is_empty() { "./" } else { &way_up };
    format!("{start}{}{extension}", names_below(shared, file).join("/"))
}

/// Jest alone where the package has it and not Vitest, and otherwise both.
fn script_runners(file: &Path) -> Vec<&'static str> {
    let package =
        file.ancestors().find_map(|folder| fs::read_to_string(folder.join("package.json")).ok());
    let has =
        |runner: &str| package.as_ref().is_some_and(|text| text.contains(&format!("\"{runner}\"")));
    if has("jest") && !has("vitest") { vec!["jest"] } else { vec!["vitest", "jest"] }
}

//! The path by which a crate's tests name one of its items.
//!
//! A file's place in `src` gives the private path. Many crates keep that module private, and
//! export its items with `pub use`, so each module on the way up to the root is read.

use std::fs;
use std::path::{Path, PathBuf};

use crate::module::{Language, Module};
use crate::parse;

/// The crate's name, and the modules from its root down to a file.
pub struct Place {
    name: String,
    source: PathBuf,
    modules: Vec<String>,
    /// The crate is on edition 2015, whose paths the tests cannot use.
    pub is_first_edition: bool,
}

impl Place {
    /// A file outside a crate is taken for a crate of its own name.
    pub fn of(file: &Path) -> Place {
        let manifest = |folder: &Path| {
            Some((folder.join("src"), fs::read_to_string(folder.join("Cargo.toml")).ok()?))
        };
        let found = file.ancestors().skip(1).find_map(manifest);
        let Some((source, manifest)) = found.filter(|(source, _)| file.starts_with(source)) else {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
            return Place {
                name,
                source: PathBuf::new(),
                modules: Vec::new(),
                is_first_edition: false,
            };
        };
        let name = ["[lib]", "[package]"].iter().find_map(|table| entry(table, "name", &manifest));
        let name = name.and_then(|text| text.split(['"', '\'']).nth(1));
        let edition = entry("[package]", "edition", &manifest);
        let is_first_edition = edition.is_none_or(|text| text.contains("2015"));
        let mut modules = names_below(&source, file);
        modules.pop_if(|last| ["lib", "main", "mod"].contains(&&**last));
        Place { name: name.unwrap_or("crate").replace('-', "_"), source, modules, is_first_edition }
    }

    /// As the file's place gives it, whether or not that is public.
    pub fn plain_path(&self, item: &str) -> Vec<String> {
        [std::slice::from_ref(&self.name), &self.modules, &[item.to_owned()]].concat()
    }

    /// From the crate's name to the item's. The error is the private module that hides the item.
    pub fn public_path(&self, item: &str) -> Result<Vec<String>, String> {
        let mut path = Ok(vec![item.to_owned()]);
        for (depth, child) in self.modules.iter().enumerate().rev() {
            path = match (self.read(depth), path) {
                (Some(parent), Ok(below)) if is_private(&parent, child) => {
                    reexported(&parent, child, &below).ok_or_else(|| child.clone())
                }
                (_, Ok(below)) => Ok([vec![child.clone()], below].concat()),
                (parent, Err(hidden)) => {
                    let below = self.plain_path(item).split_off(depth + 2);
                    parent.and_then(|it| reexported(&it, child, &below)).ok_or(hidden)
                }
            };
        }
        Ok([vec![self.name.clone()], path?].concat())
    }

    /// The module that is this many steps below the root, on the way to the file.
    fn read(&self, depth: usize) -> Option<Module> {
        let folder = self.source.join(self.modules[..depth].join("/"));
        let files = match depth {
            0 => vec![folder.join("lib.rs")],
            _ => vec![folder.join("mod.rs"), folder.with_extension("rs")],
        };
        let text = files.iter().find_map(|file| fs::read_to_string(file).ok())?;
        parse::module(Language::Rust, &text).ok()
    }
}

/// A module that is declared inside a macro cannot be seen, and is taken to be public.
fn is_private(parent: &Module, child: &str) -> bool {
    parent.imports.get(child).is_some_and(|it| *it == format!("self.{child}"))
        && !parent.exports.contains_key(child)
}

/// What is left of the path `child::below…` where the parent exports a step of it with `pub use`.
fn reexported(parent: &Module, child: &str, below: &[String]) -> Option<Vec<String>> {
    let exported = |wanted: &str| {
        let is_wanted = |path: &str| path == wanted || path.ends_with(&format!(".{wanted}"));
        parent.exports.iter().find(|(path, _)| is_wanted(path)).map(|(_, name)| name)
    };
    let mut way = child.to_owned();
    for (at, step) in below.iter().enumerate() {
        if exported(&format!("{way}.*")).is_some() {
            return Some(below[at..].to_vec());
        }
        way = format!("{way}.{step}");
        if let Some(name) = exported(&way) {
            return Some([std::slice::from_ref(name), &below[at + 1..]].concat());
        }
    }
    // The parent may define the type itself, of which the file only has an `impl`.
    let item = below.last()?;
    (parent.types.contains_key(item) && parent.exports.contains_key(item))
        .then(|| vec![item.clone()])
}

/// The text of a key's value in a table of a Cargo manifest. `edition.workspace` is `edition` too.
fn entry<'m>(table: &str, key: &str, manifest: &'m str) -> Option<&'m str> {
    let lines = manifest.lines().map(str::trim).skip_while(|line| !line.starts_with(table)).skip(1);
    let mut entries =
        lines.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    Some(entries.find(|(own, _)| own.trim().split('.').next() == Some(key))?.1)
}

/// The names on the way from a folder down to a file, without its extension.
pub fn names_below(folder: &Path, file: &Path) -> Vec<String> {
    let path = file.strip_prefix(folder).unwrap_or(file).with_extension("");
    path.iter().map(|name| name.to_string_lossy().into_owned()).collect()
}

//! Looks up a signature or a type alias in the user's crate.
//!
//! With the types, a test can call its subject with literals. And Rust's test runner cannot skip a
//! test once it runs, so a case that the types cannot hold must be known when the tests are written.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};

use super::tokens::{
    Signature, derives_debug, for_each_item, is_punct, read_reexport, read_signature, read_variants,
};
use crate::emit::code::{Crates, Files};

#[path = "../../../support/rust/sources.rs"]
mod walk;

/// How many re-exports are followed. It ends a circle of them.
const MOST_REEXPORTS: usize = 8;

/// Words in the paths of files and in the heads of blocks that name no module or type.
const NO_PLACES: [&str; 9] = ["src", "lib", "main", "mod", "pub", "impl", "for", "crate", "self"];

/// The Rust files around a place. They are read when they are first asked about.
#[derive(Default)]
pub struct Sources {
    folder: Option<PathBuf>,
    crates: Crates,
    files: OnceLock<Arc<Files>>,
}

enum Item {
    Function(Signature),
    /// The path that it leads to.
    Reexport(Vec<String>),
}

impl Sources {
    /// The workspace or crate that holds the folder. Outside any, just the folder's own files.
    pub fn around(folder: &Path) -> Sources {
        Sources::among(&Crates::default(), folder)
    }

    /// The same, but the files are read only if `crates` does not have them yet.
    pub(super) fn among(crates: &Crates, folder: &Path) -> Sources {
        let folder = std::path::absolute(Path::new(".").join(folder)).ok();
        Sources { folder, crates: crates.clone(), files: OnceLock::new() }
    }

    /// The function that `path` leads to, if one has a number of parameters that `fits`.
    pub(super) fn signature(
        &self,
        path: &[String],
        fits: impl Fn(usize) -> bool,
    ) -> Option<Signature> {
        let mut path =
            path.iter().map(|name| name.trim_start_matches("r#").to_owned()).collect_vec();
        let lock = self.folder.as_deref().and_then(root_of).map(|root| root.join("Cargo.lock"));
        let lock = lock.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        if is_foreign(path.first()?, &lock) {
            return None;
        }
        for _ in 0..MOST_REEXPORTS {
            match self.nearest_item(&path, &fits)? {
                Item::Function(signature) => return Some(signature),
                Item::Reexport(further) => path = further,
            }
        }
        None
    }

    /// Globs and `#[path]` hide where an item lives, so every one of that name is a candidate. The
    /// best is inside most of the path's modules and types, and inside fewest others.
    fn nearest_item(&self, path: &[String], fits: impl Fn(usize) -> bool) -> Option<Item> {
        let (name, owners) = path.split_last()?;
        let mut found = Vec::new();
        for (file, tokens) in self.files_where(|code| may_give(code, name)) {
            let place = file.with_extension("");
            let mut around =
                place.iter().map(|part| part.to_string_lossy().replace('-', "_")).collect();
            for_each_item(&tokens, &mut around, &mut |item, around| {
                let around =
                    around.iter().filter(|word| !NO_PLACES.contains(&word.as_str())).collect_vec();
                let shared = around.iter().filter(|word| owners.contains(word)).count();
                let function = read_signature(item, name).filter(|it| fits(it.parameters.len()));
                let reexport = read_reexport(item, name)
                    .map(|rest| around.iter().copied().cloned().chain(rest).collect());
                let item = function.map(Item::Function).or(reexport.map(Item::Reexport));
                found.extend(item.map(|item| ((shared, Reverse(around.len())), item)));
            });
        }
        let mut best = found.into_iter().max_set_by_key(|(nearness, _)| *nearness);
        let meaning = |item: &Item| match item {
            Item::Function(it) => it.parameters.iter().map(|(_, ty)| ty.to_string()).join(","),
            Item::Reexport(path) => path.join("::"),
        };
        best.iter()
            .map(|(_, item)| meaning(item))
            .all_equal()
            .then(|| best.pop())?
            .map(|(_, item)| item)
    }

    /// What `type NAME = …` stands for, unless the name is given to anything else too.
    pub(super) fn alias(&self, name: &str) -> Option<Vec<TokenTree>> {
        let mut found = Vec::new();
        let head = format!("type {name}");
        for (_, tokens) in self.files_where(|code| code.contains(&head)) {
            for_each_item(&tokens, &mut Vec::new(), &mut |item, around| {
                let is_alias = |(word, own, sign): (&TokenTree, &TokenTree, &TokenTree)| {
                    word.to_string() == "type" && own.to_string() == name && is_punct(sign, '=')
                };
                let start = item.iter().tuple_windows().position(is_alias);
                let is_associated = around.iter().any(|word| word == "impl");
                found.extend(
                    start
                        .filter(|_| !is_associated)
                        .map(|at| item[at + 3..item.len() - 1].to_vec()),
                );
            });
        }
        let is_one = found.iter().map(|tokens| tokens.iter().join(" ")).all_equal();
        found.pop().filter(|_| is_one && !self.declares(name))
    }

    /// The variants of the one enum of this name, if it derives `Debug` and none of them has data.
    pub(super) fn plain_variants(&self, name: &str) -> Option<Vec<String>> {
        self.variants_if(name, derives_debug)
    }

    /// The variants of the one enum of this name, if none of them has data.
    pub fn variants(&self, name: &str) -> Option<Vec<String>> {
        self.variants_if(name, |_| true)
    }

    fn variants_if(&self, name: &str, fits: fn(&[TokenTree]) -> bool) -> Option<Vec<String>> {
        let mut found = Vec::new();
        let start = format!("enum {name}");
        for (_, tokens) in self.files_where(|code| code.contains(&start)) {
            for_each_item(&tokens, &mut Vec::new(), &mut |item, _| {
                if let [head @ .., word, own, TokenTree::Group(body)] = item
                    && word.to_string() == "enum"
                    && own.to_string() == name
                {
                    found.push(read_variants(body.stream()).filter(|_| fits(head)));
                }
            });
        }
        found.into_iter().exactly_one().ok()?.filter(|_| !self.has_item("struct", name))
    }

    /// Whether a struct or an enum has this name.
    pub(super) fn declares(&self, name: &str) -> bool {
        self.has_item("struct", name) || self.has_item("enum", name)
    }

    /// Whether the keyword stands before the name anywhere, as in `type Count`.
    pub(super) fn has_item(&self, keyword: &str, name: &str) -> bool {
        let head = format!("{keyword} {name}");
        let ends_there = |rest: &str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_');
        self.files().iter().any(|(_, code)| code.split(&head).skip(1).any(ends_there))
    }

    /// Splitting a file into tokens is slow, so its text is tested first.
    fn files_where(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = (&Path, Vec<TokenTree>)> {
        self.files().iter().filter(move |(_, code)| is_wanted(code)).filter_map(|(file, code)| {
            Some((&**file, Vec::from_iter(code.parse::<TokenStream>().ok()?)))
        })
    }

    fn files(&self) -> &[(PathBuf, String)] {
        self.files.get_or_init(|| {
            let Some(folder) = &self.folder else { return Arc::default() };
            match root_of(folder) {
                Some(root) => self.crates.files(root, read_crates),
                None => self.crates.files(folder, read_folder),
            }
        })
    }
}

/// Whether the code seems to define or re-export a function of this name.
fn may_give(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        let before = code[..at].trim_end_matches("r#").trim_end();
        let statement = before.rsplit_once(';').map_or(before, |(_, last)| last);
        before.ends_with("fn") || statement.contains("pub use")
    })
}

/// Whether a crate is Rust's own, or by the text of `Cargo.lock` is fetched from elsewhere. Its
/// functions must not be taken for the workspace's own of the same name.
fn is_foreign(name: &str, lock: &str) -> bool {
    let line = format!("name = \"{name}\"");
    let is_named = |package: &&str| package.lines().any(|own| own.replace('-', "_") == line);
    let mut packages = lock.split("[[package]]").filter(is_named).peekable();
    matches!(name, "std" | "core" | "alloc")
        || (packages.peek().is_some() && packages.all(|package| package.contains("\nsource = ")))
}

/// The workspace that holds the folder, or else the crate.
fn root_of(folder: &Path) -> Option<&Path> {
    let manifest = |folder: &Path| std::fs::read_to_string(folder.join("Cargo.toml")).ok();
    let packages = folder.ancestors().filter_map(|it| Some((it, manifest(it)?))).collect_vec();
    let workspace = packages.iter().find(|(_, manifest)| manifest.contains("[workspace"));
    workspace.or(packages.first()).map(|(root, _)| *root)
}

/// Each file's path starts at the name of the root.
fn read_crates(root: &Path) -> Files {
    let mut files = Vec::new();
    walk::for_each_source(root, &mut |file, code| {
        let file = file.strip_prefix(root.parent().unwrap_or(root)).unwrap_or(file);
        files.push((file.to_owned(), code.to_owned()));
    });
    files.sort();
    files
}

/// Like the walk of a crate, it leaves out what Casewise wrote.
fn read_folder(folder: &Path) -> Files {
    let own = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let own = own.filter(|file| file.extension().is_some_and(|it| it == "rs"));
    let read =
        |file: PathBuf| Some((file.file_name()?.into(), std::fs::read_to_string(&file).ok()?));
    own.filter_map(read).filter(|(_, code)| !walk::is_generated(code)).sorted().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOP: &str = r#"
        type Count=u8;
        pub use {new::fee as toll, old::{self, rate}};
        /// fn new(decoy: u8) {}
        impl Order { pub fn new<F: Fn(u8) -> u8>(mut n: Count, by: Map<u8, F>,) -> Option<Order> where F: Copy {} }
        impl Cart { type Item = u8; fn new(n: i64, by: &str) {} fn total(&self, n: u8) {} }
        mod old { pub fn fee(km: u8) -> bool {} fn toll(km: u8) {} pub fn rate(n: i8) {} }
        mod new { pub fn fee(km: i64) -> bool {} fn rate(n: u8) {} }"#;

    fn sources() -> Sources {
        let files = Arc::new(vec![("shop/src/lib.rs".into(), SHOP.into())]);
        Sources { files: files.into(), ..Sources::default() }
    }

    fn types(path: &str) -> Option<String> {
        let path = path.split("::").map(str::to_owned).collect_vec();
        let found = sources().signature(&path, |_| true)?;
        let parameters = found.parameters.iter().map(|(name, ty)| format!("{name}:{ty}")).join(";");
        Some(format!("{parameters}={}", found.result).replace(' ', ""))
    }

    #[test]
    fn the_path_picks_one_function_or_none() {
        assert_eq!(types("shop::Order::new").unwrap(), "n:Count;by:Map<u8,F>=Option<Order>");
        assert_eq!(types("shop::Cart::new").unwrap(), "n:i64;by:&str=");
        assert_eq!(types("shop::old::fee").unwrap(), "km:u8=bool");
        assert_eq!(types("shop::Cart::total").unwrap(), "self:&Self;n:u8=");
        assert_eq!(types("shop::fee"), None);
    }

    #[test]
    fn a_reexport_is_followed_past_namesakes() {
        assert_eq!(types("shop::toll").unwrap(), "km:i64=bool");
        assert_eq!(types("shop::rate").unwrap(), "n:i8=");
    }

    #[test]
    fn a_dependencys_function_is_not_sought() {
        let lock =
            "[[package]]\nname = \"shop\"\n[[package]]\nname = \"fee-kit\"\nsource = \"git\"\n";
        assert!(
            is_foreign("fee_kit", lock) && !is_foreign("shop", lock) && !is_foreign("crate", lock)
        );
        assert_eq!(types("std::old::fee"), None);
    }

    #[test]
    fn an_associated_type_is_no_alias() {
        assert_eq!(sources().alias("Count").unwrap().iter().join(""), "u8");
        assert!(sources().alias("Item").is_none());
    }
}

//! In every crate, the files import each other in one direction only.
//!
//! A file imports the file that defines what it names, whichever re-exports lie between. To declare
//! or re-export a child is not to import it. Tests may use the whole crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, UseTree, Visibility};

const HEADING: &str = "## The library's modules";

/// The segments of a path, such as `["super", "grid", "Cell"]`.
type Segments = Vec<String>;

/// For each file, the others that it imports.
type Graph = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    /// The modules that it declares, with the items of those that are written in place.
    children: Vec<(String, Option<Vec<Item>>)>,
    /// What each `use` brings into scope, by its name there.
    uses: BTreeMap<String, Segments>,
    /// The paths in its code, and in each `use` that is no re-export.
    mentions: Vec<Segments>,
}

impl Module {
    fn add_use(&mut self, mut path: Segments, tree: &UseTree, is_private: bool) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_private);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree, is_private);
                }
                return;
            }
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(name) => (name.ident.to_string(), Some(name.rename.to_string())),
            UseTree::Glob(_) => ("*".to_owned(), None),
        };
        if last != "self" {
            path.push(last);
        }
        if is_private {
            self.mentions.push(path.clone());
        }
        self.uses.insert(rename.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }

    /// A macro's arguments have no grammar, so any names with `::` between them count as a path.
    fn add_paths_among(&mut self, tokens: TokenStream) {
        let mut punctuation = String::new();
        for token in tokens {
            match token {
                TokenTree::Punct(mark) => {
                    punctuation.push(mark.as_char());
                    continue;
                }
                TokenTree::Ident(name) => match self.mentions.last_mut() {
                    Some(path) if punctuation == "::" => path.push(name.to_string()),
                    _ if punctuation == "." => {}
                    _ => self.mentions.push(vec![name.to_string()]),
                },
                TokenTree::Group(group) => self.add_paths_among(group.stream()),
                TokenTree::Literal(_) => {}
            }
            punctuation.clear();
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if !item.attrs.iter().any(is_outside_the_graph) {
            let items = item.content.as_ref().map(|(_, items)| items.clone());
            self.children.push((item.ident.to_string(), items));
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Vec::new(), &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        // What `quote!` holds is code for another crate.
        if !call.path.to_token_stream().to_string().contains("quote") {
            self.add_paths_among(call.tokens.clone());
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// Tests are, and so is support code that `#[path]` brings in, which stands alone.
fn is_outside_the_graph(attribute: &Attribute) -> bool {
    let text = attribute.meta.to_token_stream().to_string().replace(' ', "");
    ["cfg(test)", "cfg(all(test,", "path="].iter().any(|start| text.starts_with(start))
}

/// A crate's modules, by their paths from its root.
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    fn parse(source: &Path) -> Crate {
        let root = first_file(source, ["lib.rs", "main.rs"]);
        let mut all = Crate(BTreeMap::new());
        all.add(source, Vec::new(), &root, &items_in(&source.join(&root)));
        all
    }

    fn add(&mut self, source: &Path, path: Segments, file: &Path, items: &[Item]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        items.iter().for_each(|item| module.visit_item(item));
        for (name, items) in std::mem::take(&mut module.children) {
            let path = [&path[..], &[name]].concat();
            if let Some(items) = items {
                self.add(source, path, file, &items);
                continue;
            }
            let stem = path.join("/");
            let file = first_file(source, [&format!("{stem}.rs"), &format!("{stem}/mod.rs")]);
            self.add(source, path, &file, &items_in(&source.join(&file)));
        }
        self.0.insert(path, module);
    }

    /// The module that defines the item which `path` names in `module`. There is none if it names
    /// a module, a variable or something in another crate.
    fn definer(&self, module: &[String], path: &[String], is_qualified: bool) -> Option<&Module> {
        let (first, rest) = path.split_first()?;
        let child = [module, std::slice::from_ref(first)].concat();
        let used = self.0[module].uses.get(first);
        let next = match first.as_str() {
            "crate" => &[],
            "self" => module,
            "super" => module.split_last()?.1,
            // After `use cover::cover`, the name is the module only where more follows it.
            _ if self.0.contains_key(&child) && (used.is_none() || !rest.is_empty()) => &child,
            _ => {
                return match used {
                    Some(target) if target[0] == *first && !self.0.contains_key(&child) => None,
                    Some(target) if target == path => None,
                    Some(target) => self.definer(module, &[target, rest].concat(), false),
                    None => is_qualified.then(|| &self.0[module]),
                };
            }
        };
        self.definer(next, rest, true)
    }

    fn graph(&self) -> Graph {
        let mut graph = Graph::new();
        for (path, module) in &self.0 {
            let used = module.mentions.iter().filter_map(|it| self.definer(path, it, false));
            let others = used.map(|it| it.file.clone()).filter(|file| *file != module.file);
            graph.entry(module.file.clone()).or_default().extend(others);
        }
        graph
    }
}

fn first_file(folder: &Path, names: [&str; 2]) -> PathBuf {
    let found = names.into_iter().find(|name| folder.join(name).is_file());
    found.unwrap_or_else(|| panic!("{} has none of {names:?}", folder.display())).into()
}

fn items_in(file: &Path) -> Vec<Item> {
    let parsed = syn::parse_file(&fs::read_to_string(file).unwrap());
    parsed.unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

/// Each set of files that all lead to each other.
fn circles(graph: &Graph) -> BTreeSet<Vec<&Path>> {
    let reach: BTreeMap<_, _> = graph.keys().map(|file| (&**file, reached(graph, file))).collect();
    let mut circles = BTreeSet::new();
    for (file, others) in &reach {
        let circle = others.iter().copied().filter(|other| reach[other].contains(file));
        circles.insert(Vec::from_iter(circle));
    }
    circles.remove(&Vec::new());
    circles
}

fn reached<'a>(graph: &'a Graph, start: &Path) -> BTreeSet<&'a Path> {
    let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(&graph[start]));
    while let Some(file) = waiting.pop() {
        if reached.insert(file.as_path()) {
            waiting.extend(&graph[file]);
        }
    }
    reached
}

/// The graph of the top-level modules: `read/table/mod.rs` is a part of `read`.
fn top_level(graph: &Graph) -> Graph {
    let mut modules = Graph::new();
    for (file, used) in graph {
        let others = used.iter().map(|it| top_module(it)).filter(|it| *it != top_module(file));
        modules.entry(top_module(file)).or_default().extend(others);
    }
    modules
}

fn top_module(file: &Path) -> PathBuf {
    Path::new(file.iter().next().unwrap()).with_extension("")
}

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The names in the table's first column, row by row and from left to right.
fn order() -> Vec<PathBuf> {
    let page = fs::read_to_string(workspace().join("ARCHITECTURE.md")).unwrap();
    let section = page.split_once(HEADING).unwrap().1.split("\n## ").next().unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(PathBuf::from).collect()
}

#[test]
fn each_module_of_the_library_imports_only_from_those_before_it_in_the_table() {
    let order = order();
    let mut modules = top_level(&Crate::parse(&workspace().join("spec-core/src")).graph());
    modules.remove(Path::new("lib"));
    for (module, used) in modules {
        let position = order.iter().position(|name| *name == module);
        let before = &order[..position.unwrap_or_else(|| panic!("{module:?} is not in the table"))];
        let later = used.iter().filter(|name| !before.contains(name) && *name != Path::new("lib"));
        assert_eq!(Vec::from_iter(later), Vec::<&PathBuf>::new(), "{module:?} imports these");
    }
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let folders = fs::read_dir(workspace()).unwrap().map(|entry| entry.unwrap().file_name());
    let crates = Vec::from_iter(folders.filter(|it| it.to_string_lossy().starts_with("spec-")));
    assert!(crates.len() > 1);
    let mut found = Vec::new();
    for name in crates {
        let files = Crate::parse(&workspace().join(&name).join("src")).graph();
        for graph in [&files, &top_level(&files)] {
            found.extend(circles(graph).iter().map(|it| format!("{}: {it:?}", name.display())));
        }
    }
    assert!(found.is_empty(), "these import each other:\n{}", found.join("\n"));
}

/// Whether there is a circle in a crate whose root declares `a` and `b`.
fn has_circle(root: &str, a: &str, b: &str) -> bool {
    let source = tempfile::tempdir().unwrap();
    for (name, code) in [("lib.rs", &*format!("mod a; mod b; {root}")), ("a.rs", a), ("b.rs", b)] {
        fs::write(source.path().join(name), code).unwrap();
    }
    !circles(&Crate::parse(source.path()).graph()).is_empty()
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let b = "use crate::a::A;";
    assert!(has_circle("", "use super::{b::{self as other}}; type A = Vec<other::B>;", b));
    assert!(has_circle("pub use b::B as Renamed;", "use super::Renamed;", b));
    assert!(has_circle("", r#"fn f() { println!("{}", super::b::B) }"#, b));
    assert!(has_circle("fn run() { a::f() }", "use super::*;", ""));
    assert!(has_circle("pub use b::b; fn run() { b() }", "use crate::run;", b));
}

#[test]
fn re_exports_tests_and_text_are_no_imports() {
    let b = "use crate::a::A;";
    assert!(!has_circle("pub use a::A; pub struct Root;", "use super::Root;", b));
    assert!(!has_circle("", "#[cfg(test)] mod tests { use crate::b::B; }", b));
    assert!(!has_circle("", "/// See [`crate::b::B`].\nconst A: &str = \"crate::b::B\";", b));
}

//! In every crate, the modules import each other in one direction only.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const HEADING: &str = "## The library's modules";

fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The names in the table's first column, row by row and from left to right.
fn order() -> Vec<String> {
    let page = fs::read_to_string(workspace().join("ARCHITECTURE.md")).unwrap();
    let section = page.split_once(HEADING).unwrap().1.split("\n## ").next().unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix('|')?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The Rust files of a module. Its tests may use the whole crate.
fn sources(path: &Path) -> Vec<PathBuf> {
    match path.extension() {
        _ if stem(path).ends_with("tests") => Vec::new(),
        None if path.is_dir() => children(path).flat_map(|child| sources(&child)).collect(),
        Some(extension) if extension == "rs" => vec![path.to_owned()],
        _ => Vec::new(),
    }
}

fn code(file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    let lines = source.lines().take_while(|line| !line.ends_with("mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// What follows each `crate::`, in a `use` or in any other path: a name, or all those in braces.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| {
        let count = if path.starts_with('{') { usize::MAX } else { 1 };
        words(path.split(';').next().unwrap()).take(count)
    })
}

/// For each top-level module, the others that it uses, also through the root's re-exports.
fn graph(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let (roots, modules): (Vec<_>, Vec<_>) =
        children(source).partition(|path| ["lib", "main"].contains(&stem(path)));
    let root = code(&roots[0]);
    let mut owners: BTreeMap<_, _> = modules.iter().map(|path| (stem(path), stem(path))).collect();
    for export in root.split("use ").skip(1) {
        let names: Vec<_> = words(export.split(';').next().unwrap()).collect();
        if let Some(&owner) = owners.get(names[0]) {
            names.into_iter().for_each(|name| _ = owners.entry(name).or_insert(owner));
        }
    }
    let mut graph = BTreeMap::<_, BTreeSet<_>>::new();
    for module in &modules {
        for code in sources(module).iter().map(|file| code(file)) {
            let used = imports(&code).filter_map(|name| owners.get(name).copied());
            let others = used.filter(|&name| name != stem(module)).map(str::to_owned);
            graph.entry(stem(module).to_owned()).or_default().extend(others);
        }
    }
    graph
}

#[test]
fn each_module_of_the_library_imports_only_from_those_before_it_in_the_table() {
    let order = order();
    let mut graph = graph(&workspace().join("spec-core/src"));
    graph.remove("seeded");
    for (module, used) in graph {
        let position = order.iter().position(|name| *name == module);
        let before = &order[..position.unwrap_or_else(|| panic!("`{module}` is not in the table"))];
        let later: Vec<_> = used.iter().filter(|name| !before.contains(name)).collect();
        assert!(later.is_empty(), "`{module}` imports {later:?}");
    }
}

#[test]
fn no_crate_has_a_circle_of_imports() {
    let crates: Vec<_> = children(workspace()).filter(|it| stem(it).starts_with("spec-")).collect();
    assert!(crates.len() > 1);
    for folder in crates {
        let mut left = graph(&folder.join("src"));
        while let Some(leaf) =
            left.keys().find(|&name| left[name].iter().all(|used| !left.contains_key(used)))
        {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "{} has a circle among {left:#?}", stem(&folder));
    }
}

//! The modules import each other in one direction only: the order of the table in ARCHITECTURE.md.

use std::fs;
use std::path::{Path, PathBuf};

const HEADING: &str = "## The library's modules";

fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The names in the table's first column, row by row and from left to right.
fn order() -> Vec<String> {
    let page = fs::read_to_string(crate_folder().join("../ARCHITECTURE.md")).unwrap();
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

/// What follows each `crate::`, in a `use` or in any other path. A group in braces gives an empty
/// name, so that it cannot hide an import.
fn imports(source: &str) -> Vec<&str> {
    let code = source.lines().take_while(|line| !line.ends_with("mod tests {"));
    let code = code.filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next()).collect()
}

#[test]
fn each_module_imports_only_from_those_before_it() {
    let (order, mut mistakes) = (order(), Vec::new());
    for module in children(&crate_folder().join("src"))
        .filter(|path| !["lib", "seeded"].contains(&stem(path)))
    {
        let files = sources(&module);
        let Some(position) = order.iter().position(|name| name == stem(&module)) else {
            mistakes
                .extend(files.first().map(|_| format!("`{}` is not in the table", stem(&module))));
            continue;
        };
        for file in files {
            for import in imports(&fs::read_to_string(&file).unwrap()) {
                if !order[..=position].iter().any(|name| name == import) {
                    mistakes.push(format!("{} imports `crate::{import}`", file.display()));
                }
            }
        }
    }
    assert!(mistakes.is_empty(), "{}", mistakes.join("\n"));
}

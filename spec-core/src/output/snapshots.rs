//! Finds which cases of a test file the runner has snapshots of.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::file::File;
use crate::emit::listed_cases;
use crate::options::EarlierCase;

/// The cases that the file lists. A file without snapshot tests lists none.
pub(super) fn earlier_cases(file: &File) -> Vec<EarlierCase> {
    let mut cases = listed_cases(&file.read().ok().flatten().unwrap_or_default());
    if !cases.is_empty() {
        let keys = snapshot_keys(&file.name);
        cases.iter_mut().for_each(|case| case.is_recorded = keys.contains(&case.id));
    }
    cases
}

/// The words in the keys of a test file's snapshots.
///
/// Those of `fee.test.ts` are in `fee.test.ts.snap`, and those of `test_fee.py` in `test_fee.ambr`.
/// insta has a file for each, `fee__checks__ID.snap`. The folder's name can be set in each runner.
fn snapshot_keys(tests: &Path) -> HashSet<String> {
    let folder = Path::new(".").join(tests.parent().unwrap_or(Path::new("")));
    let near = entries(&folder).flat_map(|path| entries(&path).chain([path]));
    let stores = [tests.with_added_extension("snap"), tests.with_extension("ambr")];
    let mut keys = HashSet::new();
    for path in near {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if stores.iter().any(|store| store.file_name() == path.file_name()) && path.is_file() {
            let bytes = fs::read(&path).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let is_key = |line: &&str| line.starts_with("exports[") || line.starts_with("# name:");
            let words = text.lines().filter(is_key).flat_map(|line| line.split([' ', '[', ']']));
            keys.extend(words.map(str::to_owned));
        } else if tests.extension().is_some_and(|extension| extension == "rs") {
            let id = name.strip_suffix(".snap").and_then(|stem| stem.rsplit("__").next());
            keys.extend(id.map(str::to_owned));
        }
    }
    keys
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

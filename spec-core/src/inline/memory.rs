//! Remembers the suites of test files, so that their results can be explained with no spec.
//!
//! The files are a cache: the next run of the tests writes them again, and one that cannot be read
//! is passed over.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::reading::Written;
use super::record::{Naming, record};
use crate::error::Error;
use crate::explain::Explanation;
use crate::model::Policies;
use crate::read::hash_in;
use crate::suite::Suite;
use crate::value::{Value, quote};

/// Where the packages and the macro keep them, from a project's folder.
const FOLDERS: [&str; 3] =
    [".pytest_cache/d/casewise", "node_modules/.cache/casewise", "target/casewise"];

/// What the failures of one test function have in common.
pub struct Explained {
    /// The name of its tests, without their ids.
    pub test: String,
    /// The causes.
    pub explanation: Explanation,
}

/// Keeps the suite in a file. A failure costs only a later explanation, so it is not reported.
pub(super) fn remember(file: &Path, written: &Written, suite: &Suite, naming: Naming) {
    let text = record(written, suite, naming);
    if fs::read_to_string(file).ok().as_ref() != Some(&text) {
        let _ = write_whole(file, &text);
    }
}

fn write_whole(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(text.as_bytes())?;
    new.persist(file).map(drop).map_err(|error| error.error)
}

/// The folders of remembered suites in a folder and in those above it.
pub fn remembered_near(folder: &Path) -> Vec<PathBuf> {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let places = folder.ancestors().flat_map(|above| FOLDERS.map(|name| above.join(name)));
    let target = std::env::var_os("CARGO_TARGET_DIR").map(|it| Path::new(&it).join("casewise"));
    places.chain(target).filter(|place| place.is_dir()).collect()
}

/// A remembered suite.
struct Record {
    document: Value,
    /// The inputs, by the part of a test's name that tells them.
    cases: IndexMap<String, Value>,
}

/// Explains each test function that has a failure, from its tests' names and whether they passed.
pub fn explain(folders: &[PathBuf], results: &[(&str, bool)]) -> Result<Vec<Explained>, Error> {
    let mut tests: IndexMap<String, Vec<(&str, bool)>> = IndexMap::new();
    for &(name, has_passed) in results {
        if let Some(id) = id_in(name).or_else(|| name.split_once('[')?.1.strip_suffix(']')) {
            tests.entry(without_id(name, id)).or_default().push((id, has_passed));
        }
    }
    tests.retain(|_, results| results.iter().any(|result| !result.1));
    let failed: Vec<&str> = tests.values().flatten().filter(|it| !it.1).map(|it| it.0).collect();
    let records = records_with(folders, &failed);

    let mut all = Vec::new();
    for (test, mut left) in tests {
        // Two tests of one file may have the same name but for their ids.
        while let Some(record) = best_record(&records, &test, &left) {
            let own: Vec<_> = left.extract_if(.., |it| record.cases.contains_key(it.0)).collect();
            if let Some(mut suite) = record.suite() {
                let own: Vec<_> =
                    own.iter().map(|&(key, has_passed)| (record.id(key), has_passed)).collect();
                let run: HashSet<&str> = own.iter().map(|(id, _)| id.as_str()).collect();
                // A test that takes only valid cases is not missing the others.
                if suite.cases().iter().all(|case| case.is_valid() || !run.contains(case.id())) {
                    suite.cases.retain(|case| case.is_valid());
                }
                all.push(Explained { test: test.clone(), explanation: suite.explain(own)? });
            }
        }
    }
    Ok(all)
}

/// The last word in a test's name that ends as an id does, in `_` and 12 hex digits.
fn id_in(name: &str) -> Option<&str> {
    let mut words = name.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.find(|word| hash_in(word).is_some())
}

/// What the tests of one function share: `test_fee[ID-eu]` gives `test_fee[eu]`, and
/// `fee::valid::ID` gives `fee`.
fn without_id(name: &str, id: &str) -> String {
    let (before, after) = name.rsplit_once(id).unwrap_or((name, ""));
    if before.contains('[') && after.ends_with(']') {
        let joined = [before.trim_end_matches('-'), after.trim_start_matches('-')];
        let is_between = !joined[0].ends_with('[') && joined[1] != "]";
        return joined.join(if is_between { "-" } else { "" }).trim_end_matches("[]").to_owned();
    }
    // The macro has a module for each label.
    let before = before.trim_end_matches("::valid::").trim_end_matches("::invalid::");
    before.trim_end_matches([' ', ':', '>']).to_owned()
}

/// The suites that have one of the ids, from the oldest.
fn records_with(folders: &[PathBuf], ids: &[&str]) -> Vec<Record> {
    let ids: Vec<String> = ids.iter().map(|id| quote(id)).collect();
    let files = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut files: Vec<_> =
        files.map(|it| (it.metadata().and_then(|it| it.modified()).ok(), it.path())).collect();
    files.sort();
    let texts = files.iter().filter_map(|(_, path)| fs::read_to_string(path).ok());
    texts.filter(|text| ids.iter().any(|id| text.contains(id))).filter_map(Record::read).collect()
}

/// The newest of the suites with a failed case that fit the results and the test's name best.
fn best_record<'r>(
    records: &'r [Record],
    test: &str,
    results: &[(&str, bool)],
) -> Option<&'r Record> {
    let results: HashMap<&str, bool> = results.iter().rev().copied().collect();
    let has_failed = |id: &String| results.get(id.as_str()) == Some(&false);
    let fit = |record: &&Record| {
        let run = record.cases.keys().filter(|id| results.contains_key(id.as_str())).count();
        let name = record.document.get("name").and_then(Value::as_str);
        let words = test.split(|c: char| !c.is_alphanumeric() && c != '_');
        (run, words.clone().any(|word| Some(word) == name), Reverse(record.cases.len()))
    };
    records.iter().filter(|record| record.cases.keys().any(has_failed)).max_by_key(fit)
}

impl Record {
    fn read(text: String) -> Option<Record> {
        let record: Value = text.parse().ok()?;
        let cases = record.get("cases")?.entries().iter().cloned().collect();
        Some(Record { document: record.get("spec")?.clone(), cases })
    }

    fn suite(&self) -> Option<Suite> {
        let policies = Policies { is_pairwise_by_default: true, ..Policies::default() };
        let written = Written::read(self.document.clone(), policies).ok()?;
        let cases = self.cases.iter().map(|(key, inputs)| (self.id(key), inputs.clone()));
        written.spec.suite_of(&cases.collect()).ok()
    }

    fn id(&self, key: &str) -> String {
        id_in(key).map_or_else(|| format!("case_{}", self.cases[key].identity()), str::to_owned)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tests_of_one_function_share_a_name() {
        let id = "age_18_0123456789ab";
        for (name, function) in [
            ("test_a.py::test_x[@]", "test_a.py::test_x"),
            ("test_a.py::test_x[@-asyncio]", "test_a.py::test_x[asyncio]"),
            ("test_a.py::test_x[a-@-b]", "test_a.py::test_x[a-b]"),
            ("a.test.ts > register > @ (age: 18)", "a.test.ts > register"),
            ("decodes::valid::@", "decodes"),
            ("decodes::invalid::@", "decodes"),
        ] {
            let name = name.replace('@', id);
            assert_eq!(id_in(&name), Some(id));
            assert_eq!(without_id(&name, id), function);
        }
        assert_eq!(id_in("test_a.py::test_plain[18]"), None);
    }
}

//! Finds the file of a test by its name, since an emitted file says which spec it is from.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// Where the files of a run's tests may be. The default finds none.
#[derive(Debug, Clone, Default)]
pub struct TestFiles {
    /// The folders that the runner's paths may start from, the likeliest first.
    starts: Vec<PathBuf>,
    /// The only folders that may be read, if there is such a limit.
    allowed: Option<Vec<PathBuf>>,
}

impl TestFiles {
    /// Looks at each of these paths, and in the folders above it within its Git repository.
    pub fn near<'a>(paths: impl IntoIterator<Item = &'a Path>) -> TestFiles {
        let mut starts = Vec::new();
        for path in paths.into_iter().filter_map(|path| std::path::absolute(path).ok()) {
            for folder in path.ancestors().filter(|folder| folder.is_dir()) {
                starts.push(folder.to_owned());
                if folder.join(".git").exists() {
                    break;
                }
            }
        }
        TestFiles { starts, allowed: None }
    }

    /// Reads nothing outside these folders.
    pub fn within(self, folders: &[PathBuf]) -> TestFiles {
        TestFiles { allowed: Some(folders.to_vec()), ..self }
    }

    /// The texts of the files that these tests stand in, read as they are asked for.
    pub(crate) fn of<'a>(
        &self,
        tests: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = String> {
        let mut seen = HashSet::new();
        let places = tests.filter_map(|name| Some(name.rsplit_once("::")?.0));
        places.filter(move |place| seen.insert(*place)).filter_map(|place| self.read(place, ""))
    }

    /// The text of the file that has the tests of `place`, such as `tests/test_fee.py` or
    /// `shop::fees`. It must have the case `id`, so that no other file of that name is taken for it.
    pub(crate) fn read(&self, place: &str, id: &str) -> Option<String> {
        let names = file_names(place);
        let paths = self.starts.iter().flat_map(|start| names.iter().map(|name| start.join(name)));
        paths
            .filter(|path| {
                self.allowed.as_ref().is_none_or(|it| casewise::output::confine(path, it).is_ok())
            })
            .filter(|path| path.is_file())
            .find_map(|path| casewise::read::read_text(&path).ok().filter(|text| text.contains(id)))
    }
}

/// pytest and Vitest start a name with the file. nextest starts it with the package, and goes on
/// with the path of the module, as in `shop::fees::legacy` for `tests/fees/legacy.rs`.
fn file_names(place: &str) -> Vec<String> {
    let parts: Vec<&str> = place.split("::").collect();
    // A path from another's results must not lead to another machine.
    if parts.iter().any(|part| part.starts_with(['/', '\\'])) {
        return Vec::new();
    }
    if parts[0].contains('.') {
        return vec![parts[0].to_owned()];
    }
    let mut names = Vec::new();
    for end in (2..=parts.len()).rev() {
        let module = parts[1..end].join("/");
        for folder in ["tests", "src"] {
            for file in [".rs", "/mod.rs", "/main.rs"] {
                names.push(format!("{folder}/{module}{file}"));
                names.push(format!("{}/{folder}/{module}{file}", parts[0]));
            }
        }
    }
    names
}

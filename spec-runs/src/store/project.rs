//! Finds a project's own store.

use std::path::{Path, PathBuf};

use casewise::Error;

const FOLDER: &str = ".casewise";

/// Files at the top of a project. Those of pytest are the ones that decide its rootdir.
const MARKS: &[&str] = &[
    ".git",
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "pytest.ini",
    "pytest.toml",
    "setup.cfg",
    "setup.py",
    "tox.ini",
];

/// The store of the project in this folder.
pub fn default_file(project: &Path) -> PathBuf {
    project.join(FOLDER).join("runs.jsonl")
}

/// Makes the folder of this store ignore itself, if it is Casewise's own. Tests print secrets, and
/// `git add` must not take them.
pub(super) fn hide_from_git(store: &Path) -> Result<(), Error> {
    let Some(folder) = store.parent().filter(|folder| folder.ends_with(FOLDER)) else {
        return Ok(());
    };
    let file = folder.join(".gitignore");
    match file.symlink_metadata() {
        Ok(_) => Ok(()),
        Err(_) => casewise::output::write_text(&file, "# Casewise keeps test results here.\n*\n"),
    }
}

/// The nearest folder, from `start` upwards, that has a store; else the nearest that looks like
/// a project; else `start`. The search never leaves a Git repository.
pub fn find_project(start: &Path) -> &Path {
    let top = start.ancestors().position(|folder| folder.join(".git").exists());
    let folders = || start.ancestors().take(top.map_or(usize::MAX, |top| top + 1));
    folders()
        .find(|folder| default_file(folder).exists())
        .or_else(|| folders().find(|folder| MARKS.iter().any(|mark| folder.join(mark).exists())))
        .unwrap_or(start)
}

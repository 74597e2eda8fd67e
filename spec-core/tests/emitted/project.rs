//! A user's project, in which tools are run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

/// A program that `scripts/test` installs.
pub fn tool(name: &str) -> PathBuf {
    let places = ["node_modules/.bin", ".venv/bin"].map(|bin| repository().join(bin).join(name));
    let found = places.into_iter().find(|place| place.exists());
    found.unwrap_or_else(|| panic!("{name} is not installed: run scripts/test"))
}

pub struct Project {
    pub root: PathBuf,
}

pub struct Run {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// An empty folder. It is left behind, to look at after a failure.
    pub fn new(name: &str) -> Project {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("emitted").join(name);
        let _ = fs::remove_dir_all(&root);
        fs::create_dir_all(&root).unwrap();
        Project { root }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn run(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Run {
        let output = Command::new(program.as_ref())
            .args(arguments)
            .current_dir(&self.root)
            .env("NO_COLOR", "1")
            .env("RUST_BACKTRACE", "0")
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("emitted-target"))
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run {
            is_success: output.status.success(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn succeed(&self, program: impl AsRef<Path>, arguments: &[&str]) -> String {
        let run = self.run(program, arguments);
        assert!(run.is_success, "{arguments:?} failed:\n{}\n{}", run.stdout, run.stderr);
        run.stdout
    }
}

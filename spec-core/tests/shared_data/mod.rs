//! Finds the third-party data that lies beside the repository, in `../shared`.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The folder, or nothing if the test must be skipped. CASEWISE_REQUIRE_DATA=1 makes that a failure.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(name);
    if folder.is_dir() {
        return Some(folder);
    }
    let is_required = std::env::var_os("CASEWISE_REQUIRE_DATA").is_some_and(|flag| flag != "0");
    assert!(!is_required, "../shared/{name} is missing");
    // The test harness would hide `eprintln!`.
    let _ = writeln!(std::io::stderr(), "skipped: ../shared/{name} is missing");
    None
}

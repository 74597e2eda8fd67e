//! The one file of support code that a folder's tests share, and the lines by which they load it.

use super::imports::Imports;
use super::stamp::{self, TESTS_FORMAT};

/// No test file has this name, and pytest does not collect it.
pub(crate) const FILE_NAME: &str = "casewise_web.py";

/// Each uses only those before it.
const MODULES: [(&str, &str); 11] = [
    ("browser", include_str!("../../python/browser.py")),
    ("scripts", SCRIPTS),
    ("tab", include_str!("../../python/tab.py")),
    ("elements", include_str!("../../python/elements.py")),
    ("traffic", include_str!("../../python/traffic.py")),
    ("verdict", include_str!("../../python/verdict.py")),
    ("swap", include_str!("../../python/swap.py")),
    ("form", include_str!("../../python/form.py")),
    ("fresh", include_str!("../../python/fresh.py")),
    ("controls", include_str!("../../python/controls.py")),
    ("steps", include_str!("../../python/steps.py")),
];

/// What scripts.py reads from files.
const SCRIPTS: &str = concat!(
    "\"\"\"The scripts that run in the page.\"\"\"\n",
    "CRAWL_SCRIPT = r'''\n",
    include_str!("../../python/crawl.js"),
    "'''\nFORM_SCRIPT = r'''\n",
    include_str!("../../python/form.js"),
    "'''",
);

/// The support file, with its stamp.
pub(crate) fn render() -> String {
    let mut imports = Imports::without(&MODULES.map(|(name, _)| name));
    let bodies = MODULES.map(|(_, module)| imports.take_from(module)).join("\n\n\n");
    let code = format!(
        "#
# The support code of the web tests in this folder. Commit it with them.
# `casewise web write` keeps it up to date.
# fmt: off
# isort: skip_file
{imports}
# The web formats of the test files that this code serves.
FORMATS = [2, {TESTS_FORMAT}]


{bodies}
"
    );
    stamp::add("#", TESTS_FORMAT, &code)
}

/// The start of a test file, which makes the support code its `web`.
///
/// An `import` would not find the file in pytest's importlib mode, and in the default mode it
/// would give the tests of all folders the file of the first.
pub(super) fn loader() -> String {
    format!(
        r#"from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import pytest

# The support code is loaded by its path, which works in any folder and import mode.
SUPPORT = Path(__file__).with_name("{FILE_NAME}")
web = module_from_spec(spec_from_file_location(SUPPORT.stem, SUPPORT))
if SUPPORT.is_file():
    web.__loader__.exec_module(web)
if {TESTS_FORMAT} not in getattr(web, "FORMATS", []):
    pytest.fail(f"{{SUPPORT}} is missing, or is not for web format {TESTS_FORMAT}: "
                "bring it along with this file, or run `casewise web write` again", pytrace=False)
"#
    )
}

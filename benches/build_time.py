"""Times the cold debug build of a crate whose one test uses the macro, beside one that uses rstest.

The downloads are not timed.
"""

import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from measure import ROOT

MACRO = """
#[casewise_macros::spec_tests("spec.json")]
fn registration(age: i64) -> bool {
    (18..=120).contains(&age)
}
"""
RSTEST = """
#[rstest::rstest]
fn registration(#[values(18, 19, 120)] age: i64) {
    assert!((18..=120).contains(&age));
}
"""
SPEC = (
    '{"name": "Age", "columns": [{"name": "age", "values": {"min": 18, "max": 120}}]}'
)


def build(dependency: list[str], test: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def cargo(*arguments: str) -> str:
            command = [shutil.which("cargo") or "cargo", "--quiet", *arguments]
            return subprocess.check_output(command, cwd=folder, text=True)

        cargo("init", "--lib", "--name", "subject", "--vcs", "none")
        cargo("add", "--dev", *dependency)
        cargo("fetch")
        (folder / "spec.json").write_text(SPEC)
        (folder / "src/lib.rs").write_text(f"#[cfg(test)]{test}")
        lines = cargo("tree", "--prefix=none", "--no-dedupe").splitlines()
        before, start = processor_time(), time.perf_counter()
        cargo("test", "--no-run", "--target-dir", "target")
        seconds, busy = time.perf_counter() - start, processor_time() - before
        return f"| {lines[1].split(' (')[0]} | {len(set(lines)) - 1} | {seconds:.0f} | {busy:.0f} |"


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    print("| Dependency | Crates | Seconds | CPU seconds |\n|---|---|---|---|")
    print(build(["casewise-macros", "--path", str(ROOT / "spec-macros")], MACRO))
    print(build(["rstest"], RSTEST))

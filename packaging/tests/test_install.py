"""Installs each package of dist/ outside the checkout, and finds a bug with it.

The tests that install from a git URL take the last commit, not the working tree.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "dist"
GIT_URL = ROOT.as_uri()
SCRIPTS = "Scripts" if os.name == "nt" else "bin"

SPEC = {
    "name": "Admit",
    "columns": [{"name": "age", "values": {"min": 18, "max": 120}}],
}

# Each subject refuses 18, which the spec allows.
PYTHON = """
def admit(age: int) -> int:
    if not 18 < age <= 120:
        raise ValueError(age)
    return age
"""
PYTHON_CASES = """
import casewise as cw
import pytest
from admit import admit

AGES: cw.Column = cw.integers(18, 120)

@cw.cases(age=AGES, member=bool, where=lambda age: age != 69, rejects=ValueError)
def test_admit(age: int, member: bool, case: cw.Case) -> None:
    assert admit(age) == case.inputs["age"]

@cw.cases("ages.json")
def test_outcome(case: cw.Case) -> None:
    case.check(case.inputs["age"])

@pytest.mark.pairwise
@pytest.mark.parametrize("a", [0, 1])
@pytest.mark.parametrize("b", [0, 1])
@pytest.mark.parametrize("c", [0, 1])
def test_thinned(a: int, b: int, c: int) -> None:
    assert a + b + c < 4
"""
PYTHON_MISUSE = """
import casewise as cw
cw.integers("1")
cw.integer(1)
"""
TYPESCRIPT = """
export function admit({ age }: { age: number }) {
  if (age <= 18 || age > 120) throw new RangeError(String(age));
  return age;
}
"""
RUST = """
#[cfg(test)]
#[casewise_macros::spec_tests("admit.json")]
fn admit(age: i64) -> bool {
    18 < age && age <= 120
}
"""
LIBRARY = """
fn main() -> Result<(), casewise::Error> {
    let suite = casewise::Spec::from_path("admit.json")?.generate(&Default::default())?;
    println!("{}", suite.summary());
    Ok(())
}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("CASEWISE", "PYTHONPATH", "VIRTUAL_ENV"):
        monkeypatch.delenv(name, raising=False)
    Path("admit.json").write_text(json.dumps(SPEC))


def run(program, *arguments, code=0):
    command = [shutil.which(program) or program, *arguments]
    # On Windows, Python writes to a pipe in the system's code page.
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def assert_blames_18(*casewise, results=()):
    report = json.loads(run(*casewise, "explain", "admit.json", *results, "--json"))
    assert [cause["inputs"] for cause in report["causes"]] == [{"age": 18}]


def use_with_pip(*requirement):
    run(sys.executable, "-m", "venv", "venv")
    scripts = Path("venv", SCRIPTS).resolve()
    run(scripts / "python", "-m", "pip", "install", "pytest")
    run(scripts / "python", "-m", "pip", "install", *requirement)
    Path("admit.py").write_text(PYTHON)
    run(scripts / "casewise", "generate", "admit.json", "-o", "test_admit.py")
    assert "1 failed, 6 passed" in run(scripts / "pytest", "--mcp", code=1)
    assert_blames_18(scripts / "casewise")


def test_the_wheel_has_the_binary_and_the_plugin():
    use_with_pip("--no-index", "--find-links", DIST, "casewise")


def test_the_wheel_has_the_typed_python_package():
    run(sys.executable, "-m", "venv", "venv")
    scripts = Path("venv", SCRIPTS).resolve()
    install = [scripts / "python", "-m", "pip", "install"]
    run(*install, "pytest")
    run(*install, "--no-index", "--find-links", DIST, "casewise")
    Path("admit.py").write_text(PYTHON)
    Path("ages.json").write_text(json.dumps({**SPEC, "outcomes": [{"formula": "age"}]}))
    Path("test_admit.py").write_text(PYTHON_CASES)
    report = run(scripts / "pytest", "--mcp", "--strict-markers", code=1)
    assert "2 failed, 17 passed" in report and "left out 4 tests" in report
    assert "failures have age = 18" in report
    assert "failures have age = 18" in run(scripts / "casewise", "explain")

    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", install[0]]
    run(*mypy, "test_admit.py")
    Path("misuse.py").write_text(PYTHON_MISUSE)
    assert "Found 2 errors" in run(*mypy, "misuse.py", code=1)


def test_uvx_runs_the_wheel():
    uvx = [sys.executable, "-m", "uv", "tool", "run", "--no-cache", "--no-index"]
    table = run(
        *uvx, "--find-links", DIST, "casewise", "generate", "admit.json", "-f", "csv"
    )
    assert "age 121 is above the maximum 120" in table


def test_pip_installs_from_a_git_url(monkeypatch):
    monkeypatch.setenv("MATURIN_PEP517_ARGS", "--profile dev")
    use_with_pip(f"git+{GIT_URL}")


def test_the_npm_package_writes_tests_and_serves_mcp():
    (tarball,) = DIST.glob("casewise-*.tgz")
    version = json.loads((ROOT / "package.json").read_text())["devDependencies"][
        "vitest"
    ]
    Path("package.json").write_text('{"type": "module"}')
    run("npm", "install", "--no-audit", "--no-fund", tarball, f"vitest@{version}")
    npx = [shutil.which("npx"), "--no", "--"]
    Path("admit.ts").write_text(TYPESCRIPT)
    run(*npx, "casewise", "generate", "admit.json", "-o", "admit.test.ts")
    run(*npx, "vitest", "run", "--reporter=junit", "--outputFile=junit.xml", code=1)
    assert_blames_18(*npx, "casewise", results=["junit.xml"])
    run(*npx, "casewise", "generate", "missing.json", code=2)
    # The binary is an MCP client too, so it can check itself.
    launcher = ["node", "node_modules/casewise/launch.js"]
    check = run(*launcher, "server", "check", "--json", "--", *npx, "casewise", "mcp")
    assert "generate-test-code" in json.loads(check)["capabilities"]["tools"]["names"]


def test_cargo_adds_the_macro_and_the_library_from_a_git_url():
    run("cargo", "init", "--name", "gate", "--vcs", "none")
    Path("src/main.rs").write_text("fn main() {}\n" + RUST)
    run("cargo", "add", "--dev", "casewise-macros", "--git", GIT_URL)
    assert "6 passed; 1 failed" in run("cargo", "test", code=101)
    built = {
        line.split()[0] for line in run("cargo", "tree", "--prefix=none").splitlines()
    }
    assert "casewise" in built and not built & {"tokio", "rmcp", "clap"}

    Path("src/main.rs").write_text(LIBRARY)
    run("cargo", "add", "casewise", "--git", GIT_URL)
    assert run("cargo", "run").startswith("Admit: 7 cases")


def test_cargo_installs_the_binary_from_the_crates():
    patches = []
    for crate in DIST.glob("*.crate"):
        with tarfile.open(crate) as archive:
            archive.extractall("crates", filter="data")
        folder = Path("crates", crate.stem).resolve()
        name = crate.stem.rpartition("-")[0]
        patches += ["--config", f"patch.crates-io.{name}.path='{folder}'"]
    (cli,) = Path("crates").glob("casewise-cli-*")
    run(
        "cargo",
        "install",
        "--locked",
        "--debug",
        "--root",
        ".",
        "--path",
        cli,
        *patches,
    )
    Path("admit.py").write_text(PYTHON)
    run("bin/casewise", "generate", "admit.json", "-o", "test_admit.py")
    run(sys.executable, "-m", "pytest", "test_admit.py", "--junitxml=junit.xml", code=1)
    assert_blames_18("bin/casewise", results=["junit.xml"])

"""Installs the npm package of dist/ outside the checkout, and uses `cases()` from it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VERSIONS = json.loads((ROOT / "package.json").read_text())["devDependencies"]

IMPORT = 'import { cases, dates, integers, values } from "casewise";'
REQUIRE = 'const { cases, integers } = require("casewise");'
PRINT = "console.log(cases({ age: integers(18, 120) }).map(([, { age }]) => age).sort((a, b) => a - b).join());"
TYPED = """
const role = values(["admin", "user"], { invalid: [null] });
for (const [, inputs] of cases({ age: integers(18, 120), role, start: dates() })) {
  const typed: { age: number; role: "admin" | "user"; start: Date } = inputs;
  // @ts-expect-error: the types are not `any`.
  const wrong: string = typed.age > 0 ? inputs.age : "";
}
for (const [, inputs] of cases({ role }, { invalid: true })) {
  // @ts-expect-error: an invalid case may have null.
  const valid: string = inputs.role;
}
"""


def run(folder, program, *arguments, code=0):
    environment = {k: v for k, v in os.environ.items() if k != "CASEWISE"}
    done = subprocess.run(
        [shutil.which(program), *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def npx(folder, *arguments, code=0):
    return run(folder, "npx", "--no", "--", *arguments, code=code)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The example project, with the package and the compiler."""
    folder = tmp_path_factory.mktemp("npm") / "project"
    unwanted = shutil.ignore_patterns("node_modules")
    shutil.copytree(ROOT / "examples/typescript", folder, ignore=unwanted)
    (tarball,) = (ROOT / "dist").glob("casewise-*.tgz")
    tools = [f"{name}@{VERSIONS[name]}" for name in ("typescript", "vitest", "zod")]
    run(folder, "npm", "install", "--no-audit", "--no-fund", tarball, *tools)
    return folder


@pytest.mark.parametrize(("file", "start"), [("a.mjs", IMPORT), ("a.cjs", REQUIRE)])
def test_the_library_loads_and_finds_its_binary(project, file, start):
    (project / file).write_text(start + PRINT)
    assert run(project, "node", file).strip() == "18,19,69,119,120"


@pytest.mark.parametrize(
    ("file", "module", "resolution"),
    [
        ("a.mts", "node16", "node16"),
        ("a.cts", "node16", "node16"),
        ("a.ts", "esnext", "bundler"),
    ],
)
def test_the_types_hold_without_those_of_node(project, file, module, resolution):
    (project / file).write_text(IMPORT + TYPED)
    options = {"module": module, "moduleResolution": resolution, "types": []}
    config = {"compilerOptions": options | {"target": "es2020"}, "files": [file]}
    (project / "check.json").write_text(json.dumps(config))
    npx(project, "tsc", "--project", "check.json", "--strict", "--noEmit")


def test_the_examples_pass_and_explain_finds_a_planted_bug(project):
    npx(project, "tsc")
    npx(project, "vitest", "run")

    subject = project / "src/days.ts"
    subject.write_text(subject.read_text().replace("<= 366", "<= 365"))
    report = ["--reporter=junit", "--outputFile=junit.xml"]
    npx(project, "vitest", "run", "days", *report, code=1)
    npx(project, "casewise", "runs", "import", "junit.xml")
    assert 'day = "2024-12-31"' in npx(project, "casewise", "explain")

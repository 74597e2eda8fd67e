"""Mutates a TypeScript subject. One run serves every suite: the report names the killers."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from subjects import HERE, WORK, Mutant, Subject, Suite, run, write

TOOL = WORK / "tools" / "node"


def install() -> Path:
    lock, installed = HERE / "package-lock.json", TOOL / ".installed"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        write(TOOL / "package.json", (HERE / "package.json").read_text())
        shutil.copy(lock, TOOL)
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", folder=TOOL)
        shutil.copy(lock, installed)
    return TOOL / "node_modules"


def mutate(subject: Subject, suites: list[Suite], folder: Path) -> list[Mutant]:
    source = (subject.folder / subject.source).read_text()
    write(folder / subject.source, source)
    write(folder / "package.json", json.dumps({"type": "module"}))
    (folder / "node_modules").symlink_to(install())
    # One file for all the suites, because Vitest starts a worker for each file.
    imports = ['import { describe } from "vitest";']
    for suite in suites:
        write(folder / f"src/{suite.name}.ts", suite.code)
        load = f'async () => {{ await import("./{suite.name}.js"); }}'
        imports.append(f'describe("{suite.name}", {load});')
    write(folder / "src/suites.test.ts", "\n".join(imports))
    settings = {
        "testRunner": "vitest",
        "mutate": [subject.source],
        "reporters": ["json"],
        "disableBail": True,
        "concurrency": 1,
        "timeoutMS": 60_000,
    }
    write(folder / "stryker.config.json", json.dumps(settings))
    run(folder / "node_modules/.bin/stryker", "run", folder=folder)

    report = json.loads((folder / "reports/mutation/mutation.json").read_text())
    files = report["testFiles"].values()
    names = {test["id"]: test["name"] for file in files for test in file["tests"]}
    mutants = []
    for mutant in report["files"][subject.source]["mutants"]:
        code = mutated_lines(source, mutant)
        if mutant["status"] not in ("Killed", "Survived", "NoCoverage"):
            sys.exit(f"{subject.name}: `{code}` ended as {mutant['status']}")
        failed = [names[test] for test in mutant.get("killedBy", [])]
        killers = (
            suite.name
            for suite in suites
            if any(test.startswith(suite.name) and suite.has(test) for test in failed)
        )
        mutants.append(Mutant(code, frozenset(killers)))
    return mutants


def mutated_lines(source: str, mutant: dict[str, Any]) -> str:
    lines = source.splitlines()
    start, end = mutant["location"]["start"], mutant["location"]["end"]
    before = lines[start["line"] - 1][: start["column"] - 1]
    after = lines[end["line"] - 1][end["column"] - 1 :]
    return " ".join(f"{before}{mutant['replacement']}{after}".split())

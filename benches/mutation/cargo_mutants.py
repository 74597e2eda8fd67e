"""Mutates a Rust subject. One run serves every suite: each log names the failed tests."""

import json
import re
import sys
from pathlib import Path

from subjects import WORK, Mutant, Subject, Suite, added_lines, run, write

VERSION = "27.1.0"
TOOL = WORK / "tools" / "cargo"
MISSED, TIMED_OUT = 2, 3

MANIFEST = """\
[workspace]

[package]
name = "casewise-example"
edition = "2024"

[lib]
test = false
doctest = false

[profile.dev]
debug = false
"""


def install() -> Path:
    """Unoptimised, the tool builds much sooner, and it only waits for rustc anyway."""
    program = TOOL / "bin" / "cargo-mutants"
    if not program.exists() or VERSION not in run(program, "mutants", "--version"):
        package = f"cargo-mutants@{VERSION}"
        run("cargo", "install", package, "--locked", "--debug", "--root", TOOL)
    return program


def mutate(subject: Subject, suites: list[Suite], folder: Path) -> list[Mutant]:
    write(folder / "Cargo.toml", MANIFEST)
    write(folder / "src/lib.rs", f"pub mod {Path(subject.source).stem};\n")
    write(folder / subject.source, (subject.folder / subject.source).read_text())
    modules = "".join(f"mod {suite.name};\n" for suite in suites)
    write(folder / "tests/suites/main.rs", modules)
    for suite in suites:
        write(folder / f"tests/suites/{suite.name}.rs", suite.code)
    run(
        *(install(), "mutants", "--in-place", "--no-shuffle", "--cap-lints=true"),
        folder=folder,
        variables={"RUST_BACKTRACE": "0", "CARGO_TARGET_DIR": str(folder / "target")},
        allowed=(0, MISSED, TIMED_OUT),
    )

    output = folder / "mutants.out"
    mutants = []
    for outcome in json.loads((output / "outcomes.json").read_text())["outcomes"]:
        if outcome["scenario"] == "Baseline" or outcome["summary"] == "Unviable":
            continue
        diff = (output / outcome["diff_path"]).read_text()
        code = added_lines(diff.replace("/* ~ changed by cargo-mutants ~ */", ""))
        if outcome["summary"] == "Timeout":
            sys.exit(f"{subject.name}: the tests timed out on `{code}`")
        log = (output / outcome["log_path"]).read_text()
        failed = re.findall(r"(?m)^test (\w+)::(\S+) \.\.\. FAILED", log)
        killers = (
            suite.name
            for suite in suites
            if any(module == suite.name and suite.has(test) for module, test in failed)
        )
        mutants.append(Mutant(code, frozenset(killers)))
    return mutants

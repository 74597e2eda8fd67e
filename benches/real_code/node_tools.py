"""JavaScript: Stryker makes the mutants, and fast-check is the peer."""

import json
import shutil
from pathlib import Path

from catalog import Build, Subject
from workspace import HERE, WORK, Json, cached, digest, install_stryker, run, write

PEER, EXAMPLES = "fast-check", 100
PEER_PINS = ["fast-check@4.11.1"]
PEER_SCRIPT = HERE / "node/draw.mjs"


def install(pins: list[str], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    write(folder / "package.json", "{}")
    run(
        "npm",
        "install",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        *pins,
        folder=folder,
    )


def build(subject: Subject) -> Build:
    script = HERE / "node/instrument.mjs"
    key = digest(subject.source, script, HERE.parent / "mutation/package-lock.json")
    folder = WORK / "node" / key
    package = folder / "node_modules" / subject.package

    def instrument() -> dict[str, str]:
        install([f"{subject.package}@{subject.version}"], folder)
        # Stryker's ids start again in each call, so a subject has one file.
        [(file, functions)] = subject.functions.items()
        output = run(
            "node", script, install_stryker(), file, *functions, folder=package
        )
        diffs: dict[str, str] = json.loads(output)
        return diffs

    diffs = cached("node", key, instrument)
    driver = HERE / "node/driver.mjs"
    command = ["node", str(driver), str(package / subject.entry), str(subject.adapter)]
    return Build(command, diffs, digest(key, driver, subject.adapter))


def draw(domain: Json, seed: int, count: int) -> list[Json]:
    key = digest(PEER_PINS)
    folder = WORK / "node" / key
    cached("node", key, lambda: install(PEER_PINS, folder))
    output = run(
        "node", PEER_SCRIPT, json.dumps(domain), str(seed), str(count), folder=folder
    )
    examples: list[Json] = json.loads(output)
    return examples

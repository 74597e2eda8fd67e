"""Python: mutmut makes the mutants, and Hypothesis is the peer."""

import json
import shutil
from pathlib import Path

from catalog import Build, Subject
from workspace import HERE, WORK, Json, cached, digest, install_mutmut, run, write

PEER, EXAMPLES = "Hypothesis", 100
PEER_PINS = ["hypothesis==6.179.0", "sortedcontainers==2.4.0"]
PEER_SCRIPT = HERE / "python/draw.py"


def install(pins: list[str], folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    run(
        install_mutmut() / "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "--target",
        folder,
        *pins,
    )


def module_of(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def build(subject: Subject) -> Build:
    python, script = install_mutmut() / "python", HERE / "python/instrument.py"
    key = digest(subject.source, script, HERE.parent / "mutation/requirements.txt")
    folder = WORK / "python" / key

    def instrument() -> dict[str, str]:
        install([f"{subject.package}=={subject.version}", *subject.needs], folder)
        write(folder / "setup.cfg", "[mutmut]\nsource_paths=.\n")
        diffs: dict[str, str] = {}
        for file, functions in subject.functions.items():
            found = json.loads(run(python, script, file, *functions, folder=folder))
            diffs |= {f"{module_of(file)}.{name}": diff for name, diff in found.items()}
        return diffs

    diffs = cached("python", key, instrument)
    driver = HERE / "python/driver.py"
    command = [python, driver, folder, module_of(subject.entry), subject.adapter]
    return Build(list(map(str, command)), diffs, digest(key, driver, subject.adapter))


def draw(domain: Json, seed: int, count: int) -> list[Json]:
    key = digest(PEER_PINS)
    # Hypothesis takes constants from any module that is not in a folder of this name.
    folder = WORK / "python" / key / "site-packages"
    cached("python", key, lambda: install(PEER_PINS, folder))
    output = run(
        *(
            install_mutmut() / "python",
            PEER_SCRIPT,
            json.dumps(domain),
            str(seed),
            str(count),
        ),
        folder=folder.parent,
        variables={"PYTHONPATH": str(folder)},
    )
    return [json.loads(line) for line in output.splitlines()]

"""Rust: cargo-mutants makes the mutants, and proptest is the peer."""

import json
import shutil
import sys
from collections.abc import Iterator
from datetime import date
from os import environ
from pathlib import Path

from catalog import Build, Subject
from rust_switches import mutant_at, with_switches
from workspace import (
    HERE,
    WORK,
    Json,
    cached,
    digest,
    install_cargo_mutants,
    run,
    write,
)

PEER, EXAMPLES = "proptest", 256
PEER_PINS = [
    'proptest = { version = "=1.12.0", default-features = false, features = ["std"] }'
]
PEER_SCRIPT = HERE / "rust/draw.rs"

RUST = WORK / "rust"
DRIVER = HERE / "rust/driver.rs"
SERDE_JSON = 'serde_json = "=1.0.158"'
# Otherwise the profile of `cargo test`, so an overflow panics.
PROFILE = """
[workspace]

[profile.dev]
debug = false
incremental = false
package = { driver.opt-level = 1, serde_json.opt-level = 1 }
"""


def write_package(
    folder: Path, name: str, source: Path, dependencies: list[str]
) -> None:
    """A library if the source is the driver, and otherwise a program that may use it."""
    file, rest = ("lib.rs", "") if source == DRIVER else ("main.rs", PROFILE)
    head = f'[package]\nname = "{name}"\nedition = "2024"\n\n[dependencies]'
    texts = {
        "Cargo.toml": "\n".join([head, *dependencies, rest]),
        f"src/{file}": source.read_text(),
    }
    for path, text in texts.items():
        # Cargo goes by the time of the last write.
        if not (folder / path).exists() or (folder / path).read_text() != text:
            write(folder / path, text)


def compile_errors(folder: Path) -> list[Json]:
    """Builds a program into RUST/debug, if there are none."""
    output = run(
        *(environ.get("CARGO", "cargo"), "build", "--message-format=json"),
        folder=folder,
        variables={"CARGO_TARGET_DIR": str(RUST), "RUSTFLAGS": "--cap-lints=allow"},
        allowed=(0, 101),
    )
    events = [json.loads(line) for line in output.splitlines()]
    messages = [event["message"] for event in events if "message" in event]
    errors = [each for each in messages if each["level"] == "error"]
    if not errors and not (events and events[-1].get("success")):
        sys.exit(f"cargo build failed in {folder}")
    return errors


def download(subject: Subject, folder: Path) -> None:
    """Leaves a copy of the published crate in folder/crate."""
    pin = f'{subject.package} = "={subject.version}"'
    write_package(folder / "download", "download", subject.adapter, [pin])
    metadata = json.loads(
        run("cargo", "metadata", "--format-version=1", folder=folder / "download")
    )
    manifest = next(
        Path(each["manifest_path"])
        for each in metadata["packages"]
        if each["name"] == subject.package
    )
    shutil.copytree(manifest.parent, folder / "crate")
    write(folder / "crate/Cargo.toml", f"{manifest.read_text()}\n[workspace]\n")


def list_mutants(subject: Subject, crate: Path) -> dict[str, Json]:
    output = run(
        install_cargo_mutants(),
        "mutants",
        "--list",
        "--json",
        folder=crate,
        variables={"CARGO": "cargo"},
    )
    listed = [each for each in json.loads(output) if each["function"]]
    chosen = []
    for file, functions in subject.functions.items():
        for function in functions:
            found = [
                each
                for each in listed
                if (each["file"], each["function"]["function_name"]) == (file, function)
            ]
            if not found:
                sys.exit(f"{subject.package}: {file} has no mutants in {function}")
            chosen += found
    return {str(number): mutant for number, mutant in enumerate(chosen, start=1)}


def blamed_mutants(error: Json) -> Iterator[str]:
    for span in error["spans"]:
        is_primary = span["is_primary"]
        while span["expansion"]:
            span = span["expansion"]["span"]
        path = Path(span["file_name"])
        if (
            is_primary
            and path.is_absolute()
            and (number := mutant_at(path.read_text(), span["line_start"]))
        ):
            yield number


def compile_mutants(subject: Subject, folder: Path, name: str) -> dict[str, str]:
    """Builds the subject's driver, leaving out the mutants that do not compile."""
    shutil.rmtree(folder, ignore_errors=True)
    download(subject, folder)
    crate, driver = folder / "crate", RUST / "driver"
    mutants = list_mutants(subject, crate)
    originals = {file: (crate / file).read_text() for file in subject.functions}
    with (crate / "Cargo.toml").open("a") as manifest:
        manifest.write(f'\n[dependencies.driver]\npath = "{driver}"\n')
    write_package(driver, "driver", DRIVER, [SERDE_JSON])
    dependencies = [f'driver.path = "{driver}"', f'{subject.package}.path = "{crate}"']
    write_package(folder / "program", name, subject.adapter, dependencies)
    while True:
        for file, code in originals.items():
            own = {
                number: each for number, each in mutants.items() if each["file"] == file
            }
            write(crate / file, with_switches(code, own))
        errors = compile_errors(folder / "program")
        if not errors:
            return {number: diff_of(mutant) for number, mutant in mutants.items()}
        unviable = {number for error in errors for number in blamed_mutants(error)}
        if not unviable:
            sys.exit("".join(error["rendered"] for error in errors))
        mutants = {
            number: each for number, each in mutants.items() if number not in unviable
        }


def diff_of(mutant: Json) -> str:
    lines = (
        mutant["diff"]
        .replace(" /* ~ changed by cargo-mutants ~ */", "")
        .splitlines()[2:]
    )
    return "\n".join(
        [mutant["name"], *(line for line in lines if line.startswith(("-", "+")))]
    )


def build(subject: Subject) -> Build:
    tool = HERE.parent / "mutation/cargo_mutants.py"
    key = digest(
        subject.source, subject.adapter, DRIVER, HERE / "rust_switches.py", tool
    )
    name = f"subject-{key}"
    diffs = cached("rust", key, lambda: compile_mutants(subject, RUST / key, name))
    return Build([str(RUST / "debug" / name)], diffs, key)


def compile_peer(name: str) -> None:
    write_package(RUST / name, name, PEER_SCRIPT, [*PEER_PINS, SERDE_JSON])
    if errors := compile_errors(RUST / name):
        sys.exit("".join(error["rendered"] for error in errors))


def dates_as_days(node: Json) -> Json:
    if node.get("kind") != "date":
        return node
    return node | {
        end: date.fromisoformat(node[end]).toordinal() for end in ("min", "max")
    }


def day_as_date(node: Json) -> Json | str:
    return str(date.fromordinal(node["$day"])) if "$day" in node else node


def draw(domain: Json, seed: int, count: int) -> list[Json]:
    name = f"draw-{digest(PEER_PINS, PEER_SCRIPT)}"
    cached("rust", name, lambda: compile_peer(name))
    in_days = json.loads(json.dumps(domain), object_hook=dates_as_days)
    output = run(RUST / "debug" / name, json.dumps(in_days), str(seed), str(count))
    # Not `splitlines`, which also splits at characters that may stand in a JSON string.
    return [
        json.loads(line, object_hook=day_as_date) for line in output.split("\n")[:-1]
    ]

"""Times cold builds of HEAD beside those of an earlier commit, and the binaries that they give.

The binary is built by `cargo install`. The macro is built for a crate with one test, beside rstest.
Downloads are not timed. Only what is committed counts.
"""

import argparse
import json
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from measure import BENCHMARKS, ROOT
from speed_specs import comparisons, uniform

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
SPEC = {"name": "Age", "columns": [{"name": "age", "values": {"min": 18, "max": 120}}]}
RUNS = 5


def cargo(folder: Path, *arguments: str | Path) -> str:
    command = [shutil.which("cargo") or "cargo", "--quiet", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True)


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_build(name: str, folder: Path, *arguments: str | Path) -> None:
    cargo(folder, "fetch")
    before, start = processor_time(), time.perf_counter()
    cargo(folder, *arguments, "--target-dir", "target")
    seconds, busy = time.perf_counter() - start, processor_time() - before
    print(f"| {name} | {seconds:.0f} | {busy:.0f} |", flush=True)


def build_test(name: str, dependency: list[str], test: str) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        cargo(folder, "init", "--lib", "--name", "subject", "--vcs", "none")
        cargo(folder, "add", "--dev", *dependency)
        (folder / "spec.json").write_text(json.dumps(SPEC))
        (folder / "src/lib.rs").write_text(f"#[cfg(test)]{test}")
        time_build(name, folder, "test", "--no-run")


def build_macros(base: str, head: str) -> None:
    macro = ["casewise-macros", "--git", ROOT.as_uri(), "--rev"]
    build_test("rstest", ["rstest"], RSTEST)
    build_test(f"The macro at {base}", [*macro, base], MACRO)
    build_test("The macro", [*macro, head], MACRO)
    light = [*macro, head, "--no-default-features"]
    build_test("The macro without default features", light, MACRO)


def install(name: str, commit: str, folder: Path) -> Path:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=folder, check=True)
    place: list[str | Path] = ["--path", "spec-cli", "--root", folder]
    time_build(name, folder, "install", "--locked", *place)
    return folder / "bin" / "casewise"


def workloads(folder: Path) -> dict[str, list[str | Path]]:
    made = {"20 columns of 10": uniform(20, 10), "50 comparisons": comparisons()}
    all_: dict[str, list[str | Path]] = {}
    for name, spec in made.items():
        (folder / f"{name}.json").write_text(json.dumps(spec))
        all_[name] = [folder / f"{name}.json"]
    all_["GCC"] = [BENCHMARKS / "pict" / "gcc.txt"]
    all_["Bugzilla, strength 3"] = [BENCHMARKS / "pict/bugzilla.txt", "--strength=3"]
    all_["income-tax.json"] = [ROOT / "examples" / "income-tax.json"]
    pets = BENCHMARKS.parent / "real-files/openapi/petstore.yaml"
    all_["Petstore, in YAML"] = [pets, "--operation=addPet"]
    return all_


def time_generation(binaries: list[Path], arguments: list[str | Path]) -> list[float]:
    """The median time of each binary. They take turns, so that both meet the same noise."""
    times: list[list[float]] = [[] for _ in binaries]
    for _ in range(RUNS):
        for binary, own in zip(binaries, times, strict=True):
            start = time.perf_counter()
            command: list[str | Path] = [binary, "generate", "--format=csv", *arguments]
            subprocess.run(command, capture_output=True, check=True)
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def build_binaries(base: str, head: str, folder: Path) -> None:
    old = install(f"The binary at {base}", base, folder / "base")
    new = install("The binary", head, folder / "head")
    print(f"\n| Generation | ms at {base} | ms | Ratio |\n|---|---|---|---|")
    for name, arguments in workloads(folder).items():
        before, after = time_generation([old, new], arguments)
        cells = f"{before * 1000:.1f} | {after * 1000:.1f} | {after / before:.2f}"
        print(f"| {name} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="817df62", help="the earlier commit")
    parser.add_argument("--only", choices=["macro", "binary"])
    parser.add_argument("--keep", type=Path, help="a new folder for the binaries")
    arguments = parser.parse_args()
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True)
    print("| Cold build | Seconds | CPU seconds |\n|---|---|---|")
    if arguments.only != "binary":
        build_macros(arguments.base, head.strip())
    if arguments.only != "macro":
        with tempfile.TemporaryDirectory() as temporary:
            folder = arguments.keep or Path(temporary)
            build_binaries(arguments.base, head.strip(), folder.absolute())


if __name__ == "__main__":
    main()

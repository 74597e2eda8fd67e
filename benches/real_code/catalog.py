"""The subjects. Each is a folder with a subject.toml, a spec.json and an adapter."""

import sys
import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from workspace import HERE

DRAW_SEED = 1


@dataclass(frozen=True)
class Subject:
    folder: Path
    name: str
    language: str
    kind: str
    package: str
    version: str
    licence: str
    # The functions to mutate, by their file in the package. The adapter is given the first file.
    functions: dict[str, list[str]]
    # Pins of the Python packages that this one imports.
    needs: list[str] = field(default_factory=list)

    @property
    def spec(self) -> Path:
        return self.folder / "spec.json"

    @property
    def adapter(self) -> Path:
        return next(self.folder.glob("adapter.*"))

    @property
    def entry(self) -> str:
        return next(iter(self.functions))

    @property
    def held_back(self) -> bool:
        return self.folder.parent.name == "held_back"

    @property
    def source(self) -> list[object]:
        """All that the subject's mutants depend on, apart from the tool."""
        return [self.package, self.version, self.needs, self.functions]


@dataclass(frozen=True)
class Build:
    """A subject with all its mutants in it."""

    # Starts the driver.
    command: list[str]
    # Each mutant's diff, by the id that switches it on.
    diffs: dict[str, str]
    # Changes whenever a result could.
    key: str


def read_subjects() -> list[Subject]:
    paths = sorted(HERE.glob("subjects/*/*/subject.toml"))
    subjects = [
        Subject(path.parent, **tomllib.loads(path.read_text())) for path in paths
    ]
    if {each.name for each in subjects if each.held_back} != draw_held_back(subjects):
        sys.exit("subjects/held_back does not hold the subjects that the seed draws")
    return subjects


def draw_held_back(subjects: list[Subject]) -> set[str]:
    """The first random third that has every kind, and is spread evenly over the languages."""
    random = Random(DRAW_SEED)
    ordered = sorted(subjects, key=lambda subject: subject.name)
    kinds = {subject.kind for subject in subjects}
    while True:
        drawn = random.sample(ordered, len(subjects) // 3)
        counts = Counter(subject.language for subject in drawn).values()
        is_even = len(counts) == 3 and max(counts) - min(counts) <= 1
        if is_even and {subject.kind for subject in drawn} == kinds:
            return {subject.name for subject in drawn}

"""Where the benchmark keeps its work, and what it shares with benches/mutation."""

import hashlib
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

sys.path.append(str(Path(__file__).resolve().parent.parent / "mutation"))

from cargo_mutants import install as install_cargo_mutants
from python_mutmut import install as install_mutmut
from stryker import install as install_stryker
from subjects import ROOT, run, write

__all__ = ["install_cargo_mutants", "install_mutmut", "install_stryker", "run", "write"]

HERE = Path(__file__).resolve().parent
WORK = (ROOT / "target" / "real_code").resolve()

Json = dict[str, Any]
T = TypeVar("T")


def digest(*parts: object) -> str:
    """A hash of JSON values, in which a path stands for the file's text."""
    text = json.dumps(parts, default=Path.read_text)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def cached(kind: str, key: str, compute: Callable[[], T]) -> T:
    """The JSON value that `compute` gave for this key, now or in an earlier run."""
    path = WORK / kind / f"{key}.json"
    if not path.exists():
        partial = path.with_suffix(".partial")
        write(partial, json.dumps(compute()))
        partial.replace(path)
    value: T = json.loads(path.read_text())
    return value

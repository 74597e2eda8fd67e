"""What the decorator knows of the pytest run that imports it."""

from __future__ import annotations

import hashlib
from pathlib import Path

import pytest

MARK = "casewise"
"""On each test that `@cases` makes."""

configs: list[pytest.Config] = []
"""Those that have the plugin. A test that runs pytest in its own process adds a second."""


def memory_folder(config: pytest.Config) -> Path | None:
    """Where the engine keeps suites, to explain their failures."""
    cache: pytest.Cache | None = getattr(config, "cache", None)
    try:
        return cache.mkdir("casewise") if cache else None
    except OSError:
        return None


def memory_of(test: str) -> Path | None:
    folder = memory_folder(configs[-1]) if configs else None
    key = hashlib.sha256(test.encode(errors="replace")).hexdigest()[:24]
    return folder / f"{key}.json" if folder else None

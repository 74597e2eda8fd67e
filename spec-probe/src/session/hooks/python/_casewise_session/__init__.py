"""Hooks each HTTP client as the server imports it, and imports none itself."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from . import for_aiohttp, for_http_client, for_httpx, guard, link

# What a package manager fetches to start the server is not the server's own traffic.
LAUNCHER = r"(pip[\d.]*|pipx|pipenv|poetry|pdm|hatch|conda)(\.exe)?"

PATCHES: dict[str, Callable[[Any], None]] = {
    "aiohttp": for_aiohttp.patch,
    "http.client": for_http_client.patch,
    "httpx": for_httpx.patch,
    "httpx2": for_httpx.patch,
    "ssl": guard.patch_ssl,
    "uvloop": guard.patch_uvloop,
}


class PatchingLoader:
    """Runs a module with its own loader, and then patches it."""

    def __init__(self, loader: Any, patch: Callable[[Any], None]) -> None:
        self._loader = loader
        self._patch = patch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        self._patch(module)


class Finder:
    """Lets the other finders find a module, and wraps the loader of those that need a patch."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in PATCHES:
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = (
                finder.find_spec(name, path, target)
                if hasattr(finder, "find_spec")
                else None
            )
            if spec is not None and spec.loader is not None:
                loader: Any = PatchingLoader(spec.loader, PATCHES[name])
                spec.loader = loader
                return spec
        return None


def install() -> None:
    if re.fullmatch(LAUNCHER, os.path.basename(sys.argv[0] if sys.argv else "")):
        return
    guard.install()
    for name, patch in PATCHES.items():
        if name in sys.modules:
            patch(sys.modules[name])
    sys.meta_path.insert(0, Finder())
    with open(os.path.join(link.FOLDER, "loaded"), "w"):
        pass

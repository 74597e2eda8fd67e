"""Fails a test whose coroutine never ran. Python would only warn, and the test would pass."""

from __future__ import annotations

import inspect
import sys
import warnings
from typing import Any

import pytest

from casewise._words import fail

__tracebackhide__ = True

_NEVER_AWAITED = "coroutine .* was never awaited"


class Unawaited:
    """Watches for the coroutines that the test's own file makes and drops."""

    def __init__(self, item: pytest.Function) -> None:
        code = getattr(inspect.unwrap(item.function), "__code__", None)
        self._file = code.co_filename if code else None
        self._dropped: list[str] = []

    def __enter__(self) -> None:
        self._hook = sys.unraisablehook
        self._depth = sys.get_coroutine_origin_tracking_depth()
        # As an error, the warning reaches the hook. The user's own filters come first.
        warnings.filterwarnings("error", _NEVER_AWAITED, RuntimeWarning, append=True)
        sys.set_coroutine_origin_tracking_depth(max(self._depth, 1))
        sys.unraisablehook = self._note

    def _note(self, unraisable: Any) -> None:
        origin = getattr(unraisable.object, "cr_origin", None)
        if origin and origin[0][0] == self._file:
            name = unraisable.object.__qualname__
            self._dropped.append(f"{name}() on line {origin[0][1]} was never awaited")
        else:
            self._hook(unraisable)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        sys.unraisablehook = self._hook
        sys.set_coroutine_origin_tracking_depth(self._depth)
        # Before version 8.4, pytest skips an async test that no plugin runs.
        if isinstance(error, pytest.skip.Exception) and "no async plugin" in str(error):
            fail("an async test needs pytest-asyncio or anyio")
        if self._dropped and error is None:
            fail(f"{self._dropped[0]}, so none of its code ran")

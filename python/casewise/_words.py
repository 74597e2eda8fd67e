"""Parts of messages."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import NoReturn

import pytest

__tracebackhide__ = True


def did_you_mean(word: object, known: Iterable[str], cutoff: float = 0.6) -> str:
    near = difflib.get_close_matches(str(word), list(known), 1, cutoff)
    return f". Did you mean {near[0]!r}?" if near else ""


def fail(message: str) -> NoReturn:
    """With no traceback. One frame stays in sight, or pytest would say that all are hidden."""
    __tracebackhide__ = False
    pytest.fail(message, pytrace=False)


class About:
    """Puts the name of a column or an option before the message of a mistake."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, (TypeError, ValueError)) and len(error.args) == 1:
            error.args = (f"{self._name}: {error}",)

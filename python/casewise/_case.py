"""One case, as a test sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from casewise._outcomes import assert_outcome

__tracebackhide__ = True


@dataclass(frozen=True)
class Case:
    """What a test's parameter `case` holds."""

    id: str
    """The same for the same inputs, in every run and every language."""
    reason: str = field(repr=False)
    """Why these values were chosen."""
    valid: bool
    """False if the subject must reject the inputs."""
    inputs: dict[str, Any] = field(repr=False)
    """The very objects that the test's other parameters hold. An absent column is left out."""
    _outcome: Mapping[str, Any] = field(repr=False, compare=False)

    @property
    def has_outcome(self) -> bool:
        """Whether the spec says what this case returns."""
        return "returns" in self._outcome

    def check(self, result: object) -> None:
        """Asserts that `result` is the outcome that the spec gives this case."""
        if not self.valid:
            raise AssertionError(f"must be rejected, but returned {result!r}")
        if not self.has_outcome:
            raise AssertionError(
                "there is nothing to check: no outcome of a spec has this case"
            )
        assert_outcome(result, self._outcome)

"""One case, as a test sees it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from casewise._outcomes import assert_outcome

__tracebackhide__ = True

# The outcomes that state no result, and what a test compares with in their place.
_ORACLES = {"snapshot": "snapshot", "reference": "reference(**case.inputs)"}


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
        """Whether the spec has an outcome for this case, a snapshot or a reference among them."""
        return any(key in self._outcome for key in ("returns", *_ORACLES))

    def check(self, result: object) -> None:
        """Asserts that `result` is the outcome that the spec gives this case."""
        if not self.valid:
            raise AssertionError(f"must be rejected, but returned {result!r}")
        if not self.has_outcome:
            raise AssertionError(
                "there is nothing to check: no outcome of a spec has this case"
            )
        if "returns" not in self._outcome:
            oracle = next(key for key in _ORACLES if key in self._outcome)
            raise AssertionError(
                f"the outcome is a {oracle}, which `check` does not have: "
                f"write `assert result == {_ORACLES[oracle]}`"
            )
        assert_outcome(result, self._outcome)

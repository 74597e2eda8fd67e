"""Judges how a subject rejected an invalid case."""

import dis
import re
from typing import Any

from .calls import Mismatch, Outcome


def assert_rejected(outcome: Outcome) -> None:
    if outcome.ok:
        raise Mismatch(f"must be rejected, but returned {outcome.value!r}")


def assert_raised(outcome: Outcome, kind: type[BaseException]) -> None:
    if not isinstance(outcome.error, kind):
        raise Mismatch(f"must raise {kind.__name__}, but raised {outcome.error!r}", outcome.error)


def assert_no_crash(outcome: Outcome) -> None:
    if is_crash(outcome.error):
        hint = "If that is how it rejects, name the class as `error` in the spec's `targets`."
        raise Mismatch(f"must be rejected, but crashed with {outcome.error!r}. {hint}", outcome.error)


def assert_error_text(outcome: Outcome, case: dict) -> None:
    if "error" in case and case["error"] not in str(outcome.error):
        raise Mismatch(f"must be rejected with {case['error']!r}, but got {outcome.error!r}", outcome.error)


def is_refused_by_signature(outcome: Outcome, case: dict) -> bool:
    """Whether Python refused the call for the argument that the case lacks or adds."""
    if not isinstance(outcome.error, TypeError):
        return False
    if "adds" in case:
        return f"unexpected keyword argument {case['adds']!r}" in str(outcome.error)
    is_missing = "missing" in str(outcome.error) and origin(outcome.error) is None
    return "lacks" in case and is_missing


def is_crash(error: BaseException) -> bool:
    """A rejection is raised on purpose. `math.sqrt(-1)` and `max([])` only give way."""
    bugs = (TypeError, AttributeError, NameError, LookupError, ZeroDivisionError, NotImplementedError)
    breakdowns = (ImportError, SyntaxError, RecursionError, MemoryError, SystemExit)
    if type(error).__module__ not in ("builtins", "decimal", "statistics"):
        return False
    if type(error).__name__ == "ExceptionGroup":
        return any(map(is_crash, getattr(error, "exceptions", ())))
    if isinstance(error, bugs + breakdowns):
        return True
    place = origin(error)
    # A compiled subject has no statements to look at.
    if place is None or place.tb_lasti <= 0:
        return False
    if dis.opname[place.tb_frame.f_code.co_code[place.tb_lasti]] == "RAISE_VARARGS":
        return place.tb_frame.f_globals.get("__name__") in ("random", "statistics")
    # A conversion such as int(text) or date(y, m, d) is a check that the subject borrows.
    parsers = "invalid literal|could not convert|ConversionSyntax|isoformat|hexadecimal|codec can't"
    calendars = r"(year|month|day|hour|minute|second)\b.* (must be in|out of range)"
    return not re.search(f"{parsers}|{calendars}", str(error))


def origin(error: BaseException) -> Any:
    """The traceback's last entry, unless no Python code of the subject had started."""
    entry = error.__traceback__
    caller = entry and entry.tb_frame.f_code.co_filename
    while entry and entry.tb_next:
        entry = entry.tb_next
    return entry if entry and entry.tb_frame.f_code.co_filename != caller else None

"""Calls a subject, and says whether it accepted its inputs."""

import asyncio
import dataclasses
import inspect
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple


class Outcome(NamedTuple):
    ok: bool
    value: Any = None
    error: Any = None
    # Only with wholes.
    whole: Any = None


class Mismatch(AssertionError):
    """What the subject did wrong, and then any error that it gave."""


class Reported:
    """Gives a row as a case, and names the spec and all the inputs in any failure."""

    def __init__(self, spec: str, name: str, reason: str, inputs: dict, more: Any = ()) -> None:
        self.case = dict(more, id=name, reason=reason, inputs=inputs)
        # Written out now, because the subject may change its arguments.
        shown = ", ".join(f"{key!r}: {value!r:.5000}" for key, value in inputs.items())
        self.title, self.details = f"{reason} [{name}]", f"spec: {spec}\ninputs: {{{shown}}}"

    def __enter__(self) -> dict:
        return self.case

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        __tracebackhide__ = True
        if not isinstance(error, (Exception, SystemExit)):
            return
        problem, *errors = error.args if isinstance(error, Mismatch) else (f"crashed with {error!r}", error)
        cause = next((each for each in errors if isinstance(each, BaseException)), None)
        raise AssertionError(f"{self.title} {problem}\n{self.details}") from cause


def by_exception(call: Callable[[], Any]) -> Outcome:
    """For a subject that rejects by raising."""
    try:
        return Outcome(True, finished(call()))
    except (Exception, SystemExit) as error:  # noqa: BLE001
        return Outcome(False, error=error)


def by_false(call: Callable[[], Any]) -> Outcome:
    """For a subject that rejects by returning False."""
    result = required_result(call)
    return Outcome(result is not False, result, result)


def by_none(call: Callable[[], Any]) -> Outcome:
    """For a subject that rejects by returning None."""
    result = finished(call())
    return Outcome(result is not None, result)


def by_field(name: str, call: Callable[[], Any]) -> Outcome:
    """For a subject whose result has its error in a field, and may have its value in another."""
    result = required_result(call)
    rest = fields_of(result) or {}
    error = rest.pop(name, getattr(result, name, None))
    return Outcome(not error, rest.get("data", rest.get("value", rest)), error, result)


def by_adapter(call: Callable[[], Any]) -> Outcome:
    """For an adapter, which says itself what the subject did."""
    result = finished(call())
    said = fields_of(result) or {}
    if not isinstance(said.get("ok"), bool):
        raise Mismatch(f"needs ok, and maybe value or error, from the adapter, but got {result!r}")
    return Outcome(said["ok"], said.get("value"), said.get("error"))


def required_result(call: Callable[[], Any]) -> Any:
    result = finished(call())
    if result is None:
        raise Mismatch("gave None, which is no answer")
    return result


def finished(result: Any) -> Any:
    """A coroutine or a generator has run none of its code when it is returned."""
    if inspect.isawaitable(result) or inspect.isasyncgen(result):
        return asyncio.run(awaited(result))
    if inspect.isgenerator(result):
        return list(itertools.islice(result, 100_000))
    # NumPy's False is not Python's.
    is_scalar = type(result).__module__ == "numpy" and getattr(result, "ndim", 1) == 0
    return result.item() if is_scalar else result


async def awaited(result: Any) -> Any:
    if inspect.isawaitable(result):
        return await result
    items = []
    async for item in result:
        items.append(item)
        if len(items) == 100_000:
            break
    return items


def fields_of(value: Any) -> "dict[Any, Any] | None":
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    names = [name for name in (*getattr(value, "__dict__", ()), *slots) if name[:1] != "_"]
    found = {name: getattr(value, name) for name in names if hasattr(value, name)}
    return found if found or hasattr(value, "__dict__") else None


def assert_accepted(outcome: Outcome) -> None:
    if not outcome.ok:
        raise Mismatch(f"must be accepted, but got {outcome.error!r}", outcome.error)


def assert_affirmed(outcome: Outcome, case: dict) -> None:
    """`name and name.isalpha()` gives "", which is not False but no yes either."""
    value = outcome.value
    is_empty = isinstance(value, (int, float, str)) and not value
    if (is_empty or isinstance(value, Exception)) and "returns" not in case:
        raise Mismatch(f"gave {value!r}, which is no answer unless an outcome expects it")

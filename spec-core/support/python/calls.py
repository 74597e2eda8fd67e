"""Calls a subject, and says whether it accepted its inputs."""

import asyncio
import dataclasses
import inspect
import itertools
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Case = dict[str, Any]


class Outcome(NamedTuple):
    """What the subject did. `whole` is a result that has `value` as one of its fields."""

    ok: bool
    value: Any = None
    error: Any = None
    whole: Any = None


class Mismatch(AssertionError):
    """The subject did not do what the case asks."""


class Report:
    """Names the case and all its inputs in any failure of the `with` block."""

    def __init__(self, spec: str, case: Case) -> None:
        self.title = f"{case['reason']} [{case['id']}]"
        # Written out now, because the subject may change its arguments.
        inputs = (
            f"{name!r}: {value!r:.5000}" for name, value in case["inputs"].items()
        )
        self.details = f"spec: {spec}\ninputs: {{{', '.join(inputs)}}}"

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        __tracebackhide__ = True
        if isinstance(error, Mismatch):
            message = f"{self.title} {error}\n{self.details}"
            raise AssertionError(message) from error.__cause__  # noqa: TRY004
        if isinstance(error, (Exception, SystemExit)):
            message = f"{self.title} crashed with {error!r}\n{self.details}"
            raise AssertionError(message) from error  # noqa: TRY004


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
    """For a subject whose result has its error in a field."""
    result = required_result(call)
    rest = fields_of(result) or {}
    error = rest.pop(name, getattr(result, name, None))
    return Outcome(not error, rest.get("data", rest.get("value", rest)), error, result)


def by_adapter(call: Callable[[], Any]) -> Outcome:
    """For an adapter, which says itself what the subject did."""
    result = finished(call())
    said = fields_of(result) or {}
    if not isinstance(said.get("ok"), bool):
        raise Mismatch(
            f"needs ok, and maybe value or error, from the adapter, but got {result!r}"
        )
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
    slots = [
        name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())
    ]
    names = [
        name for name in (*getattr(value, "__dict__", ()), *slots) if name[:1] != "_"
    ]
    found = {name: getattr(value, name) for name in names if hasattr(value, name)}
    return found if found or hasattr(value, "__dict__") else None


def mismatch(problem: str, outcome: Outcome) -> Mismatch:
    """The subject's exception becomes the cause, so that pytest shows where it arose."""
    failure = Mismatch(problem)
    if isinstance(outcome.error, BaseException):
        failure.__cause__ = outcome.error
    return failure


def assert_accepted(outcome: Outcome) -> None:
    if not outcome.ok:
        raise mismatch(f"must be accepted, but got {outcome.error!r}", outcome)


def assert_affirmed(outcome: Outcome, case: Case) -> None:
    """`name and name.isalpha()` gives "", which is not False but no yes either."""
    value = outcome.value
    is_empty = isinstance(value, (int, float, str)) and not value
    if (is_empty or isinstance(value, Exception)) and "returns" not in case:
        raise Mismatch(
            f"gave {value!r}, which is no answer unless an outcome expects it"
        )

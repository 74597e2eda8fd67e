"""Judges a call whose result no spec states: by the runner's snapshot, or by a reference."""

import copy
import enum
import functools
import itertools
import math
import numbers
import re
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from .calls import Mismatch, Outcome
from .rejections import is_crash, origin


class Observation(NamedTuple):
    outcome: Outcome
    # The rest is plain data.
    inputs: Any
    result: Any
    changed: dict


def observed(inputs: dict, attempt: Callable[[dict], Outcome]) -> Observation:
    """Makes the call with a copy of the inputs, and notes those that it changes."""
    given = copy.deepcopy(inputs)
    before = as_data(given)
    outcome = attempt(given)
    result = as_data(outcome.value if outcome.ok else outcome.error)
    after = as_data(given)
    keys = (key for key in {**before, **after} if repr(before.get(key)) != repr(after.get(key)))
    return Observation(outcome, before, result, {key: after.get(key) for key in keys})


def properly_called(observe: Callable[..., Observation], function: Any, case: dict, rows: list) -> Any:
    """A mistake in the call must not pass for what the function does."""
    seen = observe(function, case)
    error, name = seen.outcome.error, getattr(function, "__name__", "the function")
    hint = "Check the columns' names, and `arguments` in the spec's `targets`."
    is_refused = isinstance(error, TypeError) and "argument" in str(error)
    if is_refused and (origin(error) is None or f"{name}() " in str(error)):
        raise Mismatch(f"cannot call {name}: {error}. {hint}", error)
    if isinstance(error, ImportError):
        raise Mismatch(f"cannot call {name}: {error}", error)
    others = ({"inputs": getattr(row, "values", [row])[0][2]} for row in rows)
    if has_crashed(seen) and all(has_crashed(observe(function, other)) for other in others):
        raise Mismatch(f"crashed with {error!r}, and {name} crashes in every other case too. {hint}", error)
    return seen


def has_crashed(seen: Observation) -> bool:
    return isinstance(seen.outcome.error, BaseException) and is_crash(seen.outcome.error)


def assert_snapshot(seen: Observation, snapshot: Any) -> None:
    record = {"inputs": seen.inputs, "returned" if seen.outcome.ok else "raised": seen.result}
    if snapshot == ({**record, "inputs changed to": seen.changed} if seen.changed else record):
        return
    command = "`pytest --snapshot-update`"
    if snapshot.executions[0].recalled_data is None:
        raise Mismatch(f"has no snapshot yet. It {deed(seen)}. Record with {command}, and review.")
    problem = f"differs from its snapshot: it {deed(seen)}. If that is meant, run {command}."
    raise Mismatch("\n".join([problem, *snapshot.get_assert_diff()]), seen.outcome.error)


def assert_distinct(function: Any, other: Any) -> None:
    if function == other:
        raise Mismatch("checks nothing, since the reference is the subject itself")


def assert_agrees(seen: Observation, wanted: Observation, case: dict, by: Any = None, kind: Any = ()) -> None:
    """Any two rejections agree, but a crash only with its own class.

    `by` finds a rejection in a result, and `kind` is the class that the spec calls one.
    """
    both = (seen.outcome, wanted.outcome)
    if seen.outcome.ok and wanted.outcome.ok:
        are_rejections = by and not any(by(lambda each=each: each.value).ok for each in both)
        is_alike = are_rejections or is_same_data(seen.result, wanted.result, case)
    else:
        crashes = [has_crashed(each) and not isinstance(each.outcome.error, kind) for each in (seen, wanted)]
        is_one_class = len({type(each.error).__name__ for each in both}) == 1
        is_alike = not any(each.ok for each in both) and (is_one_class or not any(crashes))
    if not (is_alike and is_same_data(seen.changed, wanted.changed, case)):
        problem = f"must agree with the reference, which {deed(wanted)}, but {deed(seen)}"
        raise Mismatch(problem, seen.outcome.error)


def deed(seen: Observation) -> str:
    ending = f"returned {seen.result!r:.5000}" if seen.outcome.ok else f"raised {seen.outcome.error!r}"
    return f"{ending} and changed its inputs to {seen.changed!r:.5000}" if seen.changed else ending


def is_same_data(own: Any, other: Any, case: dict) -> bool:
    """Two implementations may differ in their classes, and in which private fields those have."""
    if isinstance(own, (list, tuple)) and isinstance(other, (list, tuple)):
        return len(own) == len(other) and all(is_same_data(it, other[at], case) for at, it in enumerate(own))
    if isinstance(own, dict) and isinstance(other, dict):
        keys = {*own, *other} - {"__class__", "__order__"} | ({"__order__"} & {*own} & {*other})
        if own.keys() != other.keys() and "__class__" in own and "__class__" in other:
            keys = {key for key in keys if key[:1] != "_"} or keys
        if not keys:
            return own == other
        return all(key in own and key in other and is_same_data(own[key], other[key], case) for key in keys)
    if all(isinstance(each, numbers.Number) and not isinstance(each, bool) for each in (own, other)):
        return is_close(own, other, case)
    return type(own) is type(other) and own == other


def is_close(own: Any, other: Any, case: dict) -> bool:
    """Floats may differ by their rounding errors, unless both are whole. NaN equals NaN."""
    if isinstance(own, complex) or isinstance(other, complex):
        return is_close(own.real, other.real, case) and is_close(own.imag, other.imag, case)
    inexact = [each for each in (own, other) if not isinstance(each, numbers.Rational)]
    if not all(map(math.isfinite, inexact)):
        return own == other or sum(map(math.isnan, inexact)) == 2
    first, second = Fraction(str(own)), Fraction(str(other))
    distance, size = abs(first - second), max(abs(first), abs(second))
    if "tolerance" in case:
        absolute, relative = (Fraction(str(each)) for each in case["tolerance"])
        return distance <= absolute + relative * size
    are_whole = first.denominator == second.denominator == 1 and size < 2**53
    if are_whole or all(isinstance(each, Decimal) for each in inexact):
        return distance == 0
    floor = Fraction(0 if first and second else 1, 10**12)
    return distance <= max(min(size, Fraction(1000)) / 10**9, size / 10**14, floor)


def as_data(value: Any, around: tuple = ()) -> Any:
    """Plain data that is the same in every run: no address, and no set in the order of its hashes."""
    if any(value is each for each in around):
        return "<circular>"
    inner = functools.partial(as_data, around=(*around, value))
    name = type(value).__name__
    if isinstance(value, enum.Enum):
        return f"<{name}.{value.name or value.value}>"
    if isinstance(value, str):
        # A snapshot's file keeps only one kind of line end.
        text = str.__str__(value)
        return text if text.replace("\n", "").isprintable() else {"__class__": "str", "repr": ascii(text)}
    if isinstance(value, int) and value.bit_length() > 10_000:
        return f"<{value:#x}>"
    if value is None or isinstance(value, (numbers.Number, bytes)):
        return value
    if isinstance(value, BaseException):
        return {"__class__": name, **inner(state_of(value)), "message": inner(without_addresses(str(value)))}
    if isinstance(value, re.Match):
        return {"__class__": name, "span": value.span(), "groups": inner([value[0], *value.groups()])}
    if isinstance(value, Mapping):
        keys = [key if type(key) in (str, int) else f"<{inner(key)!r}>" for key in value]
        order = {"__order__": keys} if isinstance(value, OrderedDict) else {}
        return {**order, **{keys[at]: inner(item) for at, item in enumerate(value.values())}}
    if isinstance(value, (set, frozenset)):
        return {"__class__": name, "members": sorted(map(inner, value), key=repr)}
    if isinstance(value, tuple):
        return tuple(map(inner, value))
    if isinstance(value, (list, deque, Iterator)):
        return list(map(inner, itertools.islice(value, 100_000)))
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        return inner(value.tolist())
    state = state_of(value)
    if type(value).__repr__ is not object.__repr__ and (callable(value) or all(k[0] == "_" for k in state)):
        return inner(without_addresses(f"<{value!r}>"))
    return {"__class__": name, **{key: inner(item) for key, item in state.items()}}


def without_addresses(text: str) -> str:
    return re.sub(r" at 0x[0-9a-fA-F]{6,}(?=>)", "", text)


def state_of(value: Any) -> dict:
    slots = [name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())]
    names = [name for name in (*getattr(value, "__dict__", ()), *slots) if not name.endswith("__")]
    return {name: getattr(value, name) for name in names if hasattr(value, name)}

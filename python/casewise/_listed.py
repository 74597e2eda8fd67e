"""A column that lists its values, which may be any objects."""

from __future__ import annotations

import copy
import copyreg
import enum
import inspect
import reprlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from casewise._columns import Column, Description, Setting
from casewise._json import identity
from casewise._tokens import Nameless, spell, token_of

__tracebackhide__ = True

_JSON_TYPES = (type(None), bool, int, str, list, dict)
_IMMUTABLE = (type(None), bool, int, float, str, bytes, Decimal)


@dataclass(frozen=True)
class Labelled:
    label: str
    value: Any
    is_copied: bool


class Listed(Column):
    def __init__(self, valid: Iterable[Any], invalid: Iterable[Any] = ()) -> None:
        self.valid, self.invalid = _in_order(valid), _in_order(invalid)
        if not self.valid:
            raise ValueError("there are no values, so there would be no tests")
        listed = [*self.valid, *self.invalid]
        self._tokens = _distinct_tokens(listed)
        self._values: dict[Hashable, Any] = dict(
            zip(map(identity, self._tokens), listed)
        )
        for value in listed:
            _check_copy(value)

    def _form(self, setting: Setting) -> Description:
        count = len(self.valid)
        form = {"valid": self._tokens[:count]}
        if self.invalid:
            form["invalid"] = self._tokens[count:]
        if synonyms := self._synonyms():
            form["synonyms"] = synonyms
        return {"values": form}

    def _synonyms(self) -> list[list[Any]]:
        """An expression may name an enum's member by its value, unless that is ambiguous."""
        pairs = [
            [token, token_of(member.value)]
            for token, member in zip(self._tokens, self._values.values())
            if isinstance(member, enum.Enum)
            and isinstance(member.value, (str, int, float))
        ]
        uses = Counter([*self._values, *(identity(value) for _, value in pairs)])
        return [pair for pair in pairs if uses[identity(pair[1])] == 1]

    def _build(self, token: Any) -> Any:
        return _fresh(self._values[identity(token)])

    def _token(self, value: Any) -> Any:
        for token, listed in zip(self._tokens, self._values.values()):
            if listed is value or (
                isinstance(listed, Labelled) and listed.value is value
            ):
                return token
        for token in (_spelt(value), _named(value)):
            if identity(token) in self._values:
                return token
        raise ValueError(f"{reprlib.repr(value)} is not among the column's values")


def _in_order(values: Iterable[Any]) -> list[Any]:
    if isinstance(values, (str, bytes, Mapping)) or not isinstance(values, Iterable):
        raise TypeError(f"expected a list of values, but got {reprlib.repr(values)}")
    if isinstance(values, (set, frozenset)):
        # A set has another order in each process.
        return sorted(values, key=lambda value: str(_named(value)) + _spelt(value))
    listed = list(values)
    for value in listed:
        if isinstance(value, Column):
            raise TypeError("a list holds values, not columns: use lists() for a list")
        if type(value).__name__ == "ParameterSet":
            raise TypeError(
                "pytest.param is for parametrize: name a value with labelled(), "
                "and leave cases out with where="
            )
    return listed


def _distinct_tokens(values: list[Any]) -> list[Any]:
    """Of values that share a token, as 1 and 1.0 do, all but the JSON one are spelt out."""
    tokens = [_named(value) for value in values]
    uses = Counter(map(identity, tokens))
    for at, value in enumerate(values):
        if uses[identity(tokens[at])] > 1 and type(value) not in _JSON_TYPES:
            tokens[at] = _spelt(value)
    seen = set()
    for token, value in zip(map(identity, tokens), values):
        if token in seen:
            shown = value.label if isinstance(value, Labelled) else value
            raise ValueError(
                f"{reprlib.repr(shown)} is listed twice, or looks like another value: "
                "leave it out, or name it with labelled()"
            )
        seen.add(token)
    return tokens


def _named(value: Any) -> Any:
    try:
        return value.label if isinstance(value, Labelled) else token_of(value)
    except Nameless:
        raise TypeError(
            f"{value!r:.200} has no name or fields that a test's id could use: "
            'list it as labelled("a name", value)'
        ) from None


def _spelt(value: Any) -> str:
    try:
        return value.label if isinstance(value, Labelled) else spell(value)
    except Nameless:
        return ""


def _check_copy(value: Any) -> None:
    try:
        _fresh(value)
    except Exception as error:  # noqa: BLE001 - a class may refuse in any way
        shown = value.value if isinstance(value, Labelled) else value
        raise TypeError(
            f"each test gets its own copy of a value, but {shown!r:.200} cannot be copied "
            f'({error}): to share it, list it as labelled("a name", value, copy=False)'
        ) from None


def _fresh(value: Any) -> Any:
    if isinstance(value, Labelled):
        return _fresh(value.value) if value.is_copied else value.value
    if type(value) in _IMMUTABLE:
        return value
    return copy.deepcopy(value, _kept_as_they_are(value))


def _kept_as_they_are(value: Any) -> dict[int, Any]:
    """The modules and sentinels in a value, whose identity is all that they have."""
    kept, seen, waiting = {}, set(), [value]
    while waiting:
        part = waiting.pop()
        if id(part) in seen or type(part) in _IMMUTABLE:
            continue
        seen.add(id(part))
        if isinstance(part, dict):
            waiting += [*part, *part.values()]
        elif isinstance(part, (list, tuple, set, frozenset)):
            waiting += part
        elif inspect.ismodule(part) or _has_no_state(part):
            kept[id(part)] = part
        elif not isinstance(part, (type, enum.Enum)):
            waiting += getattr(part, "__dict__", {}).values()
    return kept


def _has_no_state(value: Any) -> bool:
    try:
        make, arguments, *state = value.__reduce_ex__(4)
    except Exception:  # noqa: BLE001 - a class may refuse in any way
        return False
    is_bare = make is vars(copyreg)["__newobj__"] and len(arguments) == 1
    return is_bare and all(part is None for part in state)

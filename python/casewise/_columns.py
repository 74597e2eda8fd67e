"""Columns. Each describes itself to the engine, and turns the engine's tokens into values."""

from __future__ import annotations

import abc
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from casewise._words import did_you_mean

__tracebackhide__ = True

Description = dict[str, Any]


class Unbuildable(Exception):
    """Python has no such value, as the day after `date.max`, or a model refuses it."""


@dataclass(frozen=True)
class Setting:
    """What a column's description depends on, besides the column."""

    is_valid_only: bool = False
    """As inside a model, which is never built from invalid values."""
    accepted_items: Callable[[Column], list[Any]] | None = None
    """Gives the items that can be built, so that one refused item costs no whole list."""


class Column(abc.ABC):
    """The values of one input. `integers`, `text` and the other builders make one."""

    def _describe(self, setting: Setting) -> Description:
        """The column as in a spec, without its name."""
        described = self._form(setting)
        return (
            {**described, "negatives": "none"} if setting.is_valid_only else described
        )

    @abc.abstractmethod
    def _form(self, setting: Setting) -> Description:
        """Its `type` and `values`."""

    @abc.abstractmethod
    def _build(self, token: Any) -> Any:
        """A value that no other call gives."""

    @abc.abstractmethod
    def _token(self, value: Any) -> Any:
        """The reverse of `_build`, for `include`."""

    def _can_refuse(self) -> bool:
        """Whether a model's own validation has a say."""
        return False


def typed(kind: str, form: Mapping[str, Any]) -> Description:
    given = {key: value for key, value in form.items() if value is not None}
    return {"type": kind, "values": given} if given else {"type": kind}


@dataclass(frozen=True)
class Plain(Column):
    """Strings or booleans, which are their own tokens."""

    kind: str
    form: Mapping[str, Any]

    def _form(self, setting: Setting) -> Description:
        return typed(self.kind, self.form)

    def _build(self, token: Any) -> Any:
        return token

    def _token(self, value: Any) -> Any:
        if not isinstance(value, (str, bool)):
            raise TypeError(f"{value!r} is not a {self.kind}")
        return value


@dataclass(frozen=True)
class Nullable(Column):
    column: Column

    def _form(self, setting: Setting) -> Description:
        return {**self.column._form(setting), "nullable": True}

    def _build(self, token: Any) -> Any:
        return None if token is None else self.column._build(token)

    def _token(self, value: Any) -> Any:
        return None if value is None else self.column._token(value)

    def _can_refuse(self) -> bool:
        return self.column._can_refuse()


@dataclass(frozen=True)
class Converted(Column):
    """The values of another column in another type, such as a list as a set."""

    column: Column
    convert: Callable[[Any], Any]
    revert: Callable[[Any], Any]

    def _form(self, setting: Setting) -> Description:
        # A conversion can fail on an invalid value, or make it valid.
        return self.column._describe(replace(setting, is_valid_only=True))

    def _build(self, token: Any) -> Any:
        return self.convert(self.column._build(token))

    def _token(self, value: Any) -> Any:
        return self.column._token(self.revert(value))

    def _can_refuse(self) -> bool:
        return self.column._can_refuse()


@dataclass(frozen=True)
class Lists(Column):
    item: Column
    min_size: int | None = None
    max_size: int | None = None
    is_unique: bool = False

    def _form(self, setting: Setting) -> Description:
        if setting.accepted_items and self.item._can_refuse():
            items = {"values": {"valid": setting.accepted_items(self.item)}}
        else:
            items = self.item._describe(setting)
        sizes = {"minItems": self.min_size, "maxItems": self.max_size}
        unique = self.is_unique or None
        return typed("array", {"items": items, **sizes, "uniqueItems": unique})

    def _build(self, token: Any) -> Any:
        return [self.item._build(item) for item in token]

    def _token(self, value: Any) -> Any:
        if not isinstance(value, (list, tuple)):
            raise TypeError(f"{value!r} is not a list")
        return [self.item._token(item) for item in value]

    def _can_refuse(self) -> bool:
        return self.item._can_refuse()


@dataclass(frozen=True)
class Records(Column):
    fields: Mapping[str, Column]
    may_be_absent: frozenset[str] = frozenset()

    def columns(self, setting: Setting) -> list[Description]:
        return [
            {"name": name, **column._describe(setting)}
            | ({"optional": True} if name in self.may_be_absent else {})
            for name, column in self.fields.items()
        ]

    def _form(self, setting: Setting) -> Description:
        if not self.fields:
            return {"values": {"valid": [{}]}}
        return {"values": {"columns": self.columns(setting)}}

    def _build(self, token: Any) -> Any:
        fields = self.fields.items()
        return {
            name: each._build(token[name]) for name, each in fields if name in token
        }

    def _token(self, value: Any) -> Any:
        if not isinstance(value, Mapping):
            raise TypeError(f"{value!r} is not a dict")
        for name in value:
            if name not in self.fields:
                hint = did_you_mean(name, self.fields)
                raise ValueError(f"there is no column {name!r}{hint}")
        return {name: self.fields[name]._token(each) for name, each in value.items()}

    def _can_refuse(self) -> bool:
        return _any_can_refuse(self.fields.values())


@dataclass(frozen=True)
class Instances(Column):
    kind: Callable[..., Any]
    record: Records
    make: Callable[[dict[str, Any]], Any]

    def _form(self, setting: Setting) -> Description:
        return self.record._form(replace(setting, is_valid_only=True))

    def _build(self, token: Any) -> Any:
        fields = self.record._build(token)
        try:
            return self.make(fields)
        except Exception as error:
            if not _is_refusal(error):
                raise
            name = getattr(self.kind, "__name__", self.kind)
            raise Unbuildable(f"{name} refuses {fields!r}: {error}") from error

    def _token(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return self.record._token(value)
        if isinstance(self.kind, type) and not isinstance(value, self.kind):
            raise TypeError(f"{value!r} is not a {self.kind.__name__}")
        return self.record._token({n: getattr(value, n) for n in self.record.fields})

    def _can_refuse(self) -> bool:
        return True


def _is_refusal(error: Exception) -> bool:
    """Any other built-in error, such as an AttributeError, is a bug in the validation."""
    is_built_in = type(error).__module__ == "builtins"
    return isinstance(error, (ValueError, AssertionError)) or not is_built_in


@dataclass(frozen=True)
class Alternatives(Column):
    """A union. A token names its member, as `{"Get": {"key": 1}}`, since two may look alike."""

    members: Mapping[str, Column]

    def _form(self, setting: Setting) -> Description:
        tagged = (Records({name: each}) for name, each in self.members.items())
        return {"values": {"anyOf": [each._describe(setting) for each in tagged]}}

    def _build(self, token: Any) -> Any:
        [(name, inner)] = token.items()
        return self.members[name]._build(inner)

    def _token(self, value: Any) -> Any:
        for name, member in self.members.items():
            try:
                return {name: member._token(value)}
            except (TypeError, ValueError):
                continue
        raise TypeError(f"{value!r} is none of {', '.join(self.members)}")

    def _can_refuse(self) -> bool:
        return _any_can_refuse(self.members.values())


def _any_can_refuse(columns: Iterable[Column]) -> bool:
    return any(column._can_refuse() for column in columns)

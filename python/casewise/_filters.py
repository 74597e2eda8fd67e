"""Answers the engine's questions on a callable `where`, and on what a model accepts."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from casewise._columns import Column, Unbuildable
from casewise._engine import Message
from casewise._words import did_you_mean

__tracebackhide__ = True

_UNBUILDABLE = object()


@dataclass(frozen=True)
class Where:
    """A callable whose parameters name columns."""

    test: Callable[..., object]
    columns: Mapping[str, Column]

    @classmethod
    def of(cls, test: Callable[..., object], columns: Mapping[str, Column]) -> Where:
        read: dict[str, Column] = {}
        for name, parameter in inspect.signature(test).parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                read.update(columns)
            elif parameter.kind in (
                parameter.POSITIONAL_ONLY,
                parameter.VAR_POSITIONAL,
            ):
                raise TypeError(
                    f"where: columns are passed by name, so not to {parameter}"
                )
            elif name in columns:
                read[name] = columns[name]
            elif parameter.default is parameter.empty:
                hint = did_you_mean(name, columns)
                raise TypeError(f"where: the parameter {name!r} names no column{hint}")
        if not read:
            raise TypeError("where: no parameter of the callable names a column")
        return cls(test, read)

    def describe(self) -> Message:
        name = getattr(self.test, "__name__", "<lambda>")
        if name == "<lambda>":
            name = f"lambda {', '.join(self.columns)}"
        return {"name": name, "columns": list(self.columns)}

    def answer(self, question: Message) -> list[bool | None]:
        names = question["columns"]
        # Index -1 is an absent value.
        values = [
            [*(_built(self.columns[name], token) for token in tokens), None]
            for name, tokens in zip(names, question["values"])
        ]
        invalid = set(question.get("invalid", ()))
        return [
            self._allows(
                {n: v[i] for n, v, i in zip(names, values, row)}, at in invalid
            )
            for at, row in enumerate(question["rows"])
        ]

    def _allows(self, inputs: dict[str, Any], is_invalid: bool) -> bool | None:
        if any(value is _UNBUILDABLE for value in inputs.values()):
            # `Buildable` rules these out, and has the loss reported.
            return True
        try:
            verdict = self.test(**inputs)
        except Exception as error:
            if is_invalid:
                return None
            if hasattr(error, "add_note"):
                error.add_note(f"where was asked about {inputs!r:.1000}")
            raise
        if inspect.isawaitable(verdict) or inspect.isgenerator(verdict):
            getattr(verdict, "close", bool)()
            raise TypeError(f"where must return True or False, not {verdict!r}")
        return bool(verdict)


@dataclass
class Buildable:
    """The validation of the models in one column."""

    name: str
    column: Column
    refusal: Unbuildable | None = None

    def describe(self) -> Message:
        name = f"the validation of {self.name}"
        return {"name": name, "columns": [self.name], "reports": True}

    def answer(self, question: Message) -> list[bool | None]:
        [tokens] = question["values"]
        verdicts = [*map(self._accepts, tokens), True]
        return [verdicts[index] for [index] in question["rows"]]

    def _accepts(self, token: Any) -> bool:
        try:
            self.column._build(token)
        except Unbuildable as refusal:
            self.refusal = self.refusal or refusal
            return False
        return True


def _built(column: Column, token: Any) -> Any:
    try:
        return column._build(token)
    except Unbuildable:
        return _UNBUILDABLE

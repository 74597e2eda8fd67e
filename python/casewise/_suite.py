"""Asks the engine for the cases of one test."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from casewise import _engine
from casewise._columns import Column, Records, Setting, Unbuildable
from casewise._engine import Message
from casewise._filters import Buildable, Where
from casewise._json import identity
from casewise._spec_columns import spec_columns
from casewise._tokens import token_of
from casewise._words import About

__tracebackhide__ = True


@dataclass(frozen=True)
class Source:
    """What the user gave: columns or a spec file, and the options."""

    columns: Mapping[str, Column]
    path: Path | None
    tests: Sequence[Callable[..., object]]
    include: Sequence[Mapping[str, Any]]
    settings: Message
    """The other options, under the keys of a spec."""


@dataclass(frozen=True)
class Suite:
    columns: Mapping[str, Column]
    cases: list[Message]
    warnings: list[str]
    has_decimals: bool

    def inputs(self, case: Message) -> dict[str, Any]:
        """New objects in each call."""
        inputs: dict[str, Any] = Records(self.columns)._build(case["inputs"])
        return inputs


@dataclass
class Generation:
    source: Source
    name: str
    memory: Path | None = None
    """Where the engine keeps the suite, to explain its failures."""
    _losses: list[str] = field(default_factory=list)

    def columns(self) -> Mapping[str, Column]:
        if self.source.path is None:
            return self.source.columns
        return spec_columns(_engine.ask({"path": str(self.source.path), "spec": {}}))

    def suite(self, columns: Mapping[str, Column], runs_invalid: bool) -> Suite:
        with About("include"):
            include = [_included(row, Records(columns)) for row in self.source.include]
        request = self._request(include, runs_invalid)
        filters = [Where.of(test, columns) for test in self.source.tests]
        reply = self._buildable_cases(request, columns, filters)

        cases = [case for case in reply["cases"] if case["valid"] or runs_invalid]
        if not any(case["valid"] for case in cases):
            raise ValueError("no valid case is possible, so there would be no tests")
        if not runs_invalid:
            for row, tokens in zip(self.source.include, include):
                _refuse_if_invalid(row, tokens, reply["cases"])
        warnings = [warning["text"] for warning in reply.get("warnings", ())]
        has_decimals = "decimal" in reply["types"].values()
        return Suite(
            columns, cases, list(dict.fromkeys(self._losses + warnings)), has_decimals
        )

    def _request(self, include: list[Message], runs_invalid: bool) -> Message:
        spec = dict(self.source.settings)
        request: Message = {"spec": spec}
        if include:
            spec["include"] = include
        if self.source.path is not None:
            request["path"] = str(self.source.path)
        else:
            spec["name"] = self.name
            if not runs_invalid:
                spec["negatives"] = "none"
        if self.memory is not None:
            request["remember"] = str(self.memory)
        return request

    def _buildable_cases(
        self, request: Message, columns: Mapping[str, Column], filters: list[Where]
    ) -> Message:
        """Asking a model about all its values takes long, so it is asked only once it refuses."""
        reply = _ask(request, columns, Setting(), filters)
        models = [
            Buildable(n, each) for n, each in columns.items() if each._can_refuse()
        ]
        if any(_refusal(columns, case) for case in reply["cases"] if models):
            setting = Setting(accepted_items=self._accepted_items)
            try:
                reply = _ask(request, columns, setting, [*filters, *models])
            except ValueError as error:
                refusals = [f"\n{model.refusal}" for model in models if model.refusal]
                if type(error) is ValueError and refusals:
                    error.args = (f"{error}{refusals[0]}",)
                raise
        cases = []
        for case in reply["cases"]:
            refusal = _refusal(columns, case)
            if refusal is None:
                cases.append(case)
            elif case["valid"]:
                raise ValueError(str(refusal))
        return {**reply, "cases": cases}

    def _accepted_items(self, item: Column) -> list[Any]:
        source = Source({"item": item}, None, (), (), {})
        suite = Generation(source, self.name).suite(source.columns, runs_invalid=False)
        self._losses += suite.warnings
        return [case["inputs"]["item"] for case in suite.cases]


def _ask(
    request: Message,
    columns: Mapping[str, Column],
    setting: Setting,
    filters: Sequence[Where | Buildable],
) -> Message:
    def answer(question: Message) -> Message:
        return {"answers": filters[question["ask"]].answer(question)}

    if "path" not in request:
        spec = {**request["spec"], "columns": Records(columns).columns(setting)}
        request = {**request, "spec": spec}
    if filters:
        request = {**request, "filters": [each.describe() for each in filters]}
    return _engine.ask(request, answer)


def _refusal(columns: Mapping[str, Column], case: Message) -> Unbuildable | None:
    try:
        Records(columns)._build(case["inputs"])
    except Unbuildable as refusal:
        return refusal
    return None


def _included(row: Mapping[str, Any], record: Records) -> Message:
    if set(row) == {"inputs", "returns"} and "inputs" not in record.fields:
        return {
            "inputs": record._token(row["inputs"]),
            "returns": token_of(row["returns"]),
        }
    tokens: Message = record._token(row)
    return tokens


def _refuse_if_invalid(
    row: Mapping[str, Any], tokens: Message, cases: list[Message]
) -> None:
    """It would be dropped with the other invalid cases, though the user asked for it."""
    matching = [case for case in cases if _is_within(tokens, case["inputs"])]
    if matching and not any(case["valid"] for case in matching):
        raise ValueError(
            f"include: {row!r} is invalid ({matching[0]['reason']}), and invalid cases "
            "run only with rejects= or a parameter named valid"
        )


def _is_within(part: Any, whole: Any) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(
            k in whole and _is_within(each, whole[k]) for k, each in part.items()
        )
    return identity(part) == identity(whole)

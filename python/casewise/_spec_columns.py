"""The columns of a spec file, of which only the types are known here."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from casewise._columns import Column, Description, Setting, Unbuildable
from casewise._ranges import MOMENTS, read_moment
from casewise._tokens import token_of

_NOT_FINITE = ("NaN", "Infinity", "-Infinity")


@dataclass(frozen=True)
class SpecColumn(Column):
    """A value of a wrong type, which a spec may list as invalid, arrives as it is written."""

    path: str
    types: Mapping[str, str]

    def _form(self, setting: Setting) -> Description:
        return {}

    def _build(self, token: Any) -> Any:
        if isinstance(token, list):
            return [self._part("[]")._build(item) for item in token]
        if isinstance(token, dict):
            return {
                key: self._part(f".{key}")._build(each) for key, each in token.items()
            }
        kind = self.types.get(self.path, "any")
        is_number = type(token) in (int, Decimal) or token in _NOT_FINITE
        if kind == "decimal" and is_number:
            return Decimal(token)
        if isinstance(token, Decimal) or (
            kind in ("number", "integer") and token in _NOT_FINITE
        ):
            return float(token)
        if kind in MOMENTS and isinstance(token, str):
            with contextlib.suppress(Unbuildable):
                return read_moment(kind, token)
        return token

    def _token(self, value: Any) -> Any:
        return token_of(value)

    def _part(self, suffix: str) -> SpecColumn:
        return SpecColumn(self.path + suffix, self.types)


def spec_columns(reply: Mapping[str, Any]) -> dict[str, Column]:
    """A name with a dot is a column's own if some case has it, and otherwise a field's path."""
    types = reply["types"]
    names = [path for path in types if "." not in path and not path.endswith("[]")]
    names += [name for case in reply["cases"] for name in case["inputs"]]
    return {name: SpecColumn(name, types) for name in dict.fromkeys(names)}

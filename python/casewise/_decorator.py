"""`@cases`: checks its options, and parametrizes the test."""

from __future__ import annotations

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar, Union

import pytest

from casewise import _session
from casewise._case import Case
from casewise._running import Planned, Rejects
from casewise._suite import Generation, Source
from casewise._types import as_columns
from casewise._words import did_you_mean

__all__ = ["Case", "CasewiseWarning", "cases"]
__tracebackhide__ = True

Test = TypeVar("Test", bound=Callable[..., object])
Condition = Union[str, Callable[..., object]]

_OPTIONS = (
    "where",
    "rules",
    "rejects",
    "strength",
    "include",
    "boundaries",
    "telling",
    "seed",
)


class CasewiseWarning(UserWarning):
    """The cases test less than the columns seem to ask for."""


def cases(
    source: str | os.PathLike[str] | Mapping[str, object] | None = None,
    /,
    *,
    where: Condition | Sequence[Condition] = (),
    rules: str | Mapping[str, str] | Sequence[str | Mapping[str, str]] = (),
    rejects: Rejects | None = None,
    strength: int | Literal["all"] | None = None,
    include: Sequence[Mapping[str, object]] = (),
    boundaries: str | Sequence[str] = (),
    telling: Literal["none", "few", "many"] | None = None,
    seed: int | None = None,
    **columns: object,
) -> Callable[[Test], Test]:
    """Runs a test once for each case. Every pair of values is in some case.

    Each keyword is a column, and names a parameter of the test. A column is a list of any
    objects, the result of a builder such as `integers(1, 9)`, or a type: an Enum, a
    Literal, bool, a dataclass, a TypedDict or a Pydantic model. The test may also take
    `case`, which is a `Case`, and `valid`, with which it gets the invalid cases too.

    Args:
        source: The path of a spec, from the test's folder. Or a dict of columns, for names
            such as "where".
        where: What every case meets: an expression, a callable whose parameters name
            columns, or a list of them.
        rules: Expressions that the subject must check. A case that breaks one is invalid.
        rejects: The exception that the test must raise for each invalid case.
        strength: How many columns' values must meet in a case: 1 to 6, or "all".
        include: Cases that must be there, such as `[{"age": 42}]`. The rest is filled in.
        boundaries: Expressions that get cases on each side, such as "age >= 65".
        telling: How many values get one case each, such as a leap day or text with accents.
        seed: Gives other cases with the same coverage.
    """
    caller = sys._getframe(1)
    place = _Place(caller.f_code.co_filename, caller.f_lineno)
    conditions = _listed("where", where, "an expression or a callable", str, Callable)
    settings = {
        "constraints": [each for each in conditions if isinstance(each, str)],
        "rules": _listed("rules", rules, "an expression", str, dict),
        "boundaries": _listed("boundaries", boundaries, "an expression", str),
        "strength": strength,
        "telling": telling,
        "seed": seed,
    }
    _check_settings(strength, telling, seed, rejects)
    _check_spelling(columns)
    path, named = _read_source(source, columns, place)
    given = Source(
        as_columns(named),
        path,
        [each for each in conditions if callable(each)],
        _listed("include", include, "a dict of inputs", Mapping),
        {key: each for key, each in settings.items() if each not in (None, [])},
    )
    return _Decorator(given, rejects, place).apply


@dataclass(frozen=True)
class _Place:
    file: str
    line: int

    def warn(self, text: str) -> None:
        warnings.warn_explicit(text, CasewiseWarning, self.file, self.line)


def _listed(option: str, given: Any, wanted: str, *kinds: Any) -> list[Any]:
    items = list(given) if isinstance(given, (list, tuple)) else [given]
    for item in items:
        if not isinstance(item, kinds):
            raise TypeError(
                f"{option} takes {wanted}, or a list of them, not {item!r}. "
                f'For a column of that name, write cases({{"{option}": …}})'
            )
    return items


def _check_settings(
    strength: object, telling: object, seed: object, rejects: object
) -> None:
    is_level = type(strength) is int and 1 <= strength <= 6
    if not is_level and strength not in (None, "all"):
        raise ValueError(f'strength is 1 to 6 or "all", not {strength!r}')
    if telling not in (None, "none", "few", "many"):
        raise ValueError(f'telling is "none", "few" or "many", not {telling!r}')
    if seed is not None and (type(seed) is not int or not 0 <= seed < 2**64):
        raise ValueError(f"seed is a whole number from 0, not {seed!r}")
    if rejects is not None:
        for kind in rejects if isinstance(rejects, tuple) and rejects else [rejects]:
            if not (isinstance(kind, type) and issubclass(kind, BaseException)):
                raise TypeError(f"rejects takes an exception class, not {kind!r}")


def _check_spelling(columns: Mapping[str, object]) -> None:
    """A misspelt option would be a column. Lists are left to the check of parameters."""
    for name, given in columns.items():
        is_error = isinstance(given, type) and issubclass(given, BaseException)
        is_option = (
            is_error or isinstance(given, (str, int)) or inspect.isroutine(given)
        )
        if is_option and (hint := did_you_mean(name, _OPTIONS, 0.7)):
            raise TypeError(f"there is no option {name!r}{hint}")


def _read_source(
    source: object, columns: Mapping[str, object], place: _Place
) -> tuple[Path | None, dict[str, object]]:
    if isinstance(source, (str, os.PathLike)):
        if columns:
            name = next(iter(columns))
            hint = did_you_mean(name, _OPTIONS)
            raise TypeError(
                f"a spec has its own columns, so it takes no {name!r}{hint}"
            )
        beside = Path(place.file).parent / source
        for path in (beside, Path(source)):
            if path.is_file():
                return path.absolute(), {}
        raise FileNotFoundError(f"there is no spec {beside}")
    if source is not None and not isinstance(source, Mapping):
        raise TypeError(
            "cases takes columns by name, as in @cases(age=integers(18, 120)), "
            f"or the path of a spec, not {source!r}"
        )
    for name in source or {}:
        if name in columns:
            raise TypeError(f"the column {name!r} is given twice")
    if not source and not columns:
        raise TypeError("cases needs a column, as in @cases(age=integers(18, 120))")
    return None, {**(source or {}), **columns}


@dataclass(frozen=True)
class _Decorator:
    source: Source
    rejects: Rejects | None
    place: _Place

    def apply(self, test: Test) -> Test:
        if isinstance(test, type):
            members = (
                getattr(each, "__func__", each)
                for name, each in vars(test).items()
                if name.startswith("test")
            )
            methods = [each for each in members if inspect.isfunction(each)]
            if not methods:
                raise TypeError(f"{test.__name__} has no test methods of its own")
            for method in methods:
                self._parametrize(method)
        else:
            self._parametrize(getattr(test, "__func__", test))
        return test

    def _parametrize(self, test: Any) -> None:
        _check_test(test)
        parameters = inspect.signature(test).parameters
        key = f"{test.__module__}:{self.place.file}:{test.__qualname__}"
        generation = Generation(self.source, test.__name__, _session.memory_of(key))
        columns = generation.columns()
        names = self._passed_names(test.__name__, parameters, columns)
        takes_valid = "valid" in names and "valid" not in columns
        runs_invalid = takes_valid or self.rejects is not None
        suite = generation.suite(columns, runs_invalid)
        if "rules" in self.source.settings and not runs_invalid:
            self.place.warn(
                "no case that breaks a rule runs, so rules checks nothing\n"
                "help: add rejects= or a parameter named valid, or else use where="
            )
        for warning in suite.warnings:
            self.place.warn(warning)
        if self.rejects and all(case["valid"] for case in suite.cases):
            self.place.warn("no case is invalid, so rejects checks nothing")
        planned = [Planned(suite, case, names, self.rejects) for case in suite.cases]
        pytest.mark.parametrize(names, _Parameters(map(_parameter_set, planned)))(test)

    def _passed_names(
        self,
        test: str,
        parameters: Mapping[str, inspect.Parameter],
        columns: Mapping[str, object],
    ) -> list[str]:
        """With `case`, a test need not take each column, nor can it take `first-name`."""
        takes_case = "case" in parameters and "case" not in columns
        for name in columns:
            if name in parameters and name != "request":
                continue
            as_option = "" if self.source.path else did_you_mean(name, _OPTIONS, 0.8)
            if as_option and name not in _OPTIONS:
                raise TypeError(
                    f"{name!r} is no option, and no parameter of {test}{as_option}"
                )
            if name == "request" and not takes_case:
                raise TypeError("pytest reserves 'request': read it from case.inputs")
            if not takes_case:
                hint = did_you_mean(name, parameters.keys() - columns.keys())
                raise TypeError(
                    f"{test} has no parameter for the column {name!r}{hint}"
                )
        known = dict.fromkeys([*columns, "valid", "case"])
        names = [name for name in known if name in parameters and name != "request"]
        for name in names:
            if parameters[name].default is not inspect.Parameter.empty:
                raise TypeError(
                    f"{name!r} gets the case's value, so it takes no default"
                )
        return names


def _check_test(test: Any) -> None:
    if not callable(test) or getattr(test, "__name__", "<lambda>") == "<lambda>":
        raise TypeError(f"cases goes on a test function, not on {test!r}")
    body = inspect.unwrap(test)
    if inspect.isgeneratorfunction(body) or inspect.isasyncgenfunction(body):
        raise TypeError(f"{test.__name__} has a yield, so none of its code would run")
    for mark in getattr(test, "pytestmark", ()):
        if any(isinstance(argument, _Parameters) for argument in mark.args):
            raise TypeError("a test takes one @cases: give it all the columns")


def _parameter_set(planned: Planned) -> Any:
    marks = [getattr(pytest.mark, _session.MARK).with_args(planned)]
    if reason := planned.case.get("known"):
        marks.append(pytest.mark.xfail(reason=reason, strict=True))
    return pytest.param(
        *planned.arguments().values(), id=planned.case["id"], marks=marks
    )


class _Parameters(list[Any]):
    """Without the plugin, an invalid case that the subject accepts would pass."""

    def __iter__(self) -> Iterator[Any]:
        if not _session.configs:
            raise RuntimeError(
                "@cases needs the pytest plugin of Casewise, which is not loaded: "
                "add `-p casewise.plugin`"
            )
        return super().__iter__()

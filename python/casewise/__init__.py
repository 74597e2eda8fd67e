"""Casewise chooses the cases of a pytest test, and the test asserts in Python.

    import casewise as cw

    @cw.cases(age=cw.integers(18, 120), role=["admin", "user"], rejects=ValueError)
    def test_register(age, role):
        assert register(age, role).age == age

The package is also a pytest plugin: `--pairwise` thins stacked `parametrize`, and
`--mcp` records the run.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from casewise._builders import (
        dates,
        datetimes,
        decimals,
        floats,
        instances,
        integers,
        labelled,
        lists,
        optional,
        records,
        text,
        times,
        values,
    )
    from casewise._case import Case
    from casewise._columns import Column
    from casewise._decorator import CasewiseWarning, cases
else:
    # pytest imports this package in every run, so the rest waits until it is used.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'casewise' has no attribute {name!r}")
        from casewise import _builders, _decorator

        return getattr(_builders if hasattr(_builders, name) else _decorator, name)

    def __dir__():
        return __all__


__all__ = [
    "Case",
    "CasewiseWarning",
    "Column",
    "cases",
    "dates",
    "datetimes",
    "decimals",
    "floats",
    "instances",
    "integers",
    "labelled",
    "lists",
    "optional",
    "records",
    "text",
    "times",
    "values",
]

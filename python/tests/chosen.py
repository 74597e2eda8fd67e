"""The cases that `@cases` chooses, without a run of pytest."""

import casewise as cw


def chosen(*source, **arguments):
    """The valid cases."""

    def test(case):
        pass

    return _cases(cw.cases(*source, **arguments)(test))


def chosen_with_invalid(*source, **arguments):
    def test(case, valid):
        pass

    return _cases(cw.cases(*source, **arguments)(test))


def values_of(column):
    """The valid values and the invalid ones."""
    cases = chosen_with_invalid(x=column)
    return (
        [case.inputs["x"] for case in cases if case.valid],
        [case.inputs["x"] for case in cases if not case.valid],
    )


def _cases(test):
    [mark] = test.pytestmark
    names, rows = mark.args
    return [row.values[names.index("case")] for row in rows]

"""A mistake is an exception at the user's line, in the user's words."""

import re
from datetime import datetime

import casewise as cw
import pytest
from chosen import chosen, chosen_with_invalid

AGE = cw.integers(18, 120)


def takes_age(age):
    pass


def has_a_default(age=3):
    pass


def takes_request(request):
    pass


@cw.cases(a=[1])
def has_cases(a, b):
    pass


def yields(age):
    yield


async def yields_later(age):
    yield


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: chosen(age=cw.integers(9, 3)), "age: .*9 .* 3"),
        (lambda: cw.integers(1.5), "1.5 is not an int"),
        (lambda: cw.integers(1, ranges=[(1, 2)]), "either min and max, or ranges"),
        (lambda: cw.integers(ranges=[1, 2]), "ranges is a list like"),
        (lambda: cw.floats(float("nan")), "nan cannot be a limit"),
        (lambda: cw.decimals("one"), "'one' is not a number"),
        (lambda: cw.dates(datetime.min), "is not a date"),
        (lambda: cw.text(5, 2), "min_length 5 is above max_length 2"),
        (lambda: cw.text(pattern=re.compile("a", re.IGNORECASE)), "flags"),
        (lambda: chosen(a=cw.text(format="emial")), "email"),
        (lambda: chosen(a=cw.text(pattern="(")), "pattern"),
        (lambda: cw.values("abc"), "a list of values"),
        (lambda: cw.values([1], invalid=[1]), "listed twice"),
        (lambda: chosen(role=[]), "role: there are no values"),
        (lambda: chosen(role="admin"), "role: 'admin' is no column"),
        (lambda: chosen(age=cw.integers), "age: .* is no column"),
        (lambda: chosen(a={"x": 1}), r"records\(\)"),
        (lambda: chosen(a=[AGE]), r"lists\(\)"),
        (lambda: chosen(a=[pytest.param(1)]), "pytest.param"),
        (lambda: chosen(), "needs a column"),
        (lambda: cw.cases(takes_age), "takes columns by name"),
        (lambda: chosen({"age": AGE}, age=AGE), "given twice"),
        (lambda: chosen("nowhere.json"), "no spec .*nowhere.json"),
        (lambda: chosen(age=AGE, strenght=3), "Did you mean 'strength'"),
        (lambda: chosen(age=AGE, reject=ValueError), "Did you mean 'rejects'"),
        (lambda: chosen(age=AGE, rule=["age > 20"]), "Did you mean 'rules'"),
        (lambda: chosen(age=AGE, strength=7), "1 to 6"),
        (lambda: chosen(age=AGE, rejects=ValueError()), "an exception class"),
        (lambda: chosen(age=AGE, rules=lambda age: True), "rules takes an expression"),
        (lambda: chosen(age=AGE, where="agee > 3"), "(?s)agee.*age"),
        (lambda: chosen(age=AGE, where="age > 500"), "age > 500"),
        (lambda: chosen(age=AGE, where=lambda age: False), "lambda age"),
        (lambda: chosen(age=AGE, where=lambda agee: True), "'agee' .* mean 'age'"),
        (lambda: chosen(age=AGE, where=yields), "True or False"),
        (lambda: chosen(age=AGE, include=[{"agee": 20}]), "include: .* mean 'age'"),
        (lambda: chosen(age=AGE, include=[{"age": 5}]), "include: .* is invalid"),
        (lambda: chosen(a=[1], include=[{"a": 2}]), "2 is not among"),
        (lambda: cw.cases(aeg=AGE)(takes_age), "no parameter .* 'aeg'.* mean 'age'"),
        (lambda: cw.cases(age=AGE)(has_a_default), "no default"),
        (lambda: cw.cases(request=[1])(takes_request), "pytest reserves"),
        (lambda: cw.cases(age=AGE)(yields), "none of its code would run"),
        (lambda: cw.cases(age=AGE)(yields_later), "none of its code would run"),
        (lambda: cw.cases(b=[1])(has_cases), "one @cases"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(
        (TypeError, ValueError, FileNotFoundError), match=words
    ) as raised:
        mistake()
    assert not re.search(r'"columns"|"values"|"constraints"', str(raised.value))


def test_the_error_of_a_callable_is_its_own_and_the_next_call_works():
    with pytest.raises(ZeroDivisionError):
        chosen(n=[0, 1], where=lambda n: 1 / n)
    assert len(chosen(n=[0, 1])) == 2


def test_rejects_without_an_invalid_case_is_a_warning():
    with pytest.warns(cw.CasewiseWarning, match="rejects checks nothing"):
        chosen(n=[0, 1], rejects=ValueError)


def test_rules_without_the_invalid_cases_is_a_warning():
    with pytest.warns(cw.CasewiseWarning, match="rules checks nothing"):
        chosen(a=bool, b=bool, rules="a or b")


@pytest.mark.filterwarnings("error")
def test_rules_with_the_invalid_cases_is_no_warning():
    chosen(a=bool, b=bool, rules="a or b", rejects=ValueError)
    chosen_with_invalid(a=bool, b=bool, rules="a or b")


def test_the_traceback_ends_at_the_users_line(run):
    result = run("""
        import casewise as cw
        @cw.cases(age=cw.integers(9, 3))
        def test_it(age): pass
    """)
    result.stdout.fnmatch_lines(
        ["test_it.py:[23]: in <module>", "E*ValueError: age: *"]
    )
    result.stdout.no_fnmatch_line("*casewise/_*")


def test_a_binary_that_is_no_engine_is_an_error(run, monkeypatch):
    monkeypatch.setenv("CASEWISE", "false")
    result = run("""
        import casewise as cw
        @cw.cases(a=bool)
        def test_it(a): pass
    """)
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*gave no answer*"])

"""Decorated tests under pytest itself."""

import importlib.util
import json
import os
import subprocess
import sys

import pytest

ASYNCIO = ("-p", "pytest_asyncio.plugin")
ANYIO = ("-p", "anyio.pytest_plugin")
XDIST = ("-p", "xdist.plugin", "-n", "2")

PLANTED = """
    import casewise as cw
    @cw.cases(zone=["home", "eu", "world"], weight=cw.integers(1, 30), express=bool)
    def test_fee(zone, weight, express):
        assert zone != "eu"
"""


def test_fixtures_classes_marks_and_patches(run):
    source = """
        import os
        from unittest import mock
        import pytest
        import casewise as cw

        @pytest.fixture(params=[1, 2])
        def factor(request): return request.param

        @pytest.fixture
        def double(n): return 2 * n

        @pytest.mark.parametrize("word", ["a", "b"])
        @cw.cases(n=[1, 2, 3])
        def test_stacked(n, word, factor, double, tmp_path):
            assert double == 2 * n

        @cw.cases(n=[1, 2])
        @mock.patch("os.getcwd", return_value="here")
        def test_patched(getcwd, n):
            assert os.getcwd() == "here"

        class TestMethods:
            @cw.cases(n=cw.integers(1, 1))
            def test_valid(self, n, valid, case):
                assert valid == case.valid == (n == 1)
                assert case.inputs == {"n": n} and str(n) in case.reason

            @cw.cases(n=[1])
            @staticmethod
            def test_static(n): assert n == 1

        @cw.cases(n=[1, 2])
        class TestWhole:
            def test_one(self, n): pass
            @pytest.mark.skip
            def test_two(self, n): pass
    """
    run(source, "--strict-markers", "-Werror").assert_outcomes(passed=20, skipped=2)


def test_no_test_sees_what_another_did_to_its_inputs(run):
    source = """
        from dataclasses import dataclass
        import pytest
        import casewise as cw

        @dataclass
        class Bag:
            items: list

        @pytest.fixture
        def seen(bag): return bag

        @pytest.mark.parametrize("again", [1, 2])
        @cw.cases(bag=[Bag([])], rows=cw.lists([[0]], 1, 1), flag=bool)
        def test_it(bag, rows, flag, again, seen, case):
            assert (bag, rows) == (Bag([]), [[0]]) and seen is bag is case.inputs["bag"]
            bag.items.append(1)
            rows[0].append(1)
    """
    run(source).assert_outcomes(passed=4)


def test_rejects_is_met_only_by_the_subject(run):
    result = run(
        """
        import pytest
        import casewise as cw

        def wrong(rejects): return cw.cases(n=cw.values([1], invalid=[0]), rejects=rejects)
        def refuse(n, kind=ValueError):
            if not n: raise kind("no")

        @pytest.fixture
        def refusing(n): refuse(n)

        @wrong(ValueError)
        def test_right(n): refuse(n)
        @wrong((KeyError, ValueError))
        def test_right_among_several(n): refuse(n)
        @wrong(AssertionError)
        def test_right_assertion(n): refuse(n, AssertionError)

        @wrong(ValueError)
        def test_accepts(n): pass
        @wrong(ValueError)
        def test_crashes(n): refuse(n, KeyError)
        @wrong(ValueError)
        def test_fixture(n, refusing): pass
        @wrong(ValueError)
        def test_late_fixture(n, request): request.getfixturevalue("refusing")
        @wrong(Exception)
        def test_helper_asserts(n): refuse(n, AssertionError)
        @wrong(AssertionError)
        def test_own_assertion(n): assert n
        @wrong(BaseException)
        def test_own_failure(n): n or pytest.fail("no")
        """,
        "-rp",
    )
    result.assert_outcomes(passed=13, failed=6, errors=1)
    passed = [line for line in result.outlines if line.startswith("PASSED")]
    assert all("test_right" in line for line in passed if "[n_0_" in line)
    result.stdout.fnmatch_lines(["did not raise ValueError: n *0*"])


def test_rejects_is_not_met_by_a_slip_in_the_test(run):
    result = run(
        """
        import casewise as cw

        wrong = cw.cases(n=cw.values(["1"], invalid=[""]), rejects=Exception)
        def lax(n): return {"n": n} if n else None
        def strict(n): [digit] = n

        @wrong
        def test_right_in_c(n): int(n)
        @wrong
        def test_right_by_unpacking(n): strict(n)

        @wrong
        def test_indexes(n): assert lax(n)["n"] == n
        @wrong
        def test_reads(n): assert lax(n).keys()
        @wrong
        def test_unpacks_none(n): [key] = lax(n)
        @wrong
        def test_unpacks_too_few(n): [digit] = list(n)
        @wrong
        def test_misspells(n): lax(n) or misspelt
        """,
        "-rf",
    )
    result.assert_outcomes(passed=9, failed=5)
    result.stdout.no_fnmatch_line("FAILED*test_right*")


@pytest.mark.parametrize(("mark", "plugin"), [("asyncio", ASYNCIO), ("anyio", ANYIO)])
def test_async_tests_are_awaited(run, mark, plugin):
    if importlib.util.find_spec(plugin[1].partition(".")[0]) is None:
        pytest.skip(f"{plugin[1]} is not installed")
    source = f"""
        import asyncio
        import pytest
        import casewise as cw

        pytestmark = pytest.mark.{mark}
        wrong = cw.cases(n=cw.values([1], invalid=[0]), rejects=ValueError)

        @pytest.fixture
        def anyio_backend(): return "asyncio"

        async def refuse(n):
            await asyncio.sleep(0)
            if not n: raise ValueError(n)

        @wrong
        async def test_right(n): await refuse(n)
        @wrong
        async def test_accepts(n): await refuse(1)
        @cw.cases(n=[0])
        async def test_forgets(n): refuse(n)
    """
    result = run(source, *plugin)
    result.assert_outcomes(passed=3, failed=2)
    result.stdout.fnmatch_lines(["did not raise*", "refuse() on line * never awaited*"])


def test_code_that_never_ran_does_not_pass(run):
    source = """
        import casewise as cw
        async def subject(n): return False

        @cw.cases(n=cw.values([1], invalid=[0]), rejects=BaseException)
        async def test_without_a_plugin(n): pass
        @cw.cases(n=[1])
        def test_dropped(n): subject(n)
        @cw.cases(n=[1])
        def test_truthy(n):
            result = subject(n)
            assert result
        @cw.cases(n=[1])
        def test_returned(n): return subject(n)
    """
    run(source).assert_outcomes(failed=5)


def test_a_missing_plugin_is_an_error(run, pytester):
    pytester.makepyfile(test_it=PLANTED)
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*-p casewise.plugin*"])


def test_a_failure_shows_the_inputs_as_they_were_and_the_reason(run):
    source = """
        import casewise as cw
        @cw.cases(items=[[1, 2]], age=cw.integers(18, 18))
        def test_it(items, age):
            items.clear()
            assert False
    """
    result = run(source, "--tb=short", "--show-capture=no")
    lines = ["*- case items_* -*", "items = [[]1, 2]", "age = 18", "valid: *age 18 *"]
    result.stdout.fnmatch_lines(lines, consecutive=True)


@pytest.mark.parametrize("flags", [(), XDIST])
def test_the_summary_names_what_failures_have_in_common(run, flags):
    result = run(PLANTED, *flags)
    result.assert_outcomes(passed=10, failed=5)
    lines = [
        "*what the failures have in common*",
        "test_it.py::test_fee",
        "*zone = eu*",
    ]
    result.stdout.fnmatch_lines(lines)


def test_tests_run_without_pytests_cache(run):
    run(PLANTED, "-p", "no:cacheprovider").assert_outcomes(passed=10, failed=5)


def test_explain_reads_the_recorded_run(run, pytester):
    run(PLANTED, "--mcp")
    result = pytester.run(os.environ["CASEWISE"], "explain", "--json")
    causes = json.loads(result.stdout.str())["tests"][0]["causes"]
    assert causes[0]["inputs"] == {"zone": "eu"}


def test_a_run_without_casewise_imports_none_of_it(run):
    source = """
        import sys
        def test_it():
            ours = {name for name in sys.modules if name.startswith("casewise.")}
            assert ours == {"casewise.plugin", "casewise._session"}
    """
    run(source).assert_outcomes(passed=1)


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_no_child_is_left_for_the_tests_and_a_fork_has_its_own(run):
    source = """
        import os
        import pytest
        import casewise as cw

        def count(values):
            @cw.cases(n=values)
            def test(n): pass
            return len(test.pytestmark[0].args[1])

        assert count([1]) == 1
        if (fork := os.fork()) == 0:
            os._exit(count([1, 2, 3]))
        assert os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) == 3
        assert count([1, 2]) == 2

        def test_it():
            with pytest.raises(ChildProcessError):
                os.waitpid(-1, os.WNOHANG)
    """
    run(source).assert_outcomes(passed=1)


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
@pytest.mark.parametrize("signal", ["SIGINT", "SIGKILL"])
def test_the_child_ends_with_an_interrupted_pytest(run, pytester, signal):
    """The engine alone keeps a pipe open, so the pipe ends when the engine does."""
    os.mkfifo("alive")
    binary = pytester.makefile(
        "", engine=f'#!/bin/sh\nexec "{os.environ["CASEWISE"]}" "$@" 9> alive'
    )
    binary.chmod(0o755)
    source = f"""
        import os, signal
        import casewise as cw
        os.environ["CASEWISE"] = {str(binary)!r}
        @cw.cases(n=[1], where=lambda n: os.kill(os.getpid(), signal.{signal}))
        def test_it(n): pass
    """
    with subprocess.Popen(["cat", "alive"]) as reader:
        try:
            assert run(source).ret in (pytest.ExitCode.INTERRUPTED, -9)
            assert reader.wait(60) == 0
        finally:
            reader.kill()


def test_the_summary_stops_after_ten_functions(run):
    tests = "".join(
        f"@cw.cases(a=bool)\ndef test_{n}(a): assert a\n" for n in range(12)
    )
    report = run(f"import casewise as cw\n{tests}", "--tb=no").stdout.str()
    assert report.count("has a = false") == 10 and "2 more with failures" in report

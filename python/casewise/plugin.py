"""The pytest plugin's options and first hooks. The rest is imported only when it is used."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

from casewise import _session

_STRENGTHS = ("1", "2", "3", "4", "5", "6", "all")
_THINNING = "casewise-thinning"
_RUNNING = "casewise-running"
_LEFT_OUT = "casewise_left_out"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("casewise", "thinning and recording with Casewise")
    group.addoption(
        "--pairwise",
        action="store_true",
        help="of stacked parametrize, run only enough tests to have every pair of values",
    )
    group.addoption(
        "--pairwise-strength",
        choices=_STRENGTHS,
        metavar="N",
        help="how many values must meet in a thinned test: 1 to 6, or all for no thinning",
    )
    group.addoption(
        "--mcp",
        action="store_true",
        help="record the run, for `casewise runs show` and MCP clients",
    )
    store = "the graph file to record in (default: .casewise/runs.jsonl in the rootdir)"
    group.addoption("--mcp-store", metavar="FILE", help=store)
    parser.addini("mcp_store", store)
    server = "a memory server to record through: its URL, or the command that starts it"
    group.addoption("--mcp-memory-server", metavar="SERVER", help=server)
    parser.addini("mcp_memory_server", server)


def pytest_configure(config: pytest.Config) -> None:
    for line in (
        "pairwise(strength=2): run only enough tests to have every pair of values",
        f"{_session.MARK}: set by @casewise.cases on each of its tests",
    ):
        config.addinivalue_line("markers", line)
    _session.configs.append(config)
    config.add_cleanup(lambda: _session.configs.remove(config))
    config.add_cleanup(_stop_engine)

    is_asked = any(map(config.getoption, ("mcp", "mcp_store", "mcp_memory_server")))
    if not is_asked or not _runs_tests(config):
        return
    from casewise._recording import Recording

    config.pluginmanager.register(Recording(*_store(config)), "casewise-recording")


@pytest.hookimpl(hookwrapper=True, trylast=True)
def pytest_generate_tests(metafunc: pytest.Metafunc) -> Generator[None, Any, None]:
    """The innermost wrapper, so that other plugins' wrappers see the tests that remain."""
    __tracebackhide__ = True
    strength = _strength(metafunc)
    if strength is None:
        yield
        return
    from casewise._thinning import Stack, Thinning

    plugins = metafunc.config.pluginmanager
    if (thinning := plugins.get_plugin(_THINNING)) is None:
        plugins.register(thinning := Thinning(), _THINNING)
    stack = Stack(metafunc)
    outcome = yield
    if outcome.excinfo is None:
        try:
            thinning.thin(metafunc, stack, strength)
        except (Exception, pytest.fail.Exception) as error:  # noqa: BLE001
            outcome.force_exception(error)


def _strength(metafunc: pytest.Metafunc) -> int | None:
    """None leaves the test whole."""
    __tracebackhide__ = True
    mark = metafunc.definition.get_closest_marker("pairwise")
    if mark is None and not metafunc.config.getoption("pairwise"):
        return None
    given = [*mark.args, *mark.kwargs.values()] if mark else []
    own = str(given[0]) if given else "2"
    if mark and (
        len(given) > 1 or set(mark.kwargs) - {"strength"} or own not in _STRENGTHS
    ):
        problem = 'the mark pairwise takes only a strength, which is 1 to 6 or "all"'
        pytest.fail(f"{metafunc.definition.nodeid}: {problem}", pytrace=False)
    chosen = metafunc.config.getoption("pairwise_strength") or own
    # A plugin that has its own `parametrize`, as pytest-cases does, builds its own tests.
    if "all" in (own, chosen) or "parametrize" in vars(metafunc):
        return None
    return int(chosen)


def pytest_collection_finish(session: pytest.Session) -> None:
    config = session.config
    # No test should find a child that it did not start.
    _stop_engine()
    running = sys.modules.get("casewise._running")
    if running and not config.pluginmanager.is_registered(running):
        config.pluginmanager.register(running, _RUNNING)
    if thinning := config.pluginmanager.get_plugin(_THINNING):
        kept_in = getattr(config, "workeroutput", vars(config))
        kept_in[_LEFT_OUT] = thinning.left_out(session.items)


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    """Under pytest-xdist only the workers collect, and they all collect the same."""
    if left_out := getattr(node, "workeroutput", {}).get(_LEFT_OUT):
        vars(node.config)[_LEFT_OUT] = left_out


def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    failures = terminalreporter.stats.get("failed", ())
    if any(hasattr(report, "casewise_chosen") for report in failures):
        from casewise._summary import write_causes

        write_causes(terminalreporter, config)
    if left_out := vars(config).get(_LEFT_OUT):
        tests, functions = (
            _count(sum(left_out), "test"),
            _count(len(left_out), "function"),
        )
        terminalreporter.write_line(
            f"pairwise: left out {tests} of {functions}; --pairwise-strength=all runs them"
        )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _stop_engine() -> None:
    if engine := sys.modules.get("casewise._engine"):
        engine.stop()


def _runs_tests(config: pytest.Config) -> bool:
    # A worker of pytest-xdist sends its reports to the controller, which records them.
    if hasattr(config, "workerinput"):
        return False
    rehearsals = ("collectonly", "setuponly", "setupplan")
    return not any(config.getoption(name, False) for name in rehearsals)


def _store(config: pytest.Config) -> tuple[list[str], os.PathLike[str]]:
    """The recorder's flags, and the folder that relative paths in them start from."""
    folder = config.invocation_params.dir
    file, server = map(config.getoption, ("mcp_store", "mcp_memory_server"))
    # The recorder reads these variables itself.
    variables = map(os.environ.get, ("CASEWISE_STORE", "CASEWISE_MEMORY_SERVER"))
    if not (file or server or any(variables)):
        file, server = map(config.getini, ("mcp_store", "mcp_memory_server"))
        folder = config.inipath.parent if config.inipath else config.rootpath

    flags = [f"--project={config.rootpath}"]
    if file:
        flags.append(f"--store={os.path.expanduser(file)}")
    if server:
        flags.append(f"--memory-server={server}")
    return flags, folder

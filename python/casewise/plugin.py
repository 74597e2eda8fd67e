"""The options of the plugin. Without one of them, nothing else is even imported."""

from __future__ import annotations

import os

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("casewise", "recording with Casewise")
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
    is_asked = any(map(config.getoption, ("mcp", "mcp_store", "mcp_memory_server")))
    if not is_asked or not _runs_tests(config):
        return
    from casewise._recording import Recording

    config.pluginmanager.register(Recording(*_store(config)), "casewise-recording")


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

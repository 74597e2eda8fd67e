"""The process that chooses the cases: `casewise engine`, asked in lines of JSON."""

from __future__ import annotations

import atexit
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from casewise._binary import find_binary
from casewise._json import dumps, loads

__tracebackhide__ = True

Message = dict[str, Any]

_MOST_MESSAGE_BYTES = 4000


class _Engine:
    """The child ends when its input closes, so it does not outlive a killed pytest."""

    def __init__(self) -> None:
        command = [find_binary(), "engine"]
        # A pipe that nobody reads until the end could fill, and stop the child.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._messages,
            )
        except BaseException:
            self._messages.close()
            raise
        assert self._process.stdin is not None and self._process.stdout is not None
        self._input, self._output = self._process.stdin, self._process.stdout

    def exchange(self, message: Message) -> Message:
        with contextlib.suppress(OSError):
            self._input.write(dumps(message).encode() + b"\n")
            self._input.flush()
        line = self._output.readline()
        if line.startswith(b"{") and line.endswith(b"\n"):
            reply: Message = loads(line.decode())
            return reply
        self._messages.seek(0)
        said = self._messages.read(_MOST_MESSAGE_BYTES).decode(errors="replace")
        raise RuntimeError(
            f"{find_binary()} gave no answer. Is it the version of this package?\n{said}".strip()
        )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        self._close()

    def disown(self) -> None:
        """In a fork, whose copy of the pipe would keep the child alive."""
        self._process.returncode = 0
        self._close()

    def _close(self) -> None:
        for file in (self._input, self._output, self._messages):
            with contextlib.suppress(OSError):
                file.close()


_idle: list[_Engine] = []


def ask(
    request: Message, answer: Callable[[Message], Message] | None = None
) -> Message:
    """Raises ValueError for the user's mistakes. `answer` replies to the engine's questions.

    A request has an engine to itself, so threads may ask, and so may `answer`.
    """
    engine = _take()
    try:
        reply = engine.exchange(request)
        while answer is not None and "ask" in reply:
            reply = engine.exchange(answer(reply))
    except BaseException:
        # It may be in the middle of a search, as after Ctrl-C.
        engine.end()
        raise
    _idle.append(engine)
    if "errors" in reply:
        raise ValueError("\n\n".join(error["text"] for error in reply["errors"]))
    return reply


def _take() -> _Engine:
    with contextlib.suppress(IndexError):
        while not (engine := _idle.pop()).is_running():
            engine.end()
        return engine
    return _Engine()


def stop() -> None:
    """The next request starts the engine again."""
    while _idle:
        _idle.pop().end()


def _disown() -> None:
    while _idle:
        _idle.pop().disown()


atexit.register(stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)

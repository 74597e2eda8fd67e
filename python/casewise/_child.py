"""The process that writes the store: `casewise runs record`, fed lines of JSON."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import tempfile

from casewise._binary import find_binary

_SECONDS_TO_FINISH = 300
_MOST_MESSAGE_BYTES = 4000


class Child:
    """Raises OSError only when it is made. Any later failure is told by `close`."""

    def __init__(self, flags: list[str], folder: os.PathLike[str]) -> None:
        command = [find_binary(), "runs", "record", *flags]
        # A pipe that nobody reads until the end could fill, and stop the child.
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115
        # Apart from pytest's process group, it outlives Ctrl-C and writes what it was sent.
        group = 0
        if sys.platform == "win32":
            group = subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=self._messages,
                start_new_session=True,
                creationflags=group,
            )
        except BaseException:
            self._messages.close()
            raise
        assert self._process.stdin is not None
        self._pipe = self._process.stdin
        self._is_listening = True

    def send(self, line: str) -> None:
        """Once this returns, the line is recorded even if pytest is killed.

        The pipe is the only buffer, and the child takes from it in batches.
        """
        if self._is_listening:
            try:
                self._pipe.write(line.encode())
                self._pipe.flush()
            except (OSError, ValueError):
                self._is_listening = False

    def close(self) -> str | None:
        """Waits until all is written. Says what went wrong, if anything did."""
        with self._messages:
            with contextlib.suppress(OSError):
                self._pipe.close()
            try:
                code = self._process.wait(_SECONDS_TO_FINISH)
            except (subprocess.TimeoutExpired, KeyboardInterrupt):
                self._process.kill()
                self._process.wait()
                return "the recorder had not finished, and was stopped"
            if code == 0 and self._is_listening:
                return None
            self._messages.seek(0)
            message = self._messages.read(_MOST_MESSAGE_BYTES).decode(errors="replace")
            if self._messages.read(1):
                message += "\n[The rest is left out.]"
            return message.strip() or f"the recorder ended early, with code {code}"

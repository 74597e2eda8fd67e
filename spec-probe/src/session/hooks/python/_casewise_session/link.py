"""Talks to Casewise: one loopback connection for each call, one line of JSON for each message.

Casewise answers from memory, so even an event loop can wait for it.
"""

from __future__ import annotations

import base64
import errno
import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))

with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as _file:
    SETTINGS = json.load(_file)

REPLAY: bool = SETTINGS["replay"]
MAX_BODY: int = SETTINGS["maxBody"]
MAX_CAUSES = 16

TRUSTED = ContextVar("trusted", default=False)


@contextmanager
def trusted() -> Iterator[None]:
    """Marks the hooks' own use of sockets, which the guard lets be."""
    before = TRUSTED.set(True)
    try:
        yield
    finally:
        TRUSTED.reset(before)


class Request(NamedTuple):
    method: str
    url: str
    headers: list[tuple[str, str]]
    body: bytes


class Response(NamedTuple):
    status: int
    reason: str
    headers: list[tuple[str, str]]
    body: bytes


class Failure(NamedTuple):
    kind: str
    message: str
    code: str | None = None

    @classmethod
    def of(cls, error: BaseException, connected: bool) -> Failure:
        """Classes an error by the operating system's error beneath the library's own."""
        chain = _causes(error)
        names = {kind.__name__.lower() for one in chain for kind in type(one).__mro__}
        is_timeout = "timeout" in type(error).__name__.lower()
        if "gaierror" in names:
            kind = "dns"
        elif is_timeout and "newconnectionerror" not in names:
            kind = "timeout" if connected else "connectTimeout"
        elif connected:
            kind = "reset"
        elif names & {"sslerror", "certificateerror"}:
            kind = "tls"
        else:
            kind = "refused"
        return cls(kind, str(chain[-1]), type(error).__name__)

    def as_os_error(self) -> OSError:
        if self.kind == "dns":
            return socket.gaierror(socket.EAI_NONAME, self.message.split("] ", 1)[-1])
        if self.kind == "tls" and "ssl" in sys.modules:
            ssl = sys.modules["ssl"]
            kind = (
                ssl.SSLCertVerificationError if "CERT" in self.message else ssl.SSLError
            )
            error: OSError = kind(ssl.SSL_ERROR_SSL, self.message)
            return error
        if self.kind in ("connectTimeout", "timeout", "abandoned"):
            return socket.timeout("timed out")
        number = errno.ECONNRESET if self.kind == "reset" else errno.ECONNREFUSED
        return OSError(number, self.message.split("] ", 1)[-1])


def _causes(error: BaseException) -> list[BaseException]:
    """The error and its causes, down to the operating system's.

    Beneath that is what the server was handling when it made the call.
    """
    chain = [error]
    while len(chain) < MAX_CAUSES:
        is_standard = type(error).__module__ in ("builtins", "socket", "ssl")
        cause = error.__cause__ or error.__context__
        if cause is None or (is_standard and isinstance(error, OSError)):
            break
        error = cause
        chain.append(error)
    return chain


class Refusal(ConnectionError):
    """Casewise will not let this go on: a call was not recorded, or cannot be."""


class Link:
    """A call whose link is closed before it has an outcome counts as abandoned."""

    def __init__(self) -> None:
        self._socket = socket.socket()
        self._socket.settimeout(None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with trusted():
            self._socket.connect(("127.0.0.1", SETTINGS["port"]))
            self._socket.sendall(f"{SETTINGS['token']}\n".encode())

    def __enter__(self) -> Link:  # noqa: PYI034 (`Self` needs Python 3.11)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def ask(self, message: dict[str, Any]) -> dict[str, Any]:
        self._socket.sendall(json.dumps(message).encode() + b"\n")
        with self._socket.makefile("rb") as lines:
            line = (
                lines.readline()
                or b'{"refusal": "the connection to Casewise is closed"}'
            )
        reply: dict[str, Any] = json.loads(line)
        if "refusal" in reply:
            raise Refusal(reply["refusal"])
        return reply

    def begin(self, request: Request) -> Response | Failure | None:
        """Announces a call. In replay the answer is its recorded outcome."""
        body = base64.b64encode(request.body).decode()
        # Casewise hides the keys that the server has loaded for itself, as from a `.env` file.
        call = {**request._asdict(), "body": body, "environment": dict(os.environ)}
        reply = self.ask({"call": call})
        if found := reply.get("response"):
            content = base64.b64decode(found["body"])
            return Response(
                found["status"], found["statusText"], found["headers"], content
            )
        return Failure(**reply["failure"]) if REPLAY else None

    def end(self, outcome: Response | Failure) -> None:
        if isinstance(outcome, Failure):
            self.ask({"failure": outcome._asdict()})
            return
        head = {
            "status": outcome.status,
            "statusText": outcome.reason,
            "headers": outcome.headers,
        }
        self.ask(
            {"response": {**head, "body": base64.b64encode(outcome.body).decode()}}
        )

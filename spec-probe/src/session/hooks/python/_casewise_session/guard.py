"""Watches for traffic that the hooks cannot record. In replay it is stopped."""

from __future__ import annotations

import re
import socket
import sys
from typing import Any

from .link import REPLAY, SETTINGS, TRUSTED, Link

LOCAL = re.compile(
    r"|localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127(\.\d+){3}", re.IGNORECASE
)
NUMERIC = re.compile(r"\d+(\.\d+){3}|.*:.*")
REQUEST_LINE = re.compile(rb"[A-Z]+ \S+ HTTP/\d")


def install() -> None:
    sys.addaudithook(_audit)
    _guard_writes(socket.socket, "send")
    _guard_writes(socket.socket, "sendall")


def patch_ssl(ssl: Any) -> None:
    _guard_writes(ssl.SSLSocket, "send")
    _guard_writes(ssl.SSLObject, "write")


def patch_uvloop(uvloop: Any) -> None:
    """uvloop connects without Python's sockets."""
    real = uvloop.Loop.create_connection

    def create_connection(
        self: Any, factory: Any, host: Any = None, port: Any = None, **options: Any
    ) -> Any:
        if host is not None:
            _check_address((host, port))
        return real(self, factory, host, port, **options)

    uvloop.Loop.create_connection = create_connection


def _report(stray: str) -> None:
    """Tells Casewise, which in replay answers with a refusal."""
    if not TRUSTED.get():
        with Link() as link:
            link.ask({"stray": stray})


def _name(host: object) -> str:
    return host.decode("latin-1") if isinstance(host, bytes) else str(host or "")


def _check_address(address: object) -> None:
    if isinstance(address, tuple) and isinstance(address[0], (str, bytes)):
        host, port = _name(address[0]), address[1]
        if not LOCAL.fullmatch(host) or port in SETTINGS["recordedPorts"]:
            _report(f"a connection to {host}:{port}")


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        _check_address(arguments[1])
    # While recording, known clients look names up on other threads, where nothing marks them.
    elif event in ("socket.getaddrinfo", "socket.gethostbyname") and REPLAY:
        host = _name(arguments[0])
        if not (
            LOCAL.fullmatch(host)
            or NUMERIC.fullmatch(host)
            or host == socket.gethostname()
        ):
            _report(f"a look-up of {host}")


def _guard_writes(owner: type, name: str) -> None:
    """A local service, such as a database, may be used, but not over HTTP."""
    real = getattr(owner, name)

    def write(self: Any, data: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(data, (bytes, bytearray, memoryview)) and REQUEST_LINE.match(
            data
        ):
            host = re.search(rb"\r\nhost: *([^\r]+)", data, re.IGNORECASE)
            _report(
                f"an HTTP request to {_name(host[1]) if host else 'a local service'}"
            )
        return real(self, data, *args, **kwargs)

    setattr(owner, name, write)

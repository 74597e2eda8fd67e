"""Records and replays http.client, and so urllib, urllib3 and requests.

A connection gets a stand-in for its socket. While recording, the connection's own `connect` runs
once the request is whole, so that a failure to connect belongs to a known call.
"""

from __future__ import annotations

import functools
import io
import sys
from typing import Any

from . import wire
from .link import MAX_BODY, Failure, Link, Request, Response, trusted


def patch(client: Any) -> None:
    real_init = client.HTTPConnection.__init__

    @functools.wraps(real_init)
    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        real_init(self, *args, **kwargs)
        # On the instance, because subclasses have a `connect` of their own.
        self.connect = functools.partial(StandIn.attach, client, self)

    client.HTTPConnection.__init__ = init


class StandIn:
    def __init__(self, client: Any, connection: Any) -> None:
        self._client = client
        self._connection = connection
        self._sent = bytearray()
        self._request: Request | None = None
        self._link: Link | None = None
        self._replayed: Response | Failure | None = None
        self._real: Any = None

    @classmethod
    def attach(cls, client: Any, connection: Any) -> None:
        connection.sock = cls(client, connection)
        # urllib3 would warn of an unchecked certificate before there has been a handshake.
        connection.is_verified = True

    def __getattr__(self, name: str) -> Any:
        if name in ("settimeout", "setsockopt", "shutdown") and self._real is None:
            return lambda *_: None
        return getattr(self._real, name)

    def sendall(self, data: bytes) -> None:
        """Failures to connect are raised here, where the libraries expect them."""
        self._sent += data
        if self._request is not None:
            return
        connection = self._connection
        scheme = "https" if connection.default_port == 443 else "http"
        self._request = wire.read_request(
            self._sent, scheme, f"{connection.host}:{connection.port}"
        )
        if self._request is None:
            return
        self._link = Link()
        self._replayed = self._link.begin(self._request)
        if self._replayed is None:
            self._send_for_real(self._link)
        elif isinstance(self._replayed, Failure):
            self._raise_if_unconnected(self._replayed)

    def makefile(self, *_: object) -> io.BytesIO:
        if self._link is None or self._request is None:
            raise ConnectionError(
                "Casewise cannot record a request whose body is incomplete"
            )
        with self._link as link:
            outcome = self._replayed or self._receive_for_real(
                link, self._request.method
            )
        if isinstance(outcome, Response):
            return io.BytesIO(wire.write_response(outcome))
        if outcome.code == "RemoteDisconnected":
            raise self._client.RemoteDisconnected(outcome.message)
        raise outcome.as_os_error()

    def close(self) -> None:
        if self._link is not None:
            self._link.close()
        if self._real is not None:
            self._real.close()

    def _send_for_real(self, link: Link) -> None:
        connection = self._connection
        connection.sock = None
        try:
            with trusted():
                type(connection).connect(connection)
                self._real = connection.sock
                self._real.sendall(self._sent)
        except Exception as error:
            # A peer may answer and hang up before it has read everything: the answer decides.
            if self._real is None:
                link.end(Failure.of(error, connected=False))
                connection.close()
                raise
        finally:
            connection.sock = self

    def _receive_for_real(self, link: Link, method: str) -> Response:
        try:
            with self._client.HTTPResponse(self._real, method=method) as real:
                real.begin()
                body = real.read(MAX_BODY + 1)
                if real.length and len(body) <= MAX_BODY:
                    raise self._client.IncompleteRead(body, real.length)
        except Exception as error:
            link.end(Failure.of(error, connected=True))
            raise
        response = Response(real.status, real.reason, real.getheaders(), body)
        link.end(response)
        return response

    def _raise_if_unconnected(self, failure: Failure) -> None:
        if failure.kind not in ("dns", "refused", "connectTimeout", "tls"):
            return
        connection, error = self._connection, failure.as_os_error()
        modules = {kind.__module__ for kind in type(connection).__mro__}
        if failure.kind == "tls" or "urllib3.connection" not in modules:
            raise error
        # urllib3 retries, and requests picks its error, by these types.
        errors = sys.modules["urllib3.exceptions"]
        if failure.kind == "connectTimeout":
            message = f"Connection to {connection.host} timed out."
            raise errors.ConnectTimeoutError(connection, message) from error
        if failure.kind == "dns" and hasattr(errors, "NameResolutionError"):
            raise errors.NameResolutionError(
                connection.host, connection, error
            ) from error
        message = f"Failed to establish a new connection: {error}"
        raise errors.NewConnectionError(connection, message) from error

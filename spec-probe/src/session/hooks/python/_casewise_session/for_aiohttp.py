"""Records and replays aiohttp.

A request is written to a stand-in transport, so that aiohttp's own encoding, redirects and
timeouts all run. While recording, the session's own connector then makes the real connection.
"""

from __future__ import annotations

import sys
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from . import wire
from .link import MAX_BODY, Failure, Link, Refusal, Request, Response, trusted


def patch(aiohttp: Any) -> None:
    # A module of the server's own may have the same name.
    if not hasattr(aiohttp, "BaseConnector"):
        return
    real_connect = aiohttp.BaseConnector.connect

    async def connect(self: Any, req: Any, *args: Any, **kwargs: Any) -> Any:
        if "Upgrade" in req.headers:
            return await real_connect(self, req, *args, **kwargs)
        if req.proxy and req.proxy_auth and not req.is_ssl():
            # Connecting would add this, but by then the request has been written.
            req.headers["Proxy-Authorization"] = req.proxy_auth.encode()
        protocol = self._factory()
        stand_in = StandIn(
            aiohttp, req, protocol, lambda: real_connect(self, req, *args, **kwargs)
        )
        protocol.connection_made(stand_in)
        if "Expect" in req.headers:
            self._loop.call_soon(
                protocol.data_received, b"HTTP/1.1 100 Continue\r\n\r\n"
            )
        return aiohttp.connector.Connection(
            self, req.connection_key, protocol, self._loop
        )

    aiohttp.BaseConnector.connect = connect


class StandIn:
    def __init__(
        self,
        aiohttp: Any,
        req: Any,
        protocol: Any,
        connect: Callable[[], Awaitable[Any]],
    ) -> None:
        self._aiohttp = aiohttp
        self._req = req
        self._protocol = protocol
        self._connect = connect
        self._sent = bytearray()
        self._task: Any = None
        self._closed = False

    def write(self, data: bytes) -> None:
        self._sent += data
        url = self._req.url
        if self._task is None and (
            request := wire.read_request(
                self._sent, url.scheme, f"{url.raw_host}:{url.port}"
            )
        ):
            self._task = sys.modules["asyncio"].ensure_future(self._answer(request))

    def writelines(self, parts: Iterable[bytes]) -> None:
        self.write(b"".join(parts))

    def close(self) -> None:
        self._closed = True
        if self._task is not None:
            self._task.cancel()

    abort = close

    def is_closing(self) -> bool:
        return self._closed

    def get_extra_info(self, _name: str, default: object = None) -> object:
        return default

    def get_write_buffer_size(self) -> int:
        return 0

    def pause_reading(self) -> None:
        """The whole response is in memory already."""

    resume_reading = pause_reading

    async def _answer(self, request: Request) -> None:
        try:
            with Link() as link:
                outcome = link.begin(request) or await self._record(
                    link, request.method
                )
            if isinstance(outcome, Response):
                self._protocol.data_received(wire.write_response(outcome))
            elif outcome.kind != "abandoned":
                raise self._error(outcome)
        except Refusal as refusal:
            self._protocol.set_exception(
                self._aiohttp.ClientConnectionError(str(refusal))
            )
        except Exception as error:  # noqa: BLE001 (the request raises it)
            self._protocol.set_exception(error)

    async def _record(self, link: Link, method: str) -> Response:
        real = None
        try:
            with trusted():
                real = await self._connect()
                real.protocol.set_response_params(
                    skip_payload=method == "HEAD",
                    read_until_eof=True,
                    auto_decompress=False,
                )
                real.transport.write(bytes(self._sent))
            head, payload = await real.protocol.read()
            while head.code < 200:
                head, payload = await real.protocol.read()
            body = bytearray()
            while len(body) <= MAX_BODY and (part := await payload.readany()):
                body += part
        except Exception as error:
            link.end(Failure.of(error, connected=real is not None))
            raise
        finally:
            if real is not None:
                real.close()
        headers = [
            (k.decode("latin-1"), v.decode("latin-1")) for k, v in head.raw_headers
        ]
        response = Response(head.code, head.reason, headers, bytes(body))
        link.end(response)
        return response

    def _error(self, failure: Failure) -> Exception:
        aiohttp, cause = self._aiohttp, failure.as_os_error()
        error: Exception
        if failure.kind in ("connectTimeout", "timeout"):
            error = getattr(
                aiohttp, "ConnectionTimeoutError", aiohttp.ServerTimeoutError
            )(cause)
        elif failure.code in ("ServerDisconnectedError", "ClientPayloadError"):
            error = getattr(aiohttp, failure.code)(failure.message)
        elif failure.kind == "reset":
            error = aiohttp.ClientOSError(*cause.args)
        else:
            tls = "CertificateError" if isinstance(cause, ValueError) else "SSLError"
            name = "ClientConnector" + {"dns": "DNSError", "tls": tls}.get(
                failure.kind, "Error"
            )
            kind = getattr(aiohttp, name, aiohttp.ClientConnectorError)
            error = kind(self._req.connection_key, cause)
        return error

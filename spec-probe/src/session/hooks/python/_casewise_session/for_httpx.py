"""Records and replays httpx and httpx2 at their network transports, below redirects and auth."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .link import MAX_BODY, Failure, Link, Refusal, Request, Response, trusted

ERRORS = {
    "connectTimeout": "ConnectTimeout",
    "timeout": "ReadTimeout",
    "abandoned": "ReadTimeout",
    "reset": "ReadError",
}


def patch(httpx: Any) -> None:
    # A module of the server's own may have the same name.
    if not hasattr(httpx, "AsyncHTTPTransport"):
        return
    real_sync = httpx.HTTPTransport.handle_request
    real_async = httpx.AsyncHTTPTransport.handle_async_request

    def handle_request(self: Any, request: Any) -> Any:
        request.read()
        with _link(httpx) as link:
            outcome = link.begin(_describe(request))
            if outcome is None:
                body = bytearray()
                with _real_call(httpx, link):
                    real = real_sync(self, request)
                    try:
                        for part in real.stream:
                            body += part
                            if len(body) > MAX_BODY:
                                break
                    finally:
                        real.close()
                outcome = _record(link, real, body)
        return _deliver(httpx, outcome)

    async def handle_async_request(self: Any, request: Any) -> Any:
        await request.aread()
        with _link(httpx) as link:
            outcome = link.begin(_describe(request))
            if outcome is None:
                body = bytearray()
                with _real_call(httpx, link):
                    real = await real_async(self, request)
                    try:
                        async for part in real.stream:
                            body += part
                            if len(body) > MAX_BODY:
                                break
                    finally:
                        await real.aclose()
                outcome = _record(link, real, body)
        if isinstance(outcome, Failure) and outcome.kind == "abandoned":
            # httpx needs anyio for any asynchronous call.
            import anyio

            await anyio.sleep_forever()
        return _deliver(httpx, outcome)

    httpx.HTTPTransport.handle_request = handle_request
    httpx.AsyncHTTPTransport.handle_async_request = handle_async_request


@contextmanager
def _link(httpx: Any) -> Iterator[Link]:
    try:
        with Link() as link:
            yield link
    except Refusal as refusal:
        raise httpx.ConnectError(str(refusal)) from None


@contextmanager
def _real_call(httpx: Any, link: Link) -> Iterator[None]:
    try:
        with trusted():
            yield
    except httpx.TransportError as error:
        connected = not isinstance(error, (httpx.ConnectError, httpx.ConnectTimeout))
        link.end(Failure.of(error, connected)._replace(message=str(error)))
        raise


def _text(headers: Any) -> list[tuple[str, str]]:
    return [
        (name.decode("latin-1"), value.decode("latin-1")) for name, value in headers.raw
    ]


def _describe(request: Any) -> Request:
    return Request(
        request.method, str(request.url), _text(request.headers), request.content
    )


def _record(link: Link, real: Any, body: bytearray) -> Response:
    response = Response(
        real.status_code, real.reason_phrase, _text(real.headers), bytes(body)
    )
    link.end(response)
    return response


def _deliver(httpx: Any, outcome: Response | Failure) -> Any:
    if isinstance(outcome, Failure):
        kind: Any = getattr(httpx, outcome.code or "", None)
        if not (isinstance(kind, type) and issubclass(kind, httpx.TransportError)):
            kind = getattr(httpx, ERRORS.get(outcome.kind, "ConnectError"))
        raise kind(outcome.message) from outcome.as_os_error()
    headers = [
        [part.encode("latin-1", "replace") for part in pair] for pair in outcome.headers
    ]
    return httpx.Response(
        outcome.status,
        headers=headers,
        stream=httpx.ByteStream(outcome.body),
        extensions={
            "http_version": b"HTTP/1.1",
            "reason_phrase": outcome.reason.encode(),
        },
    )

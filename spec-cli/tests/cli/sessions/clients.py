"""One way to make a call with each of Python's HTTP clients."""

from __future__ import annotations

import asyncio
import functools
import gzip
import importlib
import json
import os
import socket
import ssl
import urllib.error
import urllib.parse
import urllib.request
from typing import Any, NamedTuple


class Call(NamedTuple):
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None
    seconds: float


@functools.cache
def trust() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if os.path.exists("api.pem"):
        context.load_verify_locations("api.pem")
    return context


def with_urllib(call: Call) -> tuple[int, bytes]:
    request = urllib.request.Request(
        call.url, call.body, call.headers, method=call.method
    )
    try:
        with urllib.request.urlopen(
            request, timeout=call.seconds, context=trust()
        ) as response:
            packed = response.headers["content-encoding"] == "gzip"
            return response.status, gzip.decompress(
                response.read()
            ) if packed else response.read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


def with_requests(call: Call) -> tuple[int, bytes]:
    response = importlib.import_module("requests").request(
        call.method,
        call.url,
        headers=call.headers,
        data=call.body,
        timeout=call.seconds,
        verify="api.pem",
    )
    return response.status_code, response.content


def with_socket(call: Call) -> tuple[int, bytes]:
    """Sends the body as it is, like a client that no hook knows."""
    place = urllib.parse.urlsplit(call.url)
    with socket.create_connection((place.hostname, place.port)) as connection:
        connection.sendall(call.body or b"")
        return 0, connection.recv(4)


async def with_aiohttp(call: Call) -> tuple[int, bytes]:
    aiohttp = importlib.import_module("aiohttp")
    async with aiohttp.request(
        call.method,
        call.url,
        headers=call.headers,
        data=call.body,
        ssl=trust(),
        timeout=aiohttp.ClientTimeout(call.seconds),
    ) as response:
        return response.status, await response.read()


async def with_httpx(package: str, asynchronous: bool, call: Call) -> tuple[int, bytes]:
    httpx = importlib.import_module(package)
    kind = httpx.AsyncClient if asynchronous else httpx.Client
    client = kind(
        verify=trust(),
        follow_redirects=True,
        timeout=None if asynchronous else call.seconds,
    )
    send = functools.partial(
        client.request, call.method, call.url, headers=call.headers, content=call.body
    )
    if asynchronous:
        async with client:
            response = await asyncio.wait_for(send(), call.seconds)
    else:
        with client:
            response = await asyncio.to_thread(send)
    return response.status_code, response.content


async def attempt(client: str, call: Call) -> dict[str, Any]:
    try:
        if client == "aiohttp":
            status, body = await with_aiohttp(call)
        elif client.startswith("httpx"):
            status, body = await with_httpx(
                client.split()[0], client.endswith("async"), call
            )
        else:
            send = {
                "urllib": with_urllib,
                "requests": with_requests,
                "socket": with_socket,
            }[client]
            status, body = await asyncio.to_thread(send, call)
    except Exception as error:  # noqa: BLE001 (its type is the result)
        reason = (
            f" {type(error.reason).__name__}"
            if type(error) is urllib.error.URLError
            else ""
        )
        return {"error": type(error).__name__ + reason}
    return {"status": status, "body": body.decode("latin-1")}


async def run(order: dict[str, Any]) -> str:
    """Makes the calls of one order at once, and adds the results to `results.log`."""
    os.environ.update(vault())
    order = json.loads(json.dumps(order).replace("$KEY", os.environ.get("KEY", "")))
    body = order["body"].encode("latin-1") if "body" in order else None
    method, headers = order.get("method", "GET"), order.get("headers", {})
    call = Call(method, order["url"], headers, body, order.get("seconds", 60))
    attempts = [attempt(order["client"], call) for _ in range(order.get("times", 1))]
    results = sorted(json.dumps(result) for result in await asyncio.gather(*attempts))
    log(results)
    return "done"


def vault() -> dict[str, str]:
    """A key that the server loads for itself."""
    if not os.path.exists("vault"):
        return {}
    with open("vault") as file:
        return {"KEY": file.read()}


def log(results: list[str]) -> None:
    with open("results.log", "a") as file:
        print(*results, sep="\n", file=file)

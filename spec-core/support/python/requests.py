"""Sends a case to an API as an HTTP request."""

import json
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from decimal import Decimal
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlsplit

import pytest

from .calls import Mismatch, Outcome

Operation = dict[str, Any]

ANSWERS: set[tuple[str, int]] = set()


@pytest.fixture(scope="module", autouse=True)
def reaches_the_api() -> Iterator[None]:
    """A wrong base URL gives 404 for everything, and each case alone would pass with that."""
    yield
    if {status for _, status in ANSWERS} == {404} and any("{" not in path for path, _ in ANSWERS):
        pytest.fail("Every valid case got 404, so check CASEWISE_BASE_URL.", pytrace=False)


def by_request(operation: Operation, case: dict, must_accept: bool) -> Outcome:
    status, text = send(case, operation)
    reply = f"{status} from {operation['method']} {operation['path']}: {text[:2000]}"
    if must_accept:
        ANSWERS.add((operation["path"], status))
    if status >= 500:
        raise Mismatch(f"must not make the server fail, but got {reply}")
    if not must_accept and status in (401, 403):
        raise Mismatch(f"was not let in, so check CASEWISE_HEADERS: got {reply}")
    if status in (400, 422) or (status >= 400 and not must_accept):
        return Outcome(False, error=reply)
    if status >= 300 and must_accept:
        # Whatever the case, the warning is the same, so pytest shows it once.
        warnings.warn(f"valid cases of {case['operation']} got {status}, so they show little")
    if not must_accept:
        return Outcome(True, reply)
    try:
        return Outcome(True, json.loads(text))
    except ValueError:
        return Outcome(True, text)


def send(case: dict, operation: Operation) -> tuple[int, str]:
    __tracebackhide__ = True
    base = urlsplit(os.environ.get("CASEWISE_BASE_URL", ""))
    if base.scheme not in ("http", "https") or not base.hostname or base.username:
        pytest.fail(
            "Set CASEWISE_BASE_URL to the server to test, as http://HOST:PORT/PREFIX, "
            "and CASEWISE_HEADERS to any credentials.",
            pytrace=False,
        )
    target, headers, body = to_request(operation, case["inputs"])
    for name, value in own_headers().items():
        if name in case.get("wrong_headers", ()):
            pytest.skip(f"CASEWISE_HEADERS sets {name}")
        headers[name] = f"{value}; {headers[name]}" if name == "cookie" and name in headers else value
    # This client follows no redirect and no proxy, so only that server is ever asked.
    connect = HTTPSConnection if base.scheme == "https" else HTTPConnection
    with closing(connect(base.netloc, timeout=30)) as connection:
        try:
            connection.request(operation["method"], base.path.rstrip("/") + target, body, headers)
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace")
        except (OSError, HTTPException) as error:
            raise Mismatch(f"got no answer from {base.netloc}: {error!r}") from None


def own_headers() -> dict[str, str]:
    try:
        headers = json.loads(os.environ.get("CASEWISE_HEADERS") or "{}")
    except ValueError:
        headers = None
    if not isinstance(headers, dict) or not all(is_printable(each) for each in headers.values()):
        pytest.fail(
            'CASEWISE_HEADERS must be JSON, like {"Authorization": "Bearer TOKEN"}.',
            pytrace=False,
        )
    return {name.lower(): value for name, value in headers.items()}


def to_request(operation: Operation, inputs: dict[str, Any]) -> "tuple[str, dict[str, str], bytes | None]":
    def encoded(part: str, escape: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
        for name, value in (inputs.get(part) or {}).items():
            if part == "body" and isinstance(value, dict):
                default = ("json", False)
            else:
                default = ("simple", False) if part in ("path", "header") else ("form", True)
            style, explode = operation["encodings"].get(f"{part}.{name}", default)
            yield name, encode(escape(name), value, style, explode, escape)

    path = quote(operation["path"].partition("#")[0], safe="/{}%:@!$&'()*+,;=?")
    for name, pieces in encoded("path", percent):
        if "".join(pieces) in ("", ".", "..") or "%2F" in "".join(pieces):
            pytest.skip(f"this value of {name} would change the route")
        path = path.replace(f"{{{percent(name)}}}", "".join(pieces))
    if "{" in path:
        pytest.skip("a request without this value would take another route")
    query = "&".join(piece for _, pieces in encoded("query", percent) for piece in pieces)
    headers = {name.lower(): "".join(pieces) for name, pieces in encoded("header", str)}
    if cookies := [piece for _, pieces in encoded("cookie", str) for piece in pieces]:
        headers["cookie"] = "; ".join(cookies)
    if not all(is_printable(value) and value == value.strip() for value in headers.values()):
        pytest.skip("a header cannot carry this value")
    body = None
    if "body" in inputs:
        headers["content-type"] = operation["content_type"]
        if "json" in operation["content_type"].lower():
            body = json.dumps(inputs["body"], default=float).encode()
        else:
            body = "&".join(p for _, pieces in encoded("body", percent) for p in pieces).encode()
    joint = "&" if "?" in path else "?"
    return path + joint + query if query else path, headers, body


def encode(name: str, value: Any, style: str, explode: bool, escape: Callable[[str], str]) -> list[str]:
    """A parameter in one of OpenAPI's styles, as the pieces of a query or of a path's segment."""
    if style.startswith("json"):
        text = escape(json.dumps(value, default=float, separators=(",", ":")))
        return [text if style == "json-value" else f"{name}={text}"]
    if isinstance(value, dict):
        pairs = [(escape(key), escape(to_text(each))) for key, each in value.items()]
        items = [text for pair in pairs for text in pair]
    else:
        items = [escape(to_text(each)) for each in (value if isinstance(value, list) else [value])]
        pairs = [(name, item) for item in items]
    if style == "deepObject" and isinstance(value, dict):
        return [f"{name}%5B{key}%5D={item}" for key, item in pairs]
    if style in ("simple", "label"):
        if explode and isinstance(value, dict):
            items = [f"{key}={item}" for key, item in pairs]
        lead = "." if style == "label" else ""
        return [lead + (lead if lead and explode else ",").join(items)]
    if not explode:
        pairs = [
            (
                name,
                {"spaceDelimited": "%20", "pipeDelimited": "%7C"}.get(style, ",").join(items),
            )
        ]
    return [f"{';' if style == 'matrix' else ''}{key}={item}" for key, item in pairs]


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (float, Decimal)):
        return format(Decimal(str(value)), "f")
    return json.dumps(value)


def percent(text: str) -> str:
    return quote(text, safe="")


def is_printable(text: object) -> bool:
    return isinstance(text, str) and text.isascii() and text.isprintable()

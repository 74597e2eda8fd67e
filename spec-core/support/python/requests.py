"""Writes a case's inputs as an HTTP request."""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from decimal import Decimal
from hashlib import sha256
from typing import Any
from urllib.parse import quote, unquote

import pytest

Operation = dict[str, Any]


def to_request(operation: Operation, inputs: dict[str, Any]) -> "tuple[str, dict[str, str], bytes | None]":
    def encoded(part: str, escape: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
        for name, value in (inputs.get(part) or {}).items():
            yield name, encode_field(operation, part, name, value, escape)

    texts = {name: "".join(pieces) for name, pieces in encoded("path", percent)}
    path = ""
    for at, piece in enumerate(re.split(r"\{([^}]*)\}", operation["path"].partition("#")[0])):
        text = texts.get(piece, texts.get(piece.rstrip("+*")))
        if at % 2 == 0:
            path += quote(piece, safe="/%:@!$&'()*+,;=?")
        elif text is None:
            pytest.skip("a request without this value would take another route")
        elif text in ("", ".", "..") or "%2F" in text:
            pytest.skip(f"this value of {piece} would change the route")
        else:
            path += text
    query = "&".join(piece for _, pieces in encoded("query", percent) for piece in pieces)
    headers = {name.lower(): "".join(pieces) for name, pieces in encoded("header", str)}
    if cookies := [piece for _, pieces in encoded("cookie", str) for piece in pieces]:
        headers["cookie"] = "; ".join(cookies)
    if not all(is_printable(value) and value == value.strip() for value in headers.values()):
        pytest.skip("a header cannot carry this value")
    body = None
    if "body" in inputs:
        headers["content-type"], body = to_body(operation, inputs["body"])
    joint = "&" if "?" in path else "?"
    return path + joint + query if query else path, headers, body


def to_body(operation: Operation, body: Any) -> tuple[str, bytes]:
    """The body's media type, and its bytes."""
    content_type = operation["content_type"]
    if essence(content_type) == "application/x-www-form-urlencoded":
        named = (body or {}).items()
        fields = [encode_field(operation, "body", name, value, percent) for name, value in named]
        return content_type, "&".join(piece for pieces in fields for piece in pieces).encode()
    # Only with multipart.
    if essence(content_type) == "multipart/form-data":
        return to_multipart(operation, body or {})
    # Only with raw.
    if not is_json_type(content_type):
        return content_type, to_bytes(to_text(body))
    return content_type, json.dumps(body, default=float).encode()


def to_multipart(operation: Operation, fields: dict[str, Any]) -> tuple[str, bytes]:
    parts = [part for name, value in fields.items() for part in to_parts(operation, name, value)]
    # No content holds its own hash.
    boundary = sha256(b"".join(parts)).hexdigest()[:32]
    mark = f"--{boundary}".encode()
    body = b"".join(mark + b"\r\n" + part + b"\r\n" for part in parts) + mark + b"--\r\n"
    return f"multipart/form-data; boundary={boundary}", body


def to_parts(operation: Operation, name: str, value: Any) -> Iterator[bytes]:
    """A field of a multipart form, which has a part for each item or for each piece of its style."""
    if f"body.{name}" in operation["encodings"]:
        for piece in encode_field(operation, "body", name, value, percent):
            key, _, text = piece.partition("=")
            yield to_part(unquote(key), unquote(text).encode())
        return
    content_type, filename = operation["parts"].get(f"body.{name}", ("", ""))
    for item in value if isinstance(value, list) else [value]:
        if filename and isinstance(item, str):
            yield to_part(name, to_bytes(item), content_type or "application/octet-stream", filename)
        elif is_json_type(content_type):
            yield to_part(name, json.dumps(item, default=float).encode(), content_type)
        elif isinstance(item, (dict, list)):
            yield to_part(name, to_text(item).encode(), "application/json")
        else:
            yield to_part(name, to_text(item).encode(), content_type)


def to_part(name: str, content: bytes, content_type: str = "", filename: str = "") -> bytes:
    escapes = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
    head = f'Content-Disposition: form-data; name="{name.translate(escapes)}"'
    if filename:
        head += f'; filename="{filename.translate(escapes)}"'
    if content_type:
        head += f"\r\nContent-Type: {content_type}"
    return f"{head}\r\n\r\n".encode() + content


def to_bytes(content: str) -> bytes:
    """A file is given as its text, or as a `data:` URL in Base64."""
    head, comma, rest = content.partition(",")
    if comma and head.startswith("data:") and head.endswith(";base64"):
        return b64decode(rest)
    return content.encode()


def essence(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def is_json_type(content_type: str) -> bool:
    return essence(content_type).endswith(("/json", "+json"))


def encode_field(
    operation: Operation, part: str, name: str, value: Any, escape: Callable[[str], str]
) -> list[str]:
    if part == "body" and isinstance(value, dict):
        default = ("json", False)
    else:
        default = ("simple", False) if part in ("path", "header") else ("form", True)
    style, explode = operation["encodings"].get(f"{part}.{name}", default)
    return encode(escape(name), value, style, explode, escape)


def encode(name: str, value: Any, style: str, explode: bool, escape: Callable[[str], str]) -> list[str]:
    """A parameter in one of OpenAPI's styles, as the pieces of a query or of a path's segment."""
    style, is_bare, _ = style.partition("-value")
    if style == "json":
        text = escape(json.dumps(value, default=float, separators=(",", ":")))
        return [text if is_bare else f"{name}={text}"]
    if style == "deepObject" and isinstance(value, (dict, list)):
        inner = value.items() if isinstance(value, dict) else enumerate(value)
        named = [(name + escape(f"[{key}]"), each) for key, each in inner]
        return [piece for key, each in named for piece in encode(key, each, style, True, escape)]
    if isinstance(value, dict):
        pairs = [(escape(key), escape(to_text(each))) for key, each in value.items()]
        items = [text for pair in pairs for text in pair]
    else:
        items = [escape(to_text(each)) for each in (value if isinstance(value, list) else [value])]
        pairs = [(name, item) for item in items]
    if style in ("simple", "label"):
        if explode and isinstance(value, dict):
            items = [f"{key}={item}" for key, item in pairs]
        lead = "." if style == "label" else ""
        return [lead + (lead if lead and explode else ",").join(items)]
    delimiter = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}.get(style)
    joined = (escape(delimiter) if delimiter else ",").join(items)
    if is_bare:
        return [joined]
    lead = ";" if style == "matrix" else ""
    return [f"{lead}{key}={item}" for key, item in (pairs if explode else [(name, joined)])]


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (float, Decimal)):
        return format(Decimal(str(value)), "f")
    return json.dumps(value, default=float)


def percent(text: str) -> str:
    return quote(text, safe="")


def is_printable(text: object) -> bool:
    return isinstance(text, str) and text.isascii() and text.isprintable()

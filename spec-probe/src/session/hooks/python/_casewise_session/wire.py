"""HTTP/1.1 as bytes, for the clients that are given a stand-in for their socket."""

from __future__ import annotations

from .link import Request, Response

FRAMING = ("connection", "keep-alive", "transfer-encoding")


def read_request(sent: bytearray, scheme: str, host: str) -> Request | None:
    """The request that a client has written, or None if more of it is to come."""
    head_end = sent.find(b"\r\n\r\n")
    if head_end < 0:
        return None
    first, *lines = sent[:head_end].decode("latin-1").split("\r\n")
    method, target, _ = first.split(" ", 2)
    headers = [
        (name, value.strip())
        for name, _, value in (line.partition(":") for line in lines)
    ]
    named = {name.lower(): value for name, value in headers}
    start = head_end + 4
    if "chunked" in named.get("transfer-encoding", "").lower():
        body = _join_chunks(sent, start) if sent.endswith(b"0\r\n\r\n") else None
    elif len(sent) - start >= int(named.get("content-length", 0)):
        body = bytes(sent[start:])
    else:
        body = None
    if body is None:
        return None
    # A request to a proxy names the whole URL.
    whole = target.startswith(("http://", "https://"))
    url = target if whole else f"{scheme}://{named.get('host', host)}{target}"
    return Request(method, url, headers, body)


def _join_chunks(sent: bytearray, at: int) -> bytes | None:
    body = bytearray()
    while (line_end := sent.find(b"\r\n", at)) >= 0:
        size = int(sent[at:line_end].split(b";")[0], 16)
        if size == 0:
            return bytes(body)
        body += sent[line_end + 2 : line_end + 2 + size]
        at = line_end + size + 4
    return None


def write_response(response: Response) -> bytes:
    """A whole response, after which the client drops the connection."""
    fields = [
        (name, value) for name, value in response.headers if name.lower() not in FRAMING
    ]
    if not any(name.lower() == "content-length" for name, _ in fields):
        fields.append(("Content-Length", str(len(response.body))))
    lines = [f"HTTP/1.1 {response.status} {response.reason}", *map(": ".join, fields)]
    head = "\r\n".join([*lines, "Connection: close", "", ""])
    return head.encode("latin-1", "replace") + response.body

"""Everything that the pages reach over HTTP: the reader's site, API and MCP server, and a model."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Reply = tuple[int, object]
"""A status, and HTML as a string or anything else as JSON."""

MCP_RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "empty", "version": "1"},
    },
    "tools/list": {"tools": []},
}

PLAN = [
    {"action": "fill", "element": "age", "value": "30"},
    {"action": "click", "element": "sign_up", "value": ""},
    {"action": "expect_text", "element": "", "value": "Welcome"},
]


def sign_up(body: str) -> Reply:
    age = dict(parse_qsl(body)).get("age", "")
    if age.isdecimal() and 18 <= int(age) <= 120:
        return 200, "<h1>Welcome</h1>"
    return 422, "<p class=problem>You must be 18 to 120 years old.</p>"


def create_pet(body: str) -> Reply:
    pet = json.loads(body or "null")
    age = pet.get("age") if isinstance(pet, dict) else None
    return (201, pet) if type(age) is int and 0 <= age <= 30 else (422, {})


def answer_mcp(body: str) -> Reply:
    message = json.loads(body)
    if "id" not in message:
        return 202, ""
    result = MCP_RESULTS[message["method"]]
    return 200, {"jsonrpc": "2.0", "id": message["id"], "result": result}


def plan(_: str) -> Reply:
    message = {"role": "assistant", "content": json.dumps({"steps": PLAN})}
    return 200, {"choices": [{"message": message, "finish_reason": "stop"}]}


POSTS = {
    "/sign-up": sign_up,
    "/pets": create_pet,
    "/mcp": answer_mcp,
    "/v1/chat/completions": plan,
}


class Handler(BaseHTTPRequestHandler):
    def __init__(self, project: Path, *arguments: Any) -> None:
        self.project = project
        super().__init__(*arguments)

    def do_GET(self) -> None:
        match urlsplit(self.path).path:
            case "/sign-up":
                # Read each time, since a page of the manual may edit it.
                self.reply(200, (self.project / "sign-up.html").read_text("utf-8"))
            case "/rates":
                self.reply(200, {"rate": 1.25})
            case _:
                self.reply(404, "")

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.reply(*POSTS[self.path](body))

    def log_message(self, *_: Any) -> None:
        """A failed test shows the commands' output, which a log of requests would bury."""

    def reply(self, status: int, content: object) -> None:
        if isinstance(content, str):
            kind, body = "text/html", content.encode()
        else:
            kind, body = "application/json", json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serve(project: Path) -> Iterator[str]:
    """Gives the address, on a free port of loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, project)) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

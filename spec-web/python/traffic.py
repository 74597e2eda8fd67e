"""Watches what a page does once its form is submitted."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from playwright.sync_api import Dialog, Error, Page, Request, Response


class Traffic:
    """The requests, dialogs and crashes of a page, from `start` to `stop`."""

    def __init__(self, page: Page, texts: list[str]) -> None:
        self.page = page
        self.texts = texts
        self.submitted = False
        self.background: set[str] = set()
        self.pending: set[Request] = set()
        self.dropped: set[Request] = set()
        self.seen = 0
        # The requests that may be the submission, and whether each surely is.
        self.sent: dict[Request, bool] = {}
        self.responses: list[Response] = []
        self.failures: list[str] = []
        self.exceptions: list[str] = []
        self.dialogs: list[str] = []
        self.listeners: dict[Any, Any] = {
            "request": self.on_request,
            "response": self.on_response,
            "requestfinished": self.on_finished,
            "requestfailed": self.on_failed,
            "pageerror": self.on_exception,
            "dialog": self.on_dialog,
        }

    def start(self) -> None:
        for event, listener in self.listeners.items():
            self.page.on(event, listener)

    def stop(self) -> None:
        for event, listener in self.listeners.items():
            self.page.remove_listener(event, listener)

    def on_request(self, request: Request) -> None:
        if request.resource_type not in ("document", "fetch", "xhr"):
            return
        endpoint = f"{request.method} {request.url.partition('?')[0]}"
        if not self.submitted:
            self.background.add(endpoint)
            return
        self.pending.add(request)
        self.seen += 1
        is_own = urlsplit(request.url).hostname == urlsplit(self.page.url).hostname
        if request.redirected_from in self.sent:
            self.sent[request] = self.sent[request.redirected_from]
        elif request.is_navigation_request():
            if request.frame == self.page.main_frame or request.method == "POST":
                self.sent[request] = True
        elif self.has_values(request):
            # A GET may only check one field.
            self.sent[request] = request.method != "GET"
        elif request.method != "GET" and is_own and endpoint not in self.background:
            self.sent[request] = False

    def has_values(self, request: Request) -> bool:
        """Tells the submission from polls and analytics."""
        content = content_of(request)
        # A short value is in almost any text.
        long = [text for text in self.texts if len(text) > 3]
        if request.method == "GET" and not long:
            return any(f"={text}&" in f"{content.strip()}&" for text in self.texts)
        texts = long or self.texts
        found = sum(text in content or json.dumps(text) in content for text in texts)
        return found > 0 and 2 * found >= len(texts)

    def on_response(self, response: Response) -> None:
        if response.request in self.sent:
            self.responses.append(response)

    def on_finished(self, request: Request) -> None:
        self.pending.discard(request)

    def on_failed(self, request: Request) -> None:
        self.pending.discard(request)
        self.dropped.add(request)
        # Chromium gives these for an answer that has no content, or is not read.
        harmless = ("net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE")
        if request in self.sent and request.failure not in harmless:
            self.failures.append(f"{request.method} {request.url}: {request.failure}")

    def on_exception(self, error: Error) -> None:
        if self.submitted:
            self.exceptions.append(error.message)

    def on_dialog(self, dialog: Dialog) -> None:
        if dialog.type == "alert":
            self.dialogs.append(dialog.message)
        dialog.accept()

    def is_waiting(self) -> bool:
        answered = {response.request for response in self.responses}
        return any(each in self.sent for each in self.pending - answered)

    def is_leaving(self) -> bool:
        """Whether an answer is about to replace the document."""
        return any(
            each.request.is_navigation_request()
            and each.frame == self.page.main_frame
            and each.request not in self.dropped
            and not 300 <= each.status < 400
            for each in self.responses
        ) or any(
            each.is_navigation_request() and each in self.sent for each in self.pending
        )

    def answers(self) -> list[Response]:
        """The responses to the submission, with its redirects."""
        surest = any(self.sent.values())
        return [each for each in self.responses if self.sent[each.request] == surest]

    def data(self) -> object:
        """The JSON of the first answer that has any."""
        for response in self.answers():
            is_json = "json" in response.headers.get("content-type", "")
            if is_json and response.request not in self.pending:
                with suppress(Error, ValueError):
                    return response.json()
        return None

    def plain_answers(self) -> list[str]:
        """The bodies of the finished answers that are JSON or plain text."""
        return [
            each.text()
            for each in self.answers()
            if each.request not in self.pending
            and not 300 <= each.status < 400
            and re.search("json|text/plain", each.headers.get("content-type", ""))
        ]


def content_of(request: Request) -> str:
    body = (request.post_data_buffer or b"").decode(errors="replace")
    query = urlsplit(request.url).query
    return f"{body} {unquote_plus(body)} {unquote_plus(query)}"

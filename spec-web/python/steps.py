"""The steps that a test written from an instruction is made of."""

import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from browser import TIMEOUT, visit
from elements import Elements
from playwright.sync_api import Error, Locator, Page, Request, expect
from tab import origin

# Seconds for which a page must make no request to count as having answered.
QUIET = 0.2
# Milliseconds that an assertion may take to come true.
PATIENCE = TIMEOUT * 1000 / 4
IS_INVALID = "(node) => !node.validity.valid || node.ariaInvalid === 'true'"
MARK = "(nodes, name) => nodes.length === 1 && nodes[0].setAttribute(name, '')"
SHOWN_LABEL = "(node) => [...(node.labels ?? [])].find((it) => it.checkVisibility())"


class Steps:
    """Each action waits for the page's answer.

    Otherwise a check that something is absent, or is still there, would pass
    before the page had had the time to prove it wrong.
    """

    def __init__(self, page: Page, elements: Elements) -> None:
        elements.verify(page)
        self.page = page
        self.elements = elements
        self.origin = origin(page.url)
        self.pending: set[Request] = set()
        page.on("request", self.note)
        page.on("requestfinished", lambda request: self.pending.discard(request))
        page.on("requestfailed", lambda request: self.pending.discard(request))
        self.marks = {
            key: f"data-casewise-{at}" for at, key in enumerate(elements.table)
        }
        self.mark()
        self.first_text = ""
        self.has_sent = False
        # For each assertion about the page's text: does it owe anything to the actions?
        self.proofs: list[Callable[[], bool]] = []

    def mark(self) -> None:
        """A step may change the text that an element is found by, so those get a mark."""
        for key, mark in self.marks.items():
            if self.elements.locator(key).startswith("role="):
                # The page may be on its way to another.
                with suppress(Error):
                    self.locate(key).evaluate_all(MARK, mark)

    def note(self, request: Request) -> None:
        if request.resource_type in ("document", "fetch", "xhr"):
            self.pending.add(request)
            self.has_sent = True

    def settle(self) -> None:
        start = busy = time.monotonic()
        while time.monotonic() < min(busy + QUIET, start + TIMEOUT / 2):
            self.page.wait_for_timeout(20)
            if self.pending:
                busy = time.monotonic()
        # What is left is a stream or a long poll.
        self.pending.clear()
        self.mark()

    def wait_until(self, holds: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + PATIENCE / 1000
        while not holds():
            if time.monotonic() > deadline:
                return False
            self.page.wait_for_timeout(50)
        return True

    def locate(self, key: str) -> Locator:
        marked = self.page.locator(f"[{self.marks[key]}]")
        if marked.count() == 1:
            return marked
        return self.page.locator(self.elements.locator(key))

    def find(self, key: str) -> Locator:
        element = self.locate(key)
        return element if element.count() == 1 else self.elements.find(self.page, key)

    def fill(self, key: str, value: str) -> None:
        self.find(key).fill(value)

    def select(self, key: str, value: str) -> None:
        self.find(key).select_option(value=value)
        self.settle()

    def check(self, key: str, *, ticked: bool = True) -> None:
        box = self.find(key)
        # A styled checkbox is hidden behind its label, which is what people click.
        label = box.evaluate_handle(SHOWN_LABEL).as_element()
        size = box.bounding_box()
        is_styled = not size or min(size["width"], size["height"]) < 5
        (label if label and is_styled else box).set_checked(ticked)
        self.settle()

    def uncheck(self, key: str) -> None:
        self.check(key, ticked=False)

    def click(self, key: str) -> None:
        self.find(key).click()
        self.settle()

    def press(self, key: str, name: str) -> None:
        self.find(key).press(name)
        self.settle()

    def goto(self, path: str) -> None:
        visit(self.page, self.origin + path)
        self.settle()

    def expect_text(self, text: str, *, within: str | None = None) -> None:
        where = self.find(within) if within else self.page.locator("body")
        message = f"{within or 'the page'} does not show {text!r}"
        if where.evaluate("(node) => node.localName") == "input":
            expect(where, message).to_have_value(phrase(text), timeout=PATIENCE)
        else:
            expect(where, message).to_contain_text(
                phrase(text), use_inner_text=True, timeout=PATIENCE
            )
        if not within:
            self.note_proof(lambda: self.shows_anew(text))

    def expect_no_text(self, text: str) -> None:
        self.settle()
        expect(
            self.page.locator("body"), f"the page shows {text!r}"
        ).not_to_contain_text(phrase(text), use_inner_text=True, timeout=PATIENCE)
        self.note_proof(self.has_reacted)

    def expect_url(self, part: str) -> None:
        arrived = self.wait_until(lambda: address_has(self.page.url, part))
        where = "the path" if is_path(part) else "what follows the host"
        fault = "is not" if part == "/" else "does not have"
        require(arrived, f"{where} in {self.page.url} {fault} {part!r}")

    def expect_title(self, text: str) -> None:
        message = f"the title does not have {text!r}"
        expect(self.page, message).to_have_title(phrase(text), timeout=PATIENCE)

    def expect_value(self, key: str, value: str) -> None:
        message = f"{key} does not hold {value!r}"
        expect(self.find(key), message).to_have_value(value, timeout=PATIENCE)

    def expect_visible(self, key: str) -> None:
        expect(self.locate(key), f"{key} is not shown").to_be_visible(timeout=PATIENCE)

    def expect_hidden(self, key: str) -> None:
        expect(self.locate(key), f"{key} is shown").to_be_hidden(timeout=PATIENCE)

    def expect_enabled(self, key: str) -> None:
        expect(self.find(key), f"{key} is disabled").to_be_enabled(timeout=PATIENCE)

    def expect_disabled(self, key: str) -> None:
        expect(self.find(key), f"{key} is enabled").to_be_disabled(timeout=PATIENCE)

    def expect_checked(self, key: str) -> None:
        expect(self.find(key), f"{key} is off").to_be_checked(timeout=PATIENCE)

    def expect_unchecked(self, key: str) -> None:
        expect(self.find(key), f"{key} is on").not_to_be_checked(timeout=PATIENCE)

    def expect_invalid(self, key: str) -> None:
        is_invalid = self.wait_until(lambda: self.find(key).evaluate(IS_INVALID))
        require(is_invalid, f"{key} is not marked as invalid")

    def remember_text(self) -> None:
        """Notes the page as it is before any action, for `expect_change`."""
        self.settle()
        self.first_text = self.page.inner_text("body")
        self.has_sent = False
        self.proofs.clear()

    def expect_change(self) -> None:
        """Fails if the assertions about text would have held on a page that does nothing."""
        is_proven = self.wait_until(lambda: any(proves() for proves in self.proofs))
        require(
            is_proven,
            "what the test expects was so before any action, and would be if nothing "
            "happened: expect something that only the actions bring about",
        )

    def note_proof(self, proves: Callable[[], bool]) -> None:
        # What is shown now may be gone by the end, and what is not may still come.
        holds_now = proves()
        self.proofs.append(lambda: holds_now or proves())

    def shows_anew(self, text: str) -> bool:
        """Whether the text stands in a line that the page did not have at first."""
        line = re.compile(f"^.*{phrase(text).pattern}.*", re.IGNORECASE | re.MULTILINE)
        now = Counter(line.findall(self.page.inner_text("body")))
        return bool(now - Counter(line.findall(self.first_text)))

    def has_reacted(self) -> bool:
        """Whether the page has sent or shown anything, or the browser has stopped its form."""
        return (
            self.has_sent
            or self.page.inner_text("body") != self.first_text
            or self.page.locator(":user-invalid").count() > 0
        )


def require(holds: bool, message: str) -> None:
    """Unlike an `assert` outside a test file, this still checks under `python -O`."""
    if not holds:
        raise AssertionError(message)


def phrase(text: str) -> re.Pattern[str]:
    """The text in any case, as whole words: "valid" is not in "invalid", nor 5 in 15."""
    body = r"\s+".join(map(re.escape, text.split()))
    before = "(?<![a-z0-9])" if re.match("[a-zA-Z0-9]", text) else ""
    after = "(?![a-z0-9])" if re.search("[a-zA-Z0-9]$", text) else ""
    return re.compile(before + body + after, re.IGNORECASE)


def is_path(part: str) -> bool:
    return "/" in part and "=" not in part and "?" not in part


def address_has(url: str, part: str) -> bool:
    """The host is not searched, nor is the query for a path: `/login?next=/home`."""
    parts = urlsplit(url)
    if part == "/":
        return parts.path == "/"
    query = f"?{parts.query}" if parts.query and not is_path(part) else ""
    return unquote(part) in unquote(f"{parts.path}{query}#{parts.fragment}")

"""Gives each test the page as a new visitor gets it, and takes screenshots."""

import json
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from browser import SCRATCH, TIMEOUT, CannotRun, launch, visit
from playwright.sync_api import Browser, Error, Frame, Page, Request, sync_playwright

MOST_SCREENSHOTS = 25
# Ends the page's scripts and empties its storage. False if it cannot empty all of it.
WIPE = """async (saved) => {
  window.stop();
  document.open();  // This removes every listener, so none runs when the page is left.
  document.close();
  const workers = await navigator.serviceWorker?.getRegistrations();
  const kept = [workers, await indexedDB.databases(), await window.caches?.keys()];
  if (kept.some((list) => list?.length)) return false;
  const last = Math.max(setTimeout(() => {}), requestAnimationFrame(() => {}));
  if (last > 100000) return false;
  for (let id = last; id > 0; id--) clearTimeout(id), cancelAnimationFrame(id);
  history.replaceState(null, "", "/casewise-between-tests");
  window.name = "";
  sessionStorage.clear();
  localStorage.clear();
  for (const { name, value } of saved) localStorage.setItem(name, value);
  return true;
}"""


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class Tab:
    """One page for many tests, since a new one costs more than most tests do.

    Where a test may have left something that cannot be wiped, the next one gets
    a new browser context.
    """

    def __init__(self, browser: Browser, url: str, storage_state: str | None) -> None:
        self.browser = browser
        self.url = url
        self.page: Page | None = None
        self.origins: set[str] = set()
        self.failures_to_open: list[CannotRun] = []
        self.has_opened = False
        self.screenshots = 0
        self.held: bytes | None = None
        self.loading: set[Request] = set()
        # Addresses that stay open, or are asked for without a pause.
        self.endless: set[str] = set()
        self.saved: Any = {"cookies": [], "origins": []}
        if storage_state:
            path = Path(__file__).parent / storage_state
            try:
                self.saved = json.loads(path.read_text(encoding="utf-8-sig"))
            except (OSError, ValueError) as cause:
                error = CannotRun(
                    f"cannot read the storage state {path} ({type(cause).__name__})",
                    "save one with `playwright codegen --save-storage=FILE URL`",
                )
                error.tell_casewise()
                raise error from None

    def open(self) -> Page:
        """The page as a new visitor gets it."""
        if len(self.failures_to_open) >= 2:
            raise self.failures_to_open[-1].with_traceback(None)
        if self.page is None or not self.wipe(self.page):
            self.discard()
            context = self.browser.new_context(storage_state=self.saved)
            context.set_default_timeout(TIMEOUT * 1000 / 2)
            self.page = context.new_page()
            self.page.on("framenavigated", self.note_origin)
            self.page.on("request", self.note_request)
            self.page.on("requestfinished", lambda done: self.loading.discard(done))
            self.page.on("requestfailed", lambda done: self.loading.discard(done))
        self.origins.clear()
        self.loading.clear()
        try:
            visit(self.page, self.url)
        except CannotRun as error:
            self.failures_to_open.append(error)
            self.discard()
            raise
        self.failures_to_open.clear()
        self.has_opened = True
        self.await_scripts(self.page)
        return self.page

    def note_request(self, request: Request) -> None:
        is_needed = request.resource_type in ("script", "fetch", "xhr")
        if is_needed and request.url.partition("?")[0] not in self.endless:
            self.loading.add(request)

    def await_scripts(self, page: Page) -> None:
        """A form may work only once its scripts, and what they ask for, have arrived."""
        deadline = time.monotonic() + TIMEOUT / 10
        while self.loading and time.monotonic() < deadline:
            page.wait_for_timeout(10)
        self.endless.update(each.url.partition("?")[0] for each in self.loading)

    def note_origin(self, frame: Frame) -> None:
        if not frame.url.startswith("about:"):
            self.origins.add(origin(frame.url))

    def wipe(self, page: Page) -> bool:
        here, context = origin(page.url), page.context
        if self.origins != {here} or context.pages != [page]:
            return False
        saved = [
            each for each in self.saved.get("origins", []) if each["origin"] == here
        ]
        try:
            if not page.evaluate(WIPE, saved[0]["localStorage"] if saved else []):
                return False
            context.clear_cookies()
            if self.saved.get("cookies"):
                context.add_cookies(self.saved["cookies"])
        except Error:
            return False
        return True

    def discard(self) -> None:
        if self.page:
            self.page.context.close()
        self.page = None

    def hold_screenshot(self) -> None:
        """Keeps the page as it is now for the report, as a control is about to replace it."""
        if SCRATCH and self.page and self.screenshots < MOST_SCREENSHOTS:
            with suppress(Error):
                self.held = self.page.screenshot(timeout=TIMEOUT * 1000 / 2)

    def photograph(self, test: str) -> None:
        """Leaves a screenshot for the report. `test` is empty for the run's last one."""
        self.screenshots += 1
        if SCRATCH and self.page and (self.screenshots <= MOST_SCREENSHOTS or not test):
            path = Path(SCRATCH, f"{uuid.uuid4()}.png")
            with suppress(Error):
                path.write_bytes(
                    self.held or self.page.screenshot(timeout=TIMEOUT * 1000 / 2)
                )
                path.with_suffix(".test").write_text(test, encoding="utf-8")


def fixtures(
    url: str, storage_state: str | None, show_browser: bool
) -> tuple[Any, Any]:
    """The fixtures `tab` and `page`, for a test file to keep under those names.

    `storage_state` is absolute, or starts at this file's folder.
    """

    @pytest.fixture(scope="module")
    def tab(request: pytest.FixtureRequest) -> Iterator[Tab]:
        show = show_browser or os.environ.get("CASEWISE_SHOW_BROWSER") == "1"
        with ExitStack() as stack:
            try:
                # A process can run only one Playwright, and pytest-playwright may have it.
                playwright = request.getfixturevalue("playwright")
            except pytest.FixtureLookupError:
                playwright = stack.enter_context(sync_playwright())
            tab = Tab(stack.enter_context(launch(playwright, show)), url, storage_state)
            yield tab
            tab.photograph("")
            if tab.failures_to_open and not tab.has_opened:
                tab.failures_to_open[-1].tell_casewise()

    @pytest.fixture
    def page(tab: Tab, request: pytest.FixtureRequest) -> Iterator[Page]:
        """The page at `url`, with nothing left from another test."""
        failed_before = request.session.testsfailed
        yield tab.open()
        if request.session.testsfailed > failed_before:
            tab.photograph(request.node.name)
        tab.held = None

    return tab, page

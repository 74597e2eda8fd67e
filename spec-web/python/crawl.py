"""Writes page.json for an address: `crawl URL [STORAGE_STATE]`."""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

from browser import TIMEOUT, CannotRun, first_line, launch, never_loads, visit
from playwright.sync_api import Browser, Error, Page, Request, sync_playwright

HERE = Path(__file__).parent
# A page counts as built once its controls have stayed the same for this many seconds.
STILL = 0.4
# A page that never rests is read as it is after this many.
LONGEST_WAIT = 6.0
# Each check of a selector is a call to the browser.
MOST_CHECKS = 300

# Counts the short timers that have yet to fire, since one of them may build the page.
COUNT_TIMERS = """(() => {
  const { setTimeout: set, clearTimeout: clear } = window;
  const waiting = (window[Symbol.for("casewise.timers")] = new Set());
  window.setTimeout = (run, delay, ...rest) => {
    const id = set(run, delay, ...rest);
    if (delay <= 5000) waiting.add(id), set(() => waiting.delete(id), delay);
    return id;
  };
  window.clearTimeout = (id) => (waiting.delete(id), clear(id));
})()"""
PROGRESS = """() => [
  document.readyState !== "complete" || window[Symbol.for("casewise.timers")]?.size > 0,
  document.querySelectorAll("input, select, textarea, button, a").length,
]"""
LOCATE = """(all, position) =>
  [all.length, all.indexOf(window[Symbol.for("casewise.found")][position])]"""


class Requests:
    """The requests under way. An address that is asked for again is being polled."""

    def __init__(self, page: Page) -> None:
        self.pending: set[Request] = set()
        self.asked: set[str] = set()
        page.on("request", self.start)
        page.on("requestfinished", self.end)
        page.on("requestfailed", self.end)

    def start(self, request: Request) -> None:
        address = request.url.partition("?")[0]
        builds = request.resource_type in ("document", "script", "fetch", "xhr")
        if builds and address not in self.asked:
            self.pending.add(request)
        self.asked.add(address)

    def end(self, request: Request) -> None:
        self.pending.discard(request)


def wait_until_built(page: Page, requests: Requests) -> None:
    start = changed = time.monotonic()
    last = None
    while (now := time.monotonic()) < min(start + LONGEST_WAIT, changed + STILL):
        try:
            busy, controls = page.evaluate(PROGRESS)
        except Error:
            # A script has sent the browser to another page.
            busy, controls = True, None
        if busy or requests.pending or controls != last:
            last, changed = controls, max(now, time.monotonic())
        page.wait_for_timeout(50)


def check_selectors(page: Page, found: dict[str, Any]) -> None:
    """Has Playwright try the selectors that the page's own CSS engine cannot judge."""
    checks = 0
    for element in [*found["inputs"], *found["buttons"], *found["links"]]:
        position = element["position"]
        unsure, by_role = element.pop("unsure"), element.pop("byRole")
        if unsure:
            count, index = page.locator(element["css"]).evaluate_all(LOCATE, position)
            if count > 1:
                element["css"] += f" >> nth={index}"
        if by_role and (checks := checks + 1) <= MOST_CHECKS:
            matches = page.locator(by_role).evaluate_all(LOCATE, position)
            element["roleSelector"] = by_role if matches == [1, 0] else ""


def crawl(browser: Browser, url: str, storage_state: str | None) -> dict[str, Any]:
    try:
        context = browser.new_context(storage_state=storage_state)
    except (Error, ValueError) as error:
        raise CannotRun(
            f"{storage_state} is not a Playwright storage state ({type(error).__name__})",
            "save one with `playwright codegen --save-storage=FILE URL`",
        ) from None
    context.add_init_script(COUNT_TIMERS)
    page = context.new_page()
    requests = Requests(page)

    # Playwright waits for ever on a page whose script spins.
    def give_up() -> None:
        never_loads(url).tell_casewise()
        os._exit(2)

    watchdog = threading.Timer(TIMEOUT + LONGEST_WAIT, give_up)
    watchdog.daemon = True
    watchdog.start()
    visit(page, url)
    try:
        wait_until_built(page, requests)
        script = (HERE / "crawl.js").read_text(encoding="utf-8")
        # As text, since Playwright's own encoding of large objects is slow.
        found: dict[str, Any] = json.loads(page.evaluate(script))
        check_selectors(page, found)
    except Error as error:
        raise CannotRun(
            f"cannot read {url}: {first_line(error)}",
            "the page crashed, or keeps going to other pages",
        ) from None
    watchdog.cancel()
    return found


def main() -> None:
    url = sys.argv[1]
    storage_state = sys.argv[2] if len(sys.argv) > 2 else None
    with sync_playwright() as playwright, launch(playwright, show=False) as browser:
        try:
            found = crawl(browser, url, storage_state)
        except CannotRun as error:
            error.tell_casewise()
            return
        (HERE / "page.json").write_text(json.dumps(found), encoding="utf-8")


if __name__ == "__main__":
    main()

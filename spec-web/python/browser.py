"""Starts Chromium, for the crawl and for written tests alike."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, Page, Playwright, Response

# Seconds that a page may take to load, or a server to answer.
TIMEOUT = float(os.environ.get("CASEWISE_WEB_TIMEOUT") or 20)
# Where `casewise web` collects what is not a test result. Unset under plain pytest.
SCRATCH = os.environ.get("CASEWISE_WEB_SCRATCH")
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


class CannotRun(Exception):
    """A fault of the machine or of the address, and not of the application."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"{message}: {hint}")
        self.message, self.hint = message, hint

    def tell_casewise(self) -> None:
        if SCRATCH:
            text = json.dumps({"message": self.message, "hint": self.hint})
            Path(SCRATCH, "error.json").write_text(text, encoding="utf-8")


def first_line(error: Error) -> str:
    return error.message.partition("\n")[0].split(": ", 1)[-1]


def chromium_path() -> str | None:
    """None stands for Playwright's own Chromium."""
    if setting := os.environ.get("CASEWISE_CHROMIUM"):
        if path := shutil.which(setting):
            return path
        raise CannotRun(
            f"CASEWISE_CHROMIUM names {setting}, which is not a program",
            f"correct it, or unset it and run `{sys.executable} -m playwright install chromium`",
        )
    names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]
    return next(filter(None, map(shutil.which, names)), None)


def start_chromium(playwright: Playwright, show: bool) -> Browser:
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if show and sys.platform == "linux" and not has_display:
        raise CannotRun(
            "the browser cannot be shown, since there is no display",
            "leave out `show_browser` (--show-browser), or run under `xvfb-run`",
        )
    path = chromium_path()
    try:
        return playwright.chromium.launch(
            executable_path=path, headless=not show, args=QUIET_FLAGS, timeout=60_000
        )
    except Error as error:
        missing = "Executable doesn't exist" in error.message
        raise CannotRun(
            "Chromium is not installed"
            if missing
            else f"{path or 'Chromium'} did not start: {first_line(error)}",
            f"run `{sys.executable} -m playwright install --with-deps chromium`, "
            "or name a Chromium in CASEWISE_CHROMIUM",
        ) from None


@contextmanager
def launch(playwright: Playwright, show: bool) -> Iterator[Browser]:
    try:
        browser = start_chromium(playwright, show)
    except CannotRun as error:
        error.tell_casewise()
        raise
    # Chromium leads a process group of its own, which Casewise must know of to end it.
    note = Path(SCRATCH, f"{os.getpid()}.browser") if SCRATCH else None
    if note:
        info = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        ids = [each["id"] for each in info["processInfo"] if each["type"] == "browser"]
        note.write_text(str(ids[0]), encoding="utf-8")
    yield browser
    browser.close()
    if note:
        note.unlink()


def visit(page: Page, url: str) -> None:
    """Goes to the page, and waits for its HTML."""
    statuses = [0]
    failure = None

    # `goto` does not give the status of an error that has no body.
    def note(response: Response) -> None:
        if (
            response.request.is_navigation_request()
            and response.frame == page.main_frame
        ):
            statuses.append(response.status)

    page.on("response", note)
    try:
        page.goto(url, wait_until="domcontentloaded", timeout=TIMEOUT * 1000)
    except Error as error:
        failure = error
    page.remove_listener("response", note)
    if (status := statuses[-1]) >= 400:
        raise CannotRun(
            f"{url} answered with HTTP {status}",
            "for a page behind a login, give a fresh Playwright storage state"
            if status in (401, 403)
            else "check the address, and the server's log",
        )
    if failure and failure.name == "TimeoutError":
        raise never_loads(url)
    if failure:
        raise CannotRun(
            f"cannot open {url}: {first_line(failure).partition(' at ')[0]}",
            "check the address, and that the server is running",
        )


def never_loads(url: str) -> CannotRun:
    return CannotRun(
        f"{url} did not finish loading in {TIMEOUT:g} seconds",
        "its response or one of its scripts may never end; "
        "if it is only slow, raise CASEWISE_WEB_TIMEOUT",
    )

"""Times 100 form cases: a file from `casewise web write` against plain pytest-playwright.

Run it with the Python that has pytest-playwright. CASEWISE names a built binary.
"""

import importlib.util
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar
from urllib.parse import parse_qsl

from measure import build_casewise

CASES = 100
ROUNDS = 3
TARGET = 0.5
NUMBERS = {"age": (18, 120), "rooms": (1, 9), "nights": (1, 30)}
TEXTS = {"name": (2, 20), "city": (3, 12)}
FORM = (
    '<!doctype html><title>Stay</title><form method="post">'
    + "".join(
        f'<p><label>{name} <input name="{name}" type="number" min={low} max={high} required></label>'
        for name, (low, high) in NUMBERS.items()
    )
    + "".join(
        f'<p><label>{name} <input name="{name}" minlength={low} maxlength={high} required></label>'
        for name, (low, high) in TEXTS.items()
    )
    + "<p><button>Book</button></form>"
)

# What a user would write: the plugin's `page`, a `fill` for each field, and a click.
PLAIN = """
import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {launch!r}


@pytest.mark.parametrize("valid, values", {cases!r})
def test_form(page, valid, values):
    page.goto({url!r})
    page.evaluate('''() => {{
        document.forms[0].noValidate = true;
        for (const input of document.forms[0]) input.removeAttribute("maxlength");
    }}''')
    for name, value in values.items():
        page.fill(f"[name={{name}}]", value)
    page.click("button")
    expect(page.locator("#booked" if valid else ".error")).to_be_visible()
"""


class Site(BaseHTTPRequestHandler):
    submissions: ClassVar[list[dict[str, str]]] = []

    def reply(self, status: int, body: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(body.encode())

    def do_GET(self) -> None:
        self.reply(200, FORM)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        form = dict(parse_qsl(body.decode()))
        self.submissions.append(form)
        if all(
            form.get(name, "").isdigit() and low <= int(form[name]) <= high
            for name, (low, high) in NUMBERS.items()
        ) and all(
            low <= len(form.get(name, "")) <= high
            for name, (low, high) in TEXTS.items()
        ):
            self.reply(200, '<!doctype html><p id="booked">Booked</p>')
        else:
            self.reply(200, FORM + '<p class="error">Check the form</p>')

    def log_message(self, format: str, *args: object) -> None:
        pass


def write_both(casewise: str, url: str, folder: Path) -> list[list[str]]:
    """Writes the two files with the same cases, and returns pytest's arguments for each."""
    write = [casewise, "web", "write", url, "--output-dir", str(folder)]
    subprocess.run(write, check=True, capture_output=True)
    spec = folder / "generated_tests" / "stay.spec.json"
    spec.write_text(
        spec.read_text().replace('"negatives"', '"strength": 3, "negatives"')
    )
    subprocess.run(write, check=True, capture_output=True)

    file = spec.with_name("test_stay.py")
    module_spec = importlib.util.spec_from_file_location("written", file)
    assert module_spec and module_spec.loader
    written = importlib.util.module_from_spec(module_spec)
    module_spec.loader.exec_module(written)
    # The invalid cases come last, so this takes all of them.
    chosen = written.CASES[-CASES:]
    cases = [(each.values[0].valid, each.values[0].values) for each in chosen]
    launch = {
        "executable_path": written.web.chromium_path(),
        "args": written.web.QUIET_FLAGS,
    }
    plain = folder / "test_plain.py"
    plain.write_text(PLAIN.format(launch=launch, cases=cases, url=url))
    return [[f"{file}::test_form[{each.id}]" for each in chosen], [str(plain)]]


def run(arguments: list[str], folder: Path) -> tuple[float, float]:
    """The seconds of wall and of CPU time. The latter misses Chromium's orphans."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    Site.submissions.clear()
    command = [sys.executable, "-m", "pytest", "-q", *arguments]
    start, used = time.perf_counter(), cpu()
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )
    seconds = time.perf_counter() - start
    distinct = {json.dumps(form) for form in Site.submissions}
    # The controls of the invalid cases reach it too.
    if f"{CASES} passed" not in result.stdout or len(distinct) < CASES:
        sys.exit(f"{len(distinct)} cases reached the server:\n{result.stdout[-3000:]}")
    return seconds, cpu() - used


def main() -> None:
    casewise = shutil.which(os.environ.get("CASEWISE", "")) or str(build_casewise())
    os.environ["CASEWISE_PYTHON"] = sys.executable
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/stay"
    with tempfile.TemporaryDirectory() as name:
        both = write_both(casewise, url, Path(name))
        rounds = [[run(each, Path(name)) for each in both] for _ in range(ROUNDS)]

    print(f"{CASES} cases, median of {ROUNDS} rounds\n{'':24}{'seconds':>8}{'CPU':>8}")
    medians = []
    for title, runs in zip(["Casewise", "pytest-playwright"], zip(*rounds)):
        wall, used = (statistics.median(times) for times in zip(*runs))
        print(f"{title:24}{wall:8.1f}{used:8.1f}")
        medians.append(wall)
    ratio = medians[0] / medians[1]
    print(f"ratio {ratio:.2f}, target {TARGET}")
    sys.exit(ratio > TARGET)


if __name__ == "__main__":
    main()

"""Opens a report in Chromium, and prints what it shows as JSON."""

import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

LOOK = """() => ({
  text: document.body.innerText,
  foreign: document.querySelectorAll("script, img, b, link").length,
  pairs: Object.fromEntries([...document.querySelectorAll("td")].map((cell) => [
    cell.title.split("\\n")[0],
    { state: cell.classList[0], colour: getComputedStyle(cell).backgroundColor },
  ])),
})"""

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(Path(sys.argv[1]).as_uri())
    print(json.dumps(page.evaluate(LOOK) | {"requests": len(requests)}))

"""The scripts that run in the page. The joined support file has their text in place of this."""

from pathlib import Path

CRAWL_SCRIPT = Path(__file__).with_name("crawl.js").read_text(encoding="utf-8")
FORM_SCRIPT = Path(__file__).with_name("form.js").read_text(encoding="utf-8")

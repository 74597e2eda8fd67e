"""The names that Casewise defines at the top of a written file, for the type checker."""

from typing import Any

URL: str = ""
STORAGE_STATE: str | None = None
SHOW_BROWSER: bool = False
ELEMENTS: dict[str, dict[str, Any]] = {}
CRAWL_SCRIPT: str = ""

# Only in the tests of a form.
SUCCESS: dict[str, Any] = {}
REFUSAL: dict[str, Any] = {}
TRUST_BROWSER: bool = False
FIELDS: dict[str, Any] = {}
SUBMIT: str | None = None
FORM_SCRIPT: str = ""

"""Finds a test's elements, and checks that each is the one that it was written for."""

import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from browser import TIMEOUT
from playwright.sync_api import Error, Locator, Page

from scripts import CRAWL_SCRIPT

PLACES = """(nodes) => nodes.map((node) => window[Symbol.for("casewise.found")].indexOf(node))"""
BY_PLACE = re.compile(r":nth-| >> nth=|^xpath=.*\]$(?<![\"']\])")
OWN_KINDS = ("checkbox", "radio", "file", "hidden", "select-one", "select-multiple")


class ElementLost(Exception):
    """A locator finds nothing, several elements, or the wrong one."""

    def __init__(
        self, key: str, locator: str, url: str, found: int, also: Sequence[str] = ()
    ) -> None:
        facts = json.dumps({"key": key, "url": url, "found": found, "also": also})
        what = "a changed element" if found == 1 else found
        super().__init__(f"casewise-element-lost {facts}: {locator} finds {what}")


class Elements:
    """A test file's table of elements, and what its tests have found lost so far."""

    def __init__(self, table: dict[str, dict[str, Any]]) -> None:
        self.table = table
        # The keys that were waited for in vain. The next test does not wait as long again.
        self.lost_keys: set[str] = set()
        # What each test's check found lost. One that found nothing lost is the last.
        self.surveys: list[dict[str, int]] = []

    def locator(self, key: str) -> str:
        return str(self.table[key]["locator"])

    def find(self, page: Page, key: str) -> Locator:
        """The one element that has this key."""
        element = page.locator(self.locator(key))
        deadline = time.monotonic() + (0.1 if key in self.lost_keys else TIMEOUT / 4)
        while (found := element.count()) != 1:
            if time.monotonic() > deadline:
                self.lost_keys.add(key)
                raise ElementLost(key, self.locator(key), page.url, found)
            page.wait_for_timeout(25)
        self.lost_keys.discard(key)
        return element

    def verify(self, page: Page) -> None:
        """Fails, before anything is sent, if an element of the opened page is lost.

        A locator that finds one element proves little: ids get swapped, and places shift.
        """
        if self.surveys and not self.surveys[-1]:
            return
        # The page may be building itself. The same losses are not waited for twice.
        deadline, pause = time.monotonic() + TIMEOUT / 4, 50
        lost = dict.fromkeys(self.table, 0)
        while True:
            with suppress(Error):
                lost = self.survey(page)
            if not lost or lost in self.surveys or time.monotonic() > deadline:
                break
            page.wait_for_timeout(pause)
            pause = min(pause * 2, 1000)
        self.surveys.append(lost)
        if lost:
            first, *others = lost
            raise ElementLost(first, self.locator(first), page.url, lost[first], others)

    def survey(self, page: Page) -> dict[str, int]:
        """The lost keys, each with the number of elements that its locator finds."""
        crawl = json.loads(page.evaluate(CRAWL_SCRIPT))
        everything = [*crawl["inputs"], *crawl["buttons"], *crawl["links"]]
        by_place = {each["position"]: each for each in everything}
        lost = {}
        for key, was in self.table.items():
            places = []
            with suppress(Error):
                places = page.locator(was["locator"]).evaluate_all(PLACES)
            if len(places) != 1 or not is_still(
                was, by_place.get(places[0]), everything
            ):
                lost[key] = len(places)
        return lost


def fact_of(element: dict[str, Any], name: str) -> str:
    text = element.get(name) or (name == "label" and element.get("text")) or ""
    return "".join(text.casefold().split())


def is_still(
    was: dict[str, Any], now: dict[str, Any] | None, everything: list[dict[str, Any]]
) -> bool:
    if now is None:
        # An entry added by hand may be any element, and then has only a locator.
        return not was.get("role")

    def agrees(name: str, other: dict[str, Any] = now) -> bool:
        return fact_of(was, name) == fact_of(other, name) != ""

    def agreements(other: dict[str, Any]) -> int:
        names = ("label", "name", "value", "placeholder", "href", "context")
        return sum(agrees(name, other) for name in names)

    # Other crawlers give no role, name types in their own way, and do not mark what is hidden.
    kinds = {was.get("type"), now["type"]} if was.get("role") else set()
    peers = [each for each in everything if each["role"] == now["role"]]
    is_by_place = BY_PLACE.search(was["locator"])
    if (
        (len(kinds) > 1 and any(kind in OWN_KINDS for kind in kinds))
        or (was.get("role") and now["hidden"] and not was.get("hidden"))
        or any(agreements(peer) > agreements(now) for peer in peers)
        or (is_by_place and was.get("context") and not agrees("context"))
    ):
        return False

    if now["role"] in ("button", "link") and now["type"] != "file":
        labels = [fact_of(each, "label") for each in (was, now)]
        # A count in a label, as in "Cart (3)", does not make it another button.
        if not is_by_place:
            labels = [re.sub(r"\d+", "", label) for label in labels]
        return labels[0] in ("", labels[1]) or (
            agrees("href") and "#" not in now["href"]
        )
    # The members of a group share their name.
    same_value = (
        now["type"] not in ("checkbox", "radio")
        or not was.get("value")
        or agrees("value")
    )
    if was.get("label") or was.get("name"):
        return agrees("label") or (agrees("name") and same_value)
    return not was.get("placeholder") or agrees("placeholder")

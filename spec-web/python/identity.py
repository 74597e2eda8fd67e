"""Checks that each locator still finds the element that it was written for."""

import json
import re
import time
from contextlib import suppress
from typing import Any

from browser import TIMEOUT
from playwright.sync_api import Error, Page
from preamble import ElementLost
from settings import CRAWL_SCRIPT, ELEMENTS

PLACES = """(nodes) => nodes.map((node) => window[Symbol.for("casewise.found")].indexOf(node))"""
BY_PLACE = re.compile(r":nth-| >> nth=|^xpath=.*\]$(?<![\"']\])")
OWN_KINDS = ("checkbox", "radio", "file", "hidden", "select-one", "select-multiple")
# What each test's check found lost. One that found nothing lost is the last.
surveys: list[dict[str, int]] = []


def verify_elements(page: Page) -> None:
    """Fails, before anything is sent, if an element of the opened page is lost.

    A locator that finds one element proves little: ids get swapped, and places shift.
    """
    if surveys and not surveys[-1]:
        return
    # The page may be building itself. The same losses are not waited for twice.
    deadline, pause = time.monotonic() + TIMEOUT / 4, 50
    lost = dict.fromkeys(ELEMENTS, 0)
    while True:
        with suppress(Error):
            lost = survey(page)
        if not lost or lost in surveys or time.monotonic() > deadline:
            break
        page.wait_for_timeout(pause)
        pause = min(pause * 2, 1000)
    surveys.append(lost)
    if lost:
        first, *others = lost
        raise ElementLost(first, page.url, lost[first], also=others)


def survey(page: Page) -> dict[str, int]:
    """The lost keys, each with the number of elements that its locator finds."""
    crawl = json.loads(page.evaluate(CRAWL_SCRIPT))
    everything = [*crawl["inputs"], *crawl["buttons"], *crawl["links"]]
    by_place = {each["position"]: each for each in everything}
    lost = {}
    for key, was in ELEMENTS.items():
        places = []
        with suppress(Error):
            places = page.locator(was["locator"]).evaluate_all(PLACES)
        if len(places) != 1 or not is_still(was, by_place.get(places[0]), everything):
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

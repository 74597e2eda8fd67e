"""Puts a wrong value into a request on its way out, past the page's own checks."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import Request


class Swap(NamedTuple):
    # The field's `name`, or else its column.
    name: str
    # What is entered in the page, and what is to be sent in its place. None is an empty field.
    entered: Any
    wanted: Any


def only_place(places: list[tuple[Any, str, Any]], swap: Swap) -> Any:
    """Of (place, key, value), the one with the field's name, or else with its value."""
    named = [place for place, key, _ in places if key == swap.name]
    equal = [place for place, _, value in places if str(value) == swap.entered]
    for found in (named, equal):
        if len(found) == 1:
            return found[0]
    raise LookupError(swap.name)


def swap_in_pairs(text: str, swap: Swap) -> str:
    pairs = parse_qsl(text, keep_blank_values=True)
    at = only_place([(at, *pair) for at, pair in enumerate(pairs)], swap)
    pairs[at : at + 1] = [(pairs[at][0], each) for each in sent_as(swap)]
    return urlencode(pairs)


def sent_as(swap: Swap) -> list[str]:
    """A box that is not ticked sends nothing, and an empty field an empty text."""
    if isinstance(swap.wanted, list):
        return swap.wanted
    if swap.wanted is True:
        return ["on"]
    return [] if swap.entered is True else [swap.wanted or ""]


def swap_in_parts(text: str, swap: Swap) -> str:
    part = r'(--[^\r]+\r\n[^\r]*\bname="([^"]*)"\r\n\r\n)(.*?)\r\n(?=--)'
    parts = re.finditer(part, text, re.DOTALL)
    found = only_place([(each, each[2], each[3]) for each in parts], swap)
    new = "".join(f"{found[1]}{each}\r\n" for each in sent_as(swap))
    return text[: found.start()] + new + text[found.end() :]


def json_places(data: Any) -> list[tuple[Any, str, Any]]:
    if isinstance(data, list):
        return [place for item in data for place in json_places(item)]
    if not isinstance(data, dict):
        return []
    own = [((data, key), key, value) for key, value in data.items()]
    return own + json_places(list(data.values()))


def swap_in_json(text: str, swap: Swap) -> str:
    data = json.loads(text)
    owner, key = only_place(json_places(data), swap)
    old, new = owner[key], swap.wanted
    if type(old) in (int, float) and isinstance(new, str):
        with suppress(ValueError):
            new = json.loads(new)
    if new is None and isinstance(old, (str, bool, list)):
        new = type(old)()
    owner[key] = new
    return json.dumps(data)


def swapped(request: Request, swaps: list[Swap]) -> dict[str, Any] | None:
    """The changes for `Route.continue_`. None unless the request has each of the values."""
    kind = request.headers.get("content-type", "")
    address = urlsplit(request.url)
    change = swap_in_parts if "multipart" in kind else swap_in_pairs
    try:
        body = (request.post_data_buffer or b"").decode()
        text = body or address.query
        for swap in swaps:
            text = (swap_in_json if body.startswith(("{", "[")) else change)(text, swap)
    except (LookupError, ValueError):
        return None
    if body:
        return {"post_data": text.encode()}
    return {"url": address._replace(query=text).geturl()}

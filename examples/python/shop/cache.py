"""Keeps the pages that were used last."""

from collections import OrderedDict


class LruCache:
    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._pages: OrderedDict[str, str] = OrderedDict()

    def get(self, key: str) -> str | None:
        if key in self._pages:
            self._pages.move_to_end(key)
        return self._pages.get(key)

    def put(self, key: str, page: str) -> None:
        self._pages[key] = page
        self._pages.move_to_end(key)
        if len(self._pages) > self._capacity:
            self._pages.popitem(last=False)

    def keys(self) -> list[str]:
        """The least recently used comes first."""
        return list(self._pages)

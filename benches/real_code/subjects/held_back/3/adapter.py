from types import ModuleType
from typing import Any


def call(module: ModuleType, inputs: dict[str, Any]) -> object:
    """Where `sized` is true, a value is its own size."""
    cache = module.LRUCache(inputs["maxsize"], int if inputs["sized"] else None)
    methods = {"set": "__setitem__", "delete": "__delitem__"}
    results = []
    for step in inputs["operations"]:
        method = getattr(cache, methods.get(step["op"], step["op"]))
        try:
            result = method(*(step[name] for name in ("key", "value") if name in step))
        except (KeyError, ValueError) as error:
            result = error
        results.append((result, cache.currsize))
    return results, sorted(cache)

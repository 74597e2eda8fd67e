import casewise as cw
from shop.cache import LruCache

STEP = cw.records(action=["get", "put"], key=["a", "b", "c"])


@cw.cases(capacity=[1, 2, 3], steps=cw.lists(STEP))
def test_the_cache_agrees_with_a_list(capacity, steps):
    cache, model = LruCache(capacity), []
    for action, key in (step.values() for step in steps):
        cache.put(key, "page") if action == "put" else cache.get(key)
        if action == "put" or key in model:
            model = [*(old for old in model if old != key), key][-capacity:]
        assert cache.keys() == model

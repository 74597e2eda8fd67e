"""Makes values new, for a server that takes each only once."""

import copy
from random import Random
from typing import Any

from .requests import Operation

MASK_LETTERS = {
    "a": "abcdefghijklmnopqrstuvwxyz",
    "A": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "9": "0123456789",
    "1": "123456789",
    "x": "abcdef",
    "X": "ABCDEF",
}


def with_fresh_values(operation: Operation, inputs: dict[str, Any], need: int, seed: str) -> dict[str, Any]:
    """At need 0 the unique columns are new, at 1 made-up texts too, and at 2 examples and numbers."""
    inputs = copy.deepcopy(inputs)
    for keys, recipes in operation.get("fresh", {}).items():
        value = value_at(inputs, keys)
        if isinstance(value, bool) or not isinstance(value, (str, int)):
            continue
        least, recipe, *copies = recipes.get(value[:48] if isinstance(value, str) else value, (3, ""))
        if least > need:
            continue
        # With one seed, a case and its control still differ only in what is wrong.
        chance = Random(f"{seed} {keys}")
        new: Any
        if isinstance(value, str):
            start = (chance.choice(MASK_LETTERS.get(letter, own)) for own, letter in zip(value, recipe))
            new = "".join(start) + value[len(recipe) :]
        else:
            new = chance.randint(*recipe)
        for place in (keys, *copies):
            put_at(inputs, place, new)
    return inputs


def without_empty_texts(operation: Operation, inputs: dict[str, Any]) -> dict[str, Any]:
    """Only one thing can have an empty name. Once one has, the next gets the column's first text."""
    inputs = copy.deepcopy(inputs)
    for keys, recipes in operation.get("fresh", {}).items():
        if value_at(inputs, keys) == "":
            put_at(inputs, keys, next(iter(recipes)))
    return inputs


def value_at(value: Any, keys: Any) -> Any:
    """What the keys lead to, or `...` if there is nothing."""
    for key in keys:
        if isinstance(value, list) and str(key).isdecimal() and int(key) < len(value):
            value = value[int(key)]
        elif isinstance(value, dict) and key in value:
            value = value[key]
        else:
            return ...
    return value


def put_at(inputs: dict[str, Any], keys: Any, value: Any) -> None:
    """`...` leaves the value out."""
    holder = value_at(inputs, keys[:-1])
    if isinstance(holder, dict) and value is ...:
        holder.pop(keys[-1], None)
    elif isinstance(holder, (dict, list)) and value is not ...:
        holder[keys[-1]] = value

"""Makes values new, for an application that takes each of them only once."""

import random
import string
from collections.abc import Collection
from typing import Any, NamedTuple

# What each letter of a mask stands for. Any other keeps its character.
ALPHABETS = {
    "a": string.ascii_lowercase,
    "A": string.ascii_uppercase,
    "9": string.digits,
    "1": "123456789",
    "x": "abcdef",
    "X": "ABCDEF",
}
MOST_DRAWS = 500
USED: set[str] = set()
# A test plugin may seed the shared generator alike in every run.
CHANCE = random.SystemRandom()


class Fresh(NamedTuple):
    """How a column's value may change, and still test the same thing."""

    # A mask for the start of a text, or the least and the greatest of whole numbers.
    recipe: str | list[int]
    # "unique" is always new, "made-up" where that helps, "given" where it is said to be taken.
    origin: str
    # The columns that repeat it.
    copies: Collection[str] = ()

    def is_scarce(self) -> bool:
        """Whether there are so few such values that a new one may be taken too."""
        if isinstance(self.recipe, str):
            return sum(letter in ALPHABETS for letter in self.recipe) < 3
        return self.recipe[1] - self.recipe[0] < 1000

    def new(self, old: str) -> str:
        """One that this run has not used, as long as there are any."""
        draws = (self.draw(old) for _ in range(MOST_DRAWS))
        value = next((each for each in draws if each not in USED), self.draw(old))
        USED.add(value)
        return value

    def draw(self, old: str) -> str:
        if not isinstance(self.recipe, str):
            return str(CHANCE.randint(*self.recipe))
        mask = self.recipe.ljust(len(old))
        return "".join(
            CHANCE.choice(ALPHABETS.get(letter, own)) for own, letter in zip(old, mask)
        )


class Entry(NamedTuple):
    """What is entered in a form."""

    # By column. One that is left out is emptied.
    values: dict[str, Any]
    fresh: dict[str, Fresh]

    def columns(self, origin: str) -> set[str]:
        return {key for key, fresh in self.fresh.items() if fresh.origin == origin}

    def is_scarce(self, columns: set[str]) -> bool:
        return any(self.fresh[key].is_scarce() for key in columns & self.fresh.keys())

    def renewed(self, columns: Collection[str]) -> dict[str, Any]:
        values = dict(self.values)
        for column, fresh in self.fresh.items():
            if column in columns or fresh.origin == "unique":
                new = fresh.new(values[column])
                values.update(dict.fromkeys([column, *fresh.copies], new))
        return values

"""The total of a cart, in cents. Ten or more of one article cost a tenth less."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

PRICES = {"pen": 150, "ink": 990}


@dataclass
class Line:
    article: Literal["pen", "ink"]
    quantity: int


def total(lines: list[Line]) -> int:
    counts: Counter[str] = Counter()
    for line in lines:
        counts[line.article] += line.quantity
    return sum(
        PRICES[article] * count * (9 if count >= 10 else 10) // 10
        for article, count in counts.items()
    )

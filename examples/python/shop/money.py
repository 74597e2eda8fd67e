"""Prices for people to read."""

from decimal import Decimal
from enum import Enum


class Currency(Enum):
    EUR = "€"
    USD = "$"


def format_price(amount: Decimal, currency: Currency, grouped: bool) -> str:
    sign = "-" if amount < 0 else ""
    digits = f"{abs(amount):,.2f}" if grouped else f"{abs(amount):.2f}"
    return f"{sign}{currency.value}{digits}"

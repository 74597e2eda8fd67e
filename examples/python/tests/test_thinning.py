from decimal import Decimal

import pytest
from shop.money import Currency, format_price


@pytest.mark.pairwise
@pytest.mark.parametrize("amount", ["0", "0.5", "12", "1234.56"])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("currency", list(Currency))
@pytest.mark.parametrize("grouped", [False, True])
def test_a_price_has_two_decimal_places(amount, sign, currency, grouped):
    assert format_price(sign * Decimal(amount), currency, grouped)[-3] == "."

import casewise as cw
from shop.money import Currency, format_price


@cw.cases(amount=cw.decimals("-1000.00", "1000.00"), currency=Currency, grouped=bool)
def test_a_price_shows_its_amount(amount, currency, grouped):
    shown = format_price(amount, currency, grouped)
    assert shown.replace(currency.value, "").replace(",", "") == str(amount)
    assert ("," in shown) == (grouped and abs(amount) >= 1000)

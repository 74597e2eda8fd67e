import casewise as cw
from shop.cart import PRICES, Line, total


@cw.cases(lines=cw.lists(cw.instances(Line, quantity=cw.integers(1, 10)), max_size=5))
def test_the_total_agrees_with_a_plain_reference(lines):
    units = [line.article for line in lines for _ in range(line.quantity)]
    cut = [PRICES[unit] // 10 for unit in units if units.count(unit) >= 10]
    assert total(lines) == sum(PRICES[unit] for unit in units) - sum(cut)

import casewise as cw
from shop.stock import Stock

COUNTS = {"count": cw.integers(1), "wanted": cw.integers(1)}


@cw.cases(COUNTS, rules="wanted <= count", rejects=ValueError)
def test_taking_lowers_the_count(count, wanted):
    assert Stock(count).take(wanted) == count - wanted

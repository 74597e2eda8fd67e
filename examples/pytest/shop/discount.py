from decimal import ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")


def calculate_discount(total: Decimal, tier: str, coupon: bool) -> Decimal:
    if not CENT <= total <= 10_000:
        raise ValueError("the total is out of range")
    if tier not in ("basic", "silver", "gold"):
        raise ValueError("unknown tier")
    if coupon:
        if total < 20:
            raise ValueError("a coupon needs an order of at least 20")
        return Decimal(5)
    if tier == "gold":
        return min(percent(total, 10), Decimal(500))
    if tier == "silver" and total >= 100:
        return percent(total, 5)
    return Decimal(0)


def percent(total: Decimal, rate: int) -> Decimal:
    return (total * rate / 100).quantize(CENT, ROUND_HALF_UP)

"""The tax on a year's income."""

from decimal import ROUND_HALF_UP, Decimal


def income_tax(
    income: Decimal, pension: Decimal, status: str, children: int
) -> Decimal:
    if not 0 <= income <= 1_000_000:
        raise ValueError(f"an income of {income} is out of range")
    if not 0 <= pension <= 20_000:
        raise ValueError(f"a pension payment of {pension} is out of range")
    if not 0 <= children <= 6:
        raise ValueError(f"cannot claim for {children} children")
    if pension > income * Decimal("0.4"):
        raise ValueError(f"{pension} is more than 40% of {income}")

    tax = tax_on(income - pension - allowance(status))
    if income < 60_000:
        tax -= 900 * min(children, 3)
    return max(tax, Decimal(0)).quantize(Decimal("0.01"), ROUND_HALF_UP)


def allowance(status: str) -> int:
    if status == "single":
        return 12_000
    if status == "married":
        return 18_000
    raise ValueError(f"unknown status {status!r}")


def tax_on(taxable: Decimal) -> Decimal:
    tax = Decimal(0)
    for threshold, percent in [(125_000, 45), (40_000, 40), (0, 20)]:
        if taxable > threshold:
            tax += (taxable - threshold) * percent / 100
            taxable = Decimal(threshold)
    return tax

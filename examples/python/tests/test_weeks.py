from datetime import date

import casewise as cw
from shop.weeks import from_week_date, to_week_date


@cw.cases(day=cw.dates(date(2021, 1, 1), date(2024, 12, 31)))
def test_a_week_date_is_read_back(day):
    assert from_week_date(to_week_date(day)) == day

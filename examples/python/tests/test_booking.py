import casewise as cw
from shop.booking import Booking


@cw.cases(booking=Booking)
def test_a_booking_has_each_of_its_days(booking):
    assert len(set(booking.dates())) == booking.days
    assert Booking.model_validate_json(booking.model_dump_json()) == booking

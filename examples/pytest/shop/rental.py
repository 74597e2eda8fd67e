"""A request to rent a car, and its price."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from shop import clock


def bookable(pickup: datetime) -> datetime:
    notice = pickup - clock.now()
    if notice < timedelta(hours=2) or notice > timedelta(days=90):
        raise ValueError(f"{pickup} is too soon or too far ahead")
    return pickup


class Rental(BaseModel):
    pickup: Annotated[datetime, AfterValidator(bookable)]
    days: int = Field(ge=1, le=30)
    driver_age: int = Field(ge=21, le=80)
    licence: str = Field(pattern=r"^[A-Z]{2}[0-9]{6}$")
    car: Literal["compact", "estate", "van"]

    def model_post_init(self, context: object, /) -> None:
        if self.car == "van" and self.driver_age < 25:
            raise ValueError(f"a van needs a driver older than {self.driver_age}")

    def price(self) -> int:
        daily = {"compact": 35, "estate": 50, "van": 80}[self.car]
        if self.driver_age < 25:
            daily += 15
        if self.days >= 7:
            daily -= 5
        is_late = self.pickup - clock.now() < timedelta(hours=24)
        return daily * self.days + (20 if is_late else 0)

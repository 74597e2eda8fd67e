"""A booking of the shop's workshop room."""

from datetime import date, timedelta

from pydantic import BaseModel, Field


class Booking(BaseModel):
    name: str = Field(min_length=1, max_length=40)
    guests: int = Field(ge=1, le=12)
    first_day: date = Field(ge=date(2025, 1, 1), le=date(2025, 12, 31))
    days: int = Field(ge=1, le=5)
    catering: bool | None = None

    def dates(self) -> list[date]:
        return [self.first_day + timedelta(days=n) for n in range(self.days)]

"""Delivery days, as carriers print them: 2024-W09-4."""

from datetime import date


def to_week_date(day: date) -> str:
    year, week, weekday = day.isocalendar()
    return f"{year}-W{week:02}-{weekday}"


def from_week_date(text: str) -> date:
    year, week, weekday = text.split("-")
    return date.fromisocalendar(int(year), int(week[1:]), int(weekday))

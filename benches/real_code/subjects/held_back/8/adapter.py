from datetime import date
from types import ModuleType
from typing import Any


def call(module: ModuleType, inputs: dict[str, Any]) -> object:
    start = date.fromisoformat(inputs["start_date"])
    holidays = [date.fromisoformat(day) for day in inputs["holidays"]]
    return module.workday(start, inputs["days"], holidays)

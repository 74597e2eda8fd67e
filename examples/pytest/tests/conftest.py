"""The adapter that car-rental.json names."""

from collections.abc import Callable
from datetime import datetime

import pytest
from pydantic import ValidationError
from shop import clock
from shop.rental import Rental

Fields = dict[str, object]


@pytest.fixture
def rent(monkeypatch: pytest.MonkeyPatch) -> Callable[[Fields, Fields], Fields]:
    frozen = datetime.fromisoformat("2027-03-01T09:00")
    monkeypatch.setattr(clock, "now", lambda: frozen)

    def call(inputs: Fields, case: Fields) -> Fields:
        try:
            return {"ok": True, "value": Rental.model_validate(inputs).price()}
        except ValidationError as error:
            # Without the inputs, which would put every field's name in the text.
            problems = [(each["loc"], each["msg"]) for each in error.errors()]
            return {"ok": False, "error": str(problems)}

    return call

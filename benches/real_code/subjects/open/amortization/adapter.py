from types import ModuleType
from typing import Any


def call(module: ModuleType, inputs: dict[str, Any]) -> object:
    if name := inputs.get("payment_frequency"):
        inputs["payment_frequency"] = module.PaymentFrequency[name]
    return [tuple(row) for row in module.amortization_schedule(**inputs)]

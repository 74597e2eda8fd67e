from types import ModuleType
from typing import Any


def call(module: ModuleType, inputs: dict[str, Any]) -> object:
    return module.parse_size(**inputs)

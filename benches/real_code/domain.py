"""The inputs that a spec calls valid, as a tree from which each peer builds its generator.

Only the forms that the subjects use are read. Any other is an error, so that no peer is
given a range that differs from Casewise's.
"""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from workspace import Json


def read_domain(spec: Path) -> Json:
    return record_of(json.loads(spec.read_text())["columns"])


def record_of(columns: list[Json]) -> Json:
    return {
        "kind": "record",
        "fields": {column["name"]: domain_of(column) for column in columns},
        "optional": [column["name"] for column in columns if column.get("optional")],
    }


def domain_of(column: Json) -> Json:
    if unknown := column.keys() - {"name", "type", "values", "optional"}:
        raise ValueError(f"the peers have no generator for {unknown} in {column}")
    match column.get("type"), column.get("values"):
        case "boolean", None:
            return {"kind": "choice", "values": [False, True]}
        case _, list(values):
            return {"kind": "choice", "values": values}
        case "integer" | "date" as kind, {"min": low, "max": high, **rest} if not rest:
            return {"kind": kind, "min": low, "max": high}
        case "number", {"min": low, "max": high, "multipleOf": step, **rest} if (
            not rest
        ):
            # A whole number of steps, such as cents, that is then divided by `scale`.
            scale = int(1 / Decimal(str(step)))
            low, high = round(low * scale), round(high * scale)
            return {"kind": "fixed", "min": low, "max": high, "scale": scale}
        case "string", {"minLength": low, "maxLength": high, **rest} if not rest:
            return {"kind": "text", "min": low, "max": high}
        case "string", {"pattern": pattern, **rest} if not rest:
            return {"kind": "pattern", "pattern": pattern}
        case "array", {"minItems": low, "maxItems": high, "items": item, **rest} if (
            not rest
        ):
            return {"kind": "list", "min": low, "max": high, "item": domain_of(item)}
        case "object", {"columns": columns, **rest} if not rest:
            return record_of(columns)
        case None, {"anyOf": options, **rest} if not rest:
            return {"kind": "union", "options": [domain_of(each) for each in options]}
    raise ValueError(f"the peers have no generator for {column}")


def contains(domain: Json, value: Any) -> bool:
    def within(size: object) -> bool:
        return bool(domain["min"] <= size <= domain["max"])

    match domain["kind"], value:
        case "choice", _:
            return value in domain["values"]
        case ("integer", int()) | ("date", str()):
            return within(value)
        case "fixed", int() | float():
            steps = round(value * domain["scale"])
            return within(steps) and steps / domain["scale"] == value
        case "text", str():
            return within(len(value))
        case "pattern", str():
            return re.fullmatch(domain["pattern"], value) is not None
        case "list", list():
            return within(len(value)) and all(
                contains(domain["item"], each) for each in value
            )
        case "union", _:
            return any(contains(option, value) for option in domain["options"])
        case "record", dict():
            fields = domain["fields"]
            required = fields.keys() - domain["optional"]
            return required <= value.keys() <= fields.keys() and all(
                contains(fields[name], each) for name, each in value.items()
            )
    return False

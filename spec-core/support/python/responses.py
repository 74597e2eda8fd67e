"""Checks a response against the schema that the document gives it."""

import json
from collections.abc import Iterator
from typing import Any

from .client import Api, HttpAnswer
from .requests import is_json_type

JSON_TYPES: dict[str, Any] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}


def response_fault(api: Api, answer: HttpAnswer) -> "tuple[str, str] | None":
    """The first place that breaks the schema, and how."""
    responses = answer.operation.get("responses", {})
    schema = responses.get(str(answer.status), responses.get(f"{answer.status // 100}XX", True))
    if schema is True or not answer.text or not is_json_type(answer.headers.get("content-type", "/json")):
        return None
    try:
        content = json.loads(answer.text)
    except ValueError:
        return "response", "is no JSON"
    return next(schema_faults(api, schema, content, "response"), None)


def schema_faults(api: Api, schema: Any, value: Any, place: str, seen: Any = ()) -> Iterator[tuple[str, str]]:
    """`oneOf` is read as `anyOf`, and patterns and formats are not checked: validators disagree there."""
    if schema is False:
        yield place, "is not allowed"
    if not isinstance(schema, dict) or (value is None and schema.get("nullable") is True):
        return
    if (reference := schema.get("$ref")) and reference not in seen:
        yield from schema_faults(api, api.schemas.get(reference), value, place, (*seen, reference))
    for part in schema.get("allOf", ()):
        yield from schema_faults(api, part, value, place, seen)
    for alternatives in filter(None, (schema.get("anyOf"), schema.get("oneOf"))):
        faults = [next(schema_faults(api, each, value, place, seen), None) for each in alternatives]
        if all(faults):
            yield max(filter(None, faults), key=lambda fault: len(fault[0]))
    yield from ((place, fault) for fault in own_faults(schema, value))
    if isinstance(value, list):
        first = schema.get("prefixItems", [])
        for at, item in enumerate(value):
            yield from schema_faults(
                api, first[at] if at < len(first) else schema.get("items"), item, f"{place}[]"
            )
    if isinstance(value, dict):
        properties, required = schema.get("properties", {}), schema.get("required")
        for key in required if isinstance(required, list) else ():
            own = properties.get(key)
            own = api.schemas.get(own.get("$ref", ""), {}) | own if isinstance(own, dict) else {}
            if key not in value and not own.get("writeOnly"):
                yield f"{place}.{key}", "is missing"
        for key, item in value.items():
            own = properties.get(key, schema.get("additionalProperties"))
            yield from schema_faults(api, own, item, f"{place}.{key}")


def own_faults(schema: dict[str, Any], value: Any) -> Iterator[str]:
    named = schema.get("type", [])
    names = [name for name in (named if isinstance(named, list) else [named]) if name in JSON_TYPES]
    kind: type = int if isinstance(value, float) and value.is_integer() else type(value)
    if names and not any(kind in JSON_TYPES[name] for name in names):
        yield f"is not of the type {' or '.join(names)}"
    if value not in schema.get("enum", [value]) or value != schema.get("const", value):
        yield "is none of the listed values"
    if isinstance(value, list) and schema.get("uniqueItems"):
        texts = {json.dumps(item, sort_keys=True) for item in value}
        yield from ["has an item twice"] * (len(texts) < len(value))
    if kind in (str, list):
        keys = ("minLength", "maxLength") if kind is str else ("minItems", "maxItems")
        yield from limit_faults(schema, len(value), keys, ("", ""))
    elif kind in (int, float):
        yield from limit_faults(
            schema, value, ("minimum", "maximum"), ("exclusiveMinimum", "exclusiveMaximum")
        )


def limit_faults(
    schema: Any, size: float, keys: tuple[str, str], strict_keys: tuple[str, str]
) -> Iterator[str]:
    """In OpenAPI 3.0 a strict key is a flag for the other, and later a limit of its own."""
    for key, strict, sign in zip(keys, strict_keys, (1, -1)):
        limit, beyond = schema.get(key), schema.get(strict)
        if type(limit) in (int, float) and (sign * size < sign * limit or (beyond is True and size == limit)):
            yield f"breaks the {key} {limit}"
        if type(beyond) in (int, float) and sign * size <= sign * beyond:
            yield f"breaks the {strict} {beyond}"

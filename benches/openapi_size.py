"""Time and memory for a 5 MB OpenAPI document, and for documents that must be refused.

Usage: python benches/openapi_size.py CASEWISE_BINARY, on Linux, with PyYAML installed.
Every run has its address space capped at 1 GB.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

OPERATIONS = 1000


def reference(name):
    return {"$ref": f"#/components/schemas/{name}"}


def model(n):
    kinds = [
        {"type": "string", "minLength": 1, "maxLength": 20 + n % 50},
        {"type": "integer", "minimum": 0, "maximum": 100 + n},
        {"type": "string", "enum": ["new", "open", "closed"]},
        {"type": "boolean"},
        {"type": "string", "format": "email"},
        {
            "type": "array",
            "maxItems": 5,
            "items": {"type": "string", "pattern": "^[a-z]{2,8}$"},
        },
    ]
    text = (
        f"What a client may say of item {n}, and what the server then does with it. "
        * 3
    )
    fields = {
        f"field{at}": kinds[at % len(kinds)] | {"description": text} for at in range(12)
    }
    return {
        "type": "object",
        "required": ["field0", "field1"],
        "properties": fields | {"address": reference("Address")},
    }


def operation(n):
    content = {"application/json": {"schema": reference(f"Item{n}")}}
    return {
        "put": {
            "operationId": f"putItem{n}",
            "parameters": [
                {
                    "name": "id",
                    "in": "path",
                    "required": True,
                    "schema": {"type": "string"},
                },
                {
                    "name": "limit",
                    "in": "query",
                    "schema": {"type": "integer", "minimum": 1},
                },
            ],
            "requestBody": {"required": True, "content": content},
            "responses": {
                code: {"description": "The item", "content": content}
                for code in ("200", "201", "404", "409", "422")
            },
        }
    }


def document(paths, schemas):
    return {
        "openapi": "3.1.0",
        "info": {"title": "Items", "version": "1"},
        "paths": paths,
        "components": {"schemas": schemas},
    }


def write_files():
    import yaml

    address = {
        "type": "object",
        "properties": {"zip": {"type": "string", "pattern": "^[0-9]{5}$"}},
    }
    large = json.dumps(
        document(
            {f"/items{n}/{{id}}": operation(n) for n in range(OPERATIONS)},
            {f"Item{n}": model(n) for n in range(OPERATIONS)} | {"Address": address},
        )
    )
    laughs = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(30))
    circle = {"Item0": reference("Other"), "Other": {"allOf": [reference("Item0")]}}
    endless = {
        "Item0": {
            "type": "object",
            "required": ["a"],
            "properties": {"a": reference("Item0")},
        }
    }
    files = {
        "large.json": large,
        "large.yaml": yaml.dump(
            json.loads(large), Dumper=yaml.CSafeDumper, sort_keys=False
        ),
        "aliases.yaml": f"openapi: 3.1.0\na0: &a0 lol\n{laughs}",
        "circle.json": json.dumps(document({"/{id}": operation(0)}, circle)),
        "endless.json": json.dumps(document({"/{id}": operation(0)}, endless)),
        "deep.yaml": "openapi: 3.1.0\npaths: " + "[" * 5_000_000,
        "deep.json": '{"openapi": "3.1.0", "paths": ' + "[" * 5_000_000,
    }
    for name, text in files.items():
        Path(name).write_text(text)


def measure(binary, arguments, expected_code):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            [binary, *arguments.split()],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            preexec_fn=cap,  # noqa: PLW1509
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        errors.seek(0)
        message = errors.readline().strip()
    assert os.waitstatus_to_exitcode(status) == expected_code, (
        arguments,
        status,
        message,
    )
    size = Path(arguments.split()[1]).stat().st_size / 1e6
    print(
        f"{arguments} ({size:.1f} MB): {seconds:.2f} s, {usage.ru_utime + usage.ru_stime:.2f} s "
        f"of CPU, {usage.ru_maxrss / 1000:.0f} MB  {message}",
        flush=True,
    )


def main():
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # In another process, since a child's peak memory starts at its parent's.
        if os.fork() == 0:
            write_files()
            os._exit(0)
        os.wait()
        for name in ("large.json", "large.yaml"):
            measure(binary, f"convert {name} --operation putItem500", 0)
            measure(binary, f"convert {name}", 0)
        for name in (
            "aliases.yaml",
            "circle.json",
            "endless.json",
            "deep.yaml",
            "deep.json",
        ):
            measure(binary, f"convert {name}", 2)


if __name__ == "__main__":
    main()

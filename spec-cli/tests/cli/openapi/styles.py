"""Checks the requests of an emitted file, `test_pets.py`, against OpenAPI's table of styles."""

import pytest
from test_pets import to_request

LIST, OBJECT = ["a b", 2], {"R": 1, "G": True}


@pytest.mark.parametrize(
    "part, style, explode, value, target",
    [
        ("path", "simple", False, 1e-07, "/x/0.0000001"),
        ("path", "simple", False, "é ?#%", "/x/%C3%A9%20%3F%23%25"),
        ("path", "simple", False, OBJECT, "/x/R,1,G,true"),
        ("path", "simple", True, OBJECT, "/x/R=1,G=true"),
        ("path", "label", False, LIST, "/x/.a%20b,2"),
        ("path", "label", True, LIST, "/x/.a%20b.2"),
        ("path", "matrix", False, LIST, "/x/;c=a%20b,2"),
        ("path", "matrix", True, OBJECT, "/x/;R=1;G=true"),
        ("query", "form", True, "&=+", "/x?c=%26%3D%2B"),
        ("query", "form", True, LIST, "/x?c=a%20b&c=2"),
        ("query", "form", True, OBJECT, "/x?R=1&G=true"),
        ("query", "form", False, OBJECT, "/x?c=R,1,G,true"),
        ("query", "spaceDelimited", False, [1, 2], "/x?c=1%202"),
        ("query", "pipeDelimited", False, [1, 2], "/x?c=1%7C2"),
        ("query", "deepObject", True, OBJECT, "/x?c%5BR%5D=1&c%5BG%5D=true"),
        ("query", "json", False, [1, None], "/x?c=%5B1%2Cnull%5D"),
    ],
)
def test_style(part, style, explode, value, target):
    operation = {
        "path": "/x/{c}" if part == "path" else "/x",
        "encodings": {f"{part}.c": (style, explode)},
    }
    assert to_request(operation, {part: {"c": value}}) == (target, {}, None)


def test_headers_cookies_and_forms():
    form = "application/x-www-form-urlencoded"
    operation = {"path": "/x", "content_type": form, "encodings": {}}
    inputs = {
        "header": {"X-A": LIST},
        "cookie": {"a": 1, "b": "c"},
        "body": {"l": LIST, "o": {}},
    }
    headers = {"x-a": "a b,2", "cookie": "a=1; b=c", "content-type": form}
    assert to_request(operation, inputs) == ("/x", headers, b"l=a%20b&l=2&o=%7B%7D")


@pytest.mark.parametrize(
    "inputs",
    [
        {},
        {"path": {"c": ".."}},
        {"path": {"c": "a/b"}},
        {"path": {"c": 1}, "header": {"a": "b\n"}},
    ],
)
def test_what_cannot_be_sent_is_skipped(inputs):
    with pytest.raises(pytest.skip.Exception):
        to_request({"path": "/x/{c}", "encodings": {}}, inputs)

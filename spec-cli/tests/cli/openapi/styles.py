"""Checks the requests of emitted files against OpenAPI's table of styles."""

from email import message_from_bytes

import pytest
from test_pets import to_request
from test_uploads import to_body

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
        ("query", "deepObject", True, {"a": {"b": 7}}, "/x?c%5Ba%5D%5Bb%5D=7"),
        ("query", "deepObject", True, [{"n": 7}, 8], "/x?c%5B0%5D%5Bn%5D=7&c%5B1%5D=8"),
        ("query", "tabDelimited", False, [1, 2], "/x?c=1%092"),
        ("path", "pipeDelimited-value", False, [1, 2], "/x/1%7C2"),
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


def test_a_multipart_form_as_a_mail_reader_sees_it():
    operation = {
        "content_type": "multipart/form-data",
        "encodings": {"body.d": ("deepObject", True)},
        "parts": {
            "body.f": ("image/gif", 'a".gif'),
            "body.j": ("application/json", ""),
        },
    }
    fields = {
        "f": ["data:image/gif;base64,AP8=", "text"],
        "j": "é",
        "o": OBJECT,
        "d": {"a": "=é"},
        "n": 1,
    }
    content_type, body = to_body(operation, fields)
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n".encode() + body)
    parts = [
        (
            part.get_param("name", header="content-disposition"),
            part.get_filename(),
            part["content-type"],
            part.get_payload(decode=True),
        )
        for part in form.get_payload()
    ]
    assert parts == [
        ("f", "a%22.gif", "image/gif", b"\0\xff"),
        ("f", "a%22.gif", "image/gif", b"text"),
        ("j", None, "application/json", b'"\\u00e9"'),
        ("o", None, "application/json", b'{"R": 1, "G": true}'),
        ("d[a]", None, None, "=é".encode()),
        ("n", None, None, b"1"),
    ]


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

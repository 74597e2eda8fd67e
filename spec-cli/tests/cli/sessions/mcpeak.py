"""Writes a session in MCPeak's format: `mcpeak.py FILE ORIGIN STATUS`."""

import hashlib
import json
import sqlite3
import sys
from typing import Any

path, origin, status = sys.argv[1:]
database = sqlite3.connect(path)
database.executescript("""
    PRAGMA journal_mode = WAL;
    CREATE TABLE meta (key, value);
    INSERT INTO meta VALUES ('store_version', '1');
    CREATE TABLE sessions (session_id, status);
    CREATE TABLE interactions (session_id, interaction_id, ordinal, occurrence, recorded_at,
        status, protocol, match_key, request_json, outcome_json);
""")
database.execute("INSERT INTO sessions VALUES ('default', ?)", [status])
keys: list[str] = []


def add(
    target: str, outcome: dict[str, Any], sent: object = None, shown: str = ""
) -> None:
    match: dict[str, Any] = {"method": "GET", "url": origin + target, "headers": {}}
    match["body"] = {"kind": "none"}
    if sent:
        match["method"], match["headers"] = (
            "POST",
            {"content-type": ["application/json"]},
        )
        match["body"] = {"kind": "json", "value": sent}
    keyed = {"domain": "mcpeak.external.http", "schemaVersion": 1, "match": match}
    text = json.dumps(keyed, sort_keys=True, separators=(",", ":"))
    key = hashlib.sha256(text.encode()).hexdigest()
    request = (
        {"display": {**match, "url": origin + shown}} if shown else {"match": match}
    )
    row = [
        len(keys),
        len(keys),
        keys.count(key),
        key,
        json.dumps(request),
        json.dumps(outcome),
    ]
    database.execute(
        "INSERT INTO interactions VALUES ('default', ?, ?, ?, '', 'complete', 'http', ?, ?, ?)",
        row,
    )
    keys.append(key)


def answer(number: int) -> dict[str, Any]:
    headers = [["content-type", "application/json"], ["content-encoding", "gzip"]]
    head = {"status": 200, "statusText": "OK", "headers": headers, "url": origin}
    return {"kind": "response", **head, "body": {"n": number}}


add("/weather?q=a+b&apiKey=%5Bredacted%5D", answer(1))
add("/weather?q=a+b&apiKey=%5Bredacted%5D", answer(2))
add(
    "/ask",
    answer(3),
    {"max_tokens": "[redacted]", "userPassword2": "[redacted]", "heat": 1},
)
add("/private/path", answer(4), shown="/<redacted>")
add("/down", {"kind": "throw", "failureKind": "network", "name": "TypeError"})
database.commit()
database.close()

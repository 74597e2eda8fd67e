"""A club's API, with a unique field, ids, deletion and a key, and ways to get it wrong.

`python club.py FILE` works as shop.py does. /FAULT/founder says whether the one member who was
there at the start is untouched.
"""

import json
import sys
from typing import Annotated

from fastapi import Depends, FastAPI, Header, HTTPException
from fastapi.responses import JSONResponse
from fastapi.security import APIKeyQuery
from pydantic import BaseModel, Field
from shop import serve

FAULTS = ["age_unchecked", "seats_unchecked", "overflow", "id_as_text", "throttled"]


class Shown(BaseModel):
    id: int
    email: str


def club(fault=None):
    founder = {"id": 7, "email": "founder@example.com", "seats": 1}
    members, calls = {7: dict(founder)}, []

    class Member(BaseModel):
        email: str = Field(pattern=r"^[a-z]{4,12}@example\.com$")
        age: int = Field(**({} if fault == "age_unchecked" else {"ge": 18}), le=120)
        points: int = Field(0, ge=0)
        motto: str = ""

    class Seats(BaseModel):
        seats: int = Field(ge=1, **({} if fault == "seats_unchecked" else {"le": 4}))

    async def guard(
        key: Annotated[str, Depends(APIKeyQuery(name="api_key", scheme_name="key"))],
    ):
        calls.append(key)
        if key != "open-sesame":
            raise HTTPException(401, f"unknown key {key}")
        if fault == "throttled" and len(calls) > 5:
            raise HTTPException(429)

    async def member(member_id: int):
        if member_id not in members:
            raise HTTPException(404)
        return members[member_id]

    app = FastAPI(title="Club")
    guarded = {"dependencies": [Depends(guard)]}
    found = Annotated[dict, Depends(member)]

    @app.post("/members", operation_id="join", status_code=201, **guarded)
    async def join(
        new: Member, x_version: Annotated[str | None, Header()] = None
    ) -> Shown:
        if x_version not in (None, "1.0") or "\n" in new.motto:
            raise HTTPException(400, "not understood")
        if any(old["email"] == new.email for old in members.values()):
            raise HTTPException(400, f"{new.email} is taken")
        if new.points >= 2**63 and fault == "overflow":
            raise OverflowError
        if new.points >= 2**31 and fault != "overflow":
            raise HTTPException(422, "too many points")
        key = 100 + len(calls)
        members[key] = {"id": key, "email": new.email}
        return members[key]

    @app.get("/members", operation_id="everyone", **guarded)
    async def everyone() -> list[Shown]:
        return list(members.values())

    @app.get("/members/{member_id}", operation_id="show", **guarded)
    async def show(one: found) -> Shown:
        return JSONResponse(one | {"id": "7"}) if fault == "id_as_text" else one

    @app.patch("/members/{member_id}", operation_id="book", **guarded)
    async def book(one: found, change: Seats):
        one["seats"] = change.seats

    @app.delete("/members/{member_id}", operation_id="leave", **guarded)
    async def leave(one: found):
        del members[one["id"]]

    app.get("/founder", include_in_schema=False)(lambda: members.get(7) == founder)
    return app


if __name__ == "__main__":
    with open(sys.argv[1], "w") as file:
        json.dump(club().openapi(), file)
    root = FastAPI()
    for fault in [None, *FAULTS]:
        root.mount(f"/{fault or 'correct'}", club(fault))
    serve(root)

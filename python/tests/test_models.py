"""Classes as columns."""

# Pydantic and Python 3.9 need these annotations at run time.
# ruff: noqa: FA100

import uuid
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Optional, TypedDict, Union

import casewise as cw
import pydantic
import pytest
from annotated_types import Interval, Len
from chosen import chosen, values_of
from pydantic import BaseModel, Field
from typing_extensions import NotRequired
from typing_extensions import TypedDict as NewTypedDict


class Size(Enum):
    SMALL = 1
    LARGE = 2


@dataclass
class Line:
    size: Size
    count: Annotated[int, Interval(ge=1, lt=4)]
    note: Optional[Literal["gift"]] = None
    extra: Any = field(default_factory=dict)


class LineTuple(NamedTuple):
    size: Size
    count: Annotated[int, cw.integers(1, 3)]
    note: Optional[Literal["gift"]] = None


class LineDict(TypedDict):
    size: Size
    count: Annotated[int, Field(gt=0, le=3)]
    note: Optional[Literal["gift"]]


class LineModel(BaseModel):
    size: Size
    count: int = Field(ge=1, le=3, alias="howMany")
    note: Optional[Literal["gift"]] = None


@pydantic.dataclasses.dataclass
class CheckedLine:
    size: Size
    count: int = Field(ge=1, le=3)
    note: Optional[Literal["gift"]] = None


@dataclass
class Stay:
    first: Annotated[int, Interval(ge=1, le=3)]
    last: Annotated[int, Interval(ge=1, le=3)]

    def __post_init__(self):
        if self.first > self.last:
            raise ValueError("it ends before it starts")


STAYS = {(1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)}


@dataclass
class Tree:
    leaf: bool
    parent: Optional["Tree"]
    children: list["Tree"]


@pytest.mark.parametrize("kind", [Line, LineTuple, LineDict, LineModel, CheckedLine])
def test_fields_follow_their_types_and_limits(kind):
    valid, invalid = values_of(kind)
    assert {type(line) for line in valid} == {dict if kind is LineDict else kind}
    lines = [
        line
        if kind is LineDict
        else {n: getattr(line, n) for n in LineDict.__annotations__}
        for line in valid
    ]
    pairs = {(line["size"], line["count"]) for line in lines}
    assert pairs == {(size, count) for size in Size for count in (1, 2, 3)}
    assert {line["note"] for line in lines} == {None, "gift"} and invalid == []


def test_a_key_that_is_not_required_is_also_left_out():
    class Query(NewTypedDict):
        exact: bool
        page: "NotRequired[Literal[1]]"

    assert {len(query) for query in values_of(Query)[0]} == {1, 2}


def test_models_nest_and_expressions_name_their_fields():
    class Order(BaseModel):
        first: LineModel
        rest: Annotated[list[Line], Len(0, 2)]

    orders = [case.inputs["o"] for case in chosen(o=Order, where="o.first.count > 1")]
    assert {order.first.count for order in orders} == {2, 3}
    assert {len(order.rest) for order in orders} == {0, 1, 2}


def test_only_accepted_instances_are_given_and_the_loss_is_reported():
    with pytest.warns(cw.CasewiseWarning, match="validation of x") as warned:
        valid, _ = values_of(Stay)
    assert {(stay.first, stay.last) for stay in valid} == STAYS
    assert warned[0].filename.endswith("chosen.py")


def test_a_refused_item_costs_no_whole_list():
    with pytest.warns(cw.CasewiseWarning):
        valid, _ = values_of(cw.lists(Stay))
    assert {(stay.first, stay.last) for each in valid for stay in each} == STAYS


def test_a_callable_sees_only_accepted_instances():
    with pytest.warns(cw.CasewiseWarning):
        cases = chosen(stay=Stay, where=lambda stay: stay.last == 2)
    assert {case.inputs["stay"].first for case in cases} == {1, 2}


def test_a_model_that_refuses_everything_is_an_error():
    with pytest.raises(ValueError, match="ends before it starts"):
        chosen(x=cw.instances(Stay, first=[9]))


def test_a_bug_in_a_validator_is_no_refusal():
    @dataclass
    class Broken:
        flag: bool

        def __post_init__(self):
            return self.flag and self.flga

    with pytest.raises(AttributeError, match="flga"):
        chosen(x=Broken)


def test_the_members_of_a_union_are_told_apart():
    @dataclass
    class Get:
        key: Literal["a", "b"]

    @dataclass
    class Drop:
        key: Literal["a", "b"]

    valid, _ = values_of(cw.lists(Union[Get, Drop]))
    assert len({(type(step), step.key) for steps in valid for step in steps}) == 4


def test_a_model_may_hold_itself():
    valid, _ = values_of(Tree)
    assert any(tree.parent for tree in valid) and any(tree.children for tree in valid)


@pytest.mark.filterwarnings("error")
def test_common_types_need_no_help():
    class Everything(BaseModel):
        key: uuid.UUID
        price: Decimal = Field(gt=0, max_digits=5, decimal_places=2)
        share: float = Field(gt=0, lt=1)
        even: int = Field(multiple_of=2)
        code: str = Field(pattern="^[A-Z]{2}$")
        day: date = Field(ge=date(2024, 1, 1))
        at: pydantic.AwareDatetime
        link: pydantic.HttpUrl
        count: pydantic.PositiveInt
        wait: timedelta
        data: bytes
        path: Path
        tags: set[Size]
        point: tuple[int, bool]
        scores: dict[str, int]
        either: Union[int, str]

    valid, _ = values_of(Everything)
    assert {Decimal("0.01"), Decimal("999.99")} <= {each.price for each in valid}
    assert {0.1, 0.9} <= {each.share for each in valid}
    assert {type(each.either) for each in valid} == {int, str}


def test_a_model_with_many_fields_of_its_own_type_stays_small():
    fields = {f"f{n}": (Optional["Schema"], None) for n in range(20)}  # noqa: F821
    schema = pydantic.create_model("Schema", anything=(dict[str, Any], ...), **fields)
    schema.model_rebuild(_types_namespace={"Schema": schema})
    valid, _ = values_of(schema)
    assert any(each.f19 for each in valid) and not any(e.f0 and e.f0.f0 for e in valid)


def test_a_default_is_one_of_the_values():
    @dataclass
    class Server:
        port: int = 8080

    assert 8080 in {server.port for server in values_of(Server)[0]}


def test_instances_chooses_fields_and_takes_any_class():
    class Timer:
        def __init__(self, seconds, repeats: bool):
            self.state = seconds, repeats

    with pytest.raises(TypeError, match=r"Timer.seconds: it has no type"):
        cw.instances(Timer)
    with pytest.raises(TypeError, match="no field 'second'. Did you mean 'seconds'"):
        cw.instances(Timer, second=[1])
    valid, _ = values_of(cw.instances(Timer, seconds=[5]))
    assert {timer.state for timer in valid} == {(5, False), (5, True)}


def test_an_instance_can_be_included():
    wanted = Line(Size.LARGE, 3, "gift")
    assert wanted in [
        c.inputs["x"] for c in chosen(x=Line, include=[{"x": wanted}], strength=1)
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kind", ["PastDate", "FutureDate", "PastDatetime", "FutureDatetime"]
)
def test_pydantics_past_and_future(kind):
    model = pydantic.create_model("Event", at=(getattr(pydantic, kind), ...))
    valid, invalid = values_of(model)
    assert len({event.at for event in valid}) == 2 and not invalid

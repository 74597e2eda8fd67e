"""Prints the examples that Hypothesis would try. Arguments: domain, seed, count."""

import json
import sys
from datetime import date
from typing import Any

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st


def strategy_of(domain: dict[str, Any]) -> Any:
    low, high = domain.get("min", ""), domain.get("max", "")
    match domain["kind"]:
        case "choice":
            return st.sampled_from(domain["values"])
        case "integer":
            return st.integers(low, high)
        case "fixed":
            return st.integers(low, high).map(lambda steps: steps / domain["scale"])
        case "date":
            return st.dates(date.fromisoformat(low), date.fromisoformat(high)).map(str)
        case "text":
            return st.text(min_size=low, max_size=high)
        case "pattern":
            return st.from_regex(domain["pattern"], fullmatch=True)
        case "list":
            return st.lists(strategy_of(domain["item"]), min_size=low, max_size=high)
        case "union":
            return st.one_of([strategy_of(each) for each in domain["options"]])
        case "record":
            fields = {
                name: strategy_of(each) for name, each in domain["fields"].items()
            }
            optional = {name: fields.pop(name) for name in domain["optional"]}
            return st.fixed_dictionaries(fields, optional=optional)
    raise ValueError(f"no strategy for {domain}")


@seed(int(sys.argv[2]))
@settings(
    max_examples=int(sys.argv[3]),
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
)
@given(strategy_of(json.loads(sys.argv[1])))
def print_example(example: object) -> None:
    print(json.dumps(example))


print_example()

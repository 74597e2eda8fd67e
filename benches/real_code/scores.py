"""What Casewise and the peer kill of one subject's mutants."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import node_tools
import python_tools
import rust_tools
from catalog import Build, Subject
from differential import killers
from domain import contains, read_domain
from workspace import HERE, Json, cached, digest, run

TOOLS = {"python": python_tools, "javascript": node_tools, "rust": rust_tools}
SEEDS = range(1, 6)
LONG_SEED, LONG_EXAMPLES = 6, 10_000


@dataclass(frozen=True)
class Run:
    cases: int
    # A shortest input that kills the mutant, by its id.
    kills: dict[str, str]


@dataclass(frozen=True)
class Score:
    subject: Subject
    diffs: dict[str, str]
    casewise: Run
    # The peer at its default number of examples, once for each seed.
    default: list[Run]
    long: Run


def score(subject: Subject, casewise: Path) -> Score:
    tools = TOOLS[subject.language]
    build = tools.build(subject)
    default = [peer_run(subject, build, seed, tools.EXAMPLES) for seed in SEEDS]
    long = peer_run(subject, build, LONG_SEED, LONG_EXAMPLES)
    # The drivers call the original, so the name of the reference is never looked up.
    flags = ("--reference", "original:subject", "-f", "json")
    suite = json.loads(run(casewise, "generate", subject.spec, *flags))
    cases = [case["inputs"] for case in suite["cases"] if case["valid"]]
    own = cached_run(subject, build, digest(cases), lambda: cases)
    return Score(subject, build.diffs, own, default, long)


def peer_run(subject: Subject, build: Build, seed: int, count: int) -> Run:
    tools, domain = TOOLS[subject.language], read_domain(subject.spec)
    key = digest(domain, tools.PEER_PINS, tools.PEER_SCRIPT, seed, count)

    def examples() -> list[Json]:
        return cached("examples", key, lambda: tools.draw(domain, seed, count))

    return cached_run(subject, build, key, examples)


def cached_run(
    subject: Subject, build: Build, cases_key: str, get_cases: Callable[[], list[Json]]
) -> Run:
    domain = read_domain(subject.spec)

    def measure() -> Json:
        cases = get_cases()
        for case in cases:
            if not contains(domain, case):
                sys.exit(f"{subject.spec} does not allow {json.dumps(case)}")
        texts = [json.dumps(case) for case in cases]
        return {"cases": len(cases), "kills": killers(build, texts)}

    key = digest(build.key, domain, cases_key, HERE / "differential.py")
    return Run(**cached("kills", key, measure))

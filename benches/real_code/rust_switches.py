"""Puts the mutants that cargo-mutants lists into one Rust file, to be chosen at run time.

The body of a mutated function becomes a `match`, with a changed copy of the body for each
mutant and the original last.
"""

import re
from itertools import accumulate, groupby

from workspace import Json

SIGNATURE = re.compile(r"(?m)^\s*(pub(\(\w+\))? )?(const )?fn \w+[^{]*\{")
START, END = "// mutant ", "// end of mutant"


def with_switches(code: str, mutants: dict[str, Json]) -> str:
    """The mutants are those of this file, by number. Their functions must not be nested."""
    line_starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]

    def offsets(span: Json) -> list[int]:
        ends = span["start"], span["end"]
        return [line_starts[each["line"] - 1] + each["column"] - 1 for each in ends]

    def function_of(number: str) -> list[int]:
        return offsets(mutants[number]["function"]["span"])

    parts, done = [], 0
    for (start, end), numbers in groupby(sorted(mutants, key=function_of), function_of):
        signature = SIGNATURE.search(code, max(done, code.rfind("\n", 0, start)), end)
        assert signature, f"no function in {code[start:end]}"
        # A `const fn` could not read the switch.
        parts += [
            code[done : signature.start()],
            signature[0].replace("const fn", "fn"),
        ]
        parts.append("match driver::active() {\n")
        for number in numbers:
            first, last = offsets(mutants[number]["span"])
            body = (
                code[signature.end() : first]
                + mutants[number]["replacement"]
                + code[last:end]
            )
            parts.append(f"{START}{number}\n{number} => {{{body}\n{END}\n")
        parts.append(f"_ => {{{code[signature.end() : end]} }} }}")
        done = end
    return "".join([*parts, code[done:]])


def mutant_at(code: str, line: int) -> str | None:
    """The number of the mutant that this line of a file with switches belongs to."""
    for text in reversed(code.split("\n")[:line]):
        if text == END:
            break
        if text.startswith(START):
            return text.removeprefix(START)
    return None

"""Runs a subject's mutants beside the original, and finds where they first differ.

Each language has a driver. It prints `ready`, and then reads lines of JSON such as
`["7", [inputs, …]]`: the id of a mutant, or "" for the original, and a batch of inputs.
For each of the inputs it prints one line, which holds the value or the error.
"""

import json
import os
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import zip_longest
from pathlib import Path

from catalog import Build

ORIGINAL = ""
# Processor time for one call, so that a busy machine does not make a hang.
HANG_SECONDS = 0.25
LARGEST_BATCH = 256


class Driver:
    """A driver's process, which starts again after a hang or a crash."""

    def __init__(self, command: list[str]) -> None:
        self.command = command
        self.process: subprocess.Popen[bytes] | None = None
        self.unread = b""

    def results(self, mutant: str, inputs: list[str]) -> list[bytes]:
        """The result for each JSON text. The list stops short at a hang or a crash."""
        process = self.process or self.start()
        assert process.stdin
        process.stdin.write(f"[{json.dumps(mutant)},[{','.join(inputs)}]]\n".encode())
        process.stdin.flush()
        results: list[bytes] = []
        while len(results) < len(inputs) and (lines := self.read_lines(process)):
            results += lines
        if len(results) < len(inputs):
            self.close()
        return results

    def start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            self.command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        self.unread = b""
        if not self.process.stdout or self.process.stdout.readline() != b"ready\n":
            sys.exit(f"the driver did not start: {' '.join(self.command)}")
        return self.process

    def read_lines(self, process: subprocess.Popen[bytes]) -> list[bytes]:
        """Waits for at least one line. There are none after a hang or a crash."""
        assert process.stdout
        deadline = None
        while b"\n" not in self.unread:
            if select.select([process.stdout], [], [], 0.02)[0]:
                if not (chunk := os.read(process.stdout.fileno(), 1 << 16)):
                    return []
                self.unread += chunk
            elif deadline is None:
                deadline = processor_seconds(process.pid) + HANG_SECONDS
            elif processor_seconds(process.pid) > deadline:
                return []
        *lines, self.unread = self.unread.split(b"\n")
        return lines

    def close(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    user, system = int(fields[11]), int(fields[12])
    return (user + system) / os.sysconf("SC_CLK_TCK")


def batches(count: int) -> Iterator[slice]:
    """They start small, because most mutants differ within the first few inputs."""
    start = 0
    while start < count:
        end = min(count, start + min(start + 1, LARGEST_BATCH))
        yield slice(start, end)
        start = end


def first_difference(
    driver: Driver, mutant: str, inputs: list[str], expected: list[bytes]
) -> str | None:
    for batch in batches(len(inputs)):
        results = driver.results(mutant, inputs[batch])
        for text, wanted, result in zip_longest(
            inputs[batch], expected[batch], results
        ):
            if result != wanted:
                return text
    return None


def killers(build: Build, inputs: list[str]) -> dict[str, str]:
    """For each mutant that these JSON texts kill, the shortest one that does."""
    inputs = sorted(set(inputs), key=lambda text: (len(text), text))
    with closing(Driver(build.command)) as driver:
        expected: list[bytes] = []
        for batch in batches(len(inputs)):
            expected += driver.results(ORIGINAL, inputs[batch])
            if len(expected) < batch.stop:
                sys.exit(f"the original hangs or crashes on {inputs[len(expected)]}")
        found = {
            mutant: first_difference(driver, mutant, inputs, expected)
            for mutant in build.diffs
        }
        # A subject that is not repeatable, or that a mutant has damaged, would give false kills.
        if changed := first_difference(driver, ORIGINAL, inputs, expected):
            sys.exit(f"the original gives two results for {changed}")
    return {mutant: killer for mutant, killer in found.items() if killer}

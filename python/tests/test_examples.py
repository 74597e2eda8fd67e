"""Each test of examples/python passes, and catches a bug that is planted in its subject."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/python"

BUGS = [
    ("weeks", 'f"{year}-W', 'f"{day.year}-W'),
    ("money", "if amount < 0", "if amount <= 0"),
    ("stock", "wanted <= self.count", "wanted < self.count"),
    ("stock", "wanted <= self.count", "wanted <= self.count + 1"),
    ("cart", "count >= 10", "count > 10"),
    ("cart", "+= line.quantity", "= line.quantity"),
    ("cache", "if key in self._pages:", "if False:"),
    ("cache", "page\n        self._pages.move_to_end(key)", "page"),
    ("cache", "last=False", "last=True"),
    (
        "booking",
        "self.first_day + timedelta(days=n)",
        "self.first_day.replace(day=self.first_day.day + n)",
    ),
]


@pytest.fixture(autouse=True)
def project(pytester):
    ignored = shutil.ignore_patterns("__pycache__", ".*")
    shutil.copytree(EXAMPLES, pytester.path, ignore=ignored, dirs_exist_ok=True)


def test_the_examples_pass(run):
    assert run(None, "-Werror").parseoutcomes().keys() == {"passed"}


@pytest.mark.parametrize(("module", "right", "wrong"), BUGS)
def test_a_planted_bug_is_caught(run, module, right, wrong):
    subject = Path(f"shop/{module}.py")
    source = subject.read_text(encoding="utf-8")
    assert source.count(right) == 1
    subject.write_text(source.replace(right, wrong), encoding="utf-8")
    outcomes = run(None, f"tests/test_{module}.py").parseoutcomes()
    assert "failed" in outcomes and "errors" not in outcomes

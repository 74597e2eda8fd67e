"""Checks that the packages are there, and then runs the crawl or pytest."""

import importlib.util
import json
import os
import runpy
import sys
from pathlib import Path


def refuse(message: str, hint: str) -> None:
    text = json.dumps({"message": message, "hint": hint})
    scratch = os.environ["CASEWISE_WEB_SCRATCH"]
    Path(scratch, "error.json").write_text(text, encoding="utf-8")
    sys.exit(2)


def main() -> None:
    del sys.argv[0]
    module = sys.argv[0]
    other = "or name another Python in CASEWISE_PYTHON"
    if sys.hexversion < 0x030A0000:
        refuse(f"{sys.executable} is older than Python 3.10", f"update it, {other}")
    needed = ["playwright", "pytest"] if module == "pytest" else ["playwright"]
    missing = [name for name in needed if importlib.util.find_spec(name) is None]
    if missing:
        refuse(
            f"{sys.executable} has no {' and no '.join(missing)}",
            f"run `{sys.executable} -m pip install playwright pytest`, {other}",
        )
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()

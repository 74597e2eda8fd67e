"""Finds the casewise binary."""

from __future__ import annotations

import os
import shutil
import sysconfig


def find_binary() -> str:
    """The one in CASEWISE, else the one among this Python's scripts, else one on PATH."""
    if chosen := os.environ.get("CASEWISE"):
        found = shutil.which(chosen)
        problem = f"CASEWISE is {chosen!r}, which is not a program"
    else:
        scripts = sysconfig.get_path("scripts")
        found = shutil.which("casewise", path=scripts) or shutil.which("casewise")
        problem = "cannot find the casewise binary: put it on PATH, or set CASEWISE"
    if found is None:
        raise FileNotFoundError(problem)
    return os.path.abspath(found)

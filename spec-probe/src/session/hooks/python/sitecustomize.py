"""Loaded through PYTHONPATH into each Python process of the server under test."""

import importlib
import os
import sys

import _casewise_session


def _run_the_hidden_one() -> None:
    """Imports the `sitecustomize` that Python would have found without this folder."""
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    this = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


_casewise_session.install()
_run_the_hidden_one()

"""The driver that differential.py describes. Arguments: packages' folder, module, adapter."""

import json
import sys
from importlib import import_module
from runpy import run_path

from mutmut.mutation.trampoline import set_mutant_under_test

folder, module_name, adapter = sys.argv[1:]
sys.path.insert(0, folder)
module = import_module(module_name)
call = run_path(adapter)["call"]
print("ready", flush=True)
for line in sys.stdin:
    mutant, batch = json.loads(line)
    set_mutant_under_test(mutant)
    for inputs in batch:
        try:
            result = repr(call(module, inputs))
        except Exception as error:  # noqa: BLE001 - any error is a result
            result = f"raised {type(error).__name__}: {error}"
        print(json.dumps(result), flush=True)

"""Puts mutmut's mutants into a file, and prints their diffs. Arguments: file, functions."""

import ast
import difflib
import json
import sys
from pathlib import Path

from mutmut.mutation.file_mutation import mutate_file_contents
from mutmut.mutation.trampoline_templates import mangle_function_name


def lines_of(functions: list[str], code: str) -> set[int]:
    """The lines of these functions and methods, such as `parse` and `Cache.get`."""
    lines: set[int] = set()
    for function in functions:
        node: ast.Module | ast.ClassDef | ast.FunctionDef = ast.parse(code)
        for name in function.split("."):
            node = [
                each
                for each in node.body
                if isinstance(each, ast.ClassDef | ast.FunctionDef)
                and each.name == name
            ][-1]
        assert isinstance(node, ast.FunctionDef) and node.end_lineno
        lines.update(range(node.lineno, node.end_lineno + 1))
    return lines


def main() -> None:
    file, *functions = sys.argv[1:]
    code = Path(file).read_text()
    mutated = mutate_file_contents(file, code, lines_of(functions, code))
    Path(file).write_text(mutated.code)
    sources = {
        node.name: ast.unparse(node).replace(node.name, "function", 1).splitlines()
        for node in ast.walk(ast.parse(mutated.code))
        if isinstance(node, ast.FunctionDef) and "__mutmut_" in node.name
    }
    diffs = {}
    for function in functions:
        owner, _, name = function.rpartition(".")
        prefix = mangle_function_name(name=name, class_name=owner or None) + "__mutmut_"
        for mutant in mutated.mutant_names:
            if mutant.startswith(prefix):
                lines = difflib.unified_diff(
                    sources[prefix + "orig"], sources[mutant], n=1
                )
                diffs[mutant] = "\n".join([f"{file}: {function}", *list(lines)[3:]])
    print(json.dumps(diffs))


main()

"""Reads a student's Python program for the rules about the source. It runs none of the student's code.

Standard input has the question, and standard output gets the reading. `languages/reading.rs` explains both.
`scopes.py` reads one file, `modules.py` follows imports, `names.py` and `members.py` say what a name stands for,
and `recorder.py` writes that down.
"""

from __future__ import annotations

import ast
import contextlib
import json
import os
import sys
import warnings

from members import Members
from modules import Modules
from pieces import ENTRY, HIDING, MAY_CALL, NEEDS, Piece, Reading
from recorder import Recorder, without_replaced
from scopes import Binding


def teachers_nodes(files: dict[str, str]) -> list[tuple[str, ast.AST]]:
    """Every node of the teacher's Python files, with its file. The files of fleetgrade's own are left out."""
    nodes: list[tuple[str, ast.AST]] = []
    for file, author in files.items():
        if author == "teacher" and file.endswith(".py") and not os.path.basename(file).startswith("fleetgrade"):
            # A file that cannot be parsed cannot run either.
            with open(file, "rb") as source, contextlib.suppress(SyntaxError):
                nodes += [(file, node) for node in ast.walk(ast.parse(source.read(), file))]
    return nodes


def link_called_names(teacher: Piece, recorder: Recorder) -> None:
    modules = recorder.modules
    for module in modules.by_file.values():
        # Another problem's file may well have a function of the same name.
        if module is not modules.main and modules.question["files"].get(module.file) == "shared":
            continue
        for name in sorted(recorder.called_names):
            bindings = [target for target in modules.global_targets(module, name) if isinstance(target, Binding)]
            for definition in without_replaced([binding for binding in bindings if binding.body], None):
                teacher.link(definition.piece, NEEDS)
            for binding in bindings:
                # The teacher's code may call a variable, or may only have one of the same name.
                if binding.is_variable() and isinstance(binding.value, (ast.Name, ast.Call, ast.Attribute)):
                    teacher.link(recorder.variable_piece(binding), MAY_CALL)


def main() -> None:
    warnings.simplefilter("ignore")
    # A long chain of `elif` or `+` is a deep tree.
    sys.setrecursionlimit(10_000)
    question = json.loads(sys.stdin.readline())
    reading = Reading()
    modules = Modules(question, reading)

    called_names = set(question["called_names"])
    teachers_functions = set()
    for file, node in teachers_nodes(question["files"]):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                modules.load_import(node, alias, file)
        elif isinstance(node, ast.FunctionDef):
            teachers_functions.add(node.name)
        elif isinstance(node, (ast.Name, ast.Attribute)) and question["has_driver"]:
            called_names.add(node.id if isinstance(node, ast.Name) else node.attr)

    if "main" in teachers_functions:
        called_names.discard("main")

    recorder = Recorder(modules, Members(modules, teachers_functions), called_names)
    for module in modules.by_file.values():
        recorder.record(module)
    link_called_names(reading.add(ENTRY), recorder)
    for file in modules.unreadable_files:
        reading.add(ENTRY, file).use("a syntax error", 1, HIDING)
    print(json.dumps(reading.as_json()))


main()

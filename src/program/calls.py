"""Loads a student's file, and runs the statements on standard input as the interactive interpreter would."""

import ast
import contextlib
import io
import os
import sys
import types


def run_calls(path: str) -> None:
    calls = ast.parse(sys.stdin.read(), "<input>")
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    # What the file prints as it loads is the student's own trial.
    with open(path, "rb") as source, contextlib.redirect_stdout(io.StringIO()):
        exec(compile(source.read(), path, "exec"), vars(module))  # noqa: S102
    for statement in calls.body:
        exec(compile(ast.Interactive([statement]), "<input>", "single"), vars(module))  # noqa: S102


run_calls(os.path.join(os.path.dirname(__file__), "STUDENT_FILE"))

"""Loads a student's file, and runs the statements on standard input as the interactive interpreter would."""

import ast
import contextlib
import os
import sys
import types


def load(path: str) -> types.ModuleType:
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    # Printing, asking for input and exiting as the file loads are the student's own trial.
    real_output = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with open(path, "rb") as source, contextlib.suppress(EOFError, SystemExit):
        exec(compile(source.read(), path, "exec"), vars(module))  # noqa: S102
    sys.stdout.flush()
    os.dup2(real_output, 1)
    return module


def show(kind: "type[BaseException]", error: BaseException, trace: "types.TracebackType | None") -> None:
    """Leaves this file's own lines out of a traceback."""
    while trace and trace.tb_next and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


sys.excepthook = show
calls = ast.parse(sys.stdin.read(), "<input>")
names = vars(load(os.path.join(os.path.dirname(__file__), "STUDENT_FILE")))
for statement in calls.body:
    exec(compile(ast.Interactive([statement]), "<input>", "single"), names)  # noqa: S102
